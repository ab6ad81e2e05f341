//! The worlds of one vector register: their state, and what the stages hand to each other.

use fearless_simd::Simd;
use glam::Vec3;

use super::prisms::Surroundings;
use super::proxy::Proxy;
use crate::vector::{Operand, Real, Rotation, Spatial, SpatialInertia, Symmetric, Vector};
use crate::{Ground, Model};

#[derive(Clone)]
pub struct Batch<S: Simd> {
    pub simd: S,
    /// A world was placed, so what follows from the state is out of date.
    pub is_stale: bool,
    /// Some world has a force or a torque from outside.
    pub is_pushed: bool,
    /// The root's position in the world. All other positions are relative to it.
    pub origin: Vector<S>,
    pub momentum: Vector<S>,
    /// The velocity that the centre of mass must have, where `was_flying` is 1.
    pub course: Vector<S>,
    pub was_flying: Real<S>,
    /// The energy that it was placed with, and all the work that has been done on it since.
    pub budget: Real<S>,
    pub dofs: Vec<Dof<S>>,
    pub links: Vec<Link<S>>,
    /// Each link that touches the ground, with its force and inertia when the step began.
    pub pressed: Vec<(usize, Vector<S>, SpatialInertia<S>)>,
    pub muscles: Vec<Muscle<S>>,
    /// For each span of each bundle: the force of a unit of tension on the first link, in that link's frame.
    pub lines: Vec<Vec<Spatial<S>>>,
    pub movers: Vec<Mover<S>>,
    /// For each lever of a path: dL/dq.
    pub slopes: Vec<Real<S>>,
    /// For each sphere, and then where there is terrain each shaft.
    pub grips: Vec<Grip<S>>,
    /// The same, but empty where there is no terrain.
    pub proxies: Vec<Proxy<S>>,
    pub surroundings: Surroundings<S>,
    pub constraints: Vec<Constraint<S>>,
    /// The lower triangle of the constraints' square matrix, row by row.
    pub constraint_matrix: Vec<Real<S>>,
}

#[derive(Clone, Copy)]
pub struct Dof<S: Simd> {
    pub position: Real<S>,
    pub speed: Real<S>,
    pub acceleration: Real<S>,
    /// Of the position, if it turns a link.
    pub sin: Real<S>,
    pub cos: Real<S>,
    /// The link's motion for a unit of speed.
    pub axis: Spatial<S>,
    pub outside_torque: Real<S>,
    pub torque: Real<S>,
    pub armature: Real<S>,
    /// `1 / D` and `U / D` of the articulated-body algorithm.
    pub inverse_inertia: Real<S>,
    pub reaction: Spatial<S>,
    /// The acceleration as it would be with no constraints.
    pub unconstrained: Real<S>,
}

#[derive(Clone, Copy)]
pub struct Link<S: Simd> {
    pub rotation: Rotation<S>,
    pub position: Vector<S>,
    pub velocity: Spatial<S>,
    /// Its acceleration if no degree of freedom accelerates. The solver finds only what comes on top.
    pub drift: Spatial<S>,
    pub inertia: SpatialInertia<S>,
    pub force: Spatial<S>,
    pub acceleration: Spatial<S>,
    pub ground_force: Vector<S>,
    pub ground_reaction: Vector<S>,
    pub rubbing: Real<S>,
    /// From outside: a force at its centre of mass, and a torque.
    pub push: Vector<S>,
    pub twist: Vector<S>,
    /// The quaternion of a spherical joint: scalar and vector parts.
    pub attitude: (Real<S>, Vector<S>),
}

#[derive(Clone, Copy)]
pub struct Muscle<S: Simd> {
    pub excitation: Real<S>,
    pub activation: Real<S>,
    /// In optimal lengths. Negative asks for it to be settled.
    pub fibre: Real<S>,
    pub path_length: Real<S>,
    /// A step ago.
    pub last_path_length: Real<S>,
    pub tension: Real<S>,
    pub balance: Balance<S>,
}

/// The forces on a fibre that stands still, in strengths, and how they change with its length.
#[derive(Clone, Copy)]
pub struct Balance<S: Simd> {
    /// What the contractile element can hold at full activation.
    pub active: Real<S>,
    /// What the tendon asks of the contractile element, and how much less as the fibre lengthens.
    pub load: [Real<S>; 2],
    /// The same for the tendon's own force.
    pub tendon: [Real<S>; 2],
}

#[derive(Clone, Copy)]
pub struct Mover<S: Simd> {
    /// In its link's frame.
    pub position: Vector<S>,
    /// How fast it goes along each of its directions, for a unit of that direction's speed.
    pub rates: [Real<S>; 3],
}

