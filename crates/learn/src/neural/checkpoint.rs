//! The file beside a brain from which its training carries on: the latest networks, the critics and Adam's state.
//! The replay buffer is left out, since it refills in seconds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sinew_control::{Brain, Network};
use sinew_model::{Refusal, Result, file, require};

use super::Settings;
use super::agent::Pupil;
use crate::Method;

const SIGNATURE: &[u8] = b"SINEWCKP";
const FORMAT: u32 = 1;
const LIMIT_MB: u64 = 1024;

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub method: String,
    settings: String,
    /// The network's, which tell it from any other's.
    means: Vec<f32>,
    /// What the critics' outputs value.
    terms: Vec<String>,
    dial: f64,
    is_gentle: bool,
    /// For the actor and then each critic: its steps of Adam, and its numbers.
    trainees: [(usize, Vec<f32>); 3],
}

impl Checkpoint {
    /// Of the one that goes with a brain's file.
    pub fn path(brain: &Path) -> PathBuf {
        brain.with_added_extension("checkpoint")
    }

    /// The one beside a brain's file, if there is one and it comes from the run that made that brain.
    pub fn beside(path: &Path, brain: &Brain) -> Result<Option<Self>> {
        let (path, Some(network)) = (Self::path(path), brain.controller.network()) else { return Ok(None) };
        let found = path.exists().then(|| Self::open(&path)).transpose()?;
        Ok(found.filter(|it| it.method == brain.training.method && it.means.ends_with(&network.means)))
    }

    pub fn open(path: &Path) -> Result<Self> {
        file::read_bytes(path, LIMIT_MB, Self::from_bytes)
    }

    /// Of its first critic.
    pub fn updates(&self) -> usize {
        self.trainees[1].0
    }

    pub(super) fn is_of_student_of(&self, network: &Network) -> bool {
        self.means.len() > network.means.len() && !network.sees_field
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let body = file::unseal(bytes, SIGNATURE, FORMAT, "checkpoint")?;
        postcard::from_bytes(body).map_err(|error| Refusal(format!("is damaged ({error})")))
    }

    pub(super) fn bytes(method: Method, settings: &Settings, network: &Network, pupil: &Pupil) -> Vec<u8> {
        let mut each = [&pupil.actor].into_iter().chain(&pupil.critics).map(|it| (it.steps(), it.numbers()));
        let checkpoint = Self {
            method: method.name().into(),
            settings: settings.to_text(),
            means: network.means.clone(),
            terms: pupil.terms.clone(),
            dial: pupil.dial,
            is_gentle: pupil.is_gentle,
            trainees: std::array::from_fn(|_| each.next().unwrap_or_default()),
        };
        let body = postcard::to_stdvec(&checkpoint).expect("plain data always serialises");
        file::seal(SIGNATURE, FORMAT, &body)
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::default().changed_by(&self.settings)
    }

    /// Terms that were given a weight since are added to the critics, and those that lost theirs are removed.
    pub(super) fn restore(&self, pupil: &mut Pupil) -> Result<()> {
        require!(self.terms.len() < 1000, "its checkpoint is damaged");
        let terms = pupil.terms.clone();
        pupil.set_terms(&self.terms);
        for (trainee, (steps, numbers)) in [&mut pupil.actor].into_iter().chain(&mut pupil.critics).zip(&self.trainees)
        {
            require!(
                numbers.len() == trainee.numbers().len() && *steps < 1 << 30,
                "its checkpoint is of networks of another shape; keep the settings that shape them, or use --from"
            );
            trainee.restore(*steps, numbers);
        }
        pupil.set_terms(&terms);
        (pupil.dial, pupil.is_gentle) = (self.dial, self.is_gentle);
        Ok(())
    }
}
