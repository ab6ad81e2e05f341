//! When a body has fallen.

use glam::{DVec3, Vec3};
use sinew_control::Plant;
use sinew_physics::{Model, Worlds};

use crate::human;

/// The cosine of 70 degrees.
const LEAST_UPRIGHT: f32 = 0.342_020_14;
const LYING_TICKS: u32 = 50;

/// The ways to fall, besides leaning over, that apply to a body. Points are in the root's link.
#[derive(Clone)]
pub struct FallRule {
    /// The root's spheres, if they clear the ground at rest.
    belly: Vec<(Vec3, f64)>,
    /// The root's origin, and how high that must stay.
    least_height: Option<(Vec3, f64)>,
}

impl FallRule {
    pub fn new(model: &Model) -> Self {
        let (body, rest) = (&model.body, model.body.rest_pose());
        let on_link = |point: DVec3| model.link_from_bone(0).transform_point3(point.as_vec3());
        let clears = rest
            .spheres()
            .filter(|sphere| sphere.0 == 0)
            .all(|(_, centre, radius)| centre.y - radius > 0.05 * body.size());
        let shapes = body.shapes.iter().filter(|shape| clears && shape.bone == 0);
        Self {
            belly: shapes.flat_map(|shape| shape.ends.map(|end| (on_link(end), shape.radius))).collect(),
            least_height: human::least_root_height(body).map(|height| (on_link(DVec3::ZERO), height)),
        }
    }

    /// After each tick. `upright` is the cosine of the root's lean, and `lying_ticks` count how long it has lain.
    pub fn has_fallen(
        &self,
        plant: &Plant,
        worlds: &Worlds,
        world: usize,
        upright: f32,
        lying_ticks: &mut u32,
    ) -> bool {
        let root = plant.root(worlds.readings());
        let height = |local: Vec3| {
            let point = root.world_from_link(world).transform_point3(local).as_dvec3();
            point.y - worlds.ground().height_under(point)
        };
        let is_lying = root.ground_force.y[world] > 0.0
            && self.belly.iter().any(|&(centre, radius)| height(centre) < 1.05 * radius);
        *lying_ticks = if is_lying { *lying_ticks + 1 } else { 0 };
        upright < LEAST_UPRIGHT
            || *lying_ticks >= LYING_TICKS
            || self.least_height.is_some_and(|(origin, least)| height(origin) < least)
    }
}
