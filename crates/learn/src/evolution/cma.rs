//! Separable CMA-ES (Ros and Hansen 2008), with the constants of Hansen's tutorial (2016). It maximises.
//!
//! A diagonal covariance learns in a number of generations that grows with the genes, not with their square.
//! Samples come in mirrored pairs, which cancels much of the noise in the mean's step.

use std::f64::consts::TAU;

use rand::{Rng, RngExt};

pub struct Cma {
    pub mean: Vec<f64>,
    pub step: f64,
    variances: Vec<f64>,
    step_path: Vec<f64>,
    variance_path: Vec<f64>,
    /// The standard normal vectors behind the last samples.
    draws: Vec<Vec<f64>>,
}

impl Cma {
    pub fn new(mean: Vec<f64>, step: f64) -> Self {
        let n = mean.len();
        Self {
            mean,
            step,
            variances: vec![1.0; n],
            step_path: vec![0.0; n],
            variance_path: vec![0.0; n],
            draws: Vec::new(),
        }
    }

    /// `count` is even.
    pub fn sample(&mut self, count: usize, random: &mut impl Rng) -> Vec<Vec<f64>> {
        self.draws = mirrored_draws(count, self.mean.len(), random);
        let spreads: Vec<f64> = self.variances.iter().map(|variance| self.step * variance.sqrt()).collect();
        self.draws
            .iter()
            .map(|draw| self.mean.iter().zip(&spreads).zip(draw).map(|((mean, spread), z)| mean + spread * z).collect())
            .collect()
    }

    /// Moves towards the last samples, by weights that sum to 1.
    pub fn update(&mut self, weights: &[f64]) {
        let (n, mass) = (self.mean.len() as f64, weights.iter().map(|weight| weight * weight).sum::<f64>().recip());
        let step_rate = (mass + 2.0) / (n + mass + 5.0);
        let step_damping = 1.0 + step_rate + 2.0 * (((mass - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let path_rate = (4.0 + mass / n) / (n + 4.0 + 2.0 * mass / n);
        let speedup = (n + 2.0) / 3.0;
        let rank_one = speedup * 2.0 / ((n + 1.3) * (n + 1.3) + mass);
        let rank_mu = (speedup * 2.0 * (mass - 2.0 + 1.0 / mass) / ((n + 2.0) * (n + 2.0) + mass)).min(1.0 - rank_one);
        // Mirrored pairs partly cancel, so even random selection gives a shorter step than independent draws would.
        let net_mass =
            weights.chunks(2).map(|pair| (pair[0] - pair[1]) * (pair[0] - pair[1])).sum::<f64>().max(1e-12).recip();

        for i in 0..self.mean.len() {
            let (shift, spread) =
                weights.iter().zip(&self.draws).fold((0.0, 0.0), |(shift, spread), (weight, draw)| {
                    (shift + weight * draw[i], spread + weight * draw[i] * draw[i])
                });
            let deviation = self.variances[i].sqrt();
            self.mean[i] += self.step * deviation * shift;
            self.step_path[i] =
                (1.0 - step_rate) * self.step_path[i] + (step_rate * (2.0 - step_rate) * net_mass).sqrt() * shift;
            self.variance_path[i] = (1.0 - path_rate) * self.variance_path[i]
                + (path_rate * (2.0 - path_rate) * net_mass).sqrt() * deviation * shift;
            self.variances[i] = self.variances[i] * (1.0 - rank_one - rank_mu + rank_mu * spread)
                + rank_one * self.variance_path[i] * self.variance_path[i];
        }
        let (length, expected) = (
            self.step_path.iter().map(|x| x * x).sum::<f64>().sqrt(),
            n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        );
        self.step *= libm::exp(step_rate / step_damping * (length / expected - 1.0));
    }

    pub fn keep_spread_within(&mut self, [least, most]: [f64; 2]) {
        self.step *= self.spread().clamp(least, most) / self.spread();
    }

    /// The root mean square of the samples' distance from the mean, for one gene.
    pub fn spread(&self) -> f64 {
        self.step * (self.variances.iter().sum::<f64>() / self.variances.len() as f64).sqrt()
    }
}

/// Standard normal vectors, each followed by its opposite.
pub fn mirrored_draws(count: usize, length: usize, random: &mut impl Rng) -> Vec<Vec<f64>> {
    let mut normals = std::iter::repeat_with(|| {
        let (radius, (sin, cos)) =
            ((-2.0 * libm::log(1.0 - random.random::<f64>())).sqrt(), libm::sincos(TAU * random.random::<f64>()));
        [radius * sin, radius * cos]
    })
    .flatten();
    let mut draws = Vec::new();
    for _ in 0..count / 2 {
        let draw: Vec<f64> = normals.by_ref().take(length).collect();
        draws.extend([draw.iter().map(|z| -z).collect(), draw]);
    }
    draws
}

/// The usual weights: the better half counts, by the logarithm of its rank.
pub fn rank_weights(fitness: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    let mut weights = vec![0.0; fitness.len()];
    for (rank, index) in (1..).zip(order) {
        weights[index] = libm::log((fitness.len() + 1) as f64 / f64::from(2 * rank)).max(0.0);
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_top_of_a_badly_scaled_hill() {
        let height = |x: &Vec<f64>| -x.iter().zip(0..).map(|(x, i)| 2_f64.powi(i) * (x - 1.0) * (x - 1.0)).sum::<f64>();
        let (mut search, mut random) = (Cma::new(vec![0.0; 20], 0.5), sinew_model::random_stream(1, 0));
        for _ in 0..250 {
            let fitness: Vec<_> = search.sample(32, &mut random).iter().map(height).collect();
            search.update(&rank_weights(&fitness));
        }
        assert!(height(&search.mean) > -1e-8, "{}", height(&search.mean));
    }
}
