//! Stay up, and stay put.

use serde::{Deserialize, Serialize};
use sinew_control::{Guidance, Plant};
use sinew_model::Arena;

use super::{Gait, Hints, Now, Scorer, Step, Task};
use crate::{Evaluation, Scenario};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stand {}

impl Task for Stand {
    fn summary(&self) -> &'static str {
        "Stay up and stay put, even when shoved"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Stillness)
    }

    fn guidance(&self) -> Guidance {
        Guidance { holds_place: true, ..Guidance::default() }
    }

    fn hints(&self, _: &Arena) -> Hints {
        Hints { gait: Gait::Posture, ..Hints::default() }
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("{:.0}% steady", 100.0 * evaluation.score())
    }
}

#[derive(Serialize, Deserialize)]
struct Stillness;

/// 1 on the spot, and 2 at a tenth of its size away.
fn remoteness(now: &Now) -> f64 {
    1.0 + now.tally.travel.length() / (0.1 * now.plant().scale.size)
}

impl Scorer for Stillness {
    fn reward(&mut self, now: &Now, _: &Step) -> f64 {
        remoteness(now).recip()
    }

    fn score(&self, now: &Now) -> f64 {
        now.share / remoteness(now)
    }
}
