//! Soft actor-critic with twin critics and a tuned temperature (Haarnoja et al. 2018, "Algorithms and
//! applications", algorithm 1). Its targets take n steps of reward, and the entropy of the step after them.
//!
//! Its options are those of "Inertia-Constrained Reinforcement Learning": a critic's output for each term of the reward,
//! and R2D2's replay and rescaling of values.

use std::f32::consts::TAU;

use burn::tensor::Tensor;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::Layer;
use sinew_model::settings;

use super::agent::{ActorCritic, Agent, Start};
use super::mdp::{Mdp, Shape};
use super::net::{Net, Rows, mean_of, normals, rows, shard_rows, values};
use super::replay_buffer::{ReplayBuffer, Sample};
use super::segments::Segments;
use super::trainable::descend;
use crate::log::Log;

settings!(Settings, sac {
    /// Worlds that run at once.
    worlds: usize = 128, Count(1..=4096);
    /// What a reward one step later is worth.
    discount: f64 = 0.97, Number(0.0..=0.9999);
    /// Steps of real reward in each of the critics' targets.
    steps: usize = 4, Count(1..=32);
    /// Transitions that it remembers.
    memory: usize = 300_000, Count(1000..=10_000_000);
    /// Transitions in each update.
    batch: usize = 256, Count(8..=16_384);
    /// Updates after each step of all the worlds.
    updates: usize = 1, Count(1..=256);
    /// The actor learns at every so many of the critics' updates.
    delay: usize = 2, Count(1..=16);
    /// Adam's rate for the critics.
    critic_rate: f64 = 1e-3, Number(1e-6..=1e3);
    /// Adam's rate for the actor.
    actor_rate: f64 = 1e-3, Number(1e-6..=1e3);
    /// The share of the way that the target networks move at each of the actor's updates.
    tau: f64 = 0.04, Number(1e-4..=1.0);
    /// The first temperature.
    temperature: f64 = 0.003, Number(1e-6..=10.0);
    /// How fast the temperature's logarithm follows the entropy's error.
    temperature_rate: f64 = 0.003, Number(0.0..=1.0);
    /// The entropy that it aims for, in nats for each action.
    entropy: f64 = -0.5, Number(-5.0..=0.6);
    /// The critics' width, in widths of the actor.
    critic_width: usize = 2, Count(1..=4);
    /// From a trained brain: updates of the critics alone, before the actor learns.
    warm_up: usize = 1500, Count(0..=1_000_000);
    /// From a trained brain: the share of the first noise and of the actor's rate that is used.
    gentleness: f64 = 0.25, Number(0.001..=1.0);
    /// From a trained brain: the cost of straying from a slow average of its actors, so that young critics cannot lead it far.
    anchoring: f64 = 0.0, Number(0.0..=1000.0);
    /// Where the reward has terms, the critics have an output for each, and one for the entropy.
    splits_terms: bool = true, Switch;
    /// Replay draws segments of this many steps by their priorities. With 0 it draws single steps evenly.
    segment: usize = 0, Count(0..=100);
    /// The critics learn about the square root of each value.
    rescales: bool = false, Switch;
    /// With a target: after this many updates, it is distilled into networks that see the field. With 0 it never is.
    distils_after: usize = 0, Count(0..=100_000_000);
    /// The width of those networks.
    distil_width: usize = 1024, Count(8..=1024);
    /// The updates that distilling takes.
    distil_updates: usize = 2000, Count(1..=1_000_000);
    /// Adam's rate for distilling.
    distil_rate: f64 = 1e-4, Number(1e-6..=1.0);
});

/// The share of the way to the actor that its anchor moves at each update.
const ANCHOR_DRIFT: f64 = 0.002;
const FIRST_DEVIATION: f64 = 0.6;
const LOG_DEVIATIONS: [f32; 2] = [-5.0, 1.0];
/// The slope that is added to the square root in rescaling.
const EPSILON: f32 = 1e-3;

pub struct Sac {
    settings: Settings,
    shape: Shape,
    nets: ActorCritic,
    replay_buffer: ReplayBuffer,
    segments: Option<Segments>,
    anchor: Option<Net>,
}

