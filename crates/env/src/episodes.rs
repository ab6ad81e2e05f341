//! Up to 16 worlds that step together, each in an episode of its own.

use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use sinew_control::human::Pelvis;
use sinew_control::{Control, Cue, Goals, Interface, Situation};
use sinew_model::{Result, file};
use sinew_physics::{Crowd, Lanes, Lanes3, Presence, TICK, Worlds, WorldsState};

use crate::style::StyleMeter;
use crate::task::{Now, Scorer};
use crate::{Conditions, Environment, Loads, Outcome, Style, Tally};

pub struct Episodes {
    environment: Arc<Environment>,
    worlds: Worlds,
    scorers: Vec<Box<dyn Scorer>>,
    state: State,
}

/// All the rest that changes.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    each: Vec<Episode>,
    goals: Goals,
    /// Each world with its own props, if there are any.
    crowds: Vec<Crowd>,
    style: StyleMeter,
    shoves: Lanes3,
    loads: Loads,
    /// What a player has put in place of the shoves and the bearing.
    player: Option<(Vec3, Option<f32>)>,
    /// Since all began together.
    ticks: u32,
    allowed_seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Episode {
    conditions: Conditions,
    /// Of the task. Like the tally, this stops when the episode ends.
    tick: u32,
    tally: Tally,
    lying_ticks: u32,
    bearing: f32,
    outcome: Option<Outcome>,
}

impl Episodes {
    /// One for each of 1 to [`LANES`](sinew_physics::LANES) conditions. Each lasts for up to `seconds`.
    pub(crate) fn new(environment: Arc<Environment>, conditions: Vec<Conditions>, seconds: f64) -> Self {
        let (plant, ground) = (&environment.plant, environment.ground.clone());
        let state = State {
            each: Vec::new(),
            goals: Goals::default(),
            crowds: Vec::new(),
            style: StyleMeter::new(plant),
            shoves: Lanes3::default(),
            loads: Loads::default(),
            player: None,
            ticks: 0,
            allowed_seconds: seconds,
        };
        let worlds = Worlds::new(plant.model.clone(), ground, environment.instructions, conditions.len());
        let mut episodes = Self { environment, worlds, scorers: Vec::new(), state };
        episodes.restart(conditions.into_iter().enumerate().collect());
        // So that each has a bearing before its first tick.
        episodes.steer();
        episodes
    }

    /// Begins a new episode in each of these worlds, which owes nothing to its last.
    pub fn restart(&mut self, restarts: Vec<(usize, Conditions)>) {
        if restarts.len() == self.count() {
            self.state.ticks = 0;
        }
        for (world, conditions) in &restarts {
            self.worlds.place(*world, &conditions.start);
            self.worlds.inputs.clear(*world);
        }
        self.worlds.advance(0);
        restarts.into_iter().for_each(|(world, conditions)| self.begin(world, conditions));
    }

    fn begin(&mut self, world: usize, conditions: Conditions) {
        let Self { environment, worlds, scorers, state } = self;
        let (plant, readings, tick) = (&environment.plant, worlds.readings(), conditions.first_tick);
        let moved = plant.tracking.as_ref().filter(|_| environment.has_borrowed_guidance);
        let shift = moved.map_or(Vec3::ZERO, |tracking| tracking.offset(0, readings, world));
        put(&mut state.goals.cues, world, Cue { tick, shift });
        if let Some(guide) = conditions.destination.guide(plant, readings, world) {
            put(&mut state.goals.guides, world, guide);
        }
        if let Some(props) = &environment.props {
            let mut crowd = Crowd::new(props);
            crowd.admit(&plant.model, 0, world);
            put(&mut state.crowds, world, crowd);
        }
        state.goals.travel.set_lane(world, Vec3::ZERO);
        state.style.restart(world);
        state.loads.clear(world);
        let tally = Tally::new(environment.arena(), readings.centre_of_mass.lane(world).as_dvec3());
        put(
            &mut state.each,
            world,
            Episode { conditions, tick, tally, lying_ticks: 0, bearing: f32::NAN, outcome: None },
        );
        put(scorers, world, environment.task().scorer(plant));
    }

    pub fn environment(&self) -> &Arc<Environment> {
        &self.environment
    }

    pub fn count(&self) -> usize {
        self.worlds.count()
    }

    pub fn worlds(&self) -> &Worlds {
        &self.worlds
    }

    pub fn worlds_mut(&mut self) -> &mut Worlds {
        &mut self.worlds
    }

    pub fn loads_mut(&mut self) -> &mut Loads {
        &mut self.state.loads
    }

