//! The native half of the Python package. `python/sinew` has the other half, and the types of this one.

mod brain;
mod commands;
mod definition;
mod error;
mod keywords;
mod loads;
mod options;
mod outcomes;
mod readings;
mod simulator;
mod threads;

use pyo3::prelude::*;

/// As in the program, for training's sake.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use sinew_env::TaskKind;

    use super::*;

    #[pymodule_export]
    use super::{
        brain::decide, brain::save_perceptron, commands::run_command, error::SinewError, loads::set_force,
        loads::set_moment, loads::set_torque, outcomes::outcomes, readings::read, readings::read_imu,
        simulator::Simulator, simulator::unpickle,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const LARGEST_OBSERVATION: f32 = sinew_control::LARGEST_OBSERVATION;

    /// Each one's name as it is typed, and its title.
    #[pyfunction]
    fn tasks() -> Vec<(&'static str, &'static str)> {
        TaskKind::ALL.iter().map(|kind| (kind.name(), kind.title())).collect()
    }
}
