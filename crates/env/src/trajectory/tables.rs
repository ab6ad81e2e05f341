//! A trajectory as a table, for OpenSim or for a spreadsheet.

use std::io::{self, Write};

use glam::Vec3;
use sinew_model::sto::escaped;
use sinew_physics::Recording;

use super::Trajectory;

impl Trajectory {
    /// Every state and excitation.
    pub fn write_sto(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut recording = Recording::new(out, self.body(), self.moments.len())?;
        self.moments.iter().enumerate().try_for_each(|(tick, moment)| recording.row(self.time(tick), moment.body.row()))
    }

    /// For a spreadsheet: coordinates in degrees and metres, and the forces in tendons and on feet.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (body, mut table) = (self.body(), csv::Writer::from_writer(out));
        let unit = |is_angle| if is_angle { "deg" } else { "m" };
        let coordinates = body.coordinates.iter().map(|it| format!("{} ({})", escaped(&it.name), unit(it.is_angle)));
        let muscles = body.muscles.iter().map(|muscle| format!("{}/force (N)", escaped(&muscle.name)));
        let feet = self
            .feet
            .iter()
            .flat_map(|foot| ["x", "y", "z"].map(|axis| format!("ground_{}/{axis} (N)", escaped(&foot.name))));
        table.write_record(["time (s)".into()].into_iter().chain(coordinates).chain(muscles).chain(feet))?;
        for (tick, moment) in self.moments.iter().enumerate() {
            let values = moment.body.coordinates.iter().zip(&body.coordinates);
            let values = values.map(|(&value, it)| if it.is_angle { value.to_degrees() } else { value });
            let values =
                values.chain(moment.body.tensions.iter().copied()).chain(moment.ground.iter().flat_map(Vec3::to_array));
            table
                .write_record([format!("{:.4}", self.time(tick))].into_iter().chain(values.map(|it| it.to_string())))?;
        }
        table.flush()
    }
}
