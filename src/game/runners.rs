//! Episodes, simulated as they are watched.

use std::sync::Arc;

use glam::Vec3;
use sinew_control::Controller;
use sinew_env::{Environment, Episodes, Rollout};
use sinew_physics::TICK;

use super::figure::Stance;

/// How long the last pose of an episode stays on show, in seconds.
const AFTERGLOW: f64 = 0.7;

pub struct Runners {
    rollout: Rollout,
    /// The time on show, which is within the last tick.
    clock: f64,
    before: Vec<Stance>,
    after: Vec<Stance>,
    ended: Option<f64>,
}

impl Runners {
    pub fn new(rollout: Rollout) -> Self {
        let after = stances(&rollout.episodes);
        Self { rollout, clock: 0.0, before: after.clone(), after, ended: None }
    }

    /// The very episode that is start 0 of the gait's score.
    pub fn scored(environment: &Arc<Environment>, controller: &Controller) -> Self {
        Self::from_rest(environment, controller, environment.scenario.seconds())
    }

    pub fn from_rest(environment: &Arc<Environment>, controller: &Controller, seconds: f64) -> Self {
        Self::new(Rollout::single(environment.clone(), controller, environment.conditions(0, 0), seconds))
    }

    pub fn episodes(&self) -> &Episodes {
        &self.rollout.episodes
    }

    /// Calls `each_tick` after every tick.
    pub fn advance(&mut self, seconds: f64, mut each_tick: impl FnMut(&mut Episodes)) {
        self.clock += seconds;
        while self.episodes().seconds() < self.clock {
            let is_last = self.episodes().seconds() + TICK >= self.clock;
            if is_last {
                self.before = stances(self.episodes());
            }
            self.rollout.tick();
            each_tick(&mut self.rollout.episodes);
            if is_last {
                self.after = stances(self.episodes());
            }
            self.ended = self.ended.or(self.episodes().are_over().then_some(self.episodes().seconds()));
        }
    }

    pub fn clock(&self) -> f64 {
        self.clock
    }

    pub fn is_over(&self) -> bool {
        self.ended.is_some_and(|ended| self.clock > ended + AFTERGLOW)
    }

    pub fn count(&self) -> usize {
        self.after.len()
    }

    pub fn stance(&self, world: usize) -> Stance {
        self.before[world]
            .clone()
            .towards(&self.after[world], (1.0 - (self.episodes().seconds() - self.clock) / TICK) as f32)
    }

    /// The centre of mass at the time on show.
    pub fn centre(&self, world: usize) -> Vec3 {
        let readings = self.episodes().worlds().readings();
        let centre = readings.centre_of_mass.lane(world)
            - readings.velocity.lane(world) * (self.episodes().seconds() - self.clock) as f32;
        if centre.is_finite() { centre } else { Vec3::ZERO }
    }
}

fn stances(episodes: &Episodes) -> Vec<Stance> {
    (0..episodes.count()).map(|world| Stance::of(episodes.worlds(), world)).collect()
}
