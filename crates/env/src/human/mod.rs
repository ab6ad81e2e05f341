//! What is particular to a human in an episode: how it starts and falls, where it is led, what a good walk is, and its sensors.
//!
//! Only this folder asks whether a body is one.

mod destination;
mod footsteps;
mod gait_meter;
mod sensor;
mod stride;
mod sway;

use sinew_control::Plant;
use sinew_control::human::legs_if_any;
use sinew_model::Body;
use sinew_model::body::Kind;
use sinew_model::motion::Frame;

use crate::{Style, StyleWeights};
pub use destination::Destination;
pub use footsteps::FootstepReward;
pub(crate) use gait_meter::GaitMeter;
pub use sensor::{Sensor, SensorHints, Worn};
pub use stride::{JUDGED_JOINTS, mean_stride};
pub(crate) use sway::{STOPPING, SwayMeter, WORST_ERROR};

const LEAST_PELVIS_HEIGHT: f64 = 0.6;
/// How far the stance foot is sunk into the ground at the start of a walk, in metres.
const SINKING: f64 = 0.012;

/// What a human that follows a reference or a guide does better with. Sideways balance is what takes longest to learn: it needs noise that lasts, a
/// reward for staying up, and no shoves.
pub(crate) const LEARNER_SETTINGS: &str = "(
    network: (width: 96, interval: 0.075, reach: 1.1),
    trials: (hardship: 0, staying_up: 0.5, fall_cost: 10, calm: 0.05),
    ppo: (noise: 0.4, entropy: 0.01, divergence: 0.04, horizon: 32, warm_up: 400, gentleness: 0.9, first_rate: 0.03, averaging: 0.9),
    sac: (discount: 0.98, entropy: 0, gentleness: 0.5, actor_rate: 0.0004, anchoring: 2, worlds: 256, batch: 512, steps: 5, warm_up: 2000),
)";

/// A human has fallen when its pelvis is lower than this.
pub(crate) fn least_root_height(body: &Body) -> Option<f64> {
    let is_tall = body.kind == Kind::OpenSim && body.rest_pose().world_from_bone[0].translation.y > LEAST_PELVIS_HEIGHT;
    is_tall.then_some(LEAST_PELVIS_HEIGHT)
}

/// What counts against a walk at a speed.
pub(crate) fn walking_style(plant: &Plant) -> StyleWeights {
    if legs_if_any(plant).is_none() {
        return StyleWeights::usual(plant);
    }
    let faults = Style {
        effort: 8.0,
        buzz: 0.03,
        lean: 6.0,
        askew: 1.0,
        strain: 1.5,
        pounding: 1.5,
        oddness: 8.0,
        ..Style::default()
    };
    // Every stumble is ungainly, and if that counted, a walker would learn to fall at once.
    StyleWeights { after_a_fall: Some(1e-4), ..StyleWeights::new(faults) }
}

/// A human sets off in the middle of a stride on the right leg, with the left swinging through.
pub(crate) fn walking_start(plant: &Plant, speed: f64) -> Option<Frame> {
    let (body, legs) = (plant.body(), legs_if_any(plant)?);
    let (mut frame, [right, left]) = (body.rest_frame(), &legs.sides);
    // An angle, and its speed in a walk of 1 m/s.
    for (coordinate, value, rate) in [
        (legs.tilt, -0.06, 0.0),
        (right.hip, 0.3, -1.2),
        (right.knee, -0.3, 0.2),
        (right.ankle, 0.06, 0.9),
        (left.hip, 0.15, 2.6),
        (left.knee, -1.0, -1.5),
        (left.ankle, -0.15, 1.0),
    ] {
        (frame.coordinates[coordinate], frame.speeds[coordinate]) = (value, rate * speed);
    }
    frame.speeds[legs.tx] = speed;
    if let (Some([.., tz]), Some(adduction)) = (legs.lateral, right.adduction) {
        (frame.coordinates[adduction], frame.speeds[tz]) = (0.04, 0.1);
    }
    frame.coordinates[legs.ty] -= body.pose(frame.coordinates.clone()).lowest().unwrap_or(0.0) + SINKING;
    Some(frame)
}
