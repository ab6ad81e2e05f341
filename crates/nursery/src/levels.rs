//! Perception: k-means turns tension into a few levels.

use sinew_model::signal::mean;

/// The tension that each stands for, in rising order.
#[derive(Debug, Clone, PartialEq)]
pub struct Levels(pub Vec<f64>);

impl Levels {
    /// By Lloyd's algorithm, from levels that are spread evenly over what was felt.
    pub fn of(felt: &[f64], count: usize) -> Self {
        let [low, high] = [f64::min, f64::max].map(|extreme| felt.iter().copied().reduce(extreme).unwrap_or(0.0));
        let mut levels =
            Self((0..count).map(|level| low + (high - low) * (level as f64 + 0.5) / count as f64).collect());
        for _ in 0..100 {
            let nearest: Vec<_> = felt.iter().map(|&tension| levels.nearest(tension)).collect();
            let centre = |level: usize| {
                let centre =
                    mean(felt.iter().zip(&nearest).filter(|(_, it)| **it == level).map(|(tension, _)| *tension));
                if centre.is_nan() { levels.0[level] } else { centre }
            };
            let next = Self((0..count).map(centre).collect());
            if next == std::mem::replace(&mut levels, next.clone()) {
                break;
            }
        }
        levels
    }

    pub fn nearest(&self, tension: f64) -> usize {
        self.0.array_windows().take_while(|[low, high]| tension > low.midpoint(*high)).count()
    }
}
