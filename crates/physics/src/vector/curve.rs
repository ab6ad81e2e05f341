//! A piecewise cubic, where each lane may be on another piece.

use fearless_simd::Simd;
use sinew_model::Curve;

use super::Real;

/// Each piece is its start, then its coefficients from the lowest power.
pub struct Cubics(Vec<[f32; 5]>);

pub struct Sample<S: Simd> {
    pub value: Real<S>,
    pub slope: Real<S>,
    pub bend: Real<S>,
}

impl Cubics {
    pub fn new(curve: &Curve) -> Self {
        let pieces = curve.pieces().iter().map(|piece| {
            let [a, b, c, d] = piece.coefficients;
            [piece.start, a, b, c, d].map(|value| value as f32)
        });
        Self(pieces.collect())
    }

    pub fn pieces(&self) -> &[[f32; 5]] {
        &self.0
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, x: Real<S>) -> Sample<S> {
        let [start, a, b, c, d] = self.0[0];
        let mut chosen = [x.all(start), x.all(a), x.all(b), x.all(c), x.all(d)];
        for piece in &self.0[1..] {
            let is_on = x.above(piece[0]);
            for i in 0..5 {
                chosen[i] = is_on.select(piece[i], chosen[i]);
            }
        }
        let [start, a, b, c, d] = chosen;
        let t = x - start;
        let cubic = d * t;
        Sample {
            value: (cubic + c).mul_add(t, b).mul_add(t, a),
            slope: cubic.mul_add(3.0, c + c).mul_add(t, b),
            bend: cubic.mul_add(6.0, c + c),
        }
    }
}
