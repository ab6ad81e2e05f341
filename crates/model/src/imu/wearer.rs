//! From a crooked sensor with no compass to its wearer: level it on gravity, and take forward and heading from the walk.

use std::io::{self, Write};

use glam::{DQuat, DVec3, FloatExt};

use super::{Samples, Stride, angles, fusion, steps};
use crate::signal::{bracket, correlation, mean, mean_cycle, quantile, unwrapped};
use crate::{Result, refuse, require};

pub const FORWARD_AXES: [(&str, DVec3); 6] = [
    ("x", DVec3::X),
    ("y", DVec3::Y),
    ("z", DVec3::Z),
    ("-x", DVec3::NEG_X),
    ("-y", DVec3::NEG_Y),
    ("-z", DVec3::NEG_Z),
];
/// From one step to the next, a straight walk changes its heading by less than this, in radians.
const TURNING: f64 = 0.2;
/// A stride counts if it lasts within this share of the usual one.
const REGULAR: f64 = 0.2;
/// The forward acceleration that shows which way a walk goes, as a root mean square in m/s².
const LEAST_SURGE: f64 = 0.05;
/// A person's surge is gentler than this, or else follows the rise this closely. A jerky simulated trunk's does neither.
const JERKY_SURGE: f64 = 2.5;
const PENDULUM_LIKENESS: f64 = 0.6;

#[derive(Debug, Clone)]
pub struct Wearer {
    pub times: Vec<f64>,
    /// Roll, pitch and yaw at each time, from the posture and heading of the walk.
    pub angles: Vec<DVec3>,
    /// When each starts and ends.
    pub walks: Vec<[f64; 2]>,
    /// In the sensor's axes.
    pub up: DVec3,
    pub forward: DVec3,
    /// The straight and regular ones, each between two samples.
    strides: Vec<[usize; 2]>,
}

impl Wearer {
    /// `forward` is an axis of the sensor.
    pub fn new(samples: &Samples, forward: Option<DVec3>) -> Result<Self> {
        let (times, turns) = (samples.times.clone(), fusion::orientations(samples)?);
        let forces: Vec<_> = turns.iter().zip(&samples.forces).map(|(turn, force)| *turn * *force).collect();
        let walks = steps::walks(&forces.iter().map(|force| force.y).collect::<Vec<_>>(), samples.interval());

        let mut counted: Vec<_> = walks.iter().flat_map(|steps| steps[0]..steps[steps.len() - 1]).collect();
        counted.extend((0..times.len()).filter(|_| walks.is_empty()));
        let up = counted.iter().map(|&at| turns[at].inverse() * DVec3::Y).sum::<DVec3>().normalize_or(DVec3::Y);
        let level_from_sensor = DQuat::from_rotation_arc(up, DVec3::Y);
        let ahead = match forward.or(samples.forward) {
            Some(axis) => {
                require!(axis.dot(up).abs() < 0.8, "the axis given with --forward points up or down; give another");
                level_from_sensor * axis
            }
            None => {
                let heading = |at: usize| DQuat::from_rotation_y(angles(turns[at] * level_from_sensor.inverse()).z);
                surge(&walks, &(0..times.len()).map(|at| heading(at).inverse() * forces[at]).collect::<Vec<_>>())?
            }
        };
        let sensor_from_wearer = level_from_sensor.inverse() * DQuat::from_rotation_y(libm::atan2(-ahead.z, ahead.x));
        let mut angles: Vec<_> = turns.iter().map(|&turn| angles(turn * sensor_from_wearer)).collect();
        for at in 1..angles.len() {
            angles[at].z = unwrapped(angles[at].z, angles[at - 1].z);
        }

        let straights: Vec<_> = walks.iter().flat_map(|steps| straights(steps, &angles)).collect();
        remove_drift(&mut angles, &times, &straights);
        let span = |steps: &Vec<usize>| {
            let [first, last] = [steps[0], steps[steps.len() - 1]].map(|at| times[at]);
            let half = (last - first) / (steps.len() - 1) as f64 / 2.0;
            [(first - half).max(times[0]), (last + half).min(times[times.len() - 1])]
        };
        let (walks, forward) = (walks.iter().map(span).collect(), sensor_from_wearer * DVec3::X);
        Ok(Self { strides: regular(&straights, &angles), times, angles, walks, up, forward })
    }

    pub fn stride(&self) -> Result<Stride> {
        let Some(stride) = Stride::of(&self.strides, &self.angles) else {
            refuse!("holds no straight walk of four steps or more")
        };
        Ok(stride)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "time,roll,pitch,yaw")?;
        self.times.iter().zip(&self.angles).try_for_each(|(time, angles)| {
            let [roll, pitch, yaw] = angles.to_array().map(f64::to_degrees);
            writeln!(out, "{},{roll:.4},{pitch:.4},{yaw:.4}", (time * 1e6).round() / 1e6)
        })
    }
}

