//! The poses of a race, as whole numbers: each frame is a row, and each recorded quantity a column.
//!
//! A row holds, for each racer, its [`State`], progress, footfalls so far, coordinates and activations. Then for
//! each heat it holds every prop's place and attitude.

use glam::{Quat, Vec3};
use sinew_physics::{Readings, TICK};

use crate::Entrant;

pub const TICKS_PER_FRAME: u32 = 2;
pub const FRAME_SECONDS: f64 = TICKS_PER_FRAME as f64 * TICK;
/// Counts in a metre, a radian or a unit of a quaternion, and in a full activation.
const FINE: f64 = 2048.0;
const COARSE: f32 = 15.0;
const RACER_HEAD: usize = 3;
const PROP_WIDTH: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Racing,
    /// Serving the penalty for a fall, or for being stuck.
    Fallen,
    Stuck,
    Finished,
}

/// One racer at one moment.
#[derive(Debug, Clone)]
pub struct RacerFrame {
    pub state: State,
    /// Metres from the starting line, less any detour to the next gate.
    pub progress: f64,
    pub footfalls: i32,
    pub coordinates: Vec<f64>,
    pub activations: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Film {
    /// For each racer: its first column, and how many coordinates and muscles it has.
    racers: Vec<[usize; 3]>,
    first_prop: usize,
    props: usize,
    pub(crate) width: usize,
    pub(crate) counts: Vec<i32>,
}

fn fine(value: impl Into<f64>) -> i32 {
    (value.into() * FINE).round() as i32
}

impl Film {
    /// With no frames yet. Each heat has `props` of its own.
    pub(crate) fn new(entrants: &[Entrant], heats: usize, props: usize) -> Self {
        let (mut racers, mut width) = (Vec::new(), 0);
        for Entrant { body, .. } in entrants {
            racers.push([width, body.coordinates.len(), body.muscles.len()]);
            width += RACER_HEAD + body.coordinates.len() + body.muscles.len();
        }
        Self { racers, first_prop: width, props, width: width + heats * props * PROP_WIDTH, counts: Vec::new() }
    }

    pub(crate) fn add_racer(&mut self, state: State, progress: f64, footfalls: i32, readings: &Readings) {
        self.counts.extend([state as i32, fine(progress), footfalls]);
        self.counts.extend(readings.coordinates.iter().map(|lanes| fine(lanes[0])));
        self.counts.extend(readings.muscles.iter().map(|muscle| (muscle.activation[0] * COARSE).round() as i32));
    }

    pub(crate) fn add_prop(&mut self, (centre, attitude): (Vec3, Quat)) {
        self.counts.extend(centre.to_array().into_iter().chain(attitude.to_array()).map(fine));
    }

    pub fn frames(&self) -> usize {
        self.counts.len() / self.width
    }

    pub fn seconds(&self) -> f64 {
        (self.frames() - 1) as f64 * FRAME_SECONDS
    }

    fn row(&self, frame: usize) -> &[i32] {
        &self.counts[frame.min(self.frames() - 1) * self.width..][..self.width]
    }

    /// A frame past the last is the last.
    pub fn racer(&self, frame: usize, racer: usize) -> RacerFrame {
        let [first, coordinates, muscles] = self.racers[racer];
        let (head, rest) = self.row(frame)[first..].split_at(RACER_HEAD);
        let states = [State::Racing, State::Fallen, State::Stuck, State::Finished];
        RacerFrame {
            state: states[head[0].clamp(0, 3) as usize],
            progress: f64::from(head[1]) / FINE,
            footfalls: head[2],
            coordinates: rest[..coordinates].iter().map(|&count| f64::from(count) / FINE).collect(),
            activations: rest[coordinates..][..muscles].iter().map(|&n| (n as f32 / COARSE).clamp(0.0, 1.0)).collect(),
        }
    }

    /// The props that one racer meets.
    pub fn props(&self, frame: usize, racer: usize) -> impl Iterator<Item = (Vec3, Quat)> + '_ {
        let all = self.row(frame)[self.first_prop..].as_chunks::<PROP_WIDTH>().0;
        let first = if all.len() > self.props { racer * self.props } else { 0 };
        all[first..][..self.props].iter().map(|counts| {
            let [x, y, z, attitude @ ..] = counts.map(|count| count as f32 / FINE as f32);
            (Vec3::new(x, y, z), Quat::from_vec4(glam::Vec4::from(attitude).normalize_or(glam::Vec4::W)))
        })
    }
}
