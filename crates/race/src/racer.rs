//! One entrant on the course: it runs, falls, is set on its feet, and finishes.

use std::sync::Arc;

use sinew_control::{Brain, Conditions, Entry, Setting, Trials, aim, set_down};
use sinew_physics::{Presence, TICK};

use crate::film::{Film, State};

/// How long a racer that has fallen or stuck waits to be set on its feet.
const PENALTY_SECONDS: f64 = 2.0;
/// A racer is stuck when it has not gained this share of its size in this many seconds.
const STUCK_SHARE: f64 = 0.1;
const STUCK_SECONDS: f64 = 4.0;
/// After the line a racer runs on for this long, and then lies down.
const RUN_ON_SECONDS: f64 = 1.2;
/// A foot's return to the ground counts as a footfall after this many ticks off it.
const STRIDE_TICKS: u32 = 4;

pub struct Racer {
    setting: Arc<Setting>,
    brain: Brain,
    seed: u64,
    pub trials: Trials,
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
    ticks_in_air: Vec<u32>,
    footfalls: i32,
}

impl Racer {
    /// `seed` is its own, and decides how each of its starts strays from the rest pose.
    pub fn new(setting: Arc<Setting>, brain: Brain, seed: u64, place: (f64, f64)) -> Self {
        let trials = set_off(&setting, &brain, seed, 0, place);
        let progress = trials.route(0).progress(&setting.arena);
        Self {
            ticks_in_air: vec![0; trials.worlds().readings().links.len()],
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
            setting,
            brain,
            seed,
            trials,
        }
    }

    /// After its world has been advanced to `time`. Returns its presence, if that changes.
    pub fn after_tick(&mut self, time: f64) -> Option<Presence> {
        self.trials.after_tick();
        self.count_footfalls();
        let waited = time - self.since + TICK / 2.0;
        let readings = self.trials.worlds().readings();
        let change = if readings.has_blown_up(0) {
            Some(self.retire(time))
        } else {
            self.place = (readings.centre_of_mass.x[0].into(), readings.centre_of_mass.z[0].into());
            match self.state {
                State::Racing => self.judge(time),
                State::Fallen | State::Stuck if waited > PENALTY_SECONDS && !self.is_out => Some(self.reset(time)),
                _ => None,
            }
        };
        if self.state == State::Fallen || (self.state == State::Finished && time - self.since > RUN_ON_SECONDS) {
            self.trials.worlds_mut().inputs.excitations.fill(Default::default());
        }
        change
    }

    fn judge(&mut self, time: f64) -> Option<Presence> {
        let arena = &self.setting.arena;
        let before = std::mem::replace(&mut self.progress, self.trials.route(0).progress(arena));
        self.furthest = self.furthest.max(self.progress);
        // Past a gate, progress drops by the detour to the next.
        let passed = self.trials.route(0).passed;
        if passed != std::mem::replace(&mut self.gates_passed, passed)
            || self.progress > self.mark.0 + STUCK_SHARE * self.setting.scale.size
        {
            self.mark = (self.progress, time);
        }
        match (self.trials.outcomes()[0], arena.finish) {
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
        self.trials = set_off(&self.setting, &self.brain, self.seed, self.resets, self.place);
        if self.state != State::Finished {
            let start = self.setting.arena.start.0;
            (self.state, self.since, self.is_out) = (State::Fallen, time, true);
            (self.progress, self.furthest) = (start, start);
        }
        Presence::Absent
    }

    fn reset(&mut self, time: f64) -> Presence {
        let (arena, route) = (&self.setting.arena, self.trials.route(0));
        let last_gate = route.passed.checked_sub(1).map(|index| &arena.gates[index]);
        let first_lane = arena.gates.first().map_or(route.lane, |gate| aim(gate, route.lane));
        // A hair beyond the gate, so that it counts as passed.
        let place = last_gate.map_or((arena.start.0, first_lane), |gate| (gate.at.0 + 0.01, aim(gate, route.lane)));
        self.resets += 1;
        self.trials = set_off(&self.setting, &self.brain, self.seed, self.resets, place);
        self.progress = self.trials.route(0).progress(arena);
        (self.state, self.since, self.mark) = (State::Racing, time, (self.progress, time));
        Presence::Arriving
    }

    fn count_footfalls(&mut self) {
        for (link, ticks) in self.trials.worlds().readings().links.iter().zip(&mut self.ticks_in_air) {
            let is_down = link.ground_force.y[0] > 0.0;
            self.footfalls += i32::from(is_down && *ticks >= STRIDE_TICKS);
            *ticks = if is_down { 0 } else { *ticks + 1 };
        }
    }

    pub fn pose_for(&self, film: &mut Film) {
        let progress = self.progress - self.setting.arena.start.0;
        film.add_racer(self.state, progress, self.footfalls, self.trials.worlds().readings());
    }
}

/// Each start is a little different, so that a racer does not fall the same way for ever.
fn set_off(setting: &Arc<Setting>, brain: &Brain, seed: u64, resets: u32, place: (f64, f64)) -> Trials {
    let body = setting.body();
    let frame = set_down(body, setting.racing_start(seed, u64::from(resets) + 1), &setting.arena, place);
    Trials::new(
        setting.clone(),
        &[Entry { controller: &brain.controller, conditions: &Conditions::calm(frame) }],
        f64::INFINITY,
    )
}
