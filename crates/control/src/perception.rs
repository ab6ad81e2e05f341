//! What a [`Network`] observes, in the body's own units. The order is part of the brain format.

use sinew_model::Body;
use sinew_physics::{LANES, Lanes, Lanes3, Readings, Worlds};

use crate::environment::{BODY_OBSERVATIONS, FIELD_OBSERVATIONS, Pelvis, fill, observe_body, observe_field};
use crate::network::{Drive, Network, Senses};
use crate::senses::senses;
use crate::track::Cue;
use crate::{Journey, Nerves, Rhythm, Setting, Task, guide};

const OF_TRUNK: usize = 16;
const OF_BONE: usize = 12;

fn rigid_pieces(body: &Body) -> impl Iterator<Item = usize> + '_ {
    (0..body.bones.len()).filter(|&bone| body.rigid_base(bone) == bone)
}

/// A network that excites muscles itself must also feel how active they already are.
fn feels_muscles(network: &Network) -> bool {
    !matches!(network.drive, Drive::Postures(_))
}

pub fn count(network: &Network, rhythm: &Rhythm, body: &Body) -> usize {
    let own = match network.senses {
        Senses::Joints => {
            let muscles = if feels_muscles(network) { body.muscles.len() } else { 0 };
            OF_TRUNK + 2 * rhythm.reflexes.len() + rhythm.limbs.len() + 2 + muscles
        }
        Senses::Bones => OF_BONE * rigid_pieces(body).count(),
        Senses::Environment => BODY_OBSERVATIONS,
        Senses::Guided => guide::OBSERVATIONS,
    };
    own + if network.sees_field { FIELD_OBSERVATIONS } else { 0 }
}

/// What each world's trial knows, beyond its body.
pub struct Situation<'a> {
    pub course: &'a Lanes3,
    /// How far each centre of mass is from where it started.
    pub travel: &'a Lanes3,
    pub cues: &'a [Cue],
    /// Empty if there is no target.
    pub journeys: &'a [&'a Journey],
}

pub fn observe(
    network: &Network,
    nerves: &Nerves,
    setting: &Setting,
    worlds: &Worlds,
    situation: &Situation,
) -> Vec<Lanes> {
    let (&Situation { course, travel, cues, journeys }, readings) = (situation, worlds.readings());
    let travellers = || setting.legs.iter().cycle().zip(journeys.iter().enumerate());
    let mut seen = Vec::with_capacity(network.means.len());
    for (legs, (world, journey)) in travellers().filter(|_| network.sees_field) {
        fill(&mut seen, 0, world, observe_field(&journey.field, &Pelvis::of(legs, readings, world)));
    }
    let (time, per_speed) = (setting.scale.time as f32, setting.scale.speed.recip() as f32);
    match network.senses {
        Senses::Joints => {
            seen.extend(senses(setting, readings, course));
            seen.extend(of_trunk(setting, readings, course, travel));
            for coordinate in nerves.coordinates() {
                seen.extend([readings.coordinates[coordinate], readings.speeds[coordinate] * time]);
            }
            seen.extend(nerves.loads_and_clock());
            seen.extend(readings.muscles.iter().filter(|_| feels_muscles(network)).map(|muscle| muscle.activation));
        }
        Senses::Guided => {
            let first = seen.len();
            for (legs, (world, journey)) in travellers() {
                fill(&mut seen, first, world, journey.guide.observe(setting, legs, readings, world, &journey.field));
            }
        }
        Senses::Environment => seen.extend(observe_body(setting, worlds, journeys.len())),
        Senses::Bones => {
            for link in rigid_pieces(setting.body()).map(|bone| &readings.links[setting.model.link_of(bone)]) {
                for (vector, scale) in
                    [(&link.axes[0], 1.0), (&link.axes[1], 1.0), (&link.velocity, per_speed), (&link.spin, time)]
                {
                    seen.extend([vector.x, vector.y, vector.z].map(|part| part * scale));
                }
            }
        }
    }
    setting.track.iter().for_each(|track| track.observe(cues, readings, &mut seen));
    network.normalise(&mut seen);
    seen
}

/// What a rhythm's senses leave out.
fn of_trunk(setting: &Setting, readings: &Readings, course: &Lanes3, travel: &Lanes3) -> [Lanes; OF_TRUNK - 10] {
    let root = &readings.links[setting.model.link_of(0)];
    let [forward, up, right] = setting.root_axes.map(|axis| root.direction(axis));
    let (mut height, per_size) = (readings.centre_of_mass.y, setting.scale.size.recip() as f32);
    for world in (0..LANES).filter(|_| setting.ground.has_terrain()) {
        height[world] -= setting.ground.height_under(readings.centre_of_mass.lane(world).as_dvec3()) as f32;
    }
    // Only a body that must stay put cares how far it has strayed.
    let strayed = |axis: &Lanes3| match setting.task {
        Task::Stand => (travel.dot(axis) * (5.0 * per_size)).clamp(-2.0, 2.0),
        _ => Lanes::ZERO,
    };
    let rising = readings.velocity.y * setting.scale.speed.recip() as f32;
    [up.y, height * per_size, rising, forward.dot(course), strayed(&forward), strayed(&right)]
}
