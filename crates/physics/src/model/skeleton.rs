//! The tree of moving links. Welded and locked bones are merged, and every turn is made to be about z.

use std::ops::Range;

use glam::{DAffine3, DMat3, DQuat, DVec3, Mat3, Vec3};
use sinew_model::body::{Function, Joint};
use sinew_model::{Body, Curve, Inertia, rotation};

use crate::vector::Cubics;

pub struct Skeleton {
    /// Parents first. The first is the ground.
    pub links: Vec<Link>,
    pub mounts: Vec<Mount>,
    /// A degree of freedom for each coordinate that is not locked. A ball keeps all three, and a constraint holds its locked ones.
    pub dof_of: Vec<Option<usize>>,
    pub dofs: usize,
    /// Of each link, exactly.
    pub inertias: Vec<Inertia>,
    rest: Vec<f64>,
}

/// Where a bone is on its link.
#[derive(Clone, Copy)]
pub struct Mount {
    pub link: usize,
    pub link_from_bone: DAffine3,
}

/// From the parent's frame: move by `offset` and the slides, then make the turns or the ball's.
#[derive(Default)]
pub struct Link {
    pub parent: usize,
    pub offset: Vec3,
    pub slides: Vec<Slide>,
    pub turns: Vec<Turn>,
    pub ball: Option<Ball>,
    pub dofs: Range<usize>,
    pub mass: f32,
    pub centre: Vec3,
    pub tensor: Mat3,
}

pub struct Slide {
    pub direction: Vec3,
    pub drive: Drive,
}

/// A fixed rotation, if one is needed, and then a turn about z.
pub struct Turn {
    pub before: Option<Mat3>,
    pub drive: Drive,
}

/// Three consecutive degrees of freedom, whose attitude is kept as a quaternion.
pub struct Ball {
    pub before: Option<Mat3>,
    pub first_dof: usize,
}

/// How an amount follows a degree of freedom. With no curve it equals it.
pub struct Drive {
    pub dof: usize,
    pub curve: Option<Cubics>,
    /// Whether an earlier slide or turn of the link has the same degree of freedom.
    pub is_shared: bool,
}

fn unless_identity(rotation: DMat3) -> Option<Mat3> {
    (!rotation.abs_diff_eq(DMat3::IDENTITY, 1e-9)).then(|| rotation.as_mat3())
}

impl Skeleton {
    pub fn new(body: &Body) -> Self {
        let mut next = 0..;
        let moves = |index: usize| !body.coordinates[index].locked || body.is_on_ball(index);
        let dof_of = (0..body.coordinates.len()).map(|index| if moves(index) { next.next() } else { None }).collect();
        let mut skeleton = Self {
            links: vec![Link::default()],
            mounts: vec![],
            dof_of,
            dofs: next.start,
            inertias: vec![Inertia::NONE],
            rest: body.rest_coordinates(),
        };
        for bone in &body.bones {
            let mount = skeleton.add_joint(skeleton.mount(bone.parent), &bone.joint);
            skeleton.inertias[mount.link] =
                skeleton.inertias[mount.link] + bone.inertia.transformed(mount.link_from_bone);
            skeleton.mounts.push(mount);
        }
        for (link, inertia) in skeleton.links.iter_mut().zip(&skeleton.inertias) {
            (link.mass, link.centre, link.tensor) =
                (inertia.mass as f32, inertia.centre.as_vec3(), inertia.tensor.as_mat3());
        }
        skeleton
    }

    pub fn mount(&self, bone: Option<usize>) -> Mount {
        bone.map_or(Mount { link: 0, link_from_bone: DAffine3::IDENTITY }, |bone| self.mounts[bone])
    }

    /// The drive of a function that can change, or else its constant value.
    pub fn drive(&self, function: &Function) -> Result<Drive, f64> {
        let dof = function.coordinate.and_then(|index| self.dof_of[index]).ok_or_else(|| function.value(&self.rest))?;
        Ok(Drive {
            dof,
            curve: (function.curve != Curve::identity()).then(|| Cubics::new(&function.curve)),
            is_shared: false,
        })
    }

    fn add_joint(&mut self, parent: Mount, joint: &Joint) -> Mount {
        let base = parent.link_from_bone * joint.parent_from_base;
        // `pending` is the fixed rotation from the frame that the engine has reached to the joint's own.
        let (mut offset, mut pending) = (base.translation, base.matrix3);
        let mut link = Link { parent: parent.link, ..Link::default() };
        let mut dofs = Vec::new();
        let mut noted = |drive: Drive| {
            let is_shared = dofs.contains(&drive.dof);
            dofs.push(drive.dof);
            Drive { is_shared, ..drive }
        };
        for axis in &joint.slides {
            match self.drive(&axis.amount) {
                Ok(drive) => {
                    link.slides.push(Slide { direction: (pending * axis.direction).as_vec3(), drive: noted(drive) })
                }
                Err(amount) => offset += pending * axis.direction * amount,
            }
        }
        for axis in &joint.turns {
            match self.drive(&axis.amount).map(&mut noted) {
                Ok(drive) if joint.spherical => {
                    link.ball.get_or_insert(Ball { before: unless_identity(pending), first_dof: drive.dof });
                    pending = DMat3::IDENTITY;
                }
                Ok(drive) => {
                    let before = DMat3::from_quat(z_onto((pending * axis.direction).normalize()));
                    link.turns.push(Turn { before: unless_identity(before), drive });
                    pending = before.transpose() * pending;
                }
                Err(angle) => pending *= rotation(axis.direction, angle),
            }
        }
        let tip_from_bone = joint.bone_from_tip.inverse();
        let (Some(&first), Some(&last)) = (dofs.iter().min(), dofs.iter().max()) else {
            return Mount {
                link: parent.link,
                link_from_bone: DAffine3::from_mat3_translation(pending, offset) * tip_from_bone,
            };
        };
        self.links.push(Link { offset: offset.as_vec3(), dofs: first..last + 1, ..link });
        self.inertias.push(Inertia::NONE);
        Mount { link: self.links.len() - 1, link_from_bone: DAffine3::from_mat3(pending) * tip_from_bone }
    }
}

/// A rotation that takes z to a unit vector. Those far from z go by way of a half turn, to stay exact.
fn z_onto(unit: DVec3) -> DQuat {
    let (start, first) =
        if unit.z >= 0.0 { (DVec3::Z, DQuat::IDENTITY) } else { (DVec3::NEG_Z, DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0)) };
    DQuat::from_vec4(start.cross(unit).extend(1.0 + start.dot(unit))).normalize() * first
}
