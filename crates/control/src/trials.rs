//! A set of worlds, each trying the task with its own controller from its own start.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles};
use sinew_physics::{Crowd, Lanes, Lanes3, Presence, TICK, Worlds};

use crate::environment::Pelvis;
use crate::judge::Judge;
use crate::network::Senses;
use crate::perception::{Situation, observe};
use crate::style::StyleMeter;
use crate::track::Cue;
use crate::walking::Walking;
use crate::{
    Conditions, Controller, Field, Goal, Journey, Nerves, Network, Outcome, Route, Setting, Style, Tally, Task,
};

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub controller: &'a Controller,
    pub conditions: &'a Conditions,
}

/// One world's.
struct Trial {
    conditions: Conditions,
    judge: Judge,
    ticks: u32,
    bearing: f32,
    /// A racer follows its reference from wherever it is put down.
    shift: Vec3,
    journey: Option<Journey>,
}

pub struct Trials {
    setting: Arc<Setting>,
    worlds: Worlds,
    /// Each world with its own props, if there are any.
    crowds: Vec<Crowd>,
    nerves: Nerves,
    /// One with no layers leaves its decisions to the caller of [`command`](Self::command).
    network: Option<Network>,
    /// In place of the nerves.
    walking: Option<Walking>,
    style: StyleMeter,
    trials: Vec<Trial>,
    /// The direction of each bearing, or of the way to the next gate.
    course: Lanes3,
    /// What a player has put in place of the first world's shoves and bearing.
    player: Option<(Vec3, Option<f32>)>,
    outcomes: Vec<Option<Outcome>>,
    ticks: u32,
    allowed_ticks: u32,
}

impl Trial {
    fn new(conditions: Conditions, setting: &Setting, worlds: &Worlds, world: usize) -> Self {
        let (judge, ticks) = (Judge::new(setting, worlds.readings(), world), conditions.first_row as u32);
        let moved = setting.track.as_ref().filter(|_| setting.task != Task::Imitate);
        let shift = moved.map_or(Vec3::ZERO, |track| track.offset(0, worlds.readings(), world));
        let legs = setting.legs.as_ref().filter(|_| setting.terms.target.is_some());
        let journey = legs.map(|legs| Journey::new(setting, legs, worlds.readings(), world, conditions.field));
        Self { conditions, judge, ticks, bearing: f32::NAN, shift, journey }
    }

    /// A racer's target is always some way down the course.
    fn travel(&mut self, setting: &Setting, worlds: &Worlds, world: usize) {
        let (Some(journey), Some(legs)) = (&mut self.journey, &setting.legs) else { return };
        let origin = Pelvis::of(legs, worlds.readings(), world).place.xz();
        let moved = self.conditions.moves.iter().rfind(|(seconds, _)| (seconds / TICK) as u32 + 1 == self.ticks);
        let ahead = || origin + self.judge.route.direction(&setting.arena, &setting.scale).xz() * Goal::DISTANCE;
        if let Some(target) = moved.map(|it| it.1).or((setting.task != Task::Target).then(ahead)) {
            journey.field = Field { origin, target, ..journey.field };
        }
        journey.watch(setting, legs, worlds, world, &mut self.judge.tally);
    }

    fn cue(&self) -> Cue {
        Cue { row: self.ticks as usize, shift: self.shift }
    }

    /// In the body's units.
    fn time(&self, setting: &Setting) -> f64 {
        f64::from(self.ticks) * TICK / setting.scale.time
    }
}

/// A world with the props as they are set down, if there are any.
fn crowd(setting: &Setting, world: usize) -> Option<Crowd> {
    let mut crowd = Crowd::new(setting.yard.as_ref()?);
    crowd.admit(&setting.model, 0, world);
    Some(crowd)
}

