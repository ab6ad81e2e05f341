//! One entrant on the course: it runs, falls, is set on its feet, and finishes.

use sinew_env::{Rollout, Route, aim};
use sinew_model::{Arena, Result, StrikeDetector};
use sinew_physics::{InstructionSet, Presence, Readings, TICK};

use crate::Entrant;
use crate::film::{Film, State};
use crate::launch::Launch;

/// How long a racer that has fallen or stuck waits to be set on its feet.
const PENALTY_SECONDS: f64 = 2.0;
/// A racer is stuck when it has not gained this share of its size in this many seconds.
const STUCK_SHARE: f64 = 0.1;
const STUCK_SECONDS: f64 = 4.0;
/// After the line a racer runs on for this long, and then lies down.
const RUN_ON_SECONDS: f64 = 1.2;
/// A foot's return to the ground counts as a footfall after this many ticks off it.
const LEAST_SWING: usize = 4;

pub struct Racer {
    launch: Launch,
    pub rollout: Rollout,
    pub state: State,
    /// When it came into that state.
    since: f64,
    pub resets: u32,
    /// Along x, in the arena.
    progress: f64,
    pub furthest: f64,
    /// Its progress when it last gained enough, and when that was.
    mark: (f64, f64),
    gates_passed: usize,
    pub finish_time: Option<f64>,
    /// Its simulation blew up. It lies where it last was, and has got nowhere.
    pub is_out: bool,
    /// The x and z of its centre of mass.
    place: (f64, f64),
    /// For each link.
    feet: Vec<StrikeDetector>,
    footfalls: i32,
}

impl Racer {
    /// `seed` is its own, and decides how each of its starts strays from the rest pose.
    pub fn new(
        entrant: &Entrant,
        arena: &Arena,
        seed: u64,
        place: (f64, f64),
        instructions: InstructionSet,
    ) -> Result<Self> {
        let launch = Launch::new(entrant, arena, seed, instructions)?;
        let rollout = launch.set_off(0, place);
        let progress = rollout.episodes.tally(0).route.progress(arena);
        Ok(Self {
            feet: vec![StrikeDetector::new(LEAST_SWING); rollout.episodes.worlds().readings().links.len()],
            state: State::Racing,
            since: 0.0,
            resets: 0,
            progress,
            furthest: progress,
            mark: (progress, 0.0),
            gates_passed: 0,
            finish_time: None,
            is_out: false,
            place,
            footfalls: 0,
            launch,
            rollout,
        })
    }

    fn readings(&self) -> &Readings {
        self.rollout.episodes.worlds().readings()
    }

    fn route(&self) -> Route {
        self.rollout.episodes.tally(0).route
    }

    /// Its brain acts, unless it lies limp.
    pub fn before_tick(&mut self, time: f64) {
        self.rollout.before_tick();
        if self.state == State::Fallen || (self.state == State::Finished && time - self.since > RUN_ON_SECONDS) {
            self.rollout.episodes.worlds_mut().inputs.excitations.fill(Default::default());
        }
    }

    /// After its world has been advanced to `time`. Returns its presence, if that changes.
    pub fn after_tick(&mut self, time: f64) -> Option<Presence> {
        self.rollout.after_tick();
        self.count_footfalls();
        let waited = time - self.since + TICK / 2.0;
        let readings = self.readings();
        if readings.has_blown_up(0) {
            return Some(self.retire(time));
        }
        self.place = (readings.centre_of_mass.x[0].into(), readings.centre_of_mass.z[0].into());
        match self.state {
            State::Racing => self.judge(time),
            State::Fallen | State::Stuck if waited > PENALTY_SECONDS && !self.is_out => Some(self.reset(time)),
            _ => None,
        }
    }

    fn judge(&mut self, time: f64) -> Option<Presence> {
        let arena = self.launch.environment.arena();
        let Route { passed, .. } = self.route();
        let before = self.progress;
        self.progress = self.route().progress(arena);
        self.furthest = self.furthest.max(self.progress);
        // Past a gate, progress drops by the detour to the next.
        if passed != std::mem::replace(&mut self.gates_passed, passed)
            || self.progress > self.mark.0 + STUCK_SHARE * self.launch.environment.plant.scale.size
        {
            self.mark = (self.progress, time);
        }
        match (self.rollout.episodes.outcome(0), arena.finish) {
            (Some(outcome), Some(line)) if outcome.success => {
                // The photo finish: when, within this tick, the centre of mass was on the line.
                let share = ((self.progress - line) / (self.progress - before)).clamp(0.0, 1.0);
                (self.state, self.since, self.furthest) = (State::Finished, time, line);
                self.finish_time = Some(time - TICK * if share.is_nan() { 0.0 } else { share });
                return Some(Presence::Absent);
            }
            (Some(_), _) => (self.state, self.since) = (State::Fallen, time),
            (None, _) if time - self.mark.1 > STUCK_SECONDS => (self.state, self.since) = (State::Stuck, time),
            (None, _) => {}
        }
        None
    }

    /// One that has finished keeps its result, since it was sound until then.
    fn retire(&mut self, time: f64) -> Presence {
        self.rollout = self.launch.set_off(self.resets, self.place);
        if self.state != State::Finished {
            let start = self.launch.environment.arena().start.0;
            (self.state, self.since, self.is_out) = (State::Fallen, time, true);
            (self.progress, self.furthest) = (start, start);
        }
        Presence::Absent
    }

    fn reset(&mut self, time: f64) -> Presence {
        let (arena, route) = (self.launch.environment.arena(), self.route());
        let last_gate = route.passed.checked_sub(1).map(|index| &arena.gates[index]);
        let first_lane = arena.gates.first().map_or(route.lane, |gate| aim(gate, route.lane));
        // A hair beyond the gate, so that it counts as passed.
        let place = last_gate.map_or((arena.start.0, first_lane), |gate| (gate.at.0 + 0.01, aim(gate, route.lane)));
        self.resets += 1;
        self.rollout = self.launch.set_off(self.resets, place);
        self.progress = self.route().progress(arena);
        (self.state, self.since, self.mark) = (State::Racing, time, (self.progress, time));
        Presence::Arriving
    }

    fn count_footfalls(&mut self) {
        for (link, foot) in self.rollout.episodes.worlds().readings().links.iter().zip(&mut self.feet) {
            self.footfalls += i32::from(foot.is_strike(link.ground_force.y[0] > 0.0));
        }
    }

    pub fn pose_for(&self, film: &mut Film) {
        let progress = self.progress - self.launch.environment.arena().start.0;
        film.add_racer(self.state, progress, self.footfalls, self.readings());
    }
}
