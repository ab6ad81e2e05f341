//! From a rough drag to the bone that was meant.

use glam::{DVec3, dvec3};

use super::Edit;
use super::tree::missing;
use crate::creature::{Bone, FORMAT, Joint};
use crate::{Creature, Result};

/// One trunk, at the height of a dog's.
pub fn blank(name: &str) -> Creature {
    let trunk = Bone {
        name: "trunk".into(),
        parent: None,
        joint: None,
        from: dvec3(-0.3, 0.5, 0.0),
        to: dvec3(0.3, 0.5, 0.0),
        radius: 0.09,
        colour: None,
    };
    Creature {
        format: FORMAT,
        name: name.into(),
        bones: vec![trunk],
        muscles: vec![],
        struts: vec![],
        ligaments: vec![],
    }
}

/// Puts the end of a bone on the grid, if there is one, and on the ground if it is near or under it.
pub fn snap(point: DVec3, radius: f64, grid: Option<f64>) -> DVec3 {
    let snapped = grid.map_or(point, |grid| (point / grid).round() * grid);
    if point.y < radius + grid.map_or(0.0, |grid| 2.0 * grid) { snapped.with_y(radius) } else { snapped }
}

impl Bone {
    /// Limbs are much thinner than the root, and then taper gently.
    fn child_radius(&self, along: DVec3) -> f64 {
        let is_spine = along.normalize_or_zero().dot((self.to - self.from).normalize_or_zero()).abs() > 0.6;
        self.radius
            * if self.parent.is_some() {
                0.85
            } else if is_spine {
                0.6
            } else {
                0.42
            }
    }
}

impl Creature {
    /// The bone for a drag that took hold of `parent` at `grab`, and has moved by `drag`.
    ///
    /// From the end of a bone on the midline it grows a neck or a tail, unless it is pulled down or sideways.
    /// Then, as from anywhere else on that bone, it starts from the flank, so that its twin has room.
    pub fn sprout(&self, parent: &str, grab: DVec3, drag: DVec3, grid: Option<f64>) -> Result<Edit> {
        let held = self.bone(parent).ok_or_else(|| missing(parent))?;
        // The top of a limb covers the bone that it grows from, which is the one that was meant.
        let is_at_joint =
            held.nearest_on_axis(grab).distance(held.from) < held.radius.min(0.2 * held.from.distance(held.to));
        let bone = held.parent.as_ref().filter(|_| is_at_joint).and_then(|above| self.bone(above)).unwrap_or(held);
        let radius = bone.child_radius(drag);
        let on_axis = bone.nearest_on_axis(grab);
        let near_end = [bone.to, bone.from]
            .into_iter()
            .find(|end| end.distance(on_axis) < (1.2 * bone.radius).max(0.2 * bone.from.distance(bone.to)));
        let mut from = near_end.unwrap_or(on_axis);

        let (heading, midline) = (drag.normalize_or_zero(), self.midline());
        let is_central = (from.z - midline).abs() < 1e-3;
        let is_sideways = heading.z.abs() > 0.4;
        if is_central && (near_end.is_none() || heading.y < -0.7 || is_sideways) {
            from.z = midline + (bone.radius + radius).copysign(if is_sideways { drag.z } else { grab.z - midline });
        }
        let mut to = snap(grab + drag, radius, grid);
        // The drag has no say along the line of sight.
        for axis in (0..3).filter(|&axis| drag[axis].abs() < 1e-6) {
            to[axis] = from[axis];
        }
        Ok(Edit::Pull { parent: bone.name.clone(), from, to })
    }

    /// A copy of a limb beside it, further along the same parent.
    pub fn duplication(&self, top: &str) -> Option<Edit> {
        let bone = self.bone(top)?;
        let parent = self.bone(bone.parent.as_ref()?)?;
        let share = if parent.share_along(bone.from) > 0.5 { -0.4 } else { 0.4 };
        let shift = ((parent.to - parent.from) * share).clamp_length_max(0.25 * self.size());
        Some(Edit::Duplicate {
            bone: top.into(),
            shift: if shift.length() < bone.radius { DVec3::X * bone.radius } else { shift },
        })
    }

    /// Its hinge swings it fore and aft, or lifts it if its parent reaches out sideways and does that already.
    pub(super) fn add_bone(&mut self, parent: String, from: DVec3, to: DVec3) -> Result<String> {
        let above = self.bone(&parent).ok_or_else(|| missing(&parent))?;
        let is_sideways = |line: DVec3| line.normalize_or_zero().z.abs() > 0.6;
        let axis = match (is_sideways(to - from), above.parent.is_some() && is_sideways(above.to - above.from)) {
            (_, true) => DVec3::X,
            (true, _) => DVec3::Y,
            _ => DVec3::Z,
        };
        let (name, joint) = (self.unused_name("bone"), Some(Joint::Hinge { axis, range: (-50.0, 50.0) }));
        let (radius, colour) = (above.child_radius(to - from).max(0.002), above.colour);
        self.bones.push(Bone { name: name.clone(), parent: Some(parent), joint, from, to, radius, colour });
        Ok(name)
    }
}
