//! What a human did in a trial, as charts: over time or over the gait cycle, and beside its reference.

use sinew_clinic::{INTERVAL, Patient, Session};
use sinew_control::Take;
use sinew_model::imu::{AXES, Stride};
use sinew_model::signal::{CYCLE_POINTS, mean_cycle};

use crate::Chart;
use crate::chart::Line;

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
                in_percent(mean_cycle(strikes.array_windows(), |tick| values[tick]))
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

/// Each pelvis from above, with the left of x upward.
pub fn paths(takes: &[(&str, &[Take])]) -> Chart {
    let line = |take: &Take| {
        let legs = take
            .setting
            .legs
            .iter()
            .flat_map(|legs| take.moments.iter().step_by(4).map(move |it| (legs, &it.coordinates)));
        legs.map(|(legs, at)| (at[legs.tx].into(), legs.lateral.map_or(0.0, |[.., tz]| -f64::from(at[tz])))).collect()
    };
    let series = takes.iter().map(|(name, takes)| (name.to_string(), takes.iter().map(line).collect()));
    Chart { axes: ["Metres forward".into(), "Metres to the left".into()], series: series.collect() }
}

/// The running sum of one term of the reward, before its weight.
pub fn reward(term: &str, takes: &[(&str, &Take)]) -> Chart {
    let line = |take: &Take| {
        let place = take.setting.terms.reward_names().iter().position(|name| name == term);
        let sums = take
            .moments
            .iter()
            .enumerate()
            .flat_map(|(tick, it)| Some((take.time(tick), it.journey.as_ref()?.1[place?].into())));
        sums.collect()
    };
    let series = takes.iter().map(|(name, take)| (name.to_string(), vec![line(take)]));
    Chart { axes: ["Seconds".into(), format!("Reward for {term}")], series: series.collect() }
}

/// One of the [`AXES`] over the mean stride: each walker's, shifted to fit the sensor's best, and then the sensor's.
pub fn sway(axis: usize, strides: &[(&str, Option<&Stride>)], sensor: Option<&Stride>) -> Chart {
    let line = |stride: Stride| in_percent(stride.0.iter().map(|angles| angles[axis].to_degrees()).collect());
    let aligned = |stride: &Stride| sensor.map_or(stride.clone(), |sensor| stride.likeness(sensor).aligned);
    let own =
        strides.iter().map(|(name, stride)| (name.to_string(), stride.map(aligned).map(line).into_iter().collect()));
    let series = own.chain(sensor.map(|sensor| ("Sensor".into(), vec![line(sensor.clone())]))).collect();
    Chart { axes: ["Percent of the stride".into(), format!("{}, degrees", AXES[axis])], series }
}

/// Over the last so many seconds, in degrees.
pub fn weak_knee(session: &Session, patient: Patient, seconds: f64) -> Line {
    let latest = session.moments.iter().enumerate().rev().take((seconds / INTERVAL) as usize).step_by(4);
    latest
        .map(|(at, it)| (at as f64 * INTERVAL, it.patient[if patient.is_left { 1 } else { 3 }].to_degrees().into()))
        .collect()
}

/// Of errors in radians. The outermost bins take all beyond them.
pub fn histogram(errors: impl Iterator<Item = f64>) -> Chart {
    const WIDTH: f64 = 0.01;
    let mut counts = [0.0; 41];
    errors.for_each(|error| counts[(error / WIDTH + 20.5).clamp(0.0, 40.0) as usize] += 1.0);
    let total = counts.iter().sum::<f64>().max(1.0);
    let steps = (-20..)
        .zip(counts)
        .flat_map(|(bin, count)| [-0.5, 0.5].map(|edge| ((f64::from(bin) + edge) * WIDTH, 100.0 * count / total)));
    Chart {
        axes: ["Error, rad".into(), "Percent of the predictions".into()],
        series: vec![("The model".into(), vec![steps.collect()])],
    }
}
