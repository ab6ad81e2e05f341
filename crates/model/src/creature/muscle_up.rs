//! Gives a joint the muscles that it needs: an opposed pair for each way that it swings.

use super::{Bone, Joint, Muscle};

impl Bone {
    /// Muscles that turn this bone's joint either way with `torque`, at rest. A ball's twist gets none.
    pub fn muscle_pairs(&self, torque: f64) -> Vec<Muscle> {
        let (Some(parent), Some(joint)) = (&self.parent, self.joint) else { return Vec::new() };
        let [swing, side_swing, along] = self.ball_axes();
        let axes = match joint {
            Joint::Fixed => vec![],
            Joint::Hinge { axis, .. } => vec![(axis.normalize(), ["flexor", "extensor"])],
            Joint::Ball { .. } => vec![(swing, ["flexor", "extensor"]), (side_swing, ["abductor", "adductor"])],
        };
        let arm = 1.3 * self.radius;
        let mut muscles = Vec::new();
        for (axis, roles) in axes {
            let side = axis.cross(along).normalize_or(swing);
            let lead = side.cross(axis) * 0.8 * arm;
            for (role, offset) in roles.into_iter().zip([side * arm, -side * arm]) {
                let path = vec![
                    (parent.clone(), self.from + offset - lead),
                    (self.name.clone(), self.from + offset + lead),
                    (self.name.clone(), self.from.lerp(self.to, 0.85) + offset * 0.7),
                ];
                muscles.push(Muscle { name: format!("{}_{role}", self.name), strength: torque / arm, path });
            }
        }
        muscles
    }
}
