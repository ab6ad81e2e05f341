//! The `.therapist` file: eight LSTMs, each of which predicts one of a therapist's angles or speeds.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sinew_model::signal::mean;
use sinew_model::{Result, file, require};
use sinew_physics::InstructionSet;

use crate::lstm::Lstm;
use crate::{Sample, Windows};

pub const FORMAT: u32 = 1;
const LIMIT_MB: u64 = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Therapist {
    pub format: u32,
    /// Of the patients and of the therapists, over the training part alone.
    pub spreads: [[Spread; 8]; 2],
    pub(crate) networks: [Lstm; 8],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    mean: f32,
    deviation: f32,
    least: f32,
    most: f32,
}

impl Spread {
    pub(crate) fn of(windows: &Windows) -> [[Self; 8]; 2] {
        let spread = |who: usize, part: usize| {
            let values = || {
                windows.0.iter().flat_map(|window| window.iter().step_by(5)).map(move |both| f64::from(both[who][part]))
            };
            let (middle, [least, most]) =
                (mean(values()), [f64::min, f64::max].map(|it| values().reduce(it).unwrap_or(0.0) as f32));
            let deviation = mean(values().map(|value| (value - middle).powi(2))).sqrt().max(1e-3) as f32;
            Self { mean: middle as f32, deviation, least, most }
        };
        [0, 1].map(|who| std::array::from_fn(|part| spread(who, part)))
    }

    pub(crate) fn scaled(&self, value: f32) -> f32 {
        ((value - self.mean) / self.deviation).clamp(-10.0, 10.0)
    }
}

impl Therapist {
    /// A file, or `built-in` for the one that learned from simulated pairs.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("built-in") { Ok(Self::built_in()) } else { file::read(path, LIMIT_MB, Self::parse) }
    }

    pub fn built_in() -> Self {
        Self::parse(include_str!("../../../saves/simulated.therapist")).expect("it is tested")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let therapist: Self = file::from_ron(text, FORMAT)?;
        for (number, network) in (1..).zip(&therapist.networks) {
            for (part, [rows, columns]) in network.parts().into_iter().zip(Lstm::SHAPES) {
                let is_sound = part.len() == rows * columns && part.iter().all(|it| it.abs() < 1e6);
                require!(is_sound, "network {number} has a part that is not {rows} by {columns} finite numbers");
            }
        }
        let is_sound = |it: &Spread| {
            it.deviation > 0.0
                && it.least <= it.most
                && [it.mean, it.deviation, it.least, it.most].iter().all(|it| it.abs() < 1e6)
        };
        require!(
            therapist.spreads.as_flattened().iter().all(is_sound),
            "its spreads hold a number that makes no sense"
        );
        Ok(therapist)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        file::save(path, |out| out.write_all(file::to_ron("Therapist", self, 3).as_bytes()))
    }

    /// The therapist's joints, `lookahead` samples after the last of the patient's. It never goes beyond what a
    /// therapist did in training.
    pub fn predict(&self, window: &[Sample], lookahead: usize, instructions: InstructionSet) -> Sample {
        let scaled: Vec<Sample> =
            window.iter().map(|sample| std::array::from_fn(|it| self.spreads[0][it].scaled(sample[it]))).collect();
        std::array::from_fn(|it| {
            let Spread { mean, deviation, least, most } = self.spreads[1][it];
            let output = instructions.vectorize(
                #[inline(always)]
                || self.networks[it].predict(&scaled, lookahead),
            );
            (mean + deviation * output).clamp(least, most)
        })
    }
}
