//! The commands, a file each, and the options that they share.

mod analyze;
mod bench;
mod completions;
mod evaluate;
mod fit;
mod generate;
mod imu;
mod inspect;
mod interrupt;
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

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, CommandFactory, Subcommand};
use sinew_model::file;
use sinew_model::output::Output;
use sinew_physics::InstructionSet;

#[derive(Subcommand)]
pub enum Command {
    /// Describes a body, brain, arena, replay, therapist or table
    Inspect(inspect::Inspect),
    /// Writes bone positions, muscle lengths and moment arms for each row of a motion
    Analyze(analyze::Analyze),
    /// Fits a recorded motion to a human and its ground, as `train --task imitate` does, and says what that changed
    Fit(fit::Fit),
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
            Self::Fit(command) => command.run(),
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

/// Of a recording, from the two times of `--between`.
fn part(between: Option<&[f64]>) -> [f64; 2] {
    between.map_or(sinew_model::motion::WHOLE, |times| [times[0], times[1]])
}

impl Recording {
    fn between(&self) -> [f64; 2] {
        part(self.between.as_deref())
    }
}

/// The steps that `--dt` accepts.
const STEP_RANGE: RangeInclusive<f64> = 1e-6..=0.01;

/// What was changed or passed over in reading a file. It goes to standard error, so it is seen with `--json` too.
fn tell(path: &Path, notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {}: {note}.", path.display()));
}

/// Where earlier work has gone to make room, if anywhere. Returns that for `--json`.
fn tell_kept(path: &Path, kept: Option<PathBuf>) -> serde_json::Value {
    kept.iter().for_each(|kept| eprintln!("note: {}: What was there is kept as {}", path.display(), kept.display()));
    kept.map(|kept| kept.to_string_lossy().into_owned()).into()
}

/// Saves an output, and returns where the one before it is kept.
fn save(mut output: Output, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<serde_json::Value> {
    let kept = output.make_room()?;
    let kept = tell_kept(&output.path, kept);
    file::save(&output.path, write)?;
    Ok(kept)
}
