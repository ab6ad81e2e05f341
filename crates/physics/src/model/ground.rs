//! What can touch: the body's spheres and shafts, and the arena's solids.

use glam::{DVec3, Vec2, Vec3, vec2};
use sinew_model::arena::Terrain;
use sinew_model::body::{Kind, Material, Shape};
use sinew_model::{Arena, Body};

use super::skeleton::Skeleton;

/// A solid that stands on the ground goes on this far below it, so that nothing is pushed out underneath.
const FOOTING: f32 = 100.0;
/// Heights that rise faster than this may make a crest that is too thin to be felt from under a sphere.
const WALL_SLOPE: f32 = 1.5;

pub struct Ground {
    pub spheres: Vec<Sphere>,
    /// The parts of capsules between their ends, which only edges and crests can reach. Empty on flat ground.
    pub shafts: Vec<Shaft>,
    /// Spheres that press on each other, each with its centre.
    pub pairs: Vec<[(Surface, Vec3); 2]>,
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
    /// Whether its crests are walls, and not only its borders.
    pub is_steep: bool,
    /// The least and the greatest x and z between which it has no wall.
    pub open: [Vec2; 2],
}

impl Ground {
    pub fn new(body: &Body, skeleton: &Skeleton, arena: &Arena) -> Self {
        let mut ground = Self { spheres: vec![], shafts: vec![], pairs: vec![], prisms: vec![], fields: vec![] };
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
                ground.spheres.push(Sphere { surface, centre, floor_normal, floor_height });
                ground.spheres.len() - 1
            };
            let mut spheres = [add(to); 2];
            if from != to {
                let around = parents_end_around(body, shape);
                spheres[0] = around.map_or_else(|| add(from), |(parent, end)| spheres_of_shapes[parent][end]);
                let shaft = Shaft { surface, ends: [from, to], spheres, stoutness: surface.radius / from.distance(to) };
                ground.shafts.extend((!arena.terrain.is_empty()).then_some(shaft));
            }
            spheres_of_shapes.push(spheres);
        }
        ground.pairs.extend(body.sphere_pairs.iter().map(|pair| {
            [0, 1].map(|side| mounted(pair.centres[side].0, pair.centres[side].1, pair.radii[side], &pair.material))
        }));
        for piece in &arena.terrain {
            match piece {
                Terrain::Heights { from, spacing, rows } => ground.fields.push(Field::new(*from, *spacing, rows)),
                _ => ground.prisms.extend(piece.solid().map(|(top, base)| Prism::new(top, base))),
            }
        }
        ground
    }

    pub fn has_terrain(&self) -> bool {
        !(self.prisms.is_empty() && self.fields.is_empty())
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
        let is_steep = steepest.max_element() > WALL_SLOPE;
        let is_raised = |axis: usize, line: usize| {
            let mut border =
                heights.iter().enumerate().filter(|(at, _)| [at / counts[1], at % counts[1]][axis] == line);
            border.any(|(_, &height)| height > 0.0)
        };
        let open = [(0, -1.0), (1, 1.0)].map(|(end, outward)| {
            Vec2::from([0, 1].map(|axis| match is_raised(axis, end * (counts[axis] - 1)) {
                _ if is_steep => -outward * f32::INFINITY,
                true => bounds[end][2 * axis],
                false => outward * f32::INFINITY,
            }))
        });
        Self { bounds, inverse_spacing, counts, heights, steepest, is_steep, open }
    }
}
