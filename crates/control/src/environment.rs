//! The observations and the reward of the Learn to Move 2019 environment (Song et al. 2021).

use glam::{Vec2, Vec3, Vec3Swizzles};
use sinew_model::human::Legs;
use sinew_physics::{Lanes, Readings, TICK, Worlds};

use crate::field::direction;
use crate::{Field, Setting};

pub const BODY_OBSERVATIONS: usize = 97;
/// The field is seen at every metre, up to this many each way.
const SIGHT: i8 = 5;
pub const FIELD_OBSERVATIONS: usize = 2 * (2 * SIGHT as usize + 1).pow(2);
/// A foot is down above this share of the weight.
const FOOTSTEP_LOAD: f32 = 0.05;
/// After more footsteps than this, a walker that is up at the end is paid for the unfinished one.
const LEAST_FOOTSTEPS: u32 = 5;

/// A human's pelvis, from its coordinates. In the plane, the rest are zero.
pub(crate) struct Pelvis {
    pub place: Vec3,
    pub velocity: Vec3,
    /// Along the ground, by `pelvis_rotation` alone.
    pub forward: Vec2,
}

impl Pelvis {
    pub fn of(legs: &Legs, readings: &Readings, world: usize) -> Self {
        let lateral = |values: &[Lanes], part: usize| legs.lateral.map_or(0.0, |it| values[it[part]][world]);
        let slides = |values: &[Lanes]| Vec3::new(values[legs.tx][world], values[legs.ty][world], lateral(values, 2));
        let forward = direction(-lateral(&readings.coordinates, 1));
        Self { place: slides(&readings.coordinates), velocity: slides(&readings.speeds), forward }
    }

    /// The forward and leftward parts of a level vector.
    fn turned(&self, vector: Vec2) -> [f32; 2] {
        [vector.dot(self.forward), -vector.dot(self.forward.perp())]
    }
}

/// Puts one world's values into the lanes from `first` on, which it makes if need be.
pub(crate) fn fill(seen: &mut Vec<Lanes>, first: usize, world: usize, values: impl IntoIterator<Item = f32>) {
    for (index, value) in (first..).zip(values) {
        seen.resize(seen.len().max(index + 1), Lanes::ZERO);
        seen[index][world] = value;
    }
}

/// The pelvis; and for the right leg and then the left, its ground force, joints and muscles.
pub fn observe_body(setting: &Setting, worlds: &Worlds, count: usize) -> Vec<Lanes> {
    let (readings, fibres, mut seen) = (worlds.readings(), worlds.fibres(), Vec::new());
    for (legs, world) in setting.legs.iter().flat_map(|legs| (0..count).map(move |world| (legs, world))) {
        let pelvis = Pelvis::of(legs, readings, world);
        let [angle, rate] = [&readings.coordinates, &readings.speeds]
            .map(|values| move |coordinate: Option<usize>| coordinate.map_or(0.0, |it| values[it][world]));
        let ([list, yaw], tilt) = ([0, 1].map(|part| legs.lateral.map(|it| it[part])), Some(legs.tilt));
        let [forward, leftward] = pelvis.turned(pelvis.velocity.xz());
        let mut values = vec![pelvis.place.y, -angle(tilt), angle(list), forward, leftward, pelvis.velocity.y];
        values.extend([-rate(tilt), rate(list), rate(yaw)]);
        for (side, leg) in legs.sides.iter().enumerate() {
            let force = setting.foot_force(readings, side, world) / setting.scale.weight as f32;
            let [forward, leftward] = pelvis.turned(force.xz());
            values.extend([forward, [-leftward, leftward][side], force.y]);
            for of in [angle, rate] {
                values.extend([-of(leg.adduction), -of(Some(leg.hip)), of(Some(leg.knee)), -of(Some(leg.ankle))]);
            }
            let felt = |&muscle: &usize| {
                let optimal = setting.body().muscles[muscle].optimal_fibre_length as f32;
                [
                    fibres[muscle][0][world],
                    readings.muscles[muscle].fibre_length[world] / optimal,
                    fibres[muscle][1][world],
                ]
            };
            values.extend(leg.groups.iter().flat_map(|muscles| muscles.first().map_or([0.0; 3], felt)));
        }
        fill(&mut seen, 0, world, values);
    }
    seen
}

