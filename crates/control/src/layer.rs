//! One layer of a perceptron. Its forward pass is plain multiplies and adds in a fixed order, so a race needs no burn
//! and has the same bits everywhere.

use serde::{Deserialize, Serialize};
use sinew_model::{Result, require};
use sinew_physics::Lanes;

/// These bound the time that a stranger's brain can take.
const MAX_WEIGHTS: usize = 1 << 22;
const MAX_LAYERS: usize = 9;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// Input by input, a weight for each output.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Layer {
    pub(crate) fn apply(&self, inputs: &[Lanes]) -> Vec<Lanes> {
        let width = self.biases.len();
        let output = |(index, &bias): (usize, &f32)| {
            let terms = inputs.iter().zip(self.weights.chunks_exact(width));
            terms.fold(Lanes::splat(bias), |sum, (&input, row)| sum + input * row[index])
        };
        self.biases.iter().enumerate().map(output).collect()
    }
}

/// That these lead from so many inputs to so many outputs.
pub(crate) fn check(layers: &[&Layer], inputs: usize, outputs: usize) -> Result<()> {
    require!((1..=MAX_LAYERS).contains(&layers.len()), "its network must have 1 to {MAX_LAYERS} layers");
    let mut width = inputs;
    for (number, Layer { weights, biases }) in (1..).zip(layers) {
        require!(
            !biases.is_empty() && weights.len() == width * biases.len(),
            "layer {number} does not have a weight from each of its {width} inputs to each of its outputs"
        );
        width = biases.len();
    }
    require!(width == outputs, "its network must have {outputs} outputs");
    let numbers = layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.biases));
    require!(numbers.clone().count() <= MAX_WEIGHTS, "its network has over {MAX_WEIGHTS} weights");
    require_finite(numbers)
}

pub(crate) fn require_finite<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> Result<()> {
    require!(
        numbers.into_iter().all(|number| number.abs() <= 1e6),
        "its network holds a number that is not finite, or is over a million"
    );
    Ok(())
}
