//! Each environment and each command has threads of its own. Rayon's shared ones would not survive a fork, and
//! Python's multiprocessing forks.

use std::sync::Arc;

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::refused;

pub struct Threads {
    /// By default, one for each core.
    pub count: Option<u16>,
    /// With the process that it is in.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

impl Threads {
    pub fn new(count: Option<u16>) -> Self {
        Self { count, pool: None }
    }

    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        Ok(self.pool()?.install(work))
    }

    pub fn pool(&mut self) -> PyResult<&Arc<ThreadPool>> {
        self.abandon_inherited();
        let build = || ThreadPoolBuilder::new().num_threads(self.count.map_or(0, usize::from)).build();
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert((std::process::id(), Arc::new(build().map_err(refused)?))),
        };
        Ok(&pool.1)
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
