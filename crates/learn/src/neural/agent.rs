//! What the three methods have in common.

use rand_pcg::Pcg64Mcg;
use sinew_control::network::{Activation, Layer};

use super::batch::{Batch, Shape};
use super::memory::Memory;
use super::net::{Net, Rows};
use super::trainee::Trainee;

/// A weight beyond this has run away.
const MAX_WEIGHT: f32 = 1e3;

/// The policy that an agent begins with.
pub struct Start<'a> {
    pub shape: Shape,
    /// The tanh of their outputs are the actions.
    pub layers: &'a [Layer],
    pub activation: Activation,
    /// It is good already, so it explores gently, and is left alone until the critics know its worth.
    pub is_trained: bool,
    /// The names of the reward's terms, if it is told apart.
    pub terms: Vec<String>,
}

/// All that an agent has learned.
pub struct Pupil {
    pub actor: Trainee,
    pub critics: Vec<Trainee>,
    /// The term that each of a critic's outputs values. Empty if it has one, for the whole reward.
    pub terms: Vec<String>,
    /// What the method tunes as it goes: PPO's rate, or the logarithm of SAC's temperature.
    pub dial: f64,
    pub is_gentle: bool,
}

pub trait Agent: Send {
    /// Gathers some experience, and learns from it.
    fn round(&mut self, batch: &mut dyn Batch, random: &mut Pcg64Mcg);
    /// With no exploration.
    fn policy(&self) -> Vec<Layer>;
    /// If it keeps one.
    fn memory(&self) -> Option<&Memory> {
        None
    }
    fn pupil(&self) -> &Pupil;
    fn pupil_mut(&mut self) -> &mut Pupil;
}

impl Pupil {
    /// With critics of one output.
    pub fn new(actor: Net, critics: Vec<Net>, dial: f64, is_gentle: bool) -> Self {
        Self {
            actor: Trainee::new(actor),
            critics: critics.into_iter().map(Trainee::new).collect(),
            terms: Vec::new(),
            dial,
            is_gentle,
        }
    }

    /// Adds and removes outputs of the critics. Those of the terms that stay are as they were.
    pub fn set_terms(&mut self, terms: &[String]) {
        let mut sources: Vec<_> = terms.iter().map(|term| self.terms.iter().position(|it| it == term)).collect();
        sources.extend(terms.is_empty().then(|| self.terms.is_empty().then_some(0)));
        self.critics.iter_mut().for_each(|critic| critic.set_outputs(&sources));
        self.terms = terms.to_vec();
    }

    /// Whether its numbers are all finite, and small enough for a brain to hold.
    pub fn is_sound(&self) -> bool {
        let mut parameters = [&self.actor].into_iter().chain(&self.critics).flat_map(|trainee| &trainee.net.parameters);
        let is_small = |it: &Rows| {
            it.to_data().as_slice::<f32>().is_ok_and(|all| all.iter().fold(true, |ok, it| ok & (it.abs() < MAX_WEIGHT)))
        };
        self.dial.is_finite() && parameters.all(is_small)
    }
}

impl Start<'_> {
    /// Of the actor's hidden layers.
    pub fn width_and_depth(&self) -> (usize, usize) {
        (self.layers[0].biases.len(), self.layers.len() - 1)
    }
}
