//! The commands, called from Python.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use clap::{Args, FromArgMatches, Subcommand};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sinew_commands::{Command, Console, Context, Options};

use crate::error::refused;
use crate::keywords;
use crate::threads::Threads;

/// How soon Ctrl-C is noticed.
const POLLING_INTERVAL: Duration = Duration::from_millis(50);

/// What a command says goes to the logger `sinew`, by way of the thread that called it.
struct Messages<'a> {
    /// Each with the logger's method for it.
    lines: Sender<(&'static str, String)>,
    is_interrupted: &'a AtomicBool,
}

impl Console for Messages<'_> {
    fn say(&self, line: &str) {
        _ = self.lines.send(("info", line.into()));
    }

    fn warn(&self, _: &str, line: &str) {
        _ = self.lines.send(("warning", line.into()));
    }

    fn should_stop(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

pub fn log(py: Python, level: &str, line: &str) -> PyResult<()> {
    py.import("logging")?.call_method1("getLogger", ("sinew",))?.call_method1(level, (line,)).map(drop)
}

/// Returns what `--json` would print. After Ctrl-C a training saves first, and any other command finishes.
#[pyfunction]
pub fn run_command(py: Python, name: &str, arguments: Vec<PathBuf>, keywords: &Bound<PyDict>) -> PyResult<String> {
    let (command, options) = parse(name, arguments, keywords)?;
    let ((lines, said), is_interrupted) = (mpsc::channel(), &AtomicBool::new(false));
    let run = move || {
        let console = Messages { lines, is_interrupted };
        Threads::new(options.threads).run(|| command.run(&Context::new(&options, &console)?))?.map_err(refused)
    };
    py.detach(move || {
        std::thread::scope(|scope| {
            let (worker, mut interruption) = (scope.spawn(run), Ok(()));
            loop {
                let heard = match said.recv_timeout(POLLING_INTERVAL) {
                    Ok((level, line)) => Python::attach(|py| log(py, level, &line)),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                interruption = interruption.and(heard);
                is_interrupted.store(interruption.is_err(), Ordering::Relaxed);
            }
            let report = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            interruption.and(report).map(|report| report.json.to_string())
        })
    })
}

fn parse(name: &str, arguments: Vec<PathBuf>, keywords: &Bound<PyDict>) -> PyResult<(Command, Options)> {
    let all = Options::augment_args(Command::augment_subcommands(clap::Command::new("sinew")));
    let matches = keywords::parse(all, Some(name), arguments, keywords)?;
    Ok((Command::from_arg_matches(&matches).map_err(refused)?, Options::from_arg_matches(&matches).map_err(refused)?))
}
