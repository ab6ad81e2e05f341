//! One world, driven by a table of excitations with no feedback.

use std::sync::Arc;

use sinew_model::motion::{Controls, Frame};

use crate::{InstructionSet, Model, Worlds};

pub struct Playback<'a> {
    pub worlds: Worlds,
    controls: Option<&'a Controls>,
    began: f64,
    steps: u64,
}

impl<'a> Playback<'a> {
    /// Without controls, and before their first row, the muscles are slack.
    pub fn new(
        model: Arc<Model>,
        instructions: InstructionSet,
        start: &Frame,
        time: f64,
        controls: Option<&'a Controls>,
    ) -> Self {
        let mut playback = Self { worlds: Worlds::new(model, instructions, 1), controls, began: time, steps: 0 };
        playback.worlds.place(0, start);
        playback.worlds.advance(0);
        playback.take_controls();
        playback
    }

    /// Stops at the step that is nearest to `time`.
    pub fn advance_to(&mut self, time: f64) {
        while self.steps < ((time - self.began) / self.worlds.model().dt()).round() as u64 {
            self.worlds.advance(1);
            self.steps += 1;
            self.take_controls();
        }
    }

    /// A step takes the row that holds at its middle.
    fn take_controls(&mut self) {
        let model = self.worlds.model().clone();
        let middle = self.began + (self.steps as f64 + 0.5) * model.dt();
        let Some((controls, row)) = self.controls.and_then(|controls| Some((controls, controls.row_at(middle)?)))
        else {
            return;
        };
        let inputs = &mut self.worlds.inputs;
        inputs.excitations.iter_mut().zip(controls.excitations(row)).for_each(|(lanes, level)| lanes[0] = level as f32);
        inputs.torques.iter_mut().for_each(|torque| torque[0] = 0.0);
        for (motor, level) in model.body.motors.iter().zip(controls.motor_controls(row)) {
            inputs.torques[motor.coordinate][0] += (motor.strength * level) as f32;
        }
    }
}
