//! Positions, muscle lengths and moment arms in a pose, from the same code that steps the body.

use std::sync::Arc;

use glam::Vec3;
use sinew_model::Body;
use sinew_model::motion::Frame;

use crate::{Ground, InstructionSet, Model, Worlds};

pub struct Anatomy {
    body: Arc<Body>,
    /// Of the body with its locks off: a locked coordinate still has moment arms.
    worlds: Worlds,
    frame: Frame,
}

impl Anatomy {
    pub fn new(body: Arc<Body>, instructions: InstructionSet) -> Self {
        let mut unlocked = Body::clone(&body);
        for axis in body.bones.iter().flat_map(|bone| bone.joint.turns.iter().chain(&bone.joint.slides)) {
            axis.amount.coordinate.into_iter().for_each(|index| unlocked.coordinates[index].locked = false);
        }
        let mut frame = body.rest_frame();
        frame.fibre_lengths = body.muscles.iter().map(|muscle| Some(muscle.optimal_fibre_length)).collect();
        Self { worlds: Worlds::new(Model::new(Arc::new(unlocked), 1), Ground::level(), instructions, 1), frame, body }
    }

    /// As OpenSim does, this holds clamped coordinates within their range.
    pub fn set_pose(&mut self, mut coordinates: Vec<f64>) {
        for (value, coordinate) in
            coordinates.iter_mut().zip(&self.body.coordinates).filter(|(_, coordinate)| coordinate.clamped)
        {
            *value = value.clamp(coordinate.range[0], coordinate.range[1]);
        }
        self.frame.coordinates = self.body.pose(coordinates).coordinates;
        self.worlds.place(0, &self.frame);
        self.worlds.advance(0);
    }

    pub fn origin(&self, bone: usize) -> Vec3 {
        self.worlds.world_from_bone(0, bone).translation.into()
    }

    /// A muscle's length, and its moment arm about each coordinate: the torque of one newton of tension.
    pub fn muscle(&mut self, muscle: usize) -> (f32, Vec<f32>) {
        let model = self.worlds.model().clone();
        let (length, by_dof) = self.worlds.batches[0].measure(&model, muscle);
        let mut arms: Vec<f32> = model.skeleton.dof_of.iter().map(|dof| dof.map_or(0.0, |dof| by_dof[dof])).collect();
        for coupler in self.body.couplers.iter().rev() {
            arms[coupler.leader] +=
                coupler.curve.slope(self.frame.coordinates[coupler.leader]) as f32 * arms[coupler.follower];
        }
        (length + self.body.muscles[muscle].spare_length as f32, arms)
    }
}
