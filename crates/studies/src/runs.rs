//! One lesson, trained with each seed and then tried from starts that training never saw.

use std::ops::ControlFlow;
use std::time::Instant;

use serde::Serialize;
use sinew_control::{DEFAULT_STARTS, mean_score, median_distance};
use sinew_learn::{Budget, Lesson, Origin, Point, Training};
use sinew_model::Result;

use crate::Plan;

/// A brain's own score is from the starts of seed 0.
const UNSEEN_SEED: u64 = 1;

#[derive(Serialize)]
pub struct Runs {
    pub label: String,
    pub body: String,
    pub task: String,
    pub method: &'static str,
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    pub seed: u64,
    /// Its file, beside the report.
    pub brain: String,
    pub score: f64,
    pub median_distance: f64,
    pub stayed_up: usize,
    pub starts: usize,
    pub simulated_seconds: f64,
    pub diverged: bool,
    pub curve: Vec<Point>,
}

impl Runs {
    /// `stem` begins the name of each brain's file.
    pub fn train(plan: &Plan, label: &str, stem: &str, lesson: &Lesson, origin: &Origin, seconds: f64) -> Result<Self> {
        let run = |seed| {
            (plan.tell)(format!(
                "{label} teaches {} to {}, with seed {seed}, for {seconds} s",
                lesson.body.name, lesson.task
            ));
            let (began, brain) = (Instant::now(), format!("{stem}-{seed}.brain"));
            let mut training = Training::new(lesson.clone(), origin, seed, plan.instructions)?;
            let curve = training.spend(Budget::Seconds(seconds), began, |_, _, _| Ok(ControlFlow::Continue(())))?;
            training.brain().save(&plan.folder.join(&brain))?;
            let champion = training.champion();
            let outcomes = champion.setting.evaluate(&champion.controller, UNSEEN_SEED, DEFAULT_STARTS);
            Ok(Run {
                seed,
                brain,
                score: mean_score(&outcomes),
                median_distance: median_distance(&outcomes),
                stayed_up: outcomes.iter().filter(|outcome| !outcome.fell).count(),
                starts: outcomes.len(),
                simulated_seconds: training.simulated_seconds(),
                diverged: training.has_diverged(),
                curve,
            })
        };
        let (body, task, method) = (lesson.body.name.clone(), lesson.task.to_string(), lesson.method.name());
        Ok(Self {
            label: label.into(),
            body,
            task,
            method,
            runs: plan.seeds().into_iter().map(run).collect::<Result<_>>()?,
        })
    }

    /// The mean over the seeds, and with more than one their range.
    pub fn spread(&self, decimals: usize, figure: impl Fn(&Run) -> f64) -> String {
        let figures: Vec<_> = self.runs.iter().map(figure).collect();
        let mean = figures.iter().sum::<f64>() / figures.len() as f64;
        let (least, most) = figures.iter().fold((mean, mean), |(least, most), &it| (it.min(least), it.max(most)));
        let range =
            if figures.len() > 1 { format!(" ({least:.decimals$} to {most:.decimals$})") } else { String::new() };
        format!("{mean:.decimals$}{range}")
    }

    /// For a chart: the champion's score against wall time.
    pub fn series(&self) -> (String, Vec<Vec<(f64, f64)>>) {
        let line = |run: &Run| run.curve.iter().map(|point| (point.wall_seconds, point.best_score)).collect();
        (self.label.clone(), self.runs.iter().map(line).collect())
    }
}
