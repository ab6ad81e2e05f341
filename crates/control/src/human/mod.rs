//! What a controller knows of a human: its legs and feet, its pelvis, and the strides that it can be asked to follow.
//!
//! Only this folder asks whether a body is one. Whatever else needs a human refuses any other, by [`Plant::legs`].

mod guide;
mod pelvis;
mod proprioception;
mod tracking;

use sinew_model::Body;
use sinew_model::Result;
use sinew_model::human::{Group, Leg, Legs};
use sinew_physics::{Lanes, Model};

use crate::{Foot, Guidance, Plant, Situation};
pub use guide::{Guide, plain_walk};
pub use pelvis::Pelvis;
pub use proprioception::Proprioception;
pub use tracking::{Tracking, TrackingError};

/// As they end the names of a human's parts.
pub const SIDES: [&str; 2] = ["r", "l"];

/// For the other crates' `human` folders, where a human is treated otherwise than any other body.
pub fn legs_if_any(plant: &Plant) -> Option<&Legs> {
    plant.legs.as_ref().ok()
}

/// Of a plant that has been checked to have them.
pub fn legs(plant: &Plant) -> &Legs {
    plant.legs().expect("only a human gets this far")
}

/// The right and then the left, if it is a human.
pub(crate) fn feet(legs: &Result<Legs>) -> Option<Vec<Foot>> {
    let each = SIDES.into_iter().zip(&legs.as_ref().ok()?.sides);
    Some(each.map(|(side, leg)| Foot { name: side.into(), bones: leg.foot.clone() }).collect())
}

/// Refuses setpoints for any other body, and compiles the reference if there is one.
pub(crate) fn prepare(guidance: &Guidance, legs: &Result<Legs>, model: &Model) -> Result<Option<Tracking>> {
    if !guidance.has_setpoints() {
        return Ok(None);
    }
    let legs = legs.as_ref().map_err(Clone::clone)?;
    let Some(reference) = &guidance.reference else { return Ok(None) };
    reference.check(&model.body)?;
    Ok(Some(Tracking::new(reference, legs, model)))
}

/// A coordinate's angle and speed in the reference or the guide, if either has them.
pub(crate) fn setpoint(Situation { plant, goals, .. }: &Situation, coordinate: usize) -> Option<[Lanes; 2]> {
    if let Some(tracking) = &plant.tracking {
        return Some(tracking.setpoint(&goals.cues, coordinate));
    }
    goals.guides.first()?;
    let place_in =
        |(side, leg): (usize, &Leg)| Some((side, leg.joints().iter().position(|&joint| joint == coordinate)?));
    let (side, joint) = legs(plant).sides.iter().enumerate().find_map(place_in)?;
    let [mut angles, mut speeds] = [Lanes::ZERO; 2];
    for (world, guide) in goals.guides.iter().enumerate() {
        (angles[world], speeds[world]) = (guide.angles[side][joint], guide.speeds[side][joint]);
    }
    Some([angles, speeds])
}

/// Each group's name and muscles: the right leg's, and then the left's.
pub(crate) fn muscle_groups(body: &Body, legs: &Legs) -> Vec<(String, Vec<usize>)> {
    let mut groups = Vec::new();
    for (side, leg) in SIDES.into_iter().zip(&legs.sides) {
        for (group, muscles) in Group::names().into_iter().zip(&leg.groups) {
            let name =
                if let [only] = muscles[..] { body.muscles[only].name.clone() } else { format!("{group}_{side}") };
            groups.push((name, muscles.clone()));
        }
    }
    groups
}

/// Each coordinate of the right leg, with the left's.
pub(crate) fn twin_joints(plant: &Plant) -> impl Iterator<Item = [usize; 2]> {
    let [right, left] = &legs(plant).sides;
    right.joints().into_iter().zip(left.joints()).chain(right.adduction.zip(left.adduction)).map(Into::into)
}
