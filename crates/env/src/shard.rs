//! Episodes, with their interface and their starts: one thread's share of a vector environment, or all that a racer needs.

use std::sync::Arc;

use glam::Mat4;
use serde::{Deserialize, Serialize};
use sinew_control::{Interface, Snapshot};
use sinew_model::{Result, file};
use sinew_physics::{Lanes, TICK};

use crate::imu::LastMotion;
use crate::shaping::Shaping;
use crate::task::Step;
use crate::trajectory::Recorder;
use crate::{Buffers, Conditions, Environment, Episodes, Imu, ImuReading, Trajectory};

/// Where a shard's episodes begin.
pub trait Starts: Send + Sync {
    fn next(&mut self, environment: &Environment, world: usize) -> Conditions;
}

/// Each world always begins in the same way.
impl Starts for Vec<Arc<Conditions>> {
    fn next(&mut self, _: &Environment, world: usize) -> Conditions {
        Conditions::clone(&self[world])
    }
}

/// The starts of an evaluation, for each world.
#[derive(Serialize, Deserialize)]
pub struct Seeded {
    pub worlds: Vec<NextStart>,
}

#[derive(Serialize, Deserialize)]
pub struct NextStart {
    pub seed: u64,
    pub number: u64,
}

impl NextStart {
    /// Start 0 is the same for every seed, so a seed's own begin with 1.
    pub fn of(seed: u64) -> Self {
        Self { seed, number: 1 }
    }
}

impl Starts for Seeded {
    fn next(&mut self, environment: &Environment, world: usize) -> Conditions {
        let next = &mut self.worlds[world];
        let conditions = environment.conditions(next.seed, next.number);
        next.number = next.number.wrapping_add(1);
        conditions
    }
}

pub struct Shard<I: ?Sized, S> {
    pub episodes: Episodes,
    pub interface: Box<I>,
    pub starts: S,
    last_motion: LastMotion,
    /// Of its first few worlds.
    recorders: Vec<Recorder>,
    /// Room for the observations and the actions.
    lanes: Vec<Lanes>,
}

impl<I: Interface + ?Sized, S: Starts> Shard<I, S> {
    /// For 1 to [`LANES`](sinew_physics::LANES) worlds, whose episodes last for up to `seconds`.
    pub fn new(environment: Arc<Environment>, interface: Box<I>, mut starts: S, worlds: usize, seconds: f64) -> Self {
        let conditions = (0..worlds).map(|world| starts.next(&environment, world)).collect();
        let (episodes, mut last_motion) = (Episodes::new(environment, conditions, seconds), LastMotion::default());
        last_motion.note(episodes.worlds());
        Self { episodes, interface, starts, last_motion, recorders: Vec::new(), lanes: Vec::new() }
    }

    pub fn tick(&mut self) {
        self.before_tick();
        self.episodes.advance();
        self.after_tick();
    }

    /// With [`after_tick`](Self::after_tick), for a caller that advances the worlds itself in between.
    pub fn before_tick(&mut self) {
        self.episodes.act(&mut *self.interface);
        self.last_motion.note(self.episodes.worlds());
        self.recorders.iter_mut().for_each(|recorder| recorder.note_excitations(&self.episodes));
    }

    pub fn after_tick(&mut self) {
        self.episodes.after_tick();
        self.recorders.iter_mut().for_each(|recorder| recorder.note(&self.episodes));
    }

    pub(crate) fn record(&mut self, worlds: usize) {
        self.recorders =
            (0..worlds.min(self.episodes.count())).map(|world| Recorder::new(&self.episodes, world)).collect();
    }

    /// A recorded world's episode so far. If that has only just begun, the one before.
    pub fn trajectory(&self, world: usize) -> Option<Trajectory> {
        self.recorders.get(world).map(|recorder| recorder.latest(&self.episodes))
    }

    pub fn read(&self, imu: &Imu, world: usize) -> ImuReading {
        imu.read(self.episodes.worlds(), &self.last_motion, world)
    }

    pub(crate) fn observation_count(&mut self) -> usize {
        self.episodes.observe(&*self.interface, &mut self.lanes);
        self.lanes.len()
    }

    /// Writes a row for each world.
    pub(crate) fn observe(&mut self, observations: &mut [f32]) {
        self.episodes.observe(&*self.interface, &mut self.lanes);
        to_rows(&self.lanes, observations);
    }

