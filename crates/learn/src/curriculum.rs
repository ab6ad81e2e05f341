//! How a course is practised. An episode is far shorter than the course, so each generation takes one stretch of it.
//! A step that no first gait can climb teaches nothing, so the terrain starts low, and grows as the gaits cope.

use std::sync::Arc;

use glam::FloatExt;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sinew_env::{Environment, Outcome, aim};

/// How far before a difficulty an episode starts, in sizes.
const RUN_UP: std::ops::Range<f64> = 1.0..6.0;
/// How often a generation goes where the last test went wrong, if it did.
const TROUBLE_SHARE: f64 = 0.4;
/// A body of this size, in metres, meets the whole terrain at once. A smaller one starts with its share of it.
const FULL_SIZE: f64 = 1.5;
/// The speed, over sqrt(g · size), at which the better gaits of a generation are coping.
const COPING_SPEED: f64 = 0.25;
/// What a generation adds to the terrain's height if it copes, and if it does not.
const GROWTH: [f64; 2] = [0.01, 0.001];

#[derive(Clone)]
pub struct Curriculum {
    /// The share of the terrain's real height.
    height: f64,
    /// How far the starts of the last test got, of those that failed.
    trouble: Vec<f64>,
}

impl Curriculum {
    pub fn new(environment: &Environment) -> Self {
        let has_terrain = environment.scenario.is_course() && !environment.arena().terrain.is_empty();
        Self { height: if has_terrain { environment.plant.scale.size / FULL_SIZE } else { 1.0 }, trouble: Vec::new() }
    }

    /// For a gait that has met the real thing already.
    pub fn grow_up(&mut self) {
        self.height = 1.0;
    }

    pub fn is_real(&self) -> bool {
        self.height >= 1.0
    }

    pub fn environment(&self, real: &Arc<Environment>) -> Arc<Environment> {
        if self.is_real() {
            return real.clone();
        }
        real.with_terrain(real.arena().terrain.iter().map(|piece| piece.lowered(self.height)).collect())
    }

    /// After a generation whose episodes were allowed `seconds`.
    pub fn note_generation(&mut self, environment: &Environment, outcomes: &[Outcome], seconds: f64) {
        let coping =
            outcomes.iter().filter(|outcome| outcome.score > COPING_SPEED * environment.plant.scale.speed * seconds);
        self.height += GROWTH[usize::from(4 * coping.count() < outcomes.len())];
    }

    pub fn note_test(&mut self, outcomes: &[Outcome]) {
        self.trouble = outcomes.iter().filter(|outcome| !outcome.success).map(|outcome| outcome.distance).collect();
    }

    /// Just short of the first terrain, so that screening finds gaits that can get onto it.
    pub fn first_place(environment: &Environment) -> (f64, f64) {
        let (arena, run_up) = (environment.arena(), 2.0 * environment.plant.scale.size);
        let feet = arena.terrain.iter().map(|piece| piece.bounds()[0].x).filter(|_| environment.scenario.is_course());
        let first = feet.filter(|&x| (arena.start.0..arena.finish.unwrap_or(0.0)).contains(&x)).reduce(f64::min);
        first.map_or(arena.start, |x| on_the_line(environment, x - run_up))
    }

    pub fn random_place(&self, environment: &Environment, random: &mut impl Rng) -> (f64, f64) {
        let (start, Some(finish)) = (environment.arena().start, environment.task().finish(environment.arena())) else {
            return environment.arena().start;
        };
        let x = match self.trouble.choose(random).filter(|_| random.random_bool(TROUBLE_SHARE)) {
            Some(distance) => {
                (start.0 + distance).min(finish) - random.random_range(RUN_UP) * environment.plant.scale.size
            }
            None => start.0.lerp(finish, random.random_range(-0.05..0.7)),
        };
        on_the_line(environment, x)
    }
}

/// The x and z at which a racer that keeps to its route passes an x.
fn on_the_line(environment: &Environment, x: f64) -> (f64, f64) {
    let (arena, x) = (environment.arena(), x.max(environment.arena().start.0));
    let next = arena.gates.partition_point(|gate| gate.at.0 < x);
    let lane = arena.gates[..next].iter().fold(arena.start.1, |lane, gate| aim(gate, lane));
    let last = next.checked_sub(1).map_or(arena.start.0, |last| arena.gates[last].at.0);
    (x, arena.gates.get(next).map_or(lane, |gate| lane.lerp(aim(gate, lane), (x - last) / (gate.at.0 - last))))
}
