//! What Sinew's own learners train: a small perceptron on top of a [`Rhythm`], which gives it a clock and stretch reflexes.

use serde::{Deserialize, Serialize};
use sinew_model::{Result, require};
use sinew_physics::Lanes;

use super::rhythm::{self, PatternGenerator};
use crate::interface::ClosedLoop;
use crate::observation::joints;
use crate::{Actions, Block, Control, Controller, Interface, Layer, Plant, Rhythm, Situation, Snapshot, human, layer};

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
    /// What else its task has it see, after those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_sees: Vec<Block>,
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

impl Senses {
    /// The blocks that these, the drive and the guidance choose among.
    pub const BLOCKS: &[Block] = &[
        Block::Trunk,
        Block::Joints,
        Block::Feet,
        Block::Muscles,
        Block::Clock,
        Block::Reference,
        Block::Field,
        Block::LearnToMove,
        Block::Guide,
    ];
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

impl Controller {
    pub fn network(&self) -> Option<&Network> {
        if let Self::Network(_, network) = self { Some(network) } else { None }
    }
}

impl Network {
    /// What it sees. With [`Senses::Joints`], the rhythm's own joints, loads and clock come after the trunk.
    fn blocks(&self, plant: &Plant) -> Vec<Block> {
        let own = match self.senses {
            Senses::Joints => Block::Trunk,
            Senses::Bones => Block::Bones,
            Senses::Environment => Block::LearnToMove,
            Senses::Guided => Block::Guide,
        };
        // A network that excites muscles itself must also feel how active they already are.
        let feels_muscles = self.senses == Senses::Joints && !matches!(self.drive, Drive::Postures(_));
        let blocks = [
            self.sees_field.then_some(Block::Field),
            Some(own),
            feels_muscles.then_some(Block::Muscles),
            plant.tracking.is_some().then_some(Block::Reference),
        ];
        blocks.into_iter().flatten().chain(self.also_sees.iter().copied()).collect()
    }

    pub fn observation_count(&self, rhythm: &Rhythm, plant: &Plant) -> Result<usize> {
        let of_rhythm =
            if self.senses == Senses::Joints { 2 * rhythm.reflexes.len() + rhythm.limbs.len() + 2 } else { 0 };
        Ok(Block::all_names(&self.blocks(plant), plant)?.len() + of_rhythm)
    }

    pub fn action_count(&self, plant: &Plant) -> Result<usize> {
        Ok(match &self.drive {
            Drive::Postures(reaches) => reaches.len(),
            _ => self.actions().of(plant)?.len(),
        })
    }

    fn actions(&self) -> Actions {
        if self.drive == Drive::Groups { Actions::Groups } else { Actions::Muscles }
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
}

pub fn check(rhythm: &Rhythm, network: &Network, plant: &Plant) -> Result<()> {
    rhythm::check(rhythm, plant)?;
    let Network { hold, drive, means, scales, layers, .. } = network;
    require!((1..=100).contains(hold), "its hold is {hold}; give 1 to 100");
    let is_new = |(place, block)| !Senses::BLOCKS.contains(block) && !network.also_sees[..place].contains(block);
    require!(network.also_sees.iter().enumerate().all(is_new), "a block of observations is listed twice");
    let inputs = network.observation_count(rhythm, plant)?;
    require!(
        means.len() == inputs && scales.len() == inputs,
        "its body has {inputs} observations, and it needs a mean and a scale for each"
    );
    layer::check(&Vec::from_iter(layers), inputs, network.action_count(plant)?)?;
    let reaches = if let Drive::Postures(reaches) = drive { &reaches[..] } else { &[] };
    require!(reaches.is_empty() || reaches.len() == rhythm.reflexes.len(), "it must have a reach for each reflex");
    layer::require_finite(means.iter().chain(scales).chain(reaches))
}

/// The worlds share the first one's network.
pub fn start(plant: &Plant, each: &[(&Rhythm, &Network)]) -> impl Control + use<> {
    let (rhythms, network) = (Vec::from_iter(each.iter().map(|&(rhythm, _)| rhythm)), each[0].1.clone());
    ClosedLoop { interface: Reflexes::new(plant, &rhythms, &network), policy: move |seen| network.decide(seen) }
}

/// All of a network but its layers, for a learner to act through. Observations are normalised, and actions are from -1 to 1.
pub struct Reflexes {
    network: Network,
    blocks: Vec<Block>,
    /// Of each action, if the network drives muscles.
    muscles: Vec<(String, Vec<usize>)>,
    generator: PatternGenerator,
}

impl Reflexes {
    /// For as many worlds as there are rhythms.
    pub fn new(plant: &Plant, rhythms: &[&Rhythm], network: &Network) -> Self {
        Self {
            network: Network { layers: Vec::new(), ..network.clone() },
            blocks: network.blocks(plant),
            muscles: network.actions().of(plant).expect("the network was checked"),
            generator: rhythm::start(plant, rhythms),
        }
    }

