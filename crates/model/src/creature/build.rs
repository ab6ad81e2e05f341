//! Turns a drawing into a body: all the numbers that a player never has to type.
//!
//! Times scale with sqrt(size), and forces with weight, so that a creature moves as its scaled copy does.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use super::{Anchor, Creature, wrap};
use crate::body::{Axis, Body, Bone, Coordinate, Floor, Joint, Kind, Limit, Material, PointSpring, Shape, Spring};
use crate::file::require_names;
use crate::muscle::{Law, Muscle, PathPoint, Thelen, Wrapping};
use crate::{GRAVITY, Inertia, Result, require};

/// How far the fibre may get from its optimal length, in optimal lengths, within the joints' ranges.
const FIBRE_TRAVEL: f64 = 0.35;
const TENDON_PER_FIBRE: f64 = 2.0;
/// Creatures are all sprinters: their fibres are faster than a human's 10 lengths a second, and keep more of
/// their force at speed than its 0.25.
const MAX_FIBRE_SPEED: f64 = 16.0;
const SPEED_SHAPE: f64 = 0.5;
const FRICTION: f64 = 1.0;
/// A ball joint is a gimbal, whose middle axis must stay clear of a right angle.
const MAX_SIDE_SWING_DEGREES: f64 = 80.0;
const MAX_CROSSINGS: usize = 16_384;

/// Muscle weighs 1060 kg/m³ and pulls with 0.6 MPa.
pub fn muscle_mass(strength: f64, fibre_length: f64) -> f64 {
    1060.0 / 0.6e6 * strength * fibre_length
}

struct Builder<'a> {
    body: Body,
    drawn: &'a [&'a super::Bone],
    origins: Vec<DVec3>,
    size: f64,
    /// Times, relative to those of a creature of 1 m.
    tempo: f64,
}

pub fn body(creature: &Creature, drawn: &[&super::Bone]) -> Result<Body> {
    let size = creature.size();
    let body = Body::empty(creature.name.clone(), Kind::Creature, DVec3::NEG_Y * GRAVITY);
    let mut builder =
        Builder { body, drawn, origins: drawn.iter().map(|bone| bone.from).collect(), size, tempo: size.sqrt() };
    let lowest = creature.bounds()[0].y;
    for bone in drawn {
        builder.add_bone(bone, lowest);
    }
    require_names("coordinate", builder.body.coordinates.iter().map(|coordinate| &coordinate.name))?;

    let mut crossings = 0;
    for muscle in &creature.muscles {
        crossings += builder.add_muscle(muscle);
        require!(
            crossings <= MAX_CROSSINGS,
            "muscle {:?}: with it the muscles cross over {MAX_CROSSINGS} joint axes in all; shorten some",
            muscle.name
        );
    }
    builder.add_shapes();
    builder.add_limits();
    for (braces, goes_slack) in [(&creature.struts, false), (&creature.ligaments, true)] {
        braces.iter().for_each(|brace| builder.add_brace(brace, goes_slack));
    }
    Ok(builder.body)
}

