//! What goes into a step and what comes out of it, for every world.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};
use sinew_model::motion::Frame;

use crate::{Lanes, Lanes3, Model};

/// The energy of toppling over from upright.
const MOST_SURPLUS: f32 = 0.5;

/// These hold until they are changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs {
    /// For each muscle. Values outside 0 to 1 are taken as the nearest within that.
    pub excitations: Vec<Lanes>,
    /// An outside torque or force on each coordinate.
    pub torques: Vec<Lanes>,
    /// An outside force on each link, at its centre of mass.
    pub pushes: Vec<Lanes3>,
    /// An outside torque on each link.
    pub twists: Vec<Lanes3>,
    /// What a [`Crowd`](crate::Crowd) adds to those two. Empty for a body that is alone.
    pub(crate) contacts: Vec<[Lanes3; 2]>,
}

#[derive(Clone)]
pub struct Readings {
    pub coordinates: Vec<Lanes>,
    pub speeds: Vec<Lanes>,
    pub muscles: Vec<MuscleReading>,
    pub links: Vec<LinkReading>,
    /// What the ground really gave each link over the last step, which is what users are shown. Empty unless it is
    /// [asked for](crate::Worlds::measure_ground_reactions).
    pub ground_reactions: Vec<Lanes3>,
    pub centre_of_mass: Lanes3,
    /// Of the centre of mass.
    pub velocity: Lanes3,
    /// The energy that it has beyond what it was placed with and all the work done on it since, over its weight times
    /// its size. What springs held when it was placed is not counted as that, and shows here when they let go.
    pub surplus: Lanes,
}

#[derive(Clone, Copy, Default)]
pub struct MuscleReading {
    pub activation: Lanes,
    pub fibre_length: Lanes,
    /// In the tendon, over the last step.
    pub tension: Lanes,
}

/// All in world axes.
#[derive(Clone, Copy, Default)]
pub struct LinkReading {
    pub axes: [Lanes3; 3],
    pub position: Lanes3,
    /// Of its centre of mass.
    pub velocity: Lanes3,
    pub spin: Lanes3,
    /// By the law of contact, at this moment. Controllers feel this.
    pub ground_force: Lanes3,
    /// The power that friction takes from it.
    pub rubbing: Lanes,
}

impl Inputs {
    pub(crate) fn new(model: &Model) -> Self {
        Self {
            excitations: vec![Lanes::ZERO; model.fibres.len()],
            torques: vec![Lanes::ZERO; model.body.coordinates.len()],
            pushes: vec![Lanes3::default(); model.skeleton.links.len()],
            twists: vec![Lanes3::default(); model.skeleton.links.len()],
            contacts: Vec::new(),
        }
    }

    /// Leaves one world slack and untouched.
    pub fn clear(&mut self, world: usize) {
        self.excitations.iter_mut().chain(&mut self.torques).for_each(|lanes| lanes[world] = 0.0);
        for vector in self.pushes.iter_mut().chain(&mut self.twists).chain(self.contacts.as_flattened_mut()) {
            vector.set_lane(world, Vec3::ZERO);
        }
    }
}

impl Readings {
    pub(crate) fn new(model: &Model) -> Self {
        let coordinates = &model.body.coordinates;
        Self {
            coordinates: coordinates.iter().map(|coordinate| Lanes::splat(coordinate.rest as f32)).collect(),
            speeds: vec![Lanes::ZERO; coordinates.len()],
            muscles: vec![MuscleReading::default(); model.fibres.len()],
            links: vec![LinkReading::default(); model.skeleton.links.len()],
            ground_reactions: Vec::new(),
            centre_of_mass: Lanes3::default(),
            velocity: Lanes3::default(),
            surplus: Lanes::ZERO,
        }
    }

    /// A world whose numbers stopped being finite stays so until it is placed again. No other world notices.
    pub fn has_failed(&self, world: usize) -> bool {
        !(self.centre_of_mass.lane(world) + self.velocity.lane(world)).is_finite()
    }

    /// It has failed, or its energy has outrun the work done on it by more than a sound step can be out.
    pub fn has_blown_up(&self, world: usize) -> bool {
        self.has_failed(world) || self.surplus[world] > MOST_SURPLUS
    }

    pub fn frame(&self, world: usize) -> Frame {
        let of = |values: &[Lanes]| values.iter().map(|lanes| f64::from(lanes[world])).collect();
        Frame {
            coordinates: of(&self.coordinates),
            speeds: of(&self.speeds),
            activations: self.muscles.iter().map(|muscle| f64::from(muscle.activation[world])).collect(),
            fibre_lengths: self.muscles.iter().map(|muscle| Some(f64::from(muscle.fibre_length[world]))).collect(),
        }
    }
}

impl LinkReading {
    /// Where a direction that is fixed in the link points.
    #[inline]
    pub fn direction(&self, local: Vec3) -> Lanes3 {
        let [a, b, c] = &self.axes;
        let mix = |a: Lanes, b: Lanes, c: Lanes| a * local.x + b * local.y + c * local.z;
        Lanes3 { x: mix(a.x, b.x, c.x), y: mix(a.y, b.y, c.y), z: mix(a.z, b.z, c.z) }
    }

    #[inline]
    pub fn world_from_link(&self, world: usize) -> Affine3A {
        let ([x, y, z], column) = (&self.axes, |lanes: &Lanes3| lanes.lane(world).into());
        Affine3A::from_cols(column(x), column(y), column(z), column(&self.position))
    }
}
