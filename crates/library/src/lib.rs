//! A player's creatures, brains, arenas and records on disk, the trainings that improve them, and who races whom.

mod arenas;
mod coach;
mod entries;
mod folder;
mod library;
mod preferences;
mod replays;
pub mod shelf;

pub use arenas::{ArenaId, Arenas};
pub use coach::Coach;
pub use entries::{Entries, Lineup, Rival};
pub use library::{Id, Item, Library, Slot};
pub use preferences::Preferences;
pub use replays::{PLAYER, Replays};
