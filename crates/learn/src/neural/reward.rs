//! What a step earns. Summed over a trial, it is much what CMA-ES's fitness is.

use glam::DVec3;
use sinew_control::{REWARDS, Sensor, Setting, Style, Tally, Task, Trials, WORST_ERROR};
use sinew_physics::TICK;

use super::settings::{Rewards, TrialSettings};
use crate::fitness::grace;

/// With the usual discounts, this keeps a critic's values within a few units of zero.
const SCALE: f64 = 0.1;
/// What a leap of one size earns, in steps at full speed.
const LEAP: f64 = 100.0;

/// For the last `seconds` in one world, which had this style and began with the tally `before`.
pub fn reward(
    setting: &Setting,
    settings: &TrialSettings,
    trials: &Trials,
    world: usize,
    before: &Tally,
    style: Style,
    seconds: f64,
) -> f32 {
    let (tally, scale, readings) = (trials.tally(world), setting.scale, trials.worlds().readings());
    let earned = if settings.rewards_height {
        let root = &readings.links[setting.model.link_of(0)];
        f64::from(2.0 * root.position.y[world] - root.spin.lane(world).length() - root.velocity.lane(world).length())
    } else if settings.rewards_as_paper {
        // Its equations 5 to 7.
        let near = |miss: f32, sharpness: f64| (-sharpness * f64::from(miss)).exp();
        0.1 * near(tally.miss.velocity, 8.0)
            + 0.9 * (0.9 * near(tally.miss.coordinates, 4.0) + 0.1 * near(tally.miss.speeds, 0.1))
    } else {
        let merit = match setting.task {
            Task::Run | Task::Steer => (tally.headway - before.headway) / (seconds * scale.speed),
            Task::Stand => setting.task.score(tally, 1.0, setting),
            Task::Walk => {
                1.0 - ((tally.headway - before.headway) / seconds / setting.terms.speed.unwrap_or(1.0) - 1.0)
                    .abs()
                    .min(1.0)
            }
            Task::Target => 0.0,
            Task::Imitate => (tally.likeness - before.likeness) * TICK / seconds,
            // Rising fast leads the way to the first leap.
            Task::Jump => {
                let rising = f64::from(readings.velocity.y[world].max(0.0)) / scale.speed;
                LEAP * (tally.leap - before.leap) / scale.size + 4.0 * rising * rising
            }
        } + settings.staying_up;
        let grace = grace(setting, Style { buzz: style.buzz * settings.calm as f32, ..style });
        let has_fallen = trials.outcomes()[world].is_some_and(|outcome| outcome.fell);
        merit.min(merit * grace) - if has_fallen { settings.fall_cost } else { 0.0 }
    };
    (SCALE * if earned.is_finite() { earned.clamp(-1e3, 1e3) } else { -settings.fall_cost }) as f32
}

/// One of the terms of a walk to a target.
pub struct Term {
    pub name: String,
    /// Among a journey's.
    place: usize,
    weight: f64,
    /// One term bears the cost of a fall, whatever its weight. With it, staying up makes good the sensors' worst penalty,
    /// which is this, or falling would be a way out of that.
    allowance: Option<f64>,
}

impl Term {
    /// Those that count. A network that cannot tell where its target is has none that depend on it.
    pub fn all(setting: &Setting, weights: &Rewards, is_blind: bool) -> Vec<Self> {
        let &Rewards { environment, crossing, deviation, speed, effort, arrival, gait, sensor, evening } = weights;
        let of_sensor = |it: &Sensor| {
            let sways = it.stride.0.iter().map(|angles| angles * angles).sum::<DVec3>();
            sways.to_array().map(|own| sensor * (sways.element_sum() / 3.0 / own.max(1e-12)).sqrt().clamp(1.0, evening))
        };
        let (of_sensors, sighted) = (setting.terms.sensors.iter().flat_map(of_sensor), f64::from(!is_blind));
        let allowance = of_sensors.clone().sum::<f64>() * f64::from(WORST_ERROR);
        let weights = [environment, crossing, deviation * sighted, speed, effort, arrival * sighted, gait];
        let each = setting.terms.reward_names().into_iter().zip(weights.into_iter().chain(of_sensors));
        let terms = each.enumerate().map(|(place, (name, weight))| Self { name, place, weight, allowance: None });
        let mut terms: Vec<_> = terms.filter(|term| term.weight > 0.0 && setting.task == Task::Target).collect();
        let bearer = terms.iter().position(Self::is_gait).unwrap_or(0);
        terms.get_mut(bearer).into_iter().for_each(|term| term.allowance = Some(allowance));
        terms
    }

    fn is_gait(&self) -> bool {
        self.place + 1 == REWARDS.len()
    }

    /// For the last `seconds`, in which the journey's sums went from `before` to `after`.
    pub fn reward(
        &self,
        setting: &Setting,
        settings: &TrialSettings,
        [before, after]: [&[f32]; 2],
        style: Style,
        has_fallen: bool,
        seconds: f64,
    ) -> f32 {
        let mut earned = f64::from(after[self.place] - before[self.place]) * TICK / seconds;
        if self.is_gait() {
            earned = (earned + settings.staying_up)
                * grace(setting, Style { buzz: style.buzz * settings.calm as f32, ..style });
        }
        earned = self.weight * if earned.is_finite() { earned.clamp(-1e3, 1e3) } else { 0.0 };
        if let Some(allowance) = self.allowance {
            earned += allowance - if has_fallen { settings.fall_cost } else { 0.0 };
        }
        (SCALE * earned) as f32
    }
}

#[cfg(test)]
mod tests {
    use sinew_model::BodySource;
    use sinew_physics::InstructionSet;

    use super::*;
    use crate::Lesson;

    #[test]
    fn a_fall_costs_the_same_whatever_the_weights_are() {
        let (source, body) = BodySource::open("human".as_ref()).unwrap();
        let lesson = Lesson::new(source, body.into(), Task::Target);
        let (setting, sums) = (lesson.setting(InstructionSet::fastest()), [0.0; REWARDS.len()]);
        for gait in [0.0, 0.2, 1.0] {
            let terms = Term::all(&setting, &Rewards { gait, ..Rewards::default() }, false);
            let [up, fallen] = [false, true].map(|has_fallen| {
                let earned = |term: &Term| {
                    term.reward(&setting, &lesson.settings.trials, [&sums; 2], Style::default(), has_fallen, 0.03)
                };
                f64::from(terms.iter().map(earned).sum::<f32>())
            });
            assert!((up - fallen - SCALE * lesson.settings.trials.fall_cost).abs() < 1e-6, "{gait}: {up} and {fallen}");
        }
    }
}
