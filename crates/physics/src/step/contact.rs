//! Contact by Hunt and Crossley's law or an elastic foundation, with friction, and the floor that it is most often used against.

use fearless_simd::Simd;
use glam::Vec3;

use super::state::{Batch, Grip, Link};
use crate::Model;
use crate::model::contact::Surface;
use crate::vector::{Real, Spatial, Vector};

/// A sphere against the terrain. It touches in the lanes where its depth is positive.
pub struct Touch<S: Simd> {
    pub centre: Vector<S>,
    pub normal: Vector<S>,
    pub depth: Real<S>,
}

#[inline(always)]
pub fn press_on_floor<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    for grip in &mut batch.grips {
        grip.next = Vector::splat(batch.simd, Vec3::ZERO);
    }
    for (sphere, grip) in model.contacts.spheres.iter().zip(&mut batch.grips) {
        let link = &mut batch.links[sphere.surface.link];
        let (centre, normal) = (link.place(sphere.centre), Vector::splat(batch.simd, sphere.floor_normal));
        let depth = -normal.dot(centre + batch.origin) + (sphere.floor_height + sphere.surface.radius);
        press(link, grip, &sphere.surface, Touch { centre, normal, depth }, None, model.dt);
    }
}

/// Each sphere of a pair takes the other as ground that moves. The tree's solve has no place for a term between two
/// links, so each is implicit on its own link, over two steps to make up for the other's.
#[inline(always)]
pub fn press_pairs<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let zero = Vector::splat(batch.simd, Vec3::ZERO);
    for [(first, from), (second, to)] in &model.contacts.pairs {
        let centres = [batch.links[first.link].place(*from), batch.links[second.link].place(*to)];
        let distance = (centres[0] - centres[1]).length().max(1e-9);
        let (normal, depth) =
            ((centres[0] - centres[1]) * distance.recip(), -distance + (first.radius + second.radius));
        if !depth.above(0.0).any() {
            continue;
        }
        let point = normal.mul_add(depth.mul_add(0.5, -first.radius), centres[0]);
        for (own, other, centre, normal) in [(first, second, centres[0], normal), (second, first, centres[1], -normal)]
        {
            let mut link = batch.links[own.link];
            link.velocity.linear = link.velocity.linear - batch.links[other.link].velocity.at(point);
            let mut grip = Grip { now: zero, next: zero };
            press(&mut link, &mut grip, own, Touch { centre, normal, depth }, None, 2.0 * model.dt);
            (batch.links[own.link].force, batch.links[own.link].inertia) = (link.force, link.inertia);
        }
    }
}

/// The force is `elastic · n - D · v`, where `v` is the contact point's velocity. Along the normal D is the
/// dissipation. Across it D is friction over slip, a secant taken at the present slip.
///
/// D is far too stiff to be explicit, so `v` is taken at the end of the step: `v + dt · J · a`, for the link's
/// acceleration `a`. Moved to the other side of `I · a = f`, that adds `dt · Jᵀ D J` to the link's inertia.
///
/// It gives only the force beyond that of the depth that other ground has `answered`.
#[inline(always)]
pub fn press<S: Simd>(
    link: &mut Link<S>,
    grip: &mut Grip<S>,
    surface: &Surface,
    Touch { centre, normal, depth }: Touch<S>,
    answered: Option<Real<S>>,
    dt: f32,
) {
    let is_touching = match answered {
        Some(answered) => depth.above(answered.max(0.0)),
        None => depth.above(0.0),
    };
    if !is_touching.any() {
        return;
    }
    let depth = depth.clamp(0.0, surface.max_depth);
    let point = normal.mul_add(depth.mul_add(0.5, -surface.radius), centre);
    let velocity = link.velocity.at(point);
    let rising = velocity.dot(normal);
    let sliding = normal.mul_add(-rising, velocity);

    // Ground that is left faster than it springs back does not pull.
    let firmness = rising.mul_add(-surface.dissipation, 1.0);
    let is_pressed = is_touching & firmness.above(0.0);
    let mut secant_stiffness = is_pressed.select(surface.secant_stiffness(depth), 0.0);
    let mut elastic = secant_stiffness * depth;
    if let Some(answered) = answered {
        let answered = is_pressed.select(answered.clamp(0.0, depth), 0.0);
        let taken = surface.secant_stiffness(answered);
        (secant_stiffness, elastic) = (secant_stiffness - taken, elastic - taken * answered);
    }
    let (load, damping) = (elastic * firmness, elastic * surface.dissipation);

    let crept = grip.now.across(normal);
    let slip = sliding + crept;
    let slip_squared = slip.dot(slip);
    let mut friction = depth.all(surface.dynamic_friction);
    if surface.stiction != 0.0 {
        friction += depth.all(surface.stiction)
            / slip_squared.mul_add(1.0 / (surface.transition_speed * surface.transition_speed), 1.0);
    }
    let drag = load * (friction / slip_squared.sqrt().max(surface.transition_speed) + surface.viscous_friction);
    if surface.grip_rate > 0.0 {
        let next = sliding.mul_add(surface.grip_rate * dt, crept);
        let held = next * (depth.all(surface.transition_speed) / next.length().max(surface.transition_speed));
        grip.next = Vector::select(is_pressed, held, grip.next);
    }

    // D = drag · identity + (damping - drag) · n nᵀ. The velocity also changes by the link's drift,
    // and because the contact point travels with the sphere's centre.
    let force = normal.mul_add(load, slip * -drag);
    let change = link.velocity.angular.cross_add(link.velocity.at(centre), link.drift.at(point)) * dt;
    let correction = normal.mul_add(change.dot(normal) * (drag - damping), change * -drag);
    link.ground_force += force;
    link.rubbing += drag * slip.dot(sliding);
    link.force += Spatial::force_at(point, force + correction);
    link.inertia.add_point_mass(drag * dt, point);
    // The spring adds dt² · k / 4, as at the joints, with k = 1.5 · secant_stiffness, or near enough.
    let along = Spatial::force_at(point, normal);
    link.inertia.add_outer(&(along * (secant_stiffness.mul_add(0.375 * dt, damping - drag) * dt)), &along);
}

impl Surface {
    #[inline(always)]
    fn secant_stiffness<S: Simd>(&self, depth: Real<S>) -> Real<S> {
        (if self.is_foundation { depth } else { depth.sqrt() }) * self.stiffness
    }
}
