//! Where a foot is in a pose, how it lies on the ground, and how to put it elsewhere.

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use crate::human::Leg;
use crate::{Arena, Body, Pose};

/// How far a foot's spheres sink under a standing body, in metres.
pub const SINKING: f64 = 0.015;

#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: DVec3,
    /// The lowest points of its hindmost and foremost spheres.
    pub heel: DVec3,
    pub toe: DVec3,
}

impl Foot {
    pub fn of(body: &Body, rest: &Pose, pose: &Pose, leg: &Leg) -> Self {
        let spheres = rest.spheres().zip(pose.spheres()).filter(|((bone, ..), _)| leg.foot.contains(bone));
        let mut soles: Vec<_> =
            spheres.map(|((_, at_rest, _), (_, now, radius))| (at_rest.x, now - DVec3::Y * radius)).collect();
        soles.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            ankle: pose.joint_centre(body.coordinates[leg.ankle].bone),
            heel: soles[0].1,
            toe: soles[soles.len() - 1].1,
        }
    }

    /// The heights of its heel and toe above the ground.
    pub fn clearances(&self, arena: &Arena) -> [f64; 2] {
        [self.heel, self.toe].map(|sole| sole.y - arena.ground_at((sole.x, sole.z)))
    }

    pub fn clearance(&self, arena: &Arena) -> f64 {
        let [heel, toe] = self.clearances(arena);
        heel.min(toe)
    }

    pub fn length(&self) -> f64 {
        self.heel.distance(self.toe)
    }
}

/// Puts an ankle at an x and y, by Newton's method on the hip and a bent knee.
pub fn reach(body: &Body, row: &mut [f64], leg: &Leg, goal: DVec2) {
    for _ in 0..6 {
        row[leg.knee] = row[leg.knee].clamp(-2.0, -0.1);
        let pose = body.pose(row.to_vec());
        let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|it| pose.joint_centre(body.coordinates[it].bone));
        let swing = |pivot: DVec3| (ankle - pivot).xy().perp();
        let change = (DMat2::from_cols(swing(hip), swing(knee)).inverse() * (goal - ankle.xy())).clamp_length_max(0.3);
        let bent = (row[leg.knee] + change.y).clamp(-2.0, -0.1);
        // Where the knee can straighten no more, the hip alone points the leg.
        let rest = goal - ankle.xy() - swing(knee) * (bent - row[leg.knee]);
        (row[leg.hip], row[leg.knee]) = (row[leg.hip] + rest.dot(swing(hip)) / swing(hip).length_squared(), bent);
    }
}
