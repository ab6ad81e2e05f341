//! For following a [`Guide`](crate::human::Guide): its beat, the trunk, the wanted velocity and the target if that is
//! near; and then each leg, from the one that leads. In every second step all is mirrored.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use sinew_model::{Result, require};
use sinew_physics::{Lanes, Readings, scatter};

use super::{parts, vectors};
use crate::human::{self, Guide, Pelvis};
use crate::{Plant, Situation, direction};

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    require!(plant.guidance.has_field, "need a task with a target");
    let mut names = parts("guide", "stepping side height rising_speed cos sin double_cos double_sin");
    for level in ["velocity", "slip", "target", "course", "lean"] {
        names.extend(parts(&format!("guide/{level}"), "forward side"));
    }
    names.extend(vectors("guide", "spin"));
    for leg in ["guide/leading", "guide/trailing"] {
        names.extend(vectors(leg, "foot foot_velocity"));
        names.extend(parts(leg, "hip_error knee_error ankle_error hip hip_speed knee knee_speed ankle ankle_speed"));
        names.extend(parts(leg, "adduction adduction_speed load"));
    }
    Ok(names)
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let first = seen.len();
    for (world, guide) in situation.goals.guides.iter().enumerate() {
        scatter(seen, first, world, of_world(guide, situation.plant, situation.readings(), world));
    }
}

fn of_world(guide: &Guide, plant: &Plant, readings: &Readings, world: usize) -> Vec<f32> {
    let (legs, pelvis, root) = (human::legs(plant), Pelvis::of(plant, readings, world), plant.root(readings));
    let (first, mirror) = if guide.is_mirrored() { (1, -1.0) } else { (0, 1.0) };
    let own = |it: Vec3| Vec3::new(it.xz().dot(pelvis.forward), it.y, mirror * it.xz().dot(pelvis.forward.perp()));
    let level = |it: Vec2| own(Vec3::new(it.x, 0.0, it.y)).xz();
    let (centre, velocity) = (readings.centre_of_mass.lane(world), readings.velocity.lane(world));
    let up = root.world_from_link(world).transform_vector3(plant.root_axes[1]);
    let beat = direction(TAU * guide.phase_of(first)) * guide.stepping;
    let gap = level(guide.field.target - pelvis.place.xz()).clamp_length_max(1.0);
    let side = if plant.guidance.tells_sides { 0.05 * mirror } else { 0.0 };

    let mut seen = vec![guide.stepping, side, 4.0 * centre.y, 2.0 * velocity.y];
    let slip = 2.0 * level(velocity.xz() - guide.velocity);
    let pairs =
        [beat, beat.rotate(beat), level(guide.velocity), slip, gap, 2.0 * level(guide.course), 4.0 * level(up.xz())];
    seen.extend(pairs.into_iter().flat_map(|it| it.to_array()));
    seen.extend((own(root.spin.lane(world)) * mirror).to_array());
    let errors = guide.errors(plant, readings, world);
    for side in [first, 1 - first] {
        let (leg, load) = (&legs.sides[side], plant.load(readings, side, world));
        let foot = &readings.links[plant.model.link_of(leg.foot[0])];
        let place = 4.0 * own(foot.position.lane(world) - centre.with_y(0.0));
        seen.extend(
            [place, own(foot.velocity.lane(world)), 2.0 * errors[side]].into_iter().flat_map(|it| it.to_array()),
        );
        for joint in leg.joints().map(Some).into_iter().chain([leg.adduction]) {
            seen.extend(
                joint.map_or([0.0; 2], |it| [readings.coordinates[it][world], 0.3 * readings.speeds[it][world]]),
            );
        }
        seen.push(load.min(1.5));
    }
    seen
}
