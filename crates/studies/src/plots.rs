//! What a body did in an episode, as charts: over time or over the gait cycle, and beside its reference.

use sinew_clinic::{INTERVAL, Patient, Session};
use sinew_env::Trajectory;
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
    Activation(String),
    /// Upward, on a foot.
    Ground(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Against {
    Time,
    /// The mean stride of the quantity's own leg, from strike to strike.
    Cycle,
}

impl Quantity {
    /// The foot that its name ends with, or else the first.
    pub fn foot(&self, trajectory: &Trajectory) -> usize {
        let (Self::Angle(name) | Self::Force(name) | Self::Activation(name) | Self::Ground(name)) = self;
        trajectory
            .feet
            .iter()
            .position(|foot| *name == foot.name || name.ends_with(&format!("_{}", foot.name)))
            .unwrap_or(0)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Angle(name) | Self::Force(name) => name.clone(),
            Self::Activation(name) => format!("{name}, activation"),
            Self::Ground(foot) => format!(
                "Ground force, {}",
                match foot.as_str() {
                    "r" => "right",
                    "l" => "left",
                    foot => foot,
                }
            ),
        }
    }

    pub fn unit(&self) -> &'static str {
        match self {
            Self::Angle(_) => "degrees",
            Self::Activation(_) => "0 to 1",
            Self::Force(_) | Self::Ground(_) => "N",
        }
    }

    /// At each moment. Empty if the body has no such part.
    pub fn values(&self, trajectory: &Trajectory) -> Vec<f64> {
        let (body, moments) = (trajectory.body(), trajectory.moments.iter());
        let muscle = |name: &str| body.muscles.iter().position(|muscle| muscle.name == name);
        let values = match self {
            Self::Angle(name) => body
                .coordinate(name)
                .map(|index| moments.map(|moment| f64::from(moment.body.coordinates[index]).to_degrees()).collect()),
            Self::Force(name) => {
                muscle(name).map(|index| moments.map(|moment| moment.body.tensions[index].into()).collect())
            }
            Self::Activation(name) => {
                muscle(name).map(|index| moments.map(|moment| moment.body.activations[index].into()).collect())
            }
            Self::Ground(name) => (trajectory.feet.iter().position(|foot| foot.name == *name))
                .map(|index| moments.map(|moment| moment.ground[index].y.into()).collect()),
        };
        values.unwrap_or_default()
    }

    /// In the reference as it came, which holds only angles.
    fn reference(&self, trajectory: &Trajectory) -> Option<(&'static str, Vec<f64>)> {
        let (Self::Angle(name), Some(reference)) = (self, trajectory.reference()) else { return None };
        let index = trajectory.body().coordinate(name)?;
        let values = reference
            .original()
            .iter()
            .skip(trajectory.first_tick as usize)
            .map(|row| f64::from(row[index]).to_degrees());
        Some((if reference.recorded.is_empty() { "Reference" } else { "Recording" }, values.collect()))
    }

    /// A line for each trajectory, and then one for the first trajectory's reference.
    pub fn chart(&self, trajectories: &[(&str, &Trajectory)], against: Against) -> Chart {
        let line = |trajectory: &Trajectory, values: Vec<f64>| match against {
            Against::Time => {
                values.into_iter().enumerate().map(|(tick, value)| (trajectory.time(tick), value)).collect()
            }
            Against::Cycle => {
                let mut strikes = trajectory.steady_strikes(self.foot(trajectory));
                strikes.retain(|&tick| tick < values.len());
                in_percent(mean_cycle(strikes.array_windows(), |tick| values[tick]))
            }
        };
        let own = trajectories
            .iter()
            .map(|(name, trajectory)| (name.to_string(), vec![line(trajectory, self.values(trajectory))]));
        let reference = trajectories.first().and_then(|(_, trajectory)| {
            self.reference(trajectory).map(|(name, values)| (name.into(), vec![line(trajectory, values)]))
        });
        let x = if against == Against::Time { "Seconds" } else { "Percent of the stride" };
        Chart { axes: [x.into(), format!("{}, {}", self.name(), self.unit())], series: own.chain(reference).collect() }
    }
}

pub fn in_percent(cycle: Vec<f64>) -> Vec<(f64, f64)> {
    (0..).zip(cycle).map(|(point, value)| (100.0 * f64::from(point) / (CYCLE_POINTS - 1) as f64, value)).collect()
}

/// Each centre of mass from above, with the left of x upward.
pub fn paths(trajectories: &[(&str, &[Trajectory])]) -> Chart {
    let line = |trajectory: &Trajectory| {
        let centres = trajectory.moments.iter().step_by(4).map(|moment| moment.body.centre_of_mass.as_dvec3());
        centres.map(|centre| (centre.x, -centre.z)).collect()
    };
    let series =
        trajectories.iter().map(|(name, trajectories)| (name.to_string(), trajectories.iter().map(line).collect()));
    Chart { axes: ["Metres forward".into(), "Metres to the left".into()], series: series.collect() }
}

/// The running sum of one term of the reward, before its weight.
pub fn reward(term: &str, trajectories: &[(&str, &Trajectory)]) -> Chart {
    let line = |trajectory: &Trajectory| {
        let place = trajectory.term_names.iter().position(|name| name == term);
        let sums = trajectory
            .moments
            .iter()
            .enumerate()
            .flat_map(|(tick, it)| Some((trajectory.time(tick), it.terms[place?].into())));
        sums.collect()
    };
    let series = trajectories.iter().map(|(name, trajectory)| (name.to_string(), vec![line(trajectory)]));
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
