use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sinew_env::arguments::{ReferenceOptions, number_in};
use sinew_env::human::Worn;
use sinew_model::output;
use sinew_studies::{Plan, STUDIES};

use crate::{Context, Report, WrongUsage};

#[derive(clap::Args)]
pub struct Study {
    #[arg(value_parser = PossibleValuesParser::new(STUDIES.map(|study| study.name)).try_map(|name| STUDIES.into_iter().find(|study| study.name == name).ok_or("no such study")))]
    name: sinew_studies::Study,
    /// Finishes in under two minutes, and labels its figures so
    #[arg(long)]
    quick: bool,
    /// Wall time for each run, in place of the study's own
    #[arg(long, value_name = "S", conflicts_with = "quick", value_parser = number_in(0.001..=1e7))]
    seconds: Option<f64>,
    /// How many seeds to run, from --seed on [default: the study's own number, or 1 with --quick]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100))]
    seeds: Option<u64>,
    #[command(flatten)]
    recording: ReferenceOptions,
    #[command(flatten)]
    worn: Worn,
    /// For report.html, results.json and the brains
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Study {
    pub fn run(self, context: &Context) -> Result<Report> {
        let name = self.name.name;
        if (self.recording.reference.is_some() && !["gait", "stairs", "ramp"].contains(&name))
            || (!self.worn.files().is_empty() && name != "imu")
        {
            bail!(WrongUsage("--reference goes with the studies gait, stairs and ramp, and --imu with imu".into()));
        }
        let (sensors, instructions) =
            (self.worn.sensors(context.instructions, |path, notes| context.tell(path, &notes))?, context.instructions);
        let inputs: Vec<_> = self.worn.files().into_iter().chain(self.recording.reference.clone()).collect();
        context.tell_kept(&self.out, output::make_folder(&self.out, sinew_studies::Study::writes, &inputs)?);
        context.console.defer_interrupts();
        let plan = Plan {
            folder: self.out.clone(),
            sensors,
            is_quick: self.quick,
            seconds: self.seconds,
            seed: context.seed,
            seed_count: self.seeds,
            between: self.recording.between(),
            reference: self.recording.reference,
            instructions,
            tell: &|doing| context.console.say(&doing),
            should_stop: &|| context.console.should_stop(),
            saved: Default::default(),
        };
        let json = self.name.run(plan)?;
        let stopped = if json["stopped"] == true { "Stopped, with the best so far saved. " } else { "" };
        Ok(Report { text: format!("{stopped}Wrote {}", self.out.join("report.html").display()), json })
    }
}
