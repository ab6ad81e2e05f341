//! Shards and vector environments that need no actions: each world runs by its own controller, from its own start.

use std::sync::Arc;

use rayon::prelude::*;
use sinew_control::{Control, Controller};
use sinew_physics::LANES;

use crate::{Conditions, Environment, Outcome, Shard, VectorEnv, parallel};

/// One controller, and what it is to meet. Trials often share the one or the other.
#[derive(Clone)]
pub struct Trial {
    pub controller: Arc<Controller>,
    pub conditions: Arc<Conditions>,
}

pub type Rollout = Shard<dyn Control, Vec<Arc<Conditions>>>;

impl Rollout {
    /// For 1 to [`LANES`] trials, whose controllers differ only in their numbers.
    pub fn of_trials(environment: Arc<Environment>, trials: &[Trial], seconds: f64) -> Self {
        let controllers: Vec<_> = trials.iter().map(|trial| &*trial.controller).collect();
        let starts = trials.iter().map(|trial| trial.conditions.clone()).collect();
        let control = Controller::start(&environment.plant, &controllers);
        Self::new(environment, control, starts, trials.len(), seconds)
    }

    pub fn single(
        environment: Arc<Environment>,
        controller: &Controller,
        conditions: Conditions,
        seconds: f64,
    ) -> Self {
        let control = Controller::start(&environment.plant, &[controller]);
        Self::new(environment, control, vec![Arc::new(conditions)], 1, seconds)
    }

    pub fn run_to_end(&mut self) {
        while !self.episodes.are_over() {
            self.tick();
        }
    }
}

impl VectorEnv<dyn Control, Vec<Arc<Conditions>>> {
    /// For one or more of each. There is a world for every trial in the first environment, then in the next, and so on.
    pub fn of_trials(environments: &[Arc<Environment>], trials: &[Trial], seconds: f64) -> Self {
        let shards = environments.par_iter().flat_map(|environment| {
            trials.par_chunks(LANES).map(|trials| Rollout::of_trials(environment.clone(), trials, seconds))
        });
        Self::new(shards.collect(), None)
    }

    /// As stepping until every episode is over, but no thread waits for another on the way.
    pub fn run_to_end(&mut self) -> Vec<Outcome> {
        parallel::for_each(self.pool.as_deref(), self.shards.iter_mut().collect(), Rollout::run_to_end);
        self.worlds().filter_map(|(shard, world)| shard.episodes.outcome(world).cloned()).collect()
    }
}
