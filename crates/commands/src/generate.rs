use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sinew_model::creature;
use sinew_model::output::{Kind, Output};

use crate::{Context, Report};

#[derive(clap::Args)]
pub struct Generate {
    #[arg(long, value_name = "X.creature.ron")]
    out: PathBuf,
}

impl Generate {
    pub fn run(self, context: &Context) -> Result<Report> {
        let creature = creature::generate(context.seed);
        let kept = context
            .save(Output::new(&self.out, Kind::CREATURE, [])?, |out| out.write_all(creature.to_text().as_bytes()))?;
        let (name, size, bones) = (&creature.name, creature.size(), creature.bones.len());
        let text = format!("Wrote {name}, of {size:.2} m and {bones} bones, to {}", self.out.display());
        Ok(Report { text, json: json!({"name": name, "size": size, "bones": bones, "kept": kept}) })
    }
}
