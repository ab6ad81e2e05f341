//! The options of every task, as one part of a command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use sinew_model::{Arena, Body, Refusal, Result, refuse};
use sinew_physics::InstructionSet;

use super::TaskKind;

pub struct TaskOptions(ArgMatches);

/// What a task is configured for, and what it has to say of that.
pub struct Setup {
    pub body: Arc<Body>,
    pub arena: Arena,
    pub instructions: InstructionSet,
    /// The files that it has read.
    pub inputs: Vec<PathBuf>,
    /// What was mended or changed in each, a sentence at a time.
    pub notes: Vec<(PathBuf, String)>,
    /// Those of the notes that say what fitting a recording changed.
    pub changes: Vec<String>,
}

impl Setup {
    pub(crate) fn new(body: Arc<Body>, arena: Arena, instructions: InstructionSet) -> Self {
        Self { body, arena, instructions, inputs: Vec::new(), notes: Vec::new(), changes: Vec::new() }
    }

    pub fn tell(&mut self, path: &Path, notes: Vec<String>) {
        self.notes.extend(notes.into_iter().map(|note| (path.to_owned(), note)));
    }
}

/// A task's own options, from among those that were given.
pub(super) fn given<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).expect("every task's options are on the command line")
}

fn options_of(kind: TaskKind) -> Vec<Arg> {
    kind.usual().options(Command::new(kind.name())).get_arguments().cloned().collect()
}

impl TaskOptions {
    /// From words such as `--speed=1.2`.
    pub fn parse(words: impl IntoIterator<Item = String>) -> Result<Self> {
        let command = Self::augment_args(Command::new("task").no_binary_name(true));
        command.try_get_matches_from(words).map(Self).map_err(|error| Refusal(error.to_string()))
    }

    pub(crate) fn matches(&self) -> &ArgMatches {
        &self.0
    }

    /// Each option that was given, with a task that has it.
    fn owners(&self) -> impl Iterator<Item = (Arg, TaskKind)> + '_ {
        let all = TaskKind::ALL.iter().flat_map(|&kind| options_of(kind).into_iter().map(move |option| (option, kind)));
        all.filter(|(option, _)| self.0.contains_id(option.get_id().as_str()))
    }

    /// The first task that has any of those that were given.
    pub fn implied_task(&self) -> Option<TaskKind> {
        self.owners().next().map(|(_, kind)| kind)
    }

    /// Refuses any that this task does not have.
    pub fn require_of(&self, kind: TaskKind) -> Result<()> {
        let own = options_of(kind);
        match self.owners().find(|(option, _)| own.iter().all(|own| own.get_id() != option.get_id())) {
            Some((option, owner)) => {
                refuse!("--{} goes with the task {owner}, and not with {kind}", option.get_long().unwrap_or_default())
            }
            None => Ok(()),
        }
    }
}

impl Args for TaskOptions {
    /// Tasks may share an option, and the first one's description of it counts.
    fn augment_args(mut command: Command) -> Command {
        for option in TaskKind::ALL.iter().flat_map(|&kind| options_of(kind)) {
            if command.get_arguments().all(|known| known.get_id() != option.get_id()) {
                command = command.arg(option.display_order(None).help_heading("Options of tasks"));
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for TaskOptions {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}
