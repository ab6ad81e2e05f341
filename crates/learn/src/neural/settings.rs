//! Every setting of the methods that train networks.

use std::path::Path;

use sinew_env::shaping::EpisodeSettings;
use sinew_env::task::TaskSettings;
use sinew_env::{AnyTask, TaskKind};
use sinew_model::knob::{self, Knob};
use sinew_model::{Arena, Result, file, settings};

use super::{ddpg, ppo, sac};
use crate::Method;

settings!(NetworkSettings, network {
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

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub network: NetworkSettings,
    pub trials: EpisodeSettings,
    pub tasks: TaskSettings,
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
        let mut settings = self.clone();
        knob::change(settings.all_knobs(), text).map(|()| settings)
    }

    pub fn to_text(&self) -> String {
        knob::to_text(self.clone().all_knobs())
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

    /// These methods' own, and if any of them trains a network, the shared ones and these tasks' own.
    pub fn knobs(&mut self, methods: &[Method], tasks: &[TaskKind]) -> Vec<Knob<'_>> {
        let Self { network, trials, tasks: of_tasks, ppo, sac, ddpg } = self;
        let own = [(Method::Ppo, ppo.knobs()), (Method::Sac, sac.knobs()), (Method::Ddpg, ddpg.knobs())];
        let mut knobs: Vec<_> =
            own.into_iter().filter(|(method, _)| methods.contains(method)).flat_map(|(_, knobs)| knobs).collect();
        if !knobs.is_empty() {
            knobs.extend([network.knobs(), trials.knobs(), of_tasks.knobs(tasks)].into_iter().flatten());
        }
        knobs
    }

    pub fn all_knobs(&mut self) -> Vec<Knob<'_>> {
        self.knobs(&Method::ALL, TaskKind::ALL)
    }
}
