//! Keeps a creature that spins fast, as a log or a wheel does, from wobbling more and more.
//!
//! A step takes Euler's equations as they are at its start, so a wobble grows by half the square of the angle that is
//! turned in the step. This takes them as they are at its end, where it shrinks by as much. Few bodies ever spin so
//! fast, and they are taken one at a time.

use fearless_simd::Simd;
use glam::{Mat3, Vec3};

use super::state::Batch;
use crate::Model;
use crate::vector::Rotation;

/// In radians a step. It sets in here, and is whole at twice this.
const FAST: f32 = 0.04;

/// Just before the step is integrated. `first` is the root's slide along x, which those along y and z follow.
#[inline(always)]
pub fn steady<S: Simd>(batch: &mut Batch<S>, model: &Model, first: usize) {
    let spin = batch.links[1].velocity.angular;
    let is_fast = spin.dot(spin).above((FAST / model.dt).powi(2));
    if !is_fast.any() {
        return;
    }
    for lane in is_fast.true_lanes() {
        let (centre, change) = change_of_spin(batch, model, lane);
        for index in model.skeleton.links[1].dofs.clone() {
            let dof = &mut batch.dofs[index];
            // It turns about its centre of mass.
            dof.speed.lanes()[lane] += match index.checked_sub(first) {
                Some(axis @ 0..3) => centre.cross(change)[axis],
                _ => change.dot(dof.axis.angular.lane(lane)),
            };
        }
    }
}

/// The centre of mass, and what the whole body's spin changes by beyond the usual step, if it were rigid as it is now.
#[inline(always)]
fn change_of_spin<S: Simd>(batch: &Batch<S>, model: &Model, lane: usize) -> (Vec3, Vec3) {
    let links = || batch.links.iter().zip(&model.skeleton.links).skip(1);
    let centre =
        links().map(|(state, link)| state.place(link.centre).lane(lane) * link.mass).sum::<Vec3>() / model.mass;
    let (mut inertia, mut momentum) = (Mat3::ZERO, Vec3::ZERO);
    for (state, link) in links() {
        let (Rotation { x, y, z }, own) = (state.rotation, state.place(link.centre));
        let (turn, arm) = (Mat3::from_cols(x.lane(lane), y.lane(lane), z.lane(lane)), own.lane(lane) - centre);
        let (tensor, velocity) = (turn * link.tensor * turn.transpose(), state.velocity);
        let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        inertia += tensor + (Mat3::IDENTITY * arm.length_squared() - outer) * link.mass;
        momentum += tensor * velocity.angular.lane(lane) + arm.cross(velocity.at(own).lane(lane)) * link.mass;
    }
    let inverse = inertia.inverse_or_zero();
    let spin = inverse * momentum;
    let rate = inverse * momentum.cross(spin);
    let share = (spin.length() * model.dt / FAST - 1.0).clamp(0.0, 1.0);
    (centre, inverse * ((inertia * rate).cross(spin) + momentum.cross(rate)) * (share * model.dt * model.dt))
}
