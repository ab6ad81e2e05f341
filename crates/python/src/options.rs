//! The keywords of `gym.make`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use sinew_control::{Block, Controller, Spaces};
use sinew_env::arguments::number_in;
use sinew_env::{Brain, MAX_SHOVES, Scenario, TaskKind, TaskOptions, Trajectory, root_axes};
use sinew_model::{Arena, BodySource};
use sinew_physics::{InstructionSet, TICK};

use crate::definition::Definition;

#[derive(Parser)]
pub struct Options {
    task: TaskKind,
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=65_536))]
    num_envs: u32,
    #[arg(long)]
    body: Option<PathBuf>,
    /// The worlds are shared evenly among these.
    #[arg(long)]
    arena: Vec<PathBuf>,
    /// Runs underneath the actions. Its body, arena and task's options are then the defaults.
    #[arg(long)]
    brain: Option<PathBuf>,
    /// For how many ticks an action holds. By default one, or as often as the brain acts.
    #[arg(long, value_parser = ticks)]
    dt: Option<u32>,
    /// How long an episode may last.
    #[arg(long, value_parser = number_in(TICK..=Trajectory::MAX_SECONDS))]
    seconds: Option<f64>,
    #[arg(long, value_parser = number_in(0.0..=MAX_SHOVES))]
    shoves: Option<f64>,
    #[arg(long)]
    observations: Vec<Block>,
    /// How many worlds keep their episodes.
    #[arg(long, default_value_t = 1)]
    pub record: usize,
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    of_task: TaskOptions,
}

/// The files that an environment was made from, and what was mended or changed in reading those.
#[derive(Default)]
pub struct Inputs {
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Options {
    pub fn define(&self) -> Result<(Definition, Inputs)> {
        let mut arenas = self.arena.iter().map(|path| Arena::open(path)).collect::<Result<Vec<_>, _>>()?;
        let brain = self
            .brain
            .as_ref()
            .map(|path| Brain::open_for(path, arenas.first().unwrap_or(&Arena::flat())))
            .transpose()?;
        let usual = self.scenario(brain.as_ref())?;
        if arenas.is_empty() {
            arenas.push(usual.arena.clone());
        }

        let files = self.body.iter().chain(&self.arena).chain(&self.brain).cloned().collect();
        let (mut scenarios, mut inputs) = (Vec::new(), Inputs { files, notes: Vec::new() });
        for arena in arenas {
            let mut scenario = Scenario { arena, ..usual.clone() };
            let setup = scenario.configure(&self.of_task, InstructionSet::fastest())?;
            inputs.files.extend(setup.inputs);
            inputs.notes.extend(setup.notes.iter().map(|(path, note)| format!("{}: {note}.", path.display())));
            scenarios.push(scenario);
        }
        // A body that is fixed to the ground needs nothing to stand on.
        if root_axes(&usual.body, false).next().is_some() {
            usual.require_contact().context(usual.body.name.clone())?;
        }

        let task = &scenarios[0].task;
        let spaces = Spaces {
            observations: if self.observations.is_empty() { task.observations() } else { self.observations.clone() },
            actions: task.actions(),
            hold: self.dt.unwrap_or_else(|| brain.as_ref().map_or(1, cycle)),
        };
        let (underneath, worlds) = (brain.map(|brain| brain.controller), self.num_envs as usize);
        Ok((Definition { scenarios, spaces, underneath, worlds, seconds: self.seconds }, inputs))
    }

    /// Before it is configured.
    fn scenario(&self, brain: Option<&Brain>) -> Result<Scenario> {
        let open = |path: &PathBuf| BodySource::open(path).map(|(source, body)| (source, Arc::new(body)));
        let mut scenario = if let Some(Brain { scenario, .. }) = brain {
            let learned = scenario.task.kind();
            ensure!(
                learned == self.task,
                "the brain learned the task {learned}, so make sinew/{}-v0 with it",
                learned.title()
            );
            let (source, body) =
                self.body.as_ref().map_or_else(|| Ok((scenario.source.clone(), scenario.body.clone())), open)?;
            Scenario { source, body, ..scenario.clone() }
        } else {
            let (source, body) = open(self.body.as_ref().unwrap_or(&self.task.usual().usual_body().into()))?;
            Scenario::new(source, body, self.task, Arena::flat())
        };
        scenario.shoves = self.shoves.unwrap_or(scenario.shoves);
        Ok(scenario)
    }
}

fn ticks(text: &str) -> Result<u32, String> {
    let ticks = number_in(TICK..=1.0)(text)? / TICK;
    let is_whole = (ticks - ticks.round()).abs() < 1e-4;
    is_whole.then_some(ticks.round() as u32).ok_or(format!("give a multiple of {TICK}"))
}

/// The ticks between two of its decisions.
fn cycle(brain: &Brain) -> u32 {
    Controller::start(&brain.environment(InstructionSet::fastest()).plant, &[&brain.controller]).cycle()
}
