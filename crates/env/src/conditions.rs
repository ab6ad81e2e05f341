//! All that differs between two episodes of one controller.

use std::f32::consts::TAU;

use glam::Vec3;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use sinew_control::{Scale, VelocityField};
use sinew_model::motion::Frame;

use crate::human::Destination;

/// In the body's units of time.
const SHOVE_INTERVAL: f64 = 3.0;
const SHOVE_DURATION: f64 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Conditions {
    pub start: Frame,
    /// On the root at a steady interval, each as the velocity that it adds, over sqrt(g · size).
    pub shoves: Vec<Vec3>,
    /// The tick of the task at which it begins.
    pub first_tick: u32,
    /// Which of the task's variants it is, if that has any.
    pub variant: usize,
    /// One more shove, with the seconds into the episode at which it begins.
    pub push: Option<(f64, Vec3)>,
    /// For a body that a field leads.
    pub destination: Destination,
}

/// How many shoves an episode of so many seconds has room for.
pub fn shove_count(seconds: f64, scale: &Scale) -> usize {
    (seconds / scale.time / SHOVE_INTERVAL) as usize
}

/// Level, and from any side.
pub fn random_shove(strength: f64, random: &mut impl Rng) -> Vec3 {
    let (z, x) = libm::sincosf(random.random_range(0.0..TAU));
    Vec3::new(x, 0.0, z) * strength as f32
}

impl Conditions {
    pub fn calm(start: Frame) -> Self {
        let destination = VelocityField::USUAL.into();
        Self { start, shoves: Vec::new(), first_tick: 0, variant: 0, push: None, destination }
    }

    /// The force at a time in the body's units.
    pub(crate) fn shove(&self, time: f64, scale: &Scale) -> Vec3 {
        let shove = self.shoves.get((time / SHOVE_INTERVAL) as usize);
        let due = shove.filter(|_| time % SHOVE_INTERVAL > SHOVE_INTERVAL - SHOVE_DURATION);
        let push =
            self.push.as_ref().filter(|(seconds, _)| (0.0..SHOVE_DURATION).contains(&(time - seconds / scale.time)));
        push.map(|(_, push)| push).or(due).map_or(Vec3::ZERO, |shove| *shove * (scale.weight / SHOVE_DURATION) as f32)
    }
}
