//! The [`VelocityField`] as the Learn to Move environment shows it: at every metre of a square around the pelvis, in
//! its heading. Every forward part comes first and then every leftward one, with the leftward index running fastest.

use std::f32::consts::TAU;

use glam::Vec3Swizzles;
use sinew_model::{Result, require};
use sinew_physics::{LANES, Lanes};

use crate::human::Pelvis;
use crate::{Plant, Situation, VelocityField};

/// In metres, each way.
const SIGHT: i8 = 5;
const POINTS: usize = (2 * SIGHT as usize + 1).pow(2);
pub const FIELD_OBSERVATIONS: usize = 2 * POINTS;

/// Each world's field, in its pelvis's heading.
#[derive(Default)]
struct Fields {
    target_ahead: Lanes,
    target_left: Lanes,
    /// The speed's phase at the target, and how much less it is a metre away, in turns.
    phase: Lanes,
    phase_per_metre: Lanes,
}

/// Metres ahead and to the left.
fn grid() -> impl Iterator<Item = [i8; 2]> {
    (-SIGHT..=SIGHT).flat_map(|ahead| (-SIGHT..=SIGHT).map(move |left| [ahead, left]))
}

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    require!(plant.guidance.has_field, "need a task with a target");
    let of_part = |part| grid().map(move |[ahead, left]| format!("field/{part}/{ahead},{left}"));
    Ok(["forward", "leftward"].into_iter().flat_map(of_part).collect())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let mut fields = Fields::default();
    for (world, guide) in situation.goals.guides.iter().enumerate() {
        fields.set(world, &guide.field, &Pelvis::of(situation.plant, situation.readings(), world));
    }
    let first = seen.len();
    seen.resize(first + FIELD_OBSERVATIONS, Lanes::ZERO);
    situation.worlds.instructions().vectorize(
        #[inline(always)]
        || fields.sample(&mut seen[first..]),
    );
}

impl Fields {
    fn set(&mut self, world: usize, field: &VelocityField, pelvis: &Pelvis) {
        [self.target_ahead[world], self.target_left[world]] = pelvis.turned(field.target - pelvis.place.xz());
        (self.phase[world], self.phase_per_metre[world]) = (field.phase / TAU, field.length().recip());
    }

    /// This is [`VelocityField::velocity`], in a form that the compiler turns into vector instructions.
    #[inline(always)]
    fn sample(&self, seen: &mut [Lanes]) {
        let (forward, leftward) = seen.split_at_mut(POINTS);
        for ((forward, leftward), [ahead, left]) in forward.iter_mut().zip(leftward).zip(grid()) {
            for world in 0..LANES {
                let (ahead, left) =
                    (self.target_ahead[world] - f32::from(ahead), self.target_left[world] - f32::from(left));
                let distance = (ahead * ahead + left * left).sqrt();
                let swing = sine_of_turns(self.phase[world] - distance * self.phase_per_metre[world]);
                let rate = (VelocityField::SPEED + VelocityField::SWING * swing) / distance.max(1.0);
                (forward[world], leftward[world]) = (ahead * rate, left * rate);
            }
        }
    }
}

/// By Taylor's series on a quarter of a turn, to within 2e-7.
#[inline(always)]
fn sine_of_turns(turns: f32) -> f32 {
    let within_half = turns - turns.round_ties_even();
    let angle = TAU * (0.25 - (within_half.abs() - 0.25).abs()).copysign(within_half);
    let mut series = 1.0;
    for divisor in [110.0, 72.0, 42.0, 20.0, 6.0] {
        series = 1.0 - series * (angle * angle * (1.0 / divisor));
    }
    angle * series
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;

    #[test]
    fn the_field_is_seen_in_the_heading_of_the_pelvis_with_left_running_fastest() {
        // It faces -z, which is to the left of x, and the target is 2 m ahead of it and 1 m to its left.
        let pelvis = Pelvis { place: Vec3::ZERO, velocity: Vec3::ZERO, forward: Vec2::NEG_Y };
        let field = VelocityField { origin: Vec2::ZERO, target: Vec2::new(-1.0, -2.0), phase: 0.7 };
        let (mut fields, mut seen) = (Fields::default(), [Lanes::ZERO; 2 * POINTS]);
        fields.set(0, &field, &pelvis);
        fields.sample(&mut seen);
        let at = |point: usize| Vec2::new(seen[point][0], seen[POINTS + point][0]);
        assert_eq!(at(11 * (5 + 2) + 5 + 1), Vec2::ZERO);
        for (point, [ahead, left]) in grid().enumerate() {
            let velocity = field.velocity(-Vec2::new(left.into(), ahead.into()));
            let expected = Vec2::new(-velocity.y, -velocity.x);
            assert!(at(point).abs_diff_eq(expected, 1e-5), "{} is not {expected}", at(point));
        }
    }
}
