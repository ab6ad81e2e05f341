//! An entrant brings a body and a controller, and nothing else. A creature can bring no more, but an OpenSim model
//! holds a world of its own.

use std::sync::Arc;

use glam::DVec3;
use sinew_env::root_axes;
use sinew_model::body::{Floor, Kind};
use sinew_model::{Body, Curve, GRAVITY, Result, require};

/// As for a creature, in metres.
const LARGEST: f64 = 10.0;
/// How far from the middle of the course a body that is held in a plane may be, in metres.
const OFF_CENTRE: f64 = 0.25;

/// The body as it races: in the race's gravity, on its floor, and with nothing between its root and the ground.
pub fn racing_body(body: &Arc<Body>) -> Result<Arc<Body>> {
    if body.kind == Kind::Creature {
        return Ok(body.clone());
    }
    require_free(body)?;
    require_passive(body)?;
    let rest = body.rest_pose();
    let centres =
        body.bones.iter().zip(&rest.world_from_bone).map(|(it, frame)| frame.transform_point3(it.inertia.centre));
    let [low, high] = centres.fold(rest.bounds(), |[low, high], centre| [low.min(centre), high.max(centre)]);
    let size = (high - low).max_element();
    require!(size <= LARGEST, "it measures {size:.1} m, and a racer may measure {LARGEST} m");

    let mut racing = Body::clone(body);
    let is_inner = |coordinate: usize| body.coordinates[coordinate].bone != 0;
    racing.gravity = DVec3::NEG_Y * GRAVITY;
    racing.shapes.iter_mut().for_each(|shape| shape.floor = Floor::LEVEL);
    racing.springs.retain(|spring| is_inner(spring.coordinate));
    racing.limits.retain(|limit| is_inner(limit.coordinate));
    Ok(Arc::new(racing))
}

/// It is one piece, that the ground holds nowhere, but perhaps in the plane of x and y.
fn require_free(body: &Body) -> Result<()> {
    require!(
        body.bones[1..].iter().all(|bone| bone.parent.is_some()),
        "it has several parts on the ground, and a racer is one"
    );
    let points = || body.muscles.iter().flat_map(|muscle| &muscle.path);
    let mut followed = points().flat_map(|point| &point.location).filter_map(|function| function.coordinate);
    let is_root = |coordinate: usize| body.coordinates[coordinate].bone == 0;
    require!(
        points().all(|point| point.bone.is_some()) && !followed.any(is_root),
        "a muscle of it pulls on the ground, which a racer may only push with its feet"
    );
    require!(
        !body.couplers.iter().any(|coupler| is_root(coupler.leader) || is_root(coupler.follower)),
        "a coupler ties it to the ground, which a racer may only push with its feet"
    );

    let joint = &body.bones[0].joint;
    let moving = joint
        .turns
        .iter()
        .chain(&joint.slides)
        .filter(|axis| axis.amount.coordinate.is_some_and(|it| body.is_free(it)));
    let [turns, slides] =
        [true, false].map(|are_angles| Vec::from_iter(root_axes(body, are_angles).map(|(_, axis)| axis)));
    let is_plain = moving.clone().count() == turns.len() + slides.len()
        && moving.clone().all(|it| it.amount.curve == Curve::identity());
    let spans = |axis: DVec3| slides.iter().map(|slide| slide * slide.dot(axis)).sum::<DVec3>().abs_diff_eq(axis, 1e-3);
    let is_free = match (&turns[..], slides.len()) {
        ([turn], 2) => turn.z.abs() > 0.999 && body.rest_pose().centre_of_mass().z.abs() <= OFF_CENTRE,
        ([_, _, _], 3) => spans(DVec3::Z),
        _ => false,
    };
    require!(
        is_plain && is_free && spans(DVec3::X) && spans(DVec3::Y),
        "its joint with the ground holds or guides it; a racer is free, or held only in the plane z = 0"
    );
    Ok(())
}

/// Only its muscles do work.
fn require_passive(body: &Body) -> Result<()> {
    require!(
        body.springs.iter().all(|spring| spring.stiffness >= 0.0),
        "a spring of it has a negative stiffness, and would drive it"
    );
    let mut materials = body.shapes.iter().map(|it| it.material).chain(body.sphere_pairs.iter().map(|it| it.material));
    require!(
        materials.all(|material| 2.0 * material.static_friction >= material.dynamic_friction),
        "its static friction is under half of its dynamic friction, so the ground would drive it"
    );
    Ok(())
}