impl Trials {
    /// For 1 to [`LANES`](sinew_physics::LANES) entries, which may differ only in the numbers of their rhythms.
    pub fn new(setting: Arc<Setting>, entries: &[Entry], seconds: f64) -> Self {
        let mut worlds =
            Worlds::new(setting.model.clone(), setting.ground.clone(), setting.instructions, entries.len());
        entries.iter().enumerate().for_each(|(world, entry)| worlds.place(world, &entry.conditions.start));
        worlds.advance(0);
        let trial = |(world, entry): (usize, &Entry)| Trial::new(entry.conditions.clone(), &setting, &worlds, world);
        let mut trials = Self {
            crowds: (0..entries.len()).filter_map(|world| crowd(&setting, world)).collect(),
            nerves: Nerves::new(&setting, entries.iter().filter_map(|entry| entry.controller.rhythm())),
            network: entries[0].controller.network().cloned(),
            walking: entries[0]
                .controller
                .walker()
                .map(|_| Walking::new(entries.iter().filter_map(|it| it.controller.walker()))),
            style: StyleMeter::default(),
            trials: entries.iter().enumerate().map(trial).collect(),
            course: Lanes3::default(),
            player: None,
            outcomes: vec![None; entries.len()],
            ticks: 0,
            allowed_ticks: ((seconds / TICK).round() as u32).max(1),
            setting,
            worlds,
        };
        trials.think();
        trials
    }

    /// Begins a new trial in each of these worlds, between two commands. Its props are put back.
    pub fn restart(&mut self, restarts: Vec<(usize, Conditions)>) {
        restarts.iter().for_each(|(world, conditions)| self.worlds.place(*world, &conditions.start));
        self.worlds.advance(0);
        for (world, conditions) in restarts {
            (self.trials[world], self.outcomes[world]) =
                (Trial::new(conditions, &self.setting, &self.worlds, world), None);
            self.nerves.restart(world);
            crowd(&self.setting, world).into_iter().for_each(|crowd| self.crowds[world] = crowd);
        }
        self.steer();
    }

    pub fn worlds(&self) -> &Worlds {
        &self.worlds
    }

    pub fn worlds_mut(&mut self) -> &mut Worlds {
        &mut self.worlds
    }

