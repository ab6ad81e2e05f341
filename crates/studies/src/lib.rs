//! The sources' experiments, repeated, and their reports.

mod chart;
mod creatures;
mod hardware;
mod report;
mod runs;

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};
use sinew_model::{Refusal, Result, file};
use sinew_physics::InstructionSet;

use hardware::Hardware;
use report::Findings;

pub const STUDIES: [Study; 1] = [creatures::STUDY];

#[derive(Clone, Copy)]
pub struct Study {
    pub name: &'static str,
    title: &'static str,
    run: fn(&Plan) -> Result<Findings>,
}

/// How a study is to be run.
pub struct Plan<'a> {
    /// For the report, the results and the brains.
    pub folder: PathBuf,
    /// Under two minutes in all, with one seed.
    pub is_quick: bool,
    /// Wall time for each run, in place of the study's own.
    pub seconds: Option<f64>,
    /// The first.
    pub seed: u64,
    pub instructions: InstructionSet,
    /// Is told what is being done.
    pub tell: &'a dyn Fn(String),
}

impl Plan<'_> {
    fn seeds(&self) -> Vec<u64> {
        (0..if self.is_quick { 1 } else { 3 }).map(|offset| self.seed.wrapping_add(offset)).collect()
    }
}

impl Study {
    /// Writes `report.html`, `results.json` and the brains, and returns the results.
    pub fn run(&self, plan: &Plan) -> Result<Value> {
        std::fs::create_dir_all(&plan.folder)
            .map_err(|error| Refusal(format!("{}: cannot be made a folder: {error}", plan.folder.display())))?;
        let began = Instant::now();
        let findings = (self.run)(plan)?;
        let (wall_seconds, hardware) = (began.elapsed().as_secs_f64(), Hardware::here(plan.instructions));

        let page = report::page(self, plan, &findings, wall_seconds, &hardware);
        let results = json!({
            "study": self.name, "quick": plan.is_quick, "seeds": plan.seeds(), "wall_seconds": wall_seconds,
            "hardware": hardware, "version": env!("CARGO_PKG_VERSION"), "results": findings.results,
        });
        file::save(&plan.folder.join("report.html"), |out| out.write_all(page.as_bytes()))?;
        file::save(&plan.folder.join("results.json"), |out| writeln!(out, "{results:#}"))?;
        Ok(results)
    }
}
