use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::json;
use sinew_control::brain::MAX_SHOVES;
use sinew_control::{Brain, Controller, DEFAULT_STARTS, Entry, Outcome, Setting, Trials, mean_score, median_distance};
use sinew_model::{Arena, file};
use sinew_physics::{Recording, TICK, default_steps_per_tick, steps_per_tick};

use super::{Options, Report, STEP_RANGE, number_in};

#[derive(clap::Args)]
pub struct Evaluate {
    /// A .brain file
    brain: PathBuf,
    /// How many slightly different starts to try
    #[arg(long, default_value_t = DEFAULT_STARTS as u32, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    starts: u32,
    /// An .arena.ron file or a built-in name [default: the one that it was trained in]
    #[arg(long)]
    arena: Option<PathBuf>,
    /// Shoves it about once a second, each time by this share of sqrt(g × size) [default: as in its training]
    #[arg(long, value_name = "X", value_parser = number_in(0.0..=MAX_SHOVES))]
    shoves: Option<f64>,
    /// The step in seconds, shortened if need be to divide 0.01 [default: the body's own]
    #[arg(long, value_name = "S", value_parser = number_in(STEP_RANGE))]
    dt: Option<f64>,
    /// Writes each start's motion to DIR/00.sto, 01.sto and so on
    #[arg(long, value_name = "DIR")]
    motions: Option<PathBuf>,
}

impl Evaluate {
    pub fn run(self, options: &Options) -> Result<Report> {
        let arena = self.arena.as_deref().map(Arena::open).transpose()?;
        let (brain, body) = Brain::open_for(&self.brain, arena.as_ref().unwrap_or(&Arena::flat()))?;
        let arena = arena.unwrap_or(brain.arena.clone());
        let steps = self.dt.map_or_else(|| default_steps_per_tick(&body), steps_per_tick);
        let setting = Setting::new(body.clone(), brain.task, arena, steps, options.instructions()?)
            .with_shoves(self.shoves.unwrap_or(brain.shoves));
        let outcomes = setting.evaluate(&brain.controller, options.seed, self.starts as usize);
        if let Some(folder) = &self.motions {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("{}: cannot be made a folder", folder.display()))?;
            outcomes.par_iter().enumerate().try_for_each(|(index, outcome)| {
                record(&setting, &brain.controller, options.seed, index, outcome, folder)
            })?;
        }

        let (score, distance) = (mean_score(&outcomes), median_distance(&outcomes));
        let count = |has: fn(&&Outcome) -> bool| outcomes.iter().filter(has).count();
        let text = format!(
            "{}, {} on {}: score {score:.2}\nOf {} starts, {} succeeded and {} fell. The median distance was {distance:.2} m.",
            body.name,
            brain.task,
            setting.arena.name,
            outcomes.len(),
            count(|outcome| outcome.success),
            count(|outcome| outcome.fell)
        );
        Ok(Report {
            text,
            json: json!({"score": score, "median_distance": distance, "dt": setting.model.dt(), "starts": outcomes}),
        })
    }
}

/// Runs one start again, alone, which gives the same bits as it did among the others.
fn record(
    setting: &Arc<Setting>,
    controller: &Controller,
    seed: u64,
    index: usize,
    outcome: &Outcome,
    folder: &Path,
) -> sinew_model::Result<()> {
    let conditions = &setting.conditions(seed, index as u64);
    let mut trials = Trials::new(setting.clone(), &[Entry { controller, conditions }], setting.seconds());
    file::save(&folder.join(format!("{index:02}.sto")), |out| {
        let mut recording = Recording::new(out, setting.body(), (outcome.seconds / TICK).round() as usize + 1)?;
        recording.row(0.0, trials.worlds(), 0)?;
        while !trials.is_over() {
            trials.tick();
            recording.row(trials.seconds(), trials.worlds(), 0)?;
        }
        Ok(())
    })
}
