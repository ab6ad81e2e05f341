//! What the game does otherwise for a human. Only this folder asks whether a body is one.

mod skeleton;

use glam::Vec3;
use sinew_env::Scenario;
use sinew_model::Body;
use sinew_model::human::Legs;

/// A person's bones, as capsules that each have their bone, if it is a gait model.
pub fn skeleton(body: &Body) -> Option<Vec<(usize, [Vec3; 2], f32)>> {
    Legs::of(body).ok().map(|legs| skeleton::capsules(body, &legs))
}

/// Whether it is a study of gait, which is shown in the Lab and not in the Gym.
pub fn is_gait_study(scenario: &Scenario) -> bool {
    let guidance = scenario.guidance();
    (guidance.speed.is_some() || guidance.has_setpoints()) && Legs::of(&scenario.body).is_ok()
}

/// Whether an OpenSim model goes to the Lab. One with nothing to stand on does, to be told what it lacks.
pub fn is_subject(body: &Body) -> bool {
    body.shapes.is_empty() || Legs::of(body).is_ok()
}
