//! A sensor's orientation in a world whose y is up: its own, or else fused by VQF (Laidig and Seel 2023).

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use vqf_rs::{Params, Quaternion, VQF};

use super::Samples;
use crate::{Result, require};

/// How slowly the accelerometer corrects the tilt, in seconds. Setting off is an acceleration too, and must not.
const TILT_SECONDS: f64 = 5.0;
/// The largest bias that is looked for, in deg/s.
const MOST_BIAS: f64 = 5.0;
/// With no rest, the bias is found from this many seconds at most, in this many passes.
const DRIFT_SECONDS: f64 = 30.0;
const DRIFT_PASSES: usize = 3;

pub fn orientations(samples: &Samples) -> Result<Vec<DQuat>> {
    let own = own(samples);
    let fused = match &own {
        Some(own) if samples.rates.is_empty() => {
            fused(&Samples { rates: rates(&samples.times, own), ..samples.clone() })
        }
        _ => fused(samples),
    };
    let turns = own.filter(|own| samples.agree_with_gravity(own, Some(&fused))).unwrap_or(fused);
    require!(
        !samples.rates.is_empty() || samples.agree_with_gravity(&turns, None),
        "its orientation does not always agree with its acceleration on where up is; export the gyroscope too"
    );
    Ok(turns.into_iter().map(|turn| DQuat::from_rotation_x(-FRAC_PI_2) * turn).collect())
}

/// Into a world whose z is up. Makers differ in that, and in which way their quaternions turn. Gravity tells.
fn own(samples: &Samples) -> Option<Vec<DQuat>> {
    let as_given = Some(samples.orientations.clone()).filter(|turns| !turns.is_empty())?;
    let reversed: Vec<_> = as_given.iter().map(|turn| turn.conjugate()).collect();
    let turns =
        if samples.upward(&reversed).abs() > samples.upward(&as_given).abs() + 0.005 { reversed } else { as_given };
    let over = DQuat::from_rotation_x(if samples.upward(&turns) < 0.0 { PI } else { 0.0 });
    Some(turns.into_iter().map(|turn| over * turn).collect())
}

/// What a gyroscope would have read.
fn rates(times: &[f64], turns: &[DQuat]) -> Vec<DVec3> {
    let rate = |at: usize| {
        let (from, to) = (at.saturating_sub(1), (at + 1).min(times.len() - 1));
        let step = turns[from].inverse() * turns[to];
        step.xyz().normalize_or_zero() * 2.0 * libm::atan2(step.xyz().length(), step.w) / (times[to] - times[from])
    };
    (0..times.len()).map(rate).collect()
}

/// A filter that follows the samples forward or backward in time, with the gyroscope's bias taken off.
struct Follower<'a> {
    samples: &'a Samples,
    filter: VQF,
    bias: DVec3,
    last: usize,
}

fn turn(Quaternion(w, x, y, z): Quaternion) -> DQuat {
    DQuat::from_xyzw(x, y, z, w)
}

impl<'a> Follower<'a> {
    fn new(samples: &'a Samples, bias: DVec3, finds_rests: bool) -> Self {
        let params = Params {
            tau_acc: TILT_SECONDS,
            bias_clip: MOST_BIAS,
            rest_min_t: 0.6,
            motion_bias_est_enabled: false,
            rest_bias_est_enabled: finds_rests,
            ..Params::default()
        };
        Self { samples, filter: VQF::new(samples.interval(), None, None, Some(params)), bias, last: 0 }
    }

    fn go_to(&mut self, sample: usize) -> &VQF {
        let (Samples { times, forces, rates, .. }, from) = (self.samples, std::mem::replace(&mut self.last, sample));
        let (rate, seconds) = (rates[from].midpoint(rates[sample]) - self.bias, times[sample] - times[from]);
        self.filter.update_gyr_with_ts((rate * seconds.signum()).to_array(), seconds.abs());
        self.filter.update_acc(forces[sample].to_array());
        &self.filter
    }
}

/// What the gyroscope reads at rest. With no rest: whatever makes gravity drift between two halves of the recording.
fn bias(samples: &Samples) -> DVec3 {
    let mut follower = Follower::new(samples, DVec3::ZERO, true);
    let resting: Vec<_> =
        (0..samples.times.len()).filter(|&it| follower.go_to(it).rest_detected()).map(|it| samples.rates[it]).collect();
    if resting.len() as f64 * samples.interval() > 0.25 {
        return resting.iter().sum::<DVec3>() / resting.len() as f64;
    }
    let half = samples.times.partition_point(|time| time - samples.times[0] < DRIFT_SECONDS) / 2;
    (0..DRIFT_PASSES).fold(DVec3::ZERO, |bias, _| {
        let mut follower = Follower::new(samples, bias, false);
        // Hann's window keeps the steps out of the means.
        let [(before, attitude), (after, _)] = [0, half].map(|first| {
            let turns: Vec<_> = (first..first + half).map(|it| turn(follower.go_to(it).quat_3d())).collect();
            let weighted =
                |at: usize| turns[at] * samples.forces[first + at] * libm::sin(PI * at as f64 / half as f64).powi(2);
            ((0..half).map(weighted).sum::<DVec3>().normalize_or_zero(), turns.last().copied().unwrap_or_default())
        });
        let drift = attitude.inverse() * before.cross(after) / (half.max(1) as f64 * samples.interval());
        (bias + drift).clamp_length_max(MOST_BIAS.to_radians())
    })
}

/// A filter lags. So it runs forward, back and forward again, and the tilt is the mean of the last two.
fn fused(samples: &Samples) -> Vec<DQuat> {
    let (mut follower, all) = (Follower::new(samples, bias(samples), false), 0..samples.times.len());
    let mut at = |sample| turn(follower.go_to(sample).quat_6d());
    all.clone().for_each(|sample| _ = at(sample));
    let back: Vec<_> = all.clone().rev().map(&mut at).collect();
    let levelled = |(forth, back): (DQuat, &DQuat)| {
        let up = (DVec3::Z + forth * back.inverse() * DVec3::Z).normalize_or(DVec3::Z);
        DQuat::from_rotation_arc(up, DVec3::Z) * forth
    };
    all.map(at).zip(back.iter().rev()).map(levelled).collect()
}
