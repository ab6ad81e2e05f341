//! The replay buffer of DDPG and SAC, which holds n-step transitions.

use std::collections::VecDeque;
use std::ops::Range;

use rand::{Rng, RngExt};

use super::mdp::{Shape, Transitions};
use super::net::{Rows, rows, shard_rows};

/// Whatever its capacity is set to, it stays within this.
const MAX_BYTES: usize = 768 << 20;

/// For each row: the value of `action` in `observation` is `reward + discount · (the value of `later`)`.
pub struct Sample {
    pub observations: Rows,
    pub actions: Rows,
    pub rewards: Rows,
    pub discounts: Rows,
    pub later: Rows,
}

pub struct ReplayBuffer {
    shape: Shape,
    /// How many parts a reward has.
    terms: usize,
    steps: usize,
    discount: f32,
    /// For each world, the rows that still wait for their last steps. Each is an observation, an action, the
    /// discounted reward so far, and the discount of what follows.
    open: Vec<VecDeque<Vec<f32>>>,
    /// A ring of such rows, each followed by its later observation.
    ring: Vec<f32>,
    capacity: usize,
    stored: usize,
}

impl ReplayBuffer {
    pub fn new(shape: Shape, terms: usize, capacity: usize, steps: usize, discount: f64) -> Self {
        let open = vec![VecDeque::new(); shape.worlds];
        let mut buffer =
            Self { shape, terms, steps, discount: discount as f32, open, ring: Vec::new(), capacity, stored: 0 };
        buffer.capacity = capacity.min(MAX_BYTES / size_of::<f32>() / buffer.width());
        buffer.ring = vec![0.0; buffer.capacity * buffer.width()];
        buffer
    }

    fn width(&self) -> usize {
        2 * self.shape.observations + self.shape.actions + self.terms + 1
    }

    /// Whether it holds enough to learn from without learning it by heart.
    pub fn is_ready(&self, batch: usize) -> bool {
        self.stored >= self.capacity.min(16 * batch)
    }

    fn count(&self) -> usize {
        self.stored.min(self.capacity)
    }

    /// The place of the oldest transition that it still holds. Places count all that it ever stored.
    pub fn oldest(&self) -> usize {
        self.stored - self.count()
    }

    /// Returns the places of the transitions that are now complete, for each world.
    pub fn add(
        &mut self,
        observations: &[f32],
        actions: &[f32],
        rewards: &[f32],
        step: &Transitions,
    ) -> Vec<Range<usize>> {
        let (mut completed, terms) = (Vec::new(), self.terms);
        let (Shape { observations: observation_count, actions: action_count, .. }, width) = (self.shape, self.width());
        for (world, open) in self.open.iter_mut().enumerate() {
            open.push_back(
                [
                    &observations[world * observation_count..][..observation_count],
                    &actions[world * action_count..][..action_count],
                    &vec![0.0; terms],
                    &[1.0],
                ]
                .concat(),
            );
            for (discount, sums) in
                open.iter_mut().filter_map(|row| row[observation_count + action_count..].split_last_mut())
            {
                sums.iter_mut().zip(&rewards[world * terms..]).for_each(|(sum, reward)| *sum += *discount * reward);
                *discount *= if step.terminated[world] { 0.0 } else { self.discount };
            }
            let waiting = if step.is_last(world) { 0 } else { open.len().min(self.steps - 1) };
            completed.push(self.stored..self.stored + open.len() - waiting);
            for row in open.drain(..open.len() - waiting) {
                let (head, later) = self.ring[self.stored % self.capacity * width..][..width].split_at_mut(row.len());
                head.copy_from_slice(&row);
                later.copy_from_slice(&step.reached[world * observation_count..][..observation_count]);
                self.stored += 1;
            }
        }
        completed
    }

    /// A random batch, as the places of each thread's share.
    pub fn draw(&self, batch: usize, random: &mut impl Rng) -> Vec<Vec<usize>> {
        let places: Vec<_> = (0..batch).map(|_| random.random_range(0..self.count())).collect();
        places.chunks(shard_rows(batch)).map(<[usize]>::to_vec).collect()
    }

    pub fn sample(&self, places: &[usize]) -> Sample {
        let (Shape { observations: observation_count, actions: action_count, .. }, mut first) = (self.shape, 0);
        let [observations, actions, rewards, discounts, later] =
            [observation_count, action_count, self.terms, 1, observation_count].map(|count| {
                let mut part = Vec::with_capacity(places.len() * count);
                places.iter().for_each(|place| {
                    part.extend_from_slice(&self.ring[place % self.capacity * self.width() + first..][..count])
                });
                first += count;
                rows(part, count)
            });
        Sample { observations, actions, rewards, discounts, later }
    }
}

#[cfg(test)]
mod tests {
    use super::super::net::values;
    use super::*;

    /// One world, which sees the number of the step, and earns 1, 2, 4 and then 8 as its episode ends.
    fn remembered(terminated: bool, truncated: bool) -> [Vec<f32>; 3] {
        let mut buffer = ReplayBuffer::new(Shape { worlds: 1, observations: 1, actions: 1, terms: 0 }, 1, 10, 3, 0.5);
        for (time, reward) in [(0.0, 1.0), (1.0, 2.0), (2.0, 4.0), (3.0, 8.0)] {
            let [terminated, truncated] = [terminated, truncated].map(|ends| vec![ends && time == 3.0]);
            buffer.add(
                &[time],
                &[0.0],
                &[reward],
                &Transitions { terminated, truncated, reached: vec![time + 1.0], ..Transitions::default() },
            );
        }
        let Sample { rewards, discounts, later, .. } = buffer.sample(&Vec::from_iter(0..buffer.count()));
        [rewards, discounts, later].map(values)
    }

    #[test]
    fn three_step_returns_stop_at_a_fall_and_look_beyond_a_time_limit() {
        assert_eq!(remembered(false, false), [[3.0, 6.0], [0.125, 0.125], [3.0, 4.0]]);
        let (rewards, later) = ([3.0, 6.0, 8.0, 8.0], [3.0, 4.0, 4.0, 4.0]);
        assert_eq!(remembered(true, false), [rewards, [0.125, 0.0, 0.0, 0.0], later]);
        assert_eq!(remembered(false, true), [rewards, [0.125, 0.125, 0.25, 0.5], later]);
    }
}