    pub(crate) fn reset(&mut self, is_due: &[bool]) {
        let (environment, due) =
            (self.episodes.environment(), Vec::from_iter((0..is_due.len()).filter(|&world| is_due[world])));
        let restarts = due.iter().map(|&world| (world, self.starts.next(environment, world))).collect();
        self.recorders
            .iter_mut()
            .zip(is_due)
            .filter(|&(_, &is_due)| is_due)
            .for_each(|(recorder, _)| recorder.put_by(&self.episodes));
        self.episodes.restart(restarts);
        for world in due {
            self.interface.restart(world);
            self.last_motion.restart(self.episodes.worlds(), world);
            if let Some(recorder) = self.recorders.get_mut(world) {
                recorder.follow(&self.episodes);
            }
        }
    }

    /// Fills all but the observations.
    pub(crate) fn step(&mut self, actions: &[f32], shaping: Option<&Shaping>, out: &mut Buffers) {
        let (worlds, seconds) = (self.episodes.count(), f64::from(self.interface.hold()) * TICK);
        let term_count = out.terms.len() / worlds;
        let begin = |world| Step {
            seconds,
            before: *self.episodes.tally(world),
            was_over: self.episodes.outcome(world).is_some(),
            terms_before: self.episodes.terms(world).iter().copied().filter(|_| term_count > 0).collect(),
        };
        let steps: Vec<_> = (0..worlds).map(begin).collect();
        self.hold(actions);

        for (world, step) in steps.into_iter().enumerate() {
            // Without shaping, the style is left to add up, for the episode's fitness.
            let shaping = shaping.map(|shaping| (shaping, self.episodes.take_style(world)));
            let is_over = self.episodes.outcome(world).is_some();
            let (scorer, now) = self.episodes.scorer(world);
            if let Some((shaping, style)) = shaping {
                out.rewards[world] =
                    shaping.reward(scorer, &now, &step, style, &mut out.terms[world * term_count..][..term_count]);
                out.terminated[world] = shaping.terminates(scorer, &now);
            } else {
                let counts = !step.was_over && !now.readings().has_blown_up(world);
                out.rewards[world] = if counts { scorer.reward(&now, &step) as f32 } else { 0.0 };
                out.terminated[world] = now.tally.has_fallen || now.tally.has_finished;
            }
            out.truncated[world] = is_over && !out.terminated[world];
        }
    }

    /// Runs the ticks of one step.
    fn hold(&mut self, actions: &[f32]) {
        let count = self.interface.action_count();
        self.lanes.resize(count, Lanes::ZERO);
        for world in 0..self.episodes.count() {
            self.lanes.iter_mut().zip(&actions[world * count..]).for_each(|(lanes, &action)| lanes[world] = action);
        }
        self.interface.command(&self.episodes.situation(), &self.lanes);
        (0..self.interface.hold()).for_each(|_| self.tick());
    }
}

impl<I: Interface, S: Snapshot> Shard<I, S> {
    pub(crate) fn save(&mut self) -> Vec<u8> {
        file::to_postcard(&[self.episodes.save(), self.interface.save(), self.starts.save(), self.last_motion.save()])
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let [episodes, interface, starts, last_motion]: [&[u8]; 4] = file::from_postcard(bytes)?;
        self.episodes.restore(episodes)?;
        self.interface.restore(interface)?;
        self.starts.restore(starts)?;
        self.last_motion.restore(last_motion)?;
        self.recorders.iter_mut().for_each(|recorder| recorder.rewind(&self.episodes));
        Ok(())
    }
}

/// From a list of lanes to a row for each world, in blocks of four by four as far as they go.
fn to_rows(lanes: &[Lanes], rows: &mut [f32]) {
    if lanes.is_empty() {
        return;
    }
    let (width, (blocks, rest)) = (lanes.len(), lanes.as_chunks::<4>());
    for (four, rows) in rows.chunks_mut(4 * width).enumerate() {
        for (place, block) in blocks.iter().enumerate() {
            let block = Mat4::from_cols_array_2d(&block.each_ref().map(|lanes| lanes.0.as_chunks().0[four]));
            for (row, values) in rows.chunks_exact_mut(width).zip(block.transpose().to_cols_array_2d()) {
                row.as_chunks_mut().0[place] = values;
            }
        }
    }
    for (world, row) in rows.chunks_exact_mut(width).enumerate() {
        row[4 * blocks.len()..].iter_mut().zip(rest).for_each(|(value, lanes)| *value = lanes[world]);
    }
}
