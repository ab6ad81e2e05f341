//! CMA-ES with a full covariance, in the matrix-adaptation form of Beyer and Sendhoff (2017), which keeps the
//! covariance's square root and so needs no eigenvectors. It maximises. Samples come in mirrored pairs.

use rand::Rng;

use super::cma::mirrored_draws;

pub struct MatrixCma {
    pub mean: Vec<f64>,
    pub step: f64,
    /// Row by row.
    root: Vec<Vec<f64>>,
    path: Vec<f64>,
    /// The standard normal vectors behind the last samples, and the root times each.
    draws: Vec<Vec<f64>>,
    directions: Vec<Vec<f64>>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl MatrixCma {
    pub fn new(mean: Vec<f64>, step: f64) -> Self {
        let n = mean.len();
        let root = (0..n).map(|row| (0..n).map(|column| f64::from(row == column)).collect()).collect();
        Self { mean, step, root, path: vec![0.0; n], draws: Vec::new(), directions: Vec::new() }
    }

    pub fn sample(&mut self, count: usize, random: &mut impl Rng) -> Vec<Vec<f64>> {
        self.draws = mirrored_draws(count, self.mean.len(), random);
        self.directions = self.draws.iter().map(|draw| self.root.iter().map(|row| dot(row, draw)).collect()).collect();
        let sample =
            |direction: &Vec<f64>| self.mean.iter().zip(direction).map(|(mean, it)| mean + self.step * it).collect();
        self.directions.iter().map(sample).collect()
    }

    /// Moves towards the last samples, by weights that sum to 1.
    pub fn update(&mut self, weights: &[f64]) {
        let (n, mass) = (self.mean.len() as f64, dot(weights, weights).recip());
        let path_rate = (mass + 2.0) / (n + mass + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mass);
        let rank_mu = (2.0 * (mass - 2.0 + 1.0 / mass) / ((n + 2.0) * (n + 2.0) + mass)).min(1.0 - rank_one);
        let net_mass =
            weights.chunks(2).map(|pair| (pair[0] - pair[1]) * (pair[0] - pair[1])).sum::<f64>().max(1e-12).recip();
        let mean_of = |vectors: &[Vec<f64>], i: usize| {
            weights.iter().zip(vectors).map(|(weight, it)| weight * it[i]).sum::<f64>()
        };
        for i in 0..self.mean.len() {
            self.mean[i] += self.step * mean_of(&self.directions, i);
            self.path[i] = (1.0 - path_rate) * self.path[i]
                + (path_rate * (2.0 - path_rate) * net_mass).sqrt() * mean_of(&self.draws, i);
        }
        // M ← M (I + c₁/2 (s sᵀ - I) + c_μ/2 (Σ w z zᵀ - I))
        for (i, row) in self.root.iter_mut().enumerate() {
            let along_path = rank_one / 2.0 * dot(row, &self.path);
            row.iter_mut()
                .zip(&self.path)
                .for_each(|(it, path)| *it = *it * (1.0 - (rank_one + rank_mu) / 2.0) + along_path * path);
            for ((weight, draw), direction) in weights.iter().zip(&self.draws).zip(&self.directions) {
                row.iter_mut().zip(draw).for_each(|(it, z)| *it += rank_mu / 2.0 * weight * direction[i] * z);
            }
        }
        self.step *= libm::exp(path_rate / 2.0 * (dot(&self.path, &self.path) / n - 1.0).min(1.0));
    }

    pub fn keep_spread_within(&mut self, [least, most]: [f64; 2]) {
        self.step *= self.spread().clamp(least, most) / self.spread();
    }

    /// The root mean square of the samples' distance from the mean, for one gene.
    pub fn spread(&self) -> f64 {
        self.step * (self.root.iter().map(|row| dot(row, row)).sum::<f64>() / self.root.len() as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::super::cma::rank_weights;
    use super::*;

    #[test]
    fn it_follows_rosenbrocks_curved_valley_to_its_end() {
        let height = |x: &Vec<f64>| {
            -x.array_windows().map(|[a, b]| 100.0 * (b - a * a).powi(2) + (1.0 - a).powi(2)).sum::<f64>()
        };
        let (mut search, mut random) = (MatrixCma::new(vec![0.0; 8], 0.3), sinew_model::random_stream(1, 0));
        for _ in 0..400 {
            let fitness: Vec<_> = search.sample(32, &mut random).iter().map(height).collect();
            search.update(&rank_weights(&fitness));
        }
        assert!(search.mean.iter().all(|x| (x - 1.0).abs() < 1e-4), "{:?}", search.mean);
    }
}
