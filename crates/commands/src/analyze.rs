use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;
use sinew_model::BodySource;
use sinew_model::motion::{Motion, WHOLE, Wanted};
use sinew_model::output::{Kind, Output};
use sinew_model::sto::{Origin, StoWriter, escaped};
use sinew_physics::Anatomy;

use crate::{Context, Report};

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
    pub fn run(self, context: &Context) -> Result<Report> {
        let output = Output::new(&self.out, Kind::SIMULATION, [&self.body, &self.motion])?;
        let body = Arc::new(BodySource::open(&self.body)?.1);
        let motion = Motion::open(&body, &self.motion, Wanted::Poses(WHOLE))?;
        context.tell(&self.motion, &motion.notes);
        let mut anatomy = Anatomy::new(body.clone(), context.instructions);

        let mut titles: Vec<_> = body
            .bones
            .iter()
            .flat_map(|bone| ["x", "y", "z"].map(|axis| format!("{}/{axis}", escaped(&bone.name))))
            .collect();
        for muscle in body.muscles.iter().map(|muscle| escaped(&muscle.name)) {
            titles.push(format!("{muscle}/length"));
            titles.extend(body.coordinates.iter().map(|it| format!("{muscle}/moment_arm/{}", escaped(&it.name))));
        }
        let rows = motion.times.len();
        let kept = context.save(output, |out| {
            let mut table = StoWriter::new(out, Origin::Simulated, rows, &titles)?;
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
        Ok(Report { text, json: json!({"rows": rows, "columns": titles.len(), "notes": motion.notes, "kept": kept}) })
    }
}
