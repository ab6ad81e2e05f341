//! Everything that a player can do to a creature.

use glam::DVec3;

use super::stock;
use super::tree::missing;
use crate::creature::{Anchor, Bone, Brace, Joint, Muscle};
use crate::{Body, Creature, Result, require};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    From,
    To,
}

/// Parts are named, so an edit means the same whatever was added or deleted beside it.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Rename(String),
    /// A new bone, with a hinge and a pair of muscles.
    Pull {
        parent: String,
        from: DVec3,
        to: DVec3,
    },
    /// Moving a bone's joint moves its whole limb.
    MoveEnd {
        bone: String,
        end: End,
        to: DVec3,
    },
    SetRadius {
        bone: String,
        radius: f64,
    },
    SetColour {
        bone: String,
        colour: [u8; 3],
    },
    SetJoint {
        bone: String,
        joint: Joint,
    },
    /// Replaces the muscles that cross only this bone's joint with stock ones.
    RenewMuscles {
        bone: String,
    },
    Duplicate {
        bone: String,
        shift: DVec3,
    },
    DeleteLimb {
        bone: String,
    },
    AddMuscle {
        ends: [Anchor; 2],
    },
    SetPath {
        muscle: String,
        path: Vec<Anchor>,
    },
    SetStrength {
        muscle: String,
        strength: f64,
    },
    DeleteMuscle {
        muscle: String,
    },
    AddBrace {
        ends: [Anchor; 2],
        is_elastic: bool,
    },
    DeleteBrace {
        brace: String,
    },
}

impl Creature {
    /// The creature after an edit and, if asked, its mirror image, with its body. Refused if it could have none.
    pub fn edited(&self, edit: &Edit, is_mirrored: bool) -> Result<(Self, Body)> {
        let mut next = self.clone();
        let mut stocked = stock::stocked_bones(self);
        for edit in [edit.clone()].into_iter().chain(self.mirror_image(edit).filter(|_| is_mirrored)) {
            next.apply(edit, &mut stocked)?;
        }
        stock::refit(&mut next, &stocked);
        next.body().map(|body| (next, body))
    }

    /// `stocked` lists the bones that are to have stock muscles afterwards.
    fn apply(&mut self, edit: Edit, stocked: &mut Vec<String>) -> Result<()> {
        let mut unstock = |muscle: &str| stocked.retain(|bone| !stock::is_named_for(muscle, bone));
        match edit {
            Edit::Rename(name) => self.name = name,
            Edit::Pull { parent, from, to } => stocked.push(self.add_bone(parent, from, to)?),
            Edit::MoveEnd { bone, end, to } => match (end, self.bone_mut(&bone)?.clone()) {
                (End::From, Bone { parent: Some(_), from, .. }) => self.shift_limb(&bone, to - from),
                (End::From, _) => self.reshape(&bone, |bone| bone.from = to)?,
                (End::To, _) => self.reshape(&bone, |bone| bone.to = to)?,
            },
            Edit::SetRadius { bone, radius } => self.reshape(&bone, |bone| bone.radius = radius)?,
            Edit::SetColour { bone, colour } => self.bone_mut(&bone)?.colour = Some(colour),
            Edit::SetJoint { bone, joint } => {
                let old = self.bone_mut(&bone)?.joint.replace(joint);
                let is_same_motion = match (old, joint) {
                    (Some(Joint::Hinge { axis: old, .. }), Joint::Hinge { axis, .. }) => old == axis,
                    (Some(Joint::Ball { .. }), Joint::Ball { .. }) => true,
                    _ => false,
                };
                if !is_same_motion {
                    self.apply(Edit::RenewMuscles { bone }, stocked)?;
                }
            }
            Edit::RenewMuscles { bone } => {
                let parent = self.bone_mut(&bone)?.parent.clone().unwrap_or_default();
                let is_on = |muscle: &Muscle, name: &String| muscle.path.iter().filter(|(on, _)| on == name).count();
                self.muscles.retain(|muscle| {
                    is_on(muscle, &bone) == 0
                        || is_on(muscle, &parent) == 0
                        || is_on(muscle, &bone) + is_on(muscle, &parent) < muscle.path.len()
                });
                stocked.push(bone);
            }
            Edit::Duplicate { bone, shift } => self.duplicate(&bone, shift, stocked)?,
            Edit::DeleteLimb { bone } => {
                require!(
                    self.bone_mut(&bone)?.parent.is_some(),
                    "the first bone holds all the others, so it cannot be deleted"
                );
                let limb = self.limb_names(&bone);
                self.bones.retain(|bone| !limb.contains(&bone.name));
                self.muscles.retain(|muscle| muscle.path.iter().all(|(bone, _)| !limb.contains(bone)));
                self.retain_braces(|brace| !limb.contains(&brace.from.0) && !limb.contains(&brace.to.0));
            }
            Edit::AddMuscle { ends } => {
                require!(ends[0].0 != ends[1].0, "a muscle needs two different bones");
                self.muscles.push(Muscle {
                    name: self.unused_name("muscle"),
                    strength: (3.0 * self.bone_weight()).round().max(1.0),
                    path: ends.into(),
                });
            }
            Edit::SetPath { muscle, path } => {
                unstock(&muscle);
                self.muscle_mut(&muscle)?.path = path;
            }
            Edit::SetStrength { muscle, strength } => {
                unstock(&muscle);
                self.muscle_mut(&muscle)?.strength = strength;
            }
            Edit::DeleteMuscle { muscle } => {
                unstock(&muscle);
                self.muscles.retain(|other| other.name != muscle);
            }
            Edit::AddBrace { ends: [from, to], is_elastic } => {
                require!(from.0 != to.0, "that needs two different bones");
                let name = self.unused_name(if is_elastic { "ligament" } else { "strut" });
                if is_elastic { &mut self.ligaments } else { &mut self.struts }.push(Brace { name, from, to });
            }
            Edit::DeleteBrace { brace } => self.retain_braces(|other| other.name != brace),
        }
        Ok(())
    }

