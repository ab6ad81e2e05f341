//! A sensor that a person wore, or a virtual one on a brain's walker, reduced to its mean stride.

use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::{Deserialize, Serialize};
use sinew_model::imu::{FORWARD_AXES, RATES, Samples, Stride, Wearer, files_of};
use sinew_model::{Result, file};
use sinew_physics::InstructionSet;

use crate::arguments::number_in;
use crate::{Brain, Trajectory};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub bone: String,
    /// Whether the recording was of a virtual sensor.
    pub is_simulated: bool,
    pub stride: Stride,
}

/// What a sensor's file may leave open.
#[derive(Default, clap::Args)]
pub struct SensorHints {
    /// The sensor's samples a second [default: from the file]
    #[arg(long, value_name = "HZ", value_parser = number_in(RATES))]
    pub rate: Option<f64>,
    /// The sensor's axis that points most nearly forward [default: found from the walk]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = axis)]
    pub forward: Option<DVec3>,
}

#[derive(clap::Args)]
#[command(mut_arg("rate", |rate| rate.requires("imu")), mut_arg("forward", |forward| forward.requires("imu")))]
pub struct Worn {
    /// A sensor's file, or a brain for a virtual sensor on its walker. It is on the pelvis, or on BONE. May be repeated
    #[arg(long, value_name = "[BONE=]FILE")]
    imu: Vec<String>,
    #[command(flatten)]
    hints: SensorHints,
}

fn axis(name: &str) -> std::result::Result<DVec3, &'static str> {
    FORWARD_AXES
        .into_iter()
        .find(|it| it.0.eq_ignore_ascii_case(name.trim_start_matches('+')))
        .map(|it| it.1)
        .ok_or("give x, y, z, -x, -y or -z")
}

impl Sensor {
    /// From a sensor's file, or from a virtual sensor on the walker of a brain. Also returns what was mended in reading it.
    pub fn open(
        path: &Path,
        bone: &str,
        hints: &SensorHints,
        instructions: InstructionSet,
    ) -> Result<(Self, Vec<String>)> {
        let is_simulated = Brain::is_built_in(path) || file::is_named(path, ".brain");
        let samples = if is_simulated {
            let brain = Brain::open(path)?;
            let (bone, environment) = (brain.scenario.body.bone_named(bone)?, brain.environment(instructions));
            Trajectory::record(&environment, &brain.controller, environment.conditions(0, 0)).samples(bone)
        } else {
            Samples::open(path, hints.rate)?
        };
        let stride = Wearer::new(&samples, hints.forward).and_then(|wearer| wearer.stride());
        let stride = stride.map_err(|refusal| refusal.within(path.display()))?;
        Ok((Self { bone: bone.into(), is_simulated, stride }, samples.notes))
    }
}

impl Worn {
    fn each(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.imu.iter().map(|word| {
            let parts = word.split_once('=').filter(|_| !Path::new(word).exists());
            parts.map_or(("pelvis", word.into()), |(bone, path)| (bone, path.into()))
        })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.each().flat_map(|(_, path)| files_of(&path)).collect()
    }

    /// `tell` is given each file, with what was mended in reading it.
    pub fn sensors(
        &self,
        instructions: InstructionSet,
        mut tell: impl FnMut(&Path, Vec<String>),
    ) -> Result<Vec<Sensor>> {
        let open = |(bone, path): (&str, PathBuf)| {
            let (sensor, notes) = Sensor::open(&path, bone, &self.hints, instructions)?;
            tell(&path, notes);
            Ok(sensor)
        };
        self.each().map(open).collect()
    }
}
