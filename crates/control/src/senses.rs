//! What a body feels of its trunk, its course and the ground, in its own units.

use sinew_physics::{LANES, Lanes, Lanes3, Readings};

use crate::{Setting, Task};

/// Where the ground's height is taken, in sizes ahead of the centre of mass.
const PROBES: [f32; 3] = [-0.5, 0.5, 1.5];

/// In the order of [`Sense`](crate::rhythm::Sense).
pub fn senses(setting: &Setting, readings: &Readings, course: &Lanes3) -> [Lanes; 10] {
    let root = &readings.links[setting.model.link_of(0)];
    let [forward, up, right] = setting.root_axes.map(|axis| root.direction(axis));
    let (time, per_speed) = (setting.scale.time as f32, setting.scale.speed.recip() as f32);
    let along = |axis: &Lanes3| (readings.velocity.x * axis.x + readings.velocity.z * axis.z) * per_speed;
    let astray = forward.z * course.x - forward.x * course.z;
    let heading = if setting.task == Task::Steer || setting.is_course() {
        // Any wide miss, even one of half a turn, asks for the same firm turn.
        astray
            .zip(forward.dot(course), |sin, cos| if cos > 0.0 { sin } else { 1_f32.copysign(sin + 0.0) })
            .clamp(-0.6, 0.6)
    } else {
        // Aiming a little towards the middle of the lane keeps a long run from drifting off the course.
        astray + (readings.centre_of_mass.z * (0.05 / setting.scale.size) as f32).clamp(-0.3, 0.3)
    };
    let [slope, slope_ahead] = slopes(setting, readings, &forward);
    [
        forward.y,
        root.spin.dot(&right) * time,
        along(&forward),
        right.y,
        root.spin.dot(&forward) * time,
        along(&right),
        heading,
        root.spin.dot(&up) * time,
        slope,
        slope_ahead,
    ]
}

fn slopes(setting: &Setting, readings: &Readings, forward: &Lanes3) -> [Lanes; 2] {
    let (mut slopes, size) = ([Lanes::ZERO; 2], setting.scale.size as f32);
    for world in (0..LANES).filter(|_| setting.ground.has_terrain()) {
        let eye = readings.centre_of_mass.lane(world) + glam::Vec3::Y * size;
        let reach = forward.lane(world).with_y(0.0).normalize_or_zero() * size;
        let [behind, before, ahead] =
            PROBES.map(|probe| setting.ground.height_under((eye + reach * probe).as_dvec3()) as f32 / size);
        (slopes[0][world], slopes[1][world]) = (before - behind, ahead - before);
    }
    slopes.map(|slope| slope.clamp(-0.5, 0.5))
}
