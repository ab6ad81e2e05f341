//! Training for a set amount, and the curve that it draws.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use serde::Serialize;
use sinew_model::Result;

use crate::{Method, Training};

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    /// So many seconds of wall time.
    Seconds(f64),
    /// So many simulated seconds.
    Experience(f64),
}

/// One test.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Point {
    pub wall_seconds: f64,
    pub simulated_seconds: f64,
    /// Of what was tested, and of the champion afterwards.
    pub score: f64,
    pub best_score: f64,
    /// The learner's own, as means since the test before.
    #[serde(flatten)]
    pub metrics: BTreeMap<&'static str, f64>,
}

impl Point {
    /// A metric that the learner has yet to measure is `NaN`.
    pub fn write_csv(curve: &[Self], method: Method, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "wall_seconds,simulated_seconds,score,best_score,{}", method.metrics().join(","))?;
        for Self { wall_seconds, simulated_seconds, score, best_score, metrics } in curve {
            write!(out, "{wall_seconds:?},{simulated_seconds:?},{score:?},{best_score:?}")?;
            method
                .metrics()
                .iter()
                .try_for_each(|name| write!(out, ",{:?}", metrics.get(name).unwrap_or(&f64::NAN)))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

impl Training {
    /// Learns until the budget is spent, counting wall time from `began`, or until it diverges.
    /// `watch` is called after every round, with the curve so far and the share of the budget that is spent.
    pub fn spend(
        &mut self,
        budget: Budget,
        began: Instant,
        mut watch: impl FnMut(&Self, &[Point], f64) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Point>> {
        let point = |training: &mut Self, score| Point {
            wall_seconds: began.elapsed().as_secs_f64(),
            simulated_seconds: training.simulated_seconds(),
            score,
            best_score: training.champion().score,
            metrics: training.metrics(),
        };
        let first_score = self.champion().score;
        let mut curve = vec![point(self, first_score)];
        loop {
            curve.extend(self.round().map(|test| point(self, test.score)));
            let share = match budget {
                Budget::Seconds(seconds) => began.elapsed().as_secs_f64() / seconds,
                Budget::Experience(seconds) => self.simulated_seconds() / seconds,
            };
            if watch(self, &curve, share)?.is_break() || share >= 1.0 || self.has_diverged() {
                break;
            }
        }
        curve.extend(self.challenge().map(|test| point(self, test.score)));
        Ok(curve)
    }
}
