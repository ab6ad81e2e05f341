//! The mean stride of a bone's roll, pitch and yaw, and how like another's it is.

use glam::{DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};

use crate::signal::{CYCLE_POINTS, correlation, mean, mean_cycle};
use crate::{Result, require};

pub const AXES: [&str; 3] = ["roll", "pitch", "yaw"];
const POINTS: usize = CYCLE_POINTS - 1;

/// Roll to the right, pitch forward and yaw to the left, in radians. Yaw is turned first, and roll last.
pub fn angles(turn: DQuat) -> DVec3 {
    let (yaw, rearing, roll) = turn.to_euler(EulerRot::YZX);
    DVec3::new(roll, -rearing, yaw)
}

/// At each hundredth of a stride, the three angles about their own means.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stride(pub Vec<DVec3>);

/// Errors are root mean squares, in degrees.
#[derive(Debug, Clone, PartialEq)]
pub struct Likeness {
    /// The stride, shifted in phase to where it is most like the other.
    pub aligned: Stride,
    pub rmse: f64,
    /// For each of the [`AXES`].
    pub errors: [f64; 3],
    pub correlations: [f64; 3],
}

impl Stride {
    /// Of the strides that each lie between two of these samples.
    pub fn of(strides: &[[usize; 2]], angles: &[DVec3]) -> Option<Self> {
        let cycles = [0, 1, 2].map(|axis| mean_cycle(strides.iter(), |sample| angles[sample][axis]));
        let point =
            |point: usize| DVec3::from(cycles.each_ref().map(|it| it[point] - mean(it[..POINTS].iter().copied())));
        (!strides.is_empty()).then(|| Self((0..POINTS).map(|it| (point(it) * 1e5).round() / 1e5).collect()))
    }

    pub fn check(&self) -> Result<()> {
        let is_sound = self.0.len() == POINTS && self.0.iter().all(|it| it.length() < 10.0);
        require!(is_sound, "its stride must have {POINTS} points, each of three angles in radians");
        Ok(())
    }

    /// `share` of the way through it, or through any later stride.
    pub fn at(&self, share: f32) -> DVec3 {
        self.0[(share * POINTS as f32).round() as usize % POINTS]
    }

    /// The error of a bone that does not move at all, over the three axes.
    pub fn motionless_rmse(&self) -> f64 {
        mean(self.0.iter().map(|it| it.length_squared() / 3.0)).sqrt().to_degrees()
    }

    /// One shift of phase serves all three axes.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let shifted = |shift: usize| self.0.iter().cycle().skip(shift);
        let squares =
            |shift: usize| shifted(shift).zip(&other.0).map(|(a, b)| (a - b) * (a - b)).sum::<DVec3>() / POINTS as f64;
        let shift =
            (0..POINTS).min_by(|&a, &b| squares(a).element_sum().total_cmp(&squares(b).element_sum())).unwrap_or(0);
        let pairs = |axis: usize| shifted(shift).zip(&other.0).map(|(a, b)| (a[axis], b[axis])).collect::<Vec<_>>();
        Likeness {
            aligned: Self(shifted(shift).take(POINTS).copied().collect()),
            rmse: (squares(shift).element_sum() / 3.0).sqrt().to_degrees(),
            errors: squares(shift).to_array().map(|it| it.sqrt().to_degrees()),
            correlations: [0, 1, 2].map(|axis| correlation(&pairs(axis)).unwrap_or(0.0)),
        }
    }
}
