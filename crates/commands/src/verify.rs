use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sinew_race::Replay;

use crate::{Context, Failed, Report, race};

#[derive(clap::Args)]
pub struct Verify {
    #[arg(value_name = "X.replay")]
    replay: PathBuf,
}

impl Verify {
    pub fn run(self, context: &Context) -> Result<Report> {
        let instructions = context.instructions;
        let failed =
            |refusal: sinew_model::Refusal| Failed { json: json!({"verified": false, "reason": refusal.0}), refusal };
        let replay = Replay::open(&self.replay).map_err(failed)?;
        replay.verify(instructions).map_err(|refusal| failed(refusal.within(self.replay.display())))?;
        let mut report = race::results(&replay);
        report.text += "\nVerified: run again, the race gives these very poses and results";
        report.json["verified"] = true.into();
        Ok(report)
    }
}
