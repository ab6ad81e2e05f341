//! Prioritised replay of overlapping segments, as in R2D2 (Kapturowski et al. 2019).

use std::ops::Range;

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};

/// A segment's priority is this share of its largest error, and the rest of its mean error.
const ETA: f32 = 0.9;
/// The exponent of the priorities, and of the weights that make up for them, rises from and to these.
const EXPONENTS: [f32; 2] = [0.1, 0.9];
const RISING_UPDATES: f32 = 3000.0;

struct Segment {
    /// Of one world's transitions in the [`ReplayBuffer`](super::replay_buffer::ReplayBuffer), in order.
    places: Vec<usize>,
    priority: f32,
}

pub struct Segments {
    length: usize,
    /// For each world: its latest places, and how many of those are in no segment yet.
    open: Vec<(Vec<usize>, usize)>,
    all: Vec<Segment>,
}

/// The segments that were drawn, and all their places, each with its weight.
pub struct Draw {
    segments: Vec<usize>,
    pub places: Vec<usize>,
    pub weights: Vec<f32>,
}

impl Segments {
    pub fn new(worlds: usize, length: usize) -> Self {
        Self { length, open: vec![(Vec::new(), 0); worlds], all: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// A new segment has the highest priority, so that it is soon looked at.
    pub fn add(&mut self, completed: Vec<Range<usize>>, is_last: impl Fn(usize) -> bool, oldest: usize) {
        let priority = self.all.iter().map(|it| it.priority).reduce(f32::max).unwrap_or(1.0);
        for (world, ((places, fresh), completed)) in self.open.iter_mut().zip(completed).enumerate() {
            for place in completed {
                places.push(place);
                *fresh += 1;
                if places.len() == self.length {
                    self.all.push(Segment { places: places.clone(), priority });
                    (*places, *fresh) = (places.split_off(self.length.div_ceil(2)), 0);
                }
            }
            if is_last(world) {
                let last = Segment { places: std::mem::take(places), priority };
                self.all.extend((std::mem::take(fresh) > 0).then_some(last));
            }
        }
        self.all.retain(|segment| segment.places[0] >= oldest);
    }

    /// About `batch` transitions, after so many updates.
    pub fn draw(&self, batch: usize, updates: usize, random: &mut impl Rng) -> Draw {
        let exponent = EXPONENTS[0] + (EXPONENTS[1] - EXPONENTS[0]) * (updates as f32 / RISING_UPDATES).min(1.0);
        let chance = |segment: &Segment| segment.priority.powf(exponent);
        let wheel = WeightedIndex::new(self.all.iter().map(chance)).expect("priorities are positive and finite");
        let segments: Vec<_> = (0..batch.div_ceil(self.length)).map(|_| random.sample(&wheel)).collect();
        let drawn = || segments.iter().map(|&index| &self.all[index]);
        let least = drawn().map(chance).fold(f32::MAX, f32::min);
        let weighted =
            drawn().flat_map(|it| it.places.iter().map(move |&place| (place, (least / chance(it)).powf(exponent))));
        let (places, weights) = weighted.unzip();
        Draw { segments, places, weights }
    }

    /// With the size of each place's temporal-difference error.
    pub fn reprioritise(&mut self, draw: &Draw, mut errors: &[f32]) {
        for &index in &draw.segments {
            let (segment, own);
            segment = &mut self.all[index];
            (own, errors) = errors.split_at(segment.places.len());
            let (largest, mean) = (own.iter().copied().fold(0.0, f32::max), own.iter().sum::<f32>() / own.len() as f32);
            let priority = ETA * largest + (1.0 - ETA) * mean;
            segment.priority = if priority.is_finite() { priority.clamp(1e-6, 1e6) } else { 1.0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One world, with episodes of 7 and then 6 steps.
    fn two_trials() -> Segments {
        let mut segments = Segments::new(1, 4);
        for place in 0..13 {
            segments.add(Vec::from_iter(std::iter::once(place..place + 1)), |_| [6, 12].contains(&place), 0);
        }
        segments
    }

    #[test]
    fn segments_overlap_by_half_and_never_cross_the_end_of_a_trial() {
        let places: Vec<_> = two_trials().all.into_iter().map(|segment| segment.places).collect();
        assert_eq!(places, [&[0, 1, 2, 3][..], &[2, 3, 4, 5], &[4, 5, 6], &[7, 8, 9, 10], &[9, 10, 11, 12]]);
    }

    #[test]
    fn sampling_follows_the_priorities_and_the_weights_make_up_for_it() {
        let mut segments = two_trials();
        segments.reprioritise(&Draw { segments: vec![0], places: vec![], weights: vec![] }, &[10.0, 0.0, 0.0, 30.0]);
        let odds = (0.9 * 30.0 + 0.1 * 10.0_f32).powf(0.9);
        let draw = segments.draw(80_000, 3000, &mut sinew_model::random_stream(1, 0));
        let share = draw.segments.iter().filter(|&&index| index == 0).count() as f32 / 20_000.0;
        assert!((share - odds / (odds + 4.0)).abs() < 0.01, "{share}");
        let weight = draw.weights[draw.places.iter().position(|&place| place == 0).unwrap()];
        assert!((weight - odds.powf(-0.9)).abs() < 1e-5);
    }
}
