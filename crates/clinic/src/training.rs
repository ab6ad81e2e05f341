//! Fits the eight LSTMs on burn, each from a seed of its own. They take turns, so all are as far on whenever it stops.

use std::time::Instant;

use burn::tensor::{Tensor, activation};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_pcg::Pcg64Mcg;
use sinew_control::controller::network::Activation;
use sinew_learn::neural::{Net, Rows, Trainable, descend, rows, values};
use sinew_model::random_stream;
use sinew_model::signal::mean;
use sinew_physics::InstructionSet;

use crate::lstm::{HIDDEN, Lstm};
use crate::therapist::{FORMAT, Spread};
use crate::{LOOKAHEADS, Sample, Therapist, WINDOW, Windows};

/// The network is tried on this many windows of the validation part, this many times in a run, and the best is kept.
const VALIDATED: usize = 300;
const VALIDATIONS: f64 = 20.0;

#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    pub batch: usize,
    /// Adam's. If it `decays`, it falls in a straight line to nothing.
    pub rate: f64,
    pub decays: bool,
    /// It ends at whichever comes first.
    pub updates: usize,
    pub seconds: f64,
}

impl Schedule {
    pub const USUAL: Self = Self { batch: 32, rate: 0.012, decays: true, updates: 2000, seconds: 540.0 };

    /// The source's 150 epochs.
    pub fn of_source(training: &Windows) -> Self {
        Self {
            batch: 256,
            rate: 1e-5,
            decays: false,
            updates: 150 * training.0.len().div_ceil(256),
            seconds: f64::INFINITY,
        }
    }
}

/// The output for every lookahead, from each step's batch of samples.
fn forward(net: &Net, steps: &[Rows]) -> Rows {
    let [weights, biases, head_weights, head_biases] = [0, 1, 2, 3].map(|part| net.parameters[part].clone());
    let zeros = rows(vec![0.0; steps[0].dims()[0] * HIDDEN], HIDDEN);
    let (hidden, _) = steps.iter().fold((zeros.clone(), zeros), |(hidden, cells), samples| {
        let sums = Tensor::cat(vec![samples.clone(), hidden], 1).matmul(weights.clone()) + biases.clone();
        let gates = activation::sigmoid(sums.clone().narrow(1, 0, 3 * HIDDEN));
        let [input, forget, output] = [0, 1, 2].map(|gate| gates.clone().narrow(1, gate * HIDDEN, HIDDEN));
        let cells = forget * cells + input * sums.narrow(1, 3 * HIDDEN, HIDDEN).tanh();
        (output * cells.clone().tanh(), cells)
    });
    hidden.matmul(head_weights) + head_biases
}

fn random_net(random: &mut impl Rng) -> Net {
    let bound = (HIDDEN as f32).sqrt().recip();
    let part = |[count, width]: [usize; 2]| {
        rows((0..count * width).map(|_| random.random_range(-bound..bound)).collect(), width)
    };
    Net { parameters: Lstm::SHAPES.map(part).into(), activation: Activation::Tanh }
}

/// To five decimals, which keeps the file small.
fn plain(net: &Net) -> Lstm {
    let [weights, biases, head_weights, head_biases] = [0, 1, 2, 3]
        .map(|part| values(net.parameters[part].clone()).into_iter().map(|it| (it * 1e5).round() / 1e5).collect());
    Lstm { weights, biases, head_weights, head_biases }
}

/// One network, on its way.
struct Fitting {
    output: usize,
    trainable: Trainable,
    random: Pcg64Mcg,
    /// The windows that are left of this epoch.
    waiting: Vec<usize>,
    /// The least loss on the validation part so far, and the network that had it.
    best: (f64, Lstm),
}

/// What all eight learn from.
struct Lessons<'a> {
    training: &'a Windows<'a>,
    validation: Windows<'a>,
    spreads: [[Spread; 8]; 2],
    schedule: Schedule,
    simd: InstructionSet,
}

