//! Where a body's parts are for given coordinates, one pose at a time and in double precision.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::body::{Body, Joint};
use crate::muscle::{Muscle, PathPoint, Wrapping};

pub fn rotation(axis: DVec3, angle: f64) -> DMat3 {
    let (sin, cos) = libm::sincos(angle / 2.0);
    DMat3::from_quat(DQuat::from_vec4((axis * sin).extend(cos)))
}

impl Joint {
    pub fn parent_from_bone(&self, coordinates: &[f64]) -> DAffine3 {
        let shift = self.slides.iter().map(|axis| axis.direction * axis.amount.value(coordinates)).sum();
        let turn = self.turns.iter().map(|axis| rotation(axis.direction, axis.amount.value(coordinates))).product();
        self.parent_from_base * DAffine3::from_mat3_translation(turn, shift) * self.bone_from_tip.inverse()
    }
}

pub struct Pose<'a> {
    body: &'a Body,
    pub coordinates: Vec<f64>,
    pub world_from_bone: Vec<DAffine3>,
}

impl Body {
    pub fn rest_coordinates(&self) -> Vec<f64> {
        self.coordinates.iter().map(|coordinate| coordinate.rest).collect()
    }

    /// Locked and coupled coordinates keep to their rule, whatever is asked of them.
    pub fn pose(&self, mut coordinates: Vec<f64>) -> Pose<'_> {
        for (value, coordinate) in coordinates.iter_mut().zip(&self.coordinates) {
            if coordinate.locked {
                *value = coordinate.rest;
            }
        }
        for coupler in &self.couplers {
            coordinates[coupler.follower] = coupler.curve.value(coordinates[coupler.leader]);
        }
        let mut world_from_bone: Vec<DAffine3> = Vec::with_capacity(self.bones.len());
        for bone in &self.bones {
            let world_from_parent = bone.parent.map_or(DAffine3::IDENTITY, |parent| world_from_bone[parent]);
            world_from_bone.push(world_from_parent * bone.joint.parent_from_bone(&coordinates));
        }
        Pose { body: self, coordinates, world_from_bone }
    }

    pub fn rest_pose(&self) -> Pose<'_> {
        self.pose(self.rest_coordinates())
    }

    /// For each muscle, the free coordinates that it turns at rest, each with its moment arm.
    pub fn rest_moment_arms(&self) -> Vec<Vec<(usize, f64)>> {
        const NUDGE: f64 = 1e-6;
        let mut arms = vec![Vec::new(); self.muscles.len()];
        for index in (0..self.coordinates.len()).filter(|&index| self.is_free(index)) {
            let [less, more] = [-NUDGE, NUDGE].map(|change| {
                let mut coordinates = self.rest_coordinates();
                coordinates[index] += change;
                self.pose(coordinates)
            });
            for (muscle, arms) in self.muscles.iter().zip(&mut arms) {
                let arm = (less.path_length(muscle) - more.path_length(muscle)) / (2.0 * NUDGE);
                arms.extend((arm.abs() > 1e-6).then_some((index, arm)));
            }
        }
        arms
    }

    /// The longest side of the box around the joints and contact shapes at rest, and at least 0.1 m.
    pub fn size(&self) -> f64 {
        let [low, high] = self.rest_pose().bounds();
        (high - low).max_element().max(0.1)
    }
}

impl Pose<'_> {
    /// The centre and radius of both ends of every contact shape, with the shape's bone.
    pub fn spheres(&self) -> impl Iterator<Item = (usize, DVec3, f64)> + '_ {
        let shapes = self.body.shapes.iter();
        shapes.flat_map(|shape| {
            shape.ends.map(|end| (shape.bone, self.world_from_bone[shape.bone].transform_point3(end), shape.radius))
        })
    }

    pub fn joint_centre(&self, bone: usize) -> DVec3 {
        self.world_from_bone[bone].transform_point3(self.body.bones[bone].joint.bone_from_tip.translation)
    }

    /// The world axis that a coordinate turns its bone about, or slides it along.
    pub fn axis(&self, coordinate: usize) -> DVec3 {
        let bone = &self.body.bones[self.body.coordinates[coordinate].bone];
        let world_from_parent = bone.parent.map_or(DMat3::IDENTITY, |parent| self.world_from_bone[parent].matrix3);
        let base = world_from_parent * bone.joint.parent_from_base.matrix3;
        let mut frame = base;
        for turn in &bone.joint.turns {
            if turn.amount.coordinate == Some(coordinate) {
                return frame * turn.direction;
            }
            frame *= rotation(turn.direction, turn.amount.value(&self.coordinates));
        }
        bone.joint
            .slides
            .iter()
            .find(|slide| slide.amount.coordinate == Some(coordinate))
            .map_or(DVec3::ZERO, |slide| base * slide.direction)
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        let joints = (0..self.body.bones.len()).map(|bone| (bone, self.joint_centre(bone), 0.0));
        joints.chain(self.spheres()).fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], (_, centre, radius)| {
            [low.min(centre - radius), high.max(centre + radius)]
        })
    }

    /// The height of the lowest contact shape, if there is any.
    pub fn lowest(&self) -> Option<f64> {
        self.spheres().map(|(_, centre, radius)| centre.y - radius).reduce(f64::min)
    }

    /// The bone and centre of each sphere that comes within `margin` of the lowest: the feet, or a belly.
    pub fn low_spheres(&self, margin: f64) -> impl Iterator<Item = (usize, DVec3)> + '_ {
        let floor = self.lowest().unwrap_or(0.0) + margin;
        self.spheres()
            .filter(move |(_, centre, radius)| centre.y - radius < floor)
            .map(|(bone, centre, _)| (bone, centre))
    }

    pub fn centre_of_mass(&self) -> DVec3 {
        let parts = self.body.bones.iter().zip(&self.world_from_bone);
        parts.map(|(bone, frame)| frame.transform_point3(bone.inertia.centre) * bone.inertia.mass).sum::<DVec3>()
            / self.body.mass()
    }

    pub fn path_length(&self, muscle: &Muscle) -> f64 {
        match &muscle.wrapping {
            Wrapping::None => {
                let points: Vec<_> = muscle.path.iter().filter_map(|point| self.locate(point)).collect();
                points.array_windows().map(|[a, b]| a.distance(*b)).sum()
            }
            Wrapping::Pulleys { rest_length, crossings } => {
                rest_length
                    + crossings
                        .iter()
                        .map(|crossing| crossing.length(self.coordinates[crossing.coordinate]) - crossing.length(0.0))
                        .sum::<f64>()
            }
        }
    }

    /// Where a point of a muscle's path is, unless the path skips it in this pose.
    pub fn locate(&self, point: &PathPoint) -> Option<DVec3> {
        let local = point.local(&self.coordinates)?;
        Some(point.bone.map_or(local, |bone| self.world_from_bone[bone].transform_point3(local)))
    }
}
