//! A race, a tick at a time. It runs on one thread in a fixed order, so it has the same bits everywhere.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use sinew_env::task::Task;
use sinew_env::task::run::Run;
use sinew_model::{Arena, Result, random_stream, require};
use sinew_physics::{Crowd, InstructionSet, PropScene, TICK};

use crate::film::{Film, TICKS_PER_FRAME};
use crate::racer::Racer;
use crate::{ENGINE, Entrant, Placing, Replay, grid};

pub const MAX_ENTRANTS: usize = 8;
pub const MAX_SECONDS: f64 = 90.0;
/// The film goes on for this long after the last finish.
const AFTERMATH_SECONDS: f64 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub seed: u64,
    /// A time trial: each runs the course by itself, from the same place and with props of its own.
    pub has_lanes: bool,
    /// The race ends then, if not before.
    pub seconds: f64,
}

impl Rules {
    pub fn usual(arena: &Arena, seed: u64) -> Self {
        Self { seed, has_lanes: false, seconds: Run::default().seconds(arena) }
    }

    pub fn check(&self, entrants: usize) -> Result<()> {
        require!((1..=MAX_ENTRANTS).contains(&entrants), "a race takes 1 to {MAX_ENTRANTS} entrants, not {entrants}");
        require!((0.1..=MAX_SECONDS).contains(&self.seconds), "a race lasts from 0.1 to {MAX_SECONDS} s");
        Ok(())
    }

    pub(crate) fn heats(&self, entrants: usize) -> usize {
        if self.has_lanes { entrants } else { 1 }
    }
}

pub struct Race {
    racers: Vec<Racer>,
    /// One, or in a time trial one for each racer.
    crowds: Vec<Crowd>,
    ticks: u32,
    replay: Replay,
}

impl Race {
    pub fn new(arena: Arena, entrants: Vec<Entrant>, rules: Rules, instructions: InstructionSet) -> Result<Self> {
        rules.check(entrants.len())?;
        let (props, heats) = (PropScene::new(&arena), rules.heats(entrants.len()));
        let mut crowds: Vec<_> = (0..heats).map(|_| Crowd::new(&props)).collect();
        let mut racers = Vec::new();
        for (index, (entrant, place)) in entrants.iter().zip(grid::places(&entrants, &rules, &arena)).enumerate() {
            let seed = random_stream(rules.seed, (1 + index / heats) as u64).random();
            let racer = Racer::new(entrant, &arena, seed, place, instructions)
                .map_err(|refusal| refusal.within(format_args!("entrant {}, {:?}", index + 1, entrant.body.name)))?;
            crowds[index % heats].admit(racer.rollout.episodes.worlds().model(), index, 0);
            racers.push(racer);
        }
        let film = Film::new(&entrants, heats, arena.props.len());
        let replay = Replay { engine: ENGINE, rules, arena, entrants, results: Vec::new(), film };
        let mut race = Self { racers, crowds, ticks: 0, replay };
        race.shoot();
        Ok(race)
    }

    fn seconds(&self) -> f64 {
        f64::from(self.ticks) / TICK.recip()
    }

    /// The race so far. It has no results until it is over.
    pub(crate) fn replay(&self) -> &Replay {
        &self.replay
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.replay.results.is_empty()
    }

    pub(crate) fn tick(&mut self) {
        let time = self.seconds();
        self.racers.iter_mut().for_each(|racer| racer.before_tick(time));
        let mut sets: Vec<_> = self.racers.iter_mut().map(|racer| racer.rollout.episodes.worlds_mut()).collect();
        Crowd::tick(&mut self.crowds, &mut sets);
        self.ticks += 1;
        let time = self.seconds();
        for (index, racer) in self.racers.iter_mut().enumerate() {
            if let Some(presence) = racer.after_tick(time) {
                self.crowds.iter_mut().for_each(|crowd| crowd.set_presence(index, presence));
            }
        }
        if self.ticks.is_multiple_of(TICKS_PER_FRAME) {
            self.shoot();
            let is_done = |racer: &Racer| {
                racer.is_out || racer.finish_time.is_some_and(|finish| time >= finish + AFTERMATH_SECONDS)
            };
            if time >= self.replay.rules.seconds || self.racers.iter().all(is_done) {
                self.replay.results = self.placings();
            }
        }
    }

    pub fn finish(self) -> Replay {
        self.finish_while(|| true).expect("it was always wanted")
    }

    pub fn finish_while(mut self, is_wanted: impl Fn() -> bool) -> Option<Replay> {
        while !self.is_over() {
            is_wanted().then(|| self.tick())?;
        }
        Some(self.replay)
    }

    fn shoot(&mut self) {
        let film = &mut self.replay.film;
        self.racers.iter().for_each(|racer| racer.pose_for(film));
        self.crowds.iter().flat_map(Crowd::props).for_each(|pose| film.add_prop(pose));
    }

    /// Finishers by their times, and then the rest by how far they got.
    fn placings(&self) -> Vec<Placing> {
        let placing = |(entrant, racer): (usize, &Racer)| Placing {
            entrant,
            finished: racer.finish_time.is_some(),
            time: racer.finish_time.unwrap_or(self.seconds()),
            distance: racer.furthest - self.replay.arena.start.0,
            resets: racer.resets,
        };
        let mut placings: Vec<_> = self.racers.iter().enumerate().map(placing).collect();
        placings.sort_by(|a, b| {
            b.finished.cmp(&a.finished).then(a.time.total_cmp(&b.time)).then(b.distance.total_cmp(&a.distance))
        });
        placings
    }
}
