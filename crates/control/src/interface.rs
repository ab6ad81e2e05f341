//! What lies between a policy and a body: what the policy observes, and what its actions do.

use serde::{Deserialize, Serialize};
use sinew_model::{Result, file, require};
use sinew_physics::Lanes;

use crate::{Block, Control, Controller, Plant, Situation, Snapshot, human};

/// No observation of [`Excitations`] is further than this from zero, even in a world that has blown up.
pub const LARGEST_OBSERVATION: f32 = 1000.0;
const MAX_HOLD: u32 = 100;

/// A controller, as a policy outside it meets it.
pub trait Interface: Control {
    /// The ticks for which an action holds.
    fn hold(&self) -> u32;
    fn action_count(&self) -> usize;
    /// Adds its observations to the list.
    fn observe(&self, situation: &Situation, seen: &mut Vec<Lanes>);
    fn command(&mut self, situation: &Situation, actions: &[Lanes]);
}

/// A whole controller shows nothing, and takes no action.
impl Interface for dyn Control {
    fn hold(&self) -> u32 {
        self.cycle()
    }

    fn action_count(&self) -> usize {
        0
    }

    fn observe(&self, _: &Situation, _: &mut Vec<Lanes>) {}

    fn command(&mut self, _: &Situation, _: &[Lanes]) {}
}

/// An interface with a policy of its own.
pub(crate) struct ClosedLoop<I, P> {
    pub interface: I,
    pub policy: P,
}

impl<I: Interface, P: Fn(Vec<Lanes>) -> Vec<Lanes> + Send + Sync> Control for ClosedLoop<I, P> {
    fn period(&self) -> u32 {
        self.interface.period()
    }

    fn cycle(&self) -> u32 {
        self.interface.hold()
    }

    fn restart(&mut self, world: usize) {
        self.interface.restart(world);
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        if situation.ticks.is_multiple_of(self.interface.hold()) {
            let mut seen = Vec::new();
            self.interface.observe(situation, &mut seen);
            self.interface.command(situation, &(self.policy)(seen));
        }
        self.interface.act(situation, excitations);
    }
}

impl<I: Snapshot, P> Snapshot for ClosedLoop<I, P> {
    fn save(&self) -> Vec<u8> {
        self.interface.save()
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.interface.restore(bytes)
    }
}

/// What each action excites.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actions {
    /// One muscle, in the body's order.
    Muscles,
    /// One of a human's 11 groups of muscles, the right leg's and then the left's, as in Learn to Move.
    Groups,
}

impl Actions {
    /// Each action's name, and its muscles.
    pub fn of(self, plant: &Plant) -> Result<Vec<(String, Vec<usize>)>> {
        Ok(match self {
            Self::Muscles => {
                (0..).zip(&plant.body().muscles).map(|(index, muscle)| (muscle.name.clone(), vec![index])).collect()
            }
            Self::Groups => human::muscle_groups(plant.body(), plant.legs()?),
        })
    }
}

/// The observations and actions of a policy that excites muscles itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spaces {
    pub observations: Vec<Block>,
    pub actions: Actions,
    /// The ticks for which an action holds.
    pub hold: u32,
}

impl Spaces {
    pub fn check(&self, plant: &Plant) -> Result<()> {
        require!((1..=MAX_HOLD).contains(&self.hold), "an action holds for {} ticks; give 1 to {MAX_HOLD}", self.hold);
        let is_repeated = |(place, block)| self.observations[..place].contains(block);
        require!(!self.observations.iter().enumerate().any(is_repeated), "a block of observations is listed twice");
        require!(!self.observation_names(plant)?.is_empty(), "there is nothing to observe");
        require!(!self.actions.of(plant)?.is_empty(), "the body has no muscle to excite");
        Ok(())
    }

    pub fn observation_names(&self, plant: &Plant) -> Result<Vec<String>> {
        Block::all_names(&self.observations, plant)
    }
}

/// Each action is an excitation, from 0 to 1. With a controller underneath, it is added to that one's.
pub struct Excitations {
    spaces: Spaces,
    /// Of each action.
    muscles: Vec<Vec<usize>>,
    actions: Vec<Lanes>,
    underneath: Option<Box<dyn Control>>,
}

impl Excitations {
    /// For so many worlds. The spaces and the controller have been checked against the plant.
    pub fn new(plant: &Plant, spaces: &Spaces, underneath: Option<&Controller>, worlds: usize) -> Self {
        let muscles: Vec<_> =
            spaces.actions.of(plant).expect("they were checked").into_iter().map(|(_, muscles)| muscles).collect();
        Self {
            spaces: spaces.clone(),
            actions: vec![Lanes::ZERO; muscles.len()],
            muscles,
            underneath: underneath.map(|controller| Controller::start(plant, &vec![controller; worlds])),
        }
    }
}

impl Control for Excitations {
    fn period(&self) -> u32 {
        self.underneath.as_ref().map_or(1, |control| control.period())
    }

    fn cycle(&self) -> u32 {
        self.underneath.as_ref().map_or(1, |control| control.cycle())
    }

    fn restart(&mut self, world: usize) {
        self.underneath.iter_mut().for_each(|control| control.restart(world));
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        excitations.fill(Lanes::ZERO);
        if let Some(control) = &mut self.underneath {
            control.act(situation, excitations);
            excitations.iter_mut().for_each(|excitation| *excitation = excitation.clamp(0.0, 1.0));
        }
        for (muscles, &action) in self.muscles.iter().zip(&self.actions) {
            muscles.iter().for_each(|&muscle| excitations[muscle] += action);
        }
    }
}

impl Interface for Excitations {
    fn hold(&self) -> u32 {
        self.spaces.hold
    }

    fn action_count(&self) -> usize {
        self.muscles.len()
    }

    fn observe(&self, situation: &Situation, seen: &mut Vec<Lanes>) {
        self.spaces.observations.iter().for_each(|block| block.observe(situation, seen));
        seen.iter_mut().for_each(|value| *value = value.clamp(-LARGEST_OBSERVATION, LARGEST_OBSERVATION));
    }

    fn command(&mut self, _: &Situation, actions: &[Lanes]) {
        self.actions.copy_from_slice(actions);
    }
}

impl Snapshot for Excitations {
    fn save(&self) -> Vec<u8> {
        file::to_postcard(&(&self.actions, self.underneath.as_ref().map(|control| control.save())))
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let underneath: Option<Vec<u8>>;
        (self.actions, underneath) = file::from_postcard(bytes)?;
        self.underneath.iter_mut().zip(underneath).try_for_each(|(control, bytes)| control.restore(&bytes))
    }
}
