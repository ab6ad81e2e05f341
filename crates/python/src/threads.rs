//! Each environment and each command has threads of its own. Rayon's shared ones would not survive a fork, and
//! Python's multiprocessing forks.

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::refused;

pub struct Threads {
    /// By default, one for each core.
    pub count: Option<u16>,
    /// With the process that it is in.
    pool: Option<(u32, ThreadPool)>,
}

impl Threads {
    pub fn new(count: Option<u16>) -> Self {
        Self { count, pool: None }
    }

    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        self.abandon_inherited();
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert((
                std::process::id(),
                ThreadPoolBuilder::new().num_threads(self.count.map_or(0, usize::from)).build().map_err(refused)?,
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
