use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;
use sinew_model::motion::{Controls, Motion};
use sinew_model::{Arena, BodySource, file};
use sinew_physics::{Model, Playback, Recording, TICK, default_steps_per_tick, steps_per_tick};

use super::{Options, Report, STEP_RANGE, number_in, protect_inputs, wrong_usage};

const MAX_SECONDS: f64 = 3600.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// Excitations. A row holds until the next; without any, the muscles are slack
    #[arg(long, value_name = "U.sto")]
    controls: Option<PathBuf>,
    /// States, of which the row at --from is the start [default: the rest pose]
    #[arg(long, value_name = "S.sto")]
    initial: Option<PathBuf>,
    /// The start time [default: the first row of --initial, or 0]
    #[arg(long, value_name = "T", value_parser = number_in(-1e6..=1e6))]
    from: Option<f64>,
    /// The end time
    #[arg(long, value_name = "T", value_parser = number_in(-1e6..=1e6))]
    to: f64,
    /// The step in seconds, shortened if need be to divide 0.01 [default: the body's own]
    #[arg(long, value_name = "S", value_parser = number_in(STEP_RANGE))]
    dt: Option<f64>,
    /// An .arena.ron file or a built-in name
    #[arg(long, default_value = "flat")]
    arena: PathBuf,
    #[arg(long, value_name = "X.sto")]
    out: PathBuf,
}

impl Simulate {
    pub fn run(self, options: &Options) -> Result<Report> {
        protect_inputs(&self.out, [&self.body, &self.arena].into_iter().chain(&self.controls).chain(&self.initial))?;
        let body = Arc::new(BodySource::open(&self.body)?.1);
        let controls = self.controls.as_ref().map(|path| Controls::open(&body, path)).transpose()?;
        let (from, start) = match &self.initial {
            None => (self.from.unwrap_or(0.0), body.rest_frame()),
            Some(path) => {
                let motion = Motion::open(&body, path)?;
                let from = self.from.unwrap_or(motion.times[0]);
                (from, motion.frame(motion.row_at(from).with_context(|| path.display().to_string())?))
            }
        };
        if !(from..=from + MAX_SECONDS).contains(&self.to) {
            wrong_usage(format!("--to must be from the start time, {from} s, to {MAX_SECONDS} s after it"));
        }
        let steps = self.dt.map_or_else(|| default_steps_per_tick(&body), steps_per_tick);
        let model = Model::new(body.clone(), &Arena::open(&self.arena)?, steps);
        let (dt, rows) = (model.dt(), ((self.to - from) / TICK - 1e-4).ceil() as usize + 1);
        let mut playback = Playback::new(model, options.instructions()?, &start, from, controls.as_ref());

        file::save(&self.out, |out| {
            let mut recording = Recording::new(out, &body, rows)?;
            for time in (0..rows).map(|row| self.to.min(from + row as f64 * TICK)) {
                playback.advance_to(time);
                if playback.worlds.readings().has_failed(0) {
                    return Err(std::io::Error::other(format!(
                        "the motion stopped being finite at {time:.2} s; check the start, or try a smaller --dt"
                    )));
                }
                recording.row(time, &playback.worlds, 0)?;
            }
            Ok(())
        })?;
        let text = format!(
            "Simulated {from} s to {} s in steps of {:.3} ms, and wrote {}",
            self.to,
            dt * 1e3,
            self.out.display()
        );
        Ok(Report { text, json: json!({"from": from, "to": self.to, "dt": dt, "rows": rows}) })
    }
}
