//! Sensors on a walker's bones: what a virtual one measures, and how far a bone is from a recorded stride.

use std::f32::consts::TAU;
use std::path::Path;

use glam::{DQuat, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use sinew_model::imu::{Samples, Stride, Wearer, angles};
use sinew_model::{Body, Result, file, refuse};
use sinew_physics::{InstructionSet, TICK};

use crate::field::direction;
use crate::{Brain, Take};

/// A stride is remembered at this many points.
const BINS: usize = 25;
/// The seconds in which a steady lean or heading stops counting as an error.
const FORGETTING: f32 = 0.3;
/// The gait's clock: its first strides a second, and how firmly the hips pull its phase and its rate.
const CADENCE: f32 = 0.92;
const PULL: [f32; 2] = [0.8, 0.4];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub bone: String,
    /// Whether the recording was of a virtual sensor.
    pub is_simulated: bool,
    pub stride: Stride,
}

impl Sensor {
    /// From a sensor's file, or from a virtual sensor on the walker of a brain. `forward` is an axis of the sensor.
    /// Also returns what was mended in reading it.
    pub fn open(
        path: &Path,
        bone: &str,
        rate: Option<f64>,
        forward: Option<DVec3>,
        simd: InstructionSet,
    ) -> Result<(Self, Vec<String>)> {
        let is_simulated = Brain::is_built_in(path) || file::is_named(path, ".brain");
        let samples = if is_simulated {
            let (brain, body) = Brain::open(path)?;
            let (bone, setting) = (bone_named(&body, bone)?, brain.setting(body, simd));
            Take::new(&setting, &brain.controller, &setting.conditions(0, 0)).samples(bone)
        } else {
            Samples::open(path, rate)?
        };
        let stride =
            Wearer::new(&samples, forward).and_then(|it| it.stride()).map_err(|it| it.within(path.display()))?;
        Ok((Self { bone: bone.into(), is_simulated, stride }, samples.notes))
    }
}

pub fn bone_named(body: &Body, name: &str) -> Result<usize> {
    let Some(bone) = body.bones.iter().position(|bone| bone.name == name) else {
        let names: Vec<_> = body.bones.iter().map(|bone| bone.name.as_str()).collect();
        refuse!("{} has no bone {name:?} to wear a sensor; it has {}", body.name, names.join(", "))
    };
    Ok(bone)
}

/// Roll, pitch and yaw, with the yaw taken from a level course.
pub fn angles_on_course(world_from_bone: DQuat, course: Vec2) -> DVec3 {
    let heading = DQuat::from_rotation_arc(DVec3::new(course.x.into(), 0.0, course.y.into()).normalize(), DVec3::X);
    angles(heading * world_from_bone)
}

/// Follows the phase of any gait, as a clock that locks on to the scissoring of the hips.
#[derive(Debug, Clone)]
pub struct GaitClock {
    pub phase: f32,
    cadence: f32,
    /// Strides since the start.
    pub strides: f32,
}

impl GaitClock {
    pub fn new() -> Self {
        Self { phase: 0.0, cadence: CADENCE, strides: 0.0 }
    }

    /// From the right hip's angle less the left's, and the rate of that.
    pub fn advance(&mut self, [angle, rate]: [f32; 2]) {
        let portrait = Vec2::new(angle, -rate / (TAU * self.cadence));
        let error = direction(TAU * self.phase).perp_dot(portrait) / portrait.length().max(0.15);
        self.cadence = (self.cadence + PULL[1] * error * TICK as f32).clamp(0.5, 1.6);
        let step = (self.cadence + PULL[0] * error).max(0.0) * TICK as f32;
        (self.phase, self.strides) = ((self.phase + step).fract(), self.strides + step);
    }
}

/// Compares a bone with a recorded stride: but for a slowly changing offset, and at whichever shift of phase
/// fitted its last stride best. So a walker that is half a step out of time loses nothing.
#[derive(Debug, Clone, Default)]
pub struct Gauge {
    last_stride: [Vec3; BINS],
    bin: usize,
    offset: Vec3,
    shift: f32,
}

impl Gauge {
    pub fn errors(&mut self, stride: &Stride, phase: f32, angles: Vec3, is_in_stride: bool) -> Vec3 {
        let (bin, share) = ((phase * BINS as f32) as usize % BINS, |bin: usize| bin as f32 / BINS as f32);
        if bin != std::mem::replace(&mut self.bin, bin) {
            self.last_stride[bin] = angles;
            let recorded: [Vec3; BINS] = std::array::from_fn(|bin| stride.at(share(bin)).as_vec3());
            let fit = |shift: usize| {
                self.last_stride.iter().zip(recorded.iter().cycle().skip(shift)).map(|(a, b)| a.dot(*b)).sum::<f32>()
            };
            let best = (0..BINS).map(|shift| (fit(shift), shift)).max_by(|a, b| a.0.total_cmp(&b.0));
            self.shift = best.map_or(0.0, |(_, shift)| share(shift));
        }
        let error = angles - stride.at(phase + self.shift).as_vec3() * f32::from(is_in_stride);
        self.offset = self.offset.lerp(error, TICK as f32 / FORGETTING);
        (error - self.offset).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walker_that_is_out_of_time_and_leans_is_not_punished_and_a_motionless_one_is() {
        let sway =
            |share: f32| Vec3::new((TAU * share).sin(), (2.0 * TAU * share).cos(), 2.0 * (TAU * share).cos()) * 0.03;
        let stride = Stride((0..100).map(|point| sway(point as f32 / 100.0).as_dvec3()).collect());
        let error = |amount: f32| {
            let (mut clock, mut gauge) = (GaitClock::new(), Gauge::default());
            let tick = |tick: u16| {
                let share = f32::from(tick) / 120.0 + 0.3;
                clock.advance([0.6 * (TAU * share).cos(), -0.6 * TAU / 1.2 * (TAU * share).sin()]);
                gauge.errors(&stride, clock.phase, amount * sway(share + 0.24) + 0.1, true).element_sum()
            };
            (0..720).map(tick).collect::<Vec<_>>()[480..].iter().sum::<f32>() / 240.0
        };
        assert!(error(1.0) < 0.15 * error(0.0) && error(0.0) > 0.06, "{} {}", error(1.0), error(0.0));
    }
}
