//! The state of a set of worlds that share a model.

use std::sync::Arc;

use glam::Affine3A;
use sinew_model::motion::Frame;

use crate::step::Stepper;
use crate::{Inputs, InstructionSet, LANES, Lanes, Model, Readings};

pub struct Worlds {
    pub inputs: Inputs,
    readings: Readings,
    model: Arc<Model>,
    /// As many vector registers as the worlds need.
    pub(crate) batches: Vec<Box<dyn Stepper>>,
}

impl Worlds {
    /// Up to [`LANES`] worlds, all at rest.
    pub fn new(model: Arc<Model>, instructions: InstructionSet, count: usize) -> Self {
        assert!((1..=LANES).contains(&count), "a set of worlds holds 1 to {LANES}");
        let mut batches = vec![instructions.stepper(&model)];
        let width = batches[0].width();
        batches.resize_with(count.div_ceil(width), || instructions.stepper(&model));
        let mut worlds = Self { inputs: Inputs::new(&model), readings: Readings::new(&model), model, batches };
        let rest = worlds.model.body.rest_frame();
        (0..worlds.batches.len() * width).for_each(|world| worlds.place(world, &rest));
        worlds.advance(0);
        worlds
    }

    /// A copy that goes on from here with a model of the same body and arena, at any step.
    pub fn fork(&self, model: Arc<Model>) -> Self {
        let batches = self.batches.iter().map(|batch| batch.fork()).collect();
        Self { inputs: self.inputs.clone(), readings: self.readings.clone(), model, batches }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Starts one world afresh. Its readings follow at the next [`advance`](Self::advance), even of no steps.
    pub fn place(&mut self, world: usize, frame: &Frame) {
        let width = self.batches[0].width();
        self.batches[world / width].place(&self.model, world % width, frame);
    }

    /// Allocates nothing.
    pub fn advance(&mut self, steps: u32) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            batch.advance(&self.model, steps, index * batch.width(), &self.inputs, &mut self.readings);
        }
    }

    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    /// For each muscle: its fibre's force in strengths, and its speed in optimal lengths a second.
    pub fn fibres(&self) -> Vec<[Lanes; 2]> {
        let mut fibres = vec![[Lanes::ZERO; 2]; self.readings.muscles.len()];
        for (index, batch) in self.batches.iter().enumerate() {
            batch.feel_fibres(&self.model, index * batch.width(), &mut fibres);
        }
        fibres
    }

    /// For a controller, which writes the one from the other.
    pub fn readings_and_inputs(&mut self) -> (&Readings, &mut Inputs) {
        (&self.readings, &mut self.inputs)
    }

    pub fn world_from_bone(&self, world: usize, bone: usize) -> Affine3A {
        self.readings.links[self.model.link_of(bone)].world_from_link(world) * self.model.link_from_bone(bone)
    }
}
