//! One world's motion as a table, under OpenSim 4's column names.

use std::io::{self, Write};

use sinew_model::Body;
use sinew_model::table::StoWriter;

use crate::Worlds;

pub struct Recording<'a>(StoWriter<'a>);

impl<'a> Recording<'a> {
    pub fn new(out: &'a mut dyn Write, body: &Body, rows: usize) -> io::Result<Self> {
        let coordinates = (0..body.coordinates.len())
            .flat_map(|index| ["value", "speed"].map(|part| format!("{}/{part}", body.coordinate_path(index))));
        let muscles = body
            .muscles
            .iter()
            .flat_map(|muscle| ["activation", "fiber_length"].map(|part| format!("/forceset/{}/{part}", muscle.name)));
        let centre = ["x", "y", "z"].map(|axis| format!("com/{axis}"));
        let excitations = body.muscles.iter().map(|muscle| format!("{}/excitation", muscle.name));
        StoWriter::new(out, rows, &coordinates.chain(muscles).chain(centre).chain(excitations).collect::<Vec<_>>())
            .map(Self)
    }

    /// The state at `time`, and the excitations that hold from then on.
    pub fn row(&mut self, time: f64, worlds: &Worlds, world: usize) -> io::Result<()> {
        let readings = worlds.readings();
        let coordinates =
            readings.coordinates.iter().zip(&readings.speeds).flat_map(|(value, speed)| [value[world], speed[world]]);
        let muscles = readings.muscles.iter().flat_map(|muscle| [muscle.activation[world], muscle.fibre_length[world]]);
        let excitations = worlds.inputs.excitations.iter().map(|wanted| wanted.clamp(0.0, 1.0)[world]);
        self.0.row(
            time,
            coordinates.chain(muscles).chain(readings.centre_of_mass.lane(world).to_array()).chain(excitations),
        )
    }
}
