//! Where each entrant stands at the start.

use rand::seq::SliceRandom;
use sinew_model::{Arena, random_stream};

use crate::{Entrant, Rules};

/// Between two racers, and of the whole line, in metres.
const GAP: f64 = 0.3;
const LINE_WIDTH: f64 = 10.0;

/// The x and z of each centre of mass. They stand side by side in an order drawn from the seed, and closer if the line
/// is full. One that has a shorter way to the first gate stands back by as much, so all are equally far from the finish.
pub fn places(entrants: &[Entrant], rules: &Rules, arena: &Arena) -> Vec<(f64, f64)> {
    let mut order: Vec<usize> = (0..entrants.len()).filter(|_| !rules.has_lanes).collect();
    order.shuffle(&mut random_stream(rules.seed, 0));
    let room = |index: &usize| {
        let [low, high] = entrants[*index].body.rest_pose().bounds();
        high.z - low.z + GAP
    };
    let width = order.iter().map(room).sum::<f64>();
    let (squeeze, mut edge, mut lanes) =
        ((LINE_WIDTH / width).min(1.0), -width / 2.0, vec![arena.start.1; entrants.len()]);
    for index in &order {
        lanes[*index] += squeeze * (edge + room(index) / 2.0);
        edge += room(index);
    }

    let Some(gate) = arena.gates.first() else { return lanes.into_iter().map(|z| (arena.start.0, z)).collect() };
    let beside = |z: f64| ((z - gate.at.1).abs() - gate.width / 2.0).max(0.0);
    let (ahead, widest) = (gate.at.0 - arena.start.0, lanes.iter().map(|&z| beside(z)).fold(0.0, f64::max));
    lanes
        .into_iter()
        .map(|z| (gate.at.0 - (ahead * ahead + widest * widest - beside(z) * beside(z)).sqrt(), z))
        .collect()
}
