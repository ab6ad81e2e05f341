//! What is to be done, by whom and where, as plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_control::{Guidance, Plant};
use sinew_model::{Arena, Body, BodyFormat, BodySource, Result, require};
use sinew_physics::{InstructionSet, Model, default_steps_per_tick};

use crate::task::{Setup, parameters};
use crate::{AnyTask, Environment, TaskKind, TaskOptions};

pub const MAX_SHOVES: f64 = 2.0;

#[derive(Debug, Clone)]
pub struct Scenario {
    pub source: BodySource,
    /// What `source` builds.
    pub body: Arc<Body>,
    pub task: AnyTask,
    pub arena: Arena,
    /// Every 3 sqrt(size / g), the root gets a level shove from any side, which adds this much of sqrt(g · size).
    pub shoves: f64,
}

/// Each part is the text that it is in its own file. Its fields are part of the episode format.
#[derive(Serialize, Deserialize)]
pub struct ScenarioText {
    body_format: BodyFormat,
    body: String,
    arena: String,
    task: String,
    terms: String,
}

impl ScenarioText {
    pub fn parse(&self) -> Result<Scenario> {
        let within = |part: &'static str| move |refusal: sinew_model::Refusal| refusal.within(part);
        let source = BodySource::parse(&self.body, self.body_format).map_err(within("its body"))?;
        let body = Arc::new(source.body().map_err(within("its body"))?);
        let arena = Arena::parse(&self.arena).map_err(within("its arena"))?;
        let (task, shoves) = parameters::parse(self.task.parse()?, &self.terms).map_err(within("its terms"))?;
        let scenario = Scenario { source, body, task, arena, shoves };
        scenario.check().map_err(within("its terms"))?;
        Ok(scenario)
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        (&self.source, &self.task, &self.arena, self.shoves) == (&other.source, &other.task, &other.arena, other.shoves)
    }
}

impl Scenario {
    /// With no shoves. The task may still have to be [configured](Self::configure) or [refitted](Self::refitted).
    pub fn new(source: BodySource, body: Arc<Body>, task: TaskKind, arena: Arena) -> Self {
        Self { source, body, task: task.usual(), arena, shoves: 0.0 }
    }

    /// Gives the task its options. Returns what there is to say of the files that those name.
    pub fn configure(&mut self, options: &TaskOptions, instructions: InstructionSet) -> Result<Setup> {
        options.require_of(self.task.kind())?;
        let mut setup = Setup::new(self.body.clone(), self.arena.clone(), instructions);
        self.task.configure(options.matches(), &mut setup)?;
        Ok(setup)
    }

    /// After a change to the body or the arena, with whatever the task makes from those made afresh.
    pub fn refitted(mut self) -> Result<Self> {
        self.arena.check()?;
        self.task.refit(&self.body, &self.arena)?;
        Ok(self)
    }

    /// Whether the task is to get through the arena's gates to its finish.
    pub fn is_course(&self) -> bool {
        self.task.finish(&self.arena).is_some()
    }

    /// How long an episode may last.
    pub fn seconds(&self) -> f64 {
        self.task.seconds(&self.arena)
    }

    pub fn guidance(&self) -> Guidance {
        let own = self.task.guidance();
        Guidance { is_steered: own.is_steered || self.is_course(), ..own }
    }

    /// Refuses a task that the body cannot be set. The plant is only for checking controllers against.
    pub fn check(&self) -> Result<Plant> {
        self.plant(Model::new(self.body.clone(), 1), self.guidance())
    }

    pub(crate) fn plant(&self, model: Arc<Model>, guidance: Guidance) -> Result<Plant> {
        require!((0.0..=MAX_SHOVES).contains(&self.shoves), "its shoves must be from 0 to {MAX_SHOVES}");
        let plant = Plant::new(model, guidance)?;
        self.task.check(&plant)?;
        Ok(plant)
    }

    pub fn require_contact(&self) -> Result<()> {
        require!(
            !self.body.shapes.is_empty(),
            "has no contact shapes, so it falls through the ground; add contact spheres and a HuntCrossleyForce"
        );
        Ok(())
    }

    pub fn to_text(&self) -> ScenarioText {
        ScenarioText {
            body_format: self.source.format(),
            body: self.source.to_text(),
            arena: self.arena.to_text(),
            task: self.task.kind().name().into(),
            terms: parameters::to_text(&self.task, self.shoves),
        }
    }

    /// At the body's usual step.
    pub fn compile(&self, instructions: InstructionSet) -> Result<Arc<Environment>> {
        let model = Model::new(self.body.clone(), default_steps_per_tick(&self.body));
        Environment::new(self.clone(), model, instructions)
    }
}
