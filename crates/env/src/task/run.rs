//! Get as far along x as possible, or on a course to the finish as soon as possible.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_control::Plant;
use sinew_model::Arena;
use sinew_model::signal::mean;

use super::{Now, Scorer, Step, Task, metres_ahead};
use crate::{Evaluation, Outcome, Scenario, Trajectory};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {}

impl Task for Run {
    fn summary(&self) -> &'static str {
        "As far as it can in 10 seconds"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Distance)
    }

    fn seconds(&self, arena: &Arena) -> f64 {
        if arena.finish.is_some() { 90.0 } else { 10.0 }
    }

    fn finish(&self, arena: &Arena) -> Option<f64> {
        arena.finish
    }

    fn can_race(&self) -> bool {
        true
    }

    fn headline(&self, scenario: &Scenario, evaluation: &Evaluation) -> String {
        let times = evaluation.outcomes.iter().filter(|outcome| outcome.success).map(|outcome| outcome.seconds);
        match evaluation.successes() {
            _ if !scenario.is_course() => format!("{:.1} m in 10 s", evaluation.score()),
            0 => format!("Gets {:.1} m", evaluation.median_distance().max(0.0)),
            _ => format!("Finishes in {:.1} s", mean(times)),
        }
    }

    fn verdict(&self, trajectory: &Trajectory) -> String {
        format!("{:.1} m in {:.1} s", trajectory.outcome.distance, trajectory.outcome.seconds)
    }

    fn caption(&self, travel: Vec3) -> String {
        metres_ahead(travel)
    }
}

#[derive(Serialize, Deserialize)]
struct Distance;

impl Scorer for Distance {
    fn reward(&mut self, now: &Now, step: &Step) -> f64 {
        now.scaled_pace(step)
    }

    /// Metres, which a fall scales down by the time lost, and a finish up by the time saved.
    fn score(&self, now: &Now) -> f64 {
        let metres = now.tally.progress;
        if now.tally.has_finished { metres / now.share } else { metres.min(metres * now.share) }
    }

    fn merit(&self, now: &Now, outcome: &Outcome) -> f64 {
        outcome.score / (now.allowed_seconds * now.plant().scale.speed)
    }
}