    pub fn props(&self, world: usize) -> impl Iterator<Item = (Vec3, Quat)> + '_ {
        self.crowds.get(world).into_iter().flat_map(Crowd::props)
    }

    /// These two are as they were when the trial ended, if it has.
    pub fn route(&self, world: usize) -> &Route {
        &self.trials[world].judge.route
    }

    pub fn tally(&self, world: usize) -> &Tally {
        &self.trials[world].judge.tally
    }

    pub fn journey(&self, world: usize) -> Option<&Journey> {
        self.trials[world].journey.as_ref()
    }

    /// Each world's, since this was last asked.
    pub fn take_styles(&mut self) -> Vec<Style> {
        let styles = (0..self.trials.len()).map(|world| self.style.read(world)).collect();
        self.style.clear();
        styles
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.ticks) * TICK
    }

    /// `None` while that world's trial is still on. Afterwards the world moves on, but nothing counts.
    pub fn outcomes(&self) -> &[Option<Outcome>] {
        &self.outcomes
    }

    pub fn is_over(&self) -> bool {
        self.outcomes.iter().all(Option::is_some)
    }

    pub fn bearing(&self, world: usize) -> f32 {
        self.trials[world].bearing
    }

    pub fn course(&self) -> &Lanes3 {
        &self.course
    }

    /// Hands the first world to a player: a force on its root, and perhaps a bearing. It then has no time limit.
    pub fn take_over(&mut self, force: Vec3, bearing: Option<f32>) {
        (self.player, self.allowed_ticks) = (Some((force, bearing)), u32::MAX);
    }

    pub fn tick(&mut self) {
        if self.crowds.is_empty() {
            self.worlds.advance(self.setting.model.steps_per_tick);
        } else {
            Crowd::tick(&mut self.crowds, &mut [&mut self.worlds]);
        }
        self.after_tick();
    }

    /// The rest of a tick, for a caller that has advanced the worlds itself.
    pub fn after_tick(&mut self) {
        self.ticks += 1;
        let (setting, readings) = (&*self.setting, self.worlds.readings());
        let upright = readings.links[setting.model.link_of(0)].direction(setting.root_axes[1]).y;
        for (world, (trial, outcome)) in self.trials.iter_mut().zip(&mut self.outcomes).enumerate() {
            trial.ticks += 1;
            if outcome.is_none() {
                trial.judge.watch(setting, readings, upright[world], self.course.lane(world), trial.cue());
                trial.travel(setting, &self.worlds, world);
                if trial.judge.is_over() || trial.ticks == self.allowed_ticks {
                    *outcome = Some(trial.judge.outcome(
                        setting,
                        readings,
                        trial.ticks,
                        self.allowed_ticks,
                        self.style.read(world),
                    ));
                    self.crowds.get_mut(world).into_iter().for_each(|crowd| crowd.set_presence(0, Presence::Absent));
                }
            }
        }
        if self.ticks.is_multiple_of(self.nerves.period) {
            self.think();
        }
    }

    pub fn finish(mut self) -> Vec<Outcome> {
        while !self.is_over() {
            self.tick();
        }
        self.outcomes.into_iter().flatten().collect()
    }

    /// What the network sees, normalised. With no network, nothing.
    pub fn observations(&self) -> Vec<Lanes> {
        let mut travel = Lanes3::default();
        (0..self.trials.len()).for_each(|world| travel.set_lane(world, self.tally(world).travel.as_vec3()));
        let seen = |network| {
            let journeys: Vec<_> = self.trials.iter().flat_map(|trial| &trial.journey).collect();
            let situation =
                Situation { course: &self.course, travel: &travel, cues: &self.cues(), journeys: &journeys };
            observe(network, &self.nerves, &self.setting, &self.worlds, &situation)
        };
        self.network.as_ref().map(seen).unwrap_or_default()
    }

    /// Gives the network's actions, which hold until the next are due.
    pub fn command(&mut self, actions: &[Lanes]) {
        if let Some(network) = &self.network {
            self.nerves.command(&self.setting, &network.drive, actions);
            let guides = self.trials.iter().flat_map(|trial| &trial.journey).map(|journey| &journey.guide);
            for (world, _) in
                guides.enumerate().filter(|(_, guide)| network.senses == Senses::Guided && guide.is_mirrored())
            {
                self.nerves.mirror_commands(&self.setting, world);
            }
        }
        self.act();
    }

    fn cues(&self) -> Vec<Cue> {
        self.trials.iter().map(Trial::cue).collect()
    }

    fn think(&mut self) {
        self.steer();
        match self.network.as_ref().filter(|network| self.ticks.is_multiple_of(self.nerves.period * network.hold)) {
            Some(network) if network.layers.is_empty() => {}
            Some(network) => self.command(&network.decide(self.observations())),
            None => self.act(),
        }
    }

    fn steer(&mut self) {
        let setting = &*self.setting;
        for (world, trial) in self.trials.iter_mut().enumerate() {
            let usual = setting.task.bearing(trial.time(setting), trial.conditions.skipped_bearings);
            let bearing = self.player.and_then(|(_, bearing)| bearing).unwrap_or(usual);
            let has_turned = bearing != std::mem::replace(&mut trial.bearing, bearing);
            if let Some(journey) = &trial.journey {
                [self.course.x[world], self.course.z[world]] = journey.guide.course.into();
            } else if setting.is_course() {
                self.course.set_lane(world, trial.judge.route.direction(&setting.arena, &setting.scale));
            } else if has_turned {
                (self.course.z[world], self.course.x[world]) = libm::sincosf(bearing);
            }
        }
    }

    fn act(&mut self) {
        if let Some(track) = &self.setting.track {
            self.nerves.follow(track, &self.cues());
        }
        for (world, trial) in self.trials.iter().enumerate() {
            trial.journey.iter().for_each(|journey| self.nerves.be_guided(&self.setting, &journey.guide, world));
        }
        let (setting, (readings, inputs)) = (&*self.setting, self.worlds.readings_and_inputs());
        match &mut self.walking {
            Some(walking) => walking.act(setting, readings, &self.course, &mut inputs.excitations),
            None => self.nerves.act(setting, readings, &self.course, &mut inputs.excitations),
        }
        self.style.sample(setting, readings, &self.course, inputs, self.nerves.period);
        for (world, trial) in self.trials.iter().enumerate() {
            let shove = trial.conditions.shove(trial.time(setting), &setting.scale);
            inputs.pushes[setting.model.link_of(0)].set_lane(world, self.player.map_or(shove, |(force, _)| force));
        }
    }
}
