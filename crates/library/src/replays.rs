//! The replays that the player has kept, and the records. A personal best is the replay of the race that set it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_model::{Arena, Result, file};
use sinew_race::{Class, Replay};

use crate::folder::{make_folder_for, newest_first, put_aside, stamp};

/// In a record, the player's racer is this entrant.
pub const PLAYER: usize = 0;

pub struct Replays {
    folder: PathBuf,
    /// Those that have been asked for, whether or not there is one.
    records: HashMap<PathBuf, Option<Arc<Replay>>>,
}

impl Replays {
    pub(crate) fn new(library: &Path) -> Self {
        Self { folder: library.into(), records: HashMap::new() }
    }

    /// Newest first.
    pub fn kept(&self) -> Vec<PathBuf> {
        newest_first(&self.folder.join("replays")).into_iter().filter(|path| file::is_named(path, ".replay")).collect()
    }

    pub fn keep(&self, replay: &Replay) -> Result<PathBuf> {
        let path = self.folder.join("replays").join(format!("{}.replay", stamp()));
        make_folder_for(&path).and_then(|()| replay.save(&path)).map(|()| path)
    }

    /// A course that is changed has new records, and gets its old ones back if the change is undone.
    fn record_path(&self, arena: &Arena, class: Class) -> PathBuf {
        let course = blake3::hash(Arena { name: String::new(), ..arena.clone() }.to_text().as_bytes()).to_hex();
        self.folder.join("records").join(format!("{course:.24}.{}.replay", class.name().to_lowercase()))
    }

    pub fn record(&mut self, arena: &Arena, class: Class) -> Option<Arc<Replay>> {
        let path = self.record_path(arena, class);
        self.records.entry(path).or_insert_with_key(|path| Replay::open(path).ok().map(Arc::new)).clone()
    }

    /// Keeps a race in which the player was faster than ever. Returns whether this was one.
    pub fn offer_record(&mut self, replay: &Arc<Replay>, class: Class) -> Result<bool> {
        let old = self.record(&replay.arena, class);
        let old_time = old.as_ref().and_then(|record| record.time_of(PLAYER)).unwrap_or(f64::INFINITY);
        if replay.time_of(PLAYER).is_none_or(|time| time >= old_time) {
            return Ok(false);
        }
        let path = self.record_path(&replay.arena, class);
        self.records.insert(path.clone(), Some(replay.clone()));
        if old.is_none() && path.exists() {
            put_aside(&path)?;
        }
        make_folder_for(&path).and_then(|()| replay.save(&path)).map(|()| true)
    }
}
