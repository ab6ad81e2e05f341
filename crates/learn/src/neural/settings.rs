//! Every setting of the methods that train networks. Each has one description, from which come its default, its
//! check, its place in a RON file and its control in the game.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sinew_control::Task;
use sinew_model::{Result, file, require};

use super::{ddpg, ppo, sac};
use crate::Method;

pub struct Knob<'a> {
    pub name: &'static str,
    pub help: &'static str,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Number(&'a mut f64, RangeInclusive<f64>),
    Count(&'a mut usize, RangeInclusive<usize>),
    Switch(&'a mut bool),
}

/// Makes a struct, and a `$changes` of it in which every field may be left out.
/// Each field is a line of help, and then `name: type = default, Kind(range);`.
macro_rules! settings {
    ($name:ident, $changes:ident { $(#[doc = $help:literal] $field:ident: $kind:ty = $default:expr, $value:ident$(($range:expr))?;)+ }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $changes {
            $($field: Option<$kind>,)+
        }

        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        pub struct $name {
            $(#[doc = $help] pub $field: $kind,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $name {
            pub fn with(&self, changes: $changes) -> Self {
                Self { $($field: changes.$field.unwrap_or(self.$field),)+ }
            }

            pub fn knobs(&mut self) -> Vec<$crate::neural::Knob<'_>> {
                vec![$($crate::neural::Knob {
                    name: stringify!($field),
                    help: $help.trim_ascii(),
                    value: $crate::neural::Value::$value(&mut self.$field $(, $range)?),
                },)+]
            }
        }
    };
}
pub(super) use settings;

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

settings!(TrialSettings, TrialChanges {
    /// How long a trial may last, in sqrt(size / g).
    span: f64 = 30.0, Number(1.0..=300.0);
    /// The roughest starts and shoves, from 0 to 1.
    hardship: f64 = 1.0, Number(0.0..=1.0);
    /// The reward of a step for staying up. One at a speed of sqrt(g × size) earns 1.
    staying_up: f64 = 0.1, Number(0.0..=10.0);
    /// What a fall takes away.
    fall_cost: f64 = 3.0, Number(0.0..=100.0);
    /// How much buzzing muscles count against a gait. Exploration buzzes too, so it is less than in a test.
    calm: f64 = 0.3, Number(0.0..=3.0);
    /// The only reward is 2 × height - angular speed - linear speed, whatever the task.
    rewards_height: bool = false, Switch;
    /// In imitating: the share of trials that start at a random moment of the reference, and not at its first.
    starts_anywhere: f64 = 0.3, Number(0.0..=1.0);
    /// In imitating: a trial ends as a fall when the pelvis is this many metres from the reference's.
    leash: f64 = 0.3, Number(0.01..=100.0);
    /// In imitating: the reward is that of the stairs-and-ramps paper.
    rewards_as_paper: bool = false, Switch;
    /// With a target: the share of trials in which it is moved to a random place.
    turns: f64 = 0.2, Number(0.0..=1.0);
    /// With a target: the share of trials in which it is twice as far, so that more of the practice is walking.
    further: f64 = 0.4, Number(0.0..=1.0);
    /// With a target: the share of the other trials in which it is a step or two away, to practise stopping and standing.
    nearer: f64 = 0.35, Number(0.0..=1.0);
});

settings!(Rewards, RewardChanges {
    /// The weight of the Learn to Move environment's own reward. A term with no weight is left out.
    environment: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for crossing the legs.
    crossing: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for a velocity that is not the field's.
    deviation: f64 = 0.15, Number(0.0..=100.0);
    /// Of the bonus for moving at all.
    speed: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for exciting muscles.
    effort: f64 = 0.1, Number(0.0..=100.0);
    /// Of the bonus for being at the target.
    arrival: f64 = 0.3, Number(0.0..=100.0);
    /// Of staying up and keeping to the guide's stride.
    gait: f64 = 1.0, Number(0.0..=100.0);
    /// Of the error in each of a sensor's angles, in radians.
    sensor: f64 = 14.0, Number(0.0..=100.0);
    /// An angle that sways less than its sensor's others weighs up to so many times more.
    evening: f64 = 1.6, Number(1.0..=10.0);
});

#[derive(Default, Deserialize)]
#[serde(rename = "Settings", default, deny_unknown_fields)]
struct Changes {
    network: NetworkChanges,
    trials: TrialChanges,
    rewards: RewardChanges,
    ppo: ppo::Changes,
    sac: sac::Changes,
    ddpg: ddpg::Changes,
}

/// What a human that follows a reference or a guide does better with. Sideways balance is what takes longest to learn: it needs noise that lasts, a
/// reward for staying up, and no shoves.
const FOR_HUMANS: &str = "(
    network: (width: 96, interval: 0.075, reach: 1.1),
    trials: (hardship: 0, staying_up: 0.5, fall_cost: 10, calm: 0.05),
    ppo: (noise: 0.4, entropy: 0.01, divergence: 0.04, horizon: 32, warm_up: 400, gentleness: 0.9, first_rate: 0.03, averaging: 0.9),
    sac: (discount: 0.98, entropy: 0, gentleness: 0.5, actor_rate: 0.0004, anchoring: 2, worlds: 256, batch: 512, steps: 5, warm_up: 2000),
)";
/// Its penalties must not make falling the easy way out, and a sway of a degree shows only in large, quiet batches.
const FOR_A_TARGET: &str = "(
    trials: (staying_up: 0.8),
    ppo: (worlds: 512, batch: 2048, divergence: 0.025, entropy: 0.004, warm_up: 300, gentleness: 0.5),
)";

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Settings {
    pub network: NetworkSettings,
    pub trials: TrialSettings,
    pub rewards: Rewards,
    pub ppo: ppo::Settings,
    pub sac: sac::Settings,
    pub ddpg: ddpg::Settings,
}

impl Settings {
    pub fn for_task(task: Task) -> Self {
        let changes: &[_] = match task {
            Task::Imitate => &[FOR_HUMANS],
            Task::Target => &[FOR_HUMANS, FOR_A_TARGET],
            _ => &[],
        };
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
