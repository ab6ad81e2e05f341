//! What each leg of a walker senses.

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use crate::Situation;

/// Outward is away from the other leg.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Proprioception {
    /// For each group of muscles, in strengths and in optimal lengths.
    pub forces: [f32; 11],
    pub lengths: [f32; 11],
    /// Shares of the weight. The second is the other leg's, and counts only while that is ahead.
    pub load: f32,
    pub relief: f32,
    pub knee: f32,
    pub knee_speed: f32,
    /// Each of these four is a value and its rate: the trunk's lean forward and outward, and the ankle's place
    /// ahead of the centre of mass and outward of it.
    pub lean: [f32; 2],
    pub list: [f32; 2],
    pub ahead: [f32; 2],
    pub out: [f32; 2],
    /// How much too fast the body goes, how fast it goes outward, and how far it is turned outward.
    pub haste: f32,
    pub drift: f32,
    pub heading: f32,
}

impl Proprioception {
    /// The right leg's and the left's.
    pub fn of_legs(situation: &Situation, world: usize) -> [Self; 2] {
        let (plant, readings, course) = (situation.plant, situation.readings(), situation.goals.course.lane(world));
        let (legs, body, root) = (super::legs(plant), plant.body(), plant.root(readings));
        let world_from_root = root.world_from_link(world);
        let [facing, _, sideways] = plant.root_axes.map(|axis| world_from_root.transform_vector3(axis));
        // The legs go where the course does, which a pelvis that swings from side to side would not tell them.
        let (forward, right) = (course, course.cross(Vec3::Y));
        let (centre, velocity, spin) =
            (readings.centre_of_mass.lane(world), readings.velocity.lane(world), root.spin.lane(world));
        let loads = [0, 1].map(|side| plant.load(readings, side, world));
        let ankles = legs.sides.each_ref().map(|leg| &readings.links[plant.model.link_of(leg.foot[0])]);
        let offsets = ankles.map(|ankle| [ankle.position.lane(world) - centre, ankle.velocity.lane(world) - velocity]);
        [0, 1].map(|side| {
            let (leg, outward) = (&legs.sides[side], [1.0, -1.0][side]);
            let (mut forces, mut lengths) = ([0.0; 11], [0.0; 11]);
            for (group, muscles) in leg.groups.iter().enumerate() {
                let Some(&muscle) = muscles.first() else { continue };
                let (reading, muscle) = (&readings.muscles[muscle], &body.muscles[muscle]);
                forces[group] = reading.tension[world] / (muscle.strength as f32).max(1.0);
                lengths[group] = reading.fibre_length[world] / muscle.optimal_fibre_length as f32;
            }
            let is_trailing = (offsets[1 - side][0] - offsets[side][0]).dot(forward) > 0.0;
            Self {
                forces,
                lengths,
                load: loads[side],
                relief: if is_trailing { loads[1 - side].min(1.0) } else { 0.0 },
                knee: readings.coordinates[leg.knee][world],
                knee_speed: readings.speeds[leg.knee][world],
                lean: [-facing.y, -spin.dot(sideways)],
                list: [-sideways.y, spin.dot(facing)].map(|it| it * outward),
                ahead: offsets[side].map(|it| it.dot(forward)),
                out: offsets[side].map(|it| it.dot(right) * outward),
                haste: velocity.dot(forward) - plant.guidance.speed.unwrap_or(0.0) as f32,
                drift: velocity.dot(right) * outward,
                heading: facing.dot(right) * outward,
            }
        })
    }

    pub fn halfway_to(&self, other: &Self) -> Self {
        let mean = |a: [f32; 11], b: [f32; 11]| std::array::from_fn(|index| a[index].lerp(b[index], 0.5));
        let [load, relief, knee, knee_speed] = [
            self.load + other.load,
            self.relief + other.relief,
            self.knee + other.knee,
            self.knee_speed + other.knee_speed,
        ]
        .map(|sum| sum / 2.0);
        Self {
            forces: mean(self.forces, other.forces),
            lengths: mean(self.lengths, other.lengths),
            load,
            relief,
            knee,
            knee_speed,
            ..*self
        }
    }
}
