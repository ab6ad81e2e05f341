//! The brains that the Lab can show: those that come with the program, and those that were trained in it.

use std::path::{Path, PathBuf};

use sinew_env::{Brain, TaskKind};
use sinew_learn::Training;
use sinew_model::{Arena, Result, file};

use crate::folder::{make_folder_for, newest_first, stamp};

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

    pub fn open(&self) -> Result<Brain> {
        Brain::open_for(&self.path, &Arena::open(self.arena.as_ref())?)
    }
}

pub fn labels(library: &Path) -> Vec<Label> {
    let built_in = BUILT_IN.map(|(name, brain, arena)| Label { name: name.into(), path: brain.into(), arena });
    let own = newest_first(&library.join("lab")).into_iter().filter(|path| file::is_named(path, ".brain"));
    built_in.into_iter().chain(own.map(|path| Label::of_file(&path))).collect()
}

/// What saves a new run's best brain. It never overwrites an old run's.
pub fn keeper(library: &Path, task: TaskKind) -> impl Fn(&Training) -> Result<()> + use<> {
    let path = library.join("lab").join(format!("{task}-{}.brain", stamp()));
    move |training| make_folder_for(&path).and_then(|()| training.brain().save(&path))
}
