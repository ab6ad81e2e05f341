//! The inertia that a body is lent so that a step can follow it. All of it shrinks with the square of the step.
//!
//! A step takes the directions of forces, and the products of speeds, as they were at its start. That adds energy in
//! proportion to the square of the angle that a joint turns in a step. A limb of flesh turns by under a tenth of a
//! radian, and its muscles take that energy out. But a light link in a loaded chain is flung round in one step, and
//! flings its neighbours harder.

use glam::DVec3;
use sinew_model::body::Kind;
use sinew_model::muscle::{Law, Muscle};
use sinew_model::{Body, GRAVITY, Inertia};

use super::skeleton::Skeleton;

/// The weight, at the furthest lever that it can have, speeds a joint up by at most the inverse of this many radians
/// a step, in each step.
const STEADINESS: f64 = 3.0;
/// A leg has up to this many angles in a row. A longer chain whips, and each two more ask as much again, up to ten times.
const LIMB_ANGLES: f64 = 5.0;
const MOST_WHIP: f64 = 10.0;

/// For each coordinate, the armature that it needs, or a negative number.
pub fn needed(body: &Body, skeleton: &Skeleton, dt: f64) -> Vec<f64> {
    let mut needed = shortfalls(body, skeleton, &body.rest_moment_arms(), dt);
    // An OpenSim model is simulated as its author made it.
    if body.kind == Kind::Creature {
        let (levers, chains) = (levers(body), chains(body));
        for (index, coordinate) in body.coordinates.iter().enumerate().filter(|(_, coordinate)| coordinate.bone != 0) {
            let whip = (1.0 + (chains[coordinate.bone] - LIMB_ANGLES) / 2.0).clamp(1.0, MOST_WHIP);
            let wanted = STEADINESS * whip * body.mass() * GRAVITY * levers[coordinate.bone] * dt * dt;
            needed[index] = needed[index].max(wanted - least_inertia(body, skeleton, index));
        }
    }
    needed
}

/// What a creature's root needs about every axis. No joint resists a thin chain's spin about its own length.
pub fn needed_by_root(body: &Body, dt: f64) -> f64 {
    if body.kind != Kind::Creature {
        return 0.0;
    }
    let parts = body.bones.iter().zip(body.rest_pose().world_from_bone);
    let inverse =
        parts.fold(Inertia::NONE, |sum, (bone, frame)| sum + bone.inertia.transformed(frame)).tensor.inverse();
    // For a thin body this is its least principal moment.
    let own = (inverse.x_axis.x + inverse.y_axis.y + inverse.z_axis.z).recip();
    (STEADINESS * chains(body)[0].min(MOST_WHIP) * body.mass() * GRAVITY * body.size() * dt * dt - own).max(0.0)
}

/// For each bone, how far from its joint the bones below it reach. Half of the size at most, since a force on one end
/// of a body is borne by the rest.
fn levers(body: &Body) -> Vec<f64> {
    let (rest, half, mut levers) = (body.rest_pose(), body.size() / 2.0, vec![0.0_f64; body.bones.len()]);
    for (bone, centre, radius) in rest.spheres() {
        for above in body.lineage(bone) {
            levers[above] = levers[above].max(centre.distance(rest.joint_centre(above)) + radius).min(half);
        }
    }
    levers
}

/// For each bone, the angles on the longest way from the root through it.
fn chains(body: &Body) -> Vec<f64> {
    let mut chains: Vec<f64> = Vec::new();
    for bone in &body.bones {
        chains.push(bone.parent.map_or(0.0, |parent| chains[parent] + bone.joint.turns.len() as f64));
    }
    for (index, bone) in body.bones.iter().enumerate().rev() {
        bone.parent.into_iter().for_each(|parent| chains[parent] = chains[parent].max(chains[index]));
    }
    chains
}

/// For each coordinate, the inertia that it lacks for its muscles to be stable, or a negative number.
///
/// Muscles are explicit, which is stable while dt² · k < 2 · inertia. Here k is Gershgorin's bound on the
/// stiffness that fully active muscles give within one step.
pub fn shortfalls(body: &Body, skeleton: &Skeleton, moment_arms: &[Vec<(usize, f64)>], dt: f64) -> Vec<f64> {
    let mut shortfalls: Vec<_> =
        (0..body.coordinates.len()).map(|index| -least_inertia(body, skeleton, index)).collect();
    for (muscle, arms) in body.muscles.iter().zip(moment_arms) {
        let reach: f64 = arms.iter().map(|(_, arm)| arm.abs()).sum();
        arms.iter().for_each(|&(index, arm)| {
            shortfalls[index] += 0.5 * dt * dt * step_stiffness(muscle, dt) * arm.abs() * reach
        });
    }
    shortfalls
}

/// The tendon, in series with the fibre's resistance to being stretched in one step.
fn step_stiffness(muscle: &Muscle, dt: f64) -> f64 {
    let (per_strain, per_speed) = match &muscle.law {
        Law::Thelen(law) => (1.712 / law.tendon_strain, 1.0 + 1.0 / law.speed_shape),
        Law::Millard(law) => (law.tendon.slope(1.0), law.speed.slope(0.0)),
    };
    muscle.strength
        / (muscle.tendon_slack_length / per_strain + dt * muscle.max_speed * muscle.optimal_fibre_length / per_speed)
}

/// What a coordinate must move at the least: its link and that link's parent, each free of all the others.
fn least_inertia(body: &Body, skeleton: &Skeleton, index: usize) -> f64 {
    let bone = &body.bones[body.coordinates[index].bone];
    let turn = bone.joint.turns.iter().find(|axis| axis.amount.coordinate == Some(index));
    let felt = |side: Option<usize>, bone_from_joint: glam::DAffine3| {
        let mount = skeleton.mount(side);
        let inertia = skeleton.inertias[mount.link];
        let about = |axis: DVec3| axis.dot(inertia.tensor * axis);
        match turn {
            _ if mount.link == 0 => f64::INFINITY,
            Some(axis) => about((mount.link_from_bone * bone_from_joint).matrix3 * axis.direction),
            None => inertia.mass,
        }
    };
    let (child, parent) = (
        felt(Some(body.coordinates[index].bone), bone.joint.bone_from_tip),
        felt(bone.parent, bone.joint.parent_from_base),
    );
    (child.recip() + parent.recip()).recip()
}
