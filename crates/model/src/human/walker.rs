//! Builds the built-in humans from their figures in `assets/walker.ron`.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat3, DVec3};
use serde::Deserialize;

use super::{Base, HUMANS};
use crate::body::{Axis, Body, Bone, Coordinate, Floor, Function, Joint, Kind, Limit, Material, Shape};
use crate::muscle::{Law, Muscle, PathPoint, Thelen, Wrapping};
use crate::{Curve, GRAVITY, Inertia, file};

/// Each foot's and the floor's, in N/m², and in s/m.
const CONTACT_STIFFNESS: f64 = 5e5;
const DISSIPATION: f64 = 1.0;
const FRICTION: f64 = 0.8;
const KNEE_RANGE: [f64; 2] = [-120.0, 10.0];

type Knots = (Vec<f64>, Vec<f64>);

#[derive(Deserialize)]
struct Walker {
    pelvis_height: f64,
    lumbar: f64,
    pelvis: Segment,
    torso: Segment,
    head: Segment,
    femur: Segment,
    tibia: Segment,
    talus: Segment,
    calcn: Segment,
    toes: Segment,
    knee: (Knots, Knots),
    patella: Vec<f64>,
    limits: Vec<(String, f64, f64)>,
    spheres: Vec<(String, DVec3, f64)>,
    muscles: Vec<Figures>,
}

#[derive(Deserialize)]
struct Segment {
    mass: f64,
    centre: DVec3,
    inertia: DVec3,
    /// Its joint, in its parent.
    at: DVec3,
}

#[derive(Deserialize)]
struct Figures {
    name: String,
    strength: f64,
    fibre: f64,
    tendon: f64,
    pennation: f64,
    tendon_strain: f64,
    passive_strain: Option<f64>,
    passive_shape: Option<f64>,
    path: Vec<Point>,
}

#[derive(Deserialize)]
enum Point {
    At(String, DVec3),
    /// Only while a coordinate is within a range.
    While(String, DVec3, String, [f64; 2]),
    /// On the tibia: its x and y against the knee's angle, and its z.
    Patella(Vec<f64>, Vec<f64>, f64),
}

/// One side at a time.
struct Builder {
    body: Body,
    is_planar: bool,
    suffix: &'static str,
    mirror: DVec3,
}

pub fn body(base: &Base) -> Body {
    let walker: Walker =
        file::from_ron(include_str!("../../../../assets/walker.ron"), 1).expect("the walker is tested");
    let name = HUMANS.iter().find(|(_, known)| known == base).map_or("human", |(name, _)| name);
    let body = Body::empty(name.into(), Kind::OpenSim, DVec3::NEG_Y * GRAVITY);
    let mut builder = Builder { body, is_planar: *base == Base::PlanarWalker, suffix: "", mirror: DVec3::ONE };

    let turns = [("pelvis_tilt", DVec3::Z), ("pelvis_list", DVec3::X), ("pelvis_rotation", DVec3::Y)]
        .map(|(name, axis)| builder.axis(name, axis, true, [-FRAC_PI_2, FRAC_PI_2]));
    let slides = [("pelvis_tx", DVec3::X), ("pelvis_ty", DVec3::Y), ("pelvis_tz", DVec3::Z)]
        .map(|(name, axis)| builder.axis(name, axis, false, [f64::MIN, f64::MAX]));
    builder.bone("pelvis", "ground_pelvis", None, &walker.pelvis, turns.into(), slides.into());
    builder.rest("pelvis_ty", walker.pelvis_height);

    for (suffix, side) in [("_r", 1.0), ("_l", -1.0)] {
        (builder.suffix, builder.mirror) = (suffix, DVec3::new(1.0, 1.0, side));
        builder.leg(&walker);
        let is_kept = |muscle: &&Figures| *base != Base::Walker18 || !["abd", "add"].contains(&&*muscle.name);
        walker.muscles.iter().filter(is_kept).for_each(|muscle| builder.muscle(muscle, &walker.patella));
    }
    (builder.suffix, builder.mirror) = ("", DVec3::ONE);
    let lumbar = builder.axis("lumbar_extension", DVec3::Z, true, [-FRAC_PI_2, FRAC_PI_2]);
    builder.bone("torso", "back", Some("pelvis"), &walker.torso, vec![lumbar], vec![]);
    builder.bone("head", "back_0", Some("torso"), &walker.head, vec![], vec![]);
    builder.rest("lumbar_extension", walker.lumbar.to_radians());
    builder.body
}

impl Builder {
    fn sided(&self, name: &str) -> String {
        format!("{name}{}", self.suffix)
    }

    fn bone_named(&self, name: &str) -> Option<usize> {
        self.body.bones.iter().position(|bone| bone.name == name || bone.name == self.sided(name))
    }

    fn coordinate(&self, name: &str) -> usize {
        self.body.coordinates.iter().position(|it| it.name == self.sided(name)).expect("the walker is tested")
    }

    fn rest(&mut self, name: &str, value: f64) {
        let index = self.coordinate(name);
        self.body.coordinates[index].rest = value;
    }

    /// Adds a coordinate to the bone that comes next. On the left, a turn goes the other way about x and y.
    fn axis(&mut self, name: &str, direction: DVec3, is_angle: bool, range: [f64; 2]) -> Axis {
        let leaves_plane = is_angle != (direction == DVec3::Z);
        let locked = ["hip_rotation", "lumbar_extension"].contains(&name) || (self.is_planar && leaves_plane);
        let (name, bone) = (self.sided(name), self.body.bones.len());
        let coordinate = Coordinate { name, bone, is_angle, rest: 0.0, rest_speed: 0.0, range, locked, clamped: false };
        self.body.coordinates.push(coordinate);
        Axis::plain(direction * self.mirror * self.mirror.z, self.body.coordinates.len() - 1)
    }

