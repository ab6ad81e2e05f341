//! What a human did in a trial, as charts: over time or over the gait cycle, and beside its reference.

use sinew_control::Take;
use sinew_control::take::{CYCLE_POINTS, mean_cycle};

use crate::Chart;

/// By name, so that two models can share a chart.
#[derive(Debug, Clone, PartialEq)]
pub enum Quantity {
    Angle(String),
    /// In a muscle's tendon.
    Force(String),
    /// Upward, on the right foot or the left.
    Ground(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Against {
    Time,
    /// The mean stride of the quantity's own leg, from heel strike to heel strike.
    Cycle,
}

impl Quantity {
    pub fn side(&self) -> usize {
        match self {
            Self::Angle(name) | Self::Force(name) => usize::from(name.ends_with("_l")),
            Self::Ground(side) => *side,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Angle(name) | Self::Force(name) => name,
            Self::Ground(side) => ["Ground force, right", "Ground force, left"][*side],
        }
    }

    pub fn unit(&self) -> &'static str {
        if matches!(self, Self::Angle(_)) { "degrees" } else { "N" }
    }

    /// At each tick. Empty if the body has no such part.
    pub fn values(&self, take: &Take) -> Vec<f64> {
        let (body, moments) = (take.setting.body(), take.moments.iter());
        let values = match self {
            Self::Angle(name) => body
                .coordinate(name)
                .map(|index| moments.map(|moment| f64::from(moment.coordinates[index]).to_degrees()).collect()),
            Self::Force(name) => (body.muscles.iter().position(|muscle| muscle.name == *name))
                .map(|index| moments.map(|moment| moment.forces[index].into()).collect()),
            Self::Ground(side) => Some(moments.map(|moment| moment.ground[*side].y.into()).collect()),
        };
        values.unwrap_or_default()
    }

    /// In the reference as it came, which holds only angles.
    fn reference(&self, take: &Take) -> Option<(&'static str, Vec<f64>)> {
        let (Self::Angle(name), Some(reference)) = (self, &take.setting.terms.reference) else { return None };
        let index = take.setting.body().coordinate(name)?;
        let values = reference.original().iter().map(|row| f64::from(row[index]).to_degrees());
        Some((if reference.recorded.is_empty() { "Reference" } else { "Recording" }, values.collect()))
    }

    /// A line for each take, and then one for the first take's reference.
    pub fn chart(&self, takes: &[(&str, &Take)], against: Against) -> Chart {
        let line = |take: &Take, values: Vec<f64>| match against {
            Against::Time => values.into_iter().enumerate().map(|(tick, value)| (take.time(tick), value)).collect(),
            Against::Cycle => {
                let mut strikes = take.steady_strikes(self.side());
                strikes.retain(|&tick| tick < values.len());
                in_percent(mean_cycle(&strikes, |tick| values[tick]))
            }
        };
        let own = takes.iter().map(|(name, take)| (name.to_string(), vec![line(take, self.values(take))]));
        let reference = takes
            .first()
            .and_then(|(_, take)| self.reference(take).map(|(name, values)| (name.into(), vec![line(take, values)])));
        let x = if against == Against::Time { "Seconds" } else { "Percent of the stride" };
        Chart { axes: [x.into(), format!("{}, {}", self.name(), self.unit())], series: own.chain(reference).collect() }
    }
}

pub fn in_percent(cycle: Vec<f64>) -> Vec<(f64, f64)> {
    (0..).zip(cycle).map(|(point, value)| (100.0 * f64::from(point) / (CYCLE_POINTS - 1) as f64, value)).collect()
}
