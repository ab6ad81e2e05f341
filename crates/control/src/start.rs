//! Slightly different starts, so that a gait that is only lucky is found out.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sinew_model::Body;
use sinew_model::motion::Frame;

use crate::Scale;

const JOINT_DEGREES: f64 = 3.0;
const HEADING_DEGREES: f64 = 5.0;
/// Of sqrt(g · size).
const SPEED_SHARE: f64 = 0.05;

/// Random numbers that depend on a seed and an index alone, and so on no thread or order of work.
pub fn random_stream(seed: u64, index: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>() ^ index)
}

/// Start 0 is the rest pose. The others stray from it, by `roughness` times what an evaluation allows.
pub fn start(body: &Body, seed: u64, index: u64, roughness: f64) -> Frame {
    let mut frame = body.rest_frame();
    if index == 0 {
        return frame;
    }
    let mut random = random_stream(seed, index);
    let mut stray = || roughness * random.random_range(-1.0..1.0);
    let in_ball = std::iter::repeat_with(|| DVec3::new(stray(), stray(), stray())).find(|v| v.length() <= roughness);
    let velocity = in_ball.unwrap_or_default() * SPEED_SHARE * Scale::of(body).speed;

    let rest = body.rest_pose();
    let mut lift = None;
    for (index, coordinate) in body.coordinates.iter().enumerate().filter(|&(index, _)| body.is_free(index)) {
        let axis = rest.axis(index);
        let is_upright = axis.y.abs() > 0.9;
        match (body.bones[coordinate.bone].parent, coordinate.is_angle) {
            (Some(_), true) => {
                let [low, high] = coordinate.range;
                frame.coordinates[index] = (coordinate.rest + stray() * JOINT_DEGREES.to_radians())
                    .clamp(low.min(coordinate.rest), high.max(coordinate.rest));
            }
            (None, true) if is_upright => frame.coordinates[index] += stray() * HEADING_DEGREES.to_radians(),
            (None, false) => {
                frame.speeds[index] += velocity.dot(axis);
                lift = lift.or(is_upright.then_some((index, axis.y)));
            }
            _ => {}
        }
    }
    let pose = body.pose(frame.coordinates);
    let sunk = rest.lowest().zip(pose.lowest()).map_or(0.0, |(at_rest, now)| at_rest - now);
    frame.coordinates = pose.coordinates;
    if let Some((index, rise)) = lift {
        frame.coordinates[index] += sunk / rise;
    }
    frame
}
