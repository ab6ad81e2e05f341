//! What is controlled: a compiled body, with all that a controller needs to know of it worked out once.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};
use sinew_model::human::Legs;
use sinew_model::{Body, Result};
use sinew_physics::{Lanes3, LinkReading, Model, Readings};

use crate::human::{self, Tracking};
use crate::{Guidance, Scale};

/// A part this near to the ground at rest, over the size, is a foot or a belly.
pub const FOOT_HEIGHT: f64 = 0.08;
/// The torque of an effort of 1 in a body that follows setpoints, over its weight times its size.
const FULL_EFFORT: f64 = 0.17;

pub struct Plant {
    pub model: Arc<Model>,
    pub scale: Scale,
    pub guidance: Guidance,
    /// The guidance's reference, if it has one.
    pub tracking: Option<Tracking>,
    /// For each coordinate, the muscles that turn it, each with its share of an effort.
    pub recruits: Vec<Vec<(usize, f32)>>,
    pub feet: Vec<Foot>,
    /// The links that are no foot or belly: at rest they are well off the ground.
    pub raised_links: Vec<usize>,
    /// The bone whose joint is highest at rest.
    pub head: usize,
    /// The directions in the root's link that are forward, up and right at rest.
    pub root_axes: [Vec3; 3],
    /// Of each foot.
    foot_links: Vec<BTreeSet<usize>>,
    pub(crate) legs: Result<Legs>,
}

/// What a body stands on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Foot {
    pub name: String,
    pub bones: Vec<usize>,
}

impl Plant {
    /// Refuses guidance that the body cannot follow.
    pub fn new(model: Arc<Model>, guidance: Guidance) -> Result<Self> {
        let (body, scale) = (&model.body, Scale::of(&model.body));
        let (rest, legs) = (body.rest_pose(), Legs::of(body));
        let tracking = human::prepare(&guidance, &legs, &model)?;
        let bone_from_world = rest.world_from_bone[0].matrix3.transpose();
        let root_axes =
            DVec3::AXES.map(|axis| model.link_from_bone(0).transform_vector3((bone_from_world * axis).as_vec3()));

        let arms = body.rest_moment_arms();
        let mut recruits = recruits(body, &arms);
        if guidance.has_setpoints() {
            even_out(&mut recruits, body, &arms, FULL_EFFORT * scale.weight * scale.size);
        }

        let low_bones: Vec<_> = rest.low_spheres(FOOT_HEIGHT * scale.size).map(|(bone, _)| bone).collect();
        let feet = human::feet(&legs).unwrap_or_else(|| feet(&model, &low_bones));
        let links_of = |bones: &[usize]| bones.iter().map(|&bone| model.link_of(bone)).collect::<BTreeSet<_>>();
        let touching_links = links_of(&Vec::from_iter(body.shapes.iter().map(|shape| shape.bone)));
        let height = |bone: &usize| rest.joint_centre(*bone).y;
        Ok(Self {
            head: (0..body.bones.len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0),
            foot_links: feet.iter().map(|foot| links_of(&foot.bones)).collect(),
            raised_links: touching_links.difference(&links_of(&low_bones)).copied().collect(),
            model,
            scale,
            guidance,
            tracking,
            recruits,
            feet,
            root_axes,
            legs,
        })
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.model.body
    }

    /// For whatever only a human can do. The refusal says what the body lacks.
    pub fn legs(&self) -> Result<&Legs> {
        self.legs.as_ref().map_err(Clone::clone)
    }

    /// The coordinates that muscles can turn.
    pub fn joints(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.recruits.len()).filter(|&coordinate| !self.recruits[coordinate].is_empty())
    }

    pub fn root<'a>(&self, readings: &'a Readings) -> &'a LinkReading {
        &readings.links[self.model.link_of(0)]
    }

    /// The ground's force on one of the feet, as controllers feel it.
    pub fn foot_force(&self, readings: &Readings, foot: usize) -> Lanes3 {
        sum(self.foot_links[foot].iter().map(|&link| &readings.links[link].ground_force))
    }

    /// What the ground really gave it over the last step, if that is measured.
    pub fn foot_reaction(&self, readings: &Readings, foot: usize) -> Lanes3 {
        sum(self.foot_links[foot].iter().map(|&link| &readings.ground_reactions[link]))
    }

    /// The share of its weight that one world's foot bears.
    pub fn load(&self, readings: &Readings, foot: usize, world: usize) -> f32 {
        let forces = self.foot_links[foot].iter().map(|&link| readings.links[link].ground_force.y[world]);
        forces.fold(0.0, |sum, force| sum + force) / self.scale.weight as f32
    }
}

/// One for each link that has a low bone, named after that bone.
fn feet(model: &Model, low_bones: &[usize]) -> Vec<Foot> {
    let mut feet: Vec<Foot> = Vec::new();
    for &bone in low_bones {
        match feet.iter_mut().find(|foot| model.link_of(foot.bones[0]) == model.link_of(bone)) {
            Some(foot) if foot.bones.contains(&bone) => {}
            Some(foot) => foot.bones.push(bone),
            None => feet.push(Foot { name: model.body.bones[bone].name.clone(), bones: vec![bone] }),
        }
    }
    feet
}

/// `arms` are each muscle's moment arms, with their coordinates.
fn recruits(body: &Body, arms: &[Vec<(usize, f64)>]) -> Vec<Vec<(usize, f32)>> {
    let mut recruits = vec![Vec::new(); body.coordinates.len()];
    for (muscle, arms) in arms.iter().enumerate() {
        let whole = arms.iter().map(|(_, arm)| arm * arm).sum::<f64>().sqrt();
        for &(coordinate, arm) in arms.iter().filter(|(_, arm)| arm.abs() > 0.1 * whole) {
            recruits[coordinate].push((muscle, (arm / whole) as f32));
        }
    }
    recruits
}

/// A human's calf is six times as strong as its shin. This makes an effort of 1 much the same torque either way.
fn even_out(recruits: &mut [Vec<(usize, f32)>], body: &Body, arms: &[Vec<(usize, f64)>], torque: f64) {
    for (coordinate, muscles) in recruits.iter_mut().enumerate() {
        let mut most = [0.0; 2];
        for &(muscle, share) in &*muscles {
            let arm = arms[muscle].iter().find(|(it, _)| *it == coordinate).map_or(0.0, |(_, arm)| *arm);
            most[usize::from(share > 0.0)] += body.muscles[muscle].strength * arm * f64::from(share);
        }
        muscles.iter_mut().for_each(|(_, share)| *share *= (torque / most[usize::from(*share > 0.0)]).min(1.5) as f32);
    }
}

fn sum<'a>(forces: impl Iterator<Item = &'a Lanes3>) -> Lanes3 {
    forces.fold(Lanes3::default(), |sum, force| Lanes3 { x: sum.x + force.x, y: sum.y + force.y, z: sum.z + force.z })
}
