//! The arenas that come with the program.

use glam::dvec3;

use super::{Arena, Gate, Prop, PropShape, Terrain};

pub const BUILT_IN: [&str; 9] =
    ["flat", "sprint", "stairs", "ramp", "hills", "crates", "slalom", "lab-stairs", "lab-ramp"];
/// Those that are made for racing creatures of about a metre.
pub const COURSES: [&str; 6] = ["sprint", "ramp", "hills", "stairs", "crates", "slalom"];
/// From the middle of the terrain to its side.
const HALF_WIDTH: f64 = 10.0;

impl Arena {
    pub fn built_in(name: &str) -> Option<Self> {
        let course = |terrain, checkpoints: &[f64], finish| Self {
            name: name.into(),
            terrain,
            gates: checkpoints.iter().map(|&x| Gate { at: (x, 0.0), width: 14.0 }).collect(),
            finish: Some(finish),
            ..Self::flat()
        };
        Some(match name {
            "flat" => Self::flat(),
            "sprint" => course(vec![], &[10.0, 20.0], 30.0),
            "stairs" => course(stairs(5.0, 17, 0.06, 0.8, 40.0), &[4.0, 9.4, 14.2], 22.0),
            "ramp" => course(ramp(5.0, 11.0, 1.1, 40.0), &[4.0, 12.0], 20.0),
            "hills" => {
                let hills = Terrain::hills([dvec3(4.0, 0.0, -HALF_WIDTH), dvec3(28.0, 0.4, HALF_WIDTH)], 4);
                course(vec![hills], &[7.0, 13.0, 19.0, 25.0], 30.0)
            }
            "crates" => Self { props: crates(), ..course(vec![], &[9.0, 16.0], 25.0) },
            "slalom" => {
                let gates = [(7.0, 1.5), (14.0, -1.5), (21.0, 1.5), (28.0, -1.5)].map(|at| Gate { at, width: 2.4 });
                Self { gates: gates.into(), ..course(vec![], &[], 32.0) }
            }
            "lab-stairs" => course(stairs(0.25, 3, 0.2, 0.25, 6.0), &[], 1.5),
            "lab-ramp" => course(ramp(0.0, 3.25, 0.45, 9.0), &[], 4.0),
            _ => return None,
        })
    }
}

fn block([from, to]: [f64; 2], top: f64) -> Terrain {
    Terrain::Box { from: dvec3(from, 0.0, -HALF_WIDTH), to: dvec3(to, top, HALF_WIDTH) }
}

fn ramp(foot: f64, crest: f64, top: f64, end: f64) -> Vec<Terrain> {
    let slope = Terrain::Slope { from: dvec3(foot, 0.0, -HALF_WIDTH), to: dvec3(crest, top, HALF_WIDTH) };
    vec![slope, block([crest, end], top)]
}

fn stairs(first: f64, steps: u32, riser: f64, tread: f64, end: f64) -> Vec<Terrain> {
    let edge = |step: u32| if step == steps { end } else { first + tread * f64::from(step) };
    (0..steps).map(|step| block([edge(step), edge(step + 1)], riser * f64::from(step + 1))).collect()
}

/// Three staggered rows, so that no straight line is clear: crates, balls, and crates two high.
fn crates() -> Vec<Prop> {
    let row = |shape, x, shift: f64, size, mass| {
        (-3..=3).map(move |place| Prop { shape, at: (x, 1.5 * f64::from(place) + shift), size, mass })
    };
    let (first, balls) = (row(PropShape::Crate, 6.0, 0.25, 0.4, 1.0), row(PropShape::Ball, 12.5, -0.25, 0.5, 0.5));
    let towers =
        row(PropShape::Crate, 19.0, 0.75, 0.4, 1.0).flat_map(|prop| [prop, Prop { size: 0.3, mass: 0.5, ..prop }]);
    first.chain(balls).chain(towers).collect()
}
