//! The `.brain` file: a controller with its body, its task, and how it was trained.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_model::{Arena, Body, BodySource, Result, file, require};

use crate::{Rhythm, Task, starter_brain};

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
    pub body: BodySource,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Controller {
    Rhythm(Rhythm),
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
        brain.rhythm().check(&body).map_err(|refusal| refusal.within("its controller"))?;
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

    pub fn rhythm(&self) -> &Rhythm {
        let Controller::Rhythm(rhythm) = &self.controller;
        rhythm
    }
}
