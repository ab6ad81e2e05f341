//! The test that a gait must pass to be kept: the whole task, from many starts and at two steps.

use std::sync::Arc;

use sinew_control::{Controller, DEFAULT_STARTS, Outcome, Setting, mean_score};
use sinew_model::BodySource;

use crate::fitness::fitness;
use crate::learner::Build;

/// These are new for every test, so that luck makes no champion.
const FRESH_STARTS: usize = 48;
/// These are also run at half the step, so that the integrator makes none.
const FINER_STARTS: usize = 16;
/// One fall in this many starts halves a gait's merit. Not finishing a course counts as one.
const FALL_COST: f64 = 25.0;

#[derive(Clone)]
pub struct Champion {
    pub source: Arc<BodySource>,
    pub setting: Arc<Setting>,
    pub controller: Controller,
    /// From the starts that an evaluation uses by default.
    pub outcomes: Vec<Outcome>,
    pub score: f64,
    /// What decides between two: fitness over all its starts, sharply cut by every fall.
    pub(crate) merit: f64,
    pub(crate) falls: usize,
    pub(crate) simulated_seconds: f64,
}

/// Only a gait that looks like beating `merit_to_beat` is worth the whole test.
pub fn test(Build { source, setting }: Build, controller: Controller, seed: u64, merit_to_beat: f64) -> Champion {
    let outcomes = setting.evaluate(&controller, 0, DEFAULT_STARTS);
    let mut all = outcomes.clone();
    if merit(&setting, &all) > merit_to_beat {
        let finer = || {
            setting.with_body(setting.body().clone(), 2 * setting.model.steps_per_tick).evaluate(
                &controller,
                !seed,
                FINER_STARTS,
            )
        };
        let (usual, finer) = rayon::join(|| setting.evaluate(&controller, seed, FRESH_STARTS), finer);
        all.extend(usual.into_iter().chain(finer));
    }
    let (falls, simulated_seconds) =
        (all.iter().filter(|outcome| !outcome.success).count(), all.iter().map(|outcome| outcome.seconds).sum());
    Champion {
        controller,
        score: mean_score(&outcomes),
        outcomes,
        merit: merit(&setting, &all),
        falls,
        simulated_seconds,
        source,
        setting,
    }
}

fn merit(setting: &Setting, outcomes: &[Outcome]) -> f64 {
    let count = outcomes.len() as f64;
    let mean = outcomes.iter().map(|outcome| fitness(setting, outcome, setting.seconds())).sum::<f64>() / count;
    let fallen = outcomes.iter().filter(|outcome| !outcome.success).count() as f64 / count;
    mean.min(mean / (1.0 + FALL_COST * fallen))
}
