//! All that an infant knows of a muscle, and the paper's own.

/// It starts at rest.
pub trait Muscle {
    /// The tension after each step, as a share of what unbroken spikes would hold.
    fn tensions(&self, spikes: &[bool]) -> Vec<f64>;
}

/// Tension is the spikes convolved with a Gaussian (equations 2 and 3).
pub struct Twitch(Vec<f64>);

impl Twitch {
    /// The paper gives no width. With this one, tension takes a dozen steps to build.
    pub const WIDTH: f64 = 5.0;

    /// `width` is σ, in steps. The twitch peaks that long after its spike.
    pub fn new(width: f64) -> Self {
        let shape: Vec<_> =
            (0..(4.0 * width) as u32).map(|step| libm::exp(-(f64::from(step) / width - 1.0).powi(2))).collect();
        Self(shape.iter().map(|it| it / shape.iter().sum::<f64>()).collect())
    }
}

impl Muscle for Twitch {
    fn tensions(&self, spikes: &[bool]) -> Vec<f64> {
        let at = |step: usize| {
            spikes[..=step].iter().rev().zip(&self.0).map(|(&spike, share)| f64::from(spike) * share).sum()
        };
        (0..spikes.len()).map(at).collect()
    }
}
