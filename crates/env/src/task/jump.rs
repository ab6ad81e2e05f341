//! Get the centre of mass as high as possible, clear of the ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_control::Plant;
use sinew_model::Arena;

use super::{Gait, Hints, Now, Scorer, Step, Task};
use crate::{Evaluation, Outcome, Scenario, StyleWeights};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Jump {}

impl Task for Jump {
    fn summary(&self) -> &'static str {
        "As high as it can, and land on its feet"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Leap::default())
    }

    fn seconds(&self, _: &Arena) -> f64 {
        4.0
    }

    fn hints(&self, _: &Arena) -> Hints {
        Hints { gait: Gait::Hops, ..Hints::default() }
    }

    /// A jump is all effort, and needs room to be ungainly.
    fn style(&self, plant: &Plant) -> StyleWeights {
        StyleWeights { strictness: 0.5, ..StyleWeights::usual(plant) }
    }

    fn room(&self) -> f32 {
        1.5
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("{:.2} m high", evaluation.score())
    }

    fn caption(&self, travel: Vec3) -> String {
        format!("{:.2} m up", travel.y.max(0.0))
    }
}

/// The most that it has risen with nothing on the ground, and how much of that has been paid for.
#[derive(Default, Serialize, Deserialize)]
struct Leap {
    height: f64,
    paid: f64,
}

impl Scorer for Leap {
    fn watch(&mut self, now: &Now) {
        if now.readings().links.iter().all(|link| link.ground_force.y[now.world] == 0.0) {
            self.height = self.height.max(now.tally.travel.y);
        }
    }

    /// A leap of one size earns 100, and rising fast leads the way to the first.
    fn reward(&mut self, now: &Now, _: &Step) -> f64 {
        let (scale, gain) = (now.plant().scale, self.height - self.paid);
        let rising = f64::from(now.readings().velocity.y[now.world].max(0.0)) / scale.speed;
        self.paid = self.height;
        100.0 * gain / scale.size + 4.0 * rising * rising
    }

    /// Metres, which a fall scales down by the time lost.
    fn score(&self, now: &Now) -> f64 {
        self.height * now.share
    }

    fn merit(&self, now: &Now, outcome: &Outcome) -> f64 {
        outcome.score / now.plant().scale.size
    }
}
