use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sinew_env::{Brain, Scenario, Trajectory};
use sinew_learn::neural::Checkpoint;
use sinew_model::file::is_named;
use sinew_model::imu::Samples;
use sinew_model::{Arena, Body, BodySource, Table};
use sinew_physics::{TICK, default_steps_per_tick};
use sinew_race::Replay;

use crate::{Report, race};

#[derive(clap::Args)]
pub struct Inspect {
    /// A file, or a built-in name
    file: PathBuf,
}

impl Inspect {
    pub fn run(self) -> Result<Report> {
        let path = &self.file;
        Ok(if Brain::is_named(path) {
            of_brain(&Brain::open(path)?)
        } else if is_named(path, ".episode") {
            of_episode(&Trajectory::open(path)?)
        } else if is_named(path, ".checkpoint") {
            let (name, checkpoint) = (path.file_stem().unwrap_or_default().to_string_lossy(), Checkpoint::open(path)?);
            let (method, updates) = (&checkpoint.method, checkpoint.updates());
            let text = format!("What {method:?} needs to resume {name}, after {updates} updates");
            Report { text, json: json!({"kind": "checkpoint", "name": name, "method": method, "updates": updates}) }
        } else if is_named(path, ".replay") {
            of_replay(&Replay::open(path)?)
        } else if is_named(path, ".therapist") {
            let (name, therapist) =
                (path.file_stem().unwrap_or_default().to_string_lossy(), sinew_clinic::Therapist::open(path)?);
            let text = format!("{name}: eight LSTMs that predict a therapist's hips and knees from a patient's");
            Report { text, json: json!({"kind": "therapist", "name": name, "spreads": therapist.spreads}) }
        } else if Table::is_named(path) && Samples::are_in(path) {
            let (name, rows) = (path.file_stem().unwrap_or_default().to_string_lossy(), Samples::count(path)?);
            let text = format!(
                "{name}: a sensor's recording of {rows} samples. `sinew imu` finds its wearer's angles and walks"
            );
            Report { text, json: json!({"kind": "imu", "name": name, "rows": rows}) }
        } else if Arena::is_named(path) {
            of_arena(&Arena::open(path)?)
        } else if Table::is_named(path) {
            of_table(&path.file_stem().unwrap_or_default().to_string_lossy(), &Table::open(path)?)
        } else {
            of_body(&BodySource::open(path)?.1)
        })
    }
}

fn of_body(body: &Body) -> Report {
    let (name, mass, size, dt) = (&body.name, body.mass(), body.size(), TICK / f64::from(default_steps_per_tick(body)));
    let (bones, muscles, dofs) = (body.bones.len(), body.muscles.len(), body.dofs());
    let coordinates: Vec<_> = body.coordinates.iter().map(|coordinate| coordinate.name.as_str()).collect();
    let text = format!(
        "{name}: a body of {mass:.2} kg and {size:.2} m\n{bones} bones, {muscles} muscles, {dofs} degrees of freedom, stepped at {:.2} ms\nCoordinates: {}",
        dt * 1e3,
        coordinates.join(", ")
    );
    let json = json!({
        "kind": "body", "name": name, "mass": mass, "size": size, "bones": bones, "muscles": muscles, "dofs": dofs,
        "dt": dt, "coordinates": coordinates,
    });
    Report { text, json }
}

fn of_episode(trajectory: &Trajectory) -> Report {
    let Scenario { body, task, arena, .. } = &*trajectory.scenario;
    let (seconds, task, outcome) = (trajectory.seconds(), task.kind(), &trajectory.outcome);
    let ending = if outcome.fell { ", which ends in a fall" } else { "" };
    let text = format!(
        "An episode of {seconds:.2} s{ending}: {}, {task} on {}, with a score of {:.2}",
        body.name, arena.name, outcome.score
    );
    let json = json!({
        "kind": "episode", "name": body.name, "task": task.name(), "arena": arena.name, "seconds": seconds,
        "score": outcome.score, "distance": outcome.distance, "fell": outcome.fell,
    });
    Report { text, json }
}

fn of_brain(Brain { scenario: Scenario { body, task, arena, .. }, training, .. }: &Brain) -> Report {
    let (task, about_body) = (task.kind(), of_body(body));
    let text = format!(
        "A brain for the task {task} on {}, with a score of {:.2}\nTrained by {:?} for {:.0} simulated seconds, with seed {}\n{}",
        arena.name, training.score, training.method, training.simulated_seconds, training.seed, about_body.text
    );
    let json = json!({
        "kind": "brain", "name": body.name, "task": task.to_string(), "arena": arena.name, "method": training.method,
        "seed": training.seed, "score": training.score, "simulated_seconds": training.simulated_seconds, "body": about_body.json,
    });
    Report { text, json }
}

fn of_arena(Arena { name, terrain, props, gates, finish, .. }: &Arena) -> Report {
    let ending = finish.map_or("no finish line".into(), |x| format!("a finish line at x = {x} m"));
    let text = format!(
        "{name}: an arena with {} pieces of terrain, {} props, {} gates and {ending}",
        terrain.len(),
        props.len(),
        gates.len()
    );
    let json = json!({
        "kind": "arena", "name": name, "terrain": terrain.len(), "props": props.len(), "gates": gates.len(),
        "finish": finish,
    });
    Report { text, json }
}

fn of_replay(replay: &Replay) -> Report {
    let Report { text, mut json } = race::results(replay);
    let (seconds, caveat) = (replay.film.seconds(), replay.is_checkable().err());
    (json["kind"], json["name"], json["checkable"]) =
        ("replay".into(), replay.arena.name.as_str().into(), caveat.is_none().into());
    let caveat = caveat.map_or(String::new(), |refusal| format!("\nIt {refusal}"));
    Report { text: format!("A replay of {seconds:.1} s on {text}{caveat}"), json }
}

fn of_table(name: &str, Table { names, times, .. }: &Table) -> Report {
    let (start, end) = (times[0], times[times.len() - 1]);
    let text =
        format!("{name}: a table of {} rows and {} columns, from {start} s to {end} s", times.len(), names.len());
    Report {
        text,
        json: json!({"kind": "motion", "name": name, "rows": times.len(), "columns": names, "start": start, "end": end}),
    }
}
