//! One trial, kept tick by tick, and the measures of a gait that are taken from it.

use std::io::{self, Write};
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use sinew_physics::{Recording, TICK};

use crate::{Conditions, Controller, Entry, Outcome, Setting, Trials};

/// Those by which an imitation is judged.
pub const JOINTS: [&str; 4] = ["knee_angle_l", "knee_angle_r", "ankle_angle_l", "ankle_angle_r"];
/// A gait cycle is resampled at this many points, from one heel strike to the next.
pub const CYCLE_POINTS: usize = 101;
/// A foot strikes when it takes this share of the weight, after this many ticks in the air.
const STRIKE_LOAD: f32 = 0.05;
const LEAST_SWING: usize = 15;
/// A walk has settled after this many strides.
const SETTLING_STRIDES: usize = 3;

#[derive(Clone)]
pub struct Moment {
    pub coordinates: Vec<f32>,
    pub activations: Vec<f32>,
    /// In each tendon.
    pub forces: Vec<f32>,
    /// The ground's force on the right foot, and on the left.
    pub ground: [Vec3; 2],
}

#[derive(Clone)]
pub struct Take {
    pub setting: Arc<Setting>,
    controller: Controller,
    conditions: Conditions,
    pub moments: Vec<Moment>,
    pub outcome: Outcome,
}

/// Pearson's. `None` if either does not vary.
pub fn correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let count = pairs.len() as f64;
    let (x, y) = pairs.iter().fold((0.0, 0.0), |(x, y), (a, b)| (x + a / count, y + b / count));
    let sum = |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|(a, b)| term(a - x, b - y)).sum::<f64>();
    let spread = (sum(&|a, _| a * a) * sum(&|_, b| b * b)).sqrt();
    (spread > 1e-9).then(|| sum(&|a, b| a * b) / spread)
}

/// The mean over the strides between these ticks, each stretched to [`CYCLE_POINTS`].
pub fn mean_cycle(strikes: &[usize], value: impl Fn(usize) -> f64) -> Vec<f64> {
    let at = |&[from, to]: &[usize; 2], point: usize| {
        let place = from as f64 + (to - from) as f64 * point as f64 / (CYCLE_POINTS - 1) as f64;
        value(place as usize) * (1.0 - place.fract()) + value((place as usize + 1).min(to)) * place.fract()
    };
    let mean =
        |point| strikes.array_windows().map(|stride| at(stride, point)).sum::<f64>() / (strikes.len() - 1) as f64;
    (0..CYCLE_POINTS).filter(|_| strikes.len() > 1).map(mean).collect()
}

impl Take {
    pub fn new(setting: &Arc<Setting>, controller: &Controller, conditions: &Conditions) -> Self {
        let mut trials = Trials::new(setting.clone(), &[Entry { controller, conditions }], setting.seconds());
        let moment = |trials: &Trials| {
            let readings = trials.worlds().readings();
            Moment {
                coordinates: readings.coordinates.iter().map(|lanes| lanes[0]).collect(),
                activations: readings.muscles.iter().map(|muscle| muscle.activation[0]).collect(),
                forces: readings.muscles.iter().map(|muscle| muscle.tension[0]).collect(),
                ground: [0, 1].map(|side| setting.foot_force(readings, side, 0)),
            }
        };
        let mut moments = vec![moment(&trials)];
        loop {
            trials.tick();
            moments.push(moment(&trials));
            if let Some(outcome) = trials.outcomes()[0] {
                let (setting, controller, conditions) = (setting.clone(), controller.clone(), conditions.clone());
                return Self { setting, controller, conditions, moments, outcome };
            }
        }
    }

    /// The first starts of a seed, on all threads.
    pub fn of_starts(setting: &Arc<Setting>, controller: &Controller, seed: u64, count: usize) -> Vec<Self> {
        (0..count as u64)
            .into_par_iter()
            .map(|it| Self::new(setting, controller, &setting.conditions(seed, it)))
            .collect()
    }

    /// Every state and excitation, on the reference's clock if there is one. It runs the trial again to get them.
    pub fn write_sto(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = Entry { controller: &self.controller, conditions: &self.conditions };
        let mut trials = Trials::new(self.setting.clone(), &[entry], self.setting.seconds());
        let mut recording = Recording::new(out, self.setting.body(), self.moments.len())?;
        (0..self.moments.len())
            .try_for_each(|tick| recording.row(self.time(tick), trials.worlds(), 0).map(|()| trials.tick()))
    }

