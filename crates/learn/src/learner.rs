//! What a [`Training`](crate::Training) needs of a way to learn.

use std::sync::Arc;

use sinew_control::Controller;
use sinew_env::{Environment, Trial};

use crate::Champion;
use crate::log::Log;

pub trait Learner: Send {
    /// Some milliseconds of work. Returns whether the best guess is now worth a test.
    fn round(&mut self, log: &mut Log) -> bool;
    /// With the environment that it was found in, whose body it may have changed.
    fn best_guess(&self) -> (Arc<Environment>, Controller);
    /// How the best guess did, against the champion that it met.
    fn note_test(&mut self, challenger: &Champion, champion: &Champion);
    /// Some of its latest trials, to be watched.
    fn population(&self) -> &[Trial];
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
