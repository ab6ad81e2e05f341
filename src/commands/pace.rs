use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Options, Report};

#[derive(clap::Args)]
pub struct Pace {
    /// A .creature.ron file or a starter's name
    body: PathBuf,
}

impl Pace {
    pub fn run(self, options: &Options) -> Result<Report> {
        let (mut lines, mut json) = (Vec::new(), json!({}));
        for (screen, times) in crate::game::frame_times(&self.body, options.instructions()?)? {
            let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
            lines
                .push(format!("{screen}: a median of {median:.2} ms a frame, and {slow:.2} ms at the 95th percentile"));
            json[screen] = json!({"median_ms": median, "p95_ms": slow});
        }
        Ok(Report { text: lines.join("\n"), json })
    }
}
