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

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};
use sinew_env::human::Sensor;
use sinew_model::{Result, file, require};
use sinew_physics::InstructionSet;

pub use chart::Chart;
use hardware::Hardware;
use report::{Block, Findings};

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
    /// Once this is true, the run that is under way saves its best so far, and no other begins.
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    /// Each file that a run has saved in the folder, with what it holds.
    pub saved: RefCell<Vec<(String, String)>>,
}

impl Plan<'_> {
    /// For one run, from the study's own for a quick one and for a whole one.
    fn seconds(&self, [quick, whole]: [f64; 2]) -> f64 {
        self.seconds.unwrap_or(if self.is_quick { quick } else { whole })
    }

    /// After a run has saved its file. It ends the study there if that was asked for.
    fn note_saved(&self, file: &str, holds: String) -> Result<()> {
        self.saved.borrow_mut().push((file.into(), holds));
        require!(!(self.should_stop)(), "it was stopped");
        Ok(())
    }

    /// In place of the findings of a study that was stopped.
    fn findings_so_far(&self) -> Findings {
        let saved = self.saved.borrow();
        let rows = saved.iter().map(|(file, holds)| vec![file.clone(), holds.clone()]);
        let blocks = vec![
            Block::Text("This study was stopped before its end, so it compares nothing. Its last run had less time than the others.".into()),
            Block::table("What it had learned by then, beside this page.", &["File", "Holds"], rows),
        ];
        Findings { blocks, results: json!({"saved": BTreeMap::from_iter(saved.clone())}) }
    }

    fn seeds(&self) -> Vec<u64> {
        (0..self.seed_count.unwrap_or(1)).map(|offset| self.seed.wrapping_add(offset)).collect()
    }
}

impl Study {
    /// Whether a study writes a file of this name.
    pub fn writes(name: &str) -> bool {
        let stem = name.strip_suffix(".brain").or(name.strip_suffix(".therapist"));
        let is_seeded = stem
            .and_then(|stem| stem.rsplit_once('-'))
            .is_some_and(|(rest, seed)| seed.parse::<u64>().is_ok() && !rest.ends_with(".earlier"));
        is_seeded || ["report.html", "results.json"].contains(&name)
    }

    /// Writes `report.html`, `results.json` and the brains into a folder that is there, and returns the results.
    pub fn run(&self, plan: Plan) -> Result<Value> {
        let plan = &Plan { seed_count: plan.seed_count.or((!plan.is_quick).then_some(self.seeds)), ..plan };
        let began = Instant::now();
        let findings = (self.run)(plan);
        let was_stopped = findings.is_err() && (plan.should_stop)();
        let findings = if was_stopped { plan.findings_so_far() } else { findings? };
        let (wall_seconds, hardware) = (began.elapsed().as_secs_f64(), Hardware::here(plan.instructions));

        let page = report::page(self, plan, &findings, wall_seconds, &hardware);
        let results = json!({
            "study": self.name, "quick": plan.is_quick, "stopped": was_stopped, "seeds": plan.seeds(), "wall_seconds": wall_seconds,
            "hardware": hardware, "version": env!("CARGO_PKG_VERSION"), "results": findings.results,
        });
        file::save(&plan.folder.join("report.html"), |out| out.write_all(page.as_bytes()))?;
        file::save(&plan.folder.join("results.json"), |out| writeln!(out, "{results:#}"))?;
        Ok(results)
    }
}
