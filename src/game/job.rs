//! Work that would hold up a frame, done on a thread of its own.

use std::thread::JoinHandle;

pub struct Job<T>(Option<JoinHandle<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Gives the result once, when it is there.
    pub fn take(&mut self) -> Option<T> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
