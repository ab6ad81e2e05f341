//! The engine against outside truth: closed forms, conservation laws and OpenSim's answers.

mod closed_forms;
mod crowds;
mod energy;
mod loops;
mod opensim;
mod robustness;
mod terrain;

use std::sync::Arc;

use sinew_model::arena::Terrain;
use sinew_model::motion::Frame;
use sinew_model::{Body, BodySource, Creature};
use sinew_physics::{Ground, InstructionSet, Model, TICK, Worlds, default_steps_per_tick};

/// One world, at the body's default step unless told otherwise.
struct Rig {
    body: Arc<Body>,
    worlds: Worlds,
}

impl Rig {
    fn new(body: Body, terrain: Vec<Terrain>, arrange: impl FnOnce(&mut Frame)) -> Self {
        Self::with_steps(default_steps_per_tick(&body), body, terrain, arrange)
    }

    fn with_steps(steps: u32, body: Body, terrain: Vec<Terrain>, arrange: impl FnOnce(&mut Frame)) -> Self {
        let body = Arc::new(body);
        let mut worlds =
            Worlds::new(Model::new(body.clone(), steps), Ground::new(&terrain), InstructionSet::fastest(), 1);
        let mut frame = body.rest_frame();
        arrange(&mut frame);
        worlds.place(0, &frame);
        worlds.advance(0);
        Self { body, worlds }
    }

    fn run(&mut self, seconds: f64) {
        self.worlds.advance((seconds / TICK).round() as u32 * self.worlds.model().steps_per_tick);
    }

    fn centre(&self) -> glam::Vec3 {
        self.worlds.readings().centre_of_mass.lane(0)
    }

    fn velocity(&self) -> glam::Vec3 {
        self.worlds.readings().velocity.lane(0)
    }

    fn coordinate(&self, index: usize) -> f32 {
        self.worlds.readings().coordinates[index][0]
    }
}

/// The indices of a creature's root coordinates.
const RZ: usize = 2;
const TX: usize = 3;
const TY: usize = 4;

fn creature(fields: &str) -> Body {
    Creature::parse(&format!(r#"Creature(format: 1, name: "Test", {fields})"#)).unwrap().body().unwrap()
}

fn starter(name: &str) -> Body {
    BodySource::open(name.as_ref()).unwrap().1
}
