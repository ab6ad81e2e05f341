//! Evenly sampled values: smoothing, quantiles, and the mean of their cycles.

use std::f64::consts::TAU;

/// A cycle is resampled at this many points, of which the last is the next one's first.
pub const CYCLE_POINTS: usize = 101;

/// A Gaussian mean of each value's neighbours, with a deviation of `spread` samples. Each value comes with its weight.
pub fn smoothed(values: &[(f64, f64)], spread: f64) -> Vec<f64> {
    let (reach, last) = (3 * spread as isize, values.len() as isize - 1);
    let kernel: Vec<_> =
        (-reach..=reach).map(|step| (step, libm::exp(-0.5 * (step as f64 / spread).powi(2)))).collect();
    let mean = |middle: isize| {
        let near = kernel.iter().map(|&(step, near)| (values[(middle + step).clamp(0, last) as usize], near));
        let (sum, total) = near.fold((0.0, 0.0), |(sum, total), ((value, weight), near)| {
            (sum + value * weight * near, total + weight * near)
        });
        sum / total
    };
    (0..=last).map(mean).collect()
}

/// The two samples that a time lies between, and how far it is from the first to the second. Beyond either end it is
/// at that end. The samples' times rise.
pub fn bracket<T>(samples: &[T], time_of: impl Fn(&T) -> f64, time: f64) -> ([usize; 2], f64) {
    let next = samples.partition_point(|sample| time_of(sample) < time).max(1).min(samples.len() - 1);
    let last = next.saturating_sub(1);
    let [from, to] = [last, next].map(|place| time_of(&samples[place]));
    ([last, next], ((time - from) / (to - from).max(1e-9)).clamp(0.0, 1.0))
}

/// The angle that is a whole number of turns from the first, and nearest to the second.
pub fn unwrapped(angle: f64, near: f64) -> f64 {
    angle + TAU * ((near - angle) / TAU).round()
}

/// The value that this share of them lie below.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len().saturating_sub(1) as f64 * share) as usize).copied()
}

/// NaN if there are none.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Pearson's. `None` if either does not vary.
pub fn correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let (x, y) = (mean(pairs.iter().map(|pair| pair.0)), mean(pairs.iter().map(|pair| pair.1)));
    let sum = |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|(a, b)| term(a - x, b - y)).sum::<f64>();
    let spread = (sum(&|a, _| a * a) * sum(&|_, b| b * b)).sqrt();
    (spread > 1e-9).then(|| sum(&|a, b| a * b) / spread)
}

/// The mean over the cycles that each lie between two samples, stretched to [`CYCLE_POINTS`]. Empty if there are none.
pub fn mean_cycle<'a>(cycles: impl Iterator<Item = &'a [usize; 2]> + Clone, value: impl Fn(usize) -> f64) -> Vec<f64> {
    let at = |&[from, to]: &[usize; 2], point: usize| {
        let place = from as f64 + (to - from) as f64 * point as f64 / (CYCLE_POINTS - 1) as f64;
        value(place as usize) * (1.0 - place.fract()) + value((place as usize + 1).min(to)) * place.fract()
    };
    let points = if cycles.clone().next().is_some() { CYCLE_POINTS } else { 0 };
    (0..points).map(|point| mean(cycles.clone().map(|cycle| at(cycle, point)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correlation_has_the_worked_value_and_ignores_an_offset() {
        assert!((correlation(&[(1.0, 12.0), (2.0, 11.0), (3.0, 14.0), (4.0, 13.0)]).unwrap() - 0.6).abs() < 1e-12);
        assert_eq!(correlation(&[(1.0, 2.0), (1.0, 3.0)]), None);
    }

    #[test]
    fn cycles_of_unlike_length_are_averaged_by_their_share() {
        let sawtooth = |tick: usize| if tick <= 10 { tick as f64 / 10.0 } else { 1.0 + (tick - 10) as f64 / 20.0 };
        let cycle = mean_cycle([0, 10, 30].array_windows(), sawtooth);
        assert_eq!([cycle[0], cycle[25], cycle[100]], [0.5, 0.75, 1.5]);
    }
}
