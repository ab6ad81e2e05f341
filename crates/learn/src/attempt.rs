//! Training trials, which are rougher than an evaluation's so that a gait has something in hand.

use std::sync::Arc;

use glam::{FloatExt, Vec3};
use rand::{Rng, RngExt};
use sinew_control::{Entry, Rhythm, SHOVE_INTERVAL, Setting, Task, set_down, start};
use sinew_model::Arena;
use sinew_model::motion::Frame;

/// How much rougher than an evaluation's the starts are, at no hardship and at full hardship.
const ROUGHNESS: [f64; 2] = [1.3, 2.5];
/// The strongest shove at full hardship, over sqrt(g · size).
const SHOVE: f64 = 0.09;
/// How far from their place on a course the starts are, in sizes, so that no gait counts on where its feet land.
const SCATTER: f64 = 0.2;

/// One trial of one gait.
#[derive(Clone)]
pub struct Attempt {
    rhythm: Rhythm,
    conditions: Arc<Conditions>,
}

struct Conditions {
    start: Frame,
    shoves: Vec<Vec3>,
    skipped_bearings: usize,
}

impl Attempt {
    pub fn entry(&self) -> Entry<'_> {
        let Conditions { start, shoves, skipped_bearings } = &*self.conditions;
        Entry { rhythm: &self.rhythm, start, shoves, skipped_bearings: *skipped_bearings }
    }
}

/// Rhythms come in mirrored pairs. A pair shares its conditions, so luck cancels between the two.
/// Other pairs have others, so that a generation meets many. `hardship` is from 0 to 1.
/// On a course all set off from about one `place`, an x and z, so that they face the same stretch.
pub fn attempts(
    setting: &Setting,
    rhythms: impl Iterator<Item = Rhythm>,
    seconds: f64,
    hardship: f64,
    place: (f64, f64),
    random: &mut impl Rng,
) -> Vec<Attempt> {
    // All turn alike, or those with fewer turns would win.
    let skipped_bearings = if setting.task == Task::Steer { 1 + 2 * random.random_range(0..2_u32) as usize } else { 0 };
    let mut draw = || {
        let mut start = start(setting.body(), random.random(), 1, ROUGHNESS[0].lerp(ROUGHNESS[1], hardship));
        if setting.arena != Arena::flat() {
            let mut near = |value: f64| value + SCATTER * setting.scale.size * random.random_range(-1.0..1.0);
            start = set_down(setting.body(), start, &setting.arena, (near(place.0), near(place.1)));
        }
        let mut level = || (SHOVE * hardship * random.random_range(-1.0..1.0)) as f32;
        let shoves = (0..(seconds / setting.scale.time / SHOVE_INTERVAL) as usize)
            .map(|_| Vec3::new(level(), 0.0, level()))
            .collect();
        Arc::new(Conditions { start, shoves, skipped_bearings })
    };
    let mut waiting = None;
    let attempt =
        |rhythm| Attempt { rhythm, conditions: waiting.take().unwrap_or_else(|| Arc::clone(waiting.insert(draw()))) };
    rhythms.map(attempt).collect()
}
