//! What is to be learned, how, and starting from what.

use std::fmt;
use std::sync::Arc;

use sinew_env::task::Preset;
use sinew_env::{Brain, Scenario};
use sinew_model::Result;
use sinew_model::body::Kind;

use crate::human;
use crate::neural::{Checkpoint, Settings};
use crate::training::inheritance;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Method {
    Cma,
    Ppo,
    Sac,
    Ddpg,
}

#[derive(Clone)]
pub struct Lesson {
    pub scenario: Scenario,
    pub method: Method,
    /// For the methods that train networks.
    pub settings: Settings,
    /// CMA-ES also searches over the places and strengths of a creature's muscles.
    pub tunes_muscles: bool,
}

#[derive(Clone)]
pub enum Origin {
    Nothing,
    /// For a network: a gait that CMA-ES finds first.
    Search,
    /// A brain, as far as the two bodies match. Under CMA-ES a gait competes with fresh ones.
    Borrowed(Brain),
    /// A brain for this very lesson. No champion will score less.
    Resumed(Brain, Option<Box<Checkpoint>>),
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Cma, Self::Ppo, Self::Sac, Self::Ddpg];

    /// As it is typed, and as a brain records it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cma => "cma",
            Self::Ppo => "ppo",
            Self::Sac => "sac",
            Self::Ddpg => "ddpg",
        }
    }

    /// What it logs, in the order of a curve's columns.
    pub fn metrics(self) -> &'static [&'static str] {
        match self {
            Self::Cma => &["fitness", "step_size"],
            Self::Ppo => &["actor_loss", "critic_loss", "value", "entropy", "kl_divergence"],
            Self::Sac => &["actor_loss", "critic_loss", "value", "entropy", "temperature"],
            Self::Ddpg => &["actor_loss", "critic_loss", "value"],
        }
    }

    /// For a network. A round of a method that has a replay buffer is far shorter. A task with a goal has twice as many.
    pub(crate) fn rounds_between_tests(self) -> usize {
        match self {
            Self::Cma | Self::Ppo => 16,
            Self::Sac | Self::Ddpg => 400,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.name() == name)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&if *self == Self::Cma { "CMA-ES".into() } else { self.name().to_uppercase() })
    }
}

impl Lesson {
    /// By the task's usual method and settings.
    pub fn new(scenario: Scenario) -> Self {
        let hints = scenario.task.hints(&scenario.arena);
        let method = if hints.needs_network { Method::Ppo } else { Method::Cma };
        Self { settings: Settings::for_task(&scenario.task), scenario, method, tunes_muscles: false }
    }

    /// The one that a brain learned.
    pub fn of(brain: &Brain) -> Self {
        let usual = Self::new(brain.scenario.clone());
        Self { method: Method::named(&brain.training.method).unwrap_or(usual.method), ..usual }
    }

    /// With the task's preset. That may change the body, so it comes before a motion is fitted to that.
    pub fn as_in_paper(self) -> Result<Self> {
        let Preset { method, settings, body: source } =
            self.scenario.task.preset(&self.scenario.source, &self.scenario.arena)?;
        Ok(Self {
            method: Method::named(method).expect("a preset names a method"),
            settings: self.settings.changed_by(settings)?,
            scenario: Scenario { body: Arc::new(source.body()?), source, ..self.scenario },
            ..self
        })
    }

    /// What it is learned fastest from, and that in words.
    pub fn fastest_origin(&self) -> (Origin, String) {
        let Scenario { body, task, arena, .. } = &self.scenario;
        let built_in = |name: &str| {
            let brain = Brain::open_for(name.as_ref(), arena).expect("the built-in brains are tested");
            (Origin::Borrowed(brain), format!("the built-in brain {name}"))
        };
        let has_usual_network = self.settings.network == Settings::for_task(task).network;
        let fits =
            |(origin, _): &(Origin, _)| self.scenario.check().is_ok_and(|plant| inheritance(origin, &plant).is_ok());
        let network = || task.hints(arena).brain.filter(|_| has_usual_network).map(built_in).filter(fits);
        human::built_in_walker(self).map(built_in).or_else(network).unwrap_or_else(|| {
            if self.method != Method::Cma && body.kind == Kind::Creature {
                (Origin::Search, "a gait that CMA-ES finds first".into())
            } else {
                (Origin::Nothing, "nothing".into())
            }
        })
    }
}
