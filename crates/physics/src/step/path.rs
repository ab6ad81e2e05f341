//! The length of each muscle's path, and where its tension acts.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;
use crate::model::path::{End, Place};
use crate::vector::{Operand, Spatial, Vector};

#[inline(always)]
pub fn measure<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let paths = &model.paths;
    for (muscle, length) in batch.muscles.iter_mut().zip(&paths.constant_lengths) {
        muscle.path_length = length.spread(batch.simd);
    }
    for (state, mover) in batch.movers.iter_mut().zip(&paths.movers) {
        let mut local = Vector::splat(batch.simd, mover.base);
        for ((direction, drive), rate) in mover.travels.iter().zip(&mut state.rates) {
            let travel = drive.at(batch.dofs[drive.dof].position);
            local = Vector::splat(batch.simd, *direction).mul_add(travel.value, local);
            *rate = travel.slope;
        }
        let link = &batch.links[mover.link];
        state.position = link.position + link.rotation.turn(local);
    }
    for (index, span) in paths.spans.iter().enumerate() {
        let from = locate(batch, &span.ends[0]);
        let line = locate(batch, &span.ends[1]) - from;
        let squared = line.dot(line);
        let mut inverse = (squared + 1e-20).sqrt().recip();
        for condition in &span.conditions {
            let position = batch.dofs[condition.dof].position;
            let is_outside = position.below(condition.range[0]) | position.above(condition.range[1]);
            inverse =
                if condition.is_inside { is_outside.select(0.0, inverse) } else { is_outside.select(inverse, 0.0) };
        }
        batch.muscles[span.muscle].path_length += squared * inverse;
        batch.spans[index] = Spatial::force_at(from, line * inverse);
    }
    for (slope, crossing) in batch.slopes.iter_mut().zip(&paths.crossings) {
        let dof = &batch.dofs[crossing.dof];
        let straight = dof.cos.mul_add(-crossing.cos, dof.sin.mul_add(-crossing.sin, crossing.mean)).sqrt();
        let (is_low, is_high) = (dof.position.below(crossing.straight[0]), dof.position.above(crossing.straight[1]));
        let on_pulley =
            dof.position.mul_add(crossing.slope, is_low.select(crossing.intercepts[0], crossing.intercepts[1]));
        batch.muscles[crossing.muscle].path_length += (is_low | is_high).select(on_pulley, straight);
        *slope = (is_low | is_high)
            .select(crossing.slope, dof.sin.mul_add(0.5 * crossing.cos, dof.cos * (-0.5 * crossing.sin)) / straight);
    }
}

#[inline(always)]
fn locate<S: Simd>(batch: &Batch<S>, end: &End) -> Vector<S> {
    match end.place {
        Place::Fixed(local) => batch.links[end.link].place(local),
        Place::Moving(mover) => batch.movers[mover].position,
    }
}

#[inline(always)]
pub fn pull<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (line, span) in batch.spans.iter().zip(&model.paths.spans) {
        let tension = batch.muscles[span.muscle].tension;
        let is_within_link = span.ends[0].link == span.ends[1].link;
        for (end, tension) in span.ends.iter().zip([tension, -tension]) {
            let link = &mut batch.links[end.link];
            if !is_within_link {
                link.force = line.mul_add(tension, link.force);
            }
            // A moving point also does work along its own travel.
            let Place::Moving(mover) = end.place else { continue };
            for ((direction, drive), &rate) in model.paths.movers[mover].travels.iter().zip(&batch.movers[mover].rates)
            {
                batch.dofs[drive.dof].torque +=
                    link.rotation.turn_fixed(*direction).dot(line.linear) * (rate * tension);
            }
        }
    }
    for (&slope, crossing) in batch.slopes.iter().zip(&model.paths.crossings) {
        batch.dofs[crossing.dof].torque -= slope * batch.muscles[crossing.muscle].tension;
    }
}

/// Leaves in each degree of freedom the torque of one newton in one muscle.
#[inline(always)]
pub fn pull_alone<S: Simd>(batch: &mut Batch<S>, model: &Model, chosen: usize) {
    batch.clear_forces();
    for (index, muscle) in batch.muscles.iter_mut().enumerate() {
        muscle.tension = f32::from(index == chosen).spread(batch.simd);
    }
    pull(batch, model);
    for (index, link) in model.skeleton.links.iter().enumerate().skip(1).rev() {
        let force = batch.links[index].force;
        for dof in &mut batch.dofs[link.dofs.clone()] {
            dof.torque += dof.axis.dot(&force);
        }
        batch.links[link.parent].force += force;
    }
}
