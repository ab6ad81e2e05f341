//! What a task tells a controller: once, and from moment to moment.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_model::Reference;
use sinew_physics::{Lanes, Lanes3, Readings, Worlds};

use crate::Plant;
use crate::human::{self, Guide};

/// What holds for a whole episode. With the default, a body just goes along x.
#[derive(Debug, Clone, Default)]
pub struct Guidance {
    /// Its course turns. Otherwise it keeps to its lane.
    pub is_steered: bool,
    /// It is shown how far it has strayed from where it began.
    pub holds_place: bool,
    /// To keep to, in m/s.
    pub speed: Option<f64>,
    /// A motion for its joints to follow.
    pub reference: Option<Arc<Reference>>,
    /// A [`VelocityField`](crate::VelocityField) leads it, by way of a [`Guide`].
    pub has_field: bool,
    /// It is shown which leg leads, since the two sides are to move differently.
    pub tells_sides: bool,
}

/// What changes, for each world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Goals {
    /// The level direction to go in.
    pub course: Lanes3,
    /// How far the centre of mass is from where it began.
    pub travel: Lanes3,
    pub cues: Vec<Cue>,
    /// Empty if there is no field.
    pub guides: Vec<Guide>,
}

/// Where one world is in its task.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cue {
    pub tick: u32,
    /// How far the whole reference is moved for it.
    pub shift: Vec3,
}

/// All that a controller or a block of observations can see.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub plant: &'a Plant,
    pub worlds: &'a Worlds,
    pub goals: &'a Goals,
    /// The ticks that the worlds have taken together.
    pub ticks: u32,
}

impl Guidance {
    /// Whether it gives the joints angles to follow.
    pub fn has_setpoints(&self) -> bool {
        self.reference.is_some() || self.has_field
    }
}

impl<'a> Situation<'a> {
    pub fn readings(&self) -> &'a Readings {
        self.worlds.readings()
    }

    /// The angle and speed that a coordinate is to have: the reference's, the guide's, or else those of rest.
    pub fn setpoint(&self, coordinate: usize) -> [Lanes; 2] {
        let rest = || [Lanes::splat(self.plant.body().coordinates[coordinate].rest as f32), Lanes::ZERO];
        human::setpoint(self, coordinate).unwrap_or_else(rest)
    }
}
