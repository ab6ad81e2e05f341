//! What of a body can touch: its spheres and shafts.

use glam::{DVec3, Vec3};
use sinew_model::Body;
use sinew_model::body::{Kind, Material, Shape};

use super::skeleton::Skeleton;

pub struct Contacts {
    pub spheres: Vec<Sphere>,
    /// The parts of capsules between their ends, which only the edges and crests of terrain can reach.
    pub shafts: Vec<Shaft>,
    /// Spheres that press on each other, each with its centre.
    pub pairs: Vec<[(Surface, Vec3); 2]>,
}

pub struct Sphere {
    pub surface: Surface,
    pub centre: Vec3,
    pub floor_normal: Vec3,
    pub floor_height: f32,
}

pub struct Shaft {
    pub surface: Surface,
    pub ends: [Vec3; 2],
    /// The sphere that each end is in.
    pub spheres: [usize; 2],
    /// Its radius over its length.
    pub stoutness: f32,
}

/// See [`sinew_model::body::Material`].
#[derive(Clone, Copy)]
pub struct Surface {
    pub link: usize,
    pub radius: f32,
    /// A creature's force grows no further beyond this depth, so that a buried one rises instead of being shot out.
    pub max_depth: f32,
    pub stiffness: f32,
    pub is_foundation: bool,
    pub dissipation: f32,
    pub dynamic_friction: f32,
    /// Twice the excess of static over dynamic friction.
    pub stiction: f32,
    pub viscous_friction: f32,
    pub transition_speed: f32,
    pub grip_rate: f32,
}

impl Contacts {
    pub fn new(body: &Body, skeleton: &Skeleton) -> Self {
        let mut contacts = Self { spheres: vec![], shafts: vec![], pairs: vec![] };
        let least_max_depth = if body.kind == Kind::Creature { 0.05 * body.size() } else { f64::INFINITY };
        let mounted = |bone: usize, point: DVec3, radius: f64, material: &Material| {
            let mount = skeleton.mounts[bone];
            let surface = Surface::new(mount.link, radius, least_max_depth.max(2.0 * radius), material);
            (surface, mount.link_from_bone.transform_point3(point).as_vec3())
        };
        let mut spheres_of_shapes: Vec<[usize; 2]> = Vec::new();
        for shape in body.shapes.iter().filter(|shape| skeleton.mounts[shape.bone].link != 0) {
            let [(surface, from), (_, to)] =
                shape.ends.map(|end| mounted(shape.bone, end, shape.radius, &shape.material));
            let (floor_normal, floor_height) = (shape.floor.normal.as_vec3(), shape.floor.height as f32);
            let mut add = |centre| {
                contacts.spheres.push(Sphere { surface, centre, floor_normal, floor_height });
                contacts.spheres.len() - 1
            };
            let mut spheres = [add(to); 2];
            if from != to {
                let around = parents_end_around(body, shape);
                spheres[0] = around.map_or_else(|| add(from), |(parent, end)| spheres_of_shapes[parent][end]);
                let shaft = Shaft { surface, ends: [from, to], spheres, stoutness: surface.radius / from.distance(to) };
                contacts.shafts.push(shaft);
            }
            spheres_of_shapes.push(spheres);
        }
        contacts.pairs.extend(body.sphere_pairs.iter().map(|pair| {
            [0, 1].map(|side| mounted(pair.centres[side].0, pair.centres[side].1, pair.radii[side], &pair.material))
        }));
        contacts
    }
}

/// The parent of a creature's bone, and the end of it that the bone's first sphere lies within however the joint turns.
fn parents_end_around(body: &Body, shape: &Shape) -> Option<(usize, usize)> {
    let parent = body.bones[shape.bone].parent.filter(|_| body.kind == Kind::Creature)?;
    let (centre, Shape { ends, radius, .. }) =
        (body.bones[shape.bone].joint.parent_from_base.translation, &body.shapes[parent]);
    Some((parent, ends.iter().position(|end| end.distance(centre) + shape.radius <= radius + 1e-9)?))
}

impl Surface {
    fn new(link: usize, radius: f64, max_depth: f64, material: &Material) -> Self {
        Self {
            link,
            radius: radius as f32,
            max_depth: max_depth as f32,
            stiffness: material.stiffness as f32,
            is_foundation: material.is_foundation,
            dissipation: (if material.is_foundation { 1.0 } else { 1.5 } * material.dissipation) as f32,
            dynamic_friction: material.dynamic_friction as f32,
            stiction: (2.0 * (material.static_friction - material.dynamic_friction)) as f32,
            viscous_friction: material.viscous_friction as f32,
            transition_speed: material.transition_speed as f32,
            grip_rate: material.grip_rate as f32,
        }
    }
}
