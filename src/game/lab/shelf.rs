//! The brains that the Lab can show: those that come with the program, and those that were trained in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_control::Brain;
use sinew_model::{Arena, Body, Result, file};

use crate::game::library::{newest_first, stamp};

/// Each with its built-in name and arena.
const BUILT_IN: [(&str, &str, &str); 6] = [
    ("Walking", "human", "flat"),
    ("Walking in the plane", "human-planar", "flat"),
    ("Stairs", "human", "lab-stairs"),
    ("Ramp", "human", "lab-ramp"),
    ("To a target", "human-target", "flat"),
    ("Like a simulated sensor", "human-imu", "flat"),
];

#[derive(Clone)]
pub struct Label {
    pub name: String,
    path: PathBuf,
    arena: &'static str,
}

impl Label {
    pub fn of_file(path: &Path) -> Self {
        Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), path: path.into(), arena: "flat" }
    }

    /// The walker that has seen no sensor.
    pub fn unconstrained() -> Self {
        Self { name: "With no sensor".into(), path: "human-target".into(), arena: "flat" }
    }

    pub fn open(&self) -> Result<(Brain, Arc<Body>)> {
        Brain::open_for(&self.path, &Arena::open(self.arena.as_ref())?)
    }
}

pub fn labels(library: &Path) -> Vec<Label> {
    let built_in = BUILT_IN.map(|(name, brain, arena)| Label { name: name.into(), path: brain.into(), arena });
    let own = newest_first(&library.join("lab")).into_iter().filter(|path| file::is_named(path, ".brain"));
    built_in.into_iter().chain(own.map(|path| Label::of_file(&path))).collect()
}

/// For a new run, which never overwrites an old one.
pub fn new_path(library: &Path, task: sinew_control::Task) -> PathBuf {
    library.join("lab").join(format!("{task}-{}.brain", stamp()))
}
