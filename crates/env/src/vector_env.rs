//! Many worlds, on all threads. Each world's bits depend on its own starts and actions alone.

use std::sync::Arc;

use rayon::ThreadPool;
use sinew_control::{Control, Controller, Excitations, Interface, Snapshot, Spaces};
use sinew_model::{Result, file, require};
use sinew_physics::{LANES, TICK};

use crate::shaping::Shaping;
use crate::{Environment, NextStart, Seeded, Shard, Starts, parallel};

const STATE_SIGNATURE: &[u8] = b"SINEWSTA";

/// Every list that it takes or fills is flat, with a row for each world.
pub struct VectorEnv<I: ?Sized = Excitations, S = Seeded> {
    pub shards: Vec<Shard<I, S>>,
    /// Its threads, if they are not the caller's.
    pub pool: Option<Arc<ThreadPool>>,
    /// Without it, each step is paid the task's own reward.
    shaping: Option<Shaping>,
    shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shape {
    pub worlds: usize,
    pub observations: usize,
    pub actions: usize,
    /// Of a shaped reward that is told apart.
    pub terms: usize,
}

/// The caller's room for what a step gives.
pub struct Buffers<'a> {
    /// Those that the actions led to.
    pub observations: &'a mut [f32],
    pub rewards: &'a mut [f32],
    /// The parts of each reward.
    pub terms: &'a mut [f32],
    /// The episode has come to an end of its own, after which nothing is earned.
    pub terminated: &'a mut [bool],
    /// It was cut short. What would have followed still counts.
    pub truncated: &'a mut [bool],
}

impl VectorEnv {
    /// Actions are excitations, perhaps on top of a controller's. The worlds are shared evenly among the environments,
    /// in order, and world `i` begins with start 1 of seed `i`.
    pub fn with_excitations(
        environments: &[Arc<Environment>],
        worlds: usize,
        spaces: &Spaces,
        underneath: Option<&Controller>,
    ) -> Result<Self> {
        require!((1..=worlds).contains(&environments.len()), "there must be at least one arena, and a world for each");
        let mut shards = Vec::new();
        for (place, environment) in environments.iter().enumerate() {
            let plant = &environment.plant;
            spaces.check(plant)?;
            underneath
                .iter()
                .try_for_each(|controller| controller.check(plant).map_err(|refusal| refusal.within("the brain")))?;
            let interface = |worlds| Box::new(Excitations::new(plant, spaces, underneath, worlds));
            let (period, cycle) = (interface(1).period(), interface(1).cycle());
            require!(
                spaces.hold.is_multiple_of(period),
                "the brain acts every {} s, and a step must be a multiple of that",
                f64::from(period) * TICK
            );
            // Worlds that restart out of step with a controller's schedule cannot share one.
            let width = if spaces.hold.is_multiple_of(cycle) { LANES } else { 1 };
            let [first, end] = [place, place + 1].map(|place| place * worlds / environments.len());
            for first in (first..end).step_by(width) {
                let count = width.min(end - first);
                let starts =
                    Seeded { worlds: (first..first + count).map(|world| NextStart::of(world as u64)).collect() };
                shards.push(Shard::new(environment.clone(), interface(count), starts, count, environment.seconds));
            }
        }
        shards.iter_mut().for_each(|shard| shard.episodes.worlds_mut().measure_ground_reactions());
        Ok(Self::new(shards, None))
    }

    /// From now on, keeps the trajectories of its first so many worlds.
    pub fn record(&mut self, mut worlds: usize) {
        for shard in &mut self.shards {
            shard.record(worlds);
            worlds = worlds.saturating_sub(shard.episodes.count());
        }
    }
}

