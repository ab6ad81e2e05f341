use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;
use sinew_model::motion::Motion;
use sinew_model::table::StoWriter;
use sinew_model::{BodySource, file};
use sinew_physics::Anatomy;

use super::{Options, Report, protect_inputs};

#[derive(clap::Args)]
pub struct Analyze {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// A .sto, .mot or CSV table of coordinates
    motion: PathBuf,
    #[arg(long, value_name = "X.sto")]
    out: PathBuf,
}

impl Analyze {
    pub fn run(self, options: &Options) -> Result<Report> {
        protect_inputs(&self.out, [&self.body, &self.motion])?;
        let body = Arc::new(BodySource::open(&self.body)?.1);
        let motion = Motion::open(&body, &self.motion)?;
        let mut anatomy = Anatomy::new(body.clone(), options.instructions()?);

        let mut titles: Vec<_> =
            body.bones.iter().flat_map(|bone| ["x", "y", "z"].map(|axis| format!("{}/{axis}", bone.name))).collect();
        for muscle in &body.muscles {
            titles.push(format!("{}/length", muscle.name));
            titles.extend(
                body.coordinates.iter().map(|coordinate| format!("{}/moment_arm/{}", muscle.name, coordinate.name)),
            );
        }
        let rows = motion.times.len();
        file::save(&self.out, |out| {
            let mut table = StoWriter::new(out, rows, &titles)?;
            for (row, &time) in motion.times.iter().enumerate() {
                anatomy.set_pose(motion.frame(row).coordinates);
                let mut values: Vec<f32> =
                    (0..body.bones.len()).flat_map(|bone| anatomy.origin(bone).to_array()).collect();
                for (length, arms) in (0..body.muscles.len()).map(|muscle| anatomy.muscle(muscle)) {
                    values.push(length);
                    values.extend(arms);
                }
                table.row(time, values)?;
            }
            Ok(())
        })?;
        let text = format!("Wrote {rows} rows of {} columns to {}", titles.len(), self.out.display());
        Ok(Report { text, json: json!({"rows": rows, "columns": titles.len()}) })
    }
}
