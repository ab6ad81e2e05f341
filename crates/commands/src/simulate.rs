use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use serde_json::json;
use sinew_env::arguments::number_in;
use sinew_model::motion::{Controls, Frame, Motion, Wanted};
use sinew_model::output::{Kind, Output};
use sinew_model::{Arena, Body, BodySource};
use sinew_physics::{
    Model, Playback, Recording, Refinement, STRETCH_ROWS, TICK, default_steps_per_tick, steps_per_tick,
};

use crate::{Context, Report, STEP_RANGE, WrongUsage};

const MAX_SECONDS: f64 = 3600.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// Excitations. A row holds until the next; without any, the muscles are slack
    #[arg(long, value_name = "U.sto")]
    controls: Option<PathBuf>,
    /// Goes along the line from each row of the controls to the next, as OpenSim does
    #[arg(long, requires = "controls")]
    interpolate: bool,
    /// States, of which the row at --from is the start [default: the rest pose]
    #[arg(long, value_name = "S.sto")]
    initial: Option<PathBuf>,
    /// The start time [default: the first row of --initial, or 0]
    #[arg(long, value_name = "T", value_parser = number_in(-1e6..=1e6))]
    from: Option<f64>,
    /// The end time
    #[arg(long, value_name = "T", value_parser = number_in(-1e6..=1e6))]
    to: f64,
    /// The step in seconds, shortened if need be to divide 0.01 [default: the body's own, or as much shorter as the motion needs]
    #[arg(long, value_name = "S", value_parser = number_in(STEP_RANGE))]
    dt: Option<f64>,
    /// An .arena.ron file or a built-in name
    #[arg(long, default_value = "flat")]
    arena: PathBuf,
    #[arg(long, value_name = "X.sto")]
    out: PathBuf,
}

impl Simulate {
    pub fn run(self, context: &Context) -> Result<Report> {
        let inputs = [&self.body, &self.arena].into_iter().chain(&self.controls).chain(&self.initial);
        let output = Output::new(&self.out, Kind::SIMULATION, inputs)?;
        let (body, arena) = (Arc::new(BodySource::open(&self.body)?.1), Arena::open(&self.arena)?);
        let mut notes = Vec::new();
        let (controls, (from, start)) =
            (self.controls(&body, &mut notes, context)?, self.start(&body, &mut notes, context)?);
        if !(from..=from + MAX_SECONDS).contains(&self.to) {
            bail!(WrongUsage(format!("--to must be from the start time, {from} s, to {MAX_SECONDS} s after it")));
        }
        let model = Model::new(body.clone(), self.dt.map_or_else(|| default_steps_per_tick(&body), steps_per_tick));
        let playback = Playback::new(model.clone(), &arena, context.instructions, (from, &start), controls.as_ref());
        let mut refinement = if self.dt.is_some() { Refinement::none(playback) } else { Refinement::new(playback) };

        let rows = ((self.to - from) / TICK - 1e-4).ceil() as usize + 1;
        let times: Vec<_> = (0..rows).map(|row| self.to.min(from + row as f64 * TICK)).collect();
        let kept = context.save(output, |out| {
            let mut recording = Recording::new(out, &body, rows)?;
            for times in [&times[..1]].into_iter().chain(times[1..].chunks(STRETCH_ROWS)) {
                let rows = refinement.rows(times).map_err(std::io::Error::other)?;
                times.iter().zip(rows).try_for_each(|(&time, values)| recording.row(time, values))?;
            }
            Ok(())
        })?;

        let lost: Vec<_> =
            body.coordinates.iter().zip(&refinement.lost).filter_map(|(it, lost)| Some((it, (*lost)?))).collect();
        let each = lost.iter().map(|&(it, (time, error))| {
            let error = if it.is_angle { format!("{:.1}°", error.to_degrees()) } else { format!("{error:.3} m") };
            format!("{} from {time:.2} s, by up to {error}", it.name)
        });
        let (dt, usual) = (refinement.shortest_step, model.dt());
        if !lost.is_empty() {
            let each = each.collect::<Vec<_>>().join("; ");
            let warning =
                format!("Even steps of {:.3} ms could not follow these, which may be chaotic: {each}.", dt * 1e3);
            context.console.warn("warning", &warning);
        }
        let shorter =
            if dt < usual { format!(", or down to {:.3} ms where it needed that", dt * 1e3) } else { String::new() };
        let text = format!(
            "Simulated {from} s to {} s in steps of {:.3} ms{shorter}, and wrote {}",
            self.to,
            usual * 1e3,
            self.out.display()
        );
        let lost: Vec<_> = lost.iter().map(|(coordinate, _)| &coordinate.name).collect();
        let json = json!({"from": from, "to": self.to, "dt": dt, "rows": rows, "not_followed": lost, "notes": notes, "kept": kept});
        Ok(Report { text, json })
    }

    fn controls(&self, body: &Body, notes: &mut Vec<String>, context: &Context) -> Result<Option<Controls>> {
        let Some(path) = &self.controls else { return Ok(None) };
        let mut controls = Controls::open(body, path)?;
        controls.is_interpolated = self.interpolate;
        context.tell(path, &controls.notes);
        notes.append(&mut controls.notes);
        Ok(Some(controls))
    }

    fn start(&self, body: &Body, notes: &mut Vec<String>, context: &Context) -> Result<(f64, Frame)> {
        let Some(path) = &self.initial else { return Ok((self.from.unwrap_or(0.0), body.rest_frame())) };
        let mut motion = Motion::open(body, path, Wanted::States)?;
        context.tell(path, &motion.notes);
        notes.append(&mut motion.notes);
        let from = self.from.unwrap_or(motion.times[0]);
        Ok((from, motion.frame(motion.row_at(from).with_context(|| path.display().to_string())?)))
    }
}
