//! A steady beat, at about the rate of a running stride, on which a policy with no memory can build a gait.

use sinew_model::Result;
use sinew_physics::Lanes;

use super::parts;
use crate::{Plant, Situation};

/// Radians in one sqrt(size / g).
const TEMPO: f64 = 6.0;

pub fn names(_: &Plant) -> Result<Vec<String>> {
    Ok(parts("clock", "cos sin"))
}

pub fn observe(Situation { plant, goals, .. }: &Situation, seen: &mut Vec<Lanes>) {
    let [mut cos, mut sin] = [Lanes::ZERO; 2];
    for (world, cue) in goals.cues.iter().enumerate() {
        (sin[world], cos[world]) = libm::sincosf((TEMPO * plant.scale.time_at(cue.tick)) as f32);
    }
    seen.extend([cos, sin]);
}
