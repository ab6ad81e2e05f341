//! Each foot's load: 0 in the air, and 1 under half of its fair share of the weight, or more.

use sinew_model::Result;
use sinew_physics::Lanes;

use crate::{Plant, Situation};

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    Ok(plant.feet.iter().map(|foot| format!("{}/load", foot.name)).collect())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let (plant, readings) = (situation.plant, situation.readings());
    let per_newton = 2.0 * plant.feet.len() as f32 / plant.scale.weight as f32;
    seen.extend((0..plant.feet.len()).map(|foot| (plant.foot_force(readings, foot).y * per_newton).clamp(0.0, 1.0)));
}
