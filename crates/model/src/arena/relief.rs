//! An arena's terrain, sorted into strips across x, so that a height costs the same however many pieces there are.

use glam::DVec3;

use super::{Terrain, highest_under};

const STRIPS: usize = 256;

pub struct Relief {
    pieces: Vec<Terrain>,
    first_x: f64,
    strips_per_metre: f64,
    /// The pieces that reach into each strip.
    strips: Vec<Vec<usize>>,
}

impl Relief {
    pub fn new(pieces: &[Terrain]) -> Self {
        let spans: Vec<_> = pieces.iter().map(|piece| piece.bounds().map(|corner| corner.x)).collect();
        let [first_x, last_x] = spans.iter().fold([0.0_f64, 1.0_f64], |[a, b], [from, to]| [a.min(*from), b.max(*to)]);
        let mut relief = Self {
            pieces: pieces.to_vec(),
            first_x,
            strips_per_metre: STRIPS as f64 / (last_x - first_x),
            strips: vec![Vec::new(); STRIPS],
        };
        for (piece, span) in spans.into_iter().enumerate() {
            let [first, last] = span.map(|x| relief.strip(x));
            relief.strips[first..=last].iter_mut().for_each(|strip| strip.push(piece));
        }
        relief
    }

    fn strip(&self, x: f64) -> usize {
        (((x - self.first_x) * self.strips_per_metre) as usize).min(STRIPS - 1)
    }

    /// As [`Arena::ground_under`](super::Arena::ground_under).
    pub fn ground_under(&self, point: DVec3) -> f64 {
        highest_under(self.strips[self.strip(point.x)].iter().map(|&piece| &self.pieces[piece]), point)
    }
}
