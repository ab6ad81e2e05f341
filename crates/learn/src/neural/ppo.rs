//! Proximal policy optimisation with the clipped objective (Schulman et al. 2017, algorithm 1), and generalised
//! advantage estimation (Schulman et al. 2016). Its rate follows the policy's change, as in Rudin et al. (2022).

use std::f32::consts::TAU;

use burn::tensor::activation::log_sigmoid;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use sinew_control::Layer;
use sinew_model::settings;
use sinew_model::signal::mean;

use super::agent::{ActorCritic, Agent, Start};
use super::mdp::{Mdp, Shape, Transitions};
use super::net::{Net, Rows, gather, mean_of, normals, rows, shard_rows, values};
use super::trainable::{Trainable, descend};
use crate::log::Log;

settings!(Settings, ppo {
    /// Worlds that run at once.
    worlds: usize = 256, Count(1..=4096);
    /// Steps of all the worlds between two bouts of learning.
    horizon: usize = 24, Count(1..=512);
    /// What a reward one step later is worth.
    discount: f64 = 0.98, Number(0.0..=0.9999);
    /// How far an advantage trusts real rewards over the critic.
    lambda: f64 = 0.92, Number(0.0..=1.0);
    /// Passes over each bout's experience.
    epochs: usize = 3, Count(1..=50);
    /// Steps in each update.
    batch: usize = 1024, Count(8..=16_384);
    /// How far an action's probability may change before it stops counting.
    clip: f64 = 0.2, Number(0.01..=1.0);
    /// Adam's first and highest rate.
    rate: f64 = 2e-3, Number(1e-6..=1e3);
    /// The divergence of the policy in one bout that the rate is tuned for. With 0 the rate stays.
    divergence: f64 = 0.02, Number(0.0..=1.0);
    /// The first deviation of each output.
    noise: f64 = 0.5, Number(0.01..=2.0);
    /// The reward for entropy.
    entropy: f64 = 0.0, Number(0.0..=1.0);
    /// Each muscle is either on or off, at random, instead of there being Gaussian actions.
    on_off: bool = false, Switch;
    /// The policy that is tested keeps this share of the last bout's. An average is steadier than any one.
    averaging: f64 = 0.0, Number(0.0..=0.99);
    /// The critic's width, in widths of the actor.
    critic_width: usize = 1, Count(1..=4);
    /// From a trained brain: updates of the critic alone, before the actor learns.
    warm_up: usize = 150, Count(0..=1_000_000);
    /// From a trained brain: the share of the first noise that is used.
    gentleness: f64 = 0.3, Number(0.001..=1.0);
    /// From a trained brain: the share of the highest rate that it starts at.
    first_rate: f64 = 0.3, Number(0.001..=1.0);
});

pub struct Ppo {
    settings: Settings,
    shape: Shape,
    nets: ActorCritic,
}

/// Step by step, a row for each world.
#[derive(Default)]
struct Experience {
    observations: Vec<f32>,
    /// Before the tanh, or for switches 1 and -1.
    choices: Vec<f32>,
    outputs: Vec<f32>,
    transitions: Transitions,
}

/// A Gaussian policy's last parameter is the logarithm of each deviation. One of switches has no such thing.
fn log_deviations(actor: &Net) -> Option<Rows> {
    actor.parameters.as_chunks::<2>().1.first().cloned()
}

fn log_probabilities(outputs: Rows, log_deviations: Option<Rows>, choices: Rows) -> Rows {
    let each = match log_deviations {
        Some(logs) => ((choices - outputs) * logs.clone().neg().exp()).square() * -0.5 - (logs + 0.5 * TAU.ln()),
        None => log_sigmoid(outputs * choices),
    };
    each.sum_dim(1)
}

