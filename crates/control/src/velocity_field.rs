//! The field of velocities that leads a walker to its target. Places and velocities are an x and a z.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VelocityField {
    pub origin: Vec2,
    pub target: Vec2,
    /// Of the swing in its speed.
    pub phase: f32,
}

/// At an angle to the right of x.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

impl VelocityField {
    /// How far away a target usually is, in metres.
    pub const DISTANCE: f32 = 5.0;
    pub const USUAL: Self = Self { origin: Vec2::ZERO, target: Vec2::new(Self::DISTANCE, 0.0), phase: 0.0 };
    /// The mean speed, and how far it swings, in m/s.
    pub(crate) const SPEED: f32 = 1.3;
    pub(crate) const SWING: f32 = 0.5;

    /// Along x at one speed, from 0.8 to 1.8 m/s, to a target that is never reached.
    pub fn steady(speed: f32) -> Self {
        Self {
            origin: Vec2::ZERO,
            target: Vec2::X * 1e5,
            phase: libm::asinf(((speed - Self::SPEED) / Self::SWING).clamp(-1.0, 1.0)),
        }
    }

    /// It points at the target. Its speed swings through one period along the way, and dies within the last metre.
    pub fn velocity(&self, at: Vec2) -> Vec2 {
        let (left, whole) = (self.target.distance(at), self.length());
        let speed = Self::SPEED + Self::SWING * libm::sinf(self.phase + TAU * (1.0 - left / whole));
        (self.target - at) * speed / left.max(1.0)
    }

    /// Over which its speed swings once.
    pub(crate) fn length(&self) -> f32 {
        self.target.distance(self.origin).max(1.0)
    }

    /// The direction from its origin to its target.
    pub fn course(&self) -> Vec2 {
        (self.target - self.origin).normalize_or(Vec2::X)
    }

    /// From the straight line between its origin and its target.
    pub fn sideways(&self, at: Vec2) -> Vec2 {
        (at - self.origin).reject_from_normalized(self.course())
    }
}
