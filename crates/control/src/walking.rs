//! Runs a different [`Walker`] in each world: what each leg senses, how late, and where a walk begins.

use glam::{FloatExt, Vec3};
use sinew_model::Body;
use sinew_model::human::Legs;
use sinew_model::motion::Frame;
use sinew_physics::{Lanes, Lanes3, Readings};

use crate::walker::Sensed;
use crate::{Setting, Walker};

/// How far the stance foot is sunk into the ground at the start, in metres.
const SINKING: f64 = 0.012;

pub struct Walking {
    /// Each with what its two legs sensed now, a tick ago and two ago.
    walkers: Vec<(Walker, Option<[[Sensed; 2]; 3]>)>,
}

/// In the middle of a stride on the right leg, with the left swinging through.
pub fn mid_stride(body: &Body, legs: &Legs, speed: f64) -> Frame {
    let (mut frame, [right, left]) = (body.rest_frame(), &legs.sides);
    // An angle, and its speed in a walk of 1 m/s.
    for (coordinate, value, rate) in [
        (legs.tilt, -0.06, 0.0),
        (right.hip, 0.3, -1.2),
        (right.knee, -0.3, 0.2),
        (right.ankle, 0.06, 0.9),
        (left.hip, 0.15, 2.6),
        (left.knee, -1.0, -1.5),
        (left.ankle, -0.15, 1.0),
    ] {
        (frame.coordinates[coordinate], frame.speeds[coordinate]) = (value, rate * speed);
    }
    frame.speeds[legs.tx] = speed;
    if let (Some([.., tz]), Some(adduction)) = (legs.lateral, right.adduction) {
        (frame.coordinates[adduction], frame.speeds[tz]) = (0.04, 0.1);
    }
    frame.coordinates[legs.ty] -= body.pose(frame.coordinates.clone()).lowest().unwrap_or(0.0) + SINKING;
    frame
}

impl Sensed {
    fn halfway_to(&self, other: &Self) -> Self {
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

impl Walking {
    pub fn new(walkers: impl Iterator<Item = Walker>) -> Self {
        Self { walkers: walkers.map(|walker| (walker, None)).collect() }
    }

    /// An excitation holds for a tick of 10 ms, which alone makes it 5 ms late on average: the hip's delay.
    /// The knee's 10 ms and the ankle's 20 ms come from what was sensed 5 and 15 ms before.
    pub fn act(&mut self, setting: &Setting, readings: &Readings, course: &Lanes3, excitations: &mut [Lanes]) {
        let Some(legs) = &setting.legs else { return };
        for (world, (walker, history)) in self.walkers.iter_mut().enumerate() {
            let now = sense(setting, legs, readings, course.lane(world), world);
            let [now, last, earlier] =
                history.insert(history.map_or([now; 3], |[last, earlier, _]| [now, last, earlier]));
            for (side, leg) in legs.sides.iter().enumerate() {
                let wanted = walker.excite([
                    &now[side],
                    &now[side].halfway_to(&last[side]),
                    &last[side].halfway_to(&earlier[side]),
                ]);
                for (muscles, excitation) in leg.groups.iter().zip(wanted) {
                    muscles.iter().for_each(|&muscle| excitations[muscle][world] = excitation);
                }
            }
        }
    }
}

fn sense(setting: &Setting, legs: &Legs, readings: &Readings, course: Vec3, world: usize) -> [Sensed; 2] {
    let (body, root) = (setting.body(), &readings.links[setting.model.link_of(0)]);
    let world_from_root = root.world_from_link(world);
    let [facing, _, sideways] = setting.root_axes.map(|axis| world_from_root.transform_vector3(axis));
    // The legs go where the course does, which a pelvis that swings from side to side would not tell them.
    let (forward, right) = (course, course.cross(Vec3::Y));
    let (centre, velocity, spin) =
        (readings.centre_of_mass.lane(world), readings.velocity.lane(world), root.spin.lane(world));
    let loads = [0, 1].map(|side| setting.foot_force(readings, side, world).y / setting.scale.weight as f32);
    let ankles = legs.sides.each_ref().map(|leg| &readings.links[setting.model.link_of(leg.foot[0])]);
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
        Sensed {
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
            haste: velocity.dot(forward) - setting.terms.speed.unwrap_or(0.0) as f32,
            drift: velocity.dot(right) * outward,
            heading: facing.dot(right) * outward,
        }
    })
}
