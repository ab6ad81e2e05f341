//! Loose props. Rapier moves them, against the terrain and each other.

use glam::{DVec3, Quat, Vec3};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{
    ColliderBuilder, Matrix, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, SharedShape, Vector,
};
use serde::{Deserialize, Serialize};
use sinew_model::arena::{Prop, PropShape, Terrain};
use sinew_model::{Arena, GRAVITY};

use super::solver::{Link, Piece, Shell};
use super::{from_rapier, to_rapier};
use crate::TICK;

/// Rapier makes a contact for every cell under a prop, so a field with more than this many along one is thinned out.
const CELLS_UNDER_A_PROP: f64 = 6.0;
const FRICTION: f32 = 0.4;
/// Stands for the resistance to rolling, which brings a ball to rest. In 1/s.
const SPIN_DAMPING: f32 = 2.0;

/// An arena's props and what they meet, in Rapier's shapes, made once and shared by every crowd in it.
pub struct PropScene {
    ground: Vec<(Pose, SharedShape)>,
    props: Vec<(Prop, Vector)>,
}

#[derive(Serialize, Deserialize)]
pub struct Props {
    world: PhysicsWorld,
    handles: Vec<RigidBodyHandle>,
    pub pieces: Vec<Piece>,
    /// While all sleep, there is nothing to step and nothing to follow.
    is_astir: bool,
}

impl PropScene {
    pub fn new(arena: &Arena) -> Self {
        let centres = arena.prop_centres().into_iter().map(|centre| to_rapier(centre.as_vec3()));
        let props: Vec<_> = arena.props.iter().copied().zip(centres).collect();
        let largest = arena.props.iter().map(|prop| prop.size).fold(0.0, f64::max);
        let floor = (Pose::IDENTITY, SharedShape::halfspace(Vector::Y));
        let terrain = arena
            .terrain
            .iter()
            .filter(|_| !props.is_empty())
            .filter_map(|piece| solid(piece, largest / CELLS_UNDER_A_PROP));
        Self { ground: terrain.chain([floor]).collect(), props }
    }
}

fn solid(piece: &Terrain, finest: f64) -> Option<(Pose, SharedShape)> {
    let [low, high] = piece.bounds();
    let vector = |at: DVec3| to_rapier(at.as_vec3());
    let middle = low.midpoint(high).with_y(0.0);
    let shape = if let Terrain::Heights { rows, .. } = piece {
        let cells = |count: usize, span: f64| (count - 1).min((span / finest).ceil() as usize);
        let (along, across) = (cells(rows.len(), high.x - low.x), cells(rows[0].len(), high.z - low.z));
        let heights = Array2::from_fn(across + 1, along + 1, |z, x| {
            rows[x * (rows.len() - 1) / along][z * (rows[0].len() - 1) / across] as f32
        });
        SharedShape::heightfield(heights, vector((high - low).with_y(1.0)))
    } else {
        let ([a, b], base) = piece.solid()?;
        let top = [a, a.with_z(b.z), b, b.with_z(a.z)];
        let corners = top.into_iter().chain(top.map(|corner| corner.with_y(base - 1e-3)));
        SharedShape::convex_hull(&corners.map(|corner| vector(corner - middle)).collect::<Vec<_>>())?
    };
    Some((Pose::from_translation(vector(middle)), shape))
}

impl Props {
    /// Each lies still until something touches it.
    pub fn new(scene: &PropScene) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vector::NEG_Y * GRAVITY as f32, TICK as f32);
        for (pose, shape) in &scene.ground {
            world.insert_collider(ColliderBuilder::new(shape.clone()).position(*pose).friction(FRICTION), None);
        }
        let (mut handles, mut pieces) = (Vec::new(), Vec::new());
        for &(Prop { shape, size, mass, .. }, centre) in &scene.props {
            let (half, mass) = (size as f32 / 2.0, mass as f32);
            // Both turn alike about every axis.
            let (shape, gyration, bounce) = match shape {
                PropShape::Crate => (SharedShape::cuboid(half, half, half), 2.0 / 3.0, 0.1),
                PropShape::Ball => (SharedShape::ball(half), 0.4, 0.7),
            };
            let body = RigidBodyBuilder::dynamic().translation(centre).angular_damping(SPIN_DAMPING).sleeping(true);
            let collider = ColliderBuilder::new(shape.clone()).mass(mass).friction(FRICTION).restitution(bounce);
            handles.push(world.insert(body, collider).0);
            let inverse_tensor = Matrix::IDENTITY * (gyration * mass * half * half).recip();
            let link = Link { inverse_mass: mass.recip(), inverse_tensor, ..Link::default() };
            pieces.push(Piece::new(vec![link], vec![Shell::new(0, shape)]));
        }
        let mut props = Self { world, handles, pieces, is_astir: false };
        props.read();
        props
    }

    pub fn poses(&self) -> impl Iterator<Item = (Vec3, Quat)> + '_ {
        let poses = self.handles.iter().map(|&handle| self.world.bodies[handle].position());
        poses.map(|pose| (from_rapier(pose.translation), Quat::from_array(pose.rotation.to_array())))
    }

    /// Rapier steps once a tick. In between, a prop coasts for these `seconds` since the last.
    pub fn follow(&mut self, seconds: f32) {
        for (piece, &handle) in self.pieces.iter_mut().zip(&self.handles) {
            let link = &mut piece.links[0];
            if link.velocity != Vector::ZERO {
                link.centre = self.world.bodies[handle].translation() + link.velocity * seconds;
                link.pose.translation = link.centre;
                piece.fit_bounds();
            }
        }
    }

    pub fn tick(&mut self) {
        for (piece, &handle) in self.pieces.iter_mut().zip(&self.handles) {
            let [linear, angular] = std::mem::take(&mut piece.links[0].owed);
            if linear != Vector::ZERO {
                self.world.bodies[handle].apply_impulse(linear, true);
                self.world.bodies[handle].apply_torque_impulse(angular, true);
                self.is_astir = true;
            }
        }
        if self.is_astir {
            self.world.step();
            self.read();
            self.is_astir = self.handles.iter().any(|&handle| !self.world.bodies[handle].is_sleeping());
        }
    }

    fn read(&mut self) {
        for (piece, &handle) in self.pieces.iter_mut().zip(&self.handles) {
            let (body, link) = (&self.world.bodies[handle], &mut piece.links[0]);
            let is_as_it_was = link.pose == *body.position() && link.velocity == body.linvel();
            (link.pose, link.centre, link.velocity, link.spin) =
                (*body.position(), body.translation(), body.linvel(), body.angvel());
            if !is_as_it_was {
                piece.fit_bounds();
            }
        }
    }
}

impl Clone for Props {
    /// Rapier's pipelines hold only scratch space, and its world cannot be copied whole.
    fn clone(&self) -> Self {
        let PhysicsWorld {
            gravity, integration_parameters, islands, broad_phase, narrow_phase, bodies, colliders, ..
        } = &self.world;
        let world = PhysicsWorld {
            gravity: *gravity,
            integration_parameters: *integration_parameters,
            islands: islands.clone(),
            broad_phase: broad_phase.clone(),
            narrow_phase: narrow_phase.clone(),
            bodies: bodies.clone(),
            colliders: colliders.clone(),
            ..PhysicsWorld::new()
        };
        Self { world, handles: self.handles.clone(), pieces: self.pieces.clone(), is_astir: self.is_astir }
    }
}
