//! What a task needs to be told, beyond its name.

use serde::{Deserialize, Serialize};
use sinew_model::body::Kind;
use sinew_model::human::Legs;
use sinew_model::{Body, Reference, Result, file, require};

use crate::sensor::bone_named;
use crate::{Goal, Sensor, Task};

pub const MAX_SHOVES: f64 = 2.0;
/// A comfortable walk, in m/s.
pub const USUAL_SPEED: f64 = 1.3;
pub const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=20.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    /// Every 3 sqrt(size / g), the root gets a level shove from any side, which adds this much of sqrt(g · size).
    pub shoves: f64,
    /// To walk at, in m/s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// To imitate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// To walk to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Goal>,
    /// On the way there, their bones are to move as they did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensors: Vec<Sensor>,
}

impl Terms {
    pub fn check(&self, task: Task, body: &Body) -> Result<()> {
        require!((0.0..=MAX_SHOVES).contains(&self.shoves), "its shoves must be from 0 to {MAX_SHOVES}");
        require!(self.speed.is_some() == (task == Task::Walk), "a speed goes with the task walk, and with no other");
        require!(self.speed.is_none_or(|speed| SPEEDS.contains(&speed)), "its speed must be within {SPEEDS:?} m/s");
        require!(
            self.reference.is_some() == (task == Task::Imitate),
            "a reference goes with the task imitate, and with no other"
        );
        require!(
            self.target.is_some() == (task == Task::Target),
            "a target goes with the task target, and with no other"
        );
        require!(
            self.sensors.is_empty() || task == Task::Target,
            "a sensor goes with the task target, and with no other"
        );
        if let Some(Goal::At(x, z)) = self.target {
            require!(x.hypot(z) <= 100.0, "its target must be within 100 m");
        }
        if matches!(task, Task::Imitate | Task::Target) {
            require!(body.kind == Kind::OpenSim, "only a human can learn the task {task}");
            Legs::of(body)?;
        }
        file::require_names("sensor's bone", self.sensors.iter().map(|sensor| &sensor.bone))?;
        self.sensors.iter().try_for_each(|sensor| bone_named(body, &sensor.bone).and(sensor.stride.check()))?;
        self.reference.iter().try_for_each(|reference| reference.check(body))
    }
}
