//! All that a race was and did. It plays from its film alone, and is checked by running it again.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sinew_model::{Arena, Result, file, refuse, require};
use sinew_physics::InstructionSet;

use crate::{Entrant, FRAME_SECONDS, Film, Race, Rules, entrant, packing};

/// Rises with every change that alters the bits of a race. A golden hash among the tests says when.
pub const ENGINE: u32 = 2;

#[derive(Debug, Clone)]
pub struct Replay {
    pub engine: u32,
    pub rules: Rules,
    pub arena: Arena,
    pub entrants: Vec<Entrant>,
    /// In finishing order.
    pub results: Vec<Placing>,
    pub film: Film,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placing {
    /// Its place among the entrants, from 0.
    pub entrant: usize,
    pub finished: bool,
    /// When it finished, or else when the race ended.
    pub time: f64,
    /// The furthest that it got along the course.
    pub distance: f64,
    pub resets: u32,
}

/// Its time, or if it did not finish its distance.
impl fmt::Display for Placing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.finished { write!(out, "{:.3} s", self.time) } else { write!(out, "{:.1} m", self.distance.max(0.0)) }
    }
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self> {
        file::read_bytes(path, packing::LIMIT_MB, Self::from_bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        packing::unpack(bytes)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        packing::pack(self)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let bytes = self.to_bytes().map_err(|refusal| refusal.within(path.display()))?;
        file::save(path, |out| out.write_all(&bytes))
    }

    /// In the order of the entrants. No two are alike.
    pub fn names(&self) -> Vec<String> {
        entrant::names(&self.entrants)
    }

    /// When an entrant finished, if it did.
    pub fn time_of(&self, entrant: usize) -> Option<f64> {
        self.results.iter().find(|placing| placing.entrant == entrant && placing.finished).map(|placing| placing.time)
    }

    pub fn is_checkable(&self) -> Result<()> {
        require!(
            self.engine == ENGINE,
            "cannot be checked: it was run on version {} of the engine, and this is version {ENGINE}. It still plays",
            self.engine
        );
        Ok(())
    }

    /// Runs the race again from its entrants, arena and rules, and refuses at the first difference.
    pub fn verify(&self, instructions: InstructionSet) -> Result<()> {
        self.verify_while(instructions, || true)
    }

    pub fn verify_while(&self, instructions: InstructionSet, is_wanted: impl Fn() -> bool) -> Result<()> {
        self.is_checkable()?;
        let mut race = Race::new(self.arena.clone(), self.entrants.clone(), self.rules, instructions)?;
        let mut checked = 0;
        loop {
            let counts = &race.replay().film.counts;
            if self.film.counts.get(checked..counts.len()) != Some(&counts[checked..]) {
                let time = (checked / self.film.width) as f64 * FRAME_SECONDS;
                refuse!("its poses at {time:.2} s do not follow from its entrants and arena");
            }
            checked = counts.len();
            if race.is_over() {
                break;
            }
            require!(is_wanted(), "was not checked to its end");
            race.tick();
        }
        require!(checked == self.film.counts.len(), "its poses go on after the race has ended");
        require!(race.replay().results == self.results, "its results do not follow from its entrants and arena");
        Ok(())
    }
}
