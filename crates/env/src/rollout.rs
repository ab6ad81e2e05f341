//! Episodes that run by themselves, each with its own controller from its own start.

use std::sync::Arc;

use sinew_control::{Control, Controller};

use crate::{Conditions, Environment, Episodes, Outcome};

/// One controller, and what it is to meet. Trials often share the one or the other.
#[derive(Clone)]
pub struct Trial {
    pub controller: Arc<Controller>,
    pub conditions: Arc<Conditions>,
}

pub struct Rollout {
    pub episodes: Episodes,
    control: Box<dyn Control>,
}

impl Rollout {
    /// For 1 to [`LANES`](sinew_physics::LANES) trials, whose controllers differ only in their numbers.
    pub fn new(environment: Arc<Environment>, trials: &[Trial], seconds: f64) -> Self {
        let controllers: Vec<_> = trials.iter().map(|trial| &*trial.controller).collect();
        let conditions = trials.iter().map(|trial| Conditions::clone(&trial.conditions)).collect();
        Self::start(environment, &controllers, conditions, seconds)
    }

    pub fn single(
        environment: Arc<Environment>,
        controller: &Controller,
        conditions: Conditions,
        seconds: f64,
    ) -> Self {
        Self::start(environment, &[controller], vec![conditions], seconds)
    }

    fn start(
        environment: Arc<Environment>,
        controllers: &[&Controller],
        conditions: Vec<Conditions>,
        seconds: f64,
    ) -> Self {
        let mut control = Controller::start(&environment.plant, controllers);
        let mut episodes = Episodes::new(environment, conditions, seconds);
        episodes.act(&mut *control);
        Self { episodes, control }
    }

    pub fn tick(&mut self) {
        self.episodes.tick();
        self.episodes.act(&mut *self.control);
    }

    /// The rest of a tick, for a caller that has advanced the worlds itself.
    pub fn after_tick(&mut self) {
        self.episodes.after_tick();
        self.episodes.act(&mut *self.control);
    }

    pub fn finish(mut self) -> Vec<Outcome> {
        while !self.episodes.are_over() {
            self.tick();
        }
        (0..self.episodes.count()).filter_map(|world| self.episodes.outcome(world).cloned()).collect()
    }
}
