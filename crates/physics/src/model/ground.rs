//! What can touch: the body's spheres and shafts, and the arena's solids.

use glam::{DVec3, Vec2, Vec3, vec2};
use sinew_model::arena::Terrain;
use sinew_model::body::{Kind, Shape};
use sinew_model::{Arena, Body};

use super::skeleton::Skeleton;

/// A solid that stands on the ground goes on this far below it, so that nothing is pushed out underneath.
const FOOTING: f32 = 100.0;

pub struct Ground {
    pub spheres: Vec<Sphere>,
    /// The parts of capsules between their ends, which only edges and crests can reach. Empty on flat ground.
    pub shafts: Vec<Shaft>,
    pub prisms: Vec<Prism>,
    pub fields: Vec<Field>,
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
}

/// See [`sinew_model::body::Material`].
#[derive(Clone, Copy)]
pub struct Surface {
    pub link: usize,
    pub radius: f32,
    /// Force grows no further beyond this depth, so that a buried body rises instead of being shot out.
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

/// A box or a slope: a convex outline in x and y, drawn out along z.
pub struct Prism {
    pub sides: [Line; 4],
    pub bounds: [Vec3; 2],
    /// Each with its bounds.
    pub edges: Vec<([Vec3; 2], Line)>,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub start: Vec3,
    pub direction: Vec3,
    pub length: f32,
    pub outward: Vec3,
}

pub struct Field {
    pub bounds: [Vec3; 2],
    pub inverse_spacing: Vec2,
    /// How many heights there are along x and along z.
    pub counts: [usize; 2],
    pub heights: Vec<f32>,
    /// The greatest slope along x and along z.
    pub steepest: Vec2,
}

impl Ground {
    pub fn new(body: &Body, skeleton: &Skeleton, arena: &Arena) -> Self {
        let mut ground = Self { spheres: vec![], shafts: vec![], prisms: vec![], fields: vec![] };
        let size = body.size();
        for shape in body.shapes.iter().filter(|shape| skeleton.mounts[shape.bone].link != 0) {
            let mount = skeleton.mounts[shape.bone];
            let (surface, ends) = (
                Surface::new(shape, mount.link, size),
                shape.ends.map(|end| mount.link_from_bone.transform_point3(end).as_vec3()),
            );
            let sphere = |centre| Sphere {
                surface,
                centre,
                floor_normal: shape.floor.normal.as_vec3(),
                floor_height: shape.floor.height as f32,
            };
            ground.spheres.push(sphere(ends[1]));
            if ends[0] != ends[1] {
                ground.spheres.extend((!is_inside_parent(body, shape)).then(|| sphere(ends[0])));
                ground.shafts.extend((!arena.terrain.is_empty()).then_some(Shaft { surface, ends }));
            }
        }
        for piece in &arena.terrain {
            match piece {
                Terrain::Heights { from, spacing, rows } => ground.fields.push(Field::new(*from, *spacing, rows)),
                _ => ground.prisms.extend(piece.solid().map(|(top, base)| Prism::new(top, base))),
            }
        }
        ground
    }
}

/// Whether a creature's bone starts with a sphere that lies within its parent, however the joint turns.
fn is_inside_parent(body: &Body, shape: &Shape) -> bool {
    let (Kind::Creature, Some(parent)) = (body.kind, body.bones[shape.bone].parent) else { return false };
    let (centre, Shape { ends: [from, to], radius, .. }) =
        (body.bones[shape.bone].joint.parent_from_base.translation, &body.shapes[parent]);
    [from, to].iter().any(|end| end.distance(centre) + shape.radius <= radius + 1e-9)
}

impl Surface {
    fn new(Shape { radius, material, .. }: &Shape, link: usize, size: f64) -> Self {
        Self {
            link,
            radius: *radius as f32,
            max_depth: f64::max(2.0 * radius, 0.05 * size) as f32,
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

impl Prism {
    /// `a` and `b` are opposite corners of the top. A slope keeps a thin side at its foot.
    fn new([a, b]: [DVec3; 2], base: f64) -> Self {
        let bottom = base.min(a.y.min(b.y) - 1e-3);
        let (near, far) = if a.x < b.x { (a.as_vec3(), b.as_vec3()) } else { (b.as_vec3(), a.as_vec3()) };
        let bottom = if bottom > 0.0 { bottom as f32 } else { bottom as f32 - FOOTING };
        let corners = [near.truncate(), far.truncate(), vec2(far.x, bottom), vec2(near.x, bottom)];
        let sides = [0, 1, 2, 3].map(|i| {
            let (direction, length) = (corners[(i + 1) % 4] - corners[i]).normalize_and_length();
            let [start, direction, outward] = [corners[i], direction, direction.perp()].map(|it| it.extend(0.0));
            Line { start, direction, length, outward }
        });
        let bounds = [near.min(far).with_y(bottom), near.max(far)];
        let mut edges = Vec::new();
        for (i, side) in sides.iter().enumerate() {
            let ([left, right], along) = (bounds.map(|bound| side.start.with_z(bound.z)), side.direction * side.length);
            edges.extend([
                edge(left, right, side.outward + sides[(i + 3) % 4].outward),
                edge(left, left + along, side.outward.with_z(-1.0)),
                edge(right, right + along, side.outward.with_z(1.0)),
            ]);
        }
        edges.retain(|([_, high], _)| high.y > 0.0);
        Self { sides, bounds, edges }
    }
}

fn edge(start: Vec3, end: Vec3, outward: Vec3) -> ([Vec3; 2], Line) {
    let (direction, length) = (end - start).normalize_and_length();
    ([start.min(end), start.max(end)], Line { start, direction, length, outward })
}

impl Field {
    fn new(from: (f64, f64), spacing: (f64, f64), rows: &[Vec<f64>]) -> Self {
        let heights: Vec<f32> = rows.iter().flatten().map(|&height| height as f32).collect();
        let (counts, top) = ([rows.len(), rows[0].len()], heights.iter().copied().fold(0.0, f32::max));
        let to = (from.0 + spacing.0 * (counts[0] - 1) as f64, from.1 + spacing.1 * (counts[1] - 1) as f64);
        let bounds = [Vec3::new(from.0 as f32, -FOOTING, from.1 as f32), Vec3::new(to.0 as f32, top, to.1 as f32)];
        let inverse_spacing = vec2(spacing.0 as f32, spacing.1 as f32).recip();
        let along_x = heights.iter().zip(&heights[counts[1]..]).map(|(a, b)| (b - a).abs());
        let along_z = heights.chunks(counts[1]).flat_map(|row| row.array_windows().map(|[a, b]| (b - a).abs()));
        let steepest = vec2(along_x.fold(0.0, f32::max), along_z.fold(0.0, f32::max)) * inverse_spacing;
        Self { bounds, inverse_spacing, counts, heights, steepest }
    }
}
