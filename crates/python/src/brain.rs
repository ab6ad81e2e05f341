//! A perceptron from Python, as a brain.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pyo3::prelude::*;
use sinew_control::Controller;
use sinew_control::controller::perceptron::{self, Operation, Perceptron};
use sinew_env::{Brain, DEFAULT_STARTS, Record, Scenario};
use sinew_model::file;
use sinew_model::output::{Kind, Output};
use sinew_physics::{InstructionSet, Lanes};

use crate::error::refused;
use crate::simulator::{Simulator, tell_kept};
use crate::threads::Threads;

/// What these operations, in JSON, make of each row of observations.
#[pyfunction]
pub fn decide(operations: &str, observations: Vec<Vec<f32>>) -> PyResult<Vec<Vec<f32>>> {
    let operations: Vec<Operation> = serde_json::from_str(operations).map_err(refused)?;
    let decide = |row: Vec<f32>| perceptron::decide(&operations, row.into_iter().map(Lanes::splat).collect());
    Ok(observations.into_iter().map(|row| decide(row).iter().map(|action| action[0]).collect()).collect())
}

/// `operations` is JSON, and `training` is the method, the seed and the steps taken. Returns the brain's score.
#[pyfunction]
pub fn save_perceptron(
    py: Python,
    simulator: &Simulator,
    operations: &str,
    training: (String, u64, u64),
    out: PathBuf,
) -> PyResult<f64> {
    let (method, seed, steps) = training;
    let record = Record { method, seed, simulated_seconds: steps as f64 * simulator.dt(), score: 0.0 };
    let save = || save(simulator, brain(simulator, operations, record)?, &out);
    let (score, kept) = py.detach(|| Threads::new(None).run(save))?.map_err(refused)?;
    tell_kept(py, &out, kept).map(|()| score)
}

fn brain(simulator: &Simulator, operations: &str, training: Record) -> Result<Brain> {
    ensure!(
        simulator.definition.underneath.is_none(),
        "this environment's actions are added to a brain's, so its policy is no brain by itself"
    );
    let perceptron =
        Perceptron { spaces: simulator.definition.spaces.clone(), operations: serde_json::from_str(operations)? };
    let scenario = Scenario::clone(&simulator.first().environment().scenario);
    let brain = Brain { scenario, controller: Controller::Perceptron(perceptron), training };
    brain.check().context("the policy")?;
    Ok(brain)
}

/// With its score. Returns that, and where the file that was there is kept.
fn save(simulator: &Simulator, mut brain: Brain, path: &Path) -> Result<(f64, Option<PathBuf>)> {
    ensure!(file::is_named(path, ".brain"), "{}: give a name that ends in .brain", path.display());
    let mut output = Output::new(path, Kind::BRAIN, &simulator.inputs)?;
    brain.training.score =
        brain.environment(InstructionSet::fastest()).evaluate(&brain.controller, 0, DEFAULT_STARTS).score();
    let kept = output.make_room()?;
    brain.save(path)?;
    Ok((brain.training.score, kept))
}
