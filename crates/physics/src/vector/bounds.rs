//! An axis-aligned box in the world, for each lane.

use fearless_simd::Simd;
use glam::Vec3;

use super::{Mask, Vector};

#[derive(Clone, Copy)]
pub struct Bounds<S: Simd> {
    pub low: Vector<S>,
    pub high: Vector<S>,
}

impl<S: Simd> Bounds<S> {
    #[inline(always)]
    pub fn splat(simd: S, [low, high]: [Vec3; 2]) -> Self {
        Self { low: Vector::splat(simd, low), high: Vector::splat(simd, high) }
    }

    #[inline(always)]
    pub fn around(centre: Vector<S>, radius: f32) -> Self {
        let reach = Vector::splat(centre.x.simd(), Vec3::splat(radius));
        Self { low: centre - reach, high: centre + reach }
    }

    pub fn set_lane(&mut self, lane: usize, [low, high]: [Vec3; 2]) {
        self.low.set_lane(lane, low);
        self.high.set_lane(lane, high);
    }

    #[inline(always)]
    pub fn join(&self, other: &Self) -> Self {
        let (a, b, c, d) = (self.low, self.high, other.low, other.high);
        Self {
            low: Vector::new(a.x.min(c.x), a.y.min(c.y), a.z.min(c.z)),
            high: Vector::new(b.x.max(d.x), b.y.max(d.y), b.z.max(d.z)),
        }
    }

    #[inline(always)]
    pub fn meets(&self, Self { low, high }: &Self) -> Mask<S> {
        let (a, b) = (self.low, self.high);
        (a.x.below(high.x) & b.x.above(low.x))
            & (a.y.below(high.y) & b.y.above(low.y))
            & (a.z.below(high.z) & b.z.above(low.z))
    }
}
