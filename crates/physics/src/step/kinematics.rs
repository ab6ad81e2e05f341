//! From the root outwards: where each link is, how it moves, and what its own mass asks for.

use std::f32::consts::{PI, TAU};

use fearless_simd::Simd;
use glam::Vec3;

use super::state::{Batch, Dof};
use crate::Model;
use crate::model::skeleton::Drive;
use crate::vector::{Real, Rotation, Sample, Spatial, SpatialInertia, Vector};

/// A frame's velocity, and its acceleration while no degree of freedom accelerates.
struct Motion<S: Simd> {
    velocity: Spatial<S>,
    drift: Spatial<S>,
}

impl Drive {
    #[inline(always)]
    pub fn at<S: Simd>(&self, position: Real<S>) -> Sample<S> {
        match &self.curve {
            Some(curve) => curve.at(position),
            None => Sample { value: position, slope: position.all(1.0), bend: position.all(0.0) },
        }
    }
}

/// A slide or turn of amount f(q) along an axis has the velocity `axis · f' u`. That changes by `axis · f'' u²`,
/// and as the axis is carried along by the frame before it.
impl<S: Simd> Motion<S> {
    #[inline(always)]
    fn slide(&mut self, direction: Vector<S>, drive: &Drive, amount: &Sample<S>, dof: &mut Dof<S>) {
        let linear = direction * amount.slope;
        let (velocity, curving) =
            (linear * dof.speed, direction.mul_add(amount.bend * dof.speed * dof.speed, self.drift.linear));
        self.drift.linear = self.velocity.angular.cross_add(velocity, curving);
        self.velocity.linear += velocity;
        dof.add_axis(drive, Spatial { linear, ..Spatial::zero(dof.speed.simd()) });
    }

    #[inline(always)]
    fn turn(&mut self, mut axis: Spatial<S>, drive: &Drive, dof: &mut Dof<S>) {
        if let Some(curve) = &drive.curve {
            let amount = curve.at(dof.position);
            self.drift = axis.mul_add(amount.bend * dof.speed * dof.speed, self.drift);
            axis = axis * amount.slope;
        }
        dof.add_axis(drive, axis);
        self.add(axis * dof.speed);
    }

    #[inline(always)]
    fn add(&mut self, velocity: Spatial<S>) {
        self.drift = self.velocity.cross_add(&velocity, self.drift);
        self.velocity += velocity;
    }
}

impl<S: Simd> Dof<S> {
    #[inline(always)]
    fn add_axis(&mut self, drive: &Drive, axis: Spatial<S>) {
        self.axis = if drive.is_shared { self.axis + axis } else { axis };
    }
}

#[inline(always)]
pub fn move_links<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let zero = Vector::splat(batch.simd, Vec3::ZERO);
    batch.links[0].position = zero;
    if model.needs_ball_angles {
        derive_ball_angles(batch, model);
    }
    for turn in model.skeleton.links.iter().flat_map(|link| &link.turns) {
        let dof = &mut batch.dofs[turn.drive.dof];
        (dof.sin, dof.cos) = dof.position.sin_cos();
    }
    for (index, link) in model.skeleton.links.iter().enumerate().skip(1) {
        let parent = &batch.links[link.parent];
        let mut motion = Motion { velocity: parent.velocity, drift: parent.drift };
        let (mut rotation, mut position) = (parent.rotation, parent.place(link.offset));
        for slide in &link.slides {
            let dof = &mut batch.dofs[slide.drive.dof];
            let (amount, direction) = (slide.drive.at(dof.position), rotation.turn_fixed(slide.direction));
            position = direction.mul_add(amount.value, position);
            motion.slide(direction, &slide.drive, &amount, dof);
        }
        if index == 1 {
            (batch.origin, batch.links[0].position, position) = (position, -position, zero);
        }
        for turn in &link.turns {
            if let Some(before) = &turn.before {
                rotation = rotation.then_fixed(before);
            }
            let dof = &mut batch.dofs[turn.drive.dof];
            let (sin, cos) = match &turn.drive.curve {
                Some(curve) => curve.at(dof.position).value.sin_cos(),
                None => (dof.sin, dof.cos),
            };
            rotation = rotation.then_about_z(sin, cos);
            motion.turn(Spatial::spin_about(position, rotation.z), &turn.drive, dof);
        }
        let state = &mut batch.links[index];
        if let Some(ball) = &link.ball {
            if let Some(before) = &ball.before {
                rotation = rotation.then_fixed(before);
            }
            let mut spin = zero;
            for (dof, axis) in batch.dofs[ball.first_dof..].iter_mut().zip([rotation.x, rotation.y, rotation.z]) {
                dof.axis = Spatial::spin_about(position, axis);
                spin = axis.mul_add(dof.speed, spin);
            }
            motion.add(Spatial::spin_about(position, spin));
            rotation = rotation.then(&Rotation::from_quaternion(state.attitude.0, state.attitude.1));
        }
        (state.rotation, state.position, state.velocity, state.drift) =
            (rotation, position, motion.velocity, motion.drift);
    }
}

