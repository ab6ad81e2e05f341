//! The model in the therapist's place: a ring buffer of the patient's samples, and a prediction from each new one.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use sinew_model::signal::bracket;
use sinew_model::signal::{mean, quantile};
use sinew_model::{Result, refuse, require};
use sinew_physics::InstructionSet;

use crate::{Assistance, INTERVAL, Sample, Therapist, WINDOW};

/// After a longer pause, in seconds, what came before says nothing of the walk.
const STALE: f64 = 0.11;
/// Room for Unix time. Much later, an `f64` cannot tell one sample's time from the next.
const LATEST: f64 = 1e10;
/// No joint has a larger angle or speed.
const LIMITS: [f32; 2] = [std::f32::consts::TAU, 100.0];

pub struct Relay {
    therapist: Arc<Therapist>,
    instructions: InstructionSet,
    /// Each with its time. It reaches back just over a window.
    ring: VecDeque<(f64, Sample)>,
}

impl Relay {
    pub fn new(therapist: Arc<Therapist>, instructions: InstructionSet) -> Self {
        Self { therapist, instructions, ring: VecDeque::new() }
    }

    /// The mean and the 99th percentile of the milliseconds that a sample takes, over so many of a made-up sway.
    pub fn latency(mut self, samples: usize) -> [f64; 2] {
        let timed = |step: usize| {
            let (began, time) = (Instant::now(), step as f64 * INTERVAL);
            let sample = std::array::from_fn(|it| 0.4 * (6.0 * time as f32 + it as f32).sin());
            std::hint::black_box(self.take(time, sample, &Assistance::default()))
                .ok()?
                .map(|_| 1e3 * began.elapsed().as_secs_f64())
        };
        let times: Vec<_> = (0..WINDOW + samples).filter_map(timed).collect();
        [mean(times.iter().copied()), quantile(times.into_iter(), 0.99).unwrap_or(0.0)]
    }

    /// Samples may come at any rate. Returns where to lead the joints, once it has a window of them.
    pub fn take(&mut self, time: f64, sample: Sample, assistance: &Assistance) -> Result<Option<Sample>> {
        let is_sound = sample.iter().enumerate().all(|(at, value)| value.abs() <= LIMITS[at / 4]);
        require!(is_sound, "a number is not finite, or is beyond what a joint can do in rad and rad/s");
        require!(time.abs() < LATEST, "the time must be in seconds, and under {LATEST}");
        let pause = self.ring.back().map_or(INTERVAL, |(last, _)| time - last);
        require!(
            !(-STALE..INTERVAL / 100.0).contains(&pause),
            "the sample is stale: its time is not after the last one's"
        );
        self.ring.push_back((time, sample));
        if pause.abs() > STALE {
            self.ring.drain(..self.ring.len() - 1);
            refuse!("the time jumped by {pause:.3} s, so the buffer is stale and fills again");
        }
        let first = time - (WINDOW - 1) as f64 * INTERVAL;
        while self.ring.get(1).is_some_and(|(time, _)| *time <= first) {
            self.ring.pop_front();
        }
        if self.ring[0].0 > first + INTERVAL / 2.0 {
            return Ok(None);
        }
        let ring = &*self.ring.make_contiguous();
        let at = |step: usize| {
            let (places, share) = bracket(ring, |sample| sample.0, first + step as f64 * INTERVAL);
            let [a, b] = places.map(|place| ring[place].1);
            std::array::from_fn(|it| a[it] + (b[it] - a[it]) * share as f32)
        };
        let window: Vec<_> = (0..WINDOW).map(at).collect();
        Ok(Some(assistance.within_range(self.therapist.predict(&window, assistance.lookahead(), self.instructions))))
    }
}
