//! The force that the ground really gave each link over a step.
//!
//! Contact is implicit, so that is not the force `f` of its law at the step's start. It is `f - C · a`, where `C` is what
//! contact added to the link's inertia. On a light foot the two differ by a fifth, and friction may differ in sign.
//! Only a link's whole force and inertia are kept, so its own weight, drift and mass are taken out of those again.

use fearless_simd::Simd;
use glam::Vec3;

use super::energy::UNOPENED;
use super::state::Batch;
use crate::Model;
use crate::vector::Vector;

/// Before muscles add to a link's force, and its children to its inertia.
#[inline(always)]
pub fn note_contacts<S: Simd>(batch: &mut Batch<S>) {
    batch.pressed.clear();
    for (index, link) in batch.links.iter().enumerate() {
        if link.ground_force.dot(link.ground_force).above(0.0).any() {
            batch.pressed.push((index, link.force.linear, link.inertia));
        }
    }
}

/// Once the accelerations are known.
#[inline(always)]
pub fn measure<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (zero, gravity) = (Vector::splat(batch.simd, Vec3::ZERO), Vector::splat(batch.simd, model.gravity));
    for (index, link) in model.skeleton.links.iter().enumerate().skip(1) {
        let mut acceleration = batch.links[link.parent].acceleration;
        for dof in &batch.dofs[link.dofs.clone()] {
            acceleration = dof.axis.mul_add(dof.acceleration, acceleration);
        }
        (batch.links[index].acceleration, batch.links[index].ground_reaction) = (acceleration, zero);
    }
    for &(index, force, inertia) in &batch.pressed {
        let (state, link) = (&mut batch.links[index], &model.skeleton.links[index]);
        let centre = state.place(link.centre);
        let drift = state.velocity.angular.cross_add(state.velocity.at(centre), state.drift.at(centre));
        let own = (gravity - drift - state.acceleration.at(centre)) * link.mass;
        let reaction = force - inertia.times(&state.acceleration).linear - own;
        state.ground_reaction = Vector::select(state.ground_force.dot(state.ground_force).above(0.0), reaction, zero);
    }
}

/// A world that was just placed has taken no step, and so has the law's own force.
#[inline(always)]
pub fn start<S: Simd>(batch: &mut Batch<S>) {
    for link in &mut batch.links {
        link.ground_reaction = Vector::select(batch.budget.above(UNOPENED), link.ground_reaction, link.ground_force);
    }
}
