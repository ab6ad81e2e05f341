//! The state of a set of worlds that share a model and a ground.

use std::sync::Arc;

use glam::Affine3A;
use serde::{Deserialize, Serialize};
use sinew_model::motion::Frame;

use crate::step::Stepper;
use crate::{Ground, Inputs, InstructionSet, LANES, Lanes, Lanes3, Model, Readings};

pub struct Worlds {
    pub inputs: Inputs,
    readings: Readings,
    model: Arc<Model>,
    ground: Arc<Ground>,
    instructions: InstructionSet,
    count: usize,
    /// As many vector registers as the worlds need.
    pub(crate) batches: Vec<Box<dyn Stepper>>,
}

/// From this, worlds of the same model and ground go on with the same bits, on any instruction set.
#[derive(Serialize, Deserialize)]
pub struct WorldsState {
    inputs: Inputs,
    worlds: Vec<Vec<f32>>,
}

impl Worlds {
    /// Up to [`LANES`] worlds, all at rest.
    pub fn new(model: Arc<Model>, ground: Arc<Ground>, instructions: InstructionSet, count: usize) -> Self {
        assert!((1..=LANES).contains(&count), "a set of worlds holds 1 to {LANES}");
        let mut batches = vec![instructions.stepper(&model, &ground)];
        let width = batches[0].width();
        batches.resize_with(count.div_ceil(width), || instructions.stepper(&model, &ground));
        let mut worlds = Self {
            inputs: Inputs::new(&model),
            readings: Readings::new(&model),
            model,
            ground,
            instructions,
            count,
            batches,
        };
        let rest = worlds.model.body.rest_frame();
        (0..worlds.batches.len() * width).for_each(|world| worlds.place(world, &rest));
        worlds.advance(0);
        worlds
    }

    /// A copy that goes on from here with a model of the same body, at any step.
    pub fn fork(&self, model: Arc<Model>) -> Self {
        let (batches, ground) = (self.batches.iter().map(|batch| batch.fork()).collect(), self.ground.clone());
        Self { inputs: self.inputs.clone(), readings: self.readings.clone(), model, ground, batches, ..*self }
    }

    pub fn save(&mut self) -> WorldsState {
        let width = self.batches[0].width();
        let worlds = (0..self.count).map(|world| self.batches[world / width].save(world % width)).collect();
        WorldsState { inputs: self.inputs.clone(), worlds }
    }

    pub fn restore(&mut self, state: WorldsState) {
        let width = self.batches[0].width();
        for (world, numbers) in state.worlds.iter().enumerate() {
            self.batches[world / width].restore(world % width, numbers);
        }
        self.inputs = state.inputs;
        self.advance(0);
    }

    /// Before the first step. It costs up to 3% of the speed.
    pub fn measure_ground_reactions(&mut self) {
        self.readings.ground_reactions = vec![Lanes3::default(); self.readings.links.len()];
        self.advance(0);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn instructions(&self) -> InstructionSet {
        self.instructions
    }

    pub fn ground(&self) -> &Arc<Ground> {
        &self.ground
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
            batch.advance(&self.model, &self.ground, steps, index * batch.width(), &self.inputs, &mut self.readings);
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

    pub fn world_from_bone(&self, world: usize, bone: usize) -> Affine3A {
        self.readings.links[self.model.link_of(bone)].world_from_link(world) * self.model.link_from_bone(bone)
    }
}