    pub fn drive(&self) -> &Drive {
        &self.network.drive
    }

    fn excite(&mut self, plant: &Plant, actions: &[Lanes], excitation: fn(f32) -> f32) {
        self.generator.biases.resize(plant.body().muscles.len(), Lanes::ZERO);
        for ((_, muscles), action) in self.muscles.iter().zip(actions) {
            muscles.iter().for_each(|&muscle| self.generator.biases[muscle] = action.map(excitation));
        }
    }

    /// Gives each joint of a leg what was asked of the other leg's.
    fn mirror(&mut self, plant: &Plant, world: usize) {
        for pair in human::twin_joints(plant) {
            let mut twins = self.generator.reflexes.iter_mut().filter(|reflex| pair.contains(&reflex.coordinate));
            if let Some((a, b)) = twins.next().zip(twins.next()) {
                std::mem::swap(&mut a.offset[world], &mut b.offset[world]);
            }
        }
    }
}

impl Control for Reflexes {
    fn period(&self) -> u32 {
        self.generator.period()
    }

    fn restart(&mut self, world: usize) {
        self.generator.restart(world);
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        self.generator.act(situation, excitations);
    }
}

impl Interface for Reflexes {
    fn hold(&self) -> u32 {
        self.period() * self.network.hold
    }

    fn action_count(&self) -> usize {
        if let Drive::Postures(reaches) = self.drive() { reaches.len() } else { self.muscles.len() }
    }

    fn observe(&self, situation: &Situation, seen: &mut Vec<Lanes>) {
        for &block in &self.blocks {
            block.observe(situation, seen);
            if block == Block::Trunk {
                seen.extend(self.generator.reflexes.iter().flat_map(|reflex| joints::of(situation, reflex.coordinate)));
                seen.extend(self.generator.loads_and_clock());
            }
        }
        for ((value, &mean), &scale) in seen.iter_mut().zip(&self.network.means).zip(&self.network.scales) {
            *value = ((*value - mean) * scale).clamp(-FURTHEST, FURTHEST);
        }
    }

    fn command(&mut self, situation: &Situation, actions: &[Lanes]) {
        match &self.network.drive {
            Drive::Postures(reaches) => {
                for ((reflex, &action), &reach) in self.generator.reflexes.iter_mut().zip(actions).zip(reaches) {
                    reflex.offset = action * reach;
                }
            }
            Drive::Muscles | Drive::Groups => self.excite(situation.plant, actions, |action| 0.5 * action + 0.5),
            Drive::Switches => self.excite(situation.plant, actions, |action| f32::from(action > 0.0)),
        }
        for (world, guide) in situation.goals.guides.iter().enumerate() {
            if self.network.senses == Senses::Guided && guide.is_mirrored() {
                self.mirror(situation.plant, world);
            }
        }
    }
}

impl Snapshot for Reflexes {
    fn save(&self) -> Vec<u8> {
        self.generator.save()
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.generator.restore(bytes)
    }
}
