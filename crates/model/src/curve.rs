//! Functions of one variable. Every kind that a body can hold becomes a piecewise cubic.

/// A cubic in `x - start`, lowest power first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Piece {
    pub start: f64,
    pub coefficients: [f64; 4],
}

/// Each piece holds from its start to the next one's. The first also holds for all x below it.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    pieces: Vec<Piece>,
}

impl Curve {
    pub fn cubic(coefficients: [f64; 4]) -> Self {
        Self { pieces: vec![Piece { start: 0.0, coefficients }] }
    }

    pub fn line(slope: f64, intercept: f64) -> Self {
        Self::cubic([intercept, slope, 0.0, 0.0])
    }

    pub fn identity() -> Self {
        Self::line(1.0, 0.0)
    }

    /// Straight lines through two or more points of rising x. The first and last carry on outwards.
    pub fn polyline(x: &[f64], y: &[f64]) -> Self {
        let piece =
            |i: usize| Piece { start: x[i], coefficients: [y[i], (y[i + 1] - y[i]) / (x[i + 1] - x[i]), 0.0, 0.0] };
        Self { pieces: (0..x.len() - 1).map(piece).collect() }
    }

    /// Cubics through knots `[x, y, slope]` of rising x, and straight lines beyond the ends.
    pub fn hermite(knots: &[[f64; 3]]) -> Self {
        let tangent = |[start, y, slope]: [f64; 3]| Piece { start, coefficients: [y, slope, 0.0, 0.0] };
        let between = knots.array_windows().map(|&[[x0, y0, m0], [x1, y1, m1]]| {
            let (width, chord) = (x1 - x0, (y1 - y0) / (x1 - x0));
            let (second, third) = ((3.0 * chord - 2.0 * m0 - m1) / width, (m0 + m1 - 2.0 * chord) / (width * width));
            Piece { start: x0, coefficients: [y0, m0, second, third] }
        });
        let pieces = [tangent(knots[0])].into_iter().chain(between).chain([tangent(knots[knots.len() - 1])]);
        Self { pieces: pieces.collect() }
    }

    /// OpenSim's `SimmSpline`, which is the spline of Forsythe, Malcolm and Moler (1977): at each end
    /// its third derivative is that of the cubic through the four nearest points.
    pub fn simm_spline(x: &[f64], y: &[f64]) -> Self {
        let n = x.len();
        if n == 2 {
            return Self::polyline(x, y);
        }
        let width: Vec<f64> = x.array_windows().map(|[a, b]| b - a).collect();
        let chord: Vec<f64> = (0..n - 1).map(|i| (y[i + 1] - y[i]) / width[i]).collect();
        let second = |i: usize| (chord[i + 1] - chord[i]) / (x[i + 2] - x[i]);
        let third = |i: usize| (second(i + 1) - second(i)) / (x[i + 3] - x[i]);
        let (first_jerk, last_jerk) = if n > 3 { (third(0), third(n - 4)) } else { (0.0, 0.0) };

        // A symmetric tridiagonal system for s = y''/6, with the widths beside the diagonal.
        let (mut diagonal, mut s): (Vec<f64>, Vec<f64>) = (0..n)
            .map(|i| match i {
                0 => (-width[0], width[0] * width[0] * first_jerk),
                _ if i == n - 1 => (-width[i - 1], -width[i - 1] * width[i - 1] * last_jerk),
                _ => (2.0 * (width[i - 1] + width[i]), chord[i] - chord[i - 1]),
            })
            .unzip();
        for i in 1..n {
            let factor = width[i - 1] / diagonal[i - 1];
            diagonal[i] -= factor * width[i - 1];
            s[i] -= factor * s[i - 1];
        }
        s[n - 1] /= diagonal[n - 1];
        for i in (0..n - 1).rev() {
            s[i] = (s[i] - width[i] * s[i + 1]) / diagonal[i];
        }
        let slope = |i: usize| match i {
            _ if i == n - 1 => chord[i - 1] + width[i - 1] * (s[i - 1] + 2.0 * s[i]),
            _ => chord[i] - width[i] * (s[i + 1] + 2.0 * s[i]),
        };
        Self::hermite(&(0..n).map(|i| [x[i], y[i], slope(i)]).collect::<Vec<_>>())
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        for piece in &mut self.pieces {
            piece.coefficients = piece.coefficients.map(|c| c * factor);
        }
        self
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn is_constant(&self) -> bool {
        self.pieces.iter().all(|piece| piece.coefficients[1..].iter().all(|c| c.abs() < 1e-12))
    }

    pub fn value(&self, x: f64) -> f64 {
        let (t, [a, b, c, d]) = self.local(x);
        a + t * (b + t * (c + t * d))
    }

    pub fn slope(&self, x: f64) -> f64 {
        let (t, [_, b, c, d]) = self.local(x);
        b + t * (2.0 * c + t * 3.0 * d)
    }

    fn local(&self, x: f64) -> (f64, [f64; 4]) {
        let piece = self.pieces[self.pieces[1..].partition_point(|piece| piece.start <= x)];
        (x - piece.start, piece.coefficients)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simm_spline_is_exact_on_a_cubic_and_straight_beyond_its_ends() {
        let cubic = |x: f64| 1.0 - 2.0 * x + 0.5 * x * x * x;
        let x = [-1.0, -0.2, 0.1, 0.9, 2.0];
        let spline = Curve::simm_spline(&x, &x.map(cubic));
        for at in [-0.9, 0.0, 0.5, 1.9] {
            assert!((spline.value(at) - cubic(at)).abs() < 1e-12);
        }
        assert!((spline.value(3.0) - (cubic(2.0) + 4.0)).abs() < 1e-12);
    }
}
