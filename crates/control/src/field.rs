//! The field of velocities that leads a walker to its target. Places and velocities are an x and a z.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// The mean speed, and how far it swings, in m/s.
const SPEED: [f32; 2] = [1.3, 0.5];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    At(f32, f32),
    /// As far as the usual one, in a direction that is drawn for each start.
    Anywhere,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub origin: Vec2,
    pub target: Vec2,
    /// Of the swing in its speed.
    pub phase: f32,
}

impl Goal {
    pub const DISTANCE: f32 = 5.0;
    pub const USUAL: Self = Self::At(Self::DISTANCE, 0.0);

    pub fn field(self, random: &mut impl Rng) -> Field {
        let target = match self {
            Self::At(x, z) => Vec2::new(x, z),
            Self::Anywhere => direction(random.random_range(-PI..PI)) * Self::DISTANCE,
        };
        Field { origin: Vec2::ZERO, target, phase: random.random_range(0.0..TAU) }
    }
}

/// At an angle to the right of x.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

impl Field {
    /// Along x at one speed, from 0.8 to 1.8 m/s, to a target that is never reached.
    pub fn steady(speed: f32) -> Self {
        Self {
            origin: Vec2::ZERO,
            target: Vec2::X * 1e5,
            phase: libm::asinf(((speed - SPEED[0]) / SPEED[1]).clamp(-1.0, 1.0)),
        }
    }

    /// It points at the target. Its speed swings through one period along the way, and dies within the last metre.
    pub fn velocity(&self, at: Vec2) -> Vec2 {
        let (left, whole) = (self.target.distance(at), self.target.distance(self.origin).max(1.0));
        let speed = SPEED[0] + SPEED[1] * libm::sinf(self.phase + TAU * (1.0 - left / whole));
        (self.target - at) * speed / left.max(1.0)
    }

    /// From the straight line between its origin and its target.
    pub fn sideways(&self, at: Vec2) -> Vec2 {
        (at - self.origin).reject_from_normalized((self.target - self.origin).normalize_or(Vec2::X))
    }
}
