//! Work that would hold up a frame, done on a thread of its own.

use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

pub struct Job<T>(Option<(JoinHandle<T>, Arc<()>)>);

/// Tells long work when its job has been dropped, so that it can give up.
pub struct Interest(Weak<()>);

impl Interest {
    pub fn remains(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Interest) -> T + Send + 'static) -> Self {
        let token = Arc::new(());
        let interest = Interest(Arc::downgrade(&token));
        Self(Some((std::thread::spawn(move || work(interest)), token)))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Gives the result once, when it is there.
    pub fn take(&mut self) -> Option<T> {
        self.0.take_if(|(thread, _)| thread.is_finished())?.0.join().ok()
    }
}