    fn bone(
        &mut self,
        name: &str,
        joint: &str,
        parent: Option<&str>,
        segment: &Segment,
        turns: Vec<Axis>,
        slides: Vec<Axis>,
    ) {
        let parent_from_base = DAffine3::from_translation(segment.at * self.mirror);
        let (mass, centre, tensor) =
            (segment.mass, segment.centre * self.mirror, DMat3::from_diagonal(segment.inertia));
        self.body.bones.push(Bone {
            name: self.sided(name),
            parent: parent.and_then(|parent| self.bone_named(parent)),
            joint: Joint {
                name: self.sided(joint),
                parent_from_base,
                bone_from_tip: DAffine3::IDENTITY,
                slides,
                turns,
                spherical: false,
            },
            inertia: Inertia { mass, centre, tensor },
        });
    }

    fn leg(&mut self, walker: &Walker) {
        let hip = [("hip_flexion", DVec3::Z), ("hip_adduction", DVec3::X), ("hip_rotation", DVec3::Y)]
            .map(|(name, axis)| self.axis(name, axis, true, [-120.0, 120.0].map(f64::to_radians)));
        self.bone("femur", "hip", Some("pelvis"), &walker.femur, hip.into(), vec![]);
        let knee = self.axis("knee_angle", DVec3::Z, true, KNEE_RANGE.map(f64::to_radians));
        let slides = [(DVec3::X, &walker.knee.0), (DVec3::Y, &walker.knee.1)].map(|(direction, (angles, places))| {
            Axis { direction, amount: Function::new(knee.amount.coordinate, Curve::simm_spline(angles, places)) }
        });
        self.bone("tibia", "knee", Some("femur"), &walker.tibia, vec![knee], slides.into());
        let ankle = self.axis("ankle_angle", DVec3::Z, true, [-FRAC_PI_2, FRAC_PI_2]);
        self.bone("talus", "ankle", Some("tibia"), &walker.talus, vec![ankle], vec![]);
        self.bone("calcn", "subtalar", Some("talus"), &walker.calcn, vec![], vec![]);
        self.bone("toes", "mtp", Some("calcn"), &walker.toes, vec![], vec![]);

        let degree = 1_f64.to_radians();
        for (name, low, high) in &walker.limits {
            let (coordinate, range, stiffness) =
                (self.coordinate(name), [low * degree, high * degree], [20.0 / degree; 2]);
            let (damping, transition) = (0.25 / degree, 10.0 * degree);
            self.body.limits.push(Limit { coordinate, second: None, range, stiffness, damping, transition });
        }
        for (name, centre, radius) in &walker.spheres {
            let material = Material {
                // Hertz's law, for two bodies of one material.
                stiffness: 4.0 / 3.0 * CONTACT_STIFFNESS * (radius / 8.0).sqrt(),
                is_foundation: false,
                dissipation: DISSIPATION,
                static_friction: FRICTION,
                dynamic_friction: FRICTION,
                viscous_friction: 0.0,
                transition_speed: 0.1,
                grip_rate: 0.0,
            };
            let bone = self.bone_named(name).expect("the walker is tested");
            self.body.shapes.push(Shape { bone, ends: [*centre; 2], radius: *radius, material, floor: Floor::LEVEL });
        }
    }

    fn muscle(&mut self, figures: &Figures, patella: &[f64]) {
        let fixed = |bone: &str, place: &DVec3| PathPoint::fixed(self.bone_named(bone), *place * self.mirror);
        let path = figures.path.iter().map(|point| match point {
            Point::At(bone, place) => fixed(bone, place),
            Point::While(bone, place, name, range) => {
                PathPoint { condition: Some((self.coordinate(name), *range)), ..fixed(bone, place) }
            }
            Point::Patella(x, y, z) => {
                let [x, y] = [x, y].map(|places| Function {
                    domain: KNEE_RANGE.map(f64::to_radians),
                    ..Function::new(Some(self.coordinate("knee_angle")), Curve::simm_spline(patella, places))
                });
                PathPoint { location: [x, y, Function::constant(z * self.mirror.z)], ..fixed("tibia", &DVec3::ZERO) }
            }
        });
        let (usual, pennation) = (Thelen::default(), figures.pennation.to_radians());
        self.body.muscles.push(Muscle {
            name: self.sided(&figures.name),
            path: path.collect(),
            wrapping: Wrapping::None,
            strength: figures.strength,
            optimal_fibre_length: figures.fibre,
            tendon_slack_length: figures.tendon,
            spare_length: 0.0,
            pennation,
            // OpenSim stops a fibre where the cosine of its pennation is 0.1.
            shortest_fibre: (libm::sin(pennation) / 0.99_f64.sqrt()).max(0.01),
            max_speed: 15.0,
            activation_time: 0.01,
            deactivation_time: 0.04,
            least_activation: 0.01,
            rest_activation: 0.05,
            law: Law::Thelen(Thelen {
                tendon_strain: figures.tendon_strain,
                passive_strain: figures.passive_strain.unwrap_or(usual.passive_strain),
                passive_shape: figures.passive_shape.unwrap_or(usual.passive_shape),
                ..usual
            }),
        });
    }
}
