//! What the game does otherwise for a human. Only this folder asks whether a body is one.

mod skeleton;

use glam::Vec3;
use sinew_env::Scenario;
use sinew_model::Body;
use sinew_model::body::Kind;
use sinew_model::human::Legs;

/// A person's bones, as capsules that each have their bone, if it is a gait model.
pub fn skeleton(body: &Body) -> Option<Vec<(usize, [Vec3; 2], f32)>> {
    Legs::of(body).ok().map(|legs| skeleton::capsules(body, &legs))
}

/// Whether a brain opens in the Lab and not in the Gym, as a study of gait does.
pub fn brain_opens_in_lab(scenario: &Scenario) -> bool {
    let guidance = scenario.guidance();
    (guidance.speed.is_some() || guidance.has_setpoints()) && Legs::of(&scenario.body).is_ok()
}

/// Whether a body does. A model that is opened from the Lab, or has nothing to stand on, is told there what it lacks.
pub fn body_opens_in_lab(body: &Body, is_in_lab: bool) -> bool {
    body.kind == Kind::OpenSim && (is_in_lab || body.shapes.is_empty() || Legs::of(body).is_ok())
}
