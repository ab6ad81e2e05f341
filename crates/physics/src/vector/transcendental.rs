//! Taylor series on a reduced argument, good to about the last bit of an `f32` (`exp` to 3 parts in a million).

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

use fearless_simd::prelude::*;

use super::Real;

/// Adding 1.5 · 2²³ rounds to a whole number, and leaves that number in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;
/// What `PI` lacks of π.
const PI_REMAINDER: f32 = (std::f64::consts::PI - PI as f64) as f32;

impl<S: Simd> Real<S> {
    /// Highest power first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.all(coefficients[0]);
        for &coefficient in &coefficients[1..] {
            sum = sum.mul_add(self, coefficient);
        }
        sum
    }

    #[inline(always)]
    pub fn round(self) -> Self {
        self + ROUNDER - ROUNDER
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (Self, Self) {
        let rounded = self.mul_add(1.0 / PI, ROUNDER);
        let half_turns = rounded - ROUNDER;
        let x = half_turns.mul_add(-PI_REMAINDER, half_turns.mul_add(-PI, self));
        let x2 = x * x;
        let sin =
            x * x2.polynomial([-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0]);
        let cos = x2.polynomial([
            1.0 / 479_001_600.0,
            -1.0 / 3_628_800.0,
            1.0 / 40_320.0,
            -1.0 / 720.0,
            1.0 / 24.0,
            -0.5,
            1.0,
        ]);
        let sign = rounded.0.to_bits() << 31;
        (Self(S::f32s::from_bits(sin.0.to_bits() ^ sign)), Self(S::f32s::from_bits(cos.0.to_bits() ^ sign)))
    }

    /// For arguments within ±80.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let rounded = self.mul_add(LOG2_E, ROUNDER);
        let x = (rounded - ROUNDER).mul_add(-LN_2, self);
        let near_one = x.polynomial([1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
        Self(S::f32s::from_bits(near_one.0.to_bits() + (rounded.0.to_bits() << 23)))
    }

    #[inline(always)]
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (self.abs(), x.abs());
        let tangent = rise.min(run) / rise.max(run).max(1e-30);
        let is_past_eighth = tangent.above(SQRT_2 - 1.0);
        let t = is_past_eighth.select((tangent - 1.0) / (tangent + 1.0), tangent);
        let series =
            (t * t).polynomial([-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0]);
        let octant = t.mul_add(series, is_past_eighth.select(FRAC_PI_4, 0.0));
        let quadrant = rise.above(run).select(-octant + FRAC_PI_2, octant);
        let half = x.below(0.0).select(-quadrant + PI, quadrant);
        self.below(0.0).select(-half, half)
    }
}

#[cfg(test)]
mod tests {
    use crate::vector::Operand;

    #[test]
    fn the_polynomials_agree_with_the_standard_library() {
        for x in (-2000..2000).map(|i| i as f32 * 0.0317) {
            let real = x.spread(fearless_simd::Fallback::new());
            let (mut sin, mut cos) = real.sin_cos();
            assert!((sin.lanes()[0] - x.sin()).abs() < 3e-7 && (cos.lanes()[0] - x.cos()).abs() < 3e-7, "at {x}");
            assert!((real.exp().lanes()[0] / x.exp() - 1.0).abs() < 4e-6, "at {x}");
            assert!((sin.atan2(cos).lanes()[0] - x.sin().atan2(x.cos())).abs() < 1e-6, "at {x}");
        }
    }
}
