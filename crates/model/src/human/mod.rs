//! The `.human.ron` format: the built-in walker or an OpenSim model, and what a researcher has changed in it.

mod legs;
mod walker;

use serde::{Deserialize, Serialize};

use crate::body::{Material, Shape, Spring};
use crate::{Body, Refusal, Result, file, osim, require};
pub use legs::{Group, Leg, Legs};

pub const FORMAT: u32 = 1;
pub const HUMANS: [(&str, Base); 3] =
    [("human", Base::Walker), ("human-planar", Base::PlanarWalker), ("human-18", Base::Walker18)];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Human {
    pub format: u32,
    /// A factor on the strength of every muscle.
    #[serde(default = "one")]
    pub strength: f64,
    /// A further factor for each of these muscles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub muscles: Vec<(String, f64)>,
    /// A stiffness in N·m/rad about the rest angle, and a damping in N·m·s/rad, for each of these coordinates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stiffened: Vec<(String, f64, f64)>,
    /// Kilograms that each of these bones carries at its centre of mass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loads: Vec<(String, f64)>,
    /// The resting `lumbar_extension`, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lumbar: Option<f64>,
    /// In place of the model's own contact law.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foundation: Option<Foundation>,
    pub base: Base,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Base {
    /// In 3D, with 22 muscles.
    Walker,
    PlanarWalker,
    /// In 3D, with no hip abductors or adductors.
    Walker18,
    /// The text of an `.osim` file.
    OpenSim(String),
}

/// Elastic-foundation contact: a bed of springs, which pushes in proportion to the volume that is pressed into it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foundation {
    /// In Pa/m.
    pub stiffness: f64,
    /// In s/m.
    pub dissipation: f64,
    /// Static and dynamic alike.
    pub friction: f64,
    pub viscous_friction: f64,
}

fn one() -> f64 {
    1.0
}

impl Human {
    pub fn new(base: Base) -> Self {
        Self {
            format: FORMAT,
            strength: 1.0,
            muscles: Vec::new(),
            stiffened: Vec::new(),
            loads: Vec::new(),
            lumbar: None,
            foundation: None,
            base,
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        file::from_ron(text, FORMAT)
    }

    pub fn to_text(&self) -> String {
        file::to_ron("Human", self, 1)
    }

    pub fn body(&self) -> Result<Body> {
        file::require_format(self.format, FORMAT)?;
        let mut body = match &self.base {
            Base::OpenSim(text) => osim::parse(text)?,
            built_in => walker::body(built_in),
        };
        let is_factor = |factor: f64| (0.0..=10.0).contains(&factor);
        require!(is_factor(self.strength), "`strength` must be from 0 to 10");
        body.muscles.iter_mut().for_each(|muscle| muscle.strength *= self.strength);
        require!(self.muscles.len() <= body.muscles.len(), "`muscles` lists more than it has");
        file::require_names("muscle", self.muscles.iter().map(|(name, _)| name))?;
        for (name, factor) in &self.muscles {
            require!(is_factor(*factor), "muscle {name:?}: its factor must be from 0 to 10");
            let muscle = body.muscles.iter_mut().find(|muscle| muscle.name == *name);
            muscle.ok_or_else(|| Refusal(format!("has no muscle {name:?}")))?.strength *= factor;
        }
        file::require_names("stiffened coordinate", self.stiffened.iter().map(|(name, ..)| name))?;
        for &(ref name, stiffness, damping) in &self.stiffened {
            let coordinate = body.coordinate(name).ok_or_else(|| Refusal(format!("has no coordinate {name:?}")))?;
            let is_sound = [stiffness, damping].iter().all(|it| (0.0..=1e4).contains(it));
            require!(is_sound, "coordinate {name:?}: its stiffness and damping must be from 0 to 10000");
            body.springs.push(Spring { coordinate, stiffness, rest: body.coordinates[coordinate].rest, damping });
        }
        file::require_names("loaded bone", self.loads.iter().map(|(name, _)| name))?;
        for (name, mass) in &self.loads {
            require!((0.0..=500.0).contains(mass), "bone {name:?}: its load must be from 0 to 500 kg");
            let bone = body.bones.iter_mut().find(|bone| bone.name == *name);
            bone.ok_or_else(|| Refusal(format!("has no bone {name:?}")))?.inertia.mass += mass;
        }
        if let Some(degrees) = self.lumbar {
            require!(degrees.abs() <= 90.0, "`lumbar` must be within 90 degrees of zero");
            let lumbar = body.coordinates.iter_mut().find(|coordinate| coordinate.name == "lumbar_extension");
            lumbar.ok_or_else(|| Refusal("has no coordinate \"lumbar_extension\" to lean".into()))?.rest =
                degrees.to_radians();
        }
        if let Some(foundation) = self.foundation {
            let Foundation { stiffness, dissipation, friction, viscous_friction } = foundation;
            require!(
                (1e3..=1e10).contains(&stiffness)
                    && [dissipation, friction, viscous_friction].into_iter().all(is_factor),
                "`foundation` needs a stiffness from 1e3 to 1e10, and its other numbers from 0 to 10"
            );
            body.shapes.iter_mut().for_each(|shape| shape.material = foundation.under(shape));
        }
        Ok(body)
    }
}

impl Foundation {
    /// A sphere that sinks by a small depth d presses in a volume of π r d².
    fn under(&self, shape: &Shape) -> Material {
        Material {
            stiffness: self.stiffness * std::f64::consts::PI * shape.radius,
            is_foundation: true,
            dissipation: self.dissipation,
            static_friction: self.friction,
            dynamic_friction: self.friction,
            viscous_friction: self.viscous_friction,
            ..shape.material
        }
    }
}
