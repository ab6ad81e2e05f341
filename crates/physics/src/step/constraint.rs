//! Struts, ligaments, couplers and locks, by one small linear system on top of the tree's solve.
//!
//! A spring of stretch C pushes with `λ = -k (C + dt · C') - c · C'`, where C' is its speed at the end of the step:
//! `C' = C'₀ + dt (a + A λ)`. Here `a` is the acceleration with no constraints, and `A = J M⁻¹ Jᵀ` has a column from one
//! solve for each constraint. With `b = k · dt + c`, that is `(A + 1 / (b · dt)) λ = -(k C / b + C'₀) / dt - a`.
//! A coupler or a lock is the limit of infinite `b`. The forces are equal and opposite, and stable at any stiffness.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;
use crate::vector::{Real, Spatial, Vector};

/// Lets constraints that say the same thing twice share the load.
const REDUNDANCY: f32 = 1.0 + 1e-4;
/// The share of a locked angle's drift that one step takes back.
const RECOVERY: f32 = 0.5;

#[inline(always)]
pub fn enforce<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let count = model.constraints.count();
    state_wants(batch, model);
    for dof in &mut batch.dofs {
        dof.unconstrained = dof.acceleration;
    }
    for column in 0..count {
        batch.clear_forces();
        apply(batch, model, column, batch.origin.x.all(1.0));
        batch.solve(model);
        for row in column..count {
            batch.constraint_matrix[row * count + column] = acceleration(batch, model, row);
        }
        let compliance = model.constraints.springs.get(column).map_or(0.0, |spring| spring.compliance);
        batch.constraint_matrix[column * (count + 1)] =
            batch.constraint_matrix[column * (count + 1)].mul_add(REDUNDANCY, compliance);
    }
    solve_for_forces(batch, count);
    batch.clear_forces();
    for row in 0..count {
        apply(batch, model, row, batch.constraints[row].unknown);
    }
    batch.solve(model);
    for dof in &mut batch.dofs {
        dof.acceleration += dof.unconstrained;
    }
}

/// Sets each constraint's Jacobian and right-hand side.
#[inline(always)]
fn state_wants<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (constraint, spring) in batch.constraints.iter_mut().zip(&model.constraints.springs) {
        let (near, far) = (&batch.links[spring.ends[0].0], &batch.links[spring.ends[1].0]);
        let (from, to) = (near.place(spring.ends[0].1), far.place(spring.ends[1].1));
        let length = (to - from).length().max(1e-9);
        let is_acting = length.above(if spring.goes_slack { spring.length } else { 0.0 });
        let direction = (to - from) * is_acting.select(length.recip(), 0.0);
        constraint.line = Spatial::force_at(from, direction);

        let (near_velocity, far_velocity) = (near.velocity.at(from), far.velocity.at(to));
        let swing = (far_velocity - near_velocity).across(direction);
        let carried = far.velocity.angular.cross(far_velocity) - near.velocity.angular.cross(near_velocity);
        let drift = constraint.line.dot(&(far.drift - near.drift)) + direction.dot(carried) + swing.dot(swing) / length;
        let speed = (length - spring.length).mul_add(spring.recovery_rate, direction.dot(far_velocity - near_velocity));
        constraint.unknown = is_acting.select(-(speed / model.dt + drift), 0.0);
    }
    for (constraint, coupler) in
        batch.constraints[model.constraints.springs.len()..].iter_mut().zip(&model.constraints.couplers)
    {
        let leader = &batch.dofs[coupler.leader];
        let sample = coupler.curve.at(leader.position);
        (constraint.ratio, constraint.unknown) = (sample.slope, sample.bend * leader.speed * leader.speed);
    }
    for (constraint, lock) in batch.constraints[model.constraints.count() - model.constraints.locks.len()..]
        .iter_mut()
        .zip(&model.constraints.locks)
    {
        // With x, y and z angles, the spin is x' (1, 0, 0) + y' (0, cos x, sin x) + z' (sin y, -sin x cos y, cos x cos y).
        let dofs = &batch.dofs[lock.first_dof..lock.first_dof + 3];
        let ((sin_x, cos_x), (sin_y, cos_y)) = (dofs[0].position.sin_cos(), dofs[1].position.sin_cos());
        let (zero, secant) = (sin_x.all(0.0), cos_y / (cos_y * cos_y).max(1e-6));
        let z_rate = Vector::new(zero, -sin_x, cos_x) * secant;
        let rates = [Vector { x: zero.all(1.0), ..z_rate * -sin_y }, Vector::new(zero, cos_x, sin_x), z_rate];
        constraint.line.angular = rates[lock.axis];
        let rate = constraint.line.angular.dot(Vector::new(dofs[0].speed, dofs[1].speed, dofs[2].speed));
        constraint.unknown = -(dofs[lock.axis].position - lock.angle).mul_add(RECOVERY / model.dt, rate) / model.dt;
    }
    for row in 0..model.constraints.count() {
        let unconstrained = acceleration(batch, model, row);
        batch.constraints[row].unknown -= unconstrained;
    }
}

