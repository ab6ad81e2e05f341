//! Where a height field is a wall: at a raised border, and along the crests of one that is steep.
//!
//! The plane under a sphere knows nothing of either. It would throw the sphere up at a border, and let it through a
//! thin crest. So each line of the grid is also a fence, as high as the field is there. Few spheres are ever near
//! one, and they are taken one at a time.

use glam::{FloatExt, Vec3};

use crate::ground::HeightField;

#[derive(Clone, Copy, Default)]
pub struct Wall {
    pub normal: Vec3,
    pub depth: f32,
    /// The sphere's centre is beyond it, so what is under that does not count.
    pub is_crossed: bool,
}

impl HeightField {
    /// The one that a sphere is deepest in, having come `from` a place that was clear.
    pub fn wall(&self, from: Vec3, centre: Vec3, radius: f32) -> Wall {
        let mut deepest = Wall::default();
        for axis in 0..2 {
            let (across, last) = (2 * axis, self.counts[axis] - 1);
            let line = |place: f32| (place - self.bounds[0][across]) * self.inverse_spacing[axis];
            let [near, far] = [from[across].min(centre[across]) - radius, from[across].max(centre[across]) + radius];
            let lines = line(near).ceil().max(0.0) as usize..(line(far).floor() + 1.0).min(last as f32 + 1.0) as usize;
            for line in lines.filter(|&line| self.is_steep || line == 0 || line == last) {
                let wall = self.fence(axis, line, [from, centre], radius);
                deepest = wall.filter(|wall| wall.depth > deepest.depth).unwrap_or(deepest);
            }
        }
        deepest
    }

    /// Of a line across x, or across z if `axis` is 1.
    fn fence(&self, axis: usize, line: usize, [from, centre]: [Vec3; 2], radius: f32) -> Option<Wall> {
        let ([low, high], (across, along)) = (self.bounds, (2 * axis, 2 - 2 * axis));
        let mut nearest = centre.clamp(low, high);
        nearest[across] = low[across] + line as f32 / self.inverse_spacing[axis];
        let place = (nearest[along] - low[along]) * self.inverse_spacing[1 - axis];
        let (post, strides) = ((place as usize).min(self.counts[1 - axis] - 2), [self.counts[1], 1]);
        let [a, b] = [post, post + 1].map(|post| self.heights[line * strides[axis] + post * strides[1 - axis]]);
        let height = a.lerp(b, place - post as f32);
        let is_below = centre.y < height;
        // What has sunk in from above is pressed back up.
        if height <= 0.0 || (is_below && from.y >= height) {
            return None;
        }
        let back = Vec3::AXES[across] * (from[across] - nearest[across]).signum();
        let gap = (centre - nearest).dot(back);
        if is_below && gap <= 0.0 && nearest[along] == centre[along] {
            return Some(Wall { normal: back, depth: radius - gap, is_crossed: true });
        }
        let (normal, distance) = (centre - nearest.with_y(centre.y.min(height))).normalize_and_length();
        (distance > 0.0).then_some(Wall { normal, depth: radius - distance, is_crossed: false })
    }
}
