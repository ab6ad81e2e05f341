//! What an old hand would say about a creature, in plain words.

use glam::{DVec3, Vec3Swizzles};

use crate::body::Shape;
use crate::muscle::Wrapping;
use crate::{Body, GRAVITY};

/// A part this near to the ground, over the size, will touch it once the body settles.
const TOUCHING: f64 = 0.04;

#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    pub text: String,
    /// The bone that it is about.
    pub bone: Option<String>,
}

/// The box around what the body stands on, and its centre of mass.
pub fn footprint(body: &Body) -> ([DVec3; 2], DVec3) {
    let rest = body.rest_pose();
    let feet = rest.low_spheres(TOUCHING * body.size());
    (
        feet.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], (_, at)| [low.min(at), high.max(at)]),
        rest.centre_of_mass(),
    )
}

/// The most pressing first. None means that it is ready to learn.
pub fn advice(body: &Body) -> Vec<Advice> {
    let general = |text: &str| Advice { text: text.into(), bone: None };
    if body.bones.len() == 1 {
        return vec![general("It has no limbs yet. Drag down from the body to pull out a pair of legs.")];
    }
    let ([low, high], centre) = footprint(body);
    let slack = 0.02 * body.size();
    let tipping = [
        (
            centre.x > high.x + slack,
            "Its weight is ahead of its feet, so it will tip forward. Move the feet forward, or add some.",
        ),
        (
            centre.x < low.x - slack,
            "Its weight is behind its feet, so it will tip backward. Move the feet back, or add some.",
        ),
        (
            centre.z > high.z + slack || centre.z < low.z - slack,
            "Its weight is to one side of its feet, so it will topple. Add a leg on that side.",
        ),
    ];
    let mut all: Vec<_> = tipping.into_iter().filter(|(is_so, _)| *is_so).map(|(_, text)| general(text)).collect();
    if all.is_empty() && (high - low).xz().min_element() < slack {
        all.push(general(
            "It stands on a single line, so it must learn to balance. Feet or more legs would make that easier.",
        ));
    }
    all.splice(0..0, short_legs(body));
    all.extend(about_joints(body));
    all
}

/// The last bones of limbs that point down, and end just short of the ground.
fn short_legs(body: &Body) -> Vec<Advice> {
    let (rest, size) = (body.rest_pose(), body.size());
    let ground = rest.lowest().unwrap_or(0.0);
    let is_short = |shape: &&Shape| {
        let gap = rest.world_from_bone[shape.bone].transform_point3(shape.ends[1]).y - shape.radius - ground;
        let is_last = body.bones.iter().all(|other| other.parent != Some(shape.bone));
        is_last && shape.ends[1].normalize_or_zero().y < -0.7 && (TOUCHING * size..0.2 * size).contains(&gap)
    };
    let names = body.shapes.iter().filter(is_short).map(|shape| &body.bones[shape.bone].name);
    names
        .take(1)
        .map(|name| Advice {
            text: format!("The end of {name} does not reach the ground. Move it down."),
            bone: Some(name.clone()),
        })
        .collect()
}

fn about_joints(body: &Body) -> Vec<Advice> {
    // The torque that muscles can give each coordinate, the positive way and the negative.
    let mut torques = vec![[0.0; 2]; body.coordinates.len()];
    for muscle in &body.muscles {
        let Wrapping::Pulleys { crossings, .. } = &muscle.wrapping else { continue };
        for crossing in crossings {
            torques[crossing.coordinate][usize::from(crossing.slope > 0.0)] +=
                (muscle.strength * crossing.sin / (2.0 * crossing.length(0.0))).abs();
        }
    }
    let rest = body.rest_pose();
    let feet: Vec<_> = rest.low_spheres(TOUCHING * body.size()).collect();
    let share = DVec3::Y * body.mass() * GRAVITY / feet.len() as f64;
    let mut needed = vec![DVec3::ZERO; body.bones.len()];
    if feet.iter().all(|&(bone, _)| body.rigid_base(bone) != 0) {
        for &(foot, at) in &feet {
            body.lineage(foot).for_each(|bone| needed[bone] -= (at - rest.joint_centre(bone)).cross(share));
        }
    }

    let about = |(index, bone): (usize, &crate::body::Bone)| {
        let axes: Vec<_> = bone
            .joint
            .turns
            .iter()
            .filter_map(|axis| Some((axis.direction, torques[axis.amount.coordinate?])))
            .collect();
        let is_weak = |&(axis, torque): &(DVec3, [f64; 2])| {
            torque != [0.0; 2] && needed[index].dot(axis).abs() > torque[usize::from(needed[index].dot(axis) < 0.0)]
        };
        let text = match axes.first()? {
            _ if axes.iter().all(|(_, torque)| *torque == [0.0; 2]) => "has no muscle, so it will only flop.",
            _ if axes.iter().any(is_weak) => "is too weak to stand on. Strengthen its muscles, or straighten it.",
            (_, torque) if axes.len() == 1 && torque.contains(&0.0) => {
                "can be pulled only one way. Add a muscle on its other side."
            }
            _ => return None,
        };
        Some(Advice { text: format!("The joint of {} {text}", bone.name), bone: Some(bone.name.clone()) })
    };
    body.bones.iter().enumerate().skip(1).filter_map(about).collect()
}
