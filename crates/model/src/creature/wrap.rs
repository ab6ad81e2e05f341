//! How a drawn muscle passes the joints on its way without ever cutting through one.

use glam::DVec3;

use crate::Body;
use crate::muscle::Crossing;

/// The moment arm never falls below this share of its value at rest.
const PULLEY_SHARE: f64 = 0.5;

/// Every joint axis between two points `(bone, place in the world)` of a body at rest.
/// `origins` are where the bones' joints are.
pub fn crossings(body: &Body, origins: &[DVec3], ends: [(usize, DVec3); 2]) -> Vec<Crossing> {
    let mut found = Vec::new();
    let [mut held, mut moved] = ends;
    while held.0 != moved.0 {
        // Parents come first, so the later bone cannot be the one that both hang from.
        if held.0 > moved.0 {
            (held, moved) = (moved, held);
        }
        let (bone, centre) = (&body.bones[moved.0], origins[moved.0]);
        for axis in &bone.joint.turns {
            let coordinate = axis.amount.coordinate.expect("a creature's axes all have coordinates");
            found.extend(crossing(coordinate, axis.direction, held.1 - centre, moved.1 - centre));
        }
        moved.0 = bone.parent.expect("only the first bone has no parent");
    }
    found
}

/// `None` if the line has no leverage about the axis.
fn crossing(coordinate: usize, axis: DVec3, held: DVec3, moved: DVec3) -> Option<Crossing> {
    let mean = held.length_squared() + moved.length_squared() - 2.0 * held.dot(axis) * moved.dot(axis);
    let cos = 2.0 * held.dot(moved.reject_from_normalized(axis));
    let sin = 2.0 * held.dot(axis.cross(moved));
    let length = held.distance(moved);
    let rest_slope = -sin / (2.0 * length);
    if length < 1e-6 || rest_slope.abs() < 5e-3 * held.length().min(moved.length()).max(1e-3) {
        return None;
    }
    // With L² = mean - swing · cos(t) and t = q - phase, dL/dq = swing · sin(t) / 2L. That equals the
    // pulley's slope where (swing · cos t)² - 4 slope² (swing · cos t) + 4 slope² mean - swing² = 0.
    let slope = PULLEY_SHARE * rest_slope;
    let (swing, phase, s2) = (libm::hypot(cos, sin), libm::atan2(sin, cos), slope * slope);
    let root = (4.0 * s2 * (s2 - mean) + swing * swing).max(0.0).sqrt();
    let [a, b] =
        [root, -root].map(|root| phase + libm::acos(((2.0 * s2 + root) / swing).clamp(-1.0, 1.0)).copysign(slope));
    Some(Crossing { coordinate, mean, cos, sin, straight: [a.min(b), a.max(b)], slope })
}
