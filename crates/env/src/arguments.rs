//! The parts of a command line that tasks and commands share. Python's keywords go through them too.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use sinew_model::motion::WHOLE;

pub fn number_in(range: RangeInclusive<f64>) -> impl Clone + Fn(&str) -> Result<f64, String> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

#[derive(clap::Args)]
pub struct ReferenceOptions {
    /// A .mot, .sto or CSV file of a human's joint angles [default for imitating: one that is generated]
    #[arg(long, value_name = "MOTION")]
    pub reference: Option<PathBuf>,
    /// Only the part of the reference between two of its own times
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], requires = "reference", allow_negative_numbers = true, value_parser = number_in(-1e13..=1e13))]
    between: Option<Vec<f64>>,
}

impl ReferenceOptions {
    pub fn between(&self) -> [f64; 2] {
        part(self.between.as_deref())
    }
}

/// Of a recording, from the two times of `--between`.
pub fn part(between: Option<&[f64]>) -> [f64; 2] {
    between.map_or(WHOLE, |times| [times[0], times[1]])
}
