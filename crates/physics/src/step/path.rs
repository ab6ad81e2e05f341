//! The length of each muscle's path, and where its tension acts.

use fearless_simd::Simd;

use super::state::Batch;
use crate::Model;
use crate::model::path::{Place, Travel};
use crate::vector::{Operand, Spatial, Vector};

#[inline(always)]
pub fn measure<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let paths = &model.paths;
    for (muscle, length) in batch.muscles.iter_mut().zip(&paths.constant_lengths) {
        muscle.path_length = length.spread(batch.simd);
    }
    for (state, mover) in batch.movers.iter_mut().zip(&paths.movers) {
        let mut position = Vector::splat(batch.simd, mover.base);
        for (Travel { direction, drive, domain, at_ends }, rate) in mover.travels.iter().zip(&mut state.rates) {
            let coordinate = batch.dofs[drive.dof].position;
            let sample = drive.at(coordinate);
            let amount = coordinate
                .below(domain[0])
                .select(at_ends[0], coordinate.above(domain[1]).select(at_ends[1], sample.value));
            position = Vector::splat(batch.simd, *direction).mul_add(amount, position);
            *rate = sample.slope;
        }
        state.position = position;
    }
    batch.slopes.fill(0.0.spread(batch.simd));
    measure_spans(batch, model);
    for crossing in &paths.crossings {
        let lever = &paths.levers[crossing.lever];
        let dof = &batch.dofs[lever.dof];
        // Where its two ends pass through each other, the slope would be a quotient of two rounding errors.
        let squared = dof.cos.mul_add(-crossing.cos, dof.sin.mul_add(-crossing.sin, crossing.mean));
        let straight = squared.max(1e-6 * crossing.mean).sqrt();
        let slope = dof.sin.mul_add(0.5 * crossing.cos, dof.cos * (-0.5 * crossing.sin)) / straight;
        let (is_low, is_high) = (dof.position.below(crossing.straight[0]), dof.position.above(crossing.straight[1]));
        let on_pulley =
            dof.position.mul_add(crossing.slope, is_low.select(crossing.intercepts[0], crossing.intercepts[1]));
        batch.muscles[lever.muscle].path_length += (is_low | is_high).select(on_pulley, straight);
        batch.slopes[crossing.lever] = (is_low | is_high).select(crossing.slope, slope);
    }
}

/// In the frame of each bundle's first link.
#[inline(always)]
fn measure_spans<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (bundle, lines) in model.paths.bundles.iter().zip(&mut batch.lines) {
        let (near, far) = (&batch.links[bundle.links[0]], &batch.links[bundle.links[1]]);
        let back = near.rotation.inverse();
        let (near_from_far, far_origin) = (back.then(&far.rotation), back.turn(far.position - near.position));
        for (span, line) in bundle.spans.iter().zip(lines) {
            let mut presence = 1.0.spread(batch.simd);
            for condition in &span.conditions {
                let position = batch.dofs[condition.dof].position;
                let is_outside = position.below(condition.range[0]) | position.above(condition.range[1]);
                presence = if condition.is_inside {
                    is_outside.select(0.0, presence)
                } else {
                    is_outside.select(presence, 0.0)
                };
            }
            if !span.conditions.is_empty() && !presence.above(0.0).any() {
                *line = Spatial::zero(batch.simd);
                continue;
            }
            let from = match span.ends[0] {
                Place::Fixed(local) => Vector::splat(batch.simd, local),
                Place::Moving { mover, .. } => batch.movers[mover].position,
            };
            let to = match span.ends[1] {
                Place::Fixed(local) => near_from_far.place(far_origin, local),
                Place::Moving { mover, .. } => near_from_far.turn(batch.movers[mover].position) + far_origin,
            };
            let squared = (to - from).dot(to - from);
            let inverse = presence / (squared + 1e-20).sqrt();
            batch.muscles[span.muscle].path_length += squared * inverse;
            let direction = (to - from) * inverse;
            *line = Spatial::force_at(from, direction);

            for (side, end) in span.ends.iter().enumerate() {
                let &Place::Moving { mover, first_lever } = end else { continue };
                let outward = if side == 0 { -direction } else { near_from_far.inverse().turn(direction) };
                let travels = model.paths.movers[mover].travels.iter().zip(&batch.movers[mover].rates);
                for ((travel, &rate), slope) in travels.zip(&mut batch.slopes[first_lever..]) {
                    *slope = outward.dot(Vector::splat(batch.simd, travel.direction)) * rate;
                }
            }
        }
    }
}

#[inline(always)]
pub fn pull<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (bundle, lines) in model.paths.bundles.iter().zip(&batch.lines) {
        if bundle.links[0] == bundle.links[1] {
            continue;
        }
        let mut local = Spatial::zero(batch.simd);
        for (span, line) in bundle.spans.iter().zip(lines) {
            local = line.mul_add(batch.muscles[span.muscle].tension, local);
        }
        let near = &mut batch.links[bundle.links[0]];
        let linear = near.rotation.turn(local.linear);
        let force = Spatial { angular: near.position.cross_add(linear, near.rotation.turn(local.angular)), linear };
        near.force += force;
        let far = &mut batch.links[bundle.links[1]];
        far.force = far.force - force;
    }
    for (&slope, lever) in batch.slopes.iter().zip(&model.paths.levers) {
        batch.dofs[lever.dof].torque -= slope * batch.muscles[lever.muscle].tension;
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
