use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ProcessTime;
use glam::FloatExt;
use rand::RngExt;
use serde_json::json;
use sinew_env::arguments::number_in;
use sinew_env::{set_down, stray};
use sinew_model::motion::{Controls, Frame, Motion, Wanted};
use sinew_model::{Arena, Body, BodySource, random_stream};
use sinew_physics::{Ground, LANES, Model, TICK, Worlds, default_steps_per_tick};

use crate::{Context, Report};

const WINDOW_TICKS: usize = 30;
const MAX_WINDOWS: usize = 512;
const OWN_WINDOWS: u64 = 64;

#[derive(clap::Args)]
pub struct Bench {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// The trial's excitations [default: random ones]
    #[arg(long, value_name = "U.sto")]
    controls: Option<PathBuf>,
    /// The trial's states [default: starts near the rest pose, all along the course]
    #[arg(long, value_name = "S.sto")]
    initial: Option<PathBuf>,
    /// An .arena.ron file or a built-in name
    #[arg(long, default_value = "flat")]
    arena: PathBuf,
    /// Wall time to measure for
    #[arg(long, default_value_t = 3.0, value_name = "S", value_parser = number_in(0.001..=3600.0))]
    seconds: f64,
    /// How many step together on each thread
    #[arg(long, default_value_t = LANES as u8, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=LANES as i64))]
    worlds: u8,
}

/// A start, and the excitations for each tick after it.
struct Window {
    start: Frame,
    excitations: Vec<Vec<f32>>,
}

impl Bench {
    pub fn run(self, context: &Context) -> Result<Report> {
        let body = Arc::new(BodySource::open(&self.body)?.1);
        let arena = Arena::open(&self.arena)?;
        let windows = self.windows(&body, &arena, context.seed)?;
        let (model, ground) = (Model::new(body.clone(), default_steps_per_tick(&body)), Ground::new(&arena.terrain));
        let (instructions, count) = (context.instructions, usize::from(self.worlds));

        let (began, cpu_began) = (Instant::now(), ProcessTime::now());
        let counts = rayon::broadcast(|thread| {
            let mut worlds = Worlds::new(model.clone(), ground.clone(), instructions, count);
            let mut random = random_stream(context.seed, thread.index() as u64);
            let (mut finished, mut failed) = (0, 0);
            while finished + failed == 0 || began.elapsed().as_secs_f64() < self.seconds {
                // The gain makes two worlds differ even when they draw the same window.
                let draw = |_| (&windows[random.random_range(0..windows.len())], random.random_range(0.99..1.01));
                let drawn: Vec<_> = (0..count).map(draw).collect();
                replay(&mut worlds, &drawn);
                let failures = (0..count).filter(|&world| worlds.readings().has_failed(world)).count();
                (finished, failed) = (finished + count - failures, failed + failures);
            }
            [finished, failed]
        });
        let (wall_seconds, cpu_seconds) = (began.elapsed().as_secs_f64(), cpu_began.elapsed().as_secs_f64());
        let [finished, failed] = [0, 1].map(|kind| counts.iter().map(|count| count[kind]).sum::<usize>());
        let (simulated_seconds, dt, threads) = ((finished * WINDOW_TICKS) as f64 * TICK, model.dt(), counts.len());
        let text = format!(
            "{:.0} simulated seconds per CPU second, and {:.0} per second on {threads} threads ({count} worlds on each, single precision, {instructions}, steps of {:.2} ms)",
            simulated_seconds / cpu_seconds,
            simulated_seconds / wall_seconds,
            dt * 1e3
        );
        let json = json!({
            "simulated_seconds": simulated_seconds, "cpu_seconds": cpu_seconds, "wall_seconds": wall_seconds, "dt": dt,
            "simd": instructions.to_string(), "threads": threads, "worlds": threads * count, "failed_windows": failed,
        });
        Ok(Report { text, json })
    }

    fn windows(&self, body: &Body, arena: &Arena, seed: u64) -> Result<Vec<Window>> {
        let controls = self.controls.as_ref().map(|path| Controls::open(body, path)).transpose()?;
        let starts: Vec<(f64, Frame)> =
            match self.initial.as_ref().map(|path| Motion::open(body, path, Wanted::States)).transpose()? {
                Some(motion) => {
                    let last_start = motion.times[motion.times.len() - 1] - (WINDOW_TICKS as f64 - 0.5) * TICK;
                    let rows = motion.times.partition_point(|&time| time <= last_start).max(1);
                    (0..rows)
                        .step_by(rows.div_ceil(MAX_WINDOWS))
                        .map(|row| (motion.times[row], motion.frame(row)))
                        .collect()
                }
                None => {
                    let (time, (x, z)) = (controls.as_ref().map_or(0.0, |controls| controls.times[0]), arena.start);
                    let start = |index| {
                        let place = (x.lerp(arena.finish.unwrap_or(x), index as f64 / OWN_WINDOWS as f64), z);
                        set_down(body, stray(body, body.rest_frame(), &Arena::flat(), seed, index, 1.0), arena, place)
                    };
                    (0..OWN_WINDOWS).map(|index| (time, start(index))).collect()
                }
            };
        let mut random = random_stream(seed, u64::MAX);
        let mut excitations = |time: f64| match &controls {
            Some(controls) => controls.place_at(time).map_or(vec![0.0; body.muscles.len()], |place| {
                controls.excitations(place).map(|level| level as f32).collect()
            }),
            None => body.muscles.iter().map(|_| random.random()).collect(),
        };
        let window = |(time, start)| Window {
            start,
            excitations: (0..WINDOW_TICKS).map(|tick| excitations(time + tick as f64 * TICK)).collect(),
        };
        Ok(starts.into_iter().map(window).collect())
    }
}

fn replay(worlds: &mut Worlds, drawn: &[(&Window, f32)]) {
    drawn.iter().enumerate().for_each(|(world, (window, _))| worlds.place(world, &window.start));
    for tick in 0..WINDOW_TICKS {
        for (world, (window, gain)) in drawn.iter().enumerate() {
            worlds
                .inputs
                .excitations
                .iter_mut()
                .zip(&window.excitations[tick])
                .for_each(|(lanes, level)| lanes[world] = level * gain);
        }
        worlds.advance(worlds.model().steps_per_tick);
    }
}
