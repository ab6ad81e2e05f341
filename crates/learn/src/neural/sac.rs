//! Soft actor-critic with twin critics and a tuned temperature (Haarnoja et al. 2018, "Algorithms and
//! applications", algorithm 1). Its targets take n steps of reward, and the entropy of the step after them.

use std::f32::consts::TAU;

use burn::tensor::Tensor;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::network::Layer;

use super::agent::{Agent, Pupil, Start};
use super::batch::{Batch, Shape};
use super::memory::{Memory, Sample};
use super::net::{Net, Rows, normals, rows, values};
use super::settings::settings;
use super::trainee::{Trainee, descend};

settings!(Settings, Changes {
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
});

const FIRST_DEVIATION: f64 = 0.6;
const LOG_DEVIATIONS: [f32; 2] = [-5.0, 1.0];

pub struct Sac {
    settings: Settings,
    shape: Shape,
    pupil: Pupil,
    memory: Memory,
}

/// The squashed Gaussian of appendix C: `a = tanh(μ + σ ξ)`, and `log π(a) = log N(ξ) - log σ - log(1 - a²)`, summed.
/// The actor's outputs are every μ and then every log σ.
fn squash(outputs: Rows, normals: Rows) -> (Rows, Rows) {
    let count = normals.dims()[1];
    let log_deviations = outputs.clone().narrow(1, count, count).clamp(LOG_DEVIATIONS[0], LOG_DEVIATIONS[1]);
    let actions = (outputs.narrow(1, 0, count) + log_deviations.clone().exp() * normals.clone()).tanh();
    let slopes = actions.clone().square().neg() + (1.0 + 1e-6);
    let log_densities = normals.square() * -0.5 - 0.5 * TAU.ln() - log_deviations - slopes.log();
    (actions, log_densities.sum_dim(1))
}

fn lesser_value(critics: [&Net; 2], observations: Rows, actions: Rows) -> Rows {
    let inputs = Tensor::cat(vec![observations, actions], 1);
    critics[0].forward(inputs.clone()).min_pair(critics[1].forward(inputs))
}

impl Sac {
    pub fn new(settings: Settings, start: &Start, random: &mut Pcg64Mcg) -> Self {
        let (shape, (width, depth)) = (start.shape, start.width_and_depth());
        let inputs = shape.observations + shape.actions;
        let critic =
            |_| Trainee::new(Net::critic(inputs, width * settings.critic_width, depth, start.activation, random));
        let critics = (0..2).map(critic).collect();

        let deviation = FIRST_DEVIATION * if start.is_trained { settings.gentleness } else { 1.0 };
        let mut actor = Net::new(start.layers, start.activation);
        for (part, first) in actor.parameters.iter_mut().rev().zip([deviation.ln(), 0.0]) {
            *part = Tensor::cat(vec![part.clone(), part.full_like(first)], 1);
        }
        let pupil =
            Pupil { actor: Trainee::new(actor), critics, dial: settings.temperature.ln(), is_gentle: start.is_trained };
        Self { memory: Memory::new(shape, settings.memory, settings.steps, settings.discount), settings, shape, pupil }
    }

    fn explore(&mut self, batch: &mut dyn Batch, random: &mut Pcg64Mcg) {
        let (observations, Shape { worlds, actions: count, .. }) = (batch.observations(), self.shape);
        let outputs = rows(self.pupil.actor.net.apply(&observations), 2 * count);
        let actions = values(squash(outputs, rows(normals(worlds * count, random), count)).0);
        self.memory.add(&observations, &actions, &batch.step(&actions));
    }

    fn update(&mut self, random: &mut Pcg64Mcg) {
        let (settings, count) = (&self.settings, self.shape.actions);
        let Pupil { actor, critics, dial: log_temperature, is_gentle } = &mut self.pupil;
        let ([first, second], temperature) = (critics.first_chunk_mut().expect("there are two"), log_temperature.exp());

        // Equations 3 and 5: y = r + γⁿ (min Q′(s′, a′) - α log π(a′ | s′))
        let places = self.memory.draw(settings.batch, random);
        let with_normals =
            |places: Vec<usize>| ([(); 2].map(|()| rows(normals(places.len() * count, random), count)), places);
        let with_target = |([now, then], places): ([Rows; 2], Vec<usize>)| {
            let Sample { observations, actions, rewards, discounts, later } = self.memory.sample(&places);
            let (next, log_densities) = squash(actor.net.forward(later.clone()), then);
            let soft_values = lesser_value([&first.slow, &second.slow], later, next) - log_densities * temperature;
            (Tensor::cat(vec![observations.clone(), actions], 1), rewards + discounts * soft_values, observations, now)
        };
        let drawn: Vec<_> = places.into_iter().map(with_normals).collect();
        let shards: Vec<_> = drawn.into_par_iter().map(with_target).collect();
        descend(&mut [first, second], settings.critic_rate, &shards, |nets, (inputs, targets, ..)| {
            let loss = |critic: &Net| (critic.forward(inputs.clone()) - targets.clone()).square().mean();
            (loss(&nets[0]) + loss(&nets[1]), 0.0)
        });
        if !first.steps().is_multiple_of(settings.delay) {
            return;
        }
        if !*is_gentle || first.steps() > settings.warm_up {
            // Equation 9: α log π(a | s) - min Q(s, a)
            let rate = settings.actor_rate * if *is_gentle { settings.gentleness } else { 1.0 };
            let entropy = descend(&mut [actor], rate, &shards, |nets, (.., observations, normals)| {
                let (actions, log_densities) = squash(nets[0].forward(observations.clone()), normals.clone());
                let worth = lesser_value([&first.net, &second.net], observations.clone(), actions);
                let entropy = -log_densities.clone().inner().mean().into_scalar::<f32>();
                ((log_densities * temperature - worth).mean(), entropy)
            });
            // Equation 18, as a step in log α.
            *log_temperature += settings.temperature_rate * (settings.entropy - f64::from(entropy) / count as f64);
        }
        [actor, first, second].into_par_iter().for_each(|trainee| trainee.slow.approach(&trainee.net, settings.tau));
    }
}

impl Agent for Sac {
    fn round(&mut self, batch: &mut dyn Batch, random: &mut Pcg64Mcg) {
        self.explore(batch, random);
        if self.memory.is_ready(self.settings.batch) {
            (0..self.settings.updates).for_each(|_| self.update(random));
        }
    }

    /// An average of the latest actors is steadier than any of them.
    fn policy(&self) -> Vec<Layer> {
        self.pupil.actor.slow.layers(self.shape.actions)
    }

    fn pupil(&self) -> &Pupil {
        &self.pupil
    }

    fn pupil_mut(&mut self) -> &mut Pupil {
        &mut self.pupil
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With μ = 0.3, σ = 0.5 and ξ = 1, log N(0.8; 0.3, 0.5) = -0.725791 and log(1 - tanh² 0.8) = -0.581507.
    /// With μ = 0, σ = 1 and ξ = 0 they are -0.918939 and 0.
    #[test]
    fn a_squashed_gaussian_has_the_worked_density() {
        let (actions, log_density) = squash(rows(vec![0.3, 0.0, 0.5_f32.ln(), 0.0], 4), rows(vec![1.0, 0.0], 2));
        assert!((values(actions)[0] - 0.664_037).abs() < 1e-5);
        assert!((values(log_density)[0] - (-0.725_791 + 0.581_507 - 0.918_939)).abs() < 1e-4);
    }
}