/// The way that a walk goes. In the mean step the sways to left and right cancel, and the surge along the walk is left.
/// Like an inverted pendulum, a walker slows as it rises, which tells ahead from behind.
fn surge(walks: &[Vec<usize>], forces: &[DVec3]) -> Result<DVec3> {
    require!(!walks.is_empty(), "holds no walk from which to tell which way is forward; give that axis with --forward");
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let step = mean_cycle(walks.iter().flat_map(|steps| steps.array_windows()), |at| forces[at][axis]);
        step.iter().map(|value| value - mean(step.iter().copied())).collect::<Vec<_>>()
    });
    let product = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b));
    let (sin, cos) = libm::sincos(libm::atan2(2.0 * product(&x, &z), product(&x, &x) - product(&z, &z)) / 2.0);
    let along: Vec<_> = x.iter().zip(&z).map(|(x, z)| cos * x + sin * z).collect();
    let rising = y.iter().scan(0.0, |speed, force| (*speed += force, Some(*speed)).1);
    let likeness = correlation(&along.iter().copied().zip(rising).collect::<Vec<_>>()).unwrap_or(0.0);
    let surge = product(&along, &along).sqrt();
    require!(
        surge > LEAST_SURGE && (surge < JERKY_SURGE || likeness.abs() > PENDULUM_LIKENESS),
        "its steps do not show which way is forward; give that axis with --forward"
    );
    Ok(DVec3::new(cos, 0.0, sin) * -likeness.signum())
}

/// The mean over a stride, in which the pelvis's own swing cancels.
fn heading(angles: &[DVec3], [from, to]: [usize; 2]) -> f64 {
    mean(angles[from..to].iter().map(|it| it.z))
}

/// The parts of a walk between its turns, each as a stride from every step.
fn straights(steps: &[usize], angles: &[DVec3]) -> Vec<Vec<[usize; 2]>> {
    let strides: Vec<_> = steps.array_windows().map(|&[from, _, to]| [from, to]).collect();
    let parts = strides.chunk_by(|&a, &b| (heading(angles, a) - heading(angles, b)).abs() < TURNING);
    parts.filter(|strides| strides.len() > 1).map(<[_]>::to_vec).collect()
}

/// Takes off a line through each straight's headings. Beyond the first and last, that goes on for the straight's length.
fn remove_drift(angles: &mut [DVec3], times: &[f64], straights: &[Vec<[usize; 2]>]) {
    let mut knots: Vec<(f64, f64)> = Vec::new();
    for (index, strides) in straights.iter().enumerate() {
        let points: Vec<_> =
            strides.iter().map(|&[from, to]| (times[from].midpoint(times[to]), heading(angles, [from, to]))).collect();
        let (time, yaw) = (mean(points.iter().map(|it| it.0)), mean(points.iter().map(|it| it.1)));
        let slope = mean(points.iter().map(|it| (it.0 - time) * (it.1 - yaw)))
            / mean(points.iter().map(|it| (it.0 - time).powi(2)));
        let [first, last] = [points[0].0, points[points.len() - 1].0];
        let beyond =
            |is_outer: bool| if is_outer { times[strides[strides.len() - 1][1]] - times[strides[0][0]] } else { 0.0 };
        knots.extend(
            [first - beyond(index == 0), last + beyond(index + 1 == straights.len())]
                .map(|it| (it, yaw + slope * (it - time))),
        );
    }
    if knots.is_empty() {
        knots.push((0.0, heading(angles, [0, angles.len()])));
    }
    for (angles, &time) in angles.iter_mut().zip(times) {
        let ([last, next], share) = bracket(&knots, |knot| knot.0, time);
        angles.z -= knots[last].1.lerp(knots[next].1, share);
    }
}

/// Strides of one leg, whichever it is: a step that was missed or added would swap the legs, so each stride is
/// told by how it rolls and yaws. The first and last of a longer walk are for setting off and stopping.
fn regular(straights: &[Vec<[usize; 2]>], angles: &[DVec3]) -> Vec<[usize; 2]> {
    let steady =
        straights.iter().flat_map(|strides| if strides.len() > 4 { &strides[1..strides.len() - 1] } else { strides });
    let length = |&[from, to]: &[usize; 2]| (to - from) as f64;
    let usual = quantile(steady.clone().map(length), 0.5).unwrap_or(0.0);
    let mut strides: Vec<_> = steady.filter(|it| (length(it) / usual - 1.0).abs() < REGULAR).copied().collect();
    let Some(middle) = strides.get(strides.len() / 2).and_then(|&it| Stride::of(&[it], angles)) else { return strides };
    strides.retain(|&stride| {
        let own = Stride::of(&[stride], angles).map(|it| it.0).unwrap_or_default();
        own.iter().zip(&middle.0).map(|(a, b)| a.x * b.x + a.z * b.z).sum::<f64>() >= 0.0
    });
    strides
}
