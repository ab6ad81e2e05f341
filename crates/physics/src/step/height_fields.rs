//! Where spheres and shafts touch height fields.

use fearless_simd::Simd;
use glam::{Vec2, Vec3Swizzles};

use super::contact::{Touch, press};
use super::proxy::{Proxy, between};
use super::state::Batch;
use crate::Model;
use crate::ground::{Ground, HeightField};
use crate::model::contact::Shaft;
use crate::vector::{Mask, Real, Vector};

/// Far more than a height's rounding, in metres.
const MARGIN: f32 = 1e-3;
/// A wall is looked for until a sphere is this far beyond it, or as deep as it can press.
const DEEPEST: f32 = 0.5;

#[inline(always)]
pub fn press_on_fields<S: Simd>(batch: &mut Batch<S>, model: &Model, ground: &Ground) {
    let (contacts, origin) = (&model.contacts, batch.origin);
    for field in &ground.height_fields {
        // Looking heights up is slow, so only those spheres do that are below the steepest rise from under the root.
        let [low, high] = field.bounds;
        let nearest = Vector::new(origin.x.clamp(low.x, high.x), origin.y, origin.z.clamp(low.z, high.z));
        let (clearance, secant) = (origin.y - field.under(nearest).0, field.steepest.extend(1.0).length());
        // A shaft meets a crest with the sphere at its middle.
        let ends = contacts.spheres.iter().map(|sphere| (&sphere.surface, sphere.centre, None));
        let middles = contacts.shafts.iter().map(|it| (&it.surface, it.ends[0].midpoint(it.ends[1]), Some(it)));
        for (index, ((surface, local, shaft), grip)) in ends.chain(middles).zip(&mut batch.grips).enumerate() {
            let link = &mut batch.links[surface.link];
            let centre = link.place(local);
            let point = centre + origin;
            let rise = centre.x.abs().mul_add(field.steepest.x, centre.z.abs() * field.steepest.y);
            let mut is_near = (clearance + centre.y - rise).below(surface.radius * secant + MARGIN)
                & is_within(point, [low.xz(), high.xz()], 0.0);
            let (proxies, reach) = (&mut batch.proxies[..], surface.radius + surface.max_depth.min(DEEPEST));
            let is_by_wall = !is_within(point, field.open, -reach)
                & is_within(point, [low.xz(), high.xz()], reach)
                & point.y.below(high.y + surface.radius);
            if is_by_wall.any() {
                let from = match shaft {
                    Some(shaft) => {
                        let ends = [proxies[shaft.spheres[0]].last_clear(), proxies[shaft.spheres[1]].last_clear()];
                        between(ends, point.x.all(0.5)) + proxies[index].last_lift
                    }
                    None => proxies[index].last_clear(),
                };
                let (touch, is_crossed) = field.walls(is_by_wall, [from, point], centre, surface.radius);
                let answered = lift(proxies, index, shaft, &touch);
                press(link, grip, surface, touch, Some(answered), model.dt);
                is_near = is_near & !is_crossed;
            }
            if is_near.any() {
                // From the plane that is tangent to the surface straight under it.
                let (height, upward) = field.under(point);
                let normal = upward * upward.length().recip();
                let depth = is_near.select(-((point.y - height) * normal.y) + surface.radius, 0.0);
                let touch = Touch { centre, normal, depth };
                let answered = lift(proxies, index, shaft, &touch);
                press(link, grip, surface, touch, Some(answered), model.dt);
            }
        }
    }
}

/// Whether its x and z are between two corners, with a margin around them.
#[inline(always)]
fn is_within<S: Simd>(point: Vector<S>, [low, high]: [Vec2; 2], margin: f32) -> Mask<S> {
    (point.x.above(low.x - margin) & point.x.below(high.x + margin))
        & (point.z.above(low.y - margin) & point.z.below(high.y + margin))
}

/// Returns how much of the depth was answered already.
#[inline(always)]
fn lift<S: Simd>(proxies: &mut [Proxy<S>], index: usize, shaft: Option<&Shaft>, touch: &Touch<S>) -> Real<S> {
    match shaft {
        Some(shaft) => {
            let ends = [proxies[shaft.spheres[0]].lift, proxies[shaft.spheres[1]].lift];
            proxies[index].lift_shaft(shaft, ends, touch.depth.all(0.5), touch)
        }
        None => proxies[index].lift_sphere(touch),
    }
}

impl HeightField {
    /// In each of some worlds, the [`wall`](Self::wall) that a sphere is deepest in, and whether it has crossed that.
    #[inline(always)]
    fn walls<S: Simd>(
        &self,
        worlds: Mask<S>,
        way: [Vector<S>; 2],
        centre: Vector<S>,
        radius: f32,
    ) -> (Touch<S>, Mask<S>) {
        let zero = centre.x.all(0.0);
        let (mut touch, mut crossed) = (Touch { centre, normal: Vector::new(zero, zero, zero), depth: zero }, zero);
        for lane in worlds.true_lanes() {
            let [from, to] = [way[0].lane(lane), way[1].lane(lane)];
            let wall = self.wall(if from.is_nan() { to } else { from }, to, radius);
            touch.normal.set_lane(lane, wall.normal);
            (touch.depth.lanes()[lane], crossed.lanes()[lane]) = (wall.depth, f32::from(wall.is_crossed));
        }
        (touch, crossed.above(0.0))
    }

    /// The height of the bilinear surface, and a normal whose y is 1.
    #[inline(always)]
    fn under<S: Simd>(&self, point: Vector<S>) -> (Real<S>, Vector<S>) {
        let (low, [rows, columns]) = (self.bounds[0], self.counts);
        let (x, z) = ((point.x - low.x) * self.inverse_spacing.x, (point.z - low.z) * self.inverse_spacing.y);
        let (row, column) = (x.clamp(0.0, (rows - 2) as f32).floor(), z.clamp(0.0, (columns - 2) as f32).floor());
        let (x, z, first) = (x - row, z - column, row.mul_add(columns as f32, column));
        let [a, b, c, d] = first.look_up(&self.heights, [0, 1, columns, columns + 1]);
        let (near, far) = ((b - a).mul_add(z, a), (d - c).mul_add(z, c));
        let rise_z = ((d - c) - (b - a)).mul_add(x, b - a);
        let upward = Vector::new((near - far) * self.inverse_spacing.x, x.all(1.0), rise_z * -self.inverse_spacing.y);
        ((far - near).mul_add(x, near), upward)
    }
}
