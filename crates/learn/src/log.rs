//! What a learner says of its own work, as it goes.

use std::collections::BTreeMap;

/// Each metric's mean between two tests.
#[derive(Default)]
pub struct Log {
    /// A sum and a count.
    open: BTreeMap<&'static str, (f64, u32)>,
    latest: BTreeMap<&'static str, f64>,
}

impl Log {
    pub fn note(&mut self, metric: &'static str, value: impl Into<f64>) {
        let (sum, count) = self.open.entry(metric).or_default();
        (*sum, *count) = (*sum + value.into(), *count + 1);
    }

    /// The means since this was last asked. A metric with no news keeps its last.
    pub fn means(&mut self) -> BTreeMap<&'static str, f64> {
        let means =
            std::mem::take(&mut self.open).into_iter().map(|(metric, (sum, count))| (metric, sum / f64::from(count)));
        self.latest.extend(means);
        self.latest.clone()
    }
}