/// `Aₜ = δₜ + γ λ Aₜ₊₁` within an episode, where `δₜ = rₜ + γ V(sₜ₊₁) - V(sₜ)`, and a fall leaves nothing to value.
fn advantages(
    transitions: &Transitions,
    [now, next]: [&[f32]; 2],
    worlds: usize,
    discount: f32,
    lambda: f32,
) -> Vec<f32> {
    let mut advantages = vec![0.0; now.len()];
    for index in (0..now.len()).rev() {
        let ahead = if transitions.terminated[index] { 0.0 } else { next[index] };
        let later = advantages.get(index + worlds).filter(|_| !transitions.is_last(index)).unwrap_or(&0.0);
        advantages[index] = transitions.rewards[index] + discount * (ahead + lambda * later) - now[index];
    }
    advantages
}

impl Ppo {
    pub fn new(settings: Settings, start: &Start, random: &mut Pcg64Mcg) -> Self {
        let (shape, (width, depth)) = (start.shape, start.width_and_depth());
        let critic = Net::critic(shape.observations, width * settings.critic_width, depth, start.activation, random);
        let gentleness = if start.is_trained { settings.gentleness } else { 1.0 };
        let mut actor = Net::new(start.layers, start.activation);
        if !settings.on_off {
            actor.parameters.push(rows(vec![(settings.noise * gentleness).ln() as f32; shape.actions], shape.actions));
        }
        Self {
            nets: ActorCritic::new(
                actor,
                vec![critic],
                settings.rate * if start.is_trained { settings.first_rate } else { 1.0 },
                start.is_trained,
            ),
            settings,
            shape,
        }
    }

    fn explore(&self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg) -> Experience {
        let (actor, mut experience) = (&self.nets.actor.net, Experience::default());
        let deviations = log_deviations(actor).map(|logs| values(logs.exp()));
        for _ in 0..self.settings.horizon {
            let observations = mdp.observations();
            let outputs = actor.apply(&observations);
            let choices: Vec<f32> = match &deviations {
                Some(deviations) => (outputs.iter().zip(deviations.iter().cycle()).zip(normals(outputs.len(), random)))
                    .map(|((centre, deviation), normal)| centre + deviation * normal)
                    .collect(),
                None => outputs
                    .iter()
                    .map(|logit| (1.0 / (1.0 + (-logit).exp()) - random.random::<f32>()).signum())
                    .collect(),
            };
            let step = mdp.step(&choices.iter().map(|choice| choice.tanh()).collect::<Vec<_>>());
            experience.observations.extend(observations);
            experience.choices.extend(choices);
            experience.outputs.extend(outputs);
            experience.transitions.extend(step);
        }
        experience
    }

    fn learn(&mut self, experience: Experience, random: &mut Pcg64Mcg, log: &mut Log) {
        let (settings, Shape { worlds, observations: observation_count, actions: action_count, .. }) =
            (&self.settings, self.shape);
        let ActorCritic { actor, critics, adapted: rate, is_gentle, .. } = &mut self.nets;
        let critic = &mut critics[0];
        let [now, next] = [&experience.observations, &experience.transitions.reached]
            .map(|observations| critic.net.apply(observations));
        let mut advantages = advantages(
            &experience.transitions,
            [&now, &next],
            worlds,
            settings.discount as f32,
            settings.lambda as f32,
        );
        log.note("value", mean(now.iter().copied().map(f64::from)));
        let returns: Vec<_> = advantages.iter().zip(now).map(|(advantage, value)| advantage + value).collect();
        standardise(&mut advantages);
        let [outputs, choices] = [experience.outputs, experience.choices.clone()].map(|part| rows(part, action_count));
        let old = values(log_probabilities(outputs, log_deviations(&actor.net), choices));
        log.note("entropy", -mean(old.iter().copied().map(f64::from)) / action_count as f64);

        let (mut order, mut divergence) = (Vec::from_iter(0..returns.len()), 0.0);
        let is_warming_up = *is_gentle && critic.steps() < settings.warm_up;
        let critic_loss = |critic: &Net, observations: Rows, places: &[usize]| {
            (critic.forward(observations) - gather(&returns, 1, places)).square().mean()
        };
        for _ in 0..settings.epochs {
            order.shuffle(random);
            for batch in order.chunks(order.len().div_ceil(order.len().div_ceil(settings.batch))) {
                let shards: Vec<_> = batch.chunks(shard_rows(batch.len())).collect();
                let observations = |places| gather(&experience.observations, observation_count, places);
                if is_warming_up {
                    let (loss, _) = descend(&mut [critic], settings.rate, &shards, |nets, it| {
                        (critic_loss(&nets[0], observations(it), it), [])
                    });
                    log.note("critic_loss", loss);
                    continue;
                }
                // Equations 7 and 9. The entropy is estimated as -r log π, from these very samples.
                let (loss, [change, actor_loss]) = descend(&mut [actor, critic], *rate, &shards, |nets, places| {
                    let (observations, choices) =
                        (observations(places), gather(&experience.choices, action_count, places));
                    let logs =
                        log_probabilities(nets[0].forward(observations.clone()), log_deviations(&nets[0]), choices);
                    let change = logs.clone() - gather(&old, 1, places);
                    let ratios = change.clone().exp();
                    let advantages = gather(&advantages, 1, places) - logs.clone().inner() * settings.entropy;
                    let clipped = ratios.clone().clamp(1.0 - settings.clip, 1.0 + settings.clip) * advantages.clone();
                    let divergence = (ratios.clone().inner() - change.inner() - 1.0).mean().into_scalar::<f32>();
                    let objective = (ratios * advantages).min_pair(clipped);
                    (
                        critic_loss(&nets[1], observations, places) - objective.clone().mean(),
                        [divergence, -mean_of(&objective)],
                    )
                });
                divergence = change;
                log.note("actor_loss", actor_loss);
                log.note("critic_loss", loss - actor_loss);
                log.note("kl_divergence", divergence);
            }
        }
        if settings.divergence > 0.0 && !is_warming_up {
            *rate = (*rate * (settings.divergence / f64::from(divergence)).sqrt().clamp(0.6, 1.3)).min(settings.rate);
        }
    }
}

