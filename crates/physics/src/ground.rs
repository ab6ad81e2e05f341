//! An arena's terrain, compiled into the solids that stepping reads. It knows nothing of any body.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, vec2};
use sinew_model::arena::{Relief, Terrain};

/// A solid that stands on the ground goes on this far below it, so that nothing is pushed out underneath.
const FOOTING: f32 = 100.0;
/// Heights that rise faster than this may make a crest that is too thin to be felt from under a sphere.
const WALL_SLOPE: f32 = 1.5;

/// The level floor, and what stands on it.
pub struct Ground {
    pub(crate) prisms: Vec<Prism>,
    pub(crate) height_fields: Vec<HeightField>,
    relief: Relief,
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

pub struct HeightField {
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
    pub fn new(terrain: &[Terrain]) -> Arc<Self> {
        let mut ground = Self { prisms: vec![], height_fields: vec![], relief: Relief::new(terrain) };
        for piece in terrain {
            match piece {
                Terrain::Heights { from, spacing, rows } => {
                    ground.height_fields.push(HeightField::new(*from, *spacing, rows))
                }
                _ => ground.prisms.extend(piece.solid().map(|(top, base)| Prism::new(top, base))),
            }
        }
        Arc::new(ground)
    }

    pub fn level() -> Arc<Self> {
        Self::new(&[])
    }

    pub fn has_terrain(&self) -> bool {
        !(self.prisms.is_empty() && self.height_fields.is_empty())
    }

    /// The height of the highest ground that is not a roof over this point.
    pub fn height_under(&self, point: DVec3) -> f64 {
        self.relief.ground_under(point)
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

impl HeightField {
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
