//! The root, the course and the ground, in the body's own units.

use sinew_model::Result;
use sinew_physics::{Lanes, Lanes3};

use super::parts;
use crate::feedback::senses;
use crate::{Plant, Situation};

pub fn names(_: &Plant) -> Result<Vec<String>> {
    let senses = "pitch pitch_rate forward_speed roll roll_rate side_speed heading heading_rate slope slope_ahead";
    Ok([senses, "upright height rising_speed facing strayed_forward strayed_right"]
        .map(|names| parts("trunk", names))
        .concat())
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let (Situation { plant, worlds, goals, .. }, readings) = (situation, situation.readings());
    let [forward, up, right] = plant.root_axes.map(|axis| plant.root(readings).direction(axis));
    let (mut height, per_size) = (readings.centre_of_mass.y, plant.scale.size.recip() as f32);
    for world in (0..worlds.count()).filter(|_| worlds.ground().has_terrain()) {
        height[world] -= worlds.ground().height_under(readings.centre_of_mass.lane(world).as_dvec3()) as f32;
    }
    let strayed = |axis: &Lanes3| {
        if plant.guidance.holds_place {
            (goals.travel.dot(axis) * (5.0 * per_size)).clamp(-2.0, 2.0)
        } else {
            Lanes::ZERO
        }
    };
    let rising = readings.velocity.y * plant.scale.speed.recip() as f32;
    seen.extend(senses(situation));
    seen.extend([up.y, height * per_size, rising, forward.dot(&goals.course), strayed(&forward), strayed(&right)]);
}
