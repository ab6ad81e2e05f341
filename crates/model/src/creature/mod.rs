//! The `.creature.ron` format: what a player draws. Positions are in the rest pose, in world axes.

mod build;
mod check;
mod generate;
mod muscle_up;
mod wrap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Body, Inertia, Result, file};

pub use build::muscle_mass;
pub use generate::{Plan, generate};

pub const FORMAT: u32 = 1;
const BONE_DENSITY: f64 = 1000.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub format: u32,
    pub name: String,
    pub bones: Vec<Bone>,
    #[serde(default)]
    pub muscles: Vec<Muscle>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub struts: Vec<Brace>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ligaments: Vec<Brace>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bone {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint: Option<Joint>,
    pub from: DVec3,
    pub to: DVec3,
    pub radius: f64,
    /// Red, green and blue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
}

/// Angles are in degrees from rest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Joint {
    Fixed,
    Hinge { axis: DVec3, range: (f64, f64) },
    Ball { swing: f64, twist: f64 },
}

/// A bone's name, and a point that moves with it.
pub type Anchor = (String, DVec3);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Muscle {
    pub name: String,
    pub strength: f64,
    pub path: Vec<Anchor>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brace {
    pub name: String,
    pub from: Anchor,
    pub to: Anchor,
}

impl Creature {
    /// Reads the syntax. [`Creature::body`] checks the sense.
    pub fn parse(text: &str) -> Result<Self> {
        file::from_ron(text, FORMAT)
    }

    pub fn to_text(&self) -> String {
        file::to_ron("Creature", self, 2)
    }

    pub fn body(&self) -> Result<Body> {
        build::body(self, &check::bones_in_order(self)?)
    }

    pub fn bone(&self, name: &str) -> Option<&Bone> {
        self.bones.iter().find(|bone| bone.name == name)
    }

    pub fn muscle(&self, name: &str) -> Option<&Muscle> {
        self.muscles.iter().find(|muscle| muscle.name == name)
    }

    /// Of the bones alone.
    pub fn bone_weight(&self) -> f64 {
        self.bones.iter().map(Bone::weight).sum()
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.bones.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], bone| {
            [low.min(bone.from.min(bone.to) - bone.radius), high.max(bone.from.max(bone.to) + bone.radius)]
        })
    }

    pub fn size(&self) -> f64 {
        let [low, high] = self.bounds();
        (high - low).max_element()
    }
}

impl Bone {
    pub(crate) fn weight(&self) -> f64 {
        self.inertia().mass * crate::GRAVITY
    }

    /// About its own `from`, without muscles.
    fn inertia(&self) -> Inertia {
        Inertia::capsule(DVec3::ZERO, self.to - self.from, self.radius, BONE_DENSITY)
    }

    /// A ball joint's axes: the swing that is most nearly fore and aft, the other swing, and the bone itself.
    pub fn ball_axes(&self) -> [DVec3; 3] {
        let along = (self.to - self.from).normalize_or(DVec3::NEG_Y);
        let pitch = if along.z.abs() < 0.9 { DVec3::Z } else { DVec3::Y };
        let first = pitch.reject_from_normalized(along).normalize();
        [first, along.cross(first), along]
    }
}
