//! A Hill muscle: a fibre and an elastic tendon in series, along a path over the bones.

use glam::DVec3;

use crate::Curve;
use crate::body::Function;

#[derive(Debug, Clone)]
pub struct Muscle {
    pub name: String,
    pub path: Vec<PathPoint>,
    pub wrapping: Wrapping,
    /// The maximum isometric force.
    pub strength: f64,
    pub optimal_fibre_length: f64,
    pub tendon_slack_length: f64,
    /// The part of the path that is neither fibre nor tendon. It lets a creature's muscle have the same
    /// springiness wherever it is drawn, and may be negative.
    pub spare_length: f64,
    /// At the optimal fibre length.
    pub pennation: f64,
    /// The shortest that the fibre gets, in optimal lengths.
    pub shortest_fibre: f64,
    /// In optimal fibre lengths per second.
    pub max_speed: f64,
    pub activation_time: f64,
    pub deactivation_time: f64,
    pub least_activation: f64,
    pub rest_activation: f64,
    pub law: Law,
}

#[derive(Debug, Clone)]
pub struct PathPoint {
    pub bone: Option<usize>,
    /// In the bone's frame. A moving point's x, y and z follow coordinates.
    pub location: [Function; 3],
    /// A conditional point is on the path only while this coordinate is within this range.
    pub condition: Option<(usize, [f64; 2])>,
}

/// How the path's length follows from the pose.
#[derive(Debug, Clone)]
pub enum Wrapping {
    /// Straight lines from point to point.
    None,
    /// The length at rest, plus what each joint axis on the way adds to it.
    Pulleys { rest_length: f64, crossings: Vec<Crossing> },
}

/// A stretch of path between two points that an axis turns against each other.
///
/// By the cosine rule its squared length is `mean - cos · cos(q) - sin · sin(q)`. Outside `straight` that
/// line would come too near the axis, so there the path runs on a pulley, with the constant `slope` dL/dq.
#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    pub coordinate: usize,
    pub mean: f64,
    pub cos: f64,
    pub sin: f64,
    pub straight: [f64; 2],
    pub slope: f64,
}

/// Force against length and speed. Forces are in strengths, and fibre lengths in optimal lengths.
#[derive(Debug, Clone)]
pub enum Law {
    Thelen(Thelen),
    Millard(Box<Millard>),
}

/// Thelen (2003), with the parameters of OpenSim's `Thelen2003Muscle`.
#[derive(Debug, Clone, Copy)]
pub struct Thelen {
    /// `FmaxTendonStrain`
    pub tendon_strain: f64,
    /// `FmaxMuscleStrain`
    pub passive_strain: f64,
    /// `KshapeActive`
    pub active_width: f64,
    /// `KshapePassive`
    pub passive_shape: f64,
    /// `Af`
    pub speed_shape: f64,
    /// `Flen`
    pub max_eccentric_force: f64,
    /// `fv_linear_extrap_threshold`
    pub eccentric_threshold: f64,
}

/// Millard et al. (2013), as in OpenSim's `Millard2012EquilibriumMuscle`.
#[derive(Debug, Clone)]
pub struct Millard {
    pub active: Curve,
    pub passive: Curve,
    /// Against the tendon's strain.
    pub tendon: Curve,
    /// Against speed in maximum speeds. Its pieces are straight, so that it can be inverted exactly.
    pub speed: Curve,
    pub damping: f64,
}

impl Default for Thelen {
    fn default() -> Self {
        Self {
            tendon_strain: 0.04,
            passive_strain: 0.6,
            active_width: 0.45,
            passive_shape: 5.0,
            speed_shape: 0.25,
            max_eccentric_force: 1.4,
            eccentric_threshold: 0.95,
        }
    }
}

impl PathPoint {
    /// Where it is on its bone, unless the path skips it at these coordinates.
    pub fn local(&self, coordinates: &[f64]) -> Option<DVec3> {
        let is_active = self.condition.is_none_or(|(index, [low, high])| (low..=high).contains(&coordinates[index]));
        is_active.then(|| DVec3::from_array(self.location.each_ref().map(|function| function.value(coordinates))))
    }

    pub fn fixed(bone: Option<usize>, location: DVec3) -> Self {
        Self { bone, location: location.to_array().map(Function::constant), condition: None }
    }
}

impl Crossing {
    pub fn length(&self, angle: f64) -> f64 {
        let on_line = angle.clamp(self.straight[0], self.straight[1]);
        let (sin, cos) = libm::sincos(on_line);
        (self.mean - self.cos * cos - self.sin * sin).max(0.0).sqrt() + self.slope * (angle - on_line)
    }
}