fn standardise(values: &mut [f32]) {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32;
    values.iter_mut().for_each(|value| *value = (*value - mean) / (variance.sqrt() + 1e-8));
}

impl Agent for Ppo {
    fn round(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg, log: &mut Log) {
        let experience = self.explore(mdp, random);
        self.learn(experience, random, log);
        let Trainable { net, target, .. } = &mut self.nets.actor;
        target.approach(net, 1.0 - self.settings.averaging);
    }

    fn policy(&self) -> Vec<Layer> {
        self.nets.actor.target.layers(self.shape.actions)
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

    /// γ = λ = 0.5, every reward is 1, the values are 1, 2, 4, and each step leads to one of twice its own.
    /// So δ is 1 at every step, but for a fall at the second, where it is 1 - 2.
    #[test]
    fn advantages_have_the_worked_values_and_a_time_limit_is_no_fall() {
        let worked = |terminated, truncated| {
            let [terminated, truncated] = [terminated, truncated].map(|ends| vec![false, ends, false]);
            let transitions = Transitions { rewards: vec![1.0; 3], terminated, truncated, ..Transitions::default() };
            advantages(&transitions, [&[1.0, 2.0, 4.0], &[2.0, 4.0, 8.0]], 1, 0.5, 0.5)
        };
        assert_eq!(worked(false, false), [1.3125, 1.25, 1.0]);
        assert_eq!(worked(false, true), [1.25, 1.0, 1.0]);
        assert_eq!(worked(true, false), [0.75, -1.0, 1.0]);
    }

    /// log N(0.8; 0.3, 0.5) = -0.725791 and log N(0; 0, 1) = -0.918939. A logit of log 3 is on 3 times in 4.
    #[test]
    fn log_probabilities_have_the_worked_values() {
        let pair = |a: f32, b: f32| rows(vec![a, b], 2);
        let gaussian = log_probabilities(pair(0.3, 0.0), Some(pair(0.5_f32.ln(), 0.0)), pair(0.8, 0.0));
        assert!((values(gaussian)[0] + 0.725_791 + 0.918_939).abs() < 1e-5);
        let switches = log_probabilities(pair(3_f32.ln(), 3_f32.ln()), None, pair(1.0, -1.0));
        assert!((values(switches)[0].exp() - 0.75 * 0.25).abs() < 1e-6);
    }
}
