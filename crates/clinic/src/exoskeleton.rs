//! Torque-limited springs and dampers at the hips and knees.

use std::ops::RangeInclusive;

use crate::{INTERVAL, LOOKAHEADS, Sample};

/// In N·m.
const MOST_TORQUE: f32 = 50.0;
/// The damping over the stiffness, in seconds.
const DAMPING: f32 = 0.05;

/// What can be changed while it runs.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Assistance {
    /// In N·m/rad.
    pub stiffness: f32,
    /// No joint is led further than this from straight.
    pub range_deg: f32,
    pub lookahead_ms: f32,
}

impl Default for Assistance {
    fn default() -> Self {
        Self { stiffness: 80.0, range_deg: 90.0, lookahead_ms: 3.0 }
    }
}

impl Assistance {
    /// Each with its name and its range.
    pub fn settings(&mut self) -> [(&'static str, &mut f32, RangeInclusive<f32>); 3] {
        [
            ("stiffness", &mut self.stiffness, 0.0..=200.0),
            ("range_deg", &mut self.range_deg, 0.0..=180.0),
            ("lookahead_ms", &mut self.lookahead_ms, 3.0..=75.0),
        ]
    }

    /// In samples.
    pub(crate) fn lookahead(&self) -> usize {
        ((f64::from(self.lookahead_ms) / 1e3 / INTERVAL).round() as usize).clamp(1, LOOKAHEADS)
    }

    /// A joint that is held at the end of its range is not to move.
    pub(crate) fn within_range(&self, mut wanted: Sample) -> Sample {
        let range = self.range_deg.to_radians();
        for joint in (0..4).filter(|&joint| wanted[joint].abs() > range).collect::<Vec<_>>() {
            (wanted[joint], wanted[4 + joint]) = (range.copysign(wanted[joint]), 0.0);
        }
        wanted
    }

    /// On the wearer's joints. Any that is not finite is 0.
    pub(crate) fn torques(&self, wanted: &Sample, now: &Sample) -> [f32; 4] {
        [0, 1, 2, 3].map(|joint| {
            let torque = self.stiffness * (wanted[joint] - now[joint] + DAMPING * (wanted[4 + joint] - now[4 + joint]));
            if torque.is_finite() { torque.clamp(-MOST_TORQUE, MOST_TORQUE) + 0.0 } else { 0.0 }
        })
    }
}
