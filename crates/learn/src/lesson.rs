//! What is to be learned, how, and starting from what.

use std::fmt;
use std::sync::Arc;

use sinew_control::{Brain, Task};
use sinew_model::{Arena, Body, BodySource};

use crate::neural::{Checkpoint, Settings};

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
    /// See [`Setting::with_shoves`](sinew_control::Setting::with_shoves).
    pub shoves: f64,
    pub method: Method,
    /// For the methods that train networks.
    pub settings: Settings,
    /// CMA-ES also searches over the places and strengths of a creature's muscles.
    pub tunes_muscles: bool,
}

pub enum Origin {
    Nothing,
    /// For CMA-ES that is nothing. For a network it is a gait that CMA-ES finds first.
    Fastest,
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
    /// On the flat, by CMA-ES.
    pub fn new(source: BodySource, body: Arc<Body>, task: Task) -> Self {
        let (arena, settings) = (Arena::flat(), Settings::default());
        Self { source, body, task, arena, shoves: 0.0, method: Method::Cma, settings, tunes_muscles: false }
    }
}
