//! Bodies, arenas and motions as checked data, and the files that they come from.
//!
//! x is forward, y up and z right. Units are SI and angles are radians, unless a name says otherwise.
//! Trigonometry goes through `libm`, so that a body has the same bits on every machine.

pub mod arena;
pub mod body;
pub mod creature;
mod curve;
mod draft;
pub mod file;
mod foreign;
pub mod human;
pub mod imu;
mod inertia;
pub mod knob;
pub mod motion;
pub mod muscle;
mod osim;
pub mod output;
mod pose;
mod random;
pub mod reference;
mod refusal;
pub mod signal;
mod source;
pub mod sto;
mod strike;
pub mod table;
pub mod workshop;

pub use arena::Arena;
pub use body::Body;
pub use creature::Creature;
pub use curve::{Curve, Piece};
pub use inertia::Inertia;
pub use pose::{Pose, rotation};
pub use random::random_stream;
pub use reference::Reference;
pub use refusal::{Refusal, Result};
pub use source::{BodyFormat, BodySource, STARTERS};
pub use strike::StrikeDetector;
pub use table::Table;

/// Standard gravity, in m/s².
pub const GRAVITY: f64 = 9.80665;
