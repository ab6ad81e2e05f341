//! What a [`Training`](crate::Training) needs of a way to learn.

use std::sync::Arc;

use sinew_control::{Controller, Setting};
use sinew_model::BodySource;
use sinew_physics::default_steps_per_tick;

use crate::{Attempt, Champion};

/// A body, ready for trials.
#[derive(Clone)]
pub struct Build {
    pub source: Arc<BodySource>,
    pub setting: Arc<Setting>,
}

impl Build {
    /// Props cost ten times what a body does, so in practice shoves stand in for them. A human's network is not
    /// fussy about the step, and practises at twice its length.
    pub fn for_practice(&self, has_network: bool) -> Self {
        let is_coarse = has_network && self.setting.legs.is_some();
        self.with(self.setting.model.steps_per_tick / if is_coarse { 2 } else { 1 }, false)
    }

    /// With the real props and step.
    pub fn for_test(&self) -> Self {
        self.with(default_steps_per_tick(self.setting.body()), true)
    }

    fn with(&self, steps_per_tick: u32, has_props: bool) -> Self {
        let Self { source, setting } = self.clone();
        let is_same = steps_per_tick == setting.model.steps_per_tick;
        let setting = if is_same { setting } else { setting.with_body(setting.body().clone(), steps_per_tick) };
        Self { source, setting: setting.with_props(has_props) }
    }
}

pub trait Learner: Send {
    /// Some milliseconds of work. Returns whether the best guess is now worth a test.
    fn round(&mut self) -> bool;
    fn best_guess(&self) -> (Build, Controller);
    /// How the best guess did, against the champion that it met.
    fn note_test(&mut self, challenger: &Champion, champion: &Champion);
    /// Some of its latest tries, to be watched.
    fn herd(&self) -> &[Attempt];
    fn simulated_seconds(&self) -> f64;

    /// What it needs to carry on from, beyond the champion.
    fn checkpoint(&self) -> Option<Vec<u8>> {
        None
    }

    fn updates(&self) -> usize {
        0
    }

    /// Its numbers stopped being finite, so it can learn no more.
    fn has_diverged(&self) -> bool {
        false
    }
}
