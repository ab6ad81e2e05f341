use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use sinew_commands::{Context, Report};

const LIBRARY: u64 = 1000;

#[derive(clap::Args)]
pub struct Pace {
    /// A .creature.ron file or a starter's name
    body: PathBuf,
}

impl Pace {
    pub fn run(self, context: &Context) -> Result<Report> {
        let opening = crate::game::opening_time(LIBRARY, context.instructions)?;
        let mut lines = vec![format!("A library of {LIBRARY} creatures opens in {opening:.0} ms")];
        let mut json = json!({"library_ms": opening});
        for (screen, times) in crate::game::frame_times(&self.body, context.instructions)? {
            let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
            lines
                .push(format!("{screen}: a median of {median:.2} ms a frame, and {slow:.2} ms at the 95th percentile"));
            json[screen] = json!({"median_ms": median, "p95_ms": slow});
        }
        Ok(Report { text: lines.join("\n"), json })
    }
}
