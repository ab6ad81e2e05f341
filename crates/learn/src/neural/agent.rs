//! What the three methods have in common.

use rand_pcg::Pcg64Mcg;
use sinew_control::Layer;
use sinew_control::controller::network::Activation;

use super::mdp::{Mdp, Shape};
use super::net::{Net, Rows};
use super::replay_buffer::ReplayBuffer;
use super::trainable::Trainable;
use crate::log::Log;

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
pub struct ActorCritic {
    pub actor: Trainable,
    pub critics: Vec<Trainable>,
    /// The term that each of a critic's outputs values. Empty if it has one, for the whole reward.
    pub terms: Vec<String>,
    /// The one parameter that the method adapts as it goes: PPO's rate, or the logarithm of SAC's temperature.
    pub adapted: f64,
    pub is_gentle: bool,
}

pub trait Agent: Send {
    /// Gathers some experience, and learns from it.
    fn round(&mut self, mdp: &mut dyn Mdp, random: &mut Pcg64Mcg, log: &mut Log);
    /// With no exploration.
    fn policy(&self) -> Vec<Layer>;
    /// If it keeps one.
    fn replay_buffer(&self) -> Option<&ReplayBuffer> {
        None
    }
    fn nets(&self) -> &ActorCritic;
    fn nets_mut(&mut self) -> &mut ActorCritic;
}

impl ActorCritic {
    /// With critics of one output.
    pub fn new(actor: Net, critics: Vec<Net>, adapted: f64, is_gentle: bool) -> Self {
        Self {
            actor: Trainable::new(actor),
            critics: critics.into_iter().map(Trainable::new).collect(),
            terms: Vec::new(),
            adapted,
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
        let mut parameters =
            [&self.actor].into_iter().chain(&self.critics).flat_map(|trainable| &trainable.net.parameters);
        let is_small = |it: &Rows| {
            it.to_data().as_slice::<f32>().is_ok_and(|all| all.iter().fold(true, |ok, it| ok & (it.abs() < MAX_WEIGHT)))
        };
        self.adapted.is_finite() && parameters.all(is_small)
    }
}

impl Start<'_> {
    /// Of the actor's hidden layers.
    pub fn width_and_depth(&self) -> (usize, usize) {
        (self.layers[0].biases.len(), self.layers.len() - 1)
    }
}
