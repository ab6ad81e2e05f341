//! Where a screen asks to go. Only the shell knows the screens, so none of them knows another.

use sinew_library::{ArenaId, Id, Slot};
use sinew_model::Creature;
use sinew_race::Entrant;

pub enum Go {
    Home,
    Edit(Id),
    /// A creature that is not in the library until it is changed or trained.
    Draw(Creature),
    /// Back to that one.
    Draft,
    /// Edits a creature, and swaps in this version of it as one step that can be undone.
    Replace(Id, Creature),
    Train(Slot),
    /// The lobby, with this racer or else the last one used, and in this arena if one is given.
    Race(Option<Id>, Option<ArenaId>),
    /// A race between brains of the slot's creature.
    Compare(Slot, Vec<Entrant>),
    /// The lobby, against this entrant.
    Challenge(Entrant),
    /// Back to the one that was being watched.
    Replay,
    Lab,
}
