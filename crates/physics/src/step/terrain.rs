//! Where spheres and shafts touch boxes, slopes and height fields.

use fearless_simd::Simd;
use glam::Vec3;

use super::contact::{Touch, press};
use super::state::Batch;
use crate::Model;
use crate::model::ground::{Edge, Field, Prism};
use crate::vector::{Mask, Real, Vector};

/// An axis-aligned box in the world, for each lane.
struct Bounds<S: Simd>(Vector<S>, Vector<S>);

impl<S: Simd> Bounds<S> {
    #[inline(always)]
    fn around(centre: Vector<S>, radius: f32) -> Self {
        let reach = Vector::splat(centre.x.simd(), Vec3::splat(radius));
        Self(centre - reach, centre + reach)
    }

    #[inline(always)]
    fn join(&self, other: &Self) -> Self {
        let (Self(a, b), Self(c, d)) = (self, other);
        Self(
            Vector::new(a.x.min(c.x), a.y.min(c.y), a.z.min(c.z)),
            Vector::new(b.x.max(d.x), b.y.max(d.y), b.z.max(d.z)),
        )
    }

    #[inline(always)]
    fn meets(&self, [low, high]: &[Vec3; 2]) -> Mask<S> {
        let Self(a, b) = self;
        a.x.below(high.x)
            & b.x.above(low.x)
            & a.y.below(high.y)
            & b.y.above(low.y)
            & a.z.below(high.z)
            & b.z.above(low.z)
    }
}

#[inline(always)]
pub fn press_on_solids<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (ground, origin) = (&model.ground, batch.origin);
    let mut whole = Bounds(origin, origin);
    for sphere in &ground.spheres {
        whole = whole.join(&Bounds::around(
            batch.links[sphere.surface.link].place(sphere.centre) + origin,
            sphere.surface.radius,
        ));
    }
    let (sphere_grips, shaft_grips) = batch.grips.split_at_mut(ground.spheres.len());

    for prism in &ground.prisms {
        if !whole.meets(&prism.bounds).any() {
            continue;
        }
        for (sphere, grip) in ground.spheres.iter().zip(&mut *sphere_grips) {
            let (link, radius) = (&mut batch.links[sphere.surface.link], sphere.surface.radius);
            let centre = link.place(sphere.centre);
            let is_near = Bounds::around(centre + origin, radius).meets(&prism.bounds);
            if is_near.any() {
                let (distance, normal) = prism.distance(centre + origin);
                press(
                    link,
                    grip,
                    &sphere.surface,
                    Touch { centre, normal, depth: is_near.select(-distance + radius, 0.0) },
                    model.dt,
                );
            }
        }
        for (shaft, grip) in ground.shafts.iter().zip(&mut *shaft_grips) {
            let (link, radius) = (&mut batch.links[shaft.surface.link], shaft.surface.radius);
            let (from, to) = (link.place(shaft.ends[0]), link.place(shaft.ends[1]));
            let bounds = Bounds::around(from + origin, radius).join(&Bounds::around(to + origin, radius));
            if !bounds.meets(&prism.bounds).any() {
                continue;
            }
            for edge in &prism.edges {
                let is_near = bounds.meets(&edge.bounds);
                if is_near.any() {
                    let touch = edge.touch(from, to - from, radius, origin);
                    press(
                        link,
                        grip,
                        &shaft.surface,
                        Touch { depth: is_near.select(touch.depth, 0.0), ..touch },
                        model.dt,
                    );
                }
            }
        }
    }

    for field in &ground.fields {
        let is_near = whole.meets(&field.bounds);
        if !is_near.any() {
            continue;
        }
        // A shaft meets a crest with the sphere at its middle.
        let ends = ground.spheres.iter().map(|sphere| (&sphere.surface, sphere.centre));
        let middles = ground.shafts.iter().map(|shaft| (&shaft.surface, shaft.ends[0].midpoint(shaft.ends[1])));
        for ((surface, local), grip) in ends.chain(middles).zip(&mut batch.grips) {
            let link = &mut batch.links[surface.link];
            let centre = link.place(local);
            let (distance, normal) = field.distance(centre + origin);
            press(
                link,
                grip,
                surface,
                Touch { centre, normal, depth: is_near.select(-distance + surface.radius, 0.0) },
                model.dt,
            );
        }
    }
}

