//! The half of a task that follows one episode.

use sinew_control::{Plant, Situation, Snapshot};
use sinew_physics::Readings;

use super::TaskSettings;
use crate::{Environment, Outcome, Style, Tally};

/// What a task keeps count of in one episode, beyond the [`Tally`] that every task has. Every episode ends at a fall.
pub trait Scorer: Snapshot + Send + Sync {
    /// After each tick, until the episode ends.
    fn watch(&mut self, _: &Now) {}

    /// What a step earns. It is asked once for each.
    fn reward(&mut self, now: &Now, step: &Step) -> f64;

    /// Of the episode, if it ends now.
    fn score(&self, now: &Now) -> f64;

    /// The score in units that suit any body, so that 1 is very good.
    fn merit(&self, _: &Now, outcome: &Outcome) -> f64 {
        outcome.score
    }

    /// What CMA-ES climbs.
    fn fitness(&self, now: &Now, outcome: &Outcome, style: &Style) -> f64 {
        now.environment.style.discounted(self.merit(now, outcome), style, outcome.fell)
    }

    /// Of an episode that ends now, with the body still up.
    fn has_succeeded(&self, now: &Now) -> bool {
        now.tally.has_finished || !now.environment.scenario.is_course()
    }

    /// For the outcome, each with its name.
    fn figures(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// The sum so far of each of the task's [terms](super::Task::term_names).
    fn terms(&self) -> &[f32] {
        &[]
    }

    /// Whether an episode of a network's practice is to end here, as if by a fall.
    fn has_strayed(&self, _: &TaskSettings) -> bool {
        false
    }

    /// What a network is paid for the last step, if the task shapes that itself.
    fn shaped_reward(&self, _: &TaskSettings) -> Option<f64> {
        None
    }
}

/// One world, at one moment of its episode.
pub struct Now<'a> {
    pub environment: &'a Environment,
    pub situation: Situation<'a>,
    pub world: usize,
    pub tally: &'a Tally,
    pub allowed_seconds: f64,
    /// How much of those has gone, from 0 to 1.
    pub share: f64,
}

/// The time for which one action held.
pub struct Step {
    pub seconds: f64,
    /// When it began.
    pub before: Tally,
    pub(crate) was_over: bool,
    pub(crate) terms_before: Vec<f32>,
}

impl Now<'_> {
    pub fn plant(&self) -> &Plant {
        self.situation.plant
    }

    pub fn readings(&self) -> &Readings {
        self.situation.readings()
    }

    /// The mean speed along its course over a step, in m/s.
    pub fn pace(&self, step: &Step) -> f64 {
        (self.tally.headway - step.before.headway) / step.seconds
    }

    /// That over sqrt(g · size), which suits any body.
    pub fn scaled_pace(&self, step: &Step) -> f64 {
        (self.tally.headway - step.before.headway) / (step.seconds * self.plant().scale.speed)
    }
}
