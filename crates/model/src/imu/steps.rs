//! Finds the walks in a recording, from the rise and fall that each step gives the trunk.

use crate::signal::{quantile, smoothed};

/// In seconds: the smoothing that leaves one peak to a step, the shortest step, and the longest.
const SMOOTHING: f64 = 0.085;
const SHORTEST: f64 = 0.28;
const LONGEST: f64 = 1.3;
/// A step's peak stands this far above the troughs beside it, in m/s².
const LEAST_RISE: f64 = 0.3;
/// A walk begins and ends with a step that has this share of its usual rise.
const SHUFFLE: f64 = 0.35;
const LEAST_STEPS: usize = 4;

/// For each walk, the sample of each of its steps.
pub fn walks(upward: &[f64], interval: f64) -> Vec<Vec<usize>> {
    let smooth = smoothed(&upward.iter().map(|&it| (it, 1.0)).collect::<Vec<_>>(), SMOOTHING / interval);
    let sides = |at: usize, seconds: f64| {
        let reach = (seconds / interval) as usize;
        [&smooth[at.saturating_sub(reach)..at], &smooth[at + 1..smooth.len().min(at + 1 + reach)]]
    };
    let step = |at: usize| {
        let [before, after] = sides(at, SHORTEST);
        (before.iter().rev().all(|&it| it < smooth[at]) && after.iter().all(|&it| it <= smooth[at])).then_some(())?;
        let troughs = sides(at, LONGEST / 3.0).map(|side| side.iter().copied().fold(smooth[at], f64::min));
        Some((at, smooth[at] - troughs[0].max(troughs[1]))).filter(|(_, rise)| *rise > LEAST_RISE)
    };
    let steps: Vec<_> = (0..smooth.len()).filter_map(step).collect();
    let trimmed = |steps: &[(usize, f64)]| {
        let least = SHUFFLE * quantile(steps.iter().map(|step| step.1), 0.5)?;
        let is_firm = |step: &(usize, f64)| step.1 >= least;
        let firm = &steps[steps.iter().position(is_firm)?..=steps.iter().rposition(is_firm)?];
        (firm.len() >= LEAST_STEPS).then(|| firm.iter().map(|step| step.0).collect())
    };
    steps.chunk_by(|a, b| (b.0 - a.0) as f64 * interval < LONGEST).filter_map(trimmed).collect()
}
