//! Every setting of the methods that train networks.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sinew_env::AnyTask;
use sinew_env::shaping::{EpisodeChanges, EpisodeSettings, RewardChanges, RewardWeights};
use sinew_model::knob::{Knob, Value};
use sinew_model::{Arena, Result, file, require, settings};

use super::{ddpg, ppo, sac};
use crate::Method;

settings!(NetworkSettings, NetworkChanges {
    /// Units in each hidden layer. With 0 it is 6 for each action, from 64 to 256.
    width: usize = 0, Count(0..=512);
    /// Hidden layers.
    depth: usize = 2, Count(1..=6);
    /// tanh between layers, instead of ReLU.
    uses_tanh: bool = false, Switch;
    /// ELU between the actor's layers, instead of ReLU.
    uses_elu: bool = false, Switch;
    /// The time between two actions, in sqrt(size / g).
    interval: f64 = 0.1, Number(0.01..=1.0);
    /// Each output is a muscle's excitation, instead of a joint's target for the stretch reflexes.
    drives_muscles: bool = false, Switch;
    /// It sees each bone's rotation and velocities, instead of the trunk, joints, feet and clock.
    senses_bones: bool = false, Switch;
    /// With a target: it sees what the Learn to Move environment shows, and no guide.
    senses_environment: bool = false, Switch;
    /// When it starts from nothing: the clock's radians in one sqrt(size / g).
    tempo: f64 = 6.0, Number(1.5..=9.0);
    /// When it starts from nothing: how far it can move a joint's target, in halves of the joint's range.
    reach: f64 = 1.3, Number(0.1..=4.0);
});

#[derive(Default, Deserialize)]
#[serde(rename = "Settings", default, deny_unknown_fields)]
struct Changes {
    network: NetworkChanges,
    trials: EpisodeChanges,
    rewards: RewardChanges,
    ppo: ppo::Changes,
    sac: sac::Changes,
    ddpg: ddpg::Changes,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Settings {
    pub network: NetworkSettings,
    pub trials: EpisodeSettings,
    pub rewards: RewardWeights,
    pub ppo: ppo::Settings,
    pub sac: sac::Settings,
    pub ddpg: ddpg::Settings,
}

impl Settings {
    pub fn for_task(task: &AnyTask) -> Self {
        let changes = task.hints(&Arena::flat()).settings;
        changes.iter().fold(Self::default(), |settings, text| settings.changed_by(text).expect("they are tested"))
    }

    pub fn changed_by_file(&self, path: &Path) -> Result<Self> {
        file::read(path, 1, |text| self.changed_by(text))
    }

    /// Whatever the text leaves out stays as it is.
    pub fn changed_by(&self, text: &str) -> Result<Self> {
        let Changes { network, trials, rewards, ppo, sac, ddpg } = file::from_ron(text, 1)?;
        let mut settings = Self {
            network: self.network.with(network),
            trials: self.trials.with(trials),
            rewards: self.rewards.with(rewards),
            ppo: self.ppo.with(ppo),
            sac: self.sac.with(sac),
            ddpg: self.ddpg.with(ddpg),
        };
        settings.check().map(|()| settings)
    }

    pub fn to_text(&self) -> String {
        file::to_ron("Settings", self, 2)
    }

    pub(super) fn worlds(&self, method: Method) -> usize {
        match method {
            Method::Ddpg => self.ddpg.worlds,
            Method::Sac => self.sac.worlds,
            Method::Ppo | Method::Cma => self.ppo.worlds,
        }
    }

    pub(super) fn critic_width(&self, method: Method) -> usize {
        match method {
            Method::Ddpg => self.ddpg.critic_width,
            Method::Sac => self.sac.critic_width,
            Method::Ppo | Method::Cma => self.ppo.critic_width,
        }
    }

    /// Those that a method heeds, by section.
    pub fn sections(&mut self, method: Method) -> Vec<(&'static str, Vec<Knob<'_>>)> {
        let own = match method {
            Method::Cma => return Vec::new(),
            Method::Ppo => self.ppo.knobs(),
            Method::Sac => self.sac.knobs(),
            Method::Ddpg => self.ddpg.knobs(),
        };
        vec![
            (method.name(), own),
            ("network", self.network.knobs()),
            ("trials", self.trials.knobs()),
            ("rewards", self.rewards.knobs()),
        ]
    }

    pub fn check(&mut self) -> Result<()> {
        for method in Method::ALL {
            for (section, knobs) in self.sections(method) {
                for Knob { name, value, .. } in knobs {
                    let (value, low, high) = match value {
                        Value::Number(value, range) => (*value, *range.start(), *range.end()),
                        Value::Count(value, range) => (*value as f64, *range.start() as f64, *range.end() as f64),
                        Value::Switch(_) => continue,
                    };
                    require!((low..=high).contains(&value), "{section}: `{name}` is {value}; give {low} to {high}");
                }
            }
        }
        Ok(())
    }
}
