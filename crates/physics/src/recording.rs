//! One world's motion as a table, under OpenSim 4's column names.

use std::io::{self, Write};

use sinew_model::Body;
use sinew_model::sto::{Origin, StoWriter, escaped};

use crate::Worlds;

pub struct Recording<'a>(StoWriter<'a>);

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

    /// A world's state, and the excitations that hold from then on.
    pub fn values(worlds: &Worlds, world: usize) -> Vec<f32> {
        let readings = worlds.readings();
        let coordinates =
            readings.coordinates.iter().zip(&readings.speeds).flat_map(|(value, speed)| [value[world], speed[world]]);
        let muscles = readings.muscles.iter().flat_map(|muscle| [muscle.activation[world], muscle.fibre_length[world]]);
        let excitations = worlds.inputs.excitations.iter().map(|wanted| wanted.clamp(0.0, 1.0)[world]);
        coordinates.chain(muscles).chain(readings.centre_of_mass.lane(world).to_array()).chain(excitations).collect()
    }

    /// Where a coordinate is among those values.
    pub(crate) fn column_of(coordinate: usize) -> usize {
        2 * coordinate
    }

    pub fn row(&mut self, time: f64, values: Vec<f32>) -> io::Result<()> {
        self.0.row(time, values)
    }
}
