//! Trials, simulated as they are watched.

use std::sync::Arc;

use glam::Vec3;
use sinew_control::{Controller, Entry, Setting, Trials};
use sinew_physics::TICK;

use super::figure::Stance;

/// How long the last pose of a trial stays on show, in seconds.
const AFTERGLOW: f64 = 0.7;

pub struct Runners {
    pub trials: Trials,
    /// The time on show, which is within the last tick.
    clock: f64,
    before: Vec<Stance>,
    after: Vec<Stance>,
    ended: Option<f64>,
}

impl Runners {
    pub fn new(setting: Arc<Setting>, entries: &[Entry], seconds: f64) -> Self {
        let trials = Trials::new(setting, entries, seconds);
        let after: Vec<_> = (0..entries.len()).map(|world| Stance::of(trials.worlds(), world)).collect();
        Self { trials, clock: 0.0, before: after.clone(), after, ended: None }
    }

    /// The very trial that is start 0 of the gait's score.
    pub fn scored(setting: &Arc<Setting>, controller: &Controller) -> Self {
        Self::from_rest(setting, controller, setting.seconds())
    }

    pub fn from_rest(setting: &Arc<Setting>, controller: &Controller, seconds: f64) -> Self {
        Self::new(setting.clone(), &[Entry { controller, conditions: &setting.conditions(0, 0) }], seconds)
    }

    /// Calls `each_tick` after every tick.
    pub fn advance(&mut self, seconds: f64, mut each_tick: impl FnMut(&mut Trials)) {
        self.clock += seconds;
        let stances =
            |trials: &Trials| (0..trials.outcomes().len()).map(|world| Stance::of(trials.worlds(), world)).collect();
        while self.trials.seconds() < self.clock {
            let is_last = self.trials.seconds() + TICK >= self.clock;
            if is_last {
                self.before = stances(&self.trials);
            }
            self.trials.tick();
            each_tick(&mut self.trials);
            if is_last {
                self.after = stances(&self.trials);
            }
            self.ended = self.ended.or(self.trials.is_over().then_some(self.trials.seconds()));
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
            .towards(&self.after[world], (1.0 - (self.trials.seconds() - self.clock) / TICK) as f32)
    }

    /// The centre of mass at the time on show.
    pub fn centre(&self, world: usize) -> Vec3 {
        let readings = self.trials.worlds().readings();
        let centre = readings.centre_of_mass.lane(world)
            - readings.velocity.lane(world) * (self.trials.seconds() - self.clock) as f32;
        if centre.is_finite() { centre } else { Vec3::ZERO }
    }
}
