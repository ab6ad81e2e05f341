use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use sinew_env::Brain;
use sinew_env::arguments::number_in;
use sinew_model::Arena;
use sinew_model::output::{Kind, Output};
use sinew_race::{Entrant, MAX_SECONDS, Replay, Rules};

use crate::{Context, Report};

#[derive(clap::Args)]
pub struct Race {
    /// Up to eight .brain files or starters' names. One may enter twice
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<PathBuf>,
    /// An .arena.ron file or a built-in name
    #[arg(long, default_value = "sprint")]
    arena: PathBuf,
    /// A time trial: nobody touches anybody, and all start from one place with props of their own
    #[arg(long)]
    lanes: bool,
    /// Ends the race then [default: 90, or 10 with no finish line]
    #[arg(long, value_name = "S", value_parser = number_in(0.1..=MAX_SECONDS))]
    seconds: Option<f64>,
    #[arg(long, value_name = "X.replay")]
    out: PathBuf,
}

impl Race {
    pub fn run(self, context: &Context) -> Result<Report> {
        let mut output = Output::new(&self.out, Kind::REPLAY, self.brains.iter().chain([&self.arena]))?;
        let arena = Arena::open(&self.arena)?;
        let usual = Rules::usual(&arena, context.seed);
        let rules = Rules { has_lanes: self.lanes, seconds: self.seconds.unwrap_or(usual.seconds), ..usual };
        rules.check(self.brains.len())?;
        let entrant = |path: &PathBuf| Brain::open_for(path, &arena).map(|brain| Entrant::new(&brain));
        let entrants = self.brains.iter().map(entrant).collect::<Result<_, _>>()?;

        let began = Instant::now();
        let replay = sinew_race::Race::new(arena, entrants, rules, context.instructions)?.finish();
        let wall_seconds = began.elapsed().as_secs_f64();
        let kept = context.tell_kept(&self.out, output.make_room()?);
        replay.save(&self.out)?;
        let mut report = results(&replay);
        report.text += &format!("\nSaved {}", self.out.display());
        (report.json["wall_seconds"], report.json["kept"]) = (wall_seconds.into(), kept);
        Ok(report)
    }
}

pub fn results(replay: &Replay) -> Report {
    let names = replay.names();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let (mut text, mut rows) = (format!("{}, with seed {}:", replay.arena.name, replay.rules.seed), Vec::new());
    for (place, placing) in (1..).zip(&replay.results) {
        let (name, class) = (&names[placing.entrant], replay.entrants[placing.entrant].class().name());
        let resets = if placing.resets > 0 { format!("  set on its feet {}x", placing.resets) } else { String::new() };
        text += &format!("\n{place}. {name:width$}  {class:6}  {:>8}{resets}", placing.to_string());
        rows.push(json!({
            "name": name, "finished": placing.finished, "time": placing.time, "distance": placing.distance,
            "resets": placing.resets, "entrant": placing.entrant, "class": class,
        }));
    }
    let json = json!({
        "results": rows, "arena": replay.arena.name, "seed": replay.rules.seed, "lanes": replay.rules.has_lanes,
        "seconds": replay.film.seconds(), "engine": replay.engine,
    });
    Report { text, json }
}
