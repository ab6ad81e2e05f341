//! What acts on each degree of freedom directly: springs, dampers and limits.

use glam::DVec3;
use sinew_model::Body;
use sinew_model::muscle::{Law, Muscle};

use super::skeleton::Skeleton;

pub struct JointForces {
    /// One for each degree of freedom.
    pub springs: Vec<Spring>,
    pub limits: Vec<Limit>,
}

/// The force is `preload - stiffness · q - damping · u`.
#[derive(Clone, Copy, Default)]
pub struct Spring {
    pub preload: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// Inertia that stands for the implicit part of this and of the muscles.
    pub armature: f32,
    pub max_speed: f32,
}

pub struct Limit {
    pub dof: usize,
    pub second: Option<usize>,
    pub range: [f32; 2],
    pub stiffness: [f32; 2],
    pub damping: f32,
    pub inverse_transition: f32,
    pub armature: f32,
}

/// Taking a damper's force at the end of the step adds `dt · c` to the inertia. For a spring, `dt² · k / 4` is
/// what Newmark's trapezoidal rule adds, which is stable at any step and loses no energy.
fn implicit_inertia(stiffness: f64, damping: f64, dt: f64) -> f32 {
    (dt * (damping + dt * stiffness.max(0.0) / 4.0)) as f32
}

impl JointForces {
    pub fn new(body: &Body, skeleton: &Skeleton, dt: f64) -> Self {
        let mut springs = vec![Spring::default(); skeleton.dofs];
        let shortfalls = shortfalls(body, skeleton, &body.rest_moment_arms(), dt);
        for (index, coordinate) in body.coordinates.iter().enumerate() {
            let Some(dof) = skeleton.dof_of[index] else { continue };
            // A strong muscle on a tiny bone then slows that bone instead of blowing up.
            springs[dof].armature = shortfalls[index].max(1e-12) as f32;
            // No step can follow half a radian, so this only keeps an absurd state finite.
            springs[dof].max_speed = if coordinate.is_angle { (0.5 / dt) as f32 } else { 1e4 };
        }
        for spring in &body.springs {
            let Some(dof) = skeleton.dof_of[spring.coordinate] else { continue };
            springs[dof].preload += (spring.stiffness * spring.rest) as f32;
            springs[dof].stiffness += spring.stiffness as f32;
            springs[dof].damping += spring.damping as f32;
            springs[dof].armature += implicit_inertia(spring.stiffness, spring.damping, dt);
        }
        let limits = body.limits.iter().filter_map(|limit| {
            Some(Limit {
                dof: skeleton.dof_of[limit.coordinate]?,
                second: limit.second.and_then(|index| skeleton.dof_of[index]),
                range: limit.range.map(|q| q as f32),
                stiffness: limit.stiffness.map(|k| k as f32),
                damping: limit.damping as f32,
                inverse_transition: limit.transition.recip() as f32,
                armature: implicit_inertia(limit.stiffness[0].max(limit.stiffness[1]), limit.damping, dt),
            })
        });
        Self { springs, limits: limits.collect() }
    }
}

/// For each coordinate, the inertia that it lacks for its muscles to be stable, or a negative number.
///
/// Muscles are explicit, which is stable while dt² · k < 2 · inertia. Here k is Gershgorin's bound on the
/// stiffness that fully active muscles give within one step.
pub fn shortfalls(body: &Body, skeleton: &Skeleton, moment_arms: &[Vec<(usize, f64)>], dt: f64) -> Vec<f64> {
    let mut shortfalls: Vec<_> =
        (0..body.coordinates.len()).map(|index| -least_inertia(body, skeleton, index)).collect();
    for (muscle, arms) in body.muscles.iter().zip(moment_arms) {
        let reach: f64 = arms.iter().map(|(_, arm)| arm.abs()).sum();
        arms.iter().for_each(|&(index, arm)| {
            shortfalls[index] += 0.5 * dt * dt * step_stiffness(muscle, dt) * arm.abs() * reach
        });
    }
    shortfalls
}

/// The tendon, in series with the fibre's resistance to being stretched in one step.
fn step_stiffness(muscle: &Muscle, dt: f64) -> f64 {
    let (per_strain, per_speed) = match &muscle.law {
        Law::Thelen(law) => (1.712 / law.tendon_strain, 1.0 + 1.0 / law.speed_shape),
        Law::Millard(law) => (law.tendon.slope(1.0), law.speed.slope(0.0)),
    };
    muscle.strength
        / (muscle.tendon_slack_length / per_strain + dt * muscle.max_speed * muscle.optimal_fibre_length / per_speed)
}

/// What a coordinate must move at the least: its link and that link's parent, each free of all the others.
fn least_inertia(body: &Body, skeleton: &Skeleton, index: usize) -> f64 {
    let bone = &body.bones[body.coordinates[index].bone];
    let turn = bone.joint.turns.iter().find(|axis| axis.amount.coordinate == Some(index));
    let felt = |side: Option<usize>, bone_from_joint: glam::DAffine3| {
        let mount = skeleton.mount(side);
        let inertia = skeleton.inertias[mount.link];
        let about = |axis: DVec3| axis.dot(inertia.tensor * axis);
        match turn {
            _ if mount.link == 0 => f64::INFINITY,
            Some(axis) => about((mount.link_from_bone * bone_from_joint).matrix3 * axis.direction),
            None => inertia.mass,
        }
    };
    let (child, parent) = (
        felt(Some(body.coordinates[index].bone), bone.joint.bone_from_tip),
        felt(bone.parent, bone.joint.parent_from_base),
    );
    (child.recip() + parent.recip()).recip()
}
