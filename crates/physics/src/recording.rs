//! One world's motion as a table, under OpenSim 4's column names.

use std::io::{self, Write};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_model::Body;
use sinew_model::sto::{Origin, StoWriter, escaped};

use crate::{Readings, Worlds};

pub struct Recording<'a>(StoWriter<'a>);

/// One world at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    pub coordinates: Vec<f32>,
    pub speeds: Vec<f32>,
    pub activations: Vec<f32>,
    pub fibre_lengths: Vec<f32>,
    /// In each tendon, over the last step.
    pub tensions: Vec<f32>,
    pub centre_of_mass: Vec3,
    /// Those that hold from then on.
    pub excitations: Vec<f32>,
}

impl BodyState {
    pub fn of(worlds: &Worlds, world: usize) -> Self {
        let Readings { coordinates, speeds, muscles, centre_of_mass, .. } = worlds.readings();
        Self {
            coordinates: coordinates.iter().map(|value| value[world]).collect(),
            speeds: speeds.iter().map(|speed| speed[world]).collect(),
            activations: muscles.iter().map(|muscle| muscle.activation[world]).collect(),
            fibre_lengths: muscles.iter().map(|muscle| muscle.fibre_length[world]).collect(),
            tensions: muscles.iter().map(|muscle| muscle.tension[world]).collect(),
            centre_of_mass: centre_of_mass.lane(world),
            excitations: worlds.inputs.excitations.iter().map(|wanted| wanted.clamp(0.0, 1.0)[world]).collect(),
        }
    }

    /// In the order of a [`Recording`]'s columns.
    pub fn row(&self) -> Vec<f32> {
        let pairs = self.coordinates.iter().zip(&self.speeds).chain(self.activations.iter().zip(&self.fibre_lengths));
        let states = pairs.flat_map(|(&first, &second)| [first, second]);
        states.chain(self.centre_of_mass.to_array()).chain(self.excitations.iter().copied()).collect()
    }
}

impl<'a> Recording<'a> {
    pub fn new(out: &'a mut dyn Write, body: &Body, rows: usize) -> io::Result<Self> {
        let coordinates = (0..body.coordinates.len())
            .flat_map(|index| ["value", "speed"].map(|part| format!("{}/{part}", body.coordinate_path(index))));
        let names = || body.muscles.iter().map(|muscle| escaped(&muscle.name));
        let muscles =
            names().flat_map(|name| ["activation", "fiber_length"].map(|part| format!("/forceset/{name}/{part}")));
        let centre = ["x", "y", "z"].map(|axis| format!("com/{axis}"));
        let excitations = names().map(|name| format!("{name}/excitation"));
        let titles: Vec<_> = coordinates.chain(muscles).chain(centre).chain(excitations).collect();
        StoWriter::new(out, Origin::Simulated, rows, &titles).map(Self)
    }

    /// Where a coordinate is in a row.
    pub(crate) fn column_of(coordinate: usize) -> usize {
        2 * coordinate
    }

    pub fn row(&mut self, time: f64, values: Vec<f32>) -> io::Result<()> {
        self.0.row(time, values)
    }
}
