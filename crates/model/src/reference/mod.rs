//! A motion for a human to imitate, made to suit its body and its ground.

mod feet;
mod fit;
mod fitter;
mod footsteps;
mod mending;
mod placing;
mod strides;

use serde::{Deserialize, Serialize};

use crate::human::Legs;
use crate::motion::{LONGEST_GAP, Motion};
use crate::signal::{quantile, unwrapped};
use crate::{Arena, Body, Result, refuse, require};
pub use fit::Fit;
pub use strides::{strides, strides_in};

/// Between two rows, in seconds.
pub const INTERVAL: f64 = 0.01;
/// After the motion, the body stands for this many rows.
pub const STANDING_ROWS: usize = 200;
const MAX_SECONDS: f64 = 120.0;

/// Rows of all the body's coordinates.
type Rows = Vec<Vec<f64>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// Of its first row, on the recording's own clock.
    pub first_time: f64,
    /// The fitted motion, and then the standing.
    pub rows: Vec<Vec<f32>>,
    /// The recording as it came, but for its rate, signs, travel, heading and place. Empty if the motion was generated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recorded: Vec<Vec<f32>>,
}

impl Reference {
    /// A walk from the arena's start to its finish, or 6 m on the flat, from footsteps and inverse kinematics.
    pub fn generate(body: &Body, arena: &Arena) -> Result<Self> {
        let mut rows = footsteps::walk(body, &Legs::of(body)?, arena)?;
        rows.extend(vec![rows[rows.len() - 1].clone(); STANDING_ROWS]);
        let reference = Self { first_time: 0.0, rows: rounded(rows), recorded: Vec::new() };
        reference.check(body).map(|()| reference)
    }

    pub fn check(&self, body: &Body) -> Result<()> {
        let most = (MAX_SECONDS / INTERVAL) as usize + 1 + STANDING_ROWS;
        require!((STANDING_ROWS + 2..=most).contains(&self.rows.len()), "its motion must last at most {MAX_SECONDS} s");
        require!(
            [0, self.rows.len() - STANDING_ROWS].contains(&self.recorded.len()),
            "its recording is not as long as its motion"
        );
        let is_sound =
            |row: &Vec<f32>| row.len() == body.coordinates.len() && row.iter().all(|value| value.abs() <= 1e4);
        require!(
            self.first_time.abs() < 1e13 && self.rows.iter().chain(&self.recorded).all(is_sound),
            "each row must have a number within 10000 of zero for each of the body's coordinates"
        );
        Ok(())
    }

    /// What a result is compared with: the recording, or the generated motion without the standing.
    pub fn original(&self) -> &[Vec<f32>] {
        if self.recorded.is_empty() { &self.rows[..self.rows.len() - STANDING_ROWS] } else { &self.recorded }
    }

    /// The same, in words.
    pub fn original_name(&self) -> &'static str {
        if self.recorded.is_empty() { "the generated motion" } else { "the unfitted recording" }
    }

    /// The first and last times of the [`original`](Self::original).
    pub fn span(&self) -> [f64; 2] {
        [self.first_time, self.first_time + (self.original().len() - 1) as f64 * INTERVAL]
    }

    /// With the standing.
    pub fn seconds(&self) -> f64 {
        (self.rows.len() - 1) as f64 * INTERVAL
    }
}

/// The first time of the part that lies between two, and a row for every [`INTERVAL`] from then.
fn resampled(motion: &Motion, [from, to]: [f64; 2], body: &Body, legs: &Legs) -> Result<(f64, Rows)> {
    let needed = legs.sides.iter().flat_map(|leg| leg.joints());
    let missing: Vec<_> = needed.filter(|&it| !motion.has(it)).map(|it| body.coordinates[it].name.as_str()).collect();
    require!(missing.is_empty(), "has no column for {}", missing.join(", "));
    let (first, last) = (motion.times[0].max(from), motion.times[motion.times.len() - 1].min(to));
    require!(
        (0.5..=MAX_SECONDS).contains(&(last - first)),
        "has {:.2} s of motion, from {first} s; that must be from 0.5 to {MAX_SECONDS} s, so choose a part with --between",
        (last - first).max(0.0)
    );
    let usual = quantile(motion.times.array_windows().map(|[a, b]| b - a), 0.5).unwrap_or(0.0);
    let is_gap = |&&[a, b]: &&[f64; 2]| b > first && a < last && b - a > LONGEST_GAP.max(3.0 * usual);
    if let Some([a, b]) = motion.times.array_windows().find(is_gap) {
        refuse!("has no rows from {a} to {b} s, which is too long a gap to bridge; choose a part with --between");
    }
    let row = |index: usize| motion.coordinates_at(body, first + index as f64 * INTERVAL);
    let mut rows: Rows = (0..=((last - first) / INTERVAL).round() as usize).map(row).collect();
    for index in (0..body.coordinates.len()).filter(|&index| body.coordinates[index].is_angle) {
        rows.iter_mut().fold(body.coordinates[index].rest, |last, row| {
            row[index] = unwrapped(row[index], last);
            row[index]
        });
    }
    Ok((first, rows))
}

/// To a tenth of a millimetre, which keeps a brain's file small.
fn rounded(rows: Rows) -> Vec<Vec<f32>> {
    rows.into_iter().map(|row| row.into_iter().map(|value| ((value * 1e4).round() / 1e4) as f32).collect()).collect()
}

/// From 0 to 1, with no speed at either end.
fn eased(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// With a deviation of `spread` seconds.
fn smoothed(values: &[(f64, f64)], spread: f64) -> Vec<f64> {
    crate::signal::smoothed(values, spread / INTERVAL)
}
