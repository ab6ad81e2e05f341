//! Training trials, which are rougher than an evaluation's so that a gait has something in hand.

use std::sync::Arc;

use glam::{FloatExt, Vec3};
use rand::{Rng, RngExt};
use sinew_control::{Conditions, Controller, Entry, Setting, Task, random_shove, set_down, shove_count};

/// How much rougher than an evaluation's the starts are, at no hardship and at full hardship.
const ROUGHNESS: [f64; 2] = [1.3, 2.5];
/// The strongest shove at full hardship, over sqrt(g · size).
const SHOVE: f64 = 0.09;
/// Where the task has shoves of its own, training goes this far beyond them.
const SHOVE_MARGIN: f64 = 1.2;
/// How far from their place on a course the starts are, in sizes, so that no gait counts on where its feet land.
const SCATTER: f64 = 0.2;

/// One trial of one gait.
#[derive(Clone)]
pub struct Attempt {
    controller: Controller,
    conditions: Arc<Conditions>,
}

impl Attempt {
    pub fn new(controller: Controller, conditions: Arc<Conditions>) -> Self {
        Self { controller, conditions }
    }

    pub fn entry(&self) -> Entry<'_> {
        Entry { controller: &self.controller, conditions: &self.conditions }
    }
}

/// `hardship` is from 0 to 1. In an arena the trial sets off from near `place`, an x and z, and with a
/// reference from its `first_row`.
pub fn rough_conditions(
    setting: &Setting,
    seconds: f64,
    hardship: f64,
    place: (f64, f64),
    first_row: usize,
    random: &mut impl Rng,
) -> Conditions {
    let mut start = setting.stray_start(first_row, random.random(), 1, ROUGHNESS[0].lerp(ROUGHNESS[1], hardship));
    if setting.sets_down() {
        let mut near = |value: f64| value + SCATTER * setting.scale.size * random.random_range(-1.0..1.0);
        start = set_down(setting.body(), start, &setting.arena, (near(place.0), near(place.1)));
    }
    let shove = |_| {
        if setting.terms.shoves > 0.0 {
            return random_shove(SHOVE_MARGIN * setting.terms.shoves * hardship, random);
        }
        let mut level = || (SHOVE * hardship * random.random_range(-1.0..1.0)) as f32;
        Vec3::new(level(), 0.0, level())
    };
    let (shoves, calm) = ((0..shove_count(seconds, &setting.scale)).map(shove).collect(), Conditions::calm(start));
    Conditions { shoves, first_row, field: setting.terms.target.map_or(calm.field, |goal| goal.field(random)), ..calm }
}

/// Controllers come in mirrored pairs. A pair shares its conditions, so luck cancels between the two.
/// Other pairs have others, so that a generation meets many.
pub fn attempts(
    setting: &Setting,
    controllers: impl Iterator<Item = Controller>,
    seconds: f64,
    hardship: f64,
    place: (f64, f64),
    random: &mut impl Rng,
) -> Vec<Attempt> {
    // All turn alike, or those with fewer turns would win.
    let skipped_bearings = if setting.task == Task::Steer { 1 + 2 * random.random_range(0..2_u32) as usize } else { 0 };
    let mut draw =
        || Arc::new(Conditions { skipped_bearings, ..rough_conditions(setting, seconds, hardship, place, 0, random) });
    let mut waiting = None;
    let attempt = |controller| Attempt {
        controller,
        conditions: waiting.take().unwrap_or_else(|| Arc::clone(waiting.insert(draw()))),
    };
    controllers.map(attempt).collect()
}
