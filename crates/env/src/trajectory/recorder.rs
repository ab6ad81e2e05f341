//! Keeps the trajectory of one world as its episodes run.

use sinew_physics::BodyState;

use super::{Moment, Trajectory};
use crate::Episodes;

pub struct Recorder {
    world: usize,
    first_tick: u32,
    moments: Vec<Moment>,
    /// Whether its episode is still on.
    is_on: bool,
    /// The latest that was put by.
    last: Option<Trajectory>,
}

impl Moment {
    fn of(episodes: &Episodes, world: usize) -> Self {
        let situation = episodes.situation();
        let force = |foot| situation.plant.foot_reaction(situation.readings(), foot).lane(world);
        Self {
            body: BodyState::of(situation.worlds, world),
            ground: (0..situation.plant.feet.len()).map(force).collect(),
            props: episodes.props(world).collect(),
            field: situation.goals.guides.get(world).map(|guide| guide.field),
            terms: episodes.terms(world).to_vec(),
        }
    }
}

impl Recorder {
    pub fn new(episodes: &Episodes, world: usize) -> Self {
        let mut recorder = Self { world, first_tick: 0, moments: Vec::new(), is_on: true, last: None };
        recorder.follow(episodes);
        recorder
    }

    /// After its world was restarted or restored. If that went back to one of its moments, those before it stay.
    pub fn follow(&mut self, episodes: &Episodes) {
        let (now, tick) = (Moment::of(episodes, self.world), episodes.situation().goals.cues[self.world].tick);
        let is_known =
            |&place: &usize| self.moments.get(place).is_some_and(|then| then.body.coordinates == now.body.coordinates);
        let kept = tick.checked_sub(self.first_tick).map(|place| place as usize).filter(is_known).unwrap_or(0);
        self.moments.truncate(kept);
        self.moments.push(now);
        (self.first_tick, self.is_on) = (tick - kept as u32, episodes.outcome(self.world).is_none());
    }

    /// After its world was restored, when the episode before is no longer this one's.
    pub fn rewind(&mut self, episodes: &Episodes) {
        self.last = None;
        self.follow(episodes);
    }

    /// After each tick. The moment at which a world blows up is left out.
    pub fn note(&mut self, episodes: &Episodes) {
        if self.is_on && !episodes.worlds().readings().has_blown_up(self.world) {
            self.moments.push(Moment::of(episodes, self.world));
        }
        self.is_on = episodes.outcome(self.world).is_none();
    }

    /// When they were set after the latest moment was noted.
    pub fn note_excitations(&mut self, episodes: &Episodes) {
        let Some(Moment { body, .. }) = self.moments.last_mut().filter(|_| self.is_on) else { return };
        for (kept, given) in body.excitations.iter_mut().zip(&episodes.worlds().inputs.excitations) {
            *kept = given[self.world].clamp(0.0, 1.0);
        }
    }

    /// Just before its world restarts.
    pub fn put_by(&mut self, episodes: &Episodes) {
        let moments = std::mem::take(&mut self.moments);
        if moments.len() > 1 || !self.is_on {
            self.last = Some(self.trajectory(episodes, moments));
        }
    }

    /// The episode so far. If that has only just begun, the one before.
    pub fn latest(&self, episodes: &Episodes) -> Trajectory {
        let last = self.last.as_ref().filter(|_| self.moments.len() == 1 && self.is_on);
        last.cloned().unwrap_or_else(|| self.trajectory(episodes, self.moments.clone()))
    }

    fn trajectory(&self, episodes: &Episodes, moments: Vec<Moment>) -> Trajectory {
        let environment = episodes.environment();
        Trajectory {
            scenario: environment.scenario.clone(),
            feet: environment.plant.feet.clone(),
            term_names: environment.task().term_names(),
            first_tick: self.first_tick,
            moments,
            outcome: episodes.outcome(self.world).cloned().unwrap_or_else(|| episodes.outcome_so_far(self.world)),
        }
    }
}
