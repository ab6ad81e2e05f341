//! What a [`Training`](crate::Training) needs of a way to learn.

use std::sync::Arc;

use sinew_control::{Controller, Setting};
use sinew_model::BodySource;

use crate::{Attempt, Champion};

/// A body, ready for trials.
#[derive(Clone)]
pub struct Build {
    pub source: Arc<BodySource>,
    pub setting: Arc<Setting>,
}

impl Build {
    pub fn with_props(&self, has_props: bool) -> Self {
        Self { source: self.source.clone(), setting: self.setting.with_props(has_props) }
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
