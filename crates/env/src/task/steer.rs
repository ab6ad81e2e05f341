//! Run along a bearing that keeps changing.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use sinew_control::{Guidance, Plant};

use super::{Now, Scorer, Step, Task};
use crate::{Evaluation, Outcome, Scenario, Style, StyleWeights};

/// The bearings that it is given in turn, in radians to the right of x. A variant leaves out so many at the start.
const BEARINGS: [f32; 4] = [0.0, 1.0, 0.0, -1.0];
/// How long each holds, in the body's units of time.
const INTERVAL: f64 = 7.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Steer {}

impl Task for Steer {
    fn summary(&self) -> &'static str {
        "Run wherever it is told. Then drive it with the arrow keys"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Headway)
    }

    fn can_race(&self) -> bool {
        true
    }

    fn guidance(&self) -> Guidance {
        Guidance { is_steered: true, ..Guidance::default() }
    }

    fn bearing(&self, time: f64, variant: usize) -> f32 {
        BEARINGS[((time / INTERVAL) as usize + variant) % BEARINGS.len()]
    }

    fn style(&self, plant: &Plant) -> StyleWeights {
        let usual = StyleWeights::usual(plant);
        StyleWeights { faults: Style { askew: 5.0, ..usual.faults }, ..usual }
    }

    /// Practice is short, so it begins with a turn.
    fn draw_variant(&self, random: &mut Pcg64Mcg) -> usize {
        1 + 2 * random.random_range(0..2_u32) as usize
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("{:.1} m in 10 s", evaluation.score())
    }
}

#[derive(Serialize, Deserialize)]
struct Headway;

impl Scorer for Headway {
    /// Its speed along the bearing, over sqrt(g · size).
    fn reward(&mut self, now: &Now, step: &Step) -> f64 {
        now.scaled_pace(step)
    }

    /// Metres, which a fall scales down by the time lost.
    fn score(&self, now: &Now) -> f64 {
        now.tally.headway.min(now.tally.headway * now.share)
    }

    fn merit(&self, now: &Now, outcome: &Outcome) -> f64 {
        outcome.score / (now.allowed_seconds * now.plant().scale.speed)
    }
}
