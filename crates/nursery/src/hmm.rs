//! A hidden Markov model whose two states are no spike and a spike (Rabiner 1989, with the scaling of section V).

/// Every count starts at this, so that nothing that was not seen is impossible.
const PRIOR: f64 = 1e-3;

type Pair = [f64; 2];

#[derive(Debug, Clone)]
pub struct Hmm {
    first: Pair,
    /// From each state to each.
    moves: [Pair; 2],
    /// In each state, the chance of each level.
    emissions: [Vec<f64>; 2],
}

fn normalise(chances: &mut [f64]) -> f64 {
    let total: f64 = chances.iter().sum();
    chances.iter_mut().filter(|_| total > 0.0).for_each(|chance| *chance /= total);
    total
}

impl Hmm {
    fn counts(levels: usize, each: f64) -> Self {
        Self { first: [each; 2], moves: [[each; 2]; 2], emissions: [0, 1].map(|_| vec![each; levels]) }
    }

    fn normalised(mut self) -> Self {
        normalise(&mut self.first);
        self.moves.iter_mut().for_each(|row| _ = normalise(row));
        self.emissions.iter_mut().for_each(|row| _ = normalise(row));
        self
    }

    /// By counting remembered spikes and what was felt. Baum-Welch alone could not tell which state is the spike.
    pub fn counted<'a>(levels: usize, stretches: impl Iterator<Item = (&'a [bool], &'a [usize])>) -> Self {
        let mut counts = Self::counts(levels, PRIOR);
        for (spikes, felt) in stretches {
            counts.first[usize::from(spikes[0])] += 1.0;
            spikes.array_windows().for_each(|&[from, to]| counts.moves[usize::from(from)][usize::from(to)] += 1.0);
            spikes.iter().zip(felt).for_each(|(&spike, &level)| counts.emissions[usize::from(spike)][level] += 1.0);
        }
        counts.normalised()
    }

    /// At each step: the chance of each state given all so far, and the chance of that step's level.
    fn forward(&self, felt: &[usize]) -> Vec<(Pair, f64)> {
        let step = |ahead: &mut Pair, &level: &usize| {
            let mut now = [0, 1].map(|state| ahead[state] * self.emissions[state][level]);
            let chance = normalise(&mut now);
            *ahead = [0, 1].map(|to| now[0] * self.moves[0][to] + now[1] * self.moves[1][to]);
            Some((now, chance))
        };
        felt.iter().scan(self.first, step).collect()
    }

    pub fn log_likelihood(&self, felt: &[usize]) -> f64 {
        self.forward(felt).iter().map(|(_, chance)| libm::log(*chance)).sum()
    }

    /// One step of Baum-Welch.
    pub fn improved<'a>(&self, sequences: impl Iterator<Item = &'a [usize]>) -> Self {
        let mut counts = Self::counts(self.emissions[0].len(), 0.0);
        for felt in sequences {
            let (forward, mut backward) = (self.forward(felt), [1.0; 2]);
            for (time, &level) in felt.iter().enumerate().rev() {
                let (now, chance) = forward[time];
                (0..2).for_each(|state| counts.emissions[state][level] += now[state] * backward[state]);
                let Some((before, _)) = time.checked_sub(1).map(|time| forward[time]) else {
                    (0..2).for_each(|state| counts.first[state] += now[state] * backward[state]);
                    break;
                };
                let onward =
                    self.moves.map(|row| [0, 1].map(|to| row[to] * self.emissions[to][level] * backward[to] / chance));
                for (from, to) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    counts.moves[from][to] += before[from] * onward[from][to];
                }
                backward = onward.map(|row| row[0] + row[1]);
            }
        }
        counts.normalised()
    }

    /// The likeliest spikes behind these levels.
    pub fn viterbi(&self, felt: &[usize]) -> Vec<bool> {
        let (mut ahead, mut best, mut came_from) = (self.first.map(libm::log), [0.0; 2], Vec::new());
        for &level in felt {
            best = [0, 1].map(|state| ahead[state] + libm::log(self.emissions[state][level]));
            let ways = [0, 1].map(|to| [0, 1].map(|from| best[from] + libm::log(self.moves[from][to])));
            came_from.push(ways.map(|[rest, spike]| spike > rest));
            ahead = ways.map(|[rest, spike]| rest.max(spike));
        }
        let mut spikes = vec![best[1] > best[0]; felt.len()];
        (1..felt.len()).rev().for_each(|time| spikes[time - 1] = came_from[time - 1][usize::from(spikes[time])]);
        spikes
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use sinew_model::random_stream;

    use super::*;

    fn random_case(seed: u64, length: usize) -> (Hmm, Vec<usize>) {
        let (mut random, mut model) = (random_stream(seed, 0), Hmm::counts(3, 0.0));
        let numbers =
            model.first.iter_mut().chain(model.moves.iter_mut().flatten()).chain(model.emissions.iter_mut().flatten());
        numbers.for_each(|number| *number = random.random_range(0.05..1.0));
        (model.normalised(), (0..length).map(|_| random.random_range(0..3)).collect())
    }

    #[test]
    fn the_likelihood_and_the_likeliest_spikes_are_those_of_brute_force() {
        for seed in 0..50 {
            let (model, felt) = random_case(seed, 1 + seed as usize % 9);
            let chance = |spikes: &[bool]| {
                let moves: f64 =
                    spikes.array_windows().map(|&[a, b]| model.moves[usize::from(a)][usize::from(b)]).product();
                let emissions: f64 =
                    spikes.iter().zip(&felt).map(|(&it, &level)| model.emissions[usize::from(it)][level]).product();
                model.first[usize::from(spikes[0])] * moves * emissions
            };
            let each = (0..1 << felt.len())
                .map(|bits| chance(&Vec::from_iter((0..felt.len()).map(|bit| bits >> bit & 1 == 1))));
            assert!((model.log_likelihood(&felt) - each.clone().sum::<f64>().ln()).abs() < 1e-10);
            assert!((chance(&model.viterbi(&felt)) / each.fold(0.0, f64::max) - 1.0).abs() < 1e-10);
        }
    }

    #[test]
    fn baum_welch_never_lowers_the_likelihood_and_does_not_underflow() {
        for (seed, length) in [(1, 6), (2, 40), (3, 10_000)] {
            let (mut model, felt) = random_case(seed, length);
            let likelihood = |model: &Hmm| felt.chunks(length * 2 / 3).map(|it| model.log_likelihood(it)).sum::<f64>();
            let first = likelihood(&model);
            assert!(model.log_likelihood(&felt).is_finite());
            for _ in 0..30 {
                let next = model.improved(felt.chunks(length * 2 / 3));
                assert!(likelihood(&next) >= likelihood(&model) - 1e-9);
                model = next;
            }
            assert!(likelihood(&model) > first + 0.01);
        }
    }
}
