//! When a foot comes down.

use serde::{Deserialize, Serialize};

/// A touch is a strike only after a swing, so that a foot that bounces strikes once. A foot starts on the ground.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct StrikeDetector {
    least_swing: usize,
    in_air: usize,
}

impl StrikeDetector {
    /// A swing is at least so many samples off the ground.
    pub fn new(least_swing: usize) -> Self {
        Self { least_swing, in_air: 0 }
    }

    /// Takes the next sample, and returns whether that is a strike.
    pub fn is_strike(&mut self, is_down: bool) -> bool {
        let has_swung = self.in_air >= self.least_swing;
        self.in_air = if is_down { 0 } else { self.in_air + 1 };
        is_down && has_swung
    }

    /// The places of the strikes among all these samples.
    pub fn strikes(mut self, is_down: impl Iterator<Item = bool>) -> Vec<usize> {
        is_down.enumerate().filter(|&(_, is_down)| self.is_strike(is_down)).map(|(place, _)| place).collect()
    }
}

#[test]
fn a_foot_that_bounces_strikes_once() {
    let is_down = "##...#.##....##".chars().map(|sample| sample == '#');
    assert_eq!(StrikeDetector::new(3).strikes(is_down), [5, 13]);
}