/// One thread's share of a batch.
struct BatchShard {
    observations: Rows,
    /// Of the critics, and what they should give.
    inputs: Rows,
    targets: Rows,
    weights: Option<Rows>,
    normals: Rows,
    /// For the log: the means of the targets, and of the entropy of one action.
    value: f32,
    entropy: f32,
}

/// The actor's outputs are every μ and then every log σ.
pub fn gaussian(outputs: Rows) -> [Rows; 2] {
    let count = outputs.dims()[1] / 2;
    [outputs.clone().narrow(1, 0, count), outputs.narrow(1, count, count).clamp(LOG_DEVIATIONS[0], LOG_DEVIATIONS[1])]
}

/// The squashed Gaussian of appendix C: `a = tanh(μ + σ ξ)`, and `log π(a) = log N(ξ) - log σ - log(1 - a²)`, summed.
fn squash(outputs: Rows, normals: Rows) -> (Rows, Rows) {
    let [means, log_deviations] = gaussian(outputs);
    let actions = (means + log_deviations.clone().exp() * normals.clone()).tanh();
    let slopes = actions.clone().square().neg() + (1.0 + 1e-6);
    let log_densities = normals.square() * -0.5 - 0.5 * TAU.ln() - log_deviations - slopes.log();
    (actions, log_densities.sum_dim(1))
}

/// `h(x) = sign(x) (sqrt(|x| + 1) - 1) + ε x` (Pohlen et al. 2018)
fn rescaled(values: Rows) -> Rows {
    values.clone() / ((values.clone().abs() + 1.0).sqrt() + 1.0) + values * EPSILON
}

/// With `u = sqrt(|x| + 1) - 1`, h is the quadratic `ε u² + (1 + 2ε) u`, and `|x| = u (u + 2)`.
fn unscaled(values: Rows) -> Rows {
    let linear = 1.0 + 2.0 * EPSILON;
    let roots = values.clone() * 2.0 / ((values.abs() * (4.0 * EPSILON) + linear * linear).sqrt() + linear);
    roots.clone() * (roots.abs() + 2.0)
}

/// The value of each term, by whichever critic gives the lesser sum.
fn lesser_values(critics: [&Net; 2], observations: Rows, actions: Rows, rescales: bool) -> Rows {
    let inputs = Tensor::cat(vec![observations, actions], 1);
    let [first, second] =
        critics.map(|it| it.forward(inputs.clone())).map(|it| if rescales { unscaled(it) } else { it });
    if first.dims()[1] == 1 {
        return first.min_pair(second);
    }
    let is_second = second.clone().sum_dim(1).lower(first.clone().sum_dim(1)).expand(first.dims());
    first.mask_where(is_second, second)
}

impl Sac {
    pub fn new(settings: Settings, start: &Start, random: &mut Pcg64Mcg) -> Self {
        let (shape, (width, depth)) = (start.shape, start.width_and_depth());
        let inputs = shape.observations + shape.actions;
        let critic = |_| Net::critic(inputs, width * settings.critic_width, depth, start.activation, random);
        let critics = (0..2).map(critic).collect();

        let deviation = FIRST_DEVIATION * if start.is_trained { settings.gentleness } else { 1.0 };
        let mut actor = Net::new(start.layers, start.activation);
        for (part, first) in actor.parameters.iter_mut().rev().zip([deviation.ln(), 0.0]) {
            *part = Tensor::cat(vec![part.clone(), part.full_like(first)], 1);
        }
        let mut nets = ActorCritic::new(actor, critics, settings.temperature.ln(), start.is_trained);
        let is_split = settings.splits_terms && !start.terms.is_empty();
        if is_split {
            nets.set_terms(&[&start.terms[..], &["entropy".into()]].concat());
        }
        let replay_buffer = ReplayBuffer::new(
            shape,
            if is_split { start.terms.len() } else { 1 },
            settings.memory,
            settings.steps,
            settings.discount,
        );
        let segments = (settings.segment > 0).then(|| Segments::new(shape.worlds, settings.segment));
        Self { settings, shape, nets, replay_buffer, segments, anchor: None }
    }

