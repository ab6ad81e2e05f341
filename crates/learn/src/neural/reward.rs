//! What a step earns. Summed over a trial, it is much what CMA-ES's fitness is.

use sinew_control::{Setting, Style, Tally, Task, Trials};
use sinew_physics::TICK;

use super::settings::TrialSettings;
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
