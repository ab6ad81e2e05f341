//! One lesson, trained with each seed and then tried from starts that training never saw.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use sinew_control::{DEFAULT_STARTS, Outcome, Take, Task, mean_score, median_distance};
use sinew_learn::{Budget, Champion, Lesson, Origin, Point, Training};
use sinew_model::{BodySource, Result};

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

/// The usual one for a built-in body.
pub fn lesson(body: &str, task: Task) -> Result<Lesson> {
    let (source, body) = BodySource::open(body.as_ref())?;
    Ok(Lesson::new(source, Arc::new(body), task))
}

impl Run {
    pub fn take(&self, start: u64) -> Take {
        let Champion { setting, controller, .. } = &self.champion;
        Take::new(setting, controller, &setting.conditions(UNSEEN_SEED, start))
    }

    pub fn takes(&self) -> Vec<Take> {
        Take::of_starts(&self.champion.setting, &self.champion.controller, UNSEEN_SEED, DEFAULT_STARTS)
    }
}

impl Runs {
    /// `stem` begins the name of each brain's file.
    pub fn train(plan: &Plan, label: &str, stem: &str, lesson: &Lesson, origin: &Origin, seconds: f64) -> Result<Self> {
        let (body, task, method) = (lesson.body.name.clone(), lesson.task.to_string(), lesson.method.name());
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
            let outcomes = champion.setting.evaluate(&champion.controller, UNSEEN_SEED, DEFAULT_STARTS);
            let count = |has: fn(&&Outcome) -> bool| outcomes.iter().filter(has).count() as f64;
            let figures = BTreeMap::from([
                ("score", mean_score(&outcomes)),
                ("median_distance", median_distance(&outcomes)),
                ("starts", count(|_| true)),
                ("stayed_up", count(|outcome| !outcome.fell)),
                ("succeeded", count(|outcome| outcome.success)),
                ("updates", training.updates() as f64),
                ("simulated_hours", training.simulated_seconds() / 3600.0),
            ]);
            Ok(Run { seed, brain, figures, diverged: training.has_diverged(), curve, outcomes, champion })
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
