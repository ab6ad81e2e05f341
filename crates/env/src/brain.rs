//! The `.brain` file: a controller with its scenario, and how it was trained.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use sinew_control::Controller;
use sinew_model::{Arena, BodySource, Result, file, require};
use sinew_physics::InstructionSet;

use crate::task::parameters;
use crate::{Environment, Scenario, TaskKind, starter_brain};

/// A brain is written in the first format that has its controller.
const NEWEST_FORMAT: u32 = 2;
const LIMIT_MB: u64 = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Brain {
    pub scenario: Scenario,
    pub controller: Controller,
    pub training: Record,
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

#[derive(Serialize, Deserialize)]
#[serde(rename = "Brain", deny_unknown_fields)]
struct Contents<'a> {
    format: u32,
    task: TaskKind,
    training: Cow<'a, Record>,
    controller: Cow<'a, Controller>,
    arena: Cow<'a, Arena>,
    /// Only the task knows how to read these.
    #[serde(borrow, default = "no_terms")]
    terms: &'a RawValue,
    body: Cow<'a, BodySource>,
}

fn no_terms<'a>() -> &'a RawValue {
    RawValue::from_ron("()").expect("that is RON")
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

    /// Reads and checks a brain, or a starter's by its name.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_for(path, &Arena::flat())
    }

    /// A starter's name gives the brain that it learned for this arena, if there is one.
    pub fn open_for(path: &Path, arena: &Arena) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        (starter_brain(&name, arena).or(starter_brain(&name, &Arena::flat())))
            .map_or_else(|| file::read(path, LIMIT_MB, Self::parse), Self::parse)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let contents: Contents = file::from_ron(text, NEWEST_FORMAT)?;
        let (source, arena) = (contents.body.into_owned(), contents.arena.into_owned());
        let body = Arc::new(source.body().map_err(|refusal| refusal.within("its body"))?);
        arena.check().map_err(|refusal| refusal.within("its arena"))?;
        let (task, shoves) = parameters::parse(contents.task, contents.terms.get_ron())
            .map_err(|refusal| refusal.within("its terms"))?;
        let scenario = Scenario { source, body, task, arena, shoves };
        let brain =
            Self { scenario, controller: contents.controller.into_owned(), training: contents.training.into_owned() };
        brain.check().map(|()| brain)
    }

    pub fn check(&self) -> Result<()> {
        let plant = self.scenario.check().map_err(|refusal| refusal.within("its terms"))?;
        self.controller.check(&plant).map_err(|refusal| refusal.within("its controller"))?;
        file::require_names("method", [&self.training.method])?;
        let Record { score, simulated_seconds, .. } = self.training;
        require!(
            score.is_finite() && (0.0..1e15).contains(&simulated_seconds),
            "its training record holds a number that makes no sense"
        );
        Ok(())
    }

    pub fn to_text(&self) -> String {
        let Scenario { source, task, arena, shoves, .. } = &self.scenario;
        let terms = parameters::to_text(task, *shoves).replace('\n', "\n    ");
        let contents = Contents {
            format: self.controller.format(),
            task: task.kind(),
            training: Cow::Borrowed(&self.training),
            controller: Cow::Borrowed(&self.controller),
            arena: Cow::Borrowed(arena),
            terms: RawValue::from_ron(&terms).expect("they were just written as RON"),
            body: Cow::Borrowed(source),
        };
        file::to_ron("Brain", &contents, 3)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        file::save(path, |out| out.write_all(self.to_text().as_bytes()))
    }

    /// Its own scenario, at the usual step.
    pub fn environment(&self, instructions: InstructionSet) -> Arc<Environment> {
        self.scenario.compile(instructions).expect("a brain is checked when it is made")
    }
}
