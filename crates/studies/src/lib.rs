//! The sources' experiments, repeated, and their reports.

mod chart;
mod climbing;
mod creatures;
mod gait;
mod hardware;
mod imu;
mod nursery;
pub mod plots;
mod report;
mod runs;
mod therapist;

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};
use sinew_control::Sensor;
use sinew_model::{Refusal, Result, file};
use sinew_physics::InstructionSet;

pub use chart::Chart;
use hardware::Hardware;
use report::Findings;

pub const STUDIES: [Study; 7] =
    [creatures::STUDY, gait::STUDY, climbing::STAIRS, climbing::RAMP, imu::STUDY, therapist::STUDY, nursery::STUDY];

#[derive(Clone, Copy)]
pub struct Study {
    pub name: &'static str,
    title: &'static str,
    /// How many it runs, unless it is quick.
    seeds: u64,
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
    /// The first, and how many in place of the study's own number.
    pub seed: u64,
    pub seed_count: Option<u64>,
    /// A recorded motion, and the times between which it is used.
    pub reference: Option<PathBuf>,
    pub between: [f64; 2],
    /// Recordings of worn sensors.
    pub sensors: Vec<Sensor>,
    pub instructions: InstructionSet,
    /// Is told what is being done.
    pub tell: &'a dyn Fn(String),
}

impl Plan<'_> {
    /// For one run, from the study's own for a quick one and for a whole one.
    fn seconds(&self, [quick, whole]: [f64; 2]) -> f64 {
        self.seconds.unwrap_or(if self.is_quick { quick } else { whole })
    }

    fn seeds(&self) -> Vec<u64> {
        (0..self.seed_count.unwrap_or(1)).map(|offset| self.seed.wrapping_add(offset)).collect()
    }
}

impl Study {
    /// Writes `report.html`, `results.json` and the brains, and returns the results.
    pub fn run(&self, plan: Plan) -> Result<Value> {
        let plan = &Plan { seed_count: plan.seed_count.or((!plan.is_quick).then_some(self.seeds)), ..plan };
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
