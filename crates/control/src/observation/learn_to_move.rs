//! The 97 that the Learn to Move 2019 environment gives of a human's body (Song et al. 2021): the pelvis; and for the
//! right leg and then the left, its ground force, joints and muscles.

use sinew_model::Result;
use sinew_model::human::Group;
use sinew_physics::{Lanes, Lanes3};

use super::parts;
use crate::human::{self, Pelvis, SIDES};
use crate::{Plant, Situation};

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    plant.legs()?;
    let mut names =
        parts("pelvis", "height pitch roll forward_speed leftward_speed upward_speed pitch_rate roll_rate yaw_rate");
    for side in SIDES {
        names.extend(parts(&format!("{side}/ground_force"), "forward outward upward"));
        for kind in ["angle", "speed"] {
            names.extend(parts(&format!("{side}/{kind}"), "hip_abduction hip knee ankle"));
        }
        names.extend(
            Group::names().into_iter().flat_map(|group| parts(&format!("{side}/{group}"), "force length velocity")),
        );
    }
    Ok(names)
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let (plant, readings, fibres) = (situation.plant, situation.readings(), situation.worlds.fibres());
    let (legs, weight) = (human::legs(plant), plant.scale.weight as f32);
    let (mut heading, mut velocity) = (Lanes3::default(), Lanes3::default());
    for world in 0..situation.worlds.count() {
        let pelvis = Pelvis::of(plant, readings, world);
        [heading.x[world], heading.z[world]] = pelvis.forward.into();
        velocity.set_lane(world, pelvis.velocity);
    }
    let turned = |x: Lanes, z: Lanes| [x * heading.x + z * heading.z, x * heading.z - z * heading.x];
    let [angle, rate] = [&readings.coordinates, &readings.speeds]
        .map(|values| move |coordinate: Option<usize>| coordinate.map_or(Lanes::ZERO, |coordinate| values[coordinate]));

    let ([list, yaw], tilt) = ([0, 1].map(|part| legs.lateral.map(|lateral| lateral[part])), Some(legs.tilt));
    seen.extend([angle(Some(legs.ty)), -angle(tilt), angle(list)]);
    seen.extend(turned(velocity.x, velocity.z));
    seen.extend([velocity.y, -rate(tilt), rate(list), rate(yaw)]);
    for (side, leg) in legs.sides.iter().enumerate() {
        let force = plant.foot_force(readings, side);
        let [forward, leftward] = turned(force.x / weight, force.z / weight);
        seen.extend([forward, [-leftward, leftward][side], force.y / weight]);
        for of in [angle, rate] {
            seen.extend([-of(leg.adduction), -of(Some(leg.hip)), of(Some(leg.knee)), -of(Some(leg.ankle))]);
        }
        for muscles in &leg.groups {
            seen.extend(muscles.first().map_or([Lanes::ZERO; 3], |&muscle| {
                let ([force, speed], optimal) =
                    (fibres[muscle], plant.body().muscles[muscle].optimal_fibre_length as f32);
                [force, readings.muscles[muscle].fibre_length / optimal, speed]
            }));
        }
    }
}
