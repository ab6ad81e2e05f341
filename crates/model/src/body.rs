//! The one description of a body. A creature and a human differ only in this data.

use glam::{DAffine3, DVec3};

use crate::muscle::Muscle;
use crate::{Curve, Inertia, Result, refuse};

/// Comes only from a checked creature or OpenSim model, so its indices are in range and its numbers finite.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Body {
    pub name: String,
    pub kind: Kind,
    pub gravity: DVec3,
    /// Parents come before their children, so the first is the root.
    pub bones: Vec<Bone>,
    pub coordinates: Vec<Coordinate>,
    pub muscles: Vec<Muscle>,
    pub shapes: Vec<Shape>,
    pub sphere_pairs: Vec<SpherePair>,
    pub limits: Vec<Limit>,
    pub springs: Vec<Spring>,
    pub motors: Vec<Motor>,
    pub couplers: Vec<Coupler>,
    pub point_springs: Vec<PointSpring>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Creature,
    OpenSim,
}

#[derive(Debug, Clone)]
pub struct Bone {
    pub name: String,
    /// `None` is the ground, here and wherever a bone is named.
    pub parent: Option<usize>,
    pub joint: Joint,
    pub inertia: Inertia,
}

/// Moves a tip frame, fixed on the bone, against a base frame, fixed on the parent.
#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub parent_from_base: DAffine3,
    pub bone_from_tip: DAffine3,
    /// Translations along axes of the base.
    pub slides: Vec<Axis>,
    /// Rotations in order, each about an axis that those before it have turned.
    pub turns: Vec<Axis>,
    /// The turns are x, y and z, and their speeds are the angular velocity in the base, as in OpenSim's
    /// ball and free joints. Such a joint has no gimbal lock. A locked angle of it still has a speed.
    pub spherical: bool,
}

#[derive(Debug, Clone)]
pub struct Axis {
    pub direction: DVec3,
    pub amount: Function,
}

/// A curve of one coordinate, or a constant.
#[derive(Debug, Clone)]
pub struct Function {
    pub coordinate: Option<usize>,
    pub curve: Curve,
    /// Beyond this it keeps its value, though not its slope. So OpenSim treats a moving path point.
    pub domain: [f64; 2],
}

#[derive(Debug, Clone)]
pub struct Coordinate {
    pub name: String,
    /// The bone whose joint holds it.
    pub bone: usize,
    pub is_angle: bool,
    pub rest: f64,
    pub rest_speed: f64,
    pub range: [f64; 2],
    pub locked: bool,
    /// A pose that is given from outside is pulled into the range. As in OpenSim, motion is not.
    pub clamped: bool,
}

/// A capsule that meets the terrain. It is a sphere if its ends coincide.
#[derive(Debug, Clone)]
pub struct Shape {
    pub bone: usize,
    pub ends: [DVec3; 2],
    pub radius: f64,
    pub material: Material,
    pub floor: Floor,
}

/// Two spheres of one body that press on each other when they meet.
#[derive(Debug, Clone)]
pub struct SpherePair {
    /// Each with its bone.
    pub centres: [(usize, DVec3); 2],
    pub radii: [f64; 2],
    pub material: Material,
}

/// The plane `normal · x = height`, solid below.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Floor {
    pub normal: DVec3,
    pub height: f64,
}

/// Hunt and Crossley's contact law, `stiffness · depth^1.5 · (1 + 1.5 · dissipation · d(depth)/dt)`, and friction.
#[derive(Debug, Clone, Copy)]
pub struct Material {
    pub stiffness: f64,
    /// An elastic foundation instead: `stiffness · depth² · (1 + dissipation · d(depth)/dt)`.
    pub is_foundation: bool,
    pub dissipation: f64,
    pub static_friction: f64,
    pub dynamic_friction: f64,
    pub viscous_friction: f64,
    /// The slip at which friction reaches its full value.
    pub transition_speed: f64,
    /// How fast, in 1/s, a contact takes back its creep. OpenSim's contacts have 0, and creep under load.
    pub grip_rate: f64,
}

