//! Each muscle's activation.

use sinew_model::Result;
use sinew_physics::Lanes;

use crate::{Plant, Situation};

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    Ok(plant.body().muscles.iter().map(|muscle| format!("{}/activation", muscle.name)).collect())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    seen.extend(situation.readings().muscles.iter().map(|muscle| muscle.activation));
}