/// Starts each link's inertia with its own, and its force with its weight less what its drift takes,
/// by the equations of Newton and Euler at its centre of mass.
#[inline(always)]
pub fn weigh_links<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (zero, gravity) = (Vector::splat(batch.simd, Vec3::ZERO), Vector::splat(batch.simd, model.gravity));
    batch.momentum = zero;
    for (state, link) in batch.links.iter_mut().zip(&model.skeleton.links).skip(1) {
        let (centre, tensor, spin) =
            (state.place(link.centre), state.rotation.turn_tensor(&link.tensor), state.velocity.angular);
        let velocity = state.velocity.at(centre);
        batch.momentum = velocity.mul_add(link.mass, batch.momentum);
        let acceleration = spin.cross_add(velocity, state.drift.at(centre));
        let force = (gravity - acceleration) * link.mass;
        let torque = tensor.mul_add(state.drift.angular, spin.cross(tensor.mul_add(spin, zero)));
        state.force = Spatial { angular: centre.cross_add(force, -torque), linear: force };
        let mut inertia = SpatialInertia::new(tensor);
        inertia.add_point_mass(centre.x.all(link.mass), centre);
        (state.inertia, state.ground_force, state.rubbing) = (inertia, zero, zero.x);
    }
}

/// The body-fixed x, y and z angles of each spherical joint, as near as they can be to what they were.
#[inline(always)]
pub fn derive_ball_angles<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for (state, link) in batch.links.iter().zip(&model.skeleton.links) {
        let Some(ball) = &link.ball else { continue };
        let Rotation { x, y, z } = Rotation::from_quaternion(state.attitude.0, state.attitude.1);
        // The other two are read with the first undone, which stays exact at gimbal lock.
        let first = (-z.y).atan2(z.z);
        let (sin, cos) = first.sin_cos();
        let angles = [first, z.x.atan2(z.z * cos - z.y * sin), (x.y * cos + x.z * sin).atan2(y.y * cos + y.z * sin)];
        // A second set of angles gives the same attitude.
        let (dofs, mut choices) = (
            &mut batch.dofs[ball.first_dof..ball.first_dof + 3],
            [angles, [angles[0] + PI, -angles[1] + PI, angles[2] + PI]],
        );
        let mut misses = [first.all(0.0); 2];
        for (angles, miss) in choices.iter_mut().zip(&mut misses) {
            for (angle, dof) in angles.iter_mut().zip(&*dofs) {
                *angle = ((dof.position - *angle) / TAU).round().mul_add(TAU, *angle);
                *miss += (dof.position - *angle).abs();
            }
        }
        for (index, dof) in dofs.iter_mut().enumerate() {
            dof.position = misses[1].below(misses[0]).select(choices[1][index], choices[0][index]);
        }
    }
}
