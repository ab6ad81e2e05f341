//! A playback at the longest step that follows its motion, found by halving.
//!
//! The engine is of first order, so a run's error is about twice its difference from a run at half the step.

use std::f32::consts::TAU;
use std::sync::Arc;

use sinew_model::{Result, require};

use crate::{BodyState, Model, Playback, Recording};

/// How many rows are checked together. Each stretch starts where the last one ended.
pub const STRETCH_ROWS: usize = 100;
/// The error that a coordinate may have in any row: a degree, or five millimetres.
const ANGLE_TOLERANCE: f32 = TAU / 360.0;
const LENGTH_TOLERANCE: f32 = 0.005;
/// At under 10 µs, a step's change is lost in the rounding of single precision.
const MOST_STEPS_PER_TICK: u32 = 1000;

pub struct Refinement<'a> {
    playback: Playback<'a>,
    /// Each at half the step of the one before.
    models: Vec<Arc<Model>>,
    /// Of the rows so far, in seconds.
    pub shortest_step: f64,
    /// For each coordinate that even the shortest step did not follow: when that first was, and its worst error.
    pub lost: Vec<Option<(f64, f32)>>,
}

/// One stretch, at one step.
struct Attempt<'a> {
    playback: Playback<'a>,
    rows: Vec<Vec<f32>>,
}

impl<'a> Refinement<'a> {
    /// Keeps to the playback's own step, and checks nothing.
    pub fn none(playback: Playback<'a>) -> Self {
        let model = playback.worlds.model().clone();
        Self {
            shortest_step: model.dt(),
            lost: vec![None; model.body.coordinates.len()],
            models: vec![model],
            playback,
        }
    }

    /// Starts each stretch at the playback's own step.
    pub fn new(playback: Playback<'a>) -> Self {
        let model = playback.worlds.model().clone();
        let counts = (1..).map(|halvings| model.steps_per_tick << halvings).take_while(|&it| it <= MOST_STEPS_PER_TICK);
        let mut refinement = Self::none(playback);
        refinement.models.extend(counts.map(|steps| Model::new(model.body.clone(), steps)));
        refinement
    }

    /// A [`Recording`]'s row for each of the next times.
    pub fn rows(&mut self, times: &[f64]) -> Result<Vec<Vec<f32>>> {
        let (mut run, mut errors) = (self.run(&self.models[0], times), Vec::new());
        for model in &self.models[1..] {
            let finer = self.run(model, times);
            errors = finer.errors_of(&run, times);
            if errors.iter().all(Option::is_none) {
                break;
            }
            run = finer;
        }
        let failure = run.rows.iter().zip(times).find(|(row, _)| !row.iter().all(|value| value.is_finite()));
        require!(
            failure.is_none(),
            "the motion stopped being finite at {:.2} s; check the start, or try a smaller --dt",
            failure.map_or(0.0, |(_, &time)| time)
        );
        for (lost, (time, error)) in self.lost.iter_mut().zip(errors).filter_map(|(lost, new)| Some((lost, new?))) {
            // The run that is kept has half the error of the one that was judged.
            *lost = Some(lost.map_or((time, error / 2.0), |(first, worst)| (first, worst.max(error / 2.0))));
        }
        self.shortest_step = self.shortest_step.min(run.playback.worlds.model().dt());
        self.playback = run.playback;
        Ok(run.rows)
    }

    fn run(&self, model: &Arc<Model>, times: &[f64]) -> Attempt<'a> {
        let mut playback = self.playback.fork(model.clone());
        let row = |&time: &f64| {
            playback.advance_to(time);
            BodyState::of(&playback.worlds, 0).row()
        };
        Attempt { rows: times.iter().map(row).collect(), playback }
    }
}

impl Attempt<'_> {
    /// For each coordinate that the run at twice the step does not follow: from when, and its worst error.
    fn errors_of(&self, coarse: &Self, times: &[f64]) -> Vec<Option<(f64, f32)>> {
        let of_coordinate = |(index, coordinate): (usize, &sinew_model::body::Coordinate)| {
            let (tolerance, column) =
                (if coordinate.is_angle { ANGLE_TOLERANCE } else { LENGTH_TOLERANCE }, Recording::column_of(index));
            let errors =
                self.rows.iter().zip(&coarse.rows).map(|(fine, coarse)| 2.0 * (fine[column] - coarse[column]).abs());
            let first = errors.clone().position(|error| error > tolerance || error.is_nan())?;
            Some((times[first], errors.fold(0.0, f32::max)))
        };
        self.playback.worlds.model().body.coordinates.iter().enumerate().map(of_coordinate).collect()
    }
}
