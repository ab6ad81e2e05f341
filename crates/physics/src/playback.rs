//! One world, driven by a table of excitations with no feedback.

use std::sync::Arc;

use sinew_model::Arena;
use sinew_model::motion::{Controls, Frame};

use crate::{Crowd, Ground, InstructionSet, Model, PropScene, Worlds};

pub struct Playback<'a> {
    pub worlds: Worlds,
    /// One, if the arena has props.
    crowds: Vec<Crowd>,
    driver: Driver<'a>,
}

#[derive(Clone, Copy)]
struct Driver<'a> {
    controls: Option<&'a Controls>,
    began: f64,
    steps: u64,
}

impl<'a> Playback<'a> {
    /// Without controls, the muscles are slack.
    pub fn new(
        model: Arc<Model>,
        arena: &Arena,
        instructions: InstructionSet,
        (time, start): (f64, &Frame),
        controls: Option<&'a Controls>,
    ) -> Self {
        let mut crowds = Vec::from_iter((!arena.props.is_empty()).then(|| Crowd::new(&PropScene::new(arena))));
        crowds.iter_mut().for_each(|crowd| crowd.admit(&model, 0, 0));
        let (mut worlds, driver) = (
            Worlds::new(model, Ground::new(&arena.terrain), instructions, 1),
            Driver { controls, began: time, steps: 0 },
        );
        worlds.place(0, start);
        worlds.advance(0);
        driver.take_controls(&mut worlds);
        Self { worlds, crowds, driver }
    }

    /// A copy that goes on at another step, from a whole number of ticks.
    pub fn fork(&self, model: Arc<Model>) -> Self {
        let ticks = self.driver.steps / u64::from(self.worlds.model().steps_per_tick);
        let driver = Driver { steps: ticks * u64::from(model.steps_per_tick), ..self.driver };
        let mut worlds = self.worlds.fork(model);
        driver.take_controls(&mut worlds);
        Self { worlds, crowds: self.crowds.clone(), driver }
    }

    /// Stops at the step that is nearest to `time`. With props, only the last such time may lie between two ticks.
    pub fn advance_to(&mut self, time: f64) {
        let Self { worlds, crowds, driver } = self;
        let last = ((time - driver.began) / worlds.model().dt()).round() as u64;
        while driver.steps < last {
            Crowd::tick_by(crowds, &mut [worlds], |worlds, steps| {
                driver.advance_to(worlds, last.min(driver.steps + u64::from(steps)));
            });
        }
    }
}

impl Driver<'_> {
    fn advance_to(&mut self, worlds: &mut Worlds, last: u64) {
        while self.steps < last {
            let place = |step: u64| self.controls.and_then(|controls| controls.place_at(self.middle(worlds, step)));
            let alike = 1 + (self.steps + 1..last).take_while(|&step| place(step) == place(self.steps)).count();
            worlds.advance(alike as u32);
            self.steps += alike as u64;
            self.take_controls(worlds);
        }
    }

    /// A step takes the controls of its middle.
    fn middle(&self, worlds: &Worlds, step: u64) -> f64 {
        self.began + (step as f64 + 0.5) * worlds.model().dt()
    }

    fn take_controls(&self, worlds: &mut Worlds) {
        let Some(controls) = self.controls else { return };
        let Some(place) = controls.place_at(self.middle(worlds, self.steps)) else { return };
        let (body, inputs) = (worlds.model().body.clone(), &mut worlds.inputs);
        inputs
            .excitations
            .iter_mut()
            .zip(controls.excitations(place))
            .for_each(|(lanes, level)| lanes[0] = level as f32);
        inputs.torques.iter_mut().for_each(|torque| torque[0] = 0.0);
        for (motor, level) in body.motors.iter().zip(controls.motor_controls(place)) {
            inputs.torques[motor.coordinate][0] += (motor.strength * level) as f32;
        }
    }
}