    /// For a spreadsheet: coordinates in degrees and metres, and the forces in tendons and on feet.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (body, mut table) = (self.setting.body(), csv::Writer::from_writer(out));
        let unit = |is_angle| if is_angle { "deg" } else { "m" };
        let coordinates = body.coordinates.iter().map(|it| format!("{} ({})", it.name, unit(it.is_angle)));
        let muscles = body.muscles.iter().map(|muscle| format!("{}/force (N)", muscle.name));
        let feet =
            ["r", "l"].into_iter().flat_map(|side| ["x", "y", "z"].map(|axis| format!("ground_{side}/{axis} (N)")));
        // A spreadsheet would run a name that starts like a formula.
        let titles = coordinates
            .chain(muscles)
            .chain(feet)
            .map(|it| if it.starts_with(['=', '+', '-', '@']) { format!("'{it}") } else { it });
        table.write_record(["time (s)".into()].into_iter().chain(titles))?;
        for (tick, moment) in self.moments.iter().enumerate() {
            let values = moment.coordinates.iter().zip(&body.coordinates);
            let values = values.map(|(&value, it)| if it.is_angle { value.to_degrees() } else { value });
            let values =
                values.chain(moment.forces.iter().copied()).chain(moment.ground.iter().flat_map(Vec3::to_array));
            table
                .write_record([format!("{:.4}", self.time(tick))].into_iter().chain(values.map(|it| it.to_string())))?;
        }
        table.flush()
    }

    pub fn time(&self, tick: usize) -> f64 {
        self.setting.first_time() + tick as f64 * TICK
    }

    /// The ticks at which a foot comes down.
    pub fn strikes(&self, side: usize) -> Vec<usize> {
        let is_down = |moment: &Moment| moment.ground[side].y > STRIKE_LOAD * self.setting.scale.weight as f32;
        let is_strike =
            |&tick: &usize| is_down(&self.moments[tick]) && !self.moments[tick - LEAST_SWING..tick].iter().any(is_down);
        (LEAST_SWING..self.moments.len()).filter(is_strike).collect()
    }

    /// Without the first few, if there are enough.
    pub fn steady_strikes(&self, side: usize) -> Vec<usize> {
        let mut strikes = self.strikes(side);
        strikes.drain(..if strikes.len() > 2 * SETTLING_STRIDES { SETTLING_STRIDES } else { 0 });
        strikes
    }

    /// How far a leg is through its stride, from 0 to 1.
    pub fn phase(&self, side: usize, tick: usize) -> Option<f64> {
        let &[from, to] = self.strikes(side).array_windows().find(|&&[from, to]| (from..to).contains(&tick))?;
        Some((tick - from) as f64 / (to - from) as f64)
    }

    /// A coordinate's, with the reference as it came. What is lost to a fall counts as held still.
    pub fn correlation(&self, coordinate: &str) -> Option<f64> {
        let (index, reference) =
            self.setting.body().coordinate(coordinate).zip(self.setting.terms.reference.as_ref())?;
        let own = |tick: usize| self.moments[tick.min(self.moments.len() - 1)].coordinates[index];
        let rows = reference.original().iter().enumerate();
        correlation(&rows.map(|(tick, row)| (own(tick).into(), row[index].into())).collect::<Vec<_>>())
    }

    pub fn peak(&self, value: impl Fn(&Moment) -> f32) -> f64 {
        self.moments.iter().map(value).fold(0.0, f32::max).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correlation_has_the_worked_value_and_ignores_an_offset() {
        assert!((correlation(&[(1.0, 12.0), (2.0, 11.0), (3.0, 14.0), (4.0, 13.0)]).unwrap() - 0.6).abs() < 1e-12);
        assert_eq!(correlation(&[(1.0, 2.0), (1.0, 3.0)]), None);
    }

    #[test]
    fn strides_of_unlike_length_are_averaged_by_their_share() {
        let sawtooth = |tick: usize| if tick <= 10 { tick as f64 / 10.0 } else { 1.0 + (tick - 10) as f64 / 20.0 };
        let cycle = mean_cycle(&[0, 10, 30], sawtooth);
        assert_eq!([cycle[0], cycle[25], cycle[100]], [0.5, 0.75, 1.5]);
    }
}
