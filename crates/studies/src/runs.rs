//! One lesson, trained with each seed and then tried from starts that training never saw.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use sinew_env::{AnyTask, DEFAULT_STARTS, Outcome, Scenario, Trajectory};
use sinew_learn::{Budget, Champion, Lesson, Origin, Point, Training};
use sinew_model::{Arena, BodySource, Result};

use crate::Plan;
use crate::chart::Line;
use crate::report::spread;

/// A brain's own score is from the starts of seed 0.
const UNSEEN_SEED: u64 = 1;

#[derive(Serialize)]
pub struct Runs {
    pub label: String,
    pub body: String,
    pub task: String,
    pub method: &'static str,
    /// Of wall time for each.
    pub seconds: f64,
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    pub seed: u64,
    /// Its file, beside the report.
    pub brain: String,
    /// Those that every run has, and whatever its study adds.
    #[serde(flatten)]
    pub figures: BTreeMap<&'static str, f64>,
    pub diverged: bool,
    pub curve: Vec<Point>,
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
    #[serde(skip)]
    pub champion: Champion,
}

/// The usual one for a built-in body, on the flat.
pub fn lesson(body: &str, task: impl Into<AnyTask>) -> Result<Lesson> {
    let (source, body) = BodySource::open(body.as_ref())?;
    Ok(Lesson::new(Scenario { source, body: Arc::new(body), task: task.into(), arena: Arena::flat(), shoves: 0.0 }))
}

impl Run {
    pub fn trajectory(&self, start: u64) -> Trajectory {
        let Champion { environment, controller, .. } = &self.champion;
        Trajectory::record(environment, controller, environment.conditions(UNSEEN_SEED, start))
    }

    pub fn trajectories(&self) -> Vec<Trajectory> {
        Trajectory::of_starts(&self.champion.environment, &self.champion.controller, UNSEEN_SEED, DEFAULT_STARTS)
    }
}

impl Runs {
    /// `stem` begins the name of each brain's file.
    pub fn train(plan: &Plan, label: &str, stem: &str, lesson: &Lesson, origin: &Origin, seconds: f64) -> Result<Self> {
        let (body, task, method) =
            (lesson.scenario.body.name.clone(), lesson.scenario.task.kind().to_string(), lesson.method.name());
        let run = |seed| {
            (plan.tell)(format!("{label}: {body} learns the task {task}, with seed {seed}, for {seconds} s"));
            let (began, brain) = (Instant::now(), format!("{stem}-{seed}.brain"));
            let mut training = Training::new(lesson.clone(), origin, seed, plan.instructions)?;
            let go_on = || if (plan.should_stop)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            let curve = training.spend(Budget::Seconds(seconds), began, |_, _, _| Ok(go_on()))?;
            training.brain().save(&plan.folder.join(&brain))?;
            let champion = training.champion().clone();
            plan.note_saved(
                &brain,
                format!("{label}: {body}, {task}, seed {seed}, with a score of {:.2}", champion.score),
            )?;
            let evaluation = champion.environment.evaluate(&champion.controller, UNSEEN_SEED, DEFAULT_STARTS);
            let figures = BTreeMap::from([
                ("score", evaluation.score()),
                ("median_distance", evaluation.median_distance()),
                ("starts", evaluation.starts() as f64),
                ("stayed_up", (evaluation.starts() - evaluation.falls()) as f64),
                ("succeeded", evaluation.successes() as f64),
                ("updates", training.updates() as f64),
                ("simulated_hours", training.simulated_seconds() / 3600.0),
            ]);
            Ok(Run {
                seed,
                brain,
                figures,
                diverged: training.has_diverged(),
                curve,
                outcomes: evaluation.outcomes,
                champion,
            })
        };
        let runs = plan.seeds().into_iter().map(run).collect::<Result<_>>()?;
        Ok(Self { label: label.into(), body, task, method, seconds, runs })
    }

    /// One of the runs' figures, for a table.
    pub fn figure(&self, decimals: usize, name: &str) -> String {
        let figures: Vec<_> = self.runs.iter().filter_map(|run| run.figures.get(name).copied()).collect();
        let (text, count) = (spread(decimals, &figures), figures.len());
        if (1..self.runs.len()).contains(&count) { format!("{text}, in {count} of the seeds") } else { text }
    }

    /// For a chart: the champion's score against wall time.
    pub fn series(&self) -> (String, Vec<Line>) {
        let line = |run: &Run| run.curve.iter().map(|point| (point.wall_seconds, point.best_score)).collect();
        (self.label.clone(), self.runs.iter().map(line).collect())
    }
}