    fn explore(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg) {
        let (observations, Shape { worlds, actions: count, .. }) = (mdp.observations(), self.shape);
        let outputs = rows(self.nets.actor.net.apply(&observations), 2 * count);
        let actions = values(squash(outputs, rows(normals(worlds * count, random), count)).0);
        let step = mdp.step(&actions);
        let rewards = if self.nets.terms.is_empty() { &step.rewards } else { &step.terms };
        let completed = self.replay_buffer.add(&observations, &actions, rewards, &step);
        if let Some(segments) = &mut self.segments {
            segments.add(completed, |world| step.is_last(world), self.replay_buffer.oldest());
        }
    }

    /// Equations 3 and 5: y = r + γⁿ (min Q′(s′, a′) - α log π(a′ | s′))
    fn shard(&self, places: &[usize], weights: Option<&[f32]>, [normals, later_normals]: [Rows; 2]) -> BatchShard {
        let (ActorCritic { actor, critics, terms, adapted: log_temperature, .. }, rescales) =
            (&self.nets, self.settings.rescales);
        let Sample { observations, actions, rewards, discounts, later } = self.replay_buffer.sample(places);
        let (next, log_densities) = squash(actor.net.forward(later.clone()), later_normals);
        let entropy = -mean_of(&log_densities) / self.shape.actions as f32;
        let bonus = discounts.clone() * log_densities * -log_temperature.exp();
        let earned = if terms.is_empty() { rewards + bonus } else { Tensor::cat(vec![rewards, bonus], 1) };
        let targets =
            earned + discounts * lesser_values([&critics[0].target, &critics[1].target], later, next, rescales);
        BatchShard {
            value: mean_of(&targets) * targets.dims()[1] as f32,
            entropy,
            inputs: Tensor::cat(vec![observations.clone(), actions], 1),
            targets: if rescales { rescaled(targets) } else { targets },
            weights: weights.map(|weights| rows(weights.to_vec(), 1)),
            observations,
            normals,
        }
    }

    fn draw(&mut self, random: &mut Pcg64Mcg) -> Vec<BatchShard> {
        let (batch, count, critic) = (self.settings.batch, self.shape.actions, &self.nets.critics[0]);
        let draw = self.segments.as_ref().map(|segments| segments.draw(batch, critic.steps(), random));
        let places =
            draw.as_ref().map_or_else(|| self.replay_buffer.draw(batch, random).concat(), |draw| draw.places.clone());
        let size = shard_rows(places.len());
        let with_normals = |(index, places): (usize, &[usize])| {
            (
                index * size..index * size + places.len(),
                [(); 2].map(|()| rows(normals(places.len() * count, random), count)),
            )
        };
        let parts: Vec<_> = places.chunks(size).enumerate().map(with_normals).collect();
        let shard = |(part, normals): (std::ops::Range<usize>, _)| {
            self.shard(&places[part.clone()], draw.as_ref().map(|it| &it.weights[part]), normals)
        };
        let shards: Vec<_> = parts.into_par_iter().map(shard).collect();
        if let Some((segments, draw)) = self.segments.as_mut().zip(draw) {
            let errors =
                |it: &BatchShard| values((critic.net.forward(it.inputs.clone()) - it.targets.clone()).sum_dim(1).abs());
            segments.reprioritise(&draw, &shards.par_iter().map(errors).collect::<Vec<_>>().concat());
        }
        shards
    }

