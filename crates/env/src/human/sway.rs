//! How far a walker's bones are, from moment to moment, from the strides that sensors recorded.

use std::f32::consts::TAU;

use glam::{DQuat, DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use sinew_control::human::legs;
use sinew_control::{Plant, Situation, direction};
use sinew_model::imu::{Stride, angles};
use sinew_physics::TICK;

use super::Sensor;

/// Within this many metres of its target a walker is stopping, and for this many strides it is setting off. A sensor
/// then asks only that its bone be still.
pub const STOPPING: f32 = 0.7;
const FIRST_STRIDES: f32 = 1.2;
/// In a turn whose cosine is below this, or below this speed in m/s, there is no straight walk to compare. That counts
/// as the worst error, in radians, so that it is no way out.
const TURNING: f32 = 0.92;
const SLOWEST: f32 = 0.4;
pub const WORST_ERROR: f32 = 0.07;
/// A stride is remembered at this many points.
const BINS: usize = 25;
/// The seconds in which a steady lean or heading stops counting as an error.
const FORGETTING: f32 = 0.3;
/// The gait's clock: its first strides a second, and how firmly the hips pull its phase and its rate.
const CADENCE: f32 = 0.92;
const PULL: [f32; 2] = [0.8, 0.4];

#[derive(Serialize, Deserialize)]
pub struct SwayMeter {
    clock: GaitClock,
    /// Each sensor's bone and stride.
    worn: Vec<(usize, Stride, Gauge)>,
    /// The sum of the errors in whole strides, in radians, and their number.
    total: f64,
    count: usize,
}

impl SwayMeter {
    pub fn new(sensors: &[Sensor], plant: &Plant) -> Self {
        let bone = |sensor: &Sensor| plant.body().bone_named(&sensor.bone).expect("the sensors were checked");
        let worn = sensors.iter().map(|sensor| (bone(sensor), sensor.stride.clone(), Gauge::default())).collect();
        Self { clock: GaitClock::new(), worn, total: 0.0, count: 0 }
    }

    /// After each tick of a walk to a target that is `gap` metres away. Takes each error in roll, pitch and yaw off its sum.
    pub fn watch(&mut self, situation: &Situation, world: usize, gap: f32, sums: &mut [f32]) {
        if self.worn.is_empty() {
            return;
        }
        let (readings, guide, [right, left]) =
            (situation.readings(), &situation.goals.guides[world], &legs(situation.plant).sides);
        self.clock.advance(
            [&readings.coordinates, &readings.speeds].map(|hips| hips[right.hip][world] - hips[left.hip][world]),
        );
        let (course, is_in_stride) = (guide.field.course(), self.clock.strides > FIRST_STRIDES && gap > STOPPING);
        let is_walking = guide.course.dot(course) > TURNING && readings.velocity.lane(world).xz().dot(course) > SLOWEST;
        for ((bone, stride, gauge), sums) in self.worn.iter_mut().zip(sums.as_chunks_mut::<3>().0) {
            let turn = Quat::from_mat3a(&situation.worlds.world_from_bone(world, *bone).matrix3);
            let errors = gauge.errors(
                stride,
                self.clock.phase,
                angles_on_course(turn.as_dquat(), course).as_vec3(),
                is_in_stride,
            );
            let worst = Vec3::splat(WORST_ERROR);
            let errors = if is_in_stride && !is_walking { worst } else { errors.min(worst) };
            *sums = (Vec3::from(*sums) - errors).into();
            if is_in_stride {
                (self.total, self.count) = (self.total + f64::from(errors.element_sum()), self.count + 3);
            }
        }
    }

    /// Over the angles and the ticks of whole strides, in radians.
    pub fn mean_error(&self) -> f64 {
        self.total / self.count.max(1) as f64
    }
}

/// Roll, pitch and yaw, with the yaw taken from a level course.
pub fn angles_on_course(world_from_bone: DQuat, course: Vec2) -> DVec3 {
    let heading = DQuat::from_rotation_arc(DVec3::new(course.x.into(), 0.0, course.y.into()).normalize(), DVec3::X);
    angles(heading * world_from_bone)
}

/// Follows the phase of any gait, as a clock that locks on to the scissoring of the hips.
#[derive(Serialize, Deserialize)]
struct GaitClock {
    phase: f32,
    cadence: f32,
    /// Strides since the start.
    strides: f32,
}

impl GaitClock {
    fn new() -> Self {
        Self { phase: 0.0, cadence: CADENCE, strides: 0.0 }
    }

    /// From the right hip's angle less the left's, and the rate of that.
    fn advance(&mut self, [angle, rate]: [f32; 2]) {
        let portrait = Vec2::new(angle, -rate / (TAU * self.cadence));
        let error = direction(TAU * self.phase).perp_dot(portrait) / portrait.length().max(0.15);
        self.cadence = (self.cadence + PULL[1] * error * TICK as f32).clamp(0.5, 1.6);
        let step = (self.cadence + PULL[0] * error).max(0.0) * TICK as f32;
        (self.phase, self.strides) = ((self.phase + step).fract(), self.strides + step);
    }
}

/// Compares a bone with a recorded stride: but for a slowly changing offset, and at whichever shift of phase
/// fitted its last stride best. So a walker that is half a step out of time loses nothing.
#[derive(Default, Serialize, Deserialize)]
struct Gauge {
    last_stride: [Vec3; BINS],
    bin: usize,
    offset: Vec3,
    shift: f32,
}

impl Gauge {
    fn errors(&mut self, stride: &Stride, phase: f32, angles: Vec3, is_in_stride: bool) -> Vec3 {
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
