//! The methods that train networks.

mod agent;
mod checkpoint;
mod dagger;
mod ddpg;
mod distillation;
mod expert;
mod initialise;
mod mdp;
mod net;
mod ppo;
mod reinforcement;
mod replay_buffer;
mod sac;
mod segments;
mod settings;
#[cfg(test)]
mod tests;
mod trainable;
mod training_env;

pub use checkpoint::Checkpoint;
pub use net::{Net, Rows, rows, values};
pub(crate) use reinforcement::Reinforcement;
pub use settings::Settings;
pub use trainable::{Trainable, descend};
