//! The commands, a file each, and the options that they share.

mod analyze;
mod bench;
mod completions;
mod evaluate;
mod generate;
mod imu;
mod inspect;
#[cfg(feature = "gui")]
mod pace;
mod race;
#[cfg(feature = "gui")]
mod render;
mod settings;
mod simulate;
mod study;
mod therapist;
mod train;
mod verify;

use std::fs::canonicalize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, CommandFactory, Subcommand};
use sinew_physics::InstructionSet;

#[derive(Subcommand)]
pub enum Command {
    /// Describes a body, brain, arena, replay, therapist or table
    Inspect(inspect::Inspect),
    /// Writes bone positions, muscle lengths and moment arms for each row of a motion
    Analyze(analyze::Analyze),
    /// Moves a body under a table of excitations, and writes its motion
    Simulate(simulate::Simulate),
    /// Measures how fast a body is simulated
    Bench(bench::Bench),
    /// Teaches a body a task, and saves its brain
    Train(train::Train),
    /// Prints every setting of DDPG, SAC and PPO, as a file for `train --settings`
    Settings,
    /// Runs a brain's task from several starts
    Evaluate(evaluate::Evaluate),
    /// Races up to eight brains in one world, and saves the replay
    Race(race::Race),
    /// Runs a replay's race again, and fails if anything comes out differently
    Verify(verify::Verify),
    /// Turns a worn sensor's recording into its wearer's roll, pitch and yaw, and finds the walks
    Imu(imu::Imu),
    /// Records simulated patients with a therapist, learns the therapist, and serves that to a robot
    #[command(subcommand)]
    Therapist(therapist::Therapist),
    /// Repeats a source's experiment, and writes a report
    Study(study::Study),
    /// Writes the random creature of a seed
    Generate(generate::Generate),
    /// Prints completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Draws a body, brain, arena or replay as the game does, to a PNG or a GIF
    #[cfg(feature = "gui")]
    Render(render::Render),
    /// Measures the game's own work for a frame while a creature trains, rendering aside
    #[cfg(feature = "gui")]
    Pace(pace::Pace),
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// Prints one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Decides everything that is random
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The vector instructions to use. All give the same results
    #[arg(long, global = true, default_value = "auto", value_parser = ["auto", "scalar", "avx2", "avx512", "neon"])]
    simd: String,
    /// Where the game keeps the player's library [default: the system's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub saves: Option<PathBuf>,
}

/// What a command has to say, both ways.
pub struct Report {
    pub text: String,
    pub json: serde_json::Value,
}

/// A check that did not pass. Unlike other errors, it has an answer for `--json`.
#[derive(Debug, thiserror::Error)]
#[error("{refusal}")]
pub struct Failed {
    refusal: sinew_model::Refusal,
    pub json: serde_json::Value,
}

impl Command {
    pub fn is_game(&self) -> bool {
        match self {
            #[cfg(feature = "gui")]
            Self::Pace(_) => true,
            _ => false,
        }
    }

    pub fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Inspect(command) => command.run(),
            Self::Analyze(command) => command.run(options),
            Self::Simulate(command) => command.run(options),
            Self::Bench(command) => command.run(options),
            Self::Train(command) => command.run(options),
            Self::Settings => settings::run(),
            Self::Evaluate(command) => command.run(options),
            Self::Race(command) => command.run(options),
            Self::Verify(command) => command.run(options),
            Self::Imu(command) => command.run(),
            Self::Therapist(command) => command.run(options),
            Self::Study(command) => command.run(options),
            Self::Completions { shell } => completions::run(shell),
            Self::Generate(command) => command.run(options),
            #[cfg(feature = "gui")]
            Self::Render(command) => command.run(options),
            #[cfg(feature = "gui")]
            Self::Pace(command) => command.run(options),
        }
    }
}

impl Options {
    pub fn instructions(&self) -> Result<InstructionSet> {
        Ok(self.simd.parse()?)
    }
}

pub fn wrong_usage(message: String) -> ! {
    crate::Arguments::command().error(clap::error::ErrorKind::ValueValidation, message).exit()
}

fn number_in(range: RangeInclusive<f64>) -> impl Clone + Fn(&str) -> Result<f64, String> {
    move |text| {
        text.parse().ok().filter(|value| range.contains(value)).ok_or(format!(
            "give a number from {} to {}",
            range.start(),
            range.end()
        ))
    }
}

#[derive(Args)]
pub struct Recording {
    /// A .mot, .sto or CSV file of a human's joint angles [default for imitating: one that is generated]
    #[arg(long, value_name = "MOTION")]
    reference: Option<PathBuf>,
    /// Only the part of the reference between two of its own times
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], requires = "reference", value_parser = number_in(-1e13..=1e13))]
    between: Option<Vec<f64>>,
}

impl Recording {
    fn between(&self) -> [f64; 2] {
        self.between.as_ref().map_or(sinew_model::reference::WHOLE, |times| [times[0], times[1]])
    }
}

/// The steps that `--dt` accepts.
const STEP_RANGE: RangeInclusive<f64> = 1e-6..=0.01;

/// A slip of the tab key must not turn a body or a recording into output.
fn protect_inputs<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input = canonicalize(out)
        .is_ok_and(|out| inputs.into_iter().any(|input| canonicalize(input).is_ok_and(|input| input == out)));
    ensure!(!is_input, "{}: is also an input of this command; give --out another name", out.display());
    Ok(())
}
