//! Six-dimensional vectors and inertias, after Featherstone (2008), all in world axes about one origin.

use std::ops::{Add, AddAssign, Mul, Sub};

use fearless_simd::Simd;
use glam::Vec3;

use super::{Operand, Real, Rotation, Symmetric, Vector};

/// A motion (spin, and velocity at the origin) or a force (torque about the origin, and force).
#[derive(Clone, Copy)]
pub struct Spatial<S: Simd> {
    pub angular: Vector<S>,
    pub linear: Vector<S>,
}

/// The symmetric 6 × 6 matrix from acceleration to force.
#[derive(Clone, Copy)]
pub struct SpatialInertia<S: Simd> {
    pub angular: Symmetric<S>,
    /// Torque for linear acceleration along each axis.
    mixed: Rotation<S>,
    linear: Symmetric<S>,
}

impl<S: Simd> Spatial<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { angular: Vector::splat(simd, Vec3::ZERO), linear: Vector::splat(simd, Vec3::ZERO) }
    }

    #[inline(always)]
    pub fn spin_about(point: Vector<S>, spin: Vector<S>) -> Self {
        Self { angular: spin, linear: point.cross(spin) }
    }

    #[inline(always)]
    pub fn force_at(point: Vector<S>, force: Vector<S>) -> Self {
        Self { angular: point.cross(force), linear: force }
    }

    /// The linear part of a motion at another point.
    #[inline(always)]
    pub fn at(&self, point: Vector<S>) -> Vector<S> {
        self.angular.cross_add(point, self.linear)
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> Real<S> {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    /// `self · factor + addend`
    #[inline(always)]
    pub fn mul_add(&self, factor: impl Operand<S>, addend: Self) -> Self {
        Self {
            angular: self.angular.mul_add(factor, addend.angular),
            linear: self.linear.mul_add(factor, addend.linear),
        }
    }

    /// `self × other + addend`: how fast the motion `other` changes when carried along by `self`.
    #[inline(always)]
    pub fn cross_add(&self, other: &Self, addend: Self) -> Self {
        let linear = self.angular.cross_add(other.linear, self.linear.cross_add(other.angular, addend.linear));
        Self { angular: self.angular.cross_add(other.angular, addend.angular), linear }
    }
}

impl<S: Simd> Add for Spatial<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }
}

impl<S: Simd> Sub for Spatial<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { angular: self.angular - other.angular, linear: self.linear - other.linear }
    }
}

impl<S: Simd> AddAssign for Spatial<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd, T: Operand<S>> Mul<T> for Spatial<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self { angular: self.angular * factor, linear: self.linear * factor }
    }
}

impl<S: Simd> SpatialInertia<S> {
    /// With no mass yet: only the tensor about the centre of mass.
    #[inline(always)]
    pub fn new(angular: Symmetric<S>) -> Self {
        let linear = Symmetric::zero(angular.off.x.simd());
        Self { angular, mixed: Rotation { x: linear.off, y: linear.off, z: linear.off }, linear }
    }

    #[inline(always)]
    pub fn add_point_mass(&mut self, mass: Real<S>, point: Vector<S>) {
        let moment = point * mass;
        self.angular.add_outer(-moment, point);
        self.angular.add_identity(moment.dot(point));
        self.mixed.x.y += moment.z;
        self.mixed.x.z -= moment.y;
        self.mixed.y.z += moment.x;
        self.mixed.y.x -= moment.z;
        self.mixed.z.x += moment.y;
        self.mixed.z.y -= moment.x;
        self.linear.add_identity(mass);
    }

    /// Adds `a · bᵀ`, for parallel `a` and `b`.
    #[inline(always)]
    pub fn add_outer(&mut self, a: &Spatial<S>, b: &Spatial<S>) {
        self.angular.add_outer(a.angular, b.angular);
        self.mixed.x = a.angular.mul_add(b.linear.x, self.mixed.x);
        self.mixed.y = a.angular.mul_add(b.linear.y, self.mixed.y);
        self.mixed.z = a.angular.mul_add(b.linear.z, self.mixed.z);
        self.linear.add_outer(a.linear, b.linear);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.angular.add(&other.angular);
        self.mixed.x += other.mixed.x;
        self.mixed.y += other.mixed.y;
        self.mixed.z += other.mixed.z;
        self.linear.add(&other.linear);
    }

    #[inline(always)]
    pub fn times(&self, motion: &Spatial<S>) -> Spatial<S> {
        let Self { angular, mixed, linear } = self;
        let from_spin =
            Vector::new(mixed.x.dot(motion.angular), mixed.y.dot(motion.angular), mixed.z.dot(motion.angular));
        Spatial {
            angular: angular.mul_add(motion.angular, mixed.turn(motion.linear)),
            linear: linear.mul_add(motion.linear, from_spin),
        }
    }
}
