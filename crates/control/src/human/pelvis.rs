//! A human's pelvis, from its coordinates.

use glam::{Vec2, Vec3};
use sinew_physics::{Lanes, Readings};

use crate::{Plant, direction};

/// In the plane, all that would leave it is zero.
pub struct Pelvis {
    pub place: Vec3,
    pub velocity: Vec3,
    /// Along the ground, by `pelvis_rotation` alone.
    pub forward: Vec2,
}

impl Pelvis {
    pub fn of(plant: &Plant, readings: &Readings, world: usize) -> Self {
        let legs = super::legs(plant);
        let lateral = |values: &[Lanes], part: usize| legs.lateral.map_or(0.0, |it| values[it[part]][world]);
        let slides = |values: &[Lanes]| Vec3::new(values[legs.tx][world], values[legs.ty][world], lateral(values, 2));
        let forward = direction(-lateral(&readings.coordinates, 1));
        Self { place: slides(&readings.coordinates), velocity: slides(&readings.speeds), forward }
    }

    /// The forward and leftward parts of a level vector.
    pub fn turned(&self, vector: Vec2) -> [f32; 2] {
        [vector.dot(self.forward), -vector.dot(self.forward.perp())]
    }
}
