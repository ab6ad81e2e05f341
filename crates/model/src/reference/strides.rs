//! The strides of a recording that has no ground forces.

use glam::{DVec3, Vec3Swizzles};

use super::INTERVAL;
use crate::human::Legs;
use crate::motion::Motion;
use crate::{Body, Result, require};

/// A heel strike is the furthest that the foot gets ahead within this many rows either way, and at least this far.
const APART: usize = 30;
const LEAST_REACH: f64 = 0.1;
/// A stride counts if it goes at this share of the fastest one's speed, which leaves out starts, stops and turns.
const BRISK: f64 = 0.8;

/// Each brisk stride of the right leg, as rows of coordinates from one heel strike to the next. A strike is where the
/// foot is furthest ahead of the pelvis (Zeni, Richards and Higginson 2008).
pub fn strides(motion: &Motion, body: &Body, between: [f64; 2]) -> Result<Vec<Vec<Vec<f64>>>> {
    strides_in(&super::resampled(motion, between, body, &Legs::of(body)?)?.1, body)
}

/// The same, in rows that are [`INTERVAL`] apart.
pub fn strides_in(rows: &[Vec<f64>], body: &Body) -> Result<Vec<Vec<Vec<f64>>>> {
    let legs = Legs::of(body)?;
    let reach = |row: &Vec<f64>| {
        let pose = body.pose(row.clone());
        let forward = pose.world_from_bone[0].transform_vector3(DVec3::X).xz().normalize_or_zero();
        (pose.joint_centre(legs.sides[0].foot[0]) - pose.joint_centre(0)).xz().dot(forward)
    };
    let reaches: Vec<_> = rows.iter().map(reach).collect();
    let is_strike = |&row: &usize| {
        let [before, after] = [&reaches[row.saturating_sub(APART)..row], &reaches[row..rows.len().min(row + APART)]];
        reaches[row] > LEAST_REACH
            && before.iter().all(|&it| it < reaches[row])
            && after.iter().all(|&it| it <= reaches[row])
    };
    let strikes: Vec<_> = (1..rows.len().saturating_sub(1)).filter(is_strike).collect();
    require!(strikes.len() > 1, "holds no whole stride of the right leg");

    let place = |row: usize| body.pose(rows[row].clone()).joint_centre(0);
    let speed = |&[from, to]: &[usize; 2]| place(from).distance(place(to)) / ((to - from) as f64 * INTERVAL);
    let fastest = strikes.array_windows().map(speed).fold(0.0, f64::max);
    // On a treadmill the pelvis goes nowhere, and every stride counts.
    let brisk = strikes.array_windows().filter(|stride| fastest < 0.2 || speed(stride) >= BRISK * fastest);
    Ok(brisk.map(|&[from, to]| rows[from..=to].to_vec()).collect())
}
