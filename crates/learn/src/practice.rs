//! Episodes for practice, which are rougher than an evaluation's so that a gait has something in hand.

use std::sync::Arc;

use glam::{FloatExt, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::Controller;
use sinew_env::{Conditions, Environment, Scenario, Trial, random_shove, set_down, shove_count};

/// How much rougher than an evaluation's the starts are, at no hardship and at full hardship.
const ROUGHNESS: [f64; 2] = [1.3, 2.5];
/// The strongest shove at full hardship, over sqrt(g · size).
const SHOVE: f64 = 0.09;
/// Where the task has shoves of its own, training goes this far beyond them.
const SHOVE_MARGIN: f64 = 1.2;
/// How far from their place on a course the starts are, in sizes, so that no gait counts on where its feet land.
const SCATTER: f64 = 0.2;

/// `hardship` is from 0 to 1. In an arena the episode sets off from near `place`, an x and z.
pub fn rough_conditions(
    environment: &Environment,
    seconds: f64,
    hardship: f64,
    place: (f64, f64),
    first_tick: u32,
    random: &mut Pcg64Mcg,
) -> Conditions {
    let (Scenario { body, task, arena, shoves, .. }, scale) = (&*environment.scenario, &environment.plant.scale);
    let mut start = environment.stray_start(first_tick, random.random(), 1, ROUGHNESS[0].lerp(ROUGHNESS[1], hardship));
    if environment.sets_down() {
        let mut near = |value: f64| value + SCATTER * scale.size * random.random_range(-1.0..1.0);
        start = set_down(body, start, arena, (near(place.0), near(place.1)));
    }
    let shove = |_| {
        if *shoves > 0.0 {
            return random_shove(SHOVE_MARGIN * shoves * hardship, random);
        }
        let mut level = || (SHOVE * hardship * random.random_range(-1.0..1.0)) as f32;
        Vec3::new(level(), 0.0, level())
    };
    let shoves = (0..shove_count(seconds, scale)).map(shove).collect();
    let mut conditions = Conditions { shoves, first_tick, ..Conditions::calm(start) };
    task.vary(&mut conditions, random);
    conditions
}

/// Controllers come in mirrored pairs. A pair shares its conditions, so luck cancels between the two.
/// Other pairs have others, so that a generation meets many.
pub fn paired_trials(
    environment: &Environment,
    controllers: Vec<Arc<Controller>>,
    seconds: f64,
    hardship: f64,
    place: (f64, f64),
    random: &mut Pcg64Mcg,
) -> Vec<Trial> {
    // All meet one variant, or those with the easier would win.
    let (variant, mut trials) = (environment.task().draw_variant(random), Vec::new());
    for pair in controllers.chunks(2) {
        let conditions =
            Arc::new(Conditions { variant, ..rough_conditions(environment, seconds, hardship, place, 0, random) });
        trials.extend(
            pair.iter().map(|controller| Trial { controller: controller.clone(), conditions: conditions.clone() }),
        );
    }
    trials
}
