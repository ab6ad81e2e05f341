//! One brain in one lesson, with its whole episode simulated, so that it can be scrubbed.

use glam::{Vec2, Vec3};
use sinew_env::{Brain, Conditions, Trajectory};
use sinew_learn::Lesson;
use sinew_physics::InstructionSet;

use crate::game::exhibit::Exhibit;

/// What is done to an episode from outside.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Perturbation {
    /// The seconds into the episode, and the velocity that it adds.
    pub push: Option<(f64, Vec3)>,
    /// The seconds at which the target is moved, and its new x and z.
    pub target: Option<(f64, Vec2)>,
}

pub struct Subject {
    /// As it was trained.
    pub brain: Brain,
    /// What it is now asked to do.
    pub lesson: Lesson,
    pub exhibit: Exhibit,
}

impl Subject {
    /// In the lesson that it learned.
    pub fn of(name: String, brain: Brain, perturbation: Perturbation, instructions: InstructionSet) -> Self {
        let lesson = Lesson::of(&brain);
        Self { exhibit: simulate(name, &brain, &lesson, perturbation, instructions), brain, lesson }
    }

    /// Under another name, as it is.
    pub fn copy(&self, name: &str) -> Self {
        let exhibit = Exhibit::new(name.into(), self.exhibit.trajectory.clone());
        Self { brain: self.brain.clone(), lesson: self.lesson.clone(), exhibit }
    }

    /// After a change to its lesson, whose body its controller must still fit.
    pub fn simulate_again(&mut self, perturbation: Perturbation, instructions: InstructionSet) {
        self.exhibit = simulate(self.exhibit.name.clone(), &self.brain, &self.lesson, perturbation, instructions);
    }
}

fn simulate(
    name: String,
    brain: &Brain,
    lesson: &Lesson,
    perturbation: Perturbation,
    instructions: InstructionSet,
) -> Exhibit {
    let environment = lesson.scenario.compile(instructions).expect("every change to a lesson is checked");
    let push = perturbation.push.map(|(seconds, velocity)| (seconds, velocity / environment.plant.scale.speed as f32));
    let mut conditions = Conditions { push, ..environment.conditions(0, 0) };
    conditions.destination.moves.extend(perturbation.target);
    Exhibit::new(name, Trajectory::record(&environment, &brain.controller, conditions))
}
