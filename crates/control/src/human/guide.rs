//! A plain stride for the reflexes to follow, as long as the field asks. It cannot balance: that is the network's job.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sinew_physics::{Readings, TICK};

use super::Pelvis;
use crate::{Plant, VelocityField, direction};

/// The hip, knee and ankle in radians: standing; what lifting a foot adds; and at each tenth of a stride at [`PACE`].
const STANDING: Vec3 = Vec3::new(0.05, -0.1, 0.06);
const LIFTED: Vec3 = Vec3::new(0.35, -0.7, 0.15);
const WALKING: [[f32; 3]; 10] = [
    [0.44, -0.1, 0.02],
    [0.38, -0.27, -0.03],
    [0.24, -0.27, 0.08],
    [0.06, -0.16, 0.13],
    [-0.11, -0.1, 0.17],
    [-0.23, -0.2, 0.15],
    [-0.12, -0.62, -0.22],
    [0.2, -1.06, -0.1],
    [0.45, -0.88, 0.04],
    [0.5, -0.32, 0.04],
];
/// In m/s: the speed of that stride, and the fastest that is asked for.
const PACE: f32 = 1.25;
const FASTEST: f32 = 1.35;
const STRIDE_SECONDS: f32 = 1.08;
/// The share of a stride after which the foot swings, and the right leg's share when it sets off.
const STANCE: f32 = 0.6;
const FIRST_PHASE: f32 = 0.85;
/// How fast the wanted velocity changes, in m/s², and how fast stepping starts and stops, in 1/s.
const ACCELERATION: f32 = 1.3;
const BRISKNESS: f32 = 2.2;
/// In metres: it stops stepping this near to the target, sets off again at this distance, and turns beyond this one.
const NEARNESS: [f32; 3] = [0.16, 0.28, 0.6];
/// It is asked to turn by at most this much at a time, in radians.
const SHARPEST: f32 = 0.5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Guide {
    pub field: VelocityField,
    /// The right leg's share of its stride.
    phase: f32,
    is_under_way: bool,
    /// From 0 for standing to 1.
    pub(crate) stepping: f32,
    pub velocity: Vec2,
    /// The way to face.
    pub course: Vec2,
    /// For each leg, of its hip, knee and ankle.
    pub(crate) angles: [Vec3; 2],
    pub(crate) speeds: [Vec3; 2],
}

fn lift(phase: f32) -> f32 {
    let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    (4.0 * swing * (1.0 - swing)).powi(2)
}

/// The hip, knee and ankle of a plain walk, by Catmull and Rom's spline through the table.
pub fn plain_walk(phase: f32) -> Vec3 {
    let place = phase * WALKING.len() as f32;
    let ([a, b, c, d], t) =
        ([9, 0, 1, 2].map(|it| Vec3::from(WALKING[(place as usize + it) % WALKING.len()])), place.fract());
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

impl Guide {
    pub fn new(field: VelocityField, pelvis: &Pelvis) -> Self {
        Self {
            field,
            phase: FIRST_PHASE,
            is_under_way: true,
            stepping: 0.0,
            velocity: Vec2::ZERO,
            course: pelvis.forward,
            angles: [STANDING; 2],
            speeds: [Vec3::ZERO; 2],
        }
    }

    pub(crate) fn phase_of(&self, side: usize) -> f32 {
        (self.phase + 0.5 * side as f32).fract()
    }

    pub fn advance(&mut self, pelvis: &Pelvis) {
        let (field, at, tick) = (self.field, pelvis.place.xz(), TICK as f32);
        let left = field.target.distance(at);
        self.is_under_way = left > NEARNESS[usize::from(!self.is_under_way)];
        // It keeps to the straight line, as far as that is a small matter.
        let mut wanted =
            (field.velocity(at) - field.sideways(at).clamp_length_max(0.2) * left.min(1.0)).clamp_length_max(FASTEST);
        if left > NEARNESS[2] {
            let turn = libm::atan2f(pelvis.forward.perp_dot(wanted), pelvis.forward.dot(wanted));
            self.course = pelvis.forward.rotate(direction(turn.clamp(-SHARPEST, SHARPEST)));
            wanted = self.course * wanted.length() * (1.0 + SHARPEST - turn.abs()).clamp(0.15, 1.0);
        }
        self.velocity = self.velocity.move_towards(wanted * f32::from(self.is_under_way), ACCELERATION * tick);
        self.stepping = (self.stepping + if self.is_under_way { BRISKNESS } else { -BRISKNESS } * tick).clamp(0.0, 1.0);
        self.phase = if self.stepping > 0.0 { (self.phase + tick / STRIDE_SECONDS).fract() } else { FIRST_PHASE };

        let length = self.velocity.dot(self.course) / PACE;
        for side in [0, 1] {
            let phase = self.phase_of(side);
            let pose = STANDING.lerp((STANDING + LIFTED * lift(phase)).lerp(plain_walk(phase), length), self.stepping);
            (self.angles[side], self.speeds[side]) = (pose, (pose - self.angles[side]) / tick);
        }
    }

    /// How far each leg's joints are from it.
    pub(crate) fn errors(&self, plant: &Plant, readings: &Readings, world: usize) -> [Vec3; 2] {
        [0, 1].map(|side| {
            Vec3::from(super::legs(plant).sides[side].joints().map(|it| readings.coordinates[it][world]))
                - self.angles[side]
        })
    }

    /// 1 for an upright body in this stride, at this velocity and on this course, that lifts the foot whose turn it is.
    pub fn likeness(&self, plant: &Plant, readings: &Readings, world: usize, loads: [f32; 2]) -> f32 {
        let world_from_root = plant.root(readings).world_from_link(world);
        let [forward, up, _] = plant.root_axes.map(|axis| world_from_root.transform_vector3(axis));
        let pose: f32 = self.errors(plant, readings, world).iter().map(|error| error.length_squared()).sum();
        let slip = readings.velocity.lane(world).xz().distance_squared(self.velocity);
        let dragging = [0, 1].map(|side| self.stepping * lift(self.phase_of(side)) * loads[side].min(1.0));
        let faults = 2.5 * pose
            + 2.0 * (dragging[0] + dragging[1])
            + 25.0 * up.xz().length_squared()
            + 3.0 * forward.xz().distance_squared(self.course);
        libm::expf(-faults) * 0.2.lerp(1.0, 1.0 / (1.0 + 6.0 * slip))
    }

    /// In the second half of each stride the network is shown a mirror image, and its actions are mirrored back. So it
    /// has only one step to learn, and its gait is even (Abdolhosseini et al. 2019).
    pub fn is_mirrored(&self) -> bool {
        self.phase >= 0.5
    }
}
