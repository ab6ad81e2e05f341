//! Controllers, and what they observe.
//!
//! A [`Plant`] is a compiled body, with the [`Guidance`] that a task gives. At each moment a [`Control`] reads the
//! [`Situation`] of up to 16 worlds, and writes their excitations. An [`Interface`] is one that takes actions from outside.

pub mod controller;
pub mod feedback;
mod guidance;
pub mod human;
mod interface;
mod layer;
pub mod observation;
mod plant;
mod scale;
mod snapshot;
mod velocity_field;

pub use controller::network::Network;
pub use controller::rhythm::Rhythm;
pub use controller::{Control, Controller};
pub use guidance::{Cue, Goals, Guidance, Situation};
pub use interface::{Actions, Excitations, Interface, LARGEST_OBSERVATION, Spaces};
pub use layer::Layer;
pub use observation::Block;
pub use plant::{FOOT_HEIGHT, Foot, Plant};
pub use scale::Scale;
pub use snapshot::Snapshot;
pub use velocity_field::{VelocityField, direction};
