//! Keeps account of the work that is done on a body, so that energy from nowhere shows.
//!
//! Only work that adds energy is counted. Whatever takes energy away or stores it can then be left out, and a body that
//! is simulated soundly never has more than its budget.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;
use crate::vector::{Real, Vector};

/// The budget of a world that was placed, until its energy is known.
pub const UNOPENED: f32 = f32::MIN;

/// Of its links' motion and height.
#[inline(always)]
pub fn mechanical<S: Simd>(batch: &Batch<S>, model: &Model) -> Real<S> {
    let (gravity, mut energy) = (Vector::splat(batch.simd, model.gravity), batch.budget.all(0.0));
    for (state, link) in batch.links.iter().zip(&model.skeleton.links).skip(1) {
        let centre = state.place(link.centre);
        let (velocity, spin) = (state.velocity.at(centre), state.rotation.inverse().turn(state.velocity.angular));
        energy += (velocity.dot(velocity) * 0.5 - gravity.dot(centre + batch.origin)) * link.mass;
        for (row, part) in [(link.tensor.x_axis, spin.x), (link.tensor.y_axis, spin.y), (link.tensor.z_axis, spin.z)] {
            energy += spin.dot(Vector::splat(batch.simd, row * 0.5)) * part;
        }
    }
    energy
}

#[inline(always)]
pub fn open_budgets<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    batch.budget = batch.budget.above(UNOPENED).select(batch.budget, mechanical(batch, model));
    for muscle in &mut batch.muscles {
        muscle.last_path_length = muscle.path_length;
    }
}

/// After a step.
#[inline(always)]
pub fn count_work<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (mut work, mut power) = (batch.budget.all(0.0), batch.budget.all(0.0));
    for muscle in &mut batch.muscles {
        let shortening = std::mem::replace(&mut muscle.last_path_length, muscle.path_length) - muscle.path_length;
        work = muscle.tension.mul_add(shortening.max(0.0), work);
    }
    if batch.is_pushed {
        for dof in &batch.dofs {
            power += (dof.outside_torque * dof.speed).max(0.0);
        }
        for (state, link) in batch.links.iter().zip(&model.skeleton.links) {
            let velocity = state.velocity.at(state.place(link.centre));
            power += (state.push.dot(velocity) + state.twist.dot(state.velocity.angular)).max(0.0);
        }
    }
    batch.budget += power.mul_add(model.dt, work);
}
