//! Forces and torques that a user puts on bones.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_physics::{Lanes3, Worlds};

/// Each holds until it is changed, or its world restarts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loads(Vec<Load>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Load {
    bone: usize,
    /// In the world's axes.
    force: Lanes3,
    torque: Lanes3,
    /// Where the force acts, in the bone's frame.
    point: Lanes3,
}

impl Loads {
    pub fn set_force(&mut self, world: usize, bone: usize, force: Vec3, point: Vec3) {
        let load = self.on(bone);
        load.force.set_lane(world, force);
        load.point.set_lane(world, point);
    }

    pub fn set_torque(&mut self, world: usize, bone: usize, torque: Vec3) {
        self.on(bone).torque.set_lane(world, torque);
    }

    /// They are kept in the order of the bones, so that their sum does not depend on which was set first.
    fn on(&mut self, bone: usize) -> &mut Load {
        let place = self.0.binary_search_by_key(&bone, |load| load.bone).unwrap_or_else(|place| {
            self.0.insert(place, Load { bone, ..Load::default() });
            place
        });
        &mut self.0[place]
    }

    pub(crate) fn clear(&mut self, world: usize) {
        for Load { force, torque, .. } in &mut self.0 {
            force.set_lane(world, Vec3::ZERO);
            torque.set_lane(world, Vec3::ZERO);
        }
    }

    /// Sets the engine's inputs for the next tick to these, and to the shoves on the root.
    pub(crate) fn apply(&self, shoves: &Lanes3, worlds: &mut Worlds) {
        let model = worlds.model().clone();
        for link in self.0.iter().map(|load| model.link_of(load.bone)) {
            (worlds.inputs.pushes[link], worlds.inputs.twists[link]) = Default::default();
        }
        worlds.inputs.pushes[model.link_of(0)] = *shoves;
        for load in &self.0 {
            let link = model.link_of(load.bone);
            for world in 0..worlds.count() {
                // The engine pushes at the link's centre of mass.
                let point = model.link_from_bone(load.bone).transform_point3(load.point.lane(world));
                let world_from_link = worlds.readings().links[link].world_from_link(world);
                let (arm, force) =
                    (world_from_link.transform_vector3(point - model.centre_of_mass(link)), load.force.lane(world));
                let (push, twist) = (&mut worlds.inputs.pushes[link], &mut worlds.inputs.twists[link]);
                push.set_lane(world, push.lane(world) + force);
                twist.set_lane(world, twist.lane(world) + load.torque.lane(world) + arm.cross(force));
            }
        }
    }
}
