//! Where a walker's guide leads it. A task may say so, and so may a race, the clinic, or a user in the Lab.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sinew_control::human::{Guide, Pelvis};
use sinew_control::{Plant, VelocityField};
use sinew_physics::{Readings, TICK};

use crate::{Environment, Route};

#[derive(Clone, Serialize, Deserialize)]
pub struct Destination {
    pub field: VelocityField,
    /// The seconds at which the field's target is moved, each with its new x and z.
    pub moves: Vec<(f64, Vec2)>,
}

impl From<VelocityField> for Destination {
    fn from(field: VelocityField) -> Self {
        Self { field, moves: Vec::new() }
    }
}

impl Destination {
    /// For a world that has just been placed, if a field is to lead it.
    pub(crate) fn guide(&self, plant: &Plant, readings: &Readings, world: usize) -> Option<Guide> {
        plant.guidance.has_field.then(|| Guide::new(self.field, &Pelvis::of(plant, readings, world)))
    }

    /// Moves a guide's target, if that is due. With borrowed guidance it is always some way down the route.
    pub(crate) fn lead(&self, guide: &mut Guide, pelvis: &Pelvis, tick: u32, environment: &Environment, route: &Route) {
        let origin = pelvis.place.xz();
        let moved = self.moves.iter().rfind(|(seconds, _)| (seconds / TICK) as u32 + 1 == tick);
        let ahead =
            || origin + route.direction(environment.arena(), &environment.plant.scale).xz() * VelocityField::DISTANCE;
        if let Some(target) = moved.map(|&(_, target)| target).or_else(|| environment.has_borrowed_guidance.then(ahead))
        {
            guide.field = VelocityField { origin, target, ..guide.field };
        }
    }
}
