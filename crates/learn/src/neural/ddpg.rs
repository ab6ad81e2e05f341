//! Deep deterministic policy gradient (Lillicrap et al. 2016, algorithm 1), with n-step returns as in D4PG
//! (Barth-Maron et al. 2018). Each world explores with a noise of its own size, as in PQL (Li et al. 2023).

use burn::tensor::Tensor;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::network::Layer;

use super::agent::{Agent, Pupil, Start};
use super::batch::{Batch, Shape};
use super::memory::{Memory, Sample};
use super::net::{Net, Rows, normals};
use super::settings::settings;
use super::trainee::descend;

settings!(Settings, Changes {
    /// Worlds that run at once.
    worlds: usize = 128, Count(1..=4096);
    /// What a reward one step later is worth.
    discount: f64 = 0.97, Number(0.0..=0.9999);
    /// Steps of real reward in each of the critic's targets.
    steps: usize = 4, Count(1..=32);
    /// Transitions that it remembers.
    memory: usize = 300_000, Count(1000..=10_000_000);
    /// Transitions in each update.
    batch: usize = 256, Count(8..=16_384);
    /// Updates after each step of all the worlds.
    updates: usize = 1, Count(1..=256);
    /// The actor learns at every so many of the critic's updates.
    delay: usize = 2, Count(1..=16);
    /// Adam's rate for the critic.
    critic_rate: f64 = 1e-3, Number(1e-6..=1e3);
    /// Adam's rate for the actor.
    actor_rate: f64 = 1e-3, Number(1e-6..=1e3);
    /// The share of the way that the target networks move at each of the actor's updates.
    tau: f64 = 0.04, Number(1e-4..=1.0);
    /// The deviation of the noisiest world's actions.
    noise: f64 = 0.6, Number(0.0..=2.0);
    /// The critic's width, in widths of the actor.
    critic_width: usize = 2, Count(1..=4);
    /// The cost of the actor's squared outputs, which keeps its tanh from saturating.
    restraint: f64 = 0.002, Number(0.0..=1.0);
    /// From a trained brain: updates of the critic alone, before the actor learns.
    warm_up: usize = 1500, Count(0..=1_000_000);
    /// From a trained brain: the share of the noise and of the actor's rate that is used.
    gentleness: f64 = 0.25, Number(0.001..=1.0);
});

pub struct Ddpg {
    settings: Settings,
    shape: Shape,
    pupil: Pupil,
    memory: Memory,
}

fn value(critic: &Net, observations: Rows, actions: Rows) -> Rows {
    critic.forward(Tensor::cat(vec![observations, actions], 1))
}

impl Ddpg {
    pub fn new(settings: Settings, start: &Start, random: &mut Pcg64Mcg) -> Self {
        let (shape, (width, depth)) = (start.shape, start.width_and_depth());
        let inputs = shape.observations + shape.actions;
        let critic = Net::critic(inputs, width * settings.critic_width, depth, start.activation, random);
        let pupil = Pupil::new(Net::new(start.layers, start.activation), vec![critic], 0.0, start.is_trained);
        Self {
            memory: Memory::new(shape, 1, settings.memory, settings.steps, settings.discount),
            settings,
            shape,
            pupil,
        }
    }

    fn gentleness(&self) -> f64 {
        if self.pupil.is_gentle { self.settings.gentleness } else { 1.0 }
    }

    fn explore(&mut self, batch: &mut dyn Batch, random: &mut Pcg64Mcg) {
        let (observations, noise) = (batch.observations(), (self.settings.noise * self.gentleness()) as f32);
        let mut actions = self.pupil.actor.net.apply(&observations);
        for (index, (action, normal)) in
            actions.iter_mut().zip(normals(self.shape.worlds * self.shape.actions, random)).enumerate()
        {
            let deviation = noise * (index / self.shape.actions + 1) as f32 / self.shape.worlds as f32;
            *action = (action.tanh() + deviation * normal).clamp(-1.0, 1.0);
        }
        let step = batch.step(&actions);
        self.memory.add(&observations, &actions, &step.rewards, &step);
    }

    fn update(&mut self, random: &mut Pcg64Mcg) {
        let (settings, actor_rate) = (&self.settings, self.settings.actor_rate * self.gentleness());
        let Pupil { actor, critics, is_gentle, .. } = &mut self.pupil;
        let critic = &mut critics[0];

        // y = r + γⁿ Q′(s′, μ′(s′))
        let with_target = |places: &Vec<usize>| {
            let Sample { observations, actions, rewards, discounts, later } = self.memory.sample(places);
            let next = actor.slow.forward(later.clone()).tanh();
            (observations, actions, rewards + discounts * value(&critic.slow, later, next))
        };
        let shards: Vec<_> = self.memory.draw(settings.batch, random).par_iter().map(with_target).collect();
        descend(&mut [critic], settings.critic_rate, &shards, |nets, (observations, actions, targets)| {
            ((value(&nets[0], observations.clone(), actions.clone()) - targets.clone()).square().mean(), 0.0)
        });
        if !critic.steps().is_multiple_of(settings.delay) {
            return;
        }
        if !*is_gentle || critic.steps() > settings.warm_up {
            descend(&mut [actor], actor_rate, &shards, |nets, (observations, ..)| {
                let outputs = nets[0].forward(observations.clone());
                let worth = value(&critic.net, observations.clone(), outputs.clone().tanh());
                (outputs.square().mean() * settings.restraint - worth.mean(), 0.0)
            });
        }
        [actor, critic].into_par_iter().for_each(|trainee| trainee.slow.approach(&trainee.net, settings.tau));
    }
}

impl Agent for Ddpg {
    fn round(&mut self, batch: &mut dyn Batch, random: &mut Pcg64Mcg) {
        self.explore(batch, random);
        if self.memory.is_ready(self.settings.batch) {
            (0..self.settings.updates).for_each(|_| self.update(random));
        }
    }

    /// The target network is an average of the latest actors, and steadier than any of them.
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