    fn update(&mut self, random: &mut Pcg64Mcg, log: &mut Log) {
        let shards = self.draw(random);
        let (settings, count) = (&self.settings, self.shape.actions);
        let ActorCritic { actor, critics, adapted: log_temperature, is_gentle, .. } = &mut self.nets;
        let ([first, second], temperature) = (critics.first_chunk_mut().expect("there are two"), log_temperature.exp());
        let (loss, _) = descend(
            &mut [first, second],
            settings.critic_rate,
            &shards,
            |nets, BatchShard { inputs, targets, weights, .. }| {
                let squares = |critic: &Net| (critic.forward(inputs.clone()) - targets.clone()).square();
                let losses = squares(&nets[0]) + squares(&nets[1]);
                (weights.iter().fold(losses, |losses, weights| losses * weights.clone()).mean(), [])
            },
        );
        log.note("critic_loss", loss);
        log.note("temperature", temperature);
        for shard in &shards {
            log.note("value", shard.value);
            log.note("entropy", shard.entropy);
        }
        if !first.steps().is_multiple_of(settings.delay) {
            return;
        }
        if !*is_gentle || first.steps() > settings.warm_up {
            // Equation 9: α log π(a | s) - min Q(s, a)
            let rate = settings.actor_rate * if *is_gentle { settings.gentleness } else { 1.0 };
            if *is_gentle && settings.anchoring > 0.0 {
                self.anchor.get_or_insert_with(|| actor.net.clone()).approach(&actor.net, ANCHOR_DRIFT);
            }
            let anchor = self.anchor.as_ref();
            let (loss, [entropy]) =
                descend(&mut [actor], rate, &shards, |nets, BatchShard { observations, normals, .. }| {
                    let outputs = nets[0].forward(observations.clone());
                    let (actions, log_densities) = squash(outputs.clone(), normals.clone());
                    let worth =
                        lesser_values([&first.net, &second.net], observations.clone(), actions, settings.rescales)
                            .sum_dim(1);
                    let entropy = -log_densities.clone().inner().mean().into_scalar::<f32>();
                    let straying =
                        anchor.map(|anchor| (outputs - anchor.forward(observations.clone())).square().sum_dim(1));
                    let costs = straying
                        .into_iter()
                        .fold(log_densities * temperature - worth, |sum, it| sum + it * settings.anchoring);
                    (costs.mean(), [entropy])
                });
            log.note("actor_loss", loss);
            // Equation 18, as a step in log α.
            *log_temperature += settings.temperature_rate * (settings.entropy - f64::from(entropy) / count as f64);
        }
        [actor, first, second]
            .into_par_iter()
            .for_each(|trainable| trainable.target.approach(&trainable.net, settings.tau));
    }
}

impl Agent for Sac {
    fn round(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg, log: &mut Log) {
        self.explore(mdp, random);
        if self.replay_buffer.is_ready(self.settings.batch.min(512))
            && self.segments.as_ref().is_none_or(|it| !it.is_empty())
        {
            (0..self.settings.updates).for_each(|_| self.update(random, log));
        }
    }

    /// An average of the latest actors is steadier than any of them.
    fn policy(&self) -> Vec<Layer> {
        self.nets.actor.target.layers(self.shape.actions)
    }

    fn replay_buffer(&self) -> Option<&ReplayBuffer> {
        Some(&self.replay_buffer)
    }

    fn nets(&self) -> &ActorCritic {
        &self.nets
    }

    fn nets_mut(&mut self) -> &mut ActorCritic {
        &mut self.nets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rescaling_has_the_worked_value_and_inverts() {
        let given = vec![-900.0, -8.0, -0.01, 0.0, 0.3, 3.0, 250.0];
        assert!((values(rescaled(rows(given.clone(), 7)))[1] + 2.008).abs() < 1e-6);
        let back = values(unscaled(rescaled(rows(given.clone(), 7))));
        assert!(given.iter().zip(&back).all(|(a, b)| (a - b).abs() <= 1e-5 * a.abs()), "{back:?}");
    }

    /// With μ = 0.3, σ = 0.5 and ξ = 1, log N(0.8; 0.3, 0.5) = -0.725791 and log(1 - tanh² 0.8) = -0.581507.
    /// With μ = 0, σ = 1 and ξ = 0 they are -0.918939 and 0.
    #[test]
    fn a_squashed_gaussian_has_the_worked_density() {
        let (actions, log_density) = squash(rows(vec![0.3, 0.0, 0.5_f32.ln(), 0.0], 4), rows(vec![1.0, 0.0], 2));
        assert!((values(actions)[0] - 0.664_037).abs() < 1e-5);
        assert!((values(log_density)[0] - (-0.725_791 + 0.581_507 - 0.918_939)).abs() < 1e-4);
    }
}
