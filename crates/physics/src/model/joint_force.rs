//! What acts on each degree of freedom directly: springs, dampers and limits.

use sinew_model::Body;

use super::armature;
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
    /// Inertia that stands for the implicit part of this, and the [`armature`] that a light joint is lent.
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
        let armatures = armature::needed(body, skeleton, dt);
        for (index, coordinate) in body.coordinates.iter().enumerate() {
            let Some(dof) = skeleton.dof_of[index] else { continue };
            springs[dof].armature = armatures[index].max(1e-12) as f32;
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
