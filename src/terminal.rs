//! How a command talks to a terminal: notes and progress on standard error, and Ctrl-C.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};
use sinew_commands::Console;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Terminal {
    bar: OnceLock<ProgressBar>,
}

impl Console for Terminal {
    fn say(&self, line: &str) {
        eprintln!("{line}");
    }

    fn show_progress(&self, share: f64, message: &str) {
        let style = || ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}").expect("that is a template");
        let bar = self.bar.get_or_init(|| ProgressBar::new(1000).with_style(style()));
        bar.set_position((share * 1000.0) as u64);
        bar.set_message(message.to_owned());
        if share >= 1.0 {
            bar.finish_and_clear();
        }
    }

    /// The first Ctrl-C then only asks. A second does not wait: saves are atomic, so nothing is left half written.
    fn defer_interrupts(&self) {
        let handler = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(130);
            }
        });
        handler.unwrap_or_else(|error| self.warn("warning", &format!("Ctrl-C will end this without saving: {error}")));
    }

    fn should_stop(&self) -> bool {
        IS_INTERRUPTED.load(Relaxed)
    }
}
