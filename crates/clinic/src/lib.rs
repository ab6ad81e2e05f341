//! A simulated patient in an exoskeleton, a simulated therapist, and eight LSTMs that learn to take the therapist's
//! place, after "Synthetic Therapist Exoskeleton with LSTM". This is no medical device.

mod baseline;
mod exoskeleton;
mod lstm;
mod pair;
mod patient;
mod relay;
mod serve;
mod session;
mod symmetry;
mod therapist;
mod training;

pub use baseline::Linear;
pub use exoskeleton::Assistance;
pub use pair::{Pair, Windows};
pub use patient::Patient;
pub use relay::Relay;
pub use serve::serve;
pub use session::{Helper, Moment, Session};
pub use symmetry::Symmetry;
pub use therapist::Therapist;
pub use training::Schedule;

pub const JOINTS: [&str; 4] = ["hip_l", "knee_l", "hip_r", "knee_r"];
/// Between two samples, in seconds.
pub const INTERVAL: f64 = 0.003;
/// The samples that a prediction is made from, and the furthest ahead that it can be.
pub const WINDOW: usize = 50;
pub const LOOKAHEADS: usize = 25;

/// The angle of each of the [`JOINTS`] in radians, and then the speed of each.
pub type Sample = [f32; 8];
