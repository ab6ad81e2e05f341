//! Finding a creature's parts, and moving a bone with all that is fixed to it.

use std::collections::HashSet;

use glam::{DQuat, DVec3};

use crate::creature::{Anchor, Bone, Brace};
use crate::{Creature, Refusal, Result};

pub fn missing(name: &str) -> Refusal {
    Refusal(format!("there is no part called {name:?}"))
}

impl Bone {
    /// How far along the bone's own line a point is: 0 at `from` and 1 at `to`.
    pub fn share_along(&self, point: DVec3) -> f64 {
        let line = self.to - self.from;
        (point - self.from).dot(line) / line.length_squared().max(1e-12)
    }

    pub fn nearest_on_axis(&self, point: DVec3) -> DVec3 {
        self.from.lerp(self.to, self.share_along(point).clamp(0.0, 1.0))
    }

    /// Where a point that is fixed to this bone ends up, when the bone becomes `new`.
    fn carry(&self, new: &Self, point: DVec3) -> DVec3 {
        let share = self.share_along(point).clamp(0.0, 1.0);
        let [before, after] = [self, new].map(|bone| (bone.to - bone.from).normalize_or(DVec3::X));
        new.from.lerp(new.to, share)
            + DQuat::from_rotation_arc(before, after)
                * (point - self.nearest_on_axis(point))
                * (new.radius / self.radius)
    }
}

impl Creature {
    pub fn braces(&self) -> impl Iterator<Item = &Brace> {
        self.struts.iter().chain(&self.ligaments)
    }

    /// A bone and all that hang from it, parents first.
    pub fn limb(&self, top: &str) -> Vec<&Bone> {
        let mut limb: Vec<_> = self.bone(top).into_iter().collect();
        let mut next = 0;
        while let Some(&parent) = limb.get(next) {
            limb.extend(self.bones.iter().filter(|bone| bone.parent.as_ref() == Some(&parent.name)));
            next += 1;
        }
        limb
    }

    pub(super) fn limb_names(&self, top: &str) -> HashSet<String> {
        self.limb(top).iter().map(|bone| bone.name.clone()).collect()
    }

    pub(super) fn bone_mut(&mut self, name: &str) -> Result<&mut Bone> {
        self.bones.iter_mut().find(|bone| bone.name == name).ok_or_else(|| missing(name))
    }

    fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        let braces =
            self.struts.iter_mut().chain(&mut self.ligaments).flat_map(|brace| [&mut brace.from, &mut brace.to]);
        self.muscles.iter_mut().flat_map(|muscle| &mut muscle.path).chain(braces)
    }

    /// `stem 1`, or the first such name that no part starts with.
    pub(super) fn unused_name(&self, stem: &str) -> String {
        let names = || {
            self.bones
                .iter()
                .map(|bone| &bone.name)
                .chain(self.muscles.iter().map(|muscle| &muscle.name))
                .chain(self.braces().map(|brace| &brace.name))
        };
        let taken: HashSet<_> = names().filter_map(|name| name.split('_').next()).collect();
        (1..)
            .map(|number| format!("{stem} {number}"))
            .find(|name| !taken.contains(name.as_str()))
            .expect("numbers do not run out")
    }

    pub(super) fn shift_limb(&mut self, top: &str, shift: DVec3) {
        let limb = self.limb_names(top);
        for bone in self.bones.iter_mut().filter(|bone| limb.contains(&bone.name)) {
            (bone.from, bone.to) = (bone.from + shift, bone.to + shift);
        }
        self.anchors_mut().filter(|(bone, _)| limb.contains(bone)).for_each(|(_, point)| *point += shift);
    }

    /// Changes a bone's ends or thickness. Its muscles keep their places on it, and its limbs their shapes.
    pub(super) fn reshape(&mut self, name: &str, change: impl FnOnce(&mut Bone)) -> Result<()> {
        let bone = self.bone_mut(name)?;
        let old = bone.clone();
        change(bone);
        let new = bone.clone();
        self.anchors_mut().filter(|(bone, _)| bone == name).for_each(|(_, point)| *point = old.carry(&new, *point));
        let children = self.bones.iter().filter(|bone| bone.parent.as_deref() == Some(name));
        for (child, shift) in
            children.map(|child| (child.name.clone(), old.carry(&new, child.from) - child.from)).collect::<Vec<_>>()
        {
            self.shift_limb(&child, shift);
        }
        Ok(())
    }

    /// As drawn if that shows it near the ground, and otherwise set down on it.
    pub fn grounded(&self) -> Self {
        let (mut grounded, lowest) = (self.clone(), self.bounds()[0].y);
        let is_astray = !(-0.01 * self.size()..=3.0 * self.size()).contains(&lowest);
        if let Some(root) = self.bones.iter().find(|bone| bone.parent.is_none() && is_astray) {
            grounded.shift_limb(&root.name, DVec3::NEG_Y * lowest);
        }
        grounded
    }

    /// Whether the two differ only in what they are called and how they are painted.
    pub fn moves_like(&self, other: &Self) -> bool {
        let plain = |creature: &Self| {
            let bones = creature.bones.iter().map(|bone| Bone { colour: None, ..bone.clone() }).collect();
            Self { name: String::new(), bones, ..creature.clone() }
        };
        plain(self) == plain(other)
    }
}
