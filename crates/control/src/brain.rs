//! The `.brain` file: a controller with its body, its task, and how it was trained.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_model::{Arena, Body, BodySource, Result, file, require};
use sinew_physics::{InstructionSet, default_steps_per_tick};

use crate::{Network, Rhythm, Setting, Task, starter_brain};

pub const FORMAT: u32 = 1;
pub const MAX_SHOVES: f64 = 2.0;
const LIMIT_MB: u64 = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brain {
    pub format: u32,
    pub task: Task,
    /// How hard it is shoved in its task: see [`Setting::with_shoves`].
    #[serde(default)]
    pub shoves: f64,
    pub training: Record,
    pub controller: Controller,
    pub arena: Arena,
    pub body: BodySource,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Controller {
    Rhythm(Rhythm),
    Network(Rhythm, Network),
}

impl Controller {
    pub fn new(rhythm: Rhythm, network: Option<Network>) -> Self {
        match network {
            Some(network) => Self::Network(rhythm, network),
            None => Self::Rhythm(rhythm),
        }
    }

    pub fn rhythm(&self) -> &Rhythm {
        let (Self::Rhythm(rhythm) | Self::Network(rhythm, _)) = self;
        rhythm
    }

    pub fn network(&self) -> Option<&Network> {
        if let Self::Network(_, network) = self { Some(network) } else { None }
    }

    pub fn check(&self, body: &Body) -> Result<()> {
        self.rhythm().check(body)?;
        self.network().map_or(Ok(()), |network| network.check(self.rhythm(), body))
    }
}

/// Holds no wall time, so that the same seed and experience give the same file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub method: String,
    pub seed: u64,
    /// Over all runs, if it was resumed.
    pub simulated_seconds: f64,
    pub score: f64,
}

impl Brain {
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
        brain.controller.check(&body).map_err(|refusal| refusal.within("its controller"))?;
        require!((0.0..=MAX_SHOVES).contains(&brain.shoves), "its shoves must be from 0 to {MAX_SHOVES}");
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
        Setting::new(body, self.task, self.arena.clone(), steps, instructions).with_shoves(self.shoves)
    }
}
