//! Moves starts and inputs into a batch, and readings out of it.

use fearless_simd::Simd;
use glam::{DQuat, DVec3, Vec3};
use sinew_model::motion::Frame;
use sinew_model::rotation;

use super::state::Batch;
use super::{energy, kinematics};
use crate::vector::{Real, Vector};
use crate::{Inputs, Model, Readings};

pub fn place<S: Simd>(batch: &mut Batch<S>, model: &Model, lane: usize, frame: &Frame) {
    batch.is_stale = true;
    batch.was_flying.lanes()[lane] = 0.0;
    batch.budget.lanes()[lane] = energy::UNOPENED;
    for (index, dof) in model.skeleton.dof_of.iter().enumerate() {
        let Some(dof) = dof.map(|dof| &mut batch.dofs[dof]) else { continue };
        (dof.position.lanes()[lane], dof.speed.lanes()[lane]) =
            (frame.coordinates[index] as f32, frame.speeds[index] as f32);
    }
    for lock in &model.constraints.locks {
        batch.dofs[lock.first_dof + lock.axis].position.lanes()[lane] = lock.angle;
    }
    for (state, link) in batch.links.iter_mut().zip(&model.skeleton.links) {
        let Some(ball) = &link.ball else { continue };
        let turns = batch.dofs[ball.first_dof..].iter_mut().zip(DVec3::AXES);
        let attitude =
            DQuat::from_mat3(&turns.map(|(dof, axis)| rotation(axis, dof.position.lanes()[lane].into())).product());
        state.attitude.0.lanes()[lane] = attitude.w as f32;
        state.attitude.1.set_lane(lane, attitude.xyz().as_vec3());
    }
    for (index, (muscle, fibre)) in batch.muscles.iter_mut().zip(&model.fibres).enumerate() {
        muscle.activation.lanes()[lane] = (frame.activations[index] as f32).clamp(fibre.least_activation, 1.0);
        muscle.fibre.lanes()[lane] = frame.fibre_lengths[index]
            .map_or(-1.0, |length| (length as f32 / fibre.optimal_length).clamp(fibre.shortest, 1e3));
        muscle.tension.lanes()[lane] = 0.0;
    }
    batch.grips.iter_mut().for_each(|grip| grip.now.set_lane(lane, Vec3::ZERO));
    batch.proxies.iter_mut().for_each(|proxy| proxy.forget(lane));
}

#[inline(always)]
pub fn take_inputs<S: Simd>(batch: &mut Batch<S>, model: &Model, first: usize, inputs: &Inputs) {
    for ((muscle, fibre), excitation) in batch.muscles.iter_mut().zip(&model.fibres).zip(&inputs.excitations) {
        let wanted = Real::load(batch.simd, excitation, first);
        // In this order NaN becomes 0.
        muscle.excitation = wanted.above(0.0).select(wanted, 0.0).min(1.0);
        if fibre.rise == 0.0 {
            muscle.activation = muscle.excitation.max(fibre.least_activation);
        }
    }
    batch.is_pushed = false;
    for (dof, torque) in model.skeleton.dof_of.iter().zip(&inputs.torques) {
        if let Some(dof) = *dof {
            batch.dofs[dof].outside_torque = Real::load(batch.simd, torque, first);
            batch.is_pushed |= batch.dofs[dof].outside_torque.abs().above(0.0).any();
        }
    }
    for (index, link) in batch.links.iter_mut().enumerate() {
        link.push = Vector::load(batch.simd, &inputs.pushes[index], first);
        link.twist = Vector::load(batch.simd, &inputs.twists[index], first);
        if let Some([force, torque]) = inputs.contacts.get(index) {
            link.push += Vector::load(batch.simd, force, first);
            link.twist += Vector::load(batch.simd, torque, first);
        }
        batch.is_pushed |= (link.push.dot(link.push).above(0.0) | link.twist.dot(link.twist).above(0.0)).any();
    }
}

#[inline(always)]
pub fn publish<S: Simd>(batch: &mut Batch<S>, model: &Model, first: usize, readings: &mut Readings) {
    kinematics::derive_ball_angles(batch, model);
    for (index, dof) in model.skeleton.dof_of.iter().enumerate() {
        if let Some(dof) = *dof {
            batch.dofs[dof].position.store(&mut readings.coordinates[index], first);
            batch.dofs[dof].speed.store(&mut readings.speeds[index], first);
        }
    }
    for ((muscle, fibre), reading) in batch.muscles.iter().zip(&model.fibres).zip(&mut readings.muscles) {
        muscle.activation.store(&mut reading.activation, first);
        (muscle.fibre * fibre.optimal_length).store(&mut reading.fibre_length, first);
        muscle.tension.store(&mut reading.tension, first);
    }
    for (link, reading) in batch.links.iter().zip(&mut readings.ground_reactions) {
        link.ground_reaction.store(reading, first);
    }
    let mut moment = Vector::splat(batch.simd, Vec3::ZERO);
    for ((state, link), reading) in batch.links.iter().zip(&model.skeleton.links).zip(&mut readings.links) {
        state.rotation.x.store(&mut reading.axes[0], first);
        state.rotation.y.store(&mut reading.axes[1], first);
        state.rotation.z.store(&mut reading.axes[2], first);
        (state.position + batch.origin).store(&mut reading.position, first);
        state.velocity.angular.store(&mut reading.spin, first);
        state.ground_force.store(&mut reading.ground_force, first);
        state.rubbing.store(&mut reading.rubbing, first);
        let centre = state.place(link.centre);
        state.velocity.at(centre).store(&mut reading.velocity, first);
        moment = centre.mul_add(link.mass, moment);
    }
    moment.mul_add(1.0 / model.mass, batch.origin).store(&mut readings.centre_of_mass, first);
    (batch.momentum * (1.0 / model.mass)).store(&mut readings.velocity, first);
    ((energy::mechanical(batch, model) - batch.budget) / model.usual_energy).store(&mut readings.surplus, first);
}
