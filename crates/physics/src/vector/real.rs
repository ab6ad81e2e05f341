//! A number and a truth value in each lane.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

use fearless_simd::prelude::*;

use crate::Lanes;

#[derive(Clone, Copy)]
pub struct Real<S: Simd>(pub(super) S::f32s);

#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(S::mask32s);

/// A [`Real`], or an `f32` that all lanes share.
pub trait Operand<S: Simd>: Copy {
    fn spread(self, simd: S) -> Real<S>;
}

impl<S: Simd> Operand<S> for Real<S> {
    #[inline(always)]
    fn spread(self, _: S) -> Self {
        self
    }
}

impl<S: Simd> Operand<S> for f32 {
    #[inline(always)]
    fn spread(self, simd: S) -> Real<S> {
        Real(S::f32s::splat(simd, self))
    }
}

impl<S: Simd> Real<S> {
    pub const WIDTH: usize = <S::f32s as SimdBase<S>>::LEN;

    #[inline(always)]
    pub fn load(simd: S, lanes: &Lanes, first: usize) -> Self {
        Self(S::f32s::from_slice(simd, &lanes.0[first..first + Self::WIDTH]))
    }

    #[inline(always)]
    pub fn store(self, lanes: &mut Lanes, first: usize) {
        self.0.store_slice(&mut lanes.0[first..first + Self::WIDTH]);
    }

    #[inline(always)]
    pub fn lanes(&mut self) -> &mut [f32] {
        self.0.as_mut_slice()
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.token()
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn all(self, value: impl Operand<S>) -> Self {
        value.spread(self.simd())
    }

    /// `self · factor + addend`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: impl Operand<S>, addend: impl Operand<S>) -> Self {
        let (factor, addend) = (self.all(factor).0, self.all(addend).0);
        if self.simd().level().is_fallback() {
            self.mul_add_by_lane(factor, addend)
        } else {
            Self(self.0.mul_add(factor, addend))
        }
    }

    /// Out of line, or the scalar engine would take longer to compile than all the rest.
    #[inline(never)]
    fn mul_add_by_lane(self, factor: S::f32s, addend: S::f32s) -> Self {
        Self(S::f32s::from_fn(self.simd(), |lane| self.0[lane].mul_add(factor[lane], addend[lane])))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        self.all(1.0) / self
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// The entries of a table at each offset from these indices. A NaN reads some entry or other.
    #[inline(always)]
    pub fn look_up<const N: usize>(self, table: &[f32], offsets: [usize; N]) -> [Self; N] {
        let (indices, last) = (self.0.to_int::<S::i32s>(), table.len() - 1 - offsets[N - 1]);
        let mut found = [self; N];
        for (lane, &index) in indices.as_slice().iter().enumerate() {
            for (entry, offset) in found.iter_mut().zip(offsets) {
                entry.lanes()[lane] = table[last.min(index as usize) + offset];
            }
        }
        found
    }

    #[inline(always)]
    pub fn above(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_gt(self.all(other).0))
    }

    #[inline(always)]
    pub fn below(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_lt(self.all(other).0))
    }

    /// Spelt as a select, because processors' own `max` differ on NaN. A NaN in `self` stays.
    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        self.below(other).select(other, self)
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<S>) -> Self {
        self.above(other).select(other, self)
    }

    #[inline(always)]
    pub fn clamp(self, low: impl Operand<S>, high: impl Operand<S>) -> Self {
        self.max(low).min(high)
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn select(self, yes: impl Operand<S>, no: impl Operand<S>) -> Real<S> {
        let simd = self.0.token();
        Real(self.0.select(yes.spread(simd).0, no.spread(simd).0))
    }

    /// Only for skipping work that would add zero to every lane.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// Those in which it is true, for rare work that is done one world at a time.
    #[inline(always)]
    pub fn true_lanes(self) -> impl Iterator<Item = usize> {
        let mut ones = self.select(1.0, 0.0);
        (0..Real::<S>::WIDTH).filter(move |&lane| ones.lanes()[lane] > 0.0)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd, T: Operand<S>> $operator<T> for Real<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(self.all(other).0))
            }
        }
    )+};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, T: Operand<S>> AddAssign<T> for Real<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<S: Simd, T: Operand<S>> SubAssign<T> for Real<S> {
    #[inline(always)]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl<S: Simd> Neg for Real<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> BitAnd for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> BitOr for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