impl Prism {
    /// The distance from the surface, negative inside, and the way out.
    #[inline(always)]
    fn distance<S: Simd>(&self, point: Vector<S>) -> (Real<S>, Vector<S>) {
        let (simd, zero) = (point.x.simd(), point.x.all(0.0));
        // From inside, the way out is through the nearest face. From outside, away from the nearest point.
        let (left, right) = (-point.z + self.bounds[0].z, point.z - self.bounds[1].z);
        let (beside, sideways) = (left.max(right), left.above(right).select(-1.0, 1.0));
        let (mut over_outline, mut face) = (zero.all(f32::MIN), Vector::splat(simd, Vec3::Y));
        let (mut nearest, mut away) = (zero.all(f32::MAX), face);
        for side in &self.sides {
            let offset = Vector::new(point.x - side.start.x, point.y - side.start.y, zero);
            let (direction, normal) =
                (Vector::splat(simd, side.direction.extend(0.0)), Vector::splat(simd, side.normal.extend(0.0)));
            let (over, along) = (offset.dot(normal), offset.dot(direction));
            (face, over_outline) = (Vector::select(over.above(over_outline), normal, face), over.max(over_outline));
            let gap = direction.mul_add(along - along.clamp(0.0, side.length), normal * over);
            let squared = gap.dot(gap);
            (away, nearest) = (Vector::select(squared.below(nearest), gap, away), squared.min(nearest));
        }
        let is_off_outline = over_outline.above(0.0);
        let gap = Vector::new(
            is_off_outline.select(away.x, 0.0),
            is_off_outline.select(away.y, 0.0),
            beside.max(0.0) * sideways,
        );
        let outside = gap.length();
        let face = Vector::select(beside.above(over_outline), Vector::new(zero, zero, sideways), face);
        let is_outside = outside.above(1e-9);
        (is_outside.select(outside, over_outline.max(beside)), Vector::select(is_outside, gap * outside.recip(), face))
    }
}

impl Edge {
    /// At the nearest points of the edge and a shaft's axis. The shaft's ends are left to their spheres.
    #[inline(always)]
    fn touch<S: Simd>(&self, from: Vector<S>, shaft: Vector<S>, radius: f32, origin: Vector<S>) -> Touch<S> {
        let simd = from.x.simd();
        let (direction, offset) =
            (Vector::splat(simd, self.direction), from + origin - Vector::splat(simd, self.start));
        let across = shaft.across(direction);
        let on_line = -offset.dot(across) / across.dot(across).max(1e-12);
        let on_edge = shaft.mul_add(on_line.clamp(0.0, 1.0), offset).dot(direction).clamp(0.0, self.length);
        let offset = direction.mul_add(-on_edge, offset);
        let on_shaft = -offset.dot(shaft) / shaft.dot(shaft);
        let gap = shaft.mul_add(on_shaft, offset);
        let distance = gap.length().max(1e-9);
        let is_valid =
            on_shaft.above(0.0) & on_shaft.below(1.0) & gap.dot(Vector::splat(simd, self.outward)).above(0.0);
        Touch {
            centre: shaft.mul_add(on_shaft, from),
            normal: gap * distance.recip(),
            depth: is_valid.select(-distance + radius, 0.0),
        }
    }
}

impl Field {
    /// From the plane that is tangent to the bilinear surface straight under the point.
    #[inline(always)]
    fn distance<S: Simd>(&self, point: Vector<S>) -> (Real<S>, Vector<S>) {
        let [low, high] = self.bounds;
        let (mut x, mut z) = ((point.x - low.x) * self.inverse_spacing.x, (point.z - low.z) * self.inverse_spacing.y);
        let mut corners = [x; 4];
        for lane in 0..Real::<S>::WIDTH {
            let (row, column) = (
                (x.lanes()[lane] as usize).min(self.counts[0] - 2),
                (z.lanes()[lane] as usize).min(self.counts[1] - 2),
            );
            x.lanes()[lane] -= row as f32;
            z.lanes()[lane] -= column as f32;
            for (corner, step) in corners.iter_mut().zip([0, 1, self.counts[1], self.counts[1] + 1]) {
                corner.lanes()[lane] = self.heights[row * self.counts[1] + column + step];
            }
        }
        let [a, b, c, d] = corners;
        let (near, far) = ((b - a).mul_add(z, a), (d - c).mul_add(z, c));
        let rise_z = ((d - c) - (b - a)).mul_add(x, b - a);
        let upward = Vector::new((near - far) * self.inverse_spacing.x, x.all(1.0), rise_z * -self.inverse_spacing.y);
        let normal = upward * upward.length().recip();
        let is_over = point.x.above(low.x) & point.x.below(high.x) & point.z.above(low.z) & point.z.below(high.z);
        (is_over.select((point.y - (far - near).mul_add(x, near)) * normal.y, f32::MAX), normal)
    }
}
