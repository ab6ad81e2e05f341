//! Bodies, joints, coordinates and the frames that everything else is fixed to.

use glam::{DAffine3, DMat3, DVec3};

use super::element::Element;
use super::{Reader, unsupported};
use crate::body::{Axis, Bone, Coordinate, Joint};
use crate::{Inertia, Result, require, rotation};

const MAX_BODIES: usize = 256;
const MAX_FRAMES: usize = 4096;
const MAX_OFFSETS: usize = 16;

/// A joint with both of its sides resolved to `(name of a body, body_from_frame)`.
struct Connection<'a> {
    joint: Element<'a>,
    parent: (&'a str, DAffine3),
    child: (&'a str, DAffine3),
}

impl<'a> Reader<'a> {
    pub(super) fn read_skeleton(
        &mut self,
        model: Element<'a>,
        mut bodies: Vec<Element<'a>>,
        joints: Vec<Element<'a>>,
    ) -> Result<()> {
        bodies.retain(|body| body.name() != "ground");
        require!((1..=MAX_BODIES).contains(&bodies.len()), "has {} bodies; give 1 to {MAX_BODIES}", bodies.len());
        let offsets: Vec<_> = model.descendants().filter(|element| element.tag() == "PhysicalOffsetFrame").collect();
        require!(offsets.len().max(joints.len()) <= MAX_FRAMES, "has over {MAX_FRAMES} offset frames or joints");
        for &body in &bodies {
            body.demand(self.frames.insert(body.name(), vec![body]).is_none(), "the name is used twice; rename one")?;
        }
        for frame in offsets.into_iter().chain(model.child("Ground")) {
            self.frames.entry(frame.name()).or_default().push(frame);
        }

        let mut waiting = Vec::new();
        for joint in joints {
            let side = |tag| self.frame(joint, &[tag]);
            waiting.push(Connection {
                joint,
                parent: side("socket_parent_frame")?,
                child: side("socket_child_frame")?,
            });
        }
        // In version 3 each body holds its joint.
        for &body in &bodies {
            if let Some(joint) = body.child("Joint").and_then(|wrapper| wrapper.children().next()) {
                let parent = (
                    self.frame(joint, &["parent_body"])?.0,
                    joint.frame("location_in_parent", "orientation_in_parent")?,
                );
                waiting.push(Connection {
                    joint,
                    parent,
                    child: (body.name(), joint.frame("location", "orientation")?),
                });
            }
        }
        while let Some(next) =
            waiting.iter().position(|next| next.parent.0 == "ground" || self.bones.contains_key(next.parent.0))
        {
            self.add_bone(waiting.remove(next))?;
        }
        if let Some(stuck) = waiting.first() {
            let parent = stuck.parent.0;
            return Err(stuck.joint.refusal(format!(
                "its parent {parent:?} does not lead to the ground; Sinew supports no circular or reversed joints"
            )));
        }
        bodies.into_iter().try_for_each(|body| {
            body.demand(self.bones.contains_key(body.name()), "no joint has it as its child; add one")
        })
    }

    /// The bone that `user`'s socket is connected to, and `bone_from_frame`.
    pub(super) fn site(&self, user: Element<'a>, tags: &[&str]) -> Result<(Option<usize>, DAffine3)> {
        self.frame(user, tags).map(|(body, offset)| (self.bones.get(body).copied(), offset))
    }

    /// Follows a socket through offset frames to a body or the ground.
    fn frame(&self, mut user: Element<'a>, tags: &[&str]) -> Result<(&'a str, DAffine3)> {
        let (mut path, mut offset) = (user.required(tags)?, DAffine3::IDENTITY);
        for _ in 0..MAX_OFFSETS {
            let mut steps = path.rsplit('/');
            let (name, holder) = (steps.next().unwrap_or_default(), steps.next());
            let named = self.frames.get(name).map_or(&[][..], Vec::as_slice);
            let is_meant = |frame: &&Element| {
                frame.owner().is_some_and(|owner| holder.map_or(owner == user, |holder| owner.name() == holder))
            };
            let found =
                if name == ".." { user.owner() } else { named.iter().find(is_meant).or(named.first()).copied() };
            match found {
                Some(frame) if frame.tag() == "PhysicalOffsetFrame" => {
                    offset = frame.frame("translation", "orientation")? * offset;
                    (user, path) = (frame, frame.required(&["socket_parent"])?);
                }
                Some(frame) if frame.tag() == "Body" => return Ok((frame.name(), offset)),
                _ if name == "ground" || found.is_some_and(|frame| frame.tag() == "Ground") => {
                    return Ok(("ground", offset));
                }
                _ => return Err(user.refusal(format!("{path:?} is not a body or frame of the model"))),
            }
        }
        Err(user.refusal("its offset frames lead in a circle"))
    }

    fn add_bone(&mut self, Connection { joint, parent, child }: Connection<'a>) -> Result<()> {
        let is_reversed = child.0 == "ground" || (joint.is_version_3() && joint.flag("reverse", false)?);
        joint.demand(!is_reversed, "Sinew does not support a reversed joint")?;
        let is_new = self.bones.insert(child.0, self.body.bones.len()).is_none();
        joint.demand(
            is_new,
            format_args!("{:?} already has a joint; Sinew does not support closed loops of joints", child.0),
        )?;

        let first = self.body.coordinates.len();
        let listed =
            joint.child("coordinates").into_iter().flat_map(Element::children).chain(joint.objects("CoordinateSet"));
        for (count, coordinate) in listed.enumerate() {
            joint.demand(count < 6, "it has over 6 coordinates")?;
            self.add_coordinate(coordinate)?;
        }
        let (turns, slides) = if joint.tag() == "CustomJoint" {
            self.custom_axes(joint, first)?
        } else {
            self.standard_axes(joint, first)?
        };
        for index in first..self.body.coordinates.len() {
            let drives = |axes: &[Axis]| axes.iter().any(|axis| axis.amount.coordinate == Some(index));
            // A coordinate that moves nothing has no inertia, and so no equation of motion.
            self.body.coordinates[index].locked |= !drives(&turns) && !drives(&slides);
        }
        let is_ball = matches!(joint.tag(), "BallJoint" | "FreeJoint");
        let spherical = is_ball && self.body.coordinates[first..first + 3].iter().any(|coordinate| !coordinate.locked);
        if spherical {
            comply_with_locks(&mut self.body.coordinates[first..first + 3]);
        }
        self.body.bones.push(Bone {
            name: child.0.to_owned(),
            parent: self.bones.get(parent.0).copied(),
            joint: Joint {
                name: joint.name().to_owned(),
                parent_from_base: parent.1,
                bone_from_tip: child.1,
                slides,
                turns,
                spherical,
            },
            inertia: inertia(self.frames[child.0][0])?,
        });
        Ok(())
    }

    fn add_coordinate(&mut self, element: Element<'a>) -> Result<()> {
        element.demand(!element.flag("prescribed", false)?, "Sinew does not support a prescribed coordinate")?;
        element.demand(
            self.coordinates.insert(element.name(), self.body.coordinates.len()).is_none(),
            "the name is used twice; rename one",
        )?;
        let range = element.numbers("range", [-10.0, 10.0])?;
        element.demand(range[0] <= range[1], "<range> must have the lower number first")?;
        self.body.coordinates.push(Coordinate {
            name: element.name().to_owned(),
            bone: self.body.bones.len(),
            is_angle: false,
            rest: element.bounded("default_value", 0.0, -1000.0..=1000.0)?,
            rest_speed: element.bounded("default_speed_value", 0.0, -1e4..=1e4)?,
            range,
            locked: element.flag("locked", false)?,
            clamped: element.flag("clamped", false)?,
        });
        Ok(())
    }

    fn standard_axes(&mut self, joint: Element, first: usize) -> Result<(Vec<Axis>, Vec<Axis>)> {
        let (turns, slides): (&[usize], &[usize]) = match joint.tag() {
            "WeldJoint" => (&[], &[]),
            "PinJoint" => (&[2], &[]),
            "SliderJoint" => (&[], &[0]),
            "UniversalJoint" => (&[0, 1], &[]),
            "PlanarJoint" => (&[2], &[0, 1]),
            "BallJoint" | "GimbalJoint" => (&[0, 1, 2], &[]),
            "FreeJoint" => (&[0, 1, 2], &[0, 1, 2]),
            _ => return Err(unsupported(joint)),
        };
        let (needed, found) = (turns.len() + slides.len(), self.body.coordinates.len() - first);
        joint.demand(found == needed, format_args!("it lists {found} coordinates and needs {needed}"))?;
        self.body.coordinates[first..][..turns.len()].iter_mut().for_each(|coordinate| coordinate.is_angle = true);
        let axes = |directions: &[usize], first| {
            directions.iter().zip(first..).map(|(&i, index)| Axis::plain(DVec3::AXES[i], index)).collect()
        };
        Ok((axes(turns, first), axes(slides, first + turns.len())))
    }

    fn custom_axes(&mut self, joint: Element<'a>, first: usize) -> Result<(Vec<Axis>, Vec<Axis>)> {
        let listed: Vec<_> = joint.child("SpatialTransform").into_iter().flat_map(Element::children).collect();
        let mut axes = |kind: &str| {
            let mut axes = Vec::new();
            for number in 1..=3 {
                let name = format!("{kind}{number}");
                let Some(&element) = listed.iter().find(|element| element.name() == name) else { continue };
                let direction = element
                    .vector("axis", DVec3::X)?
                    .try_normalize()
                    .ok_or_else(|| element.refusal("<axis> is zero; give a direction"))?;
                let (amount, is_coordinate) = self.axis_amount(element)?;
                element.demand(
                    amount.coordinate.is_none_or(|index| index >= first),
                    "its coordinate belongs to another joint",
                )?;
                // OpenSim writes a coordinate in degrees only if it is a rotation itself, and not also a translation.
                if let Some(index) = amount.coordinate.filter(|_| is_coordinate) {
                    self.body.coordinates[index].is_angle = kind == "rotation";
                }
                axes.push(Axis { direction, amount });
            }
            Ok(axes)
        };
        let is_known = |element: &Element| {
            ["rotation", "translation"]
                .iter()
                .any(|kind| matches!(element.name().strip_prefix(kind), Some("1" | "2" | "3")))
        };
        if let Some(stray) = listed.iter().find(|element| !is_known(element)) {
            return Err(stray.refusal("name it rotation1 to rotation3, or translation1 to translation3"));
        }
        Ok((axes("rotation")?, axes("translation")?))
    }
}

/// Changes a ball's default angular velocity until it turns no locked angle. As in Simbody's projection, the change is
/// the least when each part is measured against its own size, or against 1 rad/s if that is more.
fn comply_with_locks(angles: &mut [Coordinate]) {
    if angles.iter().all(|angle| !angle.locked) {
        return;
    }
    let wanted = DVec3::from_array([0, 1, 2].map(|index| angles[index].rest_speed));
    let scale = wanted.abs().max(DVec3::ONE);
    let (mut frame, mut ways) = (DMat3::IDENTITY, Vec::<DVec3>::new());
    for (angle, axis) in angles.iter().zip(DVec3::AXES) {
        let way = ways.iter().fold(frame * axis / scale, |way, &other| way.reject_from_normalized(other));
        ways.extend(way.try_normalize().filter(|_| !angle.locked));
        frame *= rotation(axis, angle.rest);
    }
    let allowed = ways.iter().map(|&way| (wanted / scale).project_onto_normalized(way)).sum::<DVec3>() * scale;
    angles.iter_mut().zip(allowed.to_array()).for_each(|(angle, speed)| angle.rest_speed = speed);
}

fn inertia(body: Element) -> Result<Inertia> {
    let mut separate = [0.0; 6];
    if body.is_version_3() {
        separate[..3].fill(1.0);
        for (value, axes) in separate.iter_mut().zip(["xx", "yy", "zz", "xy", "xz", "yz"]) {
            let tag = format!("inertia_{axes}");
            // OpenSim 4 gathers these from the body alone, and not from the defaults.
            if body.children().any(|child| child.tag() == tag) {
                *value = body.number(&tag, *value)?;
            }
        }
    }
    let [xx, yy, zz, xy, xz, yz] = body.numbers("inertia", separate)?;
    let tensor = DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
    body.demand(xx.min(yy).min(zz) >= 0.0 && tensor.determinant() >= -1e-9, "its inertia is negative about some axis")?;
    let mass = body.bounded("mass", 0.0, 0.0..=1e6)?;
    // OpenSim takes the inertia of a massless body as zero.
    Ok(if mass == 0.0 {
        Inertia::NONE
    } else {
        Inertia { mass, centre: body.vector("mass_center", DVec3::ZERO)?, tensor }
    })
}