/// Every forward part and then every leftward one, with the leftward index running fastest.
pub(crate) fn observe_field(field: &Field, pelvis: &Pelvis) -> Vec<f32> {
    let grid =
        (-SIGHT..=SIGHT).flat_map(|ahead| (-SIGHT..=SIGHT).map(move |left| Vec2::new(ahead.into(), (-left).into())));
    let parts: Vec<_> =
        grid.map(|it| pelvis.turned(field.velocity(pelvis.place.xz() + pelvis.forward.rotate(it)))).collect();
    [0, 1].into_iter().flat_map(|part| parts.iter().map(move |it| it[part])).collect()
}

/// Keeps account from one footstep to the next.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    /// Integrals since the last was paid for: of time, of the velocity's error and of the summed squared activations.
    seconds: f64,
    lag: glam::DVec2,
    effort: f64,
    is_in_air: [bool; 2],
    has_stepped: bool,
    footsteps: u32,
}

impl Ledger {
    /// The reward of a tick, from the values at its end. `loads` are in weights. A footstep is paid for a tick late.
    pub fn earn(&mut self, velocity_error: Vec2, effort: f32, loads: [f32; 2]) -> f64 {
        self.seconds += TICK;
        self.lag += velocity_error.as_dvec2() * TICK;
        self.effort += f64::from(effort) * TICK;
        let pay = if self.has_stepped { self.owed() } else { 0.0 };
        if self.has_stepped {
            *self = Self { footsteps: self.footsteps + 1, is_in_air: self.is_in_air, ..Self::default() };
        }
        let was_in_air = std::mem::replace(&mut self.is_in_air, loads.map(|load| load <= FOOTSTEP_LOAD));
        self.has_stepped = [0, 1].into_iter().any(|side| was_in_air[side] && !self.is_in_air[side]);
        0.1 + pay
    }

    fn owed(&self) -> f64 {
        10.0 * self.seconds - self.lag.length() - self.effort
    }

    /// What is still paid if the walker is up at the end.
    pub fn settlement(&self) -> f64 {
        if self.footsteps > LEAST_FOOTSTEPS { self.owed() } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_is_seen_in_the_heading_of_the_pelvis_with_left_running_fastest() {
        // It faces -z, which is to the left of x, and the target is 2 m ahead of it and 1 m to its left.
        let pelvis = Pelvis { place: Vec3::ZERO, velocity: Vec3::ZERO, forward: Vec2::NEG_Y };
        let field = Field { origin: Vec2::ZERO, target: Vec2::new(-1.0, -2.0), phase: 0.0 };
        let seen = observe_field(&field, &pelvis);
        let at = |ahead: usize, left: usize| Vec2::from([0, 121].map(|part| seen[part + 11 * (5 + ahead) + 5 + left]));
        assert_eq!((seen.len(), at(2, 1)), (FIELD_OBSERVATIONS, Vec2::ZERO));
        assert!(at(0, 0).abs_diff_eq(Vec2::new(2.0, 1.0).normalize() * 1.3, 1e-5));
    }

    #[test]
    fn a_footstep_is_paid_a_tick_late_and_the_last_only_after_five() {
        let (mut ledger, error) = (Ledger::default(), Vec2::new(0.3, 0.4));
        let rewards = [0.0, 1.0, 1.0].map(|load| ledger.earn(error, 2.0, [load, 1.0]));
        assert!(rewards[..2] == [0.1; 2] && (rewards[2] - 0.1 - 0.03 * (10.0 - 0.5 - 2.0)).abs() < 1e-6);
        for step in 2..=6 {
            _ = [0.0, 1.0, 1.0, 1.0].map(|load| ledger.earn(error, 2.0, [load, 1.0]));
            assert_eq!(ledger.settlement() > 0.0, step == 6);
        }
    }
}
