//! Featherstone's articulated-body algorithm, as a factorisation of the mass matrix and a solve with it.
//!
//! Velocity terms are already among the forces, so the solve is linear. A joint of several degrees of freedom
//! is taken one at a time, as if massless links lay between them.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;

/// A link far from the origin has its inertia about its own joint as a small difference of large numbers.
/// This share of the large ones, about ten roundings, keeps it positive.
const ROUNDING_MARGIN: f32 = 1e-6;

#[inline(always)]
pub fn factor<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (index, link) in model.skeleton.links.iter().enumerate().skip(1).rev() {
        let mut inertia = batch.links[index].inertia;
        let diagonal = inertia.angular.diagonal;
        let margin = (diagonal.x + diagonal.y + diagonal.z) * ROUNDING_MARGIN;
        for dof in batch.dofs[link.dofs.clone()].iter_mut().rev() {
            let response = inertia.times(&dof.axis);
            dof.inverse_inertia = (response.dot(&dof.axis) + (dof.armature + margin)).recip();
            dof.reaction = response * dof.inverse_inertia;
            inertia.add_outer(&(response * -1.0), &dof.reaction);
        }
        if link.parent != 0 {
            batch.links[link.parent].inertia.add(&inertia);
        }
    }
}

/// From the links' forces and the torques, which it uses up, to the accelerations.
#[inline(always)]
pub fn solve<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let links = model.skeleton.links.iter().enumerate().skip(1);
    for (index, link) in links.clone().rev() {
        let mut force = batch.links[index].force;
        for dof in batch.dofs[link.dofs.clone()].iter_mut().rev() {
            dof.torque += dof.axis.dot(&force);
            force = dof.reaction.mul_add(-dof.torque, force);
        }
        batch.links[link.parent].force += force;
    }
    for (index, link) in links {
        let mut acceleration = batch.links[link.parent].acceleration;
        for dof in &mut batch.dofs[link.dofs.clone()] {
            dof.acceleration = dof.torque.mul_add(dof.inverse_inertia, -dof.reaction.dot(&acceleration));
            acceleration = dof.axis.mul_add(dof.acceleration, acceleration);
        }
        batch.links[index].acceleration = acceleration;
    }
}
