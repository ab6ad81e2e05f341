//! What every command runs in: its common options, and whoever is waiting for it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use sinew_model::file;
use sinew_model::output::Output;
use sinew_physics::InstructionSet;

use crate::Options;

/// A terminal, or a Python program.
pub trait Console: Sync {
    /// A line that is no part of the result.
    fn say(&self, line: &str);

    /// Something about the input or the result that the user should know.
    fn warn(&self, kind: &str, line: &str) {
        self.say(&format!("{kind}: {line}"));
    }

    /// The share that is done, and how it goes. At 1 it is over.
    fn show_progress(&self, _share: f64, _message: &str) {}

    /// From now on, the command has something to save before it ends, and will ask whether it [should stop](Self::should_stop).
    fn defer_interrupts(&self) {}

    fn should_stop(&self) -> bool;
}

pub struct Context<'a> {
    pub seed: u64,
    pub instructions: InstructionSet,
    pub console: &'a dyn Console,
}

impl<'a> Context<'a> {
    pub fn new(options: &Options, console: &'a dyn Console) -> Result<Self> {
        Ok(Self { seed: options.seed, instructions: options.simd.parse()?, console })
    }

    /// What was changed or passed over in reading a file.
    pub(crate) fn tell(&self, path: &Path, notes: &[String]) {
        notes.iter().for_each(|note| self.console.warn("note", &format!("{}: {note}.", path.display())));
    }

    /// Where earlier work has gone to make room, if anywhere. Returns that for the JSON.
    pub(crate) fn tell_kept(&self, path: &Path, kept: Option<PathBuf>) -> Value {
        let Some(kept) = kept else { return Value::Null };
        self.console.warn("note", &format!("{}: What was there is kept as {}", path.display(), kept.display()));
        kept.to_string_lossy().into()
    }

    /// Saves an output, and returns where the one before it is kept.
    pub fn save(&self, mut output: Output, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Value> {
        let kept = output.make_room()?;
        let kept = self.tell_kept(&output.path, kept);
        file::save(&output.path, write)?;
        Ok(kept)
    }
}
