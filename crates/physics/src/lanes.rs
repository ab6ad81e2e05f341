//! One number for each of a set of worlds: the form in which values enter and leave the engine.
//!
//! These are plain arrays with plain arithmetic, which every processor rounds alike.

use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub};

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How many worlds step together.
pub const LANES: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

/// A vector for each world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lanes3 {
    pub x: Lanes,
    pub y: Lanes,
    pub z: Lanes,
}

impl Lanes {
    pub const ZERO: Self = Self::splat(0.0);

    #[inline]
    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        self.zip(self, |value, _| change(value))
    }

    #[inline]
    pub fn zip(mut self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }

    /// NaN becomes `low`.
    #[inline]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.map(|value| if value > low { value } else { low }).map(|value| if value < high { value } else { high })
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Lanes {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }

        impl $operator<f32> for Lanes {
            type Output = Self;
            #[inline]
            fn $method(self, other: f32) -> Self {
                self.map(|value| value.$method(other))
            }
        }
    )+};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for Lanes {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Lanes {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

impl Index<usize> for Lanes {
    type Output = f32;
    #[inline]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline]
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0[lane]
    }
}

impl Lanes3 {
    #[inline]
    pub fn dot(&self, other: &Self) -> Lanes {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        (self.x[lane], self.y[lane], self.z[lane]) = value.into();
    }
}

/// Puts one world's values into a list of lanes from `first` on, which it lengthens if need be.
pub fn scatter(lanes: &mut Vec<Lanes>, first: usize, world: usize, values: impl IntoIterator<Item = f32>) {
    for (index, value) in (first..).zip(values) {
        lanes.resize(lanes.len().max(index + 1), Lanes::ZERO);
        lanes[index][world] = value;
    }
}