    fn muscle_mut(&mut self, name: &str) -> Result<&mut Muscle> {
        self.muscles.iter_mut().find(|muscle| muscle.name == name).ok_or_else(|| missing(name))
    }

    fn retain_braces(&mut self, keep: impl Fn(&Brace) -> bool) {
        self.struts.retain(&keep);
        self.ligaments.retain(&keep);
    }

    fn duplicate(&mut self, top: &str, shift: DVec3, stocked: &mut Vec<String>) -> Result<()> {
        require!(
            self.bone_mut(top)?.parent.is_some(),
            "the first bone is the whole creature; duplicate one of its limbs"
        );
        let (limb, mut renamed) =
            (self.limb(top).into_iter().cloned().collect::<Vec<_>>(), Vec::<(String, String)>::new());
        let new_name = |renamed: &[(String, String)], name: &String| {
            renamed.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new).clone()
        };
        for bone in &limb {
            let (name, parent) =
                (self.unused_name("bone"), bone.parent.as_ref().map(|parent| new_name(&renamed, parent)));
            renamed.push((bone.name.clone(), name.clone()));
            stocked.extend(stocked.contains(&bone.name).then(|| name.clone()));
            self.bones.push(Bone { name, parent, from: bone.from + shift, to: bone.to + shift, ..bone.clone() });
        }
        let is_within = |anchor: &Anchor| limb.iter().any(|bone| bone.name == anchor.0);
        let belongs = |path: &[Anchor]| {
            path.iter().any(is_within)
                && path.iter().all(|anchor| is_within(anchor) || Some(&anchor.0) == limb[0].parent.as_ref())
        };
        let copy = |(bone, point): &Anchor| (new_name(&renamed, bone), *point + shift);
        for muscle in self.muscles.clone() {
            if belongs(&muscle.path) && !stocked.iter().any(|bone| stock::is_named_for(&muscle.name, bone)) {
                self.muscles.push(Muscle {
                    name: self.unused_name("muscle"),
                    strength: muscle.strength,
                    path: muscle.path.iter().map(copy).collect(),
                });
            }
        }
        for (braces, is_elastic) in [(self.struts.clone(), false), (self.ligaments.clone(), true)] {
            for ends in braces.into_iter().map(|brace| [brace.from, brace.to]).filter(|ends| belongs(ends)) {
                self.apply(Edit::AddBrace { ends: ends.each_ref().map(copy), is_elastic }, stocked)?;
            }
        }
        Ok(())
    }
}