impl Builder<'_> {
    fn index(&self, name: &str) -> usize {
        self.drawn.iter().position(|bone| bone.name == name).expect("names were checked")
    }

    /// A bone's frame has its origin at `from`, and the world's axes at rest.
    fn site(&self, (name, point): &Anchor) -> (usize, DVec3) {
        let bone = self.index(name);
        (bone, *point - self.origins[bone])
    }

    fn weight(&self) -> f64 {
        self.body.mass() * GRAVITY
    }

    fn add_bone(&mut self, drawn: &super::Bone, lowest: f64) {
        let bone = self.body.bones.len();
        let parent = drawn.parent.as_ref().map(|name| self.index(name));
        let mut axis = |suffix: &str, direction, is_angle, rest, range: [f64; 2]| {
            let (name, locked) = (format!("{}{suffix}", drawn.name), range[0] == range[1]);
            self.body.coordinates.push(Coordinate {
                name,
                bone,
                is_angle,
                rest,
                rest_speed: 0.0,
                range,
                locked,
                clamped: false,
            });
            Axis::plain(direction, self.body.coordinates.len() - 1)
        };
        let either_way = |degrees: f64| [-degrees, degrees].map(f64::to_radians);
        let (mut turns, mut slides) = (Vec::new(), Vec::new());
        match (parent, drawn.joint) {
            (None, _) => {
                let place = drawn.from - DVec3::Y * lowest;
                turns.extend((0..3).map(|i| axis(["_rx", "_ry", "_rz"][i], DVec3::AXES[i], true, 0.0, [-PI, PI])));
                slides
                    .extend((0..3).map(|i| {
                        axis(["_tx", "_ty", "_tz"][i], DVec3::AXES[i], false, place[i], [f64::MIN, f64::MAX])
                    }));
            }
            (_, Some(super::Joint::Hinge { axis: direction, range: (low, high) })) => {
                turns.push(axis("", direction.normalize(), true, 0.0, [low, high].map(f64::to_radians)));
            }
            (_, Some(super::Joint::Ball { swing, twist })) => {
                let [first, second, along] = drawn.ball_axes();
                turns.push(axis("_swing", first, true, 0.0, either_way(swing)));
                turns.push(axis("_side_swing", second, true, 0.0, either_way(swing.min(MAX_SIDE_SWING_DEGREES))));
                turns.push(axis("_twist", along, true, 0.0, either_way(twist)));
            }
            _ => {}
        }
        let joint = Joint {
            name: drawn.name.clone(),
            parent_from_base: DAffine3::from_translation(
                parent.map_or(DVec3::ZERO, |parent| drawn.from - self.origins[parent]),
            ),
            bone_from_tip: DAffine3::IDENTITY,
            slides,
            turns,
            spherical: parent.is_none(),
        };
        self.body.bones.push(Bone { name: drawn.name.clone(), parent, joint, inertia: drawn.inertia() });
    }

    /// Returns how many joint axes the muscle crosses.
    fn add_muscle(&mut self, drawn: &super::Muscle) -> usize {
        let points: Vec<_> = drawn.path.iter().map(|(name, point)| (self.index(name), *point)).collect();
        let rest_length: f64 = points.array_windows().map(|[a, b]| a.1.distance(b.1)).sum();
        let crossings: Vec<_> =
            points.array_windows().flat_map(|&ends| wrap::crossings(&self.body, &self.origins, ends)).collect();

        let (mut stretch, mut shortening) = (0.0, 0.0);
        for crossing in &crossings {
            let [a, b] = self.body.coordinates[crossing.coordinate]
                .range
                .map(|angle| crossing.length(angle) - crossing.length(0.0));
            stretch += a.max(b);
            shortening -= a.min(b);
        }
        let fibre = (f64::max(stretch, shortening) / FIBRE_TRAVEL).max(0.1 * rest_length);

        let sites: Vec<_> = drawn.path.iter().map(|anchor| self.site(anchor)).collect();
        for &(bone, location) in &sites {
            let inertia = &mut self.body.bones[bone].inertia;
            *inertia = *inertia + Inertia::point(muscle_mass(drawn.strength, fibre) / sites.len() as f64, location);
        }
        let count = crossings.len();
        self.body.muscles.push(Muscle {
            name: drawn.name.clone(),
            path: sites.into_iter().map(|(bone, location)| PathPoint::fixed(Some(bone), location)).collect(),
            wrapping: Wrapping::Pulleys { rest_length, crossings },
            strength: drawn.strength,
            optimal_fibre_length: fibre,
            tendon_slack_length: TENDON_PER_FIBRE * fibre,
            spare_length: rest_length - (1.0 + TENDON_PER_FIBRE) * fibre,
            pennation: 0.0,
            shortest_fibre: 0.1,
            max_speed: MAX_FIBRE_SPEED / self.tempo,
            activation_time: 0.01 * self.tempo,
            deactivation_time: 0.03 * self.tempo,
            least_activation: 0.01,
            rest_activation: 0.01,
            law: Law::Thelen(Thelen { speed_shape: SPEED_SHAPE, ..Thelen::default() }),
        });
        count
    }

    fn add_shapes(&mut self) {
        for (bone, drawn) in self.drawn.iter().enumerate() {
            // How far one end sinks under the creature's whole weight.
            let depth = (0.25 * drawn.radius).clamp(0.002 * self.size, 0.006 * self.size);
            let material = Material {
                stiffness: self.weight() / (depth * depth.sqrt()),
                is_foundation: false,
                dissipation: 1.5 / self.tempo,
                static_friction: FRICTION,
                dynamic_friction: FRICTION,
                viscous_friction: 0.0,
                transition_speed: 0.1 * self.tempo,
                grip_rate: 30.0 / self.tempo,
            };
            let ends = [DVec3::ZERO, drawn.to - drawn.from];
            self.body.shapes.push(Shape { bone, ends, radius: drawn.radius, material, floor: Floor::LEVEL });
        }
    }

    /// A joint's stop gives by about 3 degrees under its muscles' full pull and a good share of the weight.
    fn add_limits(&mut self) {
        let mut load = vec![0.25 * self.weight() * self.size; self.body.coordinates.len()];
        for muscle in &self.body.muscles {
            if let Wrapping::Pulleys { crossings, .. } = &muscle.wrapping {
                crossings
                    .iter()
                    .for_each(|crossing| load[crossing.coordinate] += muscle.strength * crossing.slope.abs());
            }
        }
        for bone in &self.body.bones[1..] {
            let turns = &bone.joint.turns;
            for (place, axis) in turns.iter().enumerate() {
                let Some(coordinate) = axis.amount.coordinate.filter(|&index| !self.body.coordinates[index].locked)
                else {
                    continue;
                };
                let (stiffness, range) = (load[coordinate] / 0.05, self.body.coordinates[coordinate].range);
                let second = (turns.len() == 3 && place == 0).then_some(coordinate + 1);
                let is_within_cone = place == 1 && range == self.body.coordinates[coordinate - 1].range;
                if !is_within_cone {
                    let damping = stiffness * 0.01 * self.tempo;
                    self.body.limits.push(Limit {
                        coordinate,
                        second,
                        range,
                        stiffness: [stiffness; 2],
                        damping,
                        transition: 0.03,
                    });
                }
                // Just enough friction that a bone with no muscles comes to rest.
                let inertia = axis.direction.dot(bone.inertia.tensor_about(DVec3::ZERO) * axis.direction);
                self.body.springs.push(Spring {
                    coordinate,
                    stiffness: 0.0,
                    rest: 0.0,
                    damping: inertia * 0.5 / self.tempo,
                });
            }
        }
    }

    fn add_brace(&mut self, drawn: &super::Brace, goes_slack: bool) {
        let length = drawn.from.1.distance(drawn.to.1);
        let (stretch_under_weight, relaxation) =
            if goes_slack { (0.1 * length, 0.003) } else { (1e-4 * self.size, 0.01) };
        let stiffness = self.weight() / stretch_under_weight;
        let ends = [&drawn.from, &drawn.to].map(|anchor| self.site(anchor));
        self.body.point_springs.push(PointSpring {
            ends,
            length,
            stiffness,
            damping: stiffness * relaxation * self.tempo,
            goes_slack,
        });
    }
}
