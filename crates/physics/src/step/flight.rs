//! Keeps a creature's momentum exact while it is in the air.
//!
//! In reduced coordinates each step gets the momentum slightly wrong while the limbs swing, and a learner
//! would find the swing that flies. So the velocity that the centre of mass ought to have is kept alongside,
//! and the root makes up the difference.

use fearless_simd::Simd;
use glam::Vec3;

use super::state::Batch;
use crate::Model;
use crate::vector::Vector;

/// Just before the step is integrated. `first` is the root's slide along x, which those along y and z follow.
#[inline(always)]
pub fn hold_course<S: Simd>(batch: &mut Batch<S>, model: &Model, first: usize) {
    let slides = &mut batch.dofs[first..first + 3];
    let mut outside = Vector::new(slides[0].outside_torque, slides[1].outside_torque, slides[2].outside_torque);
    let mut support = outside.x.all(0.0);
    for link in &batch.links[1..] {
        support += link.ground_force.dot(link.ground_force);
        if batch.is_pushed {
            outside += link.push;
        }
    }
    let per_mass = 1.0 / model.mass;
    let velocity = batch.momentum * per_mass;
    let error =
        Vector::select(batch.was_flying.above(0.0), batch.course - velocity, Vector::splat(batch.simd, Vec3::ZERO));
    for (slide, error) in slides.iter_mut().zip([error.x, error.y, error.z]) {
        slide.speed += error;
    }
    batch.course =
        outside.mul_add(per_mass, Vector::splat(batch.simd, model.gravity)).mul_add(model.dt, velocity + error);
    batch.was_flying = support.above(0.0).select(0.0, 1.0);
}
