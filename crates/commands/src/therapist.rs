use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use sinew_clinic::{LOOKAHEADS, Linear, Pair, Patient, Relay, Schedule, Windows, serve};
use sinew_env::arguments::number_in;
use sinew_model::output::{self, Kind, Output};
use sinew_model::{Table, file};

use crate::{Context, Report};

#[derive(clap::Subcommand)]
pub enum Therapist {
    /// Simulates patients who walk with a therapist, and writes a CSV file for each pair
    Record(Record),
    /// Fits eight LSTMs that predict the therapist's joints from the patient's
    Train(Train),
    /// Answers each line of JSON on standard input with the predicted joints and the exoskeleton's torques
    Serve {
        /// A .therapist file, or `built-in`
        model: PathBuf,
    },
    /// Times one sample through all eight networks
    Bench {
        /// A .therapist file, or `built-in`
        #[arg(default_value = "built-in")]
        model: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Record {
    #[arg(long, default_value_t = 9, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    pairs: u64,
    /// Of walking, for each pair
    #[arg(long, default_value_t = 60.0, value_name = "S", value_parser = number_in(5.0..=3600.0))]
    seconds: f64,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct Train {
    /// One for each pair
    #[arg(required = true, value_name = "CSV")]
    pairs: Vec<PathBuf>,
    /// The source's batch, rate and 150 epochs, which take hours
    #[arg(long, value_parser = ["paper"])]
    preset: Option<String>,
    /// For each network [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    updates: Option<u32>,
    /// Ends after this much wall time, if it has not yet [default: 540]
    #[arg(long, value_name = "S", value_parser = number_in(0.1..=1e7))]
    seconds: Option<f64>,
    #[arg(long, value_name = "X.therapist")]
    out: PathBuf,
}

impl Therapist {
    pub fn run(self, context: &Context) -> Result<Report> {
        let open = |path: &PathBuf| {
            anyhow::Ok(Relay::new(Arc::new(sinew_clinic::Therapist::open(path)?), context.instructions))
        };
        match self {
            Self::Record(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Serve { model } => match serve(open(&model)?, std::io::stdin().lock(), std::io::stdout().lock()) {
                Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
                // Its answers are all that it may print.
                _ => Ok(Report { text: String::new(), json: json!(null) }),
            },
            Self::Bench { model } => {
                let [mean, slow] = open(&model)?.latency(5000);
                let text = format!("A sample takes {mean:.2} ms on average, and {slow:.2} ms at the 99th percentile");
                Ok(Report { text, json: json!({"mean_ms": mean, "p99_ms": slow}) })
            }
        }
    }
}

impl Record {
    fn run(self, context: &Context) -> Result<Report> {
        let instructions = context.instructions;
        let is_pair = |name: &str| name.starts_with("simulated-pair-") && name.ends_with(".csv");
        let kept = context.tell_kept(&self.out, output::make_folder(&self.out, is_pair, &[])?);
        let record = |index: u64| {
            let (pair, path) = (
                Pair::simulated(context.seed, index, self.seconds, instructions),
                self.out.join(format!("simulated-pair-{index:02}.csv")),
            );
            file::save(&path, |out| pair.write_csv(out))?;
            let samples: usize = pair.walks.iter().map(Vec::len).sum();
            Ok(
                json!({"file": path.to_string_lossy(), "patient": Patient::drawn(context.seed, index), "samples": samples}),
            )
        };
        let pairs: Vec<_> = (0..self.pairs).into_par_iter().map(record).collect::<Result<_>>()?;
        Ok(Report {
            text: format!("Wrote {} simulated pairs to {}", pairs.len(), self.out.display()),
            json: json!({"pairs": pairs, "kept": kept}),
        })
    }
}

impl Train {
    fn run(self, context: &Context) -> Result<Report> {
        let mut output = Output::new(&self.out, Kind::THERAPIST, &self.pairs)?;
        ensure!(
            !Table::is_named(&self.out),
            "{}: is a table's name; give one such as mine.therapist",
            self.out.display()
        );
        let (began, simd) = (Instant::now(), context.instructions);
        let pairs: Vec<_> = self.pairs.iter().map(|path| Pair::open(path)).collect::<Result<_, _>>()?;
        let [training, validation, test] = Windows::split(&pairs)?;
        // Now is the time to find out that there can be no save.
        tempfile::tempfile_in(file::folder_of(&self.out))
            .with_context(|| format!("{}: cannot be saved", self.out.display()))?;
        let usual = if self.preset.is_some() { Schedule::of_source(&training) } else { Schedule::USUAL };
        let schedule = Schedule {
            updates: self.updates.map_or(usual.updates, |it| it as usize),
            seconds: self.seconds.unwrap_or(usual.seconds),
            ..usual
        };
        context.console.defer_interrupts();
        context.console.say(&format!(
            "Fitting eight LSTMs to {} windows, for {} updates each",
            training.0.len(),
            schedule.updates
        ));
        let (therapist, updates) =
            sinew_clinic::Therapist::trained([&training, &validation], schedule, context.seed, simd, &|| {
                context.console.should_stop()
            });
        let kept = context.tell_kept(&self.out, output.make_room()?);
        therapist.save(&self.out)?;

        let (test, linear) = (test.thinned(20_000), Linear::fitted(&training, 1));
        let [near, far] =
            [1, LOOKAHEADS].map(|lookahead| test.rmse(lookahead, |it| therapist.predict(it, lookahead, simd)));
        let (copy, linear) = (test.copy_patient_rmse(1), test.rmse(1, |it| linear.predict(it)));
        let text = format!(
            "On the test part the angles are {near:.3} rad RMS from the therapist's, and {far:.3} at 75 ms ahead. \
             Copying the patient gives {copy:.3}, and a linear model {linear:.3}.\nSaved {}",
            self.out.display()
        );
        let json = json!({
            "test_rmse": near, "test_rmse_75_ms": far, "copy_patient_rmse": copy, "linear_rmse": linear, "updates": updates,
            "wall_seconds": began.elapsed().as_secs_f64(), "kept": kept,
        });
        Ok(Report { text, json })
    }
}
