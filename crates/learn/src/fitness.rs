//! What the search climbs: the task's score, discounted for a gait that does not look alive.

use sinew_control::{Outcome, Setting, Style, Task};

/// A lean, as 1 - cos, that is within 10 degrees of counting as a fall.
const BRINK: f32 = 0.5;
/// A walk to a target may stray this far sideways for nothing, in metres.
const STRAIGHT: f64 = 0.15;

/// For a trial that was allowed `seconds`. A run's fitness is about its speed over sqrt(g · size).
///
/// Faults multiply the score and are never subtracted, so that standing still cannot win by having none.
pub fn fitness(setting: &Setting, outcome: &Outcome, seconds: f64) -> f64 {
    let merit = match setting.task {
        Task::Run | Task::Steer => outcome.score / (seconds * setting.scale.speed),
        Task::Jump => outcome.score / setting.scale.size,
        Task::Stand | Task::Imitate => outcome.score,
        Task::Target => {
            let astray = (outcome.sideways.unwrap_or(0.0) - STRAIGHT).max(0.0) + outcome.gap.unwrap_or(0.0) / 5.0;
            return (outcome.score / 200.0).max(0.0)
                * libm::exp(
                    -10.0 * outcome.sensor_error - 3.0 * f64::from(outcome.style.lean) - 0.2 * astray.min(10.0),
                );
        }
        // Sharply, so that no saving of effort pays for a speed that is a twentieth off.
        Task::Walk => {
            let error = setting.terms.speed.map_or(0.0, |speed| outcome.speed / speed - 1.0);
            outcome.score / (1.0 + if outcome.fell { 0.5 } else { 200.0 * error * error })
        }
    };
    let grace = match outcome.fell {
        // Every stumble is ungainly, and if that counted, a walker would learn to fall at once.
        true if setting.task == Task::Walk && setting.legs.is_some() => 1e-4,
        fell => grace(setting, outcome.style) * if fell { 0.5 } else { 1.0 },
    };
    let fitness = merit.min(merit * grace);
    if fitness.is_finite() && grace.is_finite() { fitness } else { -1.0 }
}

/// 1 for a gait with no faults, and less for every one.
pub fn grace(setting: &Setting, style: Style) -> f64 {
    if setting.legs.is_some() && matches!(setting.task, Task::Walk | Task::Imitate | Task::Target) {
        let weights = match setting.task {
            Task::Walk => [8.0, 0.03, 6.0, 1.0, 1.5, 1.5, 8.0],
            Task::Target => [4.0, 0.02, 0.0, 0.0, 0.7, 0.5, 2.5],
            _ => [1.0, 0.01, 0.0, 0.0, 0.0, 0.5, 2.5],
        };
        let faults = [style.effort, style.buzz, style.lean, style.askew, style.strain, style.pounding, style.oddness]
            .into_iter()
            .zip(weights);
        return libm::exp(-f64::from(faults.map(|(fault, weight)| fault * weight).sum::<f32>()));
    }
    // A worm's head is meant to rear and swing.
    let carriage = if setting.raised_links.contains(&setting.model.link_of(0)) { 1.0 } else { 0.05 };
    let Style { effort, buzz, skating, lean, askew, wobble, scraping, peak_lean, .. } = style;
    let faults = 0.6 * effort
        + 0.02 * buzz
        + skating
        + carriage * (3.0 * lean + 0.15 * wobble)
        + if setting.task == Task::Steer { 5.0 } else { 1.5 } * askew
        + 4.0 * scraping
        + 2.0 * (peak_lean - BRINK).max(0.0);
    // A jump is all effort, and needs room to be ungainly.
    let strictness = if setting.task == Task::Jump { 0.5 } else { 1.0 };
    libm::exp(-strictness * f64::from(faults))
}