/// How far a contact has crept, times its grip rate: the velocity with which it wants to go back.
#[derive(Clone, Copy)]
pub struct Grip<S: Simd> {
    pub now: Vector<S>,
    pub next: Vector<S>,
}

#[derive(Clone, Copy)]
pub struct Constraint<S: Simd> {
    /// For a spring, the force of a unit of push on its second end. For a lock, its angle's rate for a unit of spin.
    pub line: Spatial<S>,
    /// For a coupler, d(follower)/d(leader).
    pub ratio: Real<S>,
    /// First the acceleration that is wanted of it, then the force that gives that.
    pub unknown: Real<S>,
}

impl<S: Simd> Batch<S> {
    pub fn new(simd: S, model: &Model, ground: &Ground) -> Self {
        let (zero, vector, spatial) = (0.0.spread(simd), Vector::splat(simd, Vec3::ZERO), Spatial::zero(simd));
        let dof = Dof {
            position: zero,
            speed: zero,
            acceleration: zero,
            sin: zero,
            cos: zero,
            axis: spatial,
            outside_torque: zero,
            torque: zero,
            armature: zero,
            inverse_inertia: zero,
            reaction: spatial,
            unconstrained: zero,
        };
        let link = Link {
            rotation: Rotation::identity(simd),
            position: vector,
            velocity: spatial,
            drift: spatial,
            inertia: SpatialInertia::new(Symmetric::zero(simd)),
            force: spatial,
            acceleration: spatial,
            ground_force: vector,
            ground_reaction: vector,
            rubbing: zero,
            push: vector,
            twist: vector,
            attitude: (zero, vector),
        };
        let balance = Balance { active: zero, load: [zero; 2], tendon: [zero; 2] };
        let muscle = Muscle {
            excitation: zero,
            activation: zero,
            fibre: zero,
            path_length: zero,
            last_path_length: zero,
            tension: zero,
            balance,
        };
        let shafts = if ground.has_terrain() { model.contacts.shafts.len() } else { 0 };
        let (constraints, touchers) = (model.constraints.count(), model.contacts.spheres.len() + shafts);
        Self {
            simd,
            is_stale: true,
            is_pushed: false,
            origin: vector,
            momentum: vector,
            course: vector,
            was_flying: zero,
            budget: zero,
            dofs: vec![dof; model.skeleton.dofs],
            links: vec![link; model.skeleton.links.len()],
            pressed: Vec::with_capacity(model.skeleton.links.len()),
            muscles: vec![muscle; model.fibres.len()],
            lines: model.paths.bundles.iter().map(|bundle| vec![spatial; bundle.spans.len()]).collect(),
            movers: vec![Mover { position: vector, rates: [zero; 3] }; model.paths.movers.len()],
            slopes: vec![zero; model.paths.levers.len()],
            grips: vec![Grip { now: vector, next: vector }; touchers],
            proxies: vec![Proxy::new(simd); if ground.has_terrain() { touchers } else { 0 }],
            surroundings: Surroundings::new(simd, touchers, ground),
            constraints: vec![Constraint { line: spatial, ratio: zero, unknown: zero }; constraints],
            constraint_matrix: vec![zero; constraints * constraints],
        }
    }

    /// Every number that the next step or the readings need from the last. All the rest follows from these.
    pub fn carried(&mut self) -> Vec<&mut Real<S>> {
        let (mut numbers, mut vectors) = (vec![&mut self.was_flying, &mut self.budget], vec![&mut self.course]);
        for dof in &mut self.dofs {
            numbers.extend([&mut dof.position, &mut dof.speed]);
        }
        for Link { attitude: (scalar, vector), ground_reaction, .. } in &mut self.links {
            numbers.push(scalar);
            vectors.extend([vector, ground_reaction]);
        }
        for muscle in &mut self.muscles {
            numbers.extend([&mut muscle.activation, &mut muscle.fibre, &mut muscle.tension]);
        }
        vectors.extend(self.grips.iter_mut().map(|grip| &mut grip.now));
        vectors.extend(self.proxies.iter_mut().flat_map(|proxy| [&mut proxy.last_centre, &mut proxy.last_lift]));
        numbers.extend(vectors.into_iter().flat_map(|Vector { x, y, z }| [x, y, z]));
        numbers
    }

    #[inline(always)]
    pub fn clear_forces(&mut self) {
        for link in &mut self.links {
            link.force = Spatial::zero(self.simd);
        }
        for dof in &mut self.dofs {
            dof.torque = 0.0.spread(self.simd);
        }
    }
}

impl<S: Simd> Link<S> {
    #[inline(always)]
    pub fn place(&self, local: Vec3) -> Vector<S> {
        self.rotation.place(self.position, local)
    }
}
