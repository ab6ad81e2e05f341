//! What is particular to teaching a human. Only this folder asks whether a body is one.

mod experiment;
mod reflex_search;

use std::sync::Arc;

use sinew_control::human::legs_if_any;
use sinew_control::{Controller, Plant};
use sinew_env::Environment;
use sinew_model::body::Kind;
use sinew_model::human::Legs;
use sinew_model::{Result, require};

use crate::{Lesson, Method};
use reflex_search::ReflexSearch;

/// A human that is to keep to a speed does so by the reflexes of walking, if the method is CMA-ES.
fn is_by_reflex(Lesson { scenario, method, .. }: &Lesson) -> bool {
    scenario.guidance().speed.is_some() && *method == Method::Cma && scenario.body.kind == Kind::OpenSim
}

/// The name of the built-in brain whose reflexes a lesson is to start from, if it is learned so.
pub fn built_in_walker(lesson: &Lesson) -> Option<&'static str> {
    let is_planar = || Legs::of(&lesson.scenario.body).is_ok_and(|legs| legs.lateral.is_none());
    is_by_reflex(lesson).then(|| if is_planar() { "human-planar" } else { "human" })
}

/// The search for a lesson that is learned by reflex. That has no use for an inherited rhythm, and drops it.
pub fn reflex_search(
    lesson: &Lesson,
    environment: &Arc<Environment>,
    inherited: &mut Option<Controller>,
    seed: u64,
) -> Result<Option<ReflexSearch>> {
    let tuned = if let Some(Controller::Walker(walker)) = inherited { Some(*walker) } else { None };
    require!(is_by_reflex(lesson) || tuned.is_none(), "walking reflexes can only start a walk by CMA-ES");
    if !is_by_reflex(lesson) || inherited.as_ref().is_some_and(|controller| controller.network().is_some()) {
        return Ok(None);
    }
    *inherited = tuned.map(Controller::Walker);
    ReflexSearch::new(environment.clone(), tuned, seed).map(Some)
}

/// A human's network is not fussy about the step, and practises at twice its length.
pub fn practice_steps(plant: &Plant, method: Method) -> u32 {
    plant.model.steps_per_tick / if method != Method::Cma && legs_if_any(plant).is_some() { 2 } else { 1 }
}
