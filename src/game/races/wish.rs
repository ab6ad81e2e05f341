//! What one of the rooms asks for. Only their parent knows them all.

use std::sync::Arc;

use sinew_library::ArenaId;
use sinew_model::Arena;
use sinew_race::cup::MedalTimes;
use sinew_race::{Entrant, Replay};

use crate::game::navigation::Go;

pub enum Wish {
    Lobby,
    /// In another arena, if one is given.
    Race(Option<ArenaId>),
    Watch(Arc<Replay>, Occasion),
    /// Back in the lobby, against this entrant in the arena of this replay.
    Challenge(Entrant, Arc<Replay>),
    /// With its id, if it is one of the player's own.
    Edit(Arena, Option<ArenaId>),
    Chose(ArenaId),
    Leave(Go),
}

pub enum Occasion {
    /// The player's own race, with their best before it.
    Race(Stakes, Option<Arc<Replay>>),
    Friendly,
    /// One from the library.
    Kept,
}

/// What the player's own race was for.
pub struct Stakes {
    pub medals: MedalTimes,
    pub is_best: bool,
    /// The cup's next course.
    pub next: Option<ArenaId>,
}
