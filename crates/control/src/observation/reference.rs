//! For following a reference: the errors now, what balance depends on, how the reference is about to change, and the
//! time. Errors are small, and are enlarged to be seen beside the rest.

use std::f32::consts::TAU;

use sinew_model::{Result, refuse};
use sinew_physics::{Lanes, scatter};

use super::{parts, vectors};
use crate::{Plant, Situation};

/// The ticks ahead at which the pose is shown.
const GLIMPSES: [u32; 2] = [12, 35];
/// The periods, in ticks, of the waves that tell the time.
const WAVES: [f32; 2] = [600.0, 170.0];

pub fn names(plant: &Plant) -> Result<Vec<String>> {
    let Some(tracking) = &plant.tracking else { refuse!("need a task with a reference") };
    let pose = |whole: &str| {
        let angles = tracking.angles().map(|angle| format!("{whole}/{}", plant.body().coordinates[angle].name));
        vectors(whole, "pelvis").into_iter().chain(angles).collect::<Vec<_>>()
    };
    let mut names = [
        pose("error"),
        vectors("error", "foot_r foot_l"),
        vectors("stance", "foot_r foot_l"),
        vectors("error", "velocity"),
    ]
    .concat();
    names.extend(GLIMPSES.into_iter().flat_map(|ticks| pose(&format!("change_in_{ticks}_ticks"))));
    names.extend(parts("time", "slow_sin slow_cos fast_sin fast_cos share"));
    Ok(names)
}

pub fn observe(situation: &Situation, seen: &mut Vec<Lanes>) {
    let Some(tracking) = &situation.plant.tracking else { return };
    let (readings, first) = (situation.readings(), seen.len());
    for (world, &cue) in situation.goals.cues.iter().enumerate() {
        let (now, centre) = (tracking.row(cue.tick), readings.centre_of_mass.lane(world));
        let mut values = Vec::from((4.0 * (tracking.offset(cue.tick, readings, world) - cue.shift)).to_array());
        values.extend(tracking.angles().map(|angle| 2.0 * (readings.coordinates[angle][world] - now[angle])));

        let missteps = tracking.missteps(cue, readings, world).map(|misstep| 6.0 * misstep);
        let stance = tracking.feet.map(|link| 4.0 * (readings.links[link].position.lane(world) - centre));
        let slip = 2.0 * tracking.pelvis(|slide| readings.speeds[slide][world] - tracking.speeds(cue.tick)[slide]);
        values.extend(missteps.into_iter().chain(stance).chain([slip]).flat_map(|vector| vector.to_array()));

        for then in GLIMPSES.map(|ticks| tracking.row(cue.tick + ticks)) {
            let change = |coordinate: usize| 2.0 * (then[coordinate] - now[coordinate]);
            values.extend((2.0 * tracking.pelvis(change)).to_array());
            values.extend(tracking.angles().map(change));
        }
        let time = tracking.place_of(cue.tick) as f32;
        values.extend(WAVES.into_iter().flat_map(|period| <[f32; 2]>::from(libm::sincosf(TAU * time / period))));
        values.push(time / tracking.len() as f32);
        scatter(seen, first, world, values);
    }
}
