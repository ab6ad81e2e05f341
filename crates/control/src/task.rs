//! What a brain is asked to do, and what it scores for it.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use sinew_model::Arena;
use sinew_physics::TICK;

use crate::{Miss, Setting};

/// A walk's speed is measured from this many seconds on.
pub const SETTLING_SECONDS: f64 = 5.0;

/// The bearings that a steering body is given in turn, in radians to the right of x.
const BEARINGS: [f32; 4] = [0.0, 1.0, 0.0, -1.0];
/// How long each holds, in the body's units of time.
const BEARING_INTERVAL: f64 = 7.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Task {
    /// Get as far along x as possible, or to the finish as soon as possible.
    Run,
    /// Stay up, and stay put.
    Stand,
    /// Get the centre of mass as high as possible, clear of the ground.
    Jump,
    /// Run along a bearing that keeps changing.
    Steer,
    /// Keep to a speed along x, with little effort.
    Walk,
    /// Follow a reference motion, and then stand.
    Imitate,
    /// Walk to a target at the speeds of a field, and stand there.
    Target,
}

/// What the centre of mass has done in a trial.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub travel: DVec3,
    /// Along whatever the bearing was at each moment.
    pub headway: f64,
    /// Along x, and on a course less any detour to the next gate.
    pub progress: f64,
    /// The most that it rose with nothing touching the ground.
    pub leap: f64,
    pub has_finished: bool,
    pub seconds: f64,
    /// How far along x it was after [`SETTLING_SECONDS`].
    pub settled: f64,
    /// From the reference: the latest, and the sum of every tick's likeness.
    pub miss: Miss,
    pub likeness: f64,
    /// On the way to a target: the environment's reward, and what is added to it if the walker stays up to the end.
    pub reward: f64,
    pub settlement: f64,
    /// How far the pelvis is from the target, and the furthest that it has been from the straight way there.
    pub gap: f64,
    pub sideways: f64,
    /// The sum of the sensors' errors in radians, and their number.
    pub sensor_errors: (f64, usize),
}

impl Tally {
    /// Along x, once it has settled.
    pub fn speed(&self) -> f64 {
        if self.seconds > SETTLING_SECONDS + 1.0 {
            (self.travel.x - self.settled) / (self.seconds - SETTLING_SECONDS)
        } else {
            self.travel.x / self.seconds.max(TICK)
        }
    }
}

impl Task {
    pub const ALL: [Self; 7] =
        [Self::Run, Self::Stand, Self::Jump, Self::Steer, Self::Walk, Self::Imitate, Self::Target];

    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Stand => "stand",
            Self::Jump => "jump",
            Self::Steer => "steer",
            Self::Walk => "walk",
            Self::Imitate => "imitate",
            Self::Target => "target",
        }
    }

    pub fn finish(self, arena: &Arena) -> Option<f64> {
        arena.finish.filter(|_| self == Self::Run)
    }

    pub fn seconds(self, arena: &Arena) -> f64 {
        match self {
            Self::Jump => 4.0,
            _ if self.finish(arena).is_some() => 90.0,
            _ => 10.0,
        }
    }

    /// `time` is in the body's units. A trial may begin after `skipped` of the usual bearings.
    pub fn bearing(self, time: f64, skipped: usize) -> f32 {
        if self == Self::Steer {
            BEARINGS[((time / BEARING_INTERVAL) as usize + skipped) % BEARINGS.len()]
        } else {
            0.0
        }
    }

    /// For a trial that lasted `share` of the time allowed.
    ///
    /// Running, steering and jumping score metres: a fall scales them down by the time lost, and a finish up by the
    /// time saved. Standing scores 1 for the whole time on the spot, and half of that for ending a tenth of the size away.
    /// Walking and imitating score 1 for the whole time at the very speed, or on the very reference.
    /// Walking to a target scores the environment's reward.
    pub fn score(self, tally: &Tally, share: f64, setting: &Setting) -> f64 {
        match self {
            Self::Run if tally.has_finished => tally.progress / share,
            Self::Run => tally.progress.min(tally.progress * share),
            Self::Steer => tally.headway.min(tally.headway * share),
            Self::Jump => tally.leap * share,
            Self::Stand => share / (1.0 + tally.travel.length() / (0.1 * setting.scale.size)),
            Self::Walk => {
                share * setting.terms.speed.map_or(0.0, |speed| 1.0 - (tally.speed() / speed - 1.0).abs()).max(0.0)
            }
            Self::Imitate => share * tally.likeness * TICK / tally.seconds.max(TICK),
            Self::Target => tally.reward + if share >= 1.0 { tally.settlement } else { 0.0 },
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
