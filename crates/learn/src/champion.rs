//! The test that a gait must pass to be kept: the whole task, from many starts and at two steps.

use std::sync::Arc;

use sinew_control::Controller;
use sinew_env::{DEFAULT_STARTS, Environment, Evaluation};

/// These are new for every test, so that luck makes no champion.
const FRESH_STARTS: usize = 48;
/// These are also run at half the step, so that the integrator makes none.
const FINER_STARTS: usize = 16;
/// One fall in this many starts halves a gait's merit. Not finishing a course counts as one.
const FALL_COST: f64 = 25.0;

#[derive(Clone)]
pub struct Champion {
    pub environment: Arc<Environment>,
    pub controller: Controller,
    /// From the starts that an evaluation uses by default.
    pub evaluation: Evaluation,
    pub score: f64,
    /// What decides between two: fitness over all its starts, sharply cut by every failure.
    pub(crate) merit: f64,
    pub(crate) failures: usize,
    pub(crate) simulated_seconds: f64,
}

/// Only a gait that looks like beating `merit_to_beat` is worth the whole test.
pub fn test(environment: Arc<Environment>, controller: Controller, seed: u64, merit_to_beat: f64) -> Champion {
    let evaluation = environment.evaluate(&controller, 0, DEFAULT_STARTS);
    let mut all = evaluation.clone();
    if merit(&all) > merit_to_beat {
        let finer = || {
            environment.with_steps(2 * environment.plant.model.steps_per_tick).evaluate(
                &controller,
                !seed,
                FINER_STARTS,
            )
        };
        let (usual, finer) = rayon::join(|| environment.evaluate(&controller, seed, FRESH_STARTS), finer);
        all.outcomes.extend(usual.outcomes.into_iter().chain(finer.outcomes));
    }
    Champion {
        environment,
        controller,
        score: evaluation.score(),
        evaluation,
        merit: merit(&all),
        failures: all.starts() - all.successes(),
        simulated_seconds: all.outcomes.iter().map(|outcome| outcome.seconds).sum(),
    }
}

fn merit(evaluation: &Evaluation) -> f64 {
    let count = evaluation.starts() as f64;
    let mean = evaluation.outcomes.iter().map(|outcome| outcome.fitness).sum::<f64>() / count;
    let failed = (evaluation.starts() - evaluation.successes()) as f64 / count;
    mean.min(mean / (1.0 + FALL_COST * failed))
}
