//! Each rigid piece's x and y axes, velocity and spin, in the world's axes and the body's own units.

use sinew_model::{Body, Result};
use sinew_physics::Lanes;

use super::vectors;
use crate::{Plant, Situation};

fn rigid_pieces(body: &Body) -> impl Iterator<Item = usize> + '_ {
    (0..body.bones.len()).filter(|&bone| body.rigid_base(bone) == bone)
}

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    let body = plant.body();
    Ok(rigid_pieces(body).flat_map(|bone| vectors(&body.bones[bone].name, "x_axis y_axis velocity spin")).collect())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let plant = situation.plant;
    let (time, per_speed) = (plant.scale.time as f32, plant.scale.speed.recip() as f32);
    for link in rigid_pieces(plant.body()).map(|bone| &situation.readings().links[plant.model.link_of(bone)]) {
        for (vector, scale) in
            [(&link.axes[0], 1.0), (&link.axes[1], 1.0), (&link.velocity, per_speed), (&link.spin, time)]
        {
            seen.extend([vector.x, vector.y, vector.z].map(|part| part * scale));
        }
    }
}
