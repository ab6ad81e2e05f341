//! The engine: reduced-coordinate bodies, Hill muscles and contact, with one world in each vector lane.
//!
//! A [`Model`] is a body and a step, and a [`Ground`] is terrain. Each is compiled once and shared. [`Worlds`] holds the
//! state of up to [`LANES`] copies of one on the other. A world's result depends on nothing but its own start and
//! inputs: not on its lane, its neighbours or the [`InstructionSet`].

#![forbid(unsafe_code)]

mod anatomy;
mod crowd;
mod ground;
mod instruction_set;
mod lanes;
mod model;
mod playback;
mod readings;
mod recording;
mod refinement;
mod step;
mod vector;
mod worlds;

pub use anatomy::Anatomy;
pub use crowd::{Crowd, Presence, PropScene};
pub use ground::Ground;
pub use instruction_set::InstructionSet;
pub use lanes::{LANES, Lanes, Lanes3, scatter};
pub use model::{Model, TICK, default_steps_per_tick, steps_per_tick};
pub use playback::Playback;
pub use readings::{Inputs, LinkReading, MuscleReading, Readings};
pub use recording::{BodyState, Recording};
pub use refinement::{Refinement, STRETCH_ROWS};
pub use worlds::{Worlds, WorldsState};
