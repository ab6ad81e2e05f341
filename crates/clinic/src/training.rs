//! Fits the eight LSTMs on burn, each on a thread and from a seed of its own.

use std::time::Instant;

use burn::tensor::{Tensor, activation};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use sinew_control::network::Activation;
use sinew_control::random_stream;
use sinew_learn::neural::{Net, Rows, Trainee, descend, rows, values};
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

impl Therapist {
    /// Also returns the fewest updates that any network had.
    pub fn trained(
        [training, validation]: [&Windows; 2],
        schedule: Schedule,
        seed: u64,
        simd: InstructionSet,
    ) -> (Self, usize) {
        let (spreads, validation) = (Spread::of(training), validation.thinned(VALIDATED));
        let scaled = |sample: &Sample| -> Sample { std::array::from_fn(|it| spreads[0][it].scaled(sample[it])) };
        let seconds = schedule.seconds / 8_usize.div_ceil(rayon::current_num_threads()) as f64;
        let fit = |output: usize| {
            let wanted = |both: &[Sample; 2]| spreads[1][output].scaled(both[1][output]);
            let loss = |lstm: &Lstm| {
                mean(validation.0.iter().zip((1..=LOOKAHEADS).cycle()).map(|(window, lookahead)| {
                    let inputs: Vec<_> = window[..WINDOW].iter().map(|both| scaled(&both[0])).collect();
                    f64::from(
                        simd.vectorize(
                            #[inline(always)]
                            || lstm.predict(&inputs, lookahead),
                        ) - wanted(&window[WINDOW - 1 + lookahead]),
                    )
                    .powi(2)
                }))
            };
            let (began, mut random) = (Instant::now(), random_stream(seed, output as u64));
            let (mut trainee, mut waiting) = (Trainee::new(random_net(&mut random)), Vec::new());
            let (mut best, mut share) = ((f64::MAX, plain(&trainee.net)), 0.0);
            while share < 1.0 {
                if waiting.is_empty() {
                    waiting.clone_from(&training.0);
                    waiting.shuffle(&mut random);
                }
                let batch = waiting.split_off(waiting.len().saturating_sub(schedule.batch));
                let steps: Vec<_> = (0..WINDOW)
                    .map(|step| rows(batch.iter().flat_map(|it| scaled(&it[step][0])).collect(), 8))
                    .collect();
                let targets = rows(batch.iter().flat_map(|it| it[WINDOW..].iter().map(wanted)).collect(), LOOKAHEADS);
                let rate = schedule.rate * if schedule.decays { 1.0 - share } else { 1.0 };
                descend(&mut [&mut trainee], rate, &[()], |nets, ()| {
                    ((forward(&nets[0], &steps) - targets.clone()).square().mean(), 0.0)
                });

                let next =
                    (trainee.steps() as f64 / schedule.updates as f64).max(began.elapsed().as_secs_f64() / seconds);
                if (std::mem::replace(&mut share, next) * VALIDATIONS).floor() < (next * VALIDATIONS).floor() {
                    let lstm = plain(&trainee.net);
                    best = Some((loss(&lstm), lstm)).filter(|(loss, _)| *loss < best.0).unwrap_or(best);
                }
            }
            (best.1, trainee.steps())
        };
        // A pool's thread that waited inside one network's update would take up another network, and upset its clock.
        let (workers, fit) = (rayon::current_num_threads().min(8), &fit);
        let mut fitted: Vec<_> = std::thread::scope(|scope| {
            let work = |first: usize| {
                let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
                scope.spawn(move || {
                    alone.install(|| Vec::from_iter((first..8).step_by(workers).map(|it| (it, fit(it)))))
                })
            };
            Vec::from_iter((0..workers).map(work))
                .into_iter()
                .flat_map(|it| it.join().expect("it does not panic"))
                .collect()
        });
        fitted.sort_by_key(|(output, _)| *output);
        let (networks, updates): (Vec<_>, Vec<_>) = fitted.into_iter().map(|(_, it)| it).unzip();
        let networks = networks.try_into().expect("there are eight");
        (Self { format: FORMAT, spreads, networks }, updates.into_iter().min().unwrap_or(0))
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
