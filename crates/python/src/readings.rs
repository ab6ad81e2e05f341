//! What Python can read from each world, by name.

use std::str::FromStr;

use glam::{Quat, Vec3};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use sinew_env::{Episodes, Imu, ImuReading};
use sinew_model::{Refusal, Result, refuse};
use sinew_physics::{Lanes, Lanes3, TICK};

use crate::error::refused;
use crate::simulator::Simulator;

/// What a reading has one value for each of.
#[derive(Clone, Copy)]
pub enum Part {
    Coordinates,
    Muscles,
    Bones,
    Feet,
    Terms,
    /// There is one, which has no name.
    Whole,
}

/// Adds a list of lanes for each number in the value of one part.
type Reader = fn(&Episodes, usize, &mut Vec<Lanes>);

/// Each has a method of the same name in `python/sinew/_simulation.py`, which gives its units.
const READINGS: &[(&str, Part, Reader)] = &[
    ("coordinates", Part::Coordinates, |all, index, out| out.push(all.worlds().readings().coordinates[index])),
    ("speeds", Part::Coordinates, |all, index, out| out.push(all.worlds().readings().speeds[index])),
    ("excitations", Part::Muscles, |all, index, out| out.push(all.worlds().inputs.excitations[index].clamp(0.0, 1.0))),
    ("activations", Part::Muscles, |all, index, out| out.push(all.worlds().readings().muscles[index].activation)),
    ("muscle_forces", Part::Muscles, |all, index, out| out.push(all.worlds().readings().muscles[index].tension)),
    ("fibre_lengths", Part::Muscles, |all, index, out| out.push(all.worlds().readings().muscles[index].fibre_length)),
    ("ground_forces", Part::Feet, |all, foot, out| {
        out.extend(axes(all.environment().plant.foot_reaction(all.worlds().readings(), foot)));
    }),
    ("positions", Part::Bones, |all, bone, out| {
        out.extend(of_each(all, |world| all.worlds().world_from_bone(world, bone).translation.to_array()));
    }),
    ("orientations", Part::Bones, |all, bone, out| {
        out.extend(of_each(all, |world| {
            Quat::from_mat3a(&all.worlds().world_from_bone(world, bone).matrix3).to_array()
        }));
    }),
    ("reward_terms", Part::Terms, |all, term, out| out.extend(of_each(all, |world| [all.terms(world)[term]]))),
    ("centre_of_mass", Part::Whole, |all, _, out| out.extend(axes(all.worlds().readings().centre_of_mass))),
    ("velocity", Part::Whole, |all, _, out| out.extend(axes(all.worlds().readings().velocity))),
    ("time", Part::Whole, |all, _, out| {
        out.extend(of_each(all, |world| [(f64::from(all.situation().goals.cues[world].tick) * TICK) as f32]));
    }),
];

/// A world that has blown up must not poison a reward that is made from its readings.
fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

fn axes(Lanes3 { x, y, z }: Lanes3) -> [Lanes; 3] {
    [x, y, z]
}

fn of_each<const N: usize>(episodes: &Episodes, value: impl Fn(usize) -> [f32; N]) -> [Lanes; N] {
    let mut lanes = [Lanes::ZERO; N];
    for world in 0..episodes.count() {
        lanes.iter_mut().zip(value(world)).for_each(|(lanes, number)| lanes[world] = number);
    }
    lanes
}

impl Part {
    pub fn names(self, episodes: &Episodes) -> Vec<String> {
        let (environment, body) = (episodes.environment(), episodes.environment().body());
        match self {
            Self::Coordinates => body.coordinates.iter().map(|coordinate| coordinate.name.clone()).collect(),
            Self::Muscles => body.muscles.iter().map(|muscle| muscle.name.clone()).collect(),
            Self::Bones => body.bones.iter().map(|bone| bone.name.clone()).collect(),
            Self::Feet => environment.plant.feet.iter().map(|foot| foot.name.clone()).collect(),
            Self::Terms => environment.task().term_names(),
            Self::Whole => vec![String::new()],
        }
    }

    /// The place of each of these names, or of all.
    pub fn find(self, episodes: &Episodes, wanted: Option<&[String]>) -> PyResult<Vec<usize>> {
        let names = self.names(episodes);
        let place = |name: &String| {
            let missing = || refused(format!("there is no {name:?}; there are {}", names.join(", ")));
            names.iter().position(|known| known == name).ok_or_else(missing)
        };
        wanted.map_or_else(|| Ok((0..names.len()).collect()), |wanted| wanted.iter().map(place).collect())
    }

    pub fn find_one(self, episodes: &Episodes, name: String) -> PyResult<usize> {
        Ok(self.find(episodes, Some(&[name]))?[0])
    }
}

impl FromStr for Part {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "coordinates" => Self::Coordinates,
            "muscles" => Self::Muscles,
            "bones" => Self::Bones,
            "feet" => Self::Feet,
            "reward_terms" => Self::Terms,
            _ => refuse!("a body has no {name}"),
        })
    }
}

/// By world, by part, and by the numbers in one value.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    simulator: &Simulator,
    reading: &str,
    names: Option<Vec<String>>,
) -> PyResult<Bound<'py, PyArray3<f32>>> {
    let &(_, part, reader) = READINGS
        .iter()
        .find(|(name, ..)| *name == reading)
        .ok_or_else(|| refused(format!("there is no reading {reading}")))?;
    let (places, mut lanes, mut values) = (part.find(simulator.first(), names.as_deref())?, Vec::new(), Vec::new());
    for episodes in simulator.env.shards.iter().map(|shard| &shard.episodes) {
        lanes.clear();
        places.iter().for_each(|&place| reader(episodes, place, &mut lanes));
        (0..episodes.count()).for_each(|world| values.extend(lanes.iter().map(|lanes| finite(lanes[world]))));
    }
    // Only feet can be none and yet have more than one number each.
    let width = lanes.len().checked_div(places.len()).unwrap_or(if matches!(part, Part::Feet) { 3 } else { 1 });
    PyArray1::from_vec(py, values).reshape([simulator.env.shape().worlds, places.len(), width])
}

/// For each world in turn: the acceleration, the angular velocity and the orientation, as ten numbers.
#[pyfunction]
pub fn read_imu<'py>(
    py: Python<'py>,
    simulator: &Simulator,
    bone: String,
    at: [f32; 3],
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let imu =
        Imu::new(simulator.plant().body(), Part::Bones.find_one(simulator.first(), bone)?, crate::loads::point(at)?);
    let mut values = Vec::new();
    for (shard, world) in simulator.env.worlds() {
        let ImuReading { acceleration, angular_velocity, world_from_sensor } = shard.read(&imu, world);
        values.extend(
            [acceleration, angular_velocity]
                .iter()
                .flat_map(Vec3::to_array)
                .chain(world_from_sensor.to_array())
                .map(finite),
        );
    }
    Ok(PyArray1::from_vec(py, values))
}
