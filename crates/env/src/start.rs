//! Slightly different starts, so that a gait that is only lucky is found out.

use glam::DVec3;
use rand::RngExt;
use sinew_control::{FOOT_HEIGHT, Scale};
use sinew_model::body::Kind;
use sinew_model::motion::Frame;
use sinew_model::{Arena, Body, Pose, random_stream};

const JOINT_DEGREES: f64 = 3.0;
const HEADING_DEGREES: f64 = 5.0;
/// Of sqrt(g · size).
const SPEED_SHARE: f64 = 0.05;

/// Start 0 is the frame itself. The others stray from it, by `roughness` times what an evaluation allows, and are
/// as far off the `ground` as it was.
pub fn stray(body: &Body, mut frame: Frame, ground: &Arena, seed: u64, index: u64, roughness: f64) -> Frame {
    if index == 0 {
        return frame;
    }
    let mut random = random_stream(seed, index);
    let mut stray = || roughness * random.random_range(-1.0..1.0);
    let in_ball = std::iter::repeat_with(|| DVec3::new(stray(), stray(), stray())).find(|v| v.length() <= roughness);
    let velocity = in_ball.unwrap_or_default() * SPEED_SHARE * Scale::of(body).speed;

    let rest = body.pose(frame.coordinates.clone());
    let mut lift = None;
    for (index, coordinate) in body.coordinates.iter().enumerate().filter(|&(index, _)| body.is_free(index)) {
        let axis = rest.axis(index);
        let is_upright = axis.y.abs() > 0.9;
        match (body.bones[coordinate.bone].parent, coordinate.is_angle) {
            (Some(_), true) => {
                let ([low, high], own) = (coordinate.range, frame.coordinates[index]);
                frame.coordinates[index] =
                    (own + stray() * JOINT_DEGREES.to_radians()).clamp(low.min(own), high.max(own));
            }
            (None, true) if is_upright => frame.coordinates[index] += stray() * HEADING_DEGREES.to_radians(),
            (None, false) => {
                frame.speeds[index] += velocity.dot(axis);
                lift = lift.or(is_upright.then_some((index, axis.y)));
            }
            _ => {}
        }
    }
    let pose = body.pose(frame.coordinates);
    // Each sphere is measured from the ground that was under it, so one that slips past an edge lifts nothing.
    let floors: Vec<_> = rest.spheres().map(|(_, centre, _)| ground.ground_at((centre.x, centre.z))).collect();
    let clearance = |pose: &Pose| {
        pose.spheres().zip(&floors).map(|((_, centre, radius), floor)| centre.y - radius - floor).reduce(f64::min)
    };
    let sunk = clearance(&rest).zip(clearance(&pose)).map_or(0.0, |(before, now)| before - now);
    frame.coordinates = pose.coordinates;
    if let Some((index, rise)) = lift {
        frame.coordinates[index] += sunk / rise;
    }
    frame
}

/// Moves a start so that its centre of mass is over an x and z. It leans with the slope there, and just touches it.
pub fn set_down(body: &Body, mut frame: Frame, arena: &Arena, (x, z): (f64, f64)) -> Frame {
    let rest = body.rest_pose();
    let clearance =
        if body.kind == Kind::Creature { rest.lowest() } else { body.pose(frame.coordinates.clone()).lowest() };
    let feet = rest.low_spheres(FOOT_HEIGHT * body.size()).map(|(_, centre)| centre.x - rest.centre_of_mass().x);
    let [heel, toe] = feet.fold([0.0_f64; 2], |[heel, toe], foot| [heel.min(foot), toe.max(foot)]);
    let pitch = libm::atan2(arena.ground_at((x + toe, z)) - arena.ground_at((x + heel, z)), toe - heel);
    if body.kind == Kind::Creature {
        root_axes(body, true).for_each(|(index, axis)| frame.coordinates[index] += pitch.clamp(-0.35, 0.35) * axis.z);
    }
    let centre = body.pose(frame.coordinates.clone()).centre_of_mass();
    slide(body, &mut frame, DVec3::new(x - centre.x, 0.0, z - centre.z));

    let pose = body.pose(frame.coordinates.clone());
    let burial = pose.spheres().flat_map(|(_, centre, radius)| {
        [-radius, radius].map(|ahead| arena.ground_at((centre.x + ahead, centre.z)) - (centre.y - radius))
    });
    let lift = burial.reduce(f64::max).zip(clearance).map_or(0.0, |(burial, clearance)| burial + clearance);
    slide(body, &mut frame, DVec3::Y * lift);
    frame
}

/// The root's free turns or slides, each with its axis at rest.
pub fn root_axes(body: &Body, are_angles: bool) -> impl Iterator<Item = (usize, DVec3)> + '_ {
    let (rest, coordinates) = (body.rest_pose(), body.coordinates.iter().enumerate());
    let own = coordinates.filter(move |&(index, coordinate)| {
        body.bones[coordinate.bone].parent.is_none() && coordinate.is_angle == are_angles && body.is_free(index)
    });
    own.map(move |(index, _)| (index, rest.axis(index)))
}

/// Moves the whole body, as far as its root is free to go that way.
pub fn slide(body: &Body, frame: &mut Frame, shift: DVec3) {
    root_axes(body, false).for_each(|(index, axis)| frame.coordinates[index] += shift.dot(axis));
}
