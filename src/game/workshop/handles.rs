//! The dots that can be dragged, and the edit that each makes of where it is dragged to.

use glam::{DQuat, DVec3};
use sinew_model::Creature;
use sinew_model::creature::{Bone, Joint};
use sinew_model::workshop::{Edit, End, snap};

use super::picking::{Part, clearance};
use super::{Tool, Workshop};

#[derive(Debug, Clone, PartialEq)]
pub enum Handle {
    End(String, End),
    /// The lower or the upper end of a hinge's range. A ball has only the upper.
    Range(String, bool),
    Axis(String),
    MusclePoint(String, usize),
}

/// A joint's fan: the plane that it swings in, and how far.
pub struct Fan {
    pub centre: DVec3,
    pub axis: DVec3,
    /// From the centre to the rim, at rest.
    pub spoke: DVec3,
    pub degrees: [f64; 2],
}

impl Fan {
    pub fn of(bone: &Bone) -> Option<Self> {
        let (axis, degrees) = match bone.joint? {
            Joint::Fixed => return None,
            Joint::Hinge { axis, range } => (axis.normalize(), range.into()),
            Joint::Ball { swing, .. } => (bone.ball_axes()[0], [-swing, swing]),
        };
        let (line, length) = (bone.to - bone.from, (0.7 * bone.from.distance(bone.to)).max(3.0 * bone.radius));
        Some(Self {
            centre: bone.from,
            axis,
            spoke: line.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector()) * length,
            degrees,
        })
    }

    pub fn rim(&self, degrees: f64) -> DVec3 {
        self.centre + DQuat::from_axis_angle(self.axis, degrees.to_radians()) * self.spoke
    }

    pub fn axle(&self) -> DVec3 {
        self.axis * 0.9 * self.spoke.length()
    }

    fn degrees_to(&self, point: DVec3) -> f64 {
        let offset = point - self.centre;
        (self.spoke.cross(offset).dot(self.axis).atan2(self.spoke.dot(offset)).to_degrees() / 5.0).round() * 5.0 + 0.0
    }
}

impl Workshop {
    pub(super) fn handles(&self) -> Vec<(Handle, DVec3)> {
        let (creature, mut handles) = (self.creature(), Vec::new());
        match &self.selected {
            Some(Part::Muscle(name)) => {
                let path = creature.muscle(name).into_iter().flat_map(|muscle| muscle.path.iter().enumerate());
                return path.map(|(index, (_, at))| (Handle::MusclePoint(name.clone(), index), *at)).collect();
            }
            Some(Part::Bone(name)) if matches!(self.tool, Tool::Pull | Tool::Move) => {
                if let Some((bone, fan)) = creature.bone(name).and_then(|bone| Some((bone, Fan::of(bone)?))) {
                    handles.push((Handle::Range(name.clone(), true), fan.rim(fan.degrees[1])));
                    if matches!(bone.joint, Some(Joint::Hinge { .. })) {
                        handles.push((Handle::Range(name.clone(), false), fan.rim(fan.degrees[0])));
                        handles.extend(
                            (self.tool == Tool::Move).then(|| (Handle::Axis(name.clone()), fan.centre + fan.axle())),
                        );
                    }
                }
            }
            _ => {}
        }
        for bone in creature.bones.iter().filter(|_| self.tool == Tool::Move) {
            handles.push((Handle::End(bone.name.clone(), End::To), bone.to));
            // A joint at the tip of its parent is that tip.
            if bone
                .parent
                .as_ref()
                .and_then(|parent| creature.bone(parent))
                .is_none_or(|parent| parent.to.distance(bone.from) > 1e-4)
            {
                handles.push((Handle::End(bone.name.clone(), End::From), bone.from));
            }
        }
        handles
    }
}

impl Handle {
    /// The normal of the plane that it must stay in, if it has one of its own.
    pub fn plane(&self, creature: &Creature) -> Option<DVec3> {
        let Self::Range(name, _) = self else { return None };
        Some(Fan::of(creature.bone(name)?)?.axis)
    }

    /// `from` is where it was, and `to` where the pointer has taken it.
    pub fn edit(&self, creature: &Creature, from: DVec3, to: DVec3, grid: Option<f64>) -> Option<Edit> {
        Some(match self {
            Self::End(bone, end) => {
                let snapped = snap(to, creature.bone(bone)?.radius, grid);
                Edit::MoveEnd {
                    bone: bone.clone(),
                    end: *end,
                    to: DVec3::select((to - from).abs().cmplt(DVec3::splat(1e-6)), from, snapped),
                }
            }
            Self::Range(name, is_upper) => {
                let bone = creature.bone(name)?;
                let degrees = Fan::of(bone)?.degrees_to(to);
                let joint = match bone.joint? {
                    Joint::Hinge { axis, range } if *is_upper => {
                        Joint::Hinge { axis, range: (range.0, degrees.max(0.0)) }
                    }
                    Joint::Hinge { axis, range } => Joint::Hinge { axis, range: (degrees.min(0.0), range.1) },
                    Joint::Ball { twist, .. } => Joint::Ball { swing: degrees.abs(), twist },
                    Joint::Fixed => return None,
                };
                Edit::SetJoint { bone: name.clone(), joint }
            }
            Self::Axis(name) => {
                let Bone { joint: Some(Joint::Hinge { range, .. }), from: centre, .. } = *creature.bone(name)? else {
                    return None;
                };
                // The pointer moves in a plane, and the axis on a ball behind it. Quarters keep it tidy.
                let (reach, drag) = (from.distance(centre), to - from);
                let axis = ((from - centre) / reach * (1.0 - drag.length() / reach).max(0.0) + drag / reach)
                    .try_normalize()?;
                Edit::SetJoint {
                    bone: name.clone(),
                    joint: Joint::Hinge { axis: (axis * 4.0).round() / 4.0 + 0.0, range },
                }
            }
            Self::MusclePoint(muscle, index) => {
                let mut path = creature.muscle(muscle)?.path.clone();
                // It stays on its bone unless it is well off that one and nearer to another.
                let own = creature.bone(&path.get(*index)?.0)?;
                let gap =
                    |bone: &&Bone| clearance(bone, to) - if bone.name == own.name { own.radius as f32 } else { 0.0 };
                path[*index] = (creature.bones.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?.name.clone(), to);
                Edit::SetPath { muscle: muscle.clone(), path }
            }
        })
    }
}
