//! One episode, kept tick by tick, and the measures that are taken from it.

mod file;
mod recorder;
mod tables;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sinew_control::{Controller, Foot, Scale, VelocityField};
use sinew_model::imu::Samples;
use sinew_model::signal::correlation;
use sinew_model::{Body, Reference, StrikeDetector};
use sinew_physics::{BodyState, TICK};

use crate::{Conditions, Environment, Outcome, Rollout, Scenario};
pub(crate) use recorder::Recorder;

/// A foot strikes when it takes this share of the weight, after this many ticks in the air.
const STRIKE_LOAD: f32 = 0.05;
const LEAST_SWING: usize = 15;
/// A walk has settled after this many strides.
const SETTLING_STRIDES: usize = 3;

/// Its fields, and theirs, are part of the episode format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub body: BodyState,
    /// The ground's force on each foot.
    pub ground: Vec<Vec3>,
    pub props: Vec<(Vec3, Quat)>,
    /// The way to the target, if there is one.
    pub field: Option<VelocityField>,
    /// The sum so far of each term of the reward.
    pub terms: Vec<f32>,
}

#[derive(Clone)]
pub struct Trajectory {
    pub scenario: Arc<Scenario>,
    pub feet: Vec<Foot>,
    pub term_names: Vec<String>,
    /// The tick of the task that its first moment is at.
    pub first_tick: u32,
    /// One or more.
    pub moments: Vec<Moment>,
    pub outcome: Outcome,
}

impl Trajectory {
    /// Runs a whole episode.
    pub fn record(environment: &Arc<Environment>, controller: &Controller, conditions: Conditions) -> Self {
        let mut rollout = Rollout::single(environment.clone(), controller, conditions, environment.scenario.seconds());
        rollout.episodes.worlds_mut().measure_ground_reactions();
        rollout.record(1);
        rollout.run_to_end();
        rollout.trajectory(0).expect("it is recorded")
    }

    /// The first starts of a seed, on all threads.
    pub fn of_starts(environment: &Arc<Environment>, controller: &Controller, seed: u64, count: usize) -> Vec<Self> {
        let record = |index| Self::record(environment, controller, environment.conditions(seed, index));
        (0..count as u64).into_par_iter().map(record).collect()
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.scenario.body
    }

    pub fn reference(&self) -> Option<Arc<Reference>> {
        self.scenario.task.guidance().reference
    }

    pub fn seconds(&self) -> f64 {
        (self.moments.len() - 1) as f64 * TICK
    }

    /// Of a moment, on the reference's clock if there is one.
    pub fn time(&self, moment: usize) -> f64 {
        self.reference().map_or(0.0, |reference| reference.first_time)
            + (self.first_tick as usize + moment) as f64 * TICK
    }

    /// The moments at which a foot comes down.
    pub fn strikes(&self, foot: usize) -> Vec<usize> {
        let least_force = STRIKE_LOAD * Scale::of(self.body()).weight as f32;
        let is_down = |moment: &Moment| moment.ground.get(foot).is_some_and(|force| force.y > least_force);
        StrikeDetector::new(LEAST_SWING).strikes(self.moments.iter().map(is_down))
    }

    /// Without the first few, if there are enough.
    pub fn steady_strikes(&self, foot: usize) -> Vec<usize> {
        let mut strikes = self.strikes(foot);
        strikes.drain(..if strikes.len() > 2 * SETTLING_STRIDES { SETTLING_STRIDES } else { 0 });
        strikes
    }

    /// How far a leg is through its stride, from 0 to 1.
    pub fn phase(&self, foot: usize, moment: usize) -> Option<f64> {
        let &[from, to] = self.strikes(foot).array_windows().find(|&&[from, to]| (from..to).contains(&moment))?;
        Some((moment - from) as f64 / (to - from) as f64)
    }

    /// A coordinate's, with the reference as it came. What is lost to a fall counts as held still.
    pub fn correlation(&self, coordinate: &str) -> Option<f64> {
        let (index, reference) = self.body().coordinate(coordinate).zip(self.reference())?;
        let own = |moment: usize| self.moments[moment.min(self.moments.len() - 1)].body.coordinates[index];
        let rows = reference.original().iter().skip(self.first_tick as usize).enumerate();
        correlation(&rows.map(|(moment, row)| (own(moment).into(), row[index].into())).collect::<Vec<_>>())
    }

    /// A bone at each tick, in the axes that it has at rest.
    pub fn frames(&self, bone: usize) -> Vec<DAffine3> {
        let body = self.body();
        let at_rest = DAffine3::from_mat3(body.rest_pose().world_from_bone[bone].matrix3.transpose());
        let frame = |moment: &Moment| {
            body.pose(moment.body.coordinates.iter().copied().map(f64::from).collect()).world_from_bone[bone]
        };
        self.moments.iter().map(|moment| frame(moment) * at_rest).collect()
    }

    /// What a sensor at a bone's origin measures, with x forward, y up and z right at rest.
    pub fn samples(&self, bone: usize) -> Samples {
        let (frames, gravity) = (self.frames(bone), self.body().gravity);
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

    pub fn peak(&self, value: impl Fn(&Moment) -> f32) -> f64 {
        self.moments.iter().map(value).fold(0.0, f32::max).into()
    }
}