impl Lessons<'_> {
    fn input(&self, both: &[Sample; 2]) -> Sample {
        std::array::from_fn(|it| self.spreads[0][it].scaled(both[0][it]))
    }

    fn wanted(&self, output: usize, both: &[Sample; 2]) -> f32 {
        self.spreads[1][output].scaled(both[1][output])
    }

    /// Gives each an update in turn until the schedule ends or it is told to stop.
    fn teach(&self, fittings: &mut [Fitting], should_stop: &dyn Fn() -> bool) {
        let (began, mut share) = (Instant::now(), 0.0);
        while share < 1.0 {
            let rate = self.schedule.rate * if self.schedule.decays { 1.0 - share } else { 1.0 };
            fittings.iter_mut().for_each(|fitting| self.update(fitting, rate));
            let updates = fittings[0].trainable.steps() as f64 / self.schedule.updates as f64;
            let next =
                if should_stop() { 1.0 } else { updates.max(began.elapsed().as_secs_f64() / self.schedule.seconds) };
            if (std::mem::replace(&mut share, next) * VALIDATIONS).floor() < (next * VALIDATIONS).floor() {
                fittings.iter_mut().for_each(|fitting| self.validate(fitting));
            }
        }
    }

    fn update(&self, Fitting { output, trainable, random, waiting, .. }: &mut Fitting, rate: f64) {
        if waiting.is_empty() {
            waiting.extend(0..self.training.0.len());
            waiting.shuffle(random);
        }
        let batch: Vec<_> =
            waiting.drain(waiting.len().saturating_sub(self.schedule.batch)..).map(|it| self.training.0[it]).collect();
        let steps: Vec<_> =
            (0..WINDOW).map(|step| rows(batch.iter().flat_map(|it| self.input(&it[step])).collect(), 8)).collect();
        let targets = batch.iter().flat_map(|window| window[WINDOW..].iter().map(|both| self.wanted(*output, both)));
        let targets = rows(targets.collect(), LOOKAHEADS);
        descend(&mut [trainable], rate, &[()], |nets, ()| {
            ((forward(&nets[0], &steps) - targets.clone()).square().mean(), [])
        });
    }

    fn validate(&self, Fitting { output, trainable, best, .. }: &mut Fitting) {
        let lstm = plain(&trainable.net);
        let loss = mean(self.validation.0.iter().zip((1..=LOOKAHEADS).cycle()).map(|(window, lookahead)| {
            let inputs: Vec<_> = window[..WINDOW].iter().map(|both| self.input(both)).collect();
            let predicted = self.simd.vectorize(
                #[inline(always)]
                || lstm.predict(&inputs, lookahead),
            );
            f64::from(predicted - self.wanted(*output, &window[WINDOW - 1 + lookahead])).powi(2)
        }));
        if loss < best.0 {
            *best = (loss, lstm);
        }
    }
}

impl Therapist {
    /// Also returns the fewest updates that any network had.
    pub fn trained(
        [training, validation]: [&Windows; 2],
        schedule: Schedule,
        seed: u64,
        simd: InstructionSet,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> (Self, usize) {
        let spreads = Spread::of(training);
        let lessons = &Lessons { training, validation: validation.thinned(VALIDATED), spreads, schedule, simd };
        let mut fittings: [Fitting; 8] = std::array::from_fn(|output| {
            let mut random = random_stream(seed, output as u64);
            let trainable = Trainable::new(random_net(&mut random));
            Fitting { output, best: (f64::MAX, plain(&trainable.net)), trainable, random, waiting: Vec::new() }
        });
        // A pool's thread that waited inside one network's update would take up another worker's networks.
        std::thread::scope(|scope| {
            for share in fittings.chunks_mut(8_usize.div_ceil(rayon::current_num_threads())) {
                let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
                scope.spawn(move || alone.install(|| lessons.teach(share, should_stop)));
            }
        });
        let updates = fittings.iter().map(|fitting| fitting.trainable.steps()).min().unwrap_or(0);
        (Self { format: FORMAT, spreads, networks: fittings.map(|fitting| fitting.best.1) }, updates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plain_loops_predict_as_burn_does_on_every_instruction_set() {
        let mut random = random_stream(1, 0);
        let mut net = random_net(&mut random);
        net.parameters[0] = net.parameters[0].clone() * 3.0;
        let window: Vec<Sample> =
            (0..WINDOW).map(|_| std::array::from_fn(|_| random.random_range(-2.0..2.0))).collect();
        let burns = values(forward(&net, &window.iter().map(|sample| rows(sample.to_vec(), 8)).collect::<Vec<_>>()));
        for (simd, lookahead) in InstructionSet::available().zip([1, 13, LOOKAHEADS]) {
            assert!((simd.vectorize(|| plain(&net).predict(&window, lookahead)) - burns[lookahead - 1]).abs() < 5e-4);
        }
    }
}
