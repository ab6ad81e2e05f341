//! Where spheres and shafts touch height fields.

use fearless_simd::Simd;

use super::contact::{Touch, press};
use super::state::Batch;
use crate::Model;
use crate::model::ground::Field;
use crate::vector::{Real, Vector};

/// Far more than a height's rounding, in metres.
const MARGIN: f32 = 1e-3;

#[inline(always)]
pub fn press_on_fields<S: Simd>(batch: &mut Batch<S>, model: &Model) {
    let (ground, origin) = (&model.ground, batch.origin);
    for field in &ground.fields {
        // Looking heights up is slow, so only those spheres do that are below the steepest rise from under the root.
        let [low, high] = field.bounds;
        let nearest = Vector::new(origin.x.clamp(low.x, high.x), origin.y, origin.z.clamp(low.z, high.z));
        let (clearance, secant) = (origin.y - field.under(nearest).0, field.steepest.extend(1.0).length());
        // A shaft meets a crest with the sphere at its middle.
        let ends = ground.spheres.iter().map(|sphere| (&sphere.surface, sphere.centre));
        let middles = ground.shafts.iter().map(|shaft| (&shaft.surface, shaft.ends[0].midpoint(shaft.ends[1])));
        for ((surface, local), grip) in ends.chain(middles).zip(&mut batch.grips) {
            let link = &mut batch.links[surface.link];
            let centre = link.place(local);
            let point = centre + origin;
            let rise = centre.x.abs().mul_add(field.steepest.x, centre.z.abs() * field.steepest.y);
            let is_near = (clearance + centre.y - rise).below(surface.radius * secant + MARGIN)
                & (point.x.above(low.x) & point.x.below(high.x))
                & (point.z.above(low.z) & point.z.below(high.z));
            if is_near.any() {
                // From the plane that is tangent to the surface straight under it.
                let (height, upward) = field.under(point);
                let normal = upward * upward.length().recip();
                let depth = is_near.select(-((point.y - height) * normal.y) + surface.radius, 0.0);
                press(link, grip, surface, Touch { centre, normal, depth }, model.dt);
            }
        }
    }
}

impl Field {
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
