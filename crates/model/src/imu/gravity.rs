//! Gravity as the judge of a sensor's other readings: turned into any fixed axes, the force averages to it.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};

use super::Samples;
use crate::signal::{mean, quantile};
use crate::{GRAVITY, Result, refuse};

/// A gyroscope is judged over windows of this many seconds, in which a right one leaves gravity within this share of itself.
const GYROSCOPE_WINDOW: f64 = 1.6;
const MOST_UNEXPLAINED: f64 = 0.35;
/// An orientation is judged over windows of this many seconds. It may be this much worse than the gyroscope's, or with
/// none to compare, as far off as setting out or turning back can make it seem. Both are in degrees.
const ORIENTATION_WINDOW: f64 = 4.0;
const MOST_WORSE: f64 = 4.0;
const MOST_ASKEW: f64 = 10.0;
/// Whoever is shaken by this many m/s² also turns at this many rad/s.
const SHAKEN: f64 = 0.5;
const LEAST_TURN: f64 = 0.015;

/// The mean under each of some Hann windows that overlap by half. The first and the last are centred on the ends.
fn means(vectors: &[DVec3], width: usize) -> Vec<DVec3> {
    let half = (width / 2).max(1);
    let around = |middle: usize| {
        let samples = middle.saturating_sub(half)..vectors.len().min(middle + half);
        let weighted =
            samples.map(|at| (vectors[at], libm::cos(PI * (at as f64 - middle as f64) / (2 * half) as f64).powi(2)));
        let (sum, total) =
            weighted.fold((DVec3::ZERO, 0.0), |(sum, total), (it, weight)| (sum + it * weight, total + weight));
        sum / total
    };
    (0..vectors.len()).step_by(half).chain([vectors.len() - 1]).map(around).collect()
}

/// Without those that an end cuts short, if there are others.
fn whole<T>(windows: &[T]) -> &[T] {
    if windows.len() > 4 { &windows[1..windows.len() - 2] } else { windows }
}

impl Samples {
    /// The factor that makes the rates rad/s. `labelled` is the one that their titles give, if they give any.
    ///
    /// Degrees taken as radians whirl gravity about. Radians taken as degrees hardly turn it, which for a trunk is
    /// nearly right too. So radians are taken unless gravity tells against them.
    pub(super) fn rate_factor(&self, labelled: Option<f64>) -> Result<f64> {
        let degree = 1_f64.to_radians();
        let [as_radians, as_degrees] = [1.0, degree].map(|factor| self.unexplained(factor));
        let usual_rate = quantile(self.rates.iter().map(|rate| rate.length()), 0.75).unwrap_or(0.0);
        let shaking = quantile(self.forces.iter().map(|force| (force.length() - GRAVITY).abs()), 0.75);
        let is_deaf = |factor: f64| shaking > Some(SHAKEN) && usual_rate * factor < LEAST_TURN;
        let are_radians = as_radians < MOST_UNEXPLAINED && as_radians < 2.0 * as_degrees + 0.03;
        // A turn about the vertical leaves gravity alone in any unit, and a still sensor's bias shows only if it is large.
        let is_moot = as_degrees < 0.01 && as_radians > 2.0 * as_degrees && usual_rate > 0.05;
        let found = if are_radians && !is_moot { 1.0 } else { degree };
        let is_sound = |&factor: &f64| {
            let known = [(1.0, as_radians), (degree, as_degrees)].into_iter().find(|it| it.0 == factor);
            let unexplained = known.map_or_else(|| self.unexplained(factor), |it| it.1);
            unexplained < MOST_UNEXPLAINED
                && (factor >= found || !(is_deaf(factor) || unexplained > 3.0 * as_radians + 0.1))
        };
        match labelled.into_iter().chain([found]).find(is_sound) {
            Some(factor) => Ok(factor),
            None => refuse!(
                "its gyroscope does not explain how gravity turns, in deg/s or in rad/s; export both calibrated, in the same \
                 axes and with gravity, and check the sampling rate"
            ),
        }
    }

    /// How far gravity still moves or shrinks once the turning is undone, as a share of it. It is the median over the
    /// turning that was done, so neither a long rest nor one knock has a say.
    fn unexplained(&self, factor: f64) -> f64 {
        let (mut turn, mut forces) = (DQuat::IDENTITY, vec![self.forces[0]]);
        for at in 1..self.times.len() {
            let step = self.rates[at - 1].midpoint(self.rates[at]) * factor * (self.times[at] - self.times[at - 1]);
            turn = (turn * DQuat::from_mat3(&crate::rotation(step.normalize_or(DVec3::X), step.length()))).normalize();
            forces.push(turn * self.forces[at] / GRAVITY);
        }
        forces[0] /= GRAVITY;
        let width = (GYROSCOPE_WINDOW / self.interval()) as usize;
        let half = (width / 2).max(1);
        let window = |(index, [a, b]): (usize, &[DVec3; 2])| {
            let rates = self.rates.iter().skip(index * half).take(half).map(|rate| rate.length());
            (a.distance(*b) + (b.length() - 1.0).abs(), quantile(rates, 0.5).unwrap_or(0.0))
        };
        let windows: Vec<_> = means(&forces, width).array_windows().enumerate().map(window).collect();
        let mut windows = whole(&windows).to_vec();
        windows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = windows.iter().map(|window| window.1).sum::<f64>() / 2.0;
        windows.iter().find(|window| (left -= window.1, left <= 0.0).1).map_or(0.0, |window| window.0)
    }

    /// Whether orientations agree with gravity all along: nearly as well as `others` do, if there are any.
    /// Both are into worlds whose z is up.
    pub(super) fn agree_with_gravity(&self, turns: &[DQuat], others: Option<&[DQuat]>) -> bool {
        let errors = |turns: &[DQuat]| {
            let forces: Vec<_> = turns.iter().zip(&self.forces).map(|(turn, force)| *turn * *force).collect();
            let means = means(&forces, (ORIENTATION_WINDOW / self.interval()) as usize);
            means.iter().map(|mean| libm::atan2(mean.truncate().length(), mean.z).to_degrees()).collect::<Vec<_>>()
        };
        match others {
            Some(others) => errors(turns).iter().zip(errors(others)).all(|(own, other)| *own < other + MOST_WORSE),
            None => whole(&errors(turns)).iter().all(|&error| error < MOST_ASKEW),
        }
    }

    /// The mean force along the z of the world that some orientations turn into, in gravities.
    pub(super) fn upward(&self, turns: &[DQuat]) -> f64 {
        mean(turns.iter().zip(&self.forces).map(|(turn, force)| (*turn * *force).z)) / GRAVITY
    }
}
