//! One LSTM (Hochreiter and Schmidhuber 1997, with a forget gate), as plain loops that need no burn.

use serde::{Deserialize, Serialize};

use crate::{LOOKAHEADS, Sample};

pub const HIDDEN: usize = 50;
/// The input, forget and output gates, and then the candidate.
pub const GATES: usize = 4 * HIDDEN;
/// The sample and then the hidden state.
pub const INPUTS: usize = 8 + HIDDEN;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lstm {
    /// Input by input, a weight for each gate.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    /// Its one output, for each lookahead: unit by unit a weight for each, and then a bias for each.
    pub head_weights: Vec<f32>,
    pub head_biases: Vec<f32>,
}

/// Lambert's continued fraction, cut off where it is within 0.0001. Unlike the library's, it vectorises.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3150.0 + square * 28.0)))
}

impl Lstm {
    pub const SHAPES: [[usize; 2]; 4] = [[INPUTS, GATES], [1, GATES], [HIDDEN, LOOKAHEADS], [1, LOOKAHEADS]];

    pub fn parts(&self) -> [&Vec<f32>; 4] {
        [&self.weights, &self.biases, &self.head_weights, &self.head_biases]
    }

    /// From scaled samples, for a lookahead of 1 sample or more.
    #[inline(always)]
    pub fn predict(&self, window: &[Sample], lookahead: usize) -> f32 {
        let (mut inputs, mut cells) = ([0.0; INPUTS], [0.0; HIDDEN]);
        for sample in window {
            inputs[..8].copy_from_slice(sample);
            let mut gates = self.biases.as_chunks::<GATES>().0[0];
            for (row, input) in self.weights.as_chunks::<GATES>().0.iter().zip(&inputs) {
                for gate in 0..GATES {
                    gates[gate] += input * row[gate];
                }
            }
            // A sigmoid is (1 + tanh(x / 2)) / 2.
            for gate in &mut gates[..3 * HIDDEN] {
                *gate = 0.5 + 0.5 * tanh(0.5 * *gate);
            }
            for unit in 0..HIDDEN {
                cells[unit] = gates[HIDDEN + unit] * cells[unit] + gates[unit] * tanh(gates[3 * HIDDEN + unit]);
                inputs[8 + unit] = gates[2 * HIDDEN + unit] * tanh(cells[unit]);
            }
        }
        let weights = self.head_weights[lookahead - 1..].iter().step_by(LOOKAHEADS);
        self.head_biases[lookahead - 1] + weights.zip(&inputs[8..]).map(|(weight, unit)| weight * unit).sum::<f32>()
    }
}
