//! A body and a step, compiled into the constants that stepping reads.

mod armature;
pub(crate) mod constraint;
pub(crate) mod contact;
pub(crate) mod fibre;
pub(crate) mod joint_force;
pub(crate) mod path;
pub(crate) mod skeleton;

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use sinew_model::body::Kind;
use sinew_model::{Body, GRAVITY};

/// Motions are recorded, and controllers act, on multiples of this. Every step divides it.
pub const TICK: f64 = 0.01;

/// For an OpenSim model 1 ms, or down to 0.1 ms if a bone is too light for its muscles at that.
/// For a creature at most 3 ms · sqrt(size / 1 m), and at most 5 ms.
pub fn default_steps_per_tick(body: &Body) -> u32 {
    match body.kind {
        Kind::OpenSim => {
            let (skeleton, arms) = (skeleton::Skeleton::new(body), body.rest_moment_arms());
            let is_stable = |&steps: &u32| {
                armature::shortfalls(body, &skeleton, &arms, TICK / f64::from(steps)).iter().all(|&lack| lack <= 0.0)
            };
            [10, 20, 40].into_iter().find(is_stable).unwrap_or(100)
        }
        Kind::Creature => steps_per_tick(0.003 * body.size().sqrt()).max(2),
    }
}

/// For the longest step that divides the tick and does not exceed `dt`, give or take its rounding.
pub fn steps_per_tick(dt: f64) -> u32 {
    (TICK / dt * 0.998).ceil().max(1.0) as u32
}

pub struct Model {
    pub body: Arc<Body>,
    pub steps_per_tick: u32,
    pub(crate) dt: f32,
    pub(crate) gravity: Vec3,
    pub(crate) mass: f32,
    /// The energy that would lift it by its own size on earth.
    pub(crate) usual_energy: f32,
    /// The first of the three degrees of freedom along which a creature's root slides.
    pub(crate) free_slides: Option<usize>,
    pub(crate) skeleton: skeleton::Skeleton,
    pub(crate) paths: path::Paths,
    pub(crate) fibres: Vec<fibre::Fibre>,
    pub(crate) joint_forces: joint_force::JointForces,
    pub(crate) contacts: contact::Contacts,
    pub(crate) constraints: constraint::Constraints,
    /// Whether any force depends on the angles of a spherical joint, which are otherwise only for show.
    pub(crate) needs_ball_angles: bool,
}

impl Model {
    pub fn new(body: Arc<Body>, steps_per_tick: u32) -> Arc<Self> {
        let dt = TICK / f64::from(steps_per_tick);
        let mut skeleton = skeleton::Skeleton::new(&body);
        if let Some(root) = skeleton.links.get_mut(1) {
            root.tensor += Mat3::IDENTITY * armature::needed_by_root(&body, dt) as f32;
        }
        let mut points = body.muscles.iter().flat_map(|muscle| &muscle.path);
        let is_on_ball = |index: usize| body.is_on_ball(index);
        let constraints = constraint::Constraints::new(&body, &skeleton, dt);
        let needs_ball_angles = !constraints.locks.is_empty()
            || body.limits.iter().any(|limit| is_on_ball(limit.coordinate))
            || body.springs.iter().any(|spring| is_on_ball(spring.coordinate))
            || points.any(|point| {
                point.location.iter().filter_map(|f| f.coordinate).chain(point.condition.map(|c| c.0)).any(is_on_ball)
            });
        Arc::new(Self {
            steps_per_tick,
            dt: dt as f32,
            gravity: body.gravity.as_vec3(),
            mass: body.mass() as f32,
            usual_energy: (body.mass() * GRAVITY * body.size()) as f32,
            free_slides: (body.kind == Kind::Creature).then(|| skeleton.links[1].slides[0].drive.dof),
            paths: path::Paths::new(&body, &skeleton),
            fibres: body.muscles.iter().map(|muscle| fibre::Fibre::new(muscle, dt)).collect(),
            joint_forces: joint_force::JointForces::new(&body, &skeleton, dt),
            contacts: contact::Contacts::new(&body, &skeleton),
            constraints,
            needs_ball_angles,
            skeleton,
            body,
        })
    }

    pub fn dt(&self) -> f64 {
        TICK / f64::from(self.steps_per_tick)
    }

    /// A link is a set of bones that are welded or locked together. Link 0 is the ground.
    pub fn link_of(&self, bone: usize) -> usize {
        self.skeleton.mounts[bone].link
    }

    /// In the link's own frame.
    pub fn centre_of_mass(&self, link: usize) -> Vec3 {
        self.skeleton.links[link].centre
    }

    pub fn link_from_bone(&self, bone: usize) -> Affine3A {
        self.skeleton.mounts[bone].link_from_bone.as_affine3a()
    }
}
