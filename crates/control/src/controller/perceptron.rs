//! A policy that was trained elsewhere: a plain perceptron from an environment's observations to its excitations.

use serde::{Deserialize, Serialize};
use sinew_model::{Result, require};
use sinew_physics::Lanes;

use crate::interface::ClosedLoop;
use crate::{Control, Excitations, Layer, Plant, Spaces, layer};

const MAX_OPERATIONS: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perceptron {
    pub spaces: Spaces,
    /// In order, from the observations to the actions.
    pub operations: Vec<Operation>,
}

/// Each is PyTorch's module of that name, unless it says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Operation {
    Linear(Layer),
    /// Each value times its own scale, plus its own offset.
    Affine {
        scales: Vec<f32>,
        offsets: Vec<f32>,
    },
    /// To a least and a greatest value.
    Clamp(f32, f32),
    Relu,
    /// With its slope below zero.
    LeakyRelu(f32),
    /// With its α.
    Elu(f32),
    Gelu,
    Silu,
    Sigmoid,
    Tanh,
}

impl Operation {
    fn apply(&self, values: Vec<Lanes>) -> Vec<Lanes> {
        fn each(values: Vec<Lanes>, function: impl Fn(f32) -> f32) -> Vec<Lanes> {
            values.into_iter().map(|value| value.map(&function)).collect()
        }
        let sigmoid = |x: f32| (1.0 + libm::expf(-x)).recip();
        match self {
            Self::Linear(layer) => layer.apply(&values),
            Self::Affine { scales, offsets } => values
                .iter()
                .zip(scales)
                .zip(offsets)
                .map(|((&value, &scale), &offset)| value * scale + offset)
                .collect(),
            Self::Clamp(least, most) => each(values, |x| x.max(*least).min(*most)),
            Self::Relu => each(values, |x| x.max(0.0)),
            Self::LeakyRelu(slope) => each(values, |x| if x > 0.0 { x } else { slope * x }),
            Self::Elu(alpha) => each(values, |x| if x > 0.0 { x } else { alpha * libm::expm1f(x) }),
            Self::Gelu => each(values, |x| 0.5 * x * (1.0 + libm::erff(x * std::f32::consts::FRAC_1_SQRT_2))),
            Self::Silu => each(values, |x| x * sigmoid(x)),
            Self::Sigmoid => each(values, sigmoid),
            Self::Tanh => each(values, libm::tanhf),
        }
    }
}

pub fn decide(operations: &[Operation], observations: Vec<Lanes>) -> Vec<Lanes> {
    operations.iter().fold(observations, |values, operation| operation.apply(values))
}

pub fn check(Perceptron { spaces, operations }: &Perceptron, plant: &Plant) -> Result<()> {
    spaces.check(plant)?;
    require!(operations.len() <= MAX_OPERATIONS, "its network has over {MAX_OPERATIONS} operations");
    let (inputs, mut layers) = (spaces.observation_names(plant)?.len(), Vec::<&Layer>::new());
    for operation in operations {
        match operation {
            Operation::Linear(layer) => layers.push(layer),
            Operation::Affine { scales, offsets } => {
                let width = layers.last().map_or(inputs, |layer| layer.biases.len());
                require!(
                    scales.len() == width && offsets.len() == width,
                    "it needs a scale and an offset for each of {width} values"
                );
                layer::require_finite(scales.iter().chain(offsets))?;
            }
            Operation::Clamp(least, most) => layer::require_finite([least, most])?,
            Operation::LeakyRelu(number) | Operation::Elu(number) => layer::require_finite([number])?,
            Operation::Relu | Operation::Gelu | Operation::Silu | Operation::Sigmoid | Operation::Tanh => {}
        }
    }
    layer::check(&layers, inputs, spaces.actions.of(plant)?.len())
}

/// The worlds share the first one's.
pub fn start(plant: &Plant, each: &[&Perceptron]) -> impl Control + use<> {
    let perceptron = each[0].clone();
    let interface = Excitations::new(plant, &perceptron.spaces, None, each.len());
    ClosedLoop { interface, policy: move |seen| decide(&perceptron.operations, seen) }
}
