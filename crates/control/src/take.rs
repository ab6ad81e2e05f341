//! One trial, kept tick by tick, and the measures of a gait that are taken from it.

use std::io::{self, Write};
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use sinew_model::imu::{Samples, Stride};
use sinew_model::signal::correlation;
use sinew_model::sto::escaped;
use sinew_physics::{Recording, TICK};

use crate::journey::STOPPING;
use crate::sensor::angles_on_course;
use crate::{Conditions, Controller, Entry, Field, Outcome, Setting, Trials};

/// Those by which an imitation is judged.
pub const JOINTS: [&str; 4] = ["knee_angle_l", "knee_angle_r", "ankle_angle_l", "ankle_angle_r"];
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
    /// If it has a target: the way there, and the sum so far of each term of its reward.
    pub journey: Option<(Field, Vec<f32>)>,
}

#[derive(Clone)]
pub struct Take {
    pub setting: Arc<Setting>,
    controller: Controller,
    conditions: Conditions,
    pub moments: Vec<Moment>,
    pub outcome: Outcome,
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
                journey: trials.journey(0).map(|journey| (journey.field, journey.earned.clone())),
            }
        };
        let mut moments = vec![moment(&trials)];
        loop {
            trials.tick();
            moments.push(moment(&trials));
            if let Some(outcome) = trials.outcomes()[0] {
                moments.truncate(moments.len() - usize::from(outcome.blew_up));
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
        (0..self.moments.len()).try_for_each(|tick| {
            recording.row(self.time(tick), Recording::values(trials.worlds(), 0)).map(|()| trials.tick())
        })
    }

    /// For a spreadsheet: coordinates in degrees and metres, and the forces in tendons and on feet.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (body, mut table) = (self.setting.body(), csv::Writer::from_writer(out));
        let unit = |is_angle| if is_angle { "deg" } else { "m" };
        let coordinates = body.coordinates.iter().map(|it| format!("{} ({})", escaped(&it.name), unit(it.is_angle)));
        let muscles = body.muscles.iter().map(|muscle| format!("{}/force (N)", escaped(&muscle.name)));
        let feet =
            ["r", "l"].into_iter().flat_map(|side| ["x", "y", "z"].map(|axis| format!("ground_{side}/{axis} (N)")));
        table.write_record(["time (s)".into()].into_iter().chain(coordinates).chain(muscles).chain(feet))?;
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

    /// A bone at each tick, in the axes that it has at rest.
    pub fn frames(&self, bone: usize) -> Vec<DAffine3> {
        let body = self.setting.body();
        let at_rest = DAffine3::from_mat3(body.rest_pose().world_from_bone[bone].matrix3.transpose());
        let frame = |moment: &Moment| {
            body.pose(moment.coordinates.iter().copied().map(f64::from).collect()).world_from_bone[bone]
        };
        self.moments.iter().map(|moment| frame(moment) * at_rest).collect()
    }

    /// What a sensor at a bone's origin measures, with x forward, y up and z right at rest.
    pub fn samples(&self, bone: usize) -> Samples {
        let (frames, gravity) = (self.frames(bone), self.setting.body().gravity);
        let mut samples = Samples { forward: Some(DVec3::X), ..Samples::default() };
        for (tick, frames) in (1..).zip(frames.array_windows()) {
            let ([a, b, c], [before, now, after]) =
                (frames.map(|it| it.translation), frames.map(|it| DQuat::from_mat3(&it.matrix3)));
            let turn = before.inverse() * after;
            samples.times.push(self.time(tick));
            samples.forces.push(now.inverse() * ((a - 2.0 * b + c) / (TICK * TICK) - gravity));
            samples.rates.push((turn * turn.w.signum()).to_scaled_axis() / (2.0 * TICK));
            samples.orientations.push(DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2) * now);
        }
        samples
    }

    /// A bone's mean stride over all these takes, without the first of each or those in which it stops.
    pub fn stride(takes: &[Self], bone: usize) -> Option<Stride> {
        let (mut strides, mut angles) = (Vec::new(), Vec::<DVec3>::new());
        for take in takes {
            let (pelvis, field) = (take.frames(0), take.conditions.field);
            let is_under_way = |&tick: &usize| {
                let at = Vec2::new(pelvis[tick].translation.x as f32, pelvis[tick].translation.z as f32);
                take.setting.terms.target.is_none() || at.distance(field.target) > STOPPING
            };
            let strikes = take.strikes(0).into_iter().skip_while(|&tick| tick < 100).take_while(is_under_way);
            strides.extend(strikes.map(|tick| angles.len() + tick).collect::<Vec<_>>().array_windows::<2>());
            let course = (field.target - field.origin).normalize_or(Vec2::X);
            angles.extend(take.frames(bone).iter().map(|it| angles_on_course(DQuat::from_mat3(&it.matrix3), course)));
        }
        Stride::of(&strides, &angles)
    }

    pub fn peak(&self, value: impl Fn(&Moment) -> f32) -> f64 {
        self.moments.iter().map(value).fold(0.0, f32::max).into()
    }
}
