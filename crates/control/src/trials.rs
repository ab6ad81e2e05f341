//! A set of worlds, each trying the task with its own rhythm from its own start.

use std::sync::Arc;

use glam::{Quat, Vec3};
use sinew_model::motion::Frame;
use sinew_physics::{Crowd, Lanes, Lanes3, Presence, TICK, Worlds};

use crate::judge::Judge;
use crate::nerves::Nerves;
use crate::style::StyleMeter;
use crate::{Outcome, Rhythm, Route, Setting};

/// In the body's units of time.
pub const SHOVE_INTERVAL: f64 = 3.0;
const SHOVE_DURATION: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub rhythm: &'a Rhythm,
    pub start: &'a Frame,
    /// Shoves on the root at a steady interval, each as the velocity that it adds, over sqrt(g · size).
    pub shoves: &'a [Vec3],
    /// How many of the steering task's bearings to leave out at the start.
    pub skipped_bearings: usize,
}

impl<'a> Entry<'a> {
    pub fn new(rhythm: &'a Rhythm, start: &'a Frame) -> Self {
        Self { rhythm, start, shoves: &[], skipped_bearings: 0 }
    }
}

pub struct Trials {
    setting: Arc<Setting>,
    worlds: Worlds,
    /// Each world with its own props, if there are any.
    crowds: Vec<Crowd>,
    nerves: Nerves,
    style: StyleMeter,
    judges: Vec<Judge>,
    shoves: Vec<Vec<Vec3>>,
    skipped_bearings: Vec<usize>,
    bearings: Lanes,
    /// The direction of each bearing, or of the way to the next gate.
    course: Lanes3,
    /// What a player has put in place of the first world's shoves and bearing.
    player: Option<(Vec3, Option<f32>)>,
    outcomes: Vec<Option<Outcome>>,
    ticks: u32,
    allowed_ticks: u32,
}

impl Trials {
    /// For 1 to [`LANES`](sinew_physics::LANES) entries, whose rhythms have the same limbs and reflexes.
    pub fn new(setting: Arc<Setting>, entries: &[Entry], seconds: f64) -> Self {
        let mut worlds = Worlds::new(setting.model.clone(), setting.instructions, entries.len());
        entries.iter().enumerate().for_each(|(world, entry)| worlds.place(world, entry.start));
        worlds.advance(0);
        let crowd = |world| {
            let mut crowd = Crowd::new(setting.yard.as_ref()?);
            crowd.admit(&setting.model, 0, world);
            Some(crowd)
        };
        let mut trials = Self {
            crowds: (0..entries.len()).filter_map(crowd).collect(),
            nerves: Nerves::new(&setting, entries.iter().map(|entry| entry.rhythm)),
            style: StyleMeter::default(),
            judges: (0..entries.len()).map(|world| Judge::new(&setting, worlds.readings(), world)).collect(),
            shoves: entries.iter().map(|entry| entry.shoves.to_vec()).collect(),
            skipped_bearings: entries.iter().map(|entry| entry.skipped_bearings).collect(),
            bearings: Lanes::ZERO,
            course: Lanes3 { x: Lanes::splat(1.0), ..Lanes3::default() },
            player: None,
            outcomes: vec![None; entries.len()],
            ticks: 0,
            allowed_ticks: ((seconds / TICK).round() as u32).max(1),
            setting,
            worlds,
        };
        trials.act();
        trials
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

    /// As it was when the trial ended, if it has.
    pub fn route(&self, world: usize) -> &Route {
        &self.judges[world].route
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
        self.bearings[world]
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
        for (world, (judge, outcome)) in self.judges.iter_mut().zip(&mut self.outcomes).enumerate() {
            if outcome.is_none() {
                judge.watch(setting, readings, upright[world], self.course.lane(world));
                if judge.is_over() || self.ticks == self.allowed_ticks {
                    *outcome = Some(judge.outcome(setting, self.ticks, self.allowed_ticks, self.style.read(world)));
                    self.crowds.get_mut(world).into_iter().for_each(|crowd| crowd.set_presence(0, Presence::Absent));
                }
            }
        }
        if self.ticks.is_multiple_of(self.nerves.period) {
            self.act();
        }
    }

    pub fn finish(mut self) -> Vec<Outcome> {
        while !self.is_over() {
            self.tick();
        }
        self.outcomes.into_iter().flatten().collect()
    }

    fn act(&mut self) {
        let (setting, time) = (&*self.setting, self.seconds() / self.setting.scale.time);
        for (world, &skipped) in self.skipped_bearings.iter().enumerate() {
            let bearing = self.player.and_then(|(_, bearing)| bearing).unwrap_or(setting.task.bearing(time, skipped));
            if setting.is_course() {
                self.course.set_lane(world, self.judges[world].route.direction(&setting.arena, &setting.scale));
            } else if bearing != std::mem::replace(&mut self.bearings[world], bearing) {
                (self.course.z[world], self.course.x[world]) = libm::sincosf(bearing);
            }
        }
        let (readings, inputs) = self.worlds.readings_and_inputs();
        self.nerves.act(setting, readings, &self.course, inputs);
        self.style.sample(setting, readings, &self.course, inputs, self.nerves.period);

        let (number, is_due) =
            ((time / SHOVE_INTERVAL) as usize, time % SHOVE_INTERVAL > SHOVE_INTERVAL - SHOVE_DURATION);
        for (world, shoves) in self.shoves.iter().enumerate() {
            let shove = shoves.get(number).filter(|_| is_due).copied().unwrap_or_default();
            let force = self.player.map_or(shove * (setting.scale.weight / SHOVE_DURATION) as f32, |(force, _)| force);
            inputs.pushes[setting.model.link_of(0)].set_lane(world, force);
        }
    }
}
