//! The keywords of `gym.make`, and the environment that they describe.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use sinew_control::{Block, Controller, Spaces};
use sinew_env::arguments::number_in;
use sinew_env::{Brain, Environment, MAX_SHOVES, Scenario, TaskKind, TaskOptions, Trajectory, VectorEnv};
use sinew_model::{Arena, BodySource, file};
use sinew_physics::{InstructionSet, Model, TICK, default_steps_per_tick};

#[derive(Parser)]
pub struct Recipe {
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
    record: usize,
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    of_task: TaskOptions,
}

pub struct Made {
    pub env: VectorEnv,
    pub spaces: Spaces,
    pub has_brain: bool,
    /// The same for two that can take each other's states.
    pub fingerprint: u32,
    /// The files that it was made from, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// What was mended or changed in those.
    pub notes: Vec<String>,
}

impl Recipe {
    pub fn make(self) -> Result<Made> {
        let instructions = InstructionSet::fastest();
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

        let model = Model::new(usual.body.clone(), default_steps_per_tick(&usual.body));
        let mut inputs = Vec::from_iter(self.body.iter().chain(&self.arena).chain(&self.brain).cloned());
        let (mut environments, mut notes) = (Vec::new(), Vec::new());
        for arena in arenas {
            let mut scenario = Scenario { arena, ..usual.clone() };
            let setup = scenario.configure(&self.of_task, instructions)?;
            inputs.extend(setup.inputs);
            notes.extend(setup.notes.iter().map(|(path, note)| format!("{}: {note}.", path.display())));
            environments
                .push(Environment::new(scenario, model.clone(), instructions).context(usual.body.name.clone())?);
        }

        let task = environments[0].task();
        let observations = if self.observations.is_empty() { task.observations() } else { self.observations.clone() };
        let spaces =
            Spaces { observations, actions: task.actions(), hold: self.dt.unwrap_or_else(|| period(brain.as_ref())) };
        let controller = brain.as_ref().map(|brain| &brain.controller);
        let mut env =
            VectorEnv::with_excitations(&environments, self.num_envs as usize, &spaces, controller, self.seconds)?;
        env.record(self.record);
        let fingerprint = self.fingerprint(&environments, &spaces, controller);
        Ok(Made { env, spaces, has_brain: brain.is_some(), fingerprint, inputs, notes })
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

    fn fingerprint(&self, environments: &[Arc<Environment>], spaces: &Spaces, controller: Option<&Controller>) -> u32 {
        let each: Vec<_> = environments.iter().map(|environment| (environment.task(), environment.arena())).collect();
        let Scenario { source, shoves, .. } = &*environments[0].scenario;
        let version = (env!("CARGO_PKG_VERSION"), sinew_race::ENGINE);
        let all =
            (version, source.to_text(), shoves, self.task, each, spaces.hold, controller, self.num_envs, self.seconds);
        crc32fast::hash(file::to_ron("", &all, 0).as_bytes())
    }
}

fn ticks(text: &str) -> Result<u32, String> {
    let ticks = number_in(TICK..=1.0)(text)? / TICK;
    let is_whole = (ticks - ticks.round()).abs() < 1e-4;
    is_whole.then_some(ticks.round() as u32).ok_or(format!("give a multiple of {TICK}"))
}

fn period(brain: Option<&Brain>) -> u32 {
    brain.map_or(1, |brain| {
        Controller::start(&brain.environment(InstructionSet::fastest()).plant, &[&brain.controller]).period()
    })
}
