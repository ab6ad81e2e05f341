//! Speeds first, and then positions with the new speeds.

use fearless_simd::Simd;

use super::constraint;
use super::state::Batch;
use crate::Model;
use crate::vector::Vector;

#[inline(always)]
pub fn advance<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for dof in &mut batch.dofs {
        dof.speed = dof.acceleration.mul_add(model.dt, dof.speed);
    }
    // A spin that is too fast keeps its axis. About any other, a thin bone would have far more energy.
    for ball in model.skeleton.links.iter().filter_map(|link| link.ball.as_ref()) {
        let (dofs, most) =
            (&mut batch.dofs[ball.first_dof..][..3], model.joint_forces.springs[ball.first_dof].max_speed);
        let spin = Vector::new(dofs[0].speed, dofs[1].speed, dofs[2].speed);
        let is_too_fast = spin.dot(spin).above(most * most);
        if is_too_fast.any() {
            let share = is_too_fast.select(spin.length().recip() * most, 1.0);
            for dof in dofs {
                dof.speed = dof.speed * share;
            }
        }
    }
    for (dof, spring) in batch.dofs.iter_mut().zip(&model.joint_forces.springs) {
        dof.speed = dof.speed.clamp(-spring.max_speed, spring.max_speed);
        dof.position = dof.speed.mul_add(model.dt, dof.position);
    }
    for (state, link) in batch.links.iter_mut().zip(&model.skeleton.links) {
        let Some(ball) = &link.ball else { continue };
        let dofs = &batch.dofs[ball.first_dof..ball.first_dof + 3];
        // The turn by 2h is the quaternion (1, h · tan|h| / |h|), normalised.
        let half = Vector::new(dofs[0].speed, dofs[1].speed, dofs[2].speed) * (0.5 * model.dt);
        let turn = half * half.dot(half).mul_add(1.0 / 3.0, 1.0);
        let (w, v) = state.attitude;
        let (w, v) = (w - turn.dot(v), turn.cross_add(v, turn.mul_add(w, v)));
        let scale = w.mul_add(w, v.dot(v)).sqrt().recip();
        state.attitude = (w * scale, v * scale);
    }
    for grip in &mut batch.grips {
        grip.now = grip.next;
    }
    for proxy in &mut batch.proxies {
        proxy.remember();
    }
    constraint::follow_leaders(batch, model);
}
