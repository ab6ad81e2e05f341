//! Shares out the jobs of a step, each of which takes about as long as it does to wake a thread.

use std::sync::{Mutex, RwLock};

use rayon::ThreadPool;
use rayon::prelude::*;

/// On a pool that the caller is not in, or else on the current one.
pub fn for_each<T: Send>(pool: Option<&ThreadPool>, jobs: Vec<T>, work: impl Fn(T) + Send + Sync) {
    match pool {
        _ if jobs.len() < 2 => jobs.into_iter().for_each(work),
        Some(pool) => beside(pool, jobs, work),
        None => jobs.into_par_iter().for_each(work),
    }
}

/// The caller works in place of one of the pool's threads, and does not sleep. It takes jobs from the front and the
/// others from the back, so that from step to step most stay in one core's cache.
fn beside<T: Send>(pool: &ThreadPool, jobs: Vec<T>, work: impl Fn(T) + Sync) {
    let (threads, at_work) = (pool.current_num_threads().min(jobs.len()), RwLock::new(()));
    let queue = Mutex::new(jobs.into_iter());
    let locked = || queue.lock().expect("no job runs under the lock");
    pool.in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| {
                let _until_done = at_work.read();
                std::iter::from_fn(|| locked().next_back()).for_each(&work);
            });
        }
        std::iter::from_fn(|| locked().next()).for_each(&work);
        while at_work.try_write().is_err() {
            std::thread::yield_now();
        }
    });
}