    pub fn situation(&self) -> Situation<'_> {
        self.state.situation(&self.environment, &self.worlds)
    }

    pub fn props(&self, world: usize) -> impl Iterator<Item = (Vec3, Quat)> + '_ {
        self.state.crowds.get(world).into_iter().flat_map(Crowd::props)
    }

    /// As it was when the episode ended, if it has.
    pub fn tally(&self, world: usize) -> &Tally {
        &self.state.each[world].tally
    }

    /// `None` while the episode is on. Afterwards the world moves on, but nothing counts.
    pub fn outcome(&self, world: usize) -> Option<&Outcome> {
        self.state.each[world].outcome.as_ref()
    }

    pub fn are_over(&self) -> bool {
        self.state.each.iter().all(|episode| episode.outcome.is_some())
    }

    /// Since all began together.
    pub fn seconds(&self) -> f64 {
        f64::from(self.state.ticks) * TICK
    }

    pub fn bearing(&self, world: usize) -> f32 {
        self.state.each[world].bearing
    }

    /// Hands the worlds to a player: a force on the root, and perhaps a bearing. There is then no time limit.
    pub fn take_over(&mut self, force: Vec3, bearing: Option<f32>) {
        (self.state.player, self.state.allowed_seconds) = (Some((force, bearing)), f64::INFINITY);
    }

    pub(crate) fn observe(&mut self, interface: &(impl Interface + ?Sized), seen: &mut Vec<Lanes>) {
        self.steer();
        seen.clear();
        interface.observe(&self.situation(), seen);
    }

    /// Lets a controller act, if that is due.
    pub(crate) fn act(&mut self, control: &mut (impl Control + ?Sized)) {
        if !self.state.ticks.is_multiple_of(control.period()) {
            return;
        }
        self.steer();
        let mut excitations = std::mem::take(&mut self.worlds.inputs.excitations);
        control.act(&self.situation(), &mut excitations);
        self.worlds.inputs.excitations = excitations;

        let (plant, State { each, goals, style, shoves, loads, player, ticks, .. }) =
            (&*self.environment.plant, &mut self.state);
        style.sample(&Situation { plant, worlds: &self.worlds, goals, ticks: *ticks }, control.period());
        for (world, (episode, cue)) in each.iter().zip(&goals.cues).enumerate() {
            let shove = episode.conditions.shove(plant.scale.time_at(cue.tick), &plant.scale);
            shoves.set_lane(world, player.map_or(shove, |(force, _)| force));
        }
        loads.apply(shoves, &mut self.worlds);
    }

    /// Sets each world's course: by its guide, by the way to the next gate, or by the task's bearing.
    fn steer(&mut self) {
        let (environment, State { each, goals, player, .. }) = (&*self.environment, &mut self.state);
        let (scale, is_course) = (&environment.plant.scale, environment.scenario.is_course());
        for (world, episode) in each.iter_mut().enumerate() {
            let usual = environment.task().bearing(scale.time_at(goals.cues[world].tick), episode.conditions.variant);
            let bearing = player.and_then(|(_, bearing)| bearing).unwrap_or(usual);
            let has_turned = bearing != std::mem::replace(&mut episode.bearing, bearing);
            if let Some(guide) = goals.guides.get(world) {
                [goals.course.x[world], goals.course.z[world]] = guide.course.into();
            } else if is_course {
                goals.course.set_lane(world, episode.tally.route.direction(environment.arena(), scale));
            } else if has_turned {
                (goals.course.z[world], goals.course.x[world]) = libm::sincosf(bearing);
            }
        }
    }

    /// The physics of one tick.
    pub(crate) fn advance(&mut self) {
        if self.state.crowds.is_empty() {
            self.worlds.advance(self.worlds.model().steps_per_tick);
        } else {
            Crowd::tick(&mut self.state.crowds, &mut [&mut self.worlds]);
        }
    }

    /// Scores the tick that the worlds have just taken.
    pub(crate) fn after_tick(&mut self) {
        let plant = &self.environment.plant;
        let upright = plant.root(self.worlds.readings()).direction(plant.root_axes[1]).y;
        self.state.ticks += 1;
        for world in 0..self.count() {
            self.state.goals.cues[world].tick += 1;
            if self.outcome(world).is_some() {
                continue;
            }
            self.state.each[world].tick += 1;
            if self.worlds.readings().has_blown_up(world) {
                self.state.each[world].tally.has_fallen = true;
            } else {
                self.watch(world, upright[world]);
            }
            let Episode { tally, tick, .. } = &self.state.each[world];
            if tally.has_fallen || tally.has_finished || *tick == self.state.allowed_ticks() {
                self.state.each[world].outcome = Some(self.outcome_so_far(world));
                if let Some(crowd) = self.state.crowds.get_mut(world) {
                    crowd.set_presence(0, Presence::Absent);
                }
            }
        }
    }

    /// `upright` is the cosine of the root's lean.
    fn watch(&mut self, world: usize, upright: f32) {
        let Self { environment, worlds, scorers, state } = self;
        let (plant, arena, readings) = (&*environment.plant, environment.arena(), worlds.readings());
        let Episode { conditions, tick, tally, lying_ticks, .. } = &mut state.each[world];
        tally.has_fallen = environment.fall_rule.has_fallen(plant, worlds, world, upright, lying_ticks);
        tally.follow(arena, readings.centre_of_mass.lane(world).as_dvec3(), state.goals.course.lane(world));
        tally.has_finished = !tally.has_fallen && environment.scenario.is_course() && tally.route.has_finished(arena);
        state.goals.travel.set_lane(world, tally.travel.as_vec3());

        let pelvis = state.goals.guides.get_mut(world).map(|guide| {
            let pelvis = Pelvis::of(plant, readings, world);
            conditions.destination.lead(guide, &pelvis, *tick, environment, &tally.route);
            pelvis
        });
        scorers[world].watch(&state.now(environment, worlds, world));
        if let Some(pelvis) = pelvis {
            state.goals.guides[world].advance(&pelvis);
        }
    }

    /// As it would be if the episode ended now.
    pub fn outcome_so_far(&self, world: usize) -> Outcome {
        let (scorer, now) = (&self.scorers[world], self.state.now(&self.environment, &self.worlds, world));
        let blew_up = self.worlds.readings().has_blown_up(world);
        let earned = |figure: f64| if blew_up { figure.min(0.0) } else { figure };
        let mut outcome = Outcome {
            distance: earned(now.tally.travel.x),
            seconds: f64::from(self.state.each[world].tick) / TICK.recip(),
            fell: now.tally.has_fallen,
            blew_up,
            success: !now.tally.has_fallen && scorer.has_succeeded(&now),
            score: earned(scorer.score(&now)),
            speed: earned(now.tally.speed()),
            fitness: 0.0,
            figures: scorer.figures().into_iter().map(|(name, figure)| (name.into(), figure)).collect(),
        };
        let fitness = scorer.fitness(&now, &outcome, &self.state.style.read(world));
        outcome.fitness = if fitness.is_finite() { fitness } else { -1.0 };
        outcome
    }

    /// The sum so far of each term of one world's reward.
    pub fn terms(&self, world: usize) -> &[f32] {
        self.scorers[world].terms()
    }

    pub(crate) fn scorer(&mut self, world: usize) -> (&mut dyn Scorer, Now<'_>) {
        (&mut *self.scorers[world], self.state.now(&self.environment, &self.worlds, world))
    }

    /// Since this was last asked.
    pub(crate) fn take_style(&mut self, world: usize) -> Style {
        let style = self.state.style.read(world);
        self.state.style.clear(world);
        style
    }

    pub(crate) fn save(&mut self) -> Vec<u8> {
        let scorers: Vec<_> = self.scorers.iter().map(|scorer| scorer.save()).collect();
        file::to_postcard(&(self.worlds.save(), &self.state, scorers))
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let (worlds, state, scorers): (WorldsState, State, Vec<Vec<u8>>) = file::from_postcard(bytes)?;
        self.worlds.restore(worlds);
        self.state = state;
        self.scorers.iter_mut().zip(scorers).try_for_each(|(scorer, bytes)| scorer.restore(&bytes))
    }
}

impl State {
    fn allowed_ticks(&self) -> u32 {
        ((self.allowed_seconds / TICK).round() as u32).max(1)
    }

    fn situation<'a>(&'a self, environment: &'a Environment, worlds: &'a Worlds) -> Situation<'a> {
        Situation { plant: &environment.plant, worlds, goals: &self.goals, ticks: self.ticks }
    }

    fn now<'a>(&'a self, environment: &'a Environment, worlds: &'a Worlds, world: usize) -> Now<'a> {
        let Episode { tally, tick, .. } = &self.each[world];
        let (situation, share) =
            (self.situation(environment, worlds), f64::from(*tick) / f64::from(self.allowed_ticks()));
        Now { environment, situation, world, tally, share, allowed_seconds: self.allowed_seconds }
    }
}

/// Replaces a world's item, or adds the next world's.
fn put<T>(items: &mut Vec<T>, world: usize, item: T) {
    if world < items.len() { items[world] = item } else { items.push(item) }
}
