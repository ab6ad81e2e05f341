//! Learning to control one muscle by babbling, after "Modeling of Goal-oriented Human Motion Evolution using Hidden
//! Markov Models" (Ahmed et al. 2019).

mod cradle;
mod hmm;
mod infant;
mod levels;
mod muscle;

pub use cradle::{Cradle, Posture};
pub use infant::{BABBLING, Infant, STAGE_STEPS, Try};
pub use levels::Levels;
pub use muscle::{Muscle, Twitch};
