//! Each environment and each command has threads of its own. Rayon's shared ones would not survive a fork, and
//! Python's multiprocessing forks.

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::refused;

pub struct Threads {
    count: usize,
    /// With the process that it is in.
    pool: Option<(u32, ThreadPool)>,
}

impl Threads {
    /// By default, one for each core.
    pub fn new(count: Option<u16>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { count: count.map_or_else(cores, usize::from), pool: None }
    }

    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        self.abandon_inherited();
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert((
                std::process::id(),
                ThreadPoolBuilder::new().num_threads(self.count).build().map_err(refused)?,
            )),
        };
        Ok(pool.1.install(work))
    }

    /// A parent process's pool has no threads here, and its locks may be held for ever.
    fn abandon_inherited(&mut self) {
        std::mem::forget(self.pool.take_if(|(process, _)| *process != std::process::id()));
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.abandon_inherited();
    }
}
