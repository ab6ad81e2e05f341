//! Where each sphere and shaft would be if the ground were rigid, after the god-object of Zilles and Salisbury (1995).
//!
//! Pieces of terrain overlap each other and the floor, and each presses only for the depth that those before it have
//! not answered. And what sinks deep into a piece, or right through it, is pressed back the way that it came.

use fearless_simd::Simd;
use glam::Vec3;

use super::contact::Touch;
use super::state::Batch;
use crate::Model;
use crate::model::contact::Shaft;
use crate::vector::{Real, Vector};

#[derive(Clone, Copy)]
pub struct Proxy<S: Simd> {
    /// A sphere's centre, in the world.
    pub centre: Vector<S>,
    /// What would take it out of all that has pressed on it so far. A shaft's is on top of its ends'.
    pub lift: Vector<S>,
    /// How far along a shaft that is, from 0 to 1.
    share: Real<S>,
    /// These two are from a step ago. Just after it is placed, the centre is NaN.
    pub last_centre: Vector<S>,
    pub last_lift: Vector<S>,
}

#[inline(always)]
pub fn lift_off_floor<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (spheres, shafts) = batch.proxies.split_at_mut(model.contacts.spheres.len());
    for (sphere, proxy) in model.contacts.spheres.iter().zip(spheres) {
        let normal = Vector::splat(batch.simd, sphere.floor_normal);
        proxy.centre = batch.links[sphere.surface.link].place(sphere.centre) + batch.origin;
        proxy.lift = normal * (-normal.dot(proxy.centre) + (sphere.floor_height + sphere.surface.radius)).max(0.0);
    }
    for proxy in shafts {
        proxy.lift = Vector::splat(batch.simd, Vec3::ZERO);
    }
}

/// So far along the way from one to the other.
#[inline(always)]
pub fn between<S: Simd>([from, to]: [Vector<S>; 2], share: Real<S>) -> Vector<S> {
    (to - from).mul_add(share, from)
}

impl<S: Simd> Proxy<S> {
    pub fn new(simd: S) -> Self {
        let zero = Vector::splat(simd, Vec3::ZERO);
        Self { centre: zero, lift: zero, share: zero.x, last_centre: zero, last_lift: zero }
    }

    pub fn forget(&mut self, lane: usize) {
        self.last_centre.set_lane(lane, Vec3::NAN);
        self.last_lift.set_lane(lane, Vec3::ZERO);
    }

    #[inline(always)]
    pub fn remember(&mut self) {
        (self.last_centre, self.last_lift) = (self.centre, self.lift);
    }

    /// Where a sphere was last clear of everything.
    #[inline(always)]
    pub fn last_clear(&self) -> Vector<S> {
        self.last_centre + self.last_lift
    }

    /// Lifts a sphere out of what it touches, and returns how much of that depth was answered already.
    #[inline(always)]
    pub fn lift_sphere(&mut self, touch: &Touch<S>) -> Real<S> {
        let answered = self.lift.dot(touch.normal);
        let is_deeper = touch.depth.above(answered.max(0.0));
        self.lift = Vector::select(is_deeper, touch.normal.mul_add(touch.depth - answered, self.lift), self.lift);
        answered
    }

    /// The same for a shaft, `share` of the way between ends that have these lifts. Its own lift counts only if that
    /// is from the same place.
    #[inline(always)]
    pub fn lift_shaft(&mut self, shaft: &Shaft, ends: [Vector<S>; 2], share: Real<S>, touch: &Touch<S>) -> Real<S> {
        let is_same_place = (share - self.share).abs().below(shaft.stoutness);
        let own = Vector::select(is_same_place, self.lift, Vector::splat(share.simd(), Vec3::ZERO));
        let answered = (between(ends, share) + own).dot(touch.normal);
        let is_deeper = touch.depth.above(answered.max(0.0));
        self.lift = Vector::select(is_deeper, touch.normal.mul_add(touch.depth - answered, own), self.lift);
        self.share = is_deeper.select(share, self.share);
        answered
    }
}
