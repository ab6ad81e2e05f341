//! Deep deterministic policy gradient (Lillicrap et al. 2016, algorithm 1), with n-step returns as in D4PG
//! (Barth-Maron et al. 2018). Each world explores with a noise of its own size, as in PQL (Li et al. 2023).

use burn::tensor::Tensor;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::Layer;
use sinew_model::settings;

use super::agent::{ActorCritic, Agent, Start};
use super::mdp::{Mdp, Shape};
use super::net::{Net, Rows, mean_of, normals};
use super::replay_buffer::{ReplayBuffer, Sample};
use super::trainable::descend;
use crate::log::Log;

settings!(Settings, ddpg {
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
    nets: ActorCritic,
    replay_buffer: ReplayBuffer,
}

fn value(critic: &Net, observations: Rows, actions: Rows) -> Rows {
    critic.forward(Tensor::cat(vec![observations, actions], 1))
}

impl Ddpg {
    pub fn new(settings: Settings, start: &Start, random: &mut Pcg64Mcg) -> Self {
        let (shape, (width, depth)) = (start.shape, start.width_and_depth());
        let inputs = shape.observations + shape.actions;
        let critic = Net::critic(inputs, width * settings.critic_width, depth, start.activation, random);
        let nets = ActorCritic::new(Net::new(start.layers, start.activation), vec![critic], 0.0, start.is_trained);
        Self {
            replay_buffer: ReplayBuffer::new(shape, 1, settings.memory, settings.steps, settings.discount),
            settings,
            shape,
            nets,
        }
    }

    fn gentleness(&self) -> f64 {
        if self.nets.is_gentle { self.settings.gentleness } else { 1.0 }
    }

    fn explore(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg) {
        let (observations, noise) = (mdp.observations(), (self.settings.noise * self.gentleness()) as f32);
        let mut actions = self.nets.actor.net.apply(&observations);
        for (index, (action, normal)) in
            actions.iter_mut().zip(normals(self.shape.worlds * self.shape.actions, random)).enumerate()
        {
            let deviation = noise * (index / self.shape.actions + 1) as f32 / self.shape.worlds as f32;
            *action = (action.tanh() + deviation * normal).clamp(-1.0, 1.0);
        }
        let step = mdp.step(&actions);
        self.replay_buffer.add(&observations, &actions, &step.rewards, &step);
    }

    fn update(&mut self, random: &mut Pcg64Mcg, log: &mut Log) {
        let (settings, actor_rate) = (&self.settings, self.settings.actor_rate * self.gentleness());
        let ActorCritic { actor, critics, is_gentle, .. } = &mut self.nets;
        let critic = &mut critics[0];

        // y = r + γⁿ Q′(s′, μ′(s′))
        let with_target = |places: &Vec<usize>| {
            let Sample { observations, actions, rewards, discounts, later } = self.replay_buffer.sample(places);
            let next = actor.target.forward(later.clone()).tanh();
            (observations, actions, rewards + discounts * value(&critic.target, later, next))
        };
        let shards: Vec<_> = self.replay_buffer.draw(settings.batch, random).par_iter().map(with_target).collect();
        let (loss, [value_now]) =
            descend(&mut [critic], settings.critic_rate, &shards, |nets, (observations, actions, targets)| {
                let values = value(&nets[0], observations.clone(), actions.clone());
                ((values.clone() - targets.clone()).square().mean(), [mean_of(&values)])
            });
        log.note("critic_loss", loss);
        log.note("value", value_now);
        if !critic.steps().is_multiple_of(settings.delay) {
            return;
        }
        if !*is_gentle || critic.steps() > settings.warm_up {
            let (loss, _) = descend(&mut [actor], actor_rate, &shards, |nets, (observations, ..)| {
                let outputs = nets[0].forward(observations.clone());
                let worth = value(&critic.net, observations.clone(), outputs.clone().tanh());
                (outputs.square().mean() * settings.restraint - worth.mean(), [])
            });
            log.note("actor_loss", loss);
        }
        [actor, critic].into_par_iter().for_each(|trainable| trainable.target.approach(&trainable.net, settings.tau));
    }
}

impl Agent for Ddpg {
    fn round(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg, log: &mut Log) {
        self.explore(mdp, random);
        if self.replay_buffer.is_ready(self.settings.batch) {
            (0..self.settings.updates).for_each(|_| self.update(random, log));
        }
    }

    /// The target network is an average of the latest actors, and steadier than any of them.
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
