//! The vector environment with the policy inside it: each world runs by its own controller, from its own start.

use std::sync::Arc;

use rayon::prelude::*;
use sinew_control::{Control, Controller};
use sinew_physics::LANES;

use crate::{Conditions, Environment, Shard, VectorEnv};

/// One controller, and what it is to meet. Trials often share the one or the other.
#[derive(Clone)]
pub struct Trial {
    pub controller: Arc<Controller>,
    pub conditions: Arc<Conditions>,
}

/// A shard that needs no actions.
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
}

impl VectorEnv<dyn Control, Vec<Arc<Conditions>>> {
    /// A world for every trial in the first environment, then for every trial in the next, and so on.
    pub fn of_trials(environments: &[Arc<Environment>], trials: &[Trial], seconds: f64) -> Self {
        let shards = environments.par_iter().flat_map(|environment| {
            trials.par_chunks(LANES).map(|trials| Rollout::of_trials(environment.clone(), trials, seconds))
        });
        Self::new(shards.collect(), None)
    }
}
