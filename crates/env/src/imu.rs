//! A virtual inertial sensor, read while an episode runs.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};
use sinew_model::Body;
use sinew_physics::{Lanes3, TICK, Worlds};

/// Fixed to a bone. At rest its x is forward, its y up and its z right.
pub struct Imu {
    bone: usize,
    /// In the bone's frame.
    point: Vec3,
    bone_from_sensor: Mat3,
}

pub struct ImuReading {
    /// What an accelerometer measures, in the sensor's axes: 9.8 m/s² upward at rest, and nothing in free fall.
    pub acceleration: Vec3,
    /// In the sensor's axes.
    pub angular_velocity: Vec3,
    pub world_from_sensor: Quat,
}

/// Each link's velocity and spin a tick ago.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LastMotion(Vec<[Lanes3; 2]>);

impl LastMotion {
    /// Just before a tick.
    pub fn note(&mut self, worlds: &Worlds) {
        self.0.clear();
        self.0.extend(worlds.readings().links.iter().map(|link| [link.velocity, link.spin]));
    }

    /// A world that has just been placed counts as moving steadily.
    pub fn restart(&mut self, worlds: &Worlds, world: usize) {
        for ([velocity, spin], link) in self.0.iter_mut().zip(&worlds.readings().links) {
            velocity.set_lane(world, link.velocity.lane(world));
            spin.set_lane(world, link.spin.lane(world));
        }
    }
}

impl Imu {
    pub fn new(body: &Body, bone: usize, point: Vec3) -> Self {
        Self { bone, point, bone_from_sensor: body.rest_pose().world_from_bone[bone].matrix3.transpose().as_mat3() }
    }

    /// A point at `r` from a link's centre accelerates by `a + α × r + ω × (ω × r)`, where a and α are means over the last tick.
    pub(crate) fn read(&self, worlds: &Worlds, last: &LastMotion, world: usize) -> ImuReading {
        let (model, world_from_bone) = (worlds.model(), worlds.world_from_bone(world, self.bone));
        let index = model.link_of(self.bone);
        let (link, [last_velocity, last_spin]) = (&worlds.readings().links[index], &last.0[index]);
        let centre = link.world_from_link(world).transform_point3(model.centre_of_mass(index));
        let (arm, spin) = (world_from_bone.transform_point3(self.point) - centre, link.spin.lane(world));
        let change = link.velocity.lane(world) - last_velocity.lane(world) + (spin - last_spin.lane(world)).cross(arm);
        let acceleration = change / TICK as f32 + spin.cross(spin.cross(arm)) - model.body.gravity.as_vec3();

        let world_from_sensor = Mat3::from(world_from_bone.matrix3) * self.bone_from_sensor;
        ImuReading {
            acceleration: world_from_sensor.transpose() * acceleration,
            angular_velocity: world_from_sensor.transpose() * spin,
            world_from_sensor: Quat::from_mat3(&world_from_sensor),
        }
    }
}
