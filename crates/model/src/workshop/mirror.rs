//! Left and right. Twins are found from the geometry, so any creature from any file has them.

use glam::{DVec3, dvec3};

use super::Edit;
use crate::Creature;
use crate::creature::{Anchor, Joint, Muscle};

/// In metres. Files round their numbers.
const TOLERANCE: f64 = 1e-3;

impl Creature {
    /// The z of the plane between left and right, which passes through the root.
    pub fn midline(&self) -> f64 {
        self.bones.iter().find(|bone| bone.parent.is_none()).map_or(0.0, |root| root.from.z.midpoint(root.to.z))
    }

    fn reflect(&self, point: DVec3) -> DVec3 {
        point.with_z(2.0 * self.midline() - point.z)
    }

    fn is_reflection(&self, a: DVec3, b: DVec3) -> bool {
        (a.truncate().distance(b.truncate()) < TOLERANCE) && (self.reflect(a).z - b.z).abs() < TOLERANCE
    }

    /// A bone on the midline, or across it, is its own twin.
    pub fn twin_bone(&self, name: &str) -> Option<&String> {
        let bone = self.bone(name)?;
        if self.is_reflection(bone.from, bone.to)
            || (self.is_reflection(bone.from, bone.from) && self.is_reflection(bone.to, bone.to))
        {
            return Some(&bone.name);
        }
        self.bones
            .iter()
            .find(|other| self.is_reflection(bone.from, other.from) && self.is_reflection(bone.to, other.to))
            .map(|twin| &twin.name)
    }

    pub fn twin_muscle(&self, muscle: &Muscle) -> Option<&Muscle> {
        let mut others = self.muscles.iter().filter(|other| other.path.len() == muscle.path.len());
        others.find(|other| muscle.path.iter().zip(&other.path).all(|(a, b)| self.is_reflection(a.1, b.1)))
    }

    /// The same edit on the other side, unless it has no other side or is its own image.
    pub(super) fn mirror_image(&self, edit: &Edit) -> Option<Edit> {
        let other_bone = |name: &String| self.twin_bone(name).filter(|&twin| twin != name).cloned();
        let other_muscle = |name: &String| {
            let twin = self.twin_muscle(self.muscle(name)?)?;
            (twin.name != *name).then(|| twin.name.clone())
        };
        let anchor = |(bone, point): &Anchor| Some((self.twin_bone(bone)?.clone(), self.reflect(*point)));
        let other_ends = |[a, b]: &[Anchor; 2]| {
            let is_own_image =
                self.is_reflection(a.1, b.1) || (self.is_reflection(a.1, a.1) && self.is_reflection(b.1, b.1));
            Some([anchor(a)?, anchor(b)?]).filter(|_| !is_own_image)
        };
        Some(match edit {
            Edit::Rename(_) => return None,
            Edit::Pull { from, to, .. } if self.is_reflection(*from, *from) && self.is_reflection(*to, *to) => {
                return None;
            }
            Edit::Pull { parent, from, to } => {
                Edit::Pull { parent: self.twin_bone(parent)?.clone(), from: self.reflect(*from), to: self.reflect(*to) }
            }
            Edit::MoveEnd { bone, end, to } => {
                Edit::MoveEnd { bone: other_bone(bone)?, end: *end, to: self.reflect(*to) }
            }
            Edit::SetRadius { bone, radius } => Edit::SetRadius { bone: other_bone(bone)?, radius: *radius },
            Edit::SetColour { bone, colour } => Edit::SetColour { bone: other_bone(bone)?, colour: *colour },
            // An axis is a pseudovector: the twin bends alike if x and y change sign, and z does not.
            Edit::SetJoint { bone, joint: Joint::Hinge { axis, range } } => Edit::SetJoint {
                bone: other_bone(bone)?,
                joint: Joint::Hinge { axis: *axis * dvec3(-1.0, -1.0, 1.0) + 0.0, range: *range },
            },
            Edit::SetJoint { bone, joint } => Edit::SetJoint { bone: other_bone(bone)?, joint: *joint },
            Edit::RenewMuscles { bone } => Edit::RenewMuscles { bone: other_bone(bone)? },
            Edit::Duplicate { bone, shift } => {
                Edit::Duplicate { bone: other_bone(bone)?, shift: shift.with_z(-shift.z) }
            }
            Edit::DeleteLimb { bone } => Edit::DeleteLimb { bone: other_bone(bone)? },
            Edit::AddMuscle { ends } => Edit::AddMuscle { ends: other_ends(ends)? },
            Edit::SetPath { muscle, path } => {
                Edit::SetPath { muscle: other_muscle(muscle)?, path: path.iter().map(anchor).collect::<Option<_>>()? }
            }
            Edit::SetStrength { muscle, strength } => {
                Edit::SetStrength { muscle: other_muscle(muscle)?, strength: *strength }
            }
            Edit::DeleteMuscle { muscle } => Edit::DeleteMuscle { muscle: other_muscle(muscle)? },
            Edit::AddBrace { ends, is_elastic } => Edit::AddBrace { ends: other_ends(ends)?, is_elastic: *is_elastic },
            Edit::DeleteBrace { brace } => {
                let brace = self.braces().find(|other| other.name == *brace)?;
                let twin = self.braces().find(|other| {
                    self.is_reflection(brace.from.1, other.from.1) && self.is_reflection(brace.to.1, other.to.1)
                })?;
                Edit::DeleteBrace { brace: twin.name.clone() }
            }
        })
    }
}