/// A spring and damper that fade in over `transition` beyond each end of a range.
#[derive(Debug, Clone)]
pub struct Limit {
    pub coordinate: usize,
    /// With a second coordinate the limit is a cone: it acts on the length of the pair.
    pub second: Option<usize>,
    pub range: [f64; 2],
    pub stiffness: [f64; 2],
    pub damping: f64,
    pub transition: f64,
}

#[derive(Debug, Clone)]
pub struct Spring {
    pub coordinate: usize,
    pub stiffness: f64,
    pub rest: f64,
    pub damping: f64,
}

/// Applies `strength` times its control to a coordinate.
#[derive(Debug, Clone)]
pub struct Motor {
    pub name: String,
    pub coordinate: usize,
    pub strength: f64,
}

/// Holds `follower = curve(leader)`.
#[derive(Debug, Clone)]
pub struct Coupler {
    pub follower: usize,
    pub leader: usize,
    pub curve: Curve,
}

/// A strut or ligament: a spring between points on two bones.
#[derive(Debug, Clone)]
pub struct PointSpring {
    pub ends: [(usize, DVec3); 2],
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    pub goes_slack: bool,
}

impl Floor {
    pub const LEVEL: Self = Self { normal: DVec3::Y, height: 0.0 };
}

impl Function {
    pub fn new(coordinate: Option<usize>, curve: Curve) -> Self {
        Self { coordinate, curve, domain: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    pub fn constant(value: f64) -> Self {
        Self::new(None, Curve::line(0.0, value))
    }

    pub fn value(&self, coordinates: &[f64]) -> f64 {
        self.curve.value(self.coordinate.map_or(0.0, |index| coordinates[index].clamp(self.domain[0], self.domain[1])))
    }
}

impl Axis {
    /// Moves by exactly its coordinate.
    pub fn plain(direction: DVec3, coordinate: usize) -> Self {
        Self { direction, amount: Function::new(Some(coordinate), Curve::identity()) }
    }
}

impl Body {
    pub(crate) fn empty(name: String, kind: Kind, gravity: DVec3) -> Self {
        Self {
            name,
            kind,
            gravity,
            bones: Vec::new(),
            coordinates: Vec::new(),
            muscles: Vec::new(),
            shapes: Vec::new(),
            sphere_pairs: Vec::new(),
            limits: Vec::new(),
            springs: Vec::new(),
            motors: Vec::new(),
            couplers: Vec::new(),
            point_springs: Vec::new(),
        }
    }

    pub fn mass(&self) -> f64 {
        self.bones.iter().map(|bone| bone.inertia.mass).sum()
    }

    pub fn bone_named(&self, name: &str) -> Result<usize> {
        let Some(bone) = self.bones.iter().position(|bone| bone.name == name) else {
            let names: Vec<_> = self.bones.iter().map(|bone| bone.name.as_str()).collect();
            refuse!("{} has no bone {name:?}; it has {}", self.name, names.join(", "))
        };
        Ok(bone)
    }

    pub fn coordinate(&self, name: &str) -> Option<usize> {
        self.coordinates.iter().position(|coordinate| coordinate.name == name)
    }

    /// Whether a coordinate is neither locked nor made to follow another.
    pub fn is_free(&self, coordinate: usize) -> bool {
        !self.coordinates[coordinate].locked && self.couplers.iter().all(|coupler| coupler.follower != coordinate)
    }

    /// Whether a coordinate is one of the three angles of a spherical joint.
    pub fn is_on_ball(&self, coordinate: usize) -> bool {
        self.coordinates[coordinate].is_angle && self.bones[self.coordinates[coordinate].bone].joint.spherical
    }

    pub fn dofs(&self) -> usize {
        (0..self.coordinates.len()).filter(|&index| self.is_free(index)).count()
    }

    /// A bone, its parent, and so on up to the root.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// The first bone of the rigid piece that this one is welded or locked into.
    pub fn rigid_base(&self, bone: usize) -> usize {
        let moves = |bone: &usize| {
            let joint = &self.bones[*bone].joint;
            let mut coordinates = joint.turns.iter().chain(&joint.slides).filter_map(|axis| axis.amount.coordinate);
            self.bones[*bone].parent.is_none() || coordinates.any(|index| !self.coordinates[index].locked)
        };
        self.lineage(bone).find(moves).expect("a lineage ends at a bone with no parent")
    }
}
