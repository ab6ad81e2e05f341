//! Races and their replays.

mod entrants;
mod racing;
mod strangers;

use sinew_env::Brain;
use sinew_model::Arena;
use sinew_physics::InstructionSet;
use sinew_race::{Entrant, Race, Replay, Rules};

fn arena(name: &str) -> Arena {
    Arena::built_in(name).unwrap()
}

/// With the brains that they learned on the flat.
fn starters(names: &str) -> Vec<Entrant> {
    let entrant = |name: &str| Brain::open(name.as_ref()).map(|brain| Entrant::new(&brain)).unwrap();
    names.split(' ').map(entrant).collect()
}

fn race(names: &str, arena: Arena, change: impl FnOnce(&mut Rules)) -> Replay {
    let mut rules = Rules::usual(&arena, 0);
    change(&mut rules);
    Race::new(arena, starters(names), rules, InstructionSet::fastest()).unwrap().finish()
}
