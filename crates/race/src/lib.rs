//! Several bodies in one world, and replays that anyone can check.

mod class;
pub mod cup;
mod entrant;
mod film;
mod grid;
mod launch;
mod packing;
mod race;
mod racer;
mod replay;
mod scrutiny;

pub use class::Class;
pub use entrant::Entrant;
pub use film::{FRAME_SECONDS, Film, RacerFrame, State};
pub use race::{MAX_ENTRANTS, MAX_SECONDS, Race, Rules};
pub use replay::{ENGINE, Placing, Replay};
