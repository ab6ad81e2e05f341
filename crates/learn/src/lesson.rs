//! What is to be learned, how, and starting from what.

use std::fmt;
use std::sync::Arc;

use sinew_control::{Brain, Goal, Setting, Task, Terms, starter_brain};
use sinew_model::body::Kind;
use sinew_model::human::Legs;
use sinew_model::{Arena, Body, BodySource};
use sinew_physics::{InstructionSet, default_steps_per_tick};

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
    pub source: BodySource,
    /// What `source` builds.
    pub body: Arc<Body>,
    pub task: Task,
    pub arena: Arena,
    pub terms: Terms,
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
    /// A brain and its body, as far as the two bodies match. Under CMA-ES a gait competes with fresh ones.
    Borrowed(Brain, Arc<Body>),
    /// A brain for this very lesson. No champion will score less.
    Resumed(Brain, Option<Checkpoint>),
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
    /// On the flat, by the task's usual method. A speed or a reference is still to be given.
    pub fn new(source: BodySource, body: Arc<Body>, task: Task) -> Self {
        let (arena, settings) = (Arena::flat(), Settings::for_task(task));
        let method = if matches!(task, Task::Imitate | Task::Target) { Method::Ppo } else { Method::Cma };
        let terms = Terms { target: (task == Task::Target).then_some(Goal::USUAL), ..Terms::default() };
        Self { source, body, task, arena, terms, method, settings, tunes_muscles: false }
    }

    /// At the usual step. Its terms must suit its task.
    pub fn setting(&self, instructions: InstructionSet) -> Arc<Setting> {
        let (terms, steps) = (Arc::new(self.terms.clone()), default_steps_per_tick(&self.body));
        Setting::new(self.body.clone(), self.task, terms, self.arena.clone(), steps, instructions)
    }

    /// Whether it is learned as a human's walking reflexes.
    pub(crate) fn is_reflex_walk(&self) -> bool {
        self.task == Task::Walk && self.method == Method::Cma && self.body.kind == Kind::OpenSim
    }

    /// What it is learned fastest from, and that in words.
    pub fn fastest_origin(&self) -> (Origin, String) {
        let built_in = |name: &str| {
            let (brain, body) = Brain::open_for(name.as_ref(), &self.arena).expect("the built-in brains are tested");
            (Origin::Borrowed(brain, body), format!("the built-in brain {name}"))
        };
        let has_usual_network = self.settings.network == Settings::for_task(self.task).network;
        let is_as_generated = self.terms.reference.as_ref().is_some_and(|it| it.recorded.is_empty());
        let walker = match self.task {
            Task::Target if has_usual_network => Some(built_in("human-target")),
            Task::Imitate if has_usual_network && is_as_generated && self.method != Method::Cma => {
                Some(built_in("human"))
                    .filter(|_| self.arena != Arena::flat() && starter_brain("human", &self.arena).is_some())
            }
            _ => None,
        };
        let fits = |(origin, _): &(Origin, _)| {
            self.terms.check(self.task, &self.body).is_ok()
                && inheritance(origin, self, &self.setting(InstructionSet::fastest())).is_ok()
        };
        if self.is_reflex_walk() {
            built_in(if Legs::of(&self.body).is_ok_and(|legs| legs.lateral.is_none()) {
                "human-planar"
            } else {
                "human"
            })
        } else if let Some(walker) = walker.filter(fits) {
            walker
        } else if self.method == Method::Cma || self.body.kind == Kind::OpenSim {
            (Origin::Nothing, "nothing".into())
        } else {
            (Origin::Search, "a gait that CMA-ES finds first".into())
        }
    }
}
