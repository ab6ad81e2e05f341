//! A neural controller: a small perceptron on top of a [`Rhythm`], which gives it a clock and stretch reflexes.
//!
//! Its forward pass is plain multiplies and adds in a fixed order, so a race needs no burn and has the same bits
//! everywhere.

use serde::{Deserialize, Serialize};
use sinew_model::human::Legs;
use sinew_model::{Body, Result, require};
use sinew_physics::Lanes;

use crate::track::Track;
use crate::{Rhythm, Terms, perception};

/// Bounds the time that a stranger's brain can take.
pub const MAX_WEIGHTS: usize = 1 << 22;
const MAX_LAYERS: usize = 9;
/// A normalised observation stays within this of zero.
const FURTHEST: f32 = 10.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    /// It acts at every so many of its rhythm's turns.
    pub hold: u32,
    pub senses: Senses,
    /// The field that leads to its target comes before those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sees_field: bool,
    pub drive: Drive,
    /// What it sees is `(observation - mean) · scale`.
    pub means: Vec<f32>,
    pub scales: Vec<f32>,
    pub activation: Activation,
    pub layers: Vec<Layer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Senses {
    /// The trunk, the course and the ground; each joint's angle and speed; each limb's load; and the clock.
    Joints,
    /// Each rigid piece's rotation, velocity and spin, and nothing else.
    Bones,
    /// The 97 that the Learn to Move environment gives of a human's body.
    Environment,
    /// Of a human with a target: its trunk, its legs and its guide, mirrored in every second step.
    Guided,
}

/// What an action does. Each is the tanh of an output, so from -1 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Drive {
    /// One for each reflex, whose target it moves by up to so many radians.
    Postures(Vec<f32>),
    /// One for each muscle, from slack to fully excited.
    Muscles,
    /// One for each muscle, which is fully excited if it is positive, and otherwise slack.
    Switches,
    /// One for each of a human's 11 groups of muscles, the right leg's and then the left's, as in that environment.
    Groups,
}

/// Between two layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activation {
    Relu,
    Tanh,
    Elu,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// Input by input, a weight for each output.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Layer {
    fn apply(&self, inputs: &[Lanes]) -> Vec<Lanes> {
        let width = self.biases.len();
        let output = |(index, &bias): (usize, &f32)| {
            let terms = inputs.iter().zip(self.weights.chunks_exact(width));
            terms.fold(Lanes::splat(bias), |sum, (&input, row)| sum + input * row[index])
        };
        self.biases.iter().enumerate().map(output).collect()
    }
}

impl Network {
    pub fn actions(&self, body: &Body) -> usize {
        match &self.drive {
            Drive::Postures(reaches) => reaches.len(),
            Drive::Muscles | Drive::Switches => body.muscles.len(),
            Drive::Groups => 22,
        }
    }

    pub fn observations(&self, rhythm: &Rhythm, body: &Body, terms: &Terms) -> usize {
        let legs = Legs::of(body).ok().filter(|_| terms.reference.is_some());
        perception::count(self, rhythm, body) + legs.as_ref().map_or(0, Track::observations)
    }

    pub(crate) fn normalise(&self, observations: &mut [Lanes]) {
        for ((value, &mean), &scale) in observations.iter_mut().zip(&self.means).zip(&self.scales) {
            *value = ((*value - mean) * scale).clamp(-FURTHEST, FURTHEST);
        }
    }

    /// From normalised observations.
    pub fn decide(&self, observations: Vec<Lanes>) -> Vec<Lanes> {
        self.layers.iter().enumerate().fold(observations, |inputs, (index, layer)| {
            let mut outputs = layer.apply(&inputs);
            let activation = if index + 1 < self.layers.len() { self.activation } else { Activation::Tanh };
            for output in &mut outputs {
                *output = match activation {
                    Activation::Relu => output.clamp(0.0, f32::MAX),
                    Activation::Tanh => output.map(libm::tanhf),
                    Activation::Elu => output.map(|it| if it > 0.0 { it } else { libm::expm1f(it) }),
                };
            }
            outputs
        })
    }

    pub fn check(&self, rhythm: &Rhythm, body: &Body, terms: &Terms) -> Result<()> {
        require!((1..=100).contains(&self.hold), "its hold is {}; give 1 to 100", self.hold);
        require!((1..=MAX_LAYERS).contains(&self.layers.len()), "its network must have 1 to {MAX_LAYERS} layers");
        let is_of_environment = self.sees_field
            || matches!(self.senses, Senses::Environment | Senses::Guided)
            || self.drive == Drive::Groups;
        require!(!is_of_environment || terms.target.is_some(), "its senses or its drive need the task target");
        let mut width = self.observations(rhythm, body, terms);
        require!(
            self.means.len() == width && self.scales.len() == width,
            "its body has {width} observations, and it needs a mean and a scale for each"
        );
        for (number, Layer { weights, biases }) in (1..).zip(&self.layers) {
            require!(
                !biases.is_empty() && weights.len() == width * biases.len(),
                "layer {number} does not have a weight from each of its {width} inputs to each of its outputs"
            );
            width = biases.len();
        }
        require!(width == self.actions(body), "its network must have {} outputs", self.actions(body));
        let reaches = if let Drive::Postures(reaches) = &self.drive { &reaches[..] } else { &[] };
        require!(reaches.is_empty() || reaches.len() == rhythm.reflexes.len(), "it must have a reach for each reflex");
        let numbers = self.layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.biases));
        require!(numbers.clone().count() <= MAX_WEIGHTS, "its network has over {MAX_WEIGHTS} weights");
        require!(
            numbers.chain(&self.means).chain(&self.scales).chain(reaches).all(|value| value.abs() <= 1e6),
            "its network holds a number that is not finite"
        );
        Ok(())
    }
}
