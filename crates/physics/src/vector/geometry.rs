//! Vectors, rotations and symmetric matrices in three dimensions.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use fearless_simd::Simd;
use glam::{Mat3, Vec3};

use super::{Mask, Operand, Real};
use crate::Lanes3;

#[derive(Clone, Copy)]
pub struct Vector<S: Simd> {
    pub x: Real<S>,
    pub y: Real<S>,
    pub z: Real<S>,
}

/// The three axes of a frame.
#[derive(Clone, Copy)]
pub struct Rotation<S: Simd> {
    pub x: Vector<S>,
    pub y: Vector<S>,
    pub z: Vector<S>,
}

#[derive(Clone, Copy)]
pub struct Symmetric<S: Simd> {
    /// xx, yy and zz.
    pub diagonal: Vector<S>,
    /// yz, zx and xy: each entry is the one that lacks that axis.
    pub off: Vector<S>,
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn new(x: Real<S>, y: Real<S>, z: Real<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: Vec3) -> Self {
        Self::new(value.x.spread(simd), value.y.spread(simd), value.z.spread(simd))
    }

    #[inline(always)]
    pub fn load(simd: S, lanes: &Lanes3, first: usize) -> Self {
        Self::new(
            Real::load(simd, &lanes.x, first),
            Real::load(simd, &lanes.y, first),
            Real::load(simd, &lanes.z, first),
        )
    }

    #[inline(always)]
    pub fn store(self, lanes: &mut Lanes3, first: usize) {
        self.x.store(&mut lanes.x, first);
        self.y.store(&mut lanes.y, first);
        self.z.store(&mut lanes.z, first);
    }

    pub fn lane(mut self, lane: usize) -> Vec3 {
        Vec3::new(self.x.lanes()[lane], self.y.lanes()[lane], self.z.lanes()[lane])
    }

    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        (self.x.lanes()[lane], self.y.lanes()[lane], self.z.lanes()[lane]) = value.into();
    }

    /// `self · factor + addend`
    #[inline(always)]
    pub fn mul_add(self, factor: impl Operand<S>, addend: Self) -> Self {
        Self::new(self.x.mul_add(factor, addend.x), self.y.mul_add(factor, addend.y), self.z.mul_add(factor, addend.z))
    }

    /// Component by component.
    #[inline(always)]
    pub fn times_add(self, factors: Self, addend: Self) -> Self {
        Self::new(
            self.x.mul_add(factors.x, addend.x),
            self.y.mul_add(factors.y, addend.y),
            self.z.mul_add(factors.z, addend.z),
        )
    }

    #[inline(always)]
    pub fn yzx(self) -> Self {
        Self::new(self.y, self.z, self.x)
    }

    #[inline(always)]
    pub fn zxy(self) -> Self {
        Self::new(self.z, self.x, self.y)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Real<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn length(self) -> Real<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let back = Self::new(self.z * other.y, self.x * other.z, self.y * other.x);
        self.yzx().times_add(other.zxy(), -back)
    }

    /// `self × other + addend`
    #[inline(always)]
    pub fn cross_add(self, other: Self, addend: Self) -> Self {
        self.yzx().times_add(other.zxy(), (-self.zxy()).times_add(other.yzx(), addend))
    }

    /// What is left without the part along a unit vector.
    #[inline(always)]
    pub fn across(self, unit: Self) -> Self {
        unit.mul_add(-self.dot(unit), self)
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd, T: Operand<S>> Mul<T> for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<S: Simd> AddAssign for Vector<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Rotation<S> {
    pub fn identity(simd: S) -> Self {
        Self { x: Vector::splat(simd, Vec3::X), y: Vector::splat(simd, Vec3::Y), z: Vector::splat(simd, Vec3::Z) }
    }

    /// From the unit quaternion with scalar part `w` and vector part `v`.
    #[inline(always)]
    pub fn from_quaternion(w: Real<S>, v: Vector<S>) -> Self {
        let (twice, along) = (v + v, (w + w).mul_add(w, -1.0));
        let spin = twice * w;
        Self {
            x: twice.mul_add(v.x, Vector::new(along, spin.z, -spin.y)),
            y: twice.mul_add(v.y, Vector::new(-spin.z, along, spin.x)),
            z: twice.mul_add(v.z, Vector::new(spin.y, -spin.x, along)),
        }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let Self { x, y, z } = self;
        Self { x: Vector::new(x.x, y.x, z.x), y: Vector::new(x.y, y.y, z.y), z: Vector::new(x.z, y.z, z.z) }
    }

    #[inline(always)]
    pub fn turn(&self, local: Vector<S>) -> Vector<S> {
        self.x.mul_add(local.x, self.y.mul_add(local.y, self.z * local.z))
    }

    #[inline(always)]
    pub fn turn_fixed(&self, local: Vec3) -> Vector<S> {
        self.x.mul_add(local.x, self.y.mul_add(local.y, self.z * local.z))
    }

    /// Where a point of this frame is, if its origin is at `origin`.
    #[inline(always)]
    pub fn place(&self, origin: Vector<S>, local: Vec3) -> Vector<S> {
        self.x.mul_add(local.x, self.y.mul_add(local.y, self.z.mul_add(local.z, origin)))
    }

    #[inline(always)]
    pub fn then(&self, next: &Self) -> Self {
        Self { x: self.turn(next.x), y: self.turn(next.y), z: self.turn(next.z) }
    }

    #[inline(always)]
    pub fn then_fixed(&self, next: &Mat3) -> Self {
        Self { x: self.turn_fixed(next.x_axis), y: self.turn_fixed(next.y_axis), z: self.turn_fixed(next.z_axis) }
    }

    #[inline(always)]
    pub fn then_about_z(&self, sin: Real<S>, cos: Real<S>) -> Self {
        Self { x: self.x.mul_add(cos, self.y * sin), y: self.x.mul_add(-sin, self.y * cos), z: self.z }
    }

    /// `R · tensor · Rᵀ`
    #[inline(always)]
    pub fn turn_tensor(&self, tensor: &Mat3) -> Symmetric<S> {
        let half = self.then_fixed(tensor);
        let mut turned = Symmetric::zero(self.x.x.simd());
        turned.add_outer(half.x, self.x);
        turned.add_outer(half.y, self.y);
        turned.add_outer(half.z, self.z);
        turned
    }
}

impl<S: Simd> Symmetric<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { diagonal: Vector::splat(simd, Vec3::ZERO), off: Vector::splat(simd, Vec3::ZERO) }
    }

    /// `self · v + addend`
    #[inline(always)]
    pub fn mul_add(&self, v: Vector<S>, addend: Vector<S>) -> Vector<S> {
        self.diagonal.times_add(v, self.off.zxy().times_add(v.yzx(), self.off.yzx().times_add(v.zxy(), addend)))
    }

    /// Adds one triangle of `a · bᵀ`, so the sum of what is added must be symmetric.
    #[inline(always)]
    pub fn add_outer(&mut self, a: Vector<S>, b: Vector<S>) {
        self.diagonal = a.times_add(b, self.diagonal);
        self.off = a.yzx().times_add(b.zxy(), self.off);
    }

    #[inline(always)]
    pub fn add_identity(&mut self, scale: Real<S>) {
        self.diagonal += Vector::new(scale, scale, scale);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.diagonal += other.diagonal;
        self.off += other.off;
    }
}