impl<I: Interface + ?Sized, S: Starts> VectorEnv<I, S> {
    /// One or more shards, which may differ in their ground or body, but not in their observations or actions.
    pub fn new(mut shards: Vec<Shard<I, S>>, shaping: Option<Shaping>) -> Self {
        let shape = Shape {
            worlds: shards.iter().map(|shard| shard.episodes.count()).sum(),
            observations: shards[0].observation_count(),
            actions: shards[0].interface.action_count(),
            terms: shaping.as_ref().map_or(0, |shaping| shaping.terms.len()),
        };
        Self { shards, pool: None, shaping, shape }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn shaping(&self) -> Option<&Shaping> {
        self.shaping.as_ref()
    }

    /// The ticks in a step.
    pub fn hold(&self) -> u32 {
        self.shards[0].interface.hold()
    }

    /// Each world's shard, and its place in that.
    pub fn worlds(&self) -> impl Iterator<Item = (&Shard<I, S>, usize)> {
        self.shards.iter().flat_map(|shard| (0..shard.episodes.count()).map(move |world| (shard, world)))
    }

    /// Calls `change` with each world's number, its shard, and its place in that.
    pub fn change_worlds(&mut self, mut change: impl FnMut(usize, &mut Shard<I, S>, usize)) {
        let mut first = 0;
        for shard in &mut self.shards {
            (0..shard.episodes.count()).for_each(|world| change(first + world, shard, world));
            first += shard.episodes.count();
        }
    }

    pub fn observe(&mut self, mut observations: &mut [f32]) {
        let width = self.shape.observations;
        let jobs = self.shards.iter_mut().map(|shard| (take(&mut observations, shard.episodes.count() * width), shard));
        parallel::for_each(self.pool.as_deref(), jobs.collect(), |(observations, shard)| shard.observe(observations));
    }

    /// Begins the next episode in each world that is due, and writes its observations over those that are there.
    pub fn reset(&mut self, mut is_due: &[bool], mut observations: &mut [f32]) {
        let (width, mut jobs) = (self.shape.observations, Vec::new());
        for shard in &mut self.shards {
            let worlds = shard.episodes.count();
            let (is_due, observations) =
                (is_due.split_off(..worlds).expect("a row for each world"), take(&mut observations, worlds * width));
            jobs.extend(is_due.contains(&true).then_some((shard, is_due, observations)));
        }
        parallel::for_each(self.pool.as_deref(), jobs, |(shard, is_due, observations)| {
            shard.reset(is_due);
            shard.observe(observations);
        });
    }

    /// A world whose episode ends is left so until it is [reset](Self::reset).
    pub fn step(&mut self, actions: &[f32], out: Buffers) {
        self.step_shards(actions, out, false);
    }

    /// A world whose episode had ended begins its next one, and earns nothing. This is Gymnasium's way.
    pub fn step_or_reset(&mut self, actions: &[f32], out: Buffers) {
        self.step_shards(actions, out, true);
    }

    fn step_shards(&mut self, mut actions: &[f32], mut out: Buffers, resets: bool) {
        let (shape, shaping, mut jobs) = (self.shape, self.shaping.as_ref(), Vec::new());
        for shard in &mut self.shards {
            let worlds = shard.episodes.count();
            let own = Buffers {
                observations: take(&mut out.observations, worlds * shape.observations),
                rewards: take(&mut out.rewards, worlds),
                terms: take(&mut out.terms, worlds * shape.terms),
                terminated: take(&mut out.terminated, worlds),
                truncated: take(&mut out.truncated, worlds),
            };
            jobs.push((shard, actions.split_off(..worlds * shape.actions).expect("a row for each world"), own));
        }
        parallel::for_each(self.pool.as_deref(), jobs, |(shard, actions, mut out)| {
            let is_due =
                Vec::from_iter((0..out.rewards.len()).map(|world| resets && shard.episodes.outcome(world).is_some()));
            shard.step(actions, shaping, &mut out);
            if is_due.contains(&true) {
                shard.reset(&is_due);
                for world in (0..is_due.len()).filter(|&world| is_due[world]) {
                    (out.rewards[world], out.terminated[world], out.truncated[world]) = (0.0, false, false);
                }
            }
            shard.observe(out.observations);
        });
    }
}

impl<I: Interface, S: Starts + Snapshot> VectorEnv<I, S> {
    /// All that decides what happens from here on. It is for this version of Sinew, and an environment that is made alike.
    /// `maker` tells those that are from those that are not.
    pub fn save(&mut self, maker: u32) -> Vec<u8> {
        let shards: Vec<_> = self.shards.iter_mut().map(Shard::save).collect();
        file::seal(STATE_SIGNATURE, 1, &file::to_postcard(&(maker, shards)))
    }

    pub fn restore(&mut self, maker: u32, bytes: &[u8]) -> Result<()> {
        let (saved_by, shards): (u32, Vec<&[u8]>) =
            file::from_postcard(file::unseal(bytes, STATE_SIGNATURE, 1, "state")?)?;
        require!(
            saved_by == maker && shards.len() == self.shards.len(),
            "is of another version of Sinew, or of an environment with another body, task, arena, brain, option or number of worlds"
        );
        self.shards.iter_mut().zip(shards).try_for_each(|(shard, bytes)| shard.restore(bytes))
    }
}

/// Splits so many items off the front of a list.
fn take<'a, T>(list: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    list.split_off_mut(..count).expect("a row for each world")
}
