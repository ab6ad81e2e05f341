//! The commands that need no display, a file each. The program and the Python package both run these.

mod analyze;
mod bench;
mod context;
mod evaluate;
mod fit;
mod generate;
mod imu;
mod inspect;
mod race;
mod settings;
mod simulate;
mod study;
mod therapist;
mod train;
mod verify;

use std::ops::RangeInclusive;

use anyhow::Result;
use clap::{Args, Subcommand};

pub use context::{Console, Context};

#[derive(Subcommand)]
pub enum Command {
    /// Describes a body, brain, arena, replay, episode, therapist or table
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
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// Decides everything that is random
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The vector instructions to use. All give the same results
    #[arg(long, global = true, default_value = "auto", value_parser = ["auto", "scalar", "avx2", "avx512", "neon"])]
    simd: String,
}

/// What a command has to say, both ways. With a `json` of null, it has said all for itself.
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

/// Options that do not go together, or that do not suit the input.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

impl Command {
    pub fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Analyze(command) => command.run(context),
            Self::Fit(command) => command.run(context),
            Self::Simulate(command) => command.run(context),
            Self::Bench(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Evaluate(command) => command.run(context),
            Self::Race(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Imu(command) => command.run(context),
            Self::Therapist(command) => command.run(context),
            Self::Study(command) => command.run(context),
            Self::Generate(command) => command.run(context),
            Self::Inspect(command) => command.run(),
            Self::Settings => settings::run(),
        }
    }
}

/// The steps that `--dt` accepts.
const STEP_RANGE: RangeInclusive<f64> = 1e-6..=0.01;