/// `J · a`
#[inline(always)]
fn acceleration<S: Simd>(batch: &Batch<S>, model: &Model, row: usize) -> Real<S> {
    let constraint = &batch.constraints[row];
    if let Some(spring) = model.constraints.springs.get(row) {
        return constraint
            .line
            .dot(&(batch.links[spring.ends[1].0].acceleration - batch.links[spring.ends[0].0].acceleration));
    }
    let row = row - model.constraints.springs.len();
    if let Some(coupler) = model.constraints.couplers.get(row) {
        return batch.dofs[coupler.follower].acceleration - constraint.ratio * batch.dofs[coupler.leader].acceleration;
    }
    let dofs = &batch.dofs[model.constraints.locks[row - model.constraints.couplers.len()].first_dof..];
    constraint.line.angular.dot(Vector::new(dofs[0].acceleration, dofs[1].acceleration, dofs[2].acceleration))
}

/// `Jᵀ · force`
#[inline(always)]
fn apply<S: Simd>(batch: &mut Batch<S>, model: &Model, row: usize, force: Real<S>) {
    let constraint = &batch.constraints[row];
    if let Some(spring) = model.constraints.springs.get(row) {
        batch.links[spring.ends[1].0].force += constraint.line * force;
        batch.links[spring.ends[0].0].force += constraint.line * -force;
        return;
    }
    let row = row - model.constraints.springs.len();
    if let Some(coupler) = model.constraints.couplers.get(row) {
        batch.dofs[coupler.follower].torque += force;
        batch.dofs[coupler.leader].torque -= constraint.ratio * force;
        return;
    }
    let (first, torque) =
        (model.constraints.locks[row - model.constraints.couplers.len()].first_dof, constraint.line.angular * force);
    for (dof, torque) in batch.dofs[first..].iter_mut().zip([torque.x, torque.y, torque.z]) {
        dof.torque += torque;
    }
}

/// Gaussian elimination on the lower triangle, then back substitution.
#[inline(always)]
fn solve_for_forces<S: Simd>(batch: &mut Batch<S>, count: usize) {
    let (matrix, constraints) = (&mut batch.constraint_matrix, &mut batch.constraints);
    for pivot in 0..count {
        let inverse = matrix[pivot * (count + 1)].recip();
        for row in pivot + 1..count {
            let factor = -matrix[row * count + pivot] * inverse;
            for column in pivot + 1..=row {
                matrix[row * count + column] =
                    factor.mul_add(matrix[column * count + pivot], matrix[row * count + column]);
            }
            constraints[row].unknown = factor.mul_add(constraints[pivot].unknown, constraints[row].unknown);
        }
    }
    for pivot in (0..count).rev() {
        let mut rest = constraints[pivot].unknown;
        for row in pivot + 1..count {
            rest -= matrix[row * count + pivot] * constraints[row].unknown;
        }
        constraints[pivot].unknown = rest / matrix[pivot * (count + 1)];
    }
}

/// Puts coupled coordinates exactly where their leaders hold them.
#[inline(always)]
pub fn follow_leaders<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for coupler in &model.constraints.couplers {
        let leader = &batch.dofs[coupler.leader];
        let sample = coupler.curve.at(leader.position);
        let speed = sample.slope * leader.speed;
        let follower = &mut batch.dofs[coupler.follower];
        (follower.position, follower.speed) = (sample.value, speed);
    }
}
