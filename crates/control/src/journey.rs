//! One walker's way to its target, and each term of its reward as "Inertia-Constrained Reinforcement Learning" has it.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use sinew_model::human::Legs;
use sinew_model::imu::AXES;
use sinew_physics::{Readings, Worlds};

use crate::environment::{Ledger, Pelvis};
use crate::guide::Guide;
use crate::sensor::{GaitClock, Gauge, angles_on_course};
use crate::{Field, Setting, Tally, Terms};

/// Those that every walker has. All but the last are the paper's equations 1 and 11 to 15. Each sensor adds three.
pub const REWARDS: [&str; 7] = ["environment", "crossing", "deviation", "speed", "effort", "arrival", "gait"];
/// A trial succeeds if its pelvis ends this near to the target, in metres.
pub const NEAR: f64 = 0.3;
/// Within this many metres of its target a walker is stopping, and for this many strides it is setting off. A sensor
/// then asks only that its bone be still.
pub const STOPPING: f32 = 0.7;
const FIRST_STRIDES: f32 = 1.2;
/// In a turn whose cosine is below this, or below this speed in m/s, there is no straight walk to compare. That counts
/// as the worst error, in radians, so that it is no way out.
const TURNING: f32 = 0.92;
const SLOWEST: f32 = 0.4;
pub const WORST_ERROR: f32 = 0.07;

#[derive(Debug, Clone)]
pub struct Journey {
    pub field: Field,
    pub(crate) guide: Guide,
    ledger: Ledger,
    clock: GaitClock,
    gauges: Vec<Gauge>,
    /// Each term's sum so far, in the order of [`reward_names`](Terms::reward_names).
    pub earned: Vec<f32>,
}

impl Terms {
    pub fn reward_names(&self) -> Vec<String> {
        let of_sensors = self.sensors.iter().flat_map(|sensor| AXES.map(|axis| format!("{} {axis}", sensor.bone)));
        REWARDS.map(String::from).into_iter().chain(of_sensors).collect()
    }
}

impl Journey {
    pub(crate) fn new(setting: &Setting, legs: &Legs, readings: &Readings, world: usize, field: Field) -> Self {
        let (guide, count) = (Guide::new(&Pelvis::of(legs, readings, world)), setting.terms.sensors.len());
        let (gauges, earned) = (vec![Gauge::default(); count], vec![0.0; REWARDS.len() + AXES.len() * count]);
        Self { field, guide, ledger: Ledger::default(), clock: GaitClock::new(), gauges, earned }
    }

    /// After each tick.
    pub(crate) fn watch(&mut self, setting: &Setting, legs: &Legs, worlds: &Worlds, world: usize, tally: &mut Tally) {
        let (readings, pelvis) = (worlds.readings(), Pelvis::of(legs, worlds.readings(), world));
        let (at, velocity) = (pelvis.place.xz(), pelvis.velocity.xz());
        let (wanted, left) = (self.field.velocity(at), self.field.target.distance(at));
        let loads = [0, 1].map(|side| setting.foot_force(readings, side, world).y / setting.scale.weight as f32);
        let effort = readings.muscles.iter().map(|muscle| muscle.activation[world].powi(2)).sum();
        let reward = self.ledger.earn(velocity - wanted, effort, loads);

        let from_pelvis = |bone: usize| Vec3::from(worlds.world_from_bone(world, bone).translation) - pelvis.place;
        let [right, left_foot] = legs.sides.each_ref().map(|leg| from_pelvis(leg.foot[leg.foot.len() - 1]));
        let action: f32 = worlds.inputs.excitations.iter().map(|it| it[world].clamp(0.0, 1.0).powi(2)).sum();
        let terms = [
            reward as f32,
            from_pelvis(setting.head).dot(left_foot.cross(right)).min(0.0),
            -velocity.distance(wanted),
            velocity.length(),
            -action.sqrt(),
            match wanted.length() {
                ..=0.5 => 1.0 - 3.5 * wanted.length_squared(),
                ..=0.7 => 0.1,
                _ => 0.0,
            },
            self.guide.likeness(setting, legs, readings, world, loads),
        ];
        self.earned.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        self.guide.advance(&self.field, &pelvis);

        (tally.reward, tally.settlement) = (tally.reward + reward, self.ledger.settlement());
        (tally.gap, tally.sideways) = (left.into(), tally.sideways.max(self.field.sideways(at).length().into()));
        if !self.gauges.is_empty() {
            self.compare(setting, legs, worlds, world, tally);
        }
    }

    fn compare(&mut self, setting: &Setting, legs: &Legs, worlds: &Worlds, world: usize, tally: &mut Tally) {
        let (readings, [right, left]) = (worlds.readings(), &legs.sides);
        self.clock
            .advance([&readings.coordinates, &readings.speeds].map(|it| it[right.hip][world] - it[left.hip][world]));
        let course = (self.field.target - self.field.origin).normalize_or(Vec2::X);
        let is_in_stride = self.clock.strides > FIRST_STRIDES && tally.gap > f64::from(STOPPING);
        let is_walking =
            self.guide.course.dot(course) > TURNING && readings.velocity.lane(world).xz().dot(course) > SLOWEST;
        let each = setting.terms.sensors.iter().zip(&setting.worn).zip(&mut self.gauges);
        for (((sensor, &bone), gauge), sums) in each.zip(self.earned[REWARDS.len()..].chunks_mut(AXES.len())) {
            let turn = Quat::from_mat3a(&worlds.world_from_bone(world, bone).matrix3);
            let errors = gauge.errors(
                &sensor.stride,
                self.clock.phase,
                angles_on_course(turn.as_dquat(), course).as_vec3(),
                is_in_stride,
            );
            let errors = if is_in_stride && !is_walking {
                Vec3::splat(WORST_ERROR)
            } else {
                errors.min(Vec3::splat(WORST_ERROR))
            };
            sums.iter_mut().zip(errors.to_array()).for_each(|(sum, error)| *sum -= error);
            if is_in_stride {
                tally.sensor_errors =
                    (tally.sensor_errors.0 + f64::from(errors.element_sum()), tally.sensor_errors.1 + AXES.len());
            }
        }
    }
}
