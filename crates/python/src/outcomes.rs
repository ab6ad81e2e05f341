//! How episodes ended, as Gymnasium's `info`. It has the keys of each start that `evaluate` lists.

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sinew_env::Outcome;

use crate::simulator::Simulator;

/// An array for each key, and under `_KEY` the worlds that have a value in it: those whose episodes have ended.
#[pyfunction]
pub fn outcomes<'py>(py: Python<'py>, simulator: &Simulator) -> PyResult<Bound<'py, PyDict>> {
    let each: Vec<_> = simulator.env.worlds().map(|(shard, world)| shard.episodes.outcome(world)).collect();
    let (info, have_ended) = (PyDict::new(py), PyArray1::from_iter(py, each.iter().map(Option::is_some)));
    gather(&info, &have_ended, &each, Outcome::flags)?;
    gather(&info, &have_ended, &each, Outcome::numbers)?;
    Ok(info)
}

fn gather<'a, T: Element + Copy + Default, I: Iterator<Item = (&'a str, T)>>(
    info: &Bound<PyDict>,
    have_ended: &Bound<PyArray1<bool>>,
    each: &[Option<&'a Outcome>],
    values_of: impl Fn(&'a Outcome) -> I,
) -> PyResult<()> {
    let mut columns: Vec<(&str, Vec<T>)> = Vec::new();
    for (world, outcome) in each.iter().enumerate() {
        for (place, (key, value)) in outcome.iter().flat_map(|outcome| values_of(outcome)).enumerate() {
            if place == columns.len() {
                columns.push((key, vec![T::default(); each.len()]));
            }
            columns[place].1[world] = value;
        }
    }
    for (key, values) in columns {
        info.set_item(key, PyArray1::from_vec(info.py(), values))?;
        info.set_item(format!("_{key}"), have_ended)?;
    }
    Ok(())
}
