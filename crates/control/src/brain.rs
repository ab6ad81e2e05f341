//! The `.brain` file: a controller with its body, its task, and how it was trained.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_model::human::Legs;
use sinew_model::{Arena, Body, BodySource, Result, file, require};
use sinew_physics::{InstructionSet, default_steps_per_tick};

use crate::{Network, Rhythm, Setting, Task, Terms, Walker, starter_brain};

pub const FORMAT: u32 = 1;
const LIMIT_MB: u64 = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brain {
    pub format: u32,
    pub task: Task,
    pub training: Record,
    pub controller: Controller,
    pub arena: Arena,
    #[serde(default)]
    pub terms: Terms,
    pub body: BodySource,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Controller {
    Rhythm(Rhythm),
    Network(Rhythm, Network),
    Walker(Walker),
}

impl Controller {
    pub fn new(rhythm: Rhythm, network: Option<Network>) -> Self {
        match network {
            Some(network) => Self::Network(rhythm, network),
            None => Self::Rhythm(rhythm),
        }
    }

    pub fn rhythm(&self) -> Option<&Rhythm> {
        if let Self::Rhythm(rhythm) | Self::Network(rhythm, _) = self { Some(rhythm) } else { None }
    }

    pub fn walker(&self) -> Option<Walker> {
        if let Self::Walker(walker) = self { Some(*walker) } else { None }
    }

    pub fn network(&self) -> Option<&Network> {
        if let Self::Network(_, network) = self { Some(network) } else { None }
    }

    pub fn check(&self, body: &Body, terms: &Terms) -> Result<()> {
        match self {
            Self::Rhythm(rhythm) => rhythm.check(body),
            Self::Network(rhythm, network) => rhythm.check(body).and_then(|()| network.check(rhythm, body, terms)),
            Self::Walker(walker) => Legs::of(body).and_then(|_| walker.check()),
        }
    }
}

/// Holds no wall time, so that the same seed and experience give the same file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub method: String,
    pub seed: u64,
    /// With all those of the brain that it was resumed or started from.
    pub simulated_seconds: f64,
    pub score: f64,
}

impl Brain {
    /// Whether this is a brain's file, or the name of a built-in brain that is not also a body's.
    pub fn is_named(path: &Path) -> bool {
        let is_body = BodySource::built_in_names().any(|body| path.as_os_str().eq_ignore_ascii_case(body));
        file::is_named(path, ".brain") || (Self::is_built_in(path) && !is_body)
    }

    pub fn is_built_in(name: &Path) -> bool {
        starter_brain(&name.to_string_lossy().to_lowercase(), &Arena::flat()).is_some()
    }

    /// Reads and checks a brain, or a starter's by its name, and builds its body.
    pub fn open(path: &Path) -> Result<(Self, Arc<Body>)> {
        Self::open_for(path, &Arena::flat())
    }

    /// A starter's name gives the brain that it learned for this arena, if there is one.
    pub fn open_for(path: &Path, arena: &Arena) -> Result<(Self, Arc<Body>)> {
        let name = path.to_string_lossy().to_lowercase();
        (starter_brain(&name, arena).or(starter_brain(&name, &Arena::flat())))
            .map_or_else(|| file::read(path, LIMIT_MB, Self::parse), Self::parse)
    }

    pub fn parse(text: &str) -> Result<(Self, Arc<Body>)> {
        let brain: Self = file::from_ron(text, FORMAT)?;
        let body = brain.body.body().map_err(|refusal| refusal.within("its body"))?;
        brain.arena.check().map_err(|refusal| refusal.within("its arena"))?;
        brain.terms.check(brain.task, &body).map_err(|refusal| refusal.within("its terms"))?;
        brain.controller.check(&body, &brain.terms).map_err(|refusal| refusal.within("its controller"))?;
        file::require_names("method", [&brain.training.method])?;
        let Record { score, simulated_seconds, .. } = brain.training;
        require!(
            score.is_finite() && (0.0..1e15).contains(&simulated_seconds),
            "its training record holds a number that makes no sense"
        );
        Ok((brain, Arc::new(body)))
    }

    pub fn to_text(&self) -> String {
        file::to_ron("Brain", self, 3)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        file::save(path, |out| out.write_all(self.to_text().as_bytes()))
    }

    /// Its own task in its own arena, at the usual step. `body` is what its own body builds.
    pub fn setting(&self, body: Arc<Body>, instructions: InstructionSet) -> Arc<Setting> {
        let steps = default_steps_per_tick(&body);
        Setting::new(body, self.task, Arc::new(self.terms.clone()), self.arena.clone(), steps, instructions)
    }
}
