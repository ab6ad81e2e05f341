//! The angle and speed of each coordinate that muscles can turn. Speeds are in radians for each sqrt(size / g).

use sinew_model::Result;
use sinew_physics::Lanes;

use super::parts;
use crate::{Plant, Situation};

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    Ok(plant.joints().flat_map(|joint| parts(&plant.body().coordinates[joint].name, "value speed")).collect())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    seen.extend(situation.plant.joints().flat_map(|joint| of(situation, joint)));
}

pub fn of(situation: &Situation, coordinate: usize) -> [Lanes; 2] {
    let readings = situation.readings();
    [readings.coordinates[coordinate], readings.speeds[coordinate] * situation.plant.scale.time as f32]
}
