//! What a brain is asked to do, and what it scores for it.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use sinew_model::Arena;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Get as far along x as possible, or to the finish as soon as possible.
    Run,
    /// Stay up, and stay put.
    Stand,
}

impl Task {
    pub fn finish(self, arena: &Arena) -> Option<f64> {
        arena.finish.filter(|_| self == Self::Run)
    }

    pub fn seconds(self, arena: &Arena) -> f64 {
        if self.finish(arena).is_some() { 90.0 } else { 10.0 }
    }

    /// For a trial that moved the centre of mass by `travel`, and lasted `share` of the time allowed.
    ///
    /// A run scores metres: a fall scales them down by the time lost, and a finish up by the time saved.
    /// Standing scores 1 for the whole time on the spot, and half of that for ending a tenth of the size away.
    pub fn score(self, travel: DVec3, share: f64, has_finished: bool, size: f64) -> f64 {
        match self {
            Self::Run if has_finished => travel.x / share,
            Self::Run => travel.x.min(travel.x * share),
            Self::Stand => share / (1.0 + travel.length() / (0.1 * size)),
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Run => "run",
            Self::Stand => "stand",
        })
    }
}
