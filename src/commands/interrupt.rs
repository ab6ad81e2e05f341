//! Ctrl-C, for a command that has something to save before it ends.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C only asks. A second does not wait: saves are atomic, so nothing is left half written.
pub fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Relaxed) {
            std::process::exit(130);
        }
    })
}

pub fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}
