//! Starts each degree of freedom's torque with its springs, its limits and what comes from outside.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;
use crate::model::joint_force::Limit;
use crate::vector::{Real, Spatial};

#[inline(always)]
pub fn apply<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (dof, spring) in batch.dofs.iter_mut().zip(&model.joint_forces.springs) {
        dof.torque = dof
            .position
            .mul_add(-spring.stiffness, dof.speed.mul_add(-spring.damping, dof.outside_torque + spring.preload));
        dof.armature = dof.torque.all(spring.armature);
    }
    for limit in &model.joint_forces.limits {
        let first = &batch.dofs[limit.dof];
        let Some(second) = limit.second else {
            let (torque, armature) = resist(limit, first.position, first.speed);
            batch.dofs[limit.dof].torque += torque;
            batch.dofs[limit.dof].armature += armature;
            continue;
        };
        let (a, b) = (first, &batch.dofs[second]);
        let swing = a.position.mul_add(a.position, b.position.mul_add(b.position, 1e-12)).sqrt();
        let inverse = swing.recip();
        let shares = [a.position * inverse, b.position * inverse];
        let (torque, armature) = resist(limit, swing, shares[0].mul_add(a.speed, shares[1] * b.speed));
        // The diagonal that bounds `armature · shares · sharesᵀ`.
        let bound = armature * (shares[0].abs() + shares[1].abs());
        for (dof, share) in [limit.dof, second].into_iter().zip(shares) {
            batch.dofs[dof].torque += torque * share;
            batch.dofs[dof].armature += bound * share.abs();
        }
    }
    if batch.is_pushed {
        for (state, link) in batch.links.iter_mut().zip(&model.skeleton.links) {
            state.force += Spatial::force_at(state.place(link.centre), state.push);
            state.force.angular += state.twist;
        }
    }
}

/// The torque and armature of OpenSim's `CoordinateLimitForce`, which fades in with a quintic step.
#[inline(always)]
fn resist<S: Simd>(limit: &Limit, position: Real<S>, speed: Real<S>) -> (Real<S>, Real<S>) {
    let excess = position - position.clamp(limit.range[0], limit.range[1]);
    let t = (excess.abs() * limit.inverse_transition).min(1.0);
    let fade = t * t * t * t.mul_add(6.0, -15.0).mul_add(t, 10.0);
    let stiffness = excess.below(0.0).select(limit.stiffness[0], limit.stiffness[1]);
    (-fade * stiffness.mul_add(excess, speed * limit.damping), fade * limit.armature)
}
