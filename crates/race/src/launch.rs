//! How a racer sets off. It owes nothing to its brain's own task but its pose and its guidance.

use std::sync::Arc;

use glam::DVec3;
use sinew_env::task::run::Run;
use sinew_env::task::walk::USUAL_SPEED;
use sinew_env::{Brain, Conditions, Environment, Rollout, Scenario, root_axes, set_down, slide, stray};
use sinew_model::motion::Frame;
use sinew_model::{Arena, Result};
use sinew_physics::InstructionSet;

use crate::{Entrant, scrutiny};

/// The most speed of the root in m/s and of a joint in rad/s, the most activation, and how far in metres the lowest
/// sphere may be above or in the ground.
const FASTEST_ROOT: f64 = USUAL_SPEED + 0.01;
const FASTEST_JOINT: f64 = 6.0;
const RESTING_ACTIVATION: f64 = 0.05;
const SETTLED: f64 = 0.02;

pub struct Launch {
    pub environment: Arc<Environment>,
    brain: Brain,
    /// Decides how each of its starts strays.
    seed: u64,
}

impl Launch {
    pub fn new(entrant: &Entrant, arena: &Arena, seed: u64, instructions: InstructionSet) -> Result<Self> {
        let (brain, body) = (entrant.brain()?, scrutiny::racing_body(&entrant.body)?);
        let scenario = Scenario::new(entrant.source.clone(), body, Run::KIND, arena.clone());
        // The props belong to the race, and not to each racer's own episode.
        let environment = Environment::borrowing(scenario, &brain.scenario.task, instructions)?.with_props(false);
        Ok(Self { environment, brain, seed })
    }

    /// Each start is a little different, so that a racer does not fall the same way for ever.
    pub fn set_off(&self, resets: u32, place: (f64, f64)) -> Rollout {
        let (environment, body) = (&self.environment, self.environment.body());
        let frame = stray(body, self.fair_start(), &Arena::flat(), self.seed, u64::from(resets) + 1, 0.5);
        let conditions = Conditions::calm(set_down(body, frame, environment.arena(), place));
        Rollout::single(environment.clone(), &self.brain.controller, conditions, f64::INFINITY)
    }

    /// On the ground, and at rest, or for a task that starts on the move no faster than the usual walk.
    fn fair_start(&self) -> Frame {
        let body = self.environment.body();
        let at_rest = || Frame { speeds: vec![0.0; body.coordinates.len()], ..body.rest_frame() };
        let mut frame = self.brain.scenario.task.start(&self.environment.plant, 0).unwrap_or_else(at_rest);
        let root = root_axes(body, false).map(|(index, axis)| axis * frame.speeds[index]).sum::<DVec3>().length();
        let fastest = frame.speeds.iter().fold(0.0, |most: f64, speed| most.max(speed.abs()));
        let haste = (root / FASTEST_ROOT).max(fastest / FASTEST_JOINT).max(1.0);
        frame.speeds.iter_mut().for_each(|speed| *speed /= haste);
        frame.activations.iter_mut().for_each(|activation| *activation = activation.min(RESTING_ACTIVATION));
        let lowest = body.pose(frame.coordinates.clone()).lowest().unwrap_or(0.0);
        slide(body, &mut frame, DVec3::Y * (lowest.clamp(-SETTLED, SETTLED) - lowest));
        frame
    }
}
