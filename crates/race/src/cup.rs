//! The cup: each built-in course against three starters of one's class, whose own times are the medals.

use sinew_env::Brain;
use sinew_model::Arena;
use sinew_physics::InstructionSet;

use crate::{Class, Entrant, Race, Rules};

pub const MEDALS: [&str; 3] = ["Gold", "Silver", "Bronze"];

/// For each of [`MEDALS`]: the rival that set it, and its time.
pub type MedalTimes = Vec<(String, f64)>;

/// The names of starters.
pub fn rivals(class: Class) -> [&'static str; 3] {
    match class {
        Class::Light => ["beetle", "chick", "crab"],
        Class::Middle => ["hound", "seal", "raptor"],
        Class::Open => ["giraffe", "raptor", "hound"],
    }
}

/// Runs the rivals' time trial, here and now. One that does not finish sets no time.
pub fn medal_times(class: Class, arena: &Arena, instructions: InstructionSet) -> MedalTimes {
    let entrants = rivals(class)
        .map(|name| Entrant::new(&Brain::open_for(name.as_ref(), arena).expect("the starters are tested")));
    let rules = Rules { has_lanes: true, ..Rules::usual(arena, 0) };
    let replay = Race::new(arena.clone(), entrants.into(), rules, instructions).expect("the cup is tested").finish();
    let finishers = replay.results.iter().filter(|placing| placing.finished);
    finishers.map(|placing| (replay.names().swap_remove(placing.entrant), placing.time)).collect()
}

/// The best of [`MEDALS`] that a time earns.
pub fn medal(times: &[(String, f64)], time: f64) -> Option<usize> {
    times.iter().position(|&(_, mark)| time <= mark)
}
