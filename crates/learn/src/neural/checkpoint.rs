//! The file beside a brain from which its training carries on: the latest networks, the critics and Adam's state.
//! The replay buffer is left out, since it refills in seconds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sinew_control::Network;
use sinew_env::Brain;
use sinew_model::{Result, file, require};

use super::Settings;
use super::agent::ActorCritic;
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
    adapted: f64,
    is_gentle: bool,
    /// For the actor and then each critic: its steps of Adam, and its numbers.
    trainables: [(usize, Vec<f32>); 3],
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
        self.trainables[1].0
    }

    pub(super) fn is_of_student_of(&self, network: &Network) -> bool {
        self.means.len() > network.means.len() && !network.sees_field
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::from_postcard(file::unseal(bytes, SIGNATURE, FORMAT, "checkpoint")?)
    }

    pub(super) fn bytes(method: Method, settings: &Settings, network: &Network, nets: &ActorCritic) -> Vec<u8> {
        let mut each = [&nets.actor].into_iter().chain(&nets.critics).map(|it| (it.steps(), it.numbers()));
        let checkpoint = Self {
            method: method.name().into(),
            settings: settings.to_text(),
            means: network.means.clone(),
            terms: nets.terms.clone(),
            adapted: nets.adapted,
            is_gentle: nets.is_gentle,
            trainables: std::array::from_fn(|_| each.next().unwrap_or_default()),
        };
        file::seal(SIGNATURE, FORMAT, &file::to_postcard(&checkpoint))
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::default().changed_by(&self.settings)
    }

    /// The brain's network fixes the shape of the actor, but the settings that of the critics.
    pub(crate) fn require_shape(&self, method: Method, settings: &Settings) -> Result<()> {
        require!(
            self.settings()?.critic_width(method) == settings.critic_width(method),
            "its checkpoint is of networks of another shape; keep the settings that shape them, or use --from"
        );
        Ok(())
    }

    /// Terms that were given a weight since are added to the critics, and those that lost theirs are removed.
    pub(super) fn restore(&self, nets: &mut ActorCritic) -> Result<()> {
        require!(self.terms.len() < 1000, "its checkpoint is damaged");
        let terms = nets.terms.clone();
        nets.set_terms(&self.terms);
        for (trainable, (steps, numbers)) in
            [&mut nets.actor].into_iter().chain(&mut nets.critics).zip(&self.trainables)
        {
            require!(numbers.len() == trainable.numbers().len() && *steps < 1 << 30, "its checkpoint is damaged");
            trainable.restore(*steps, numbers);
        }
        nets.set_terms(&terms);
        (nets.adapted, nets.is_gentle) = (self.adapted, self.is_gentle);
        Ok(())
    }
}
