//! A body as others meet it: its capsules, on links that follow the engine's.

use glam::Mat3;
use rapier3d::math::{Matrix, Pose, Rotation, Vector};
use rapier3d::parry::shape::SharedShape;
use serde::{Deserialize, Serialize};

use super::solver::{Link, Piece, Shell};
use super::{from_rapier, to_rapier};
use crate::{Model, Worlds};

#[derive(Clone, Serialize, Deserialize)]
pub struct Hull {
    pub piece: Piece,
    /// In each link's own frame.
    inverse_tensors: Vec<Matrix>,
}

fn matrix(matrix: Mat3) -> Matrix {
    Matrix::from_cols_array(&matrix.to_cols_array())
}

impl Hull {
    pub fn new(model: &Model) -> Self {
        let shapes = model.body.shapes.iter().filter(|shape| model.link_of(shape.bone) != 0);
        let shells = shapes.map(|shape| {
            let link_from_bone = model.link_from_bone(shape.bone);
            let [from, to] = shape.ends.map(|end| to_rapier(link_from_bone.transform_point3(end.as_vec3())));
            Shell::new(model.link_of(shape.bone), SharedShape::capsule(from, to, shape.radius as f32))
        });
        // An OpenSim model may have links with no mass or no inertia.
        let links = &model.skeleton.links;
        let (least_mass, least_inertia) = (1e-5 * model.mass, Matrix::IDENTITY * 1e-9 * model.mass);
        let free = links.iter().map(|link| Link { inverse_mass: link.mass.max(least_mass).recip(), ..Link::default() });
        Self {
            inverse_tensors: links.iter().map(|link| (matrix(link.tensor) + least_inertia).inverse()).collect(),
            piece: Piece::new(free.collect(), shells.collect()),
        }
    }

    /// The engine is `lag` seconds behind the exchange, because its steps do not fall on it.
    pub fn follow(&mut self, set: &Worlds, world: usize, lag: f32) {
        let sources = set.readings().links.iter().zip(&set.model().skeleton.links).zip(&self.inverse_tensors);
        for (link, ((reading, constant), inverse_tensor)) in self.piece.links.iter_mut().zip(sources) {
            let [x, y, z] = reading.axes.each_ref().map(|axis| to_rapier(axis.lane(world)));
            let axes = Matrix::from_cols(x, y, z);
            (link.velocity, link.spin) = (to_rapier(reading.velocity.lane(world)), to_rapier(reading.spin.lane(world)));
            let position = to_rapier(reading.position.lane(world)) + link.velocity * lag;
            link.pose = Pose::from_parts(position, Rotation::from_mat3(&axes));
            link.centre = position + axes * to_rapier(constant.centre);
            link.inverse_tensor = axes * *inverse_tensor * axes.transpose();
            link.anticipate(link.owed);
        }
        self.piece.fit_bounds();
    }

    /// Turns what is owed into the force and torque that give it in so many steps.
    pub fn pay(&mut self, set: &mut Worlds, world: usize, steps: u32) {
        let per_second = (steps as f32 * set.model().dt).recip();
        set.inputs.contacts.resize(self.piece.links.len(), Default::default());
        for (link, inputs) in self.piece.links.iter_mut().zip(&mut set.inputs.contacts) {
            for (owed, input) in std::mem::replace(&mut link.owed, [Vector::ZERO; 2]).into_iter().zip(inputs) {
                input.set_lane(world, from_rapier(owed * per_second));
            }
        }
    }
}
