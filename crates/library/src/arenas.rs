//! The player's arenas on disk, and the built-in ones before them.

use std::path::{Path, PathBuf};

use sinew_model::arena::COURSES;
use sinew_model::{Arena, Refusal, Result};

use crate::folder::{make_folder_for, newest_first, rename, save_text, stamp};

/// Starts the id of each of the player's own, so that none can be taken for a built-in one.
const OWN: &str = "my-";
const ENDING: &str = ".arena.ron";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ArenaId(pub(crate) String);

pub struct Arenas {
    folder: PathBuf,
    /// `flat`, the courses, and then the player's own, oldest first.
    pub items: Vec<(ArenaId, Arena)>,
    /// A training or a screen may still refer to one of these.
    deleted: Vec<(ArenaId, Arena)>,
    unsaved: Vec<ArenaId>,
}

impl ArenaId {
    pub fn flat() -> Self {
        Self("flat".into())
    }

    /// The flat has no finish to race to.
    pub fn or_sprint(self) -> Self {
        if self == Self::flat() { Self("sprint".into()) } else { self }
    }

    fn of_file(path: &Path) -> Option<Self> {
        Some(Self(format!("{OWN}{}", path.file_name()?.to_string_lossy().strip_suffix(ENDING)?)))
    }

    fn file_name(&self) -> String {
        format!("{}{ENDING}", &self.0[OWN.len()..])
    }

    pub fn is_own(&self) -> bool {
        self.0.starts_with(OWN)
    }
}

impl Arenas {
    pub(crate) fn open(library: &Path, troubles: &mut Vec<Refusal>) -> Self {
        let built_in = ["flat"].into_iter().chain(COURSES);
        let mut items: Vec<_> =
            built_in.filter_map(|name| Some((ArenaId(name.into()), Arena::built_in(name)?))).collect();
        let folder = library.join("arenas");
        for path in newest_first(&folder).into_iter().rev() {
            let Some(id) = ArenaId::of_file(&path) else { continue };
            match Arena::open(&path) {
                Ok(arena) => items.push((id, arena)),
                Err(trouble) => troubles.push(trouble),
            }
        }
        Self { folder, items, deleted: Vec::new(), unsaved: Vec::new() }
    }

    pub fn get(&self, id: &ArenaId) -> &Arena {
        &self.items.iter().chain(&self.deleted).find(|(known, _)| known == id).expect("arenas are never forgotten").1
    }

    /// Moves one of the player's own to a folder of its own, and returns where it now is.
    pub fn delete(&mut self, id: &ArenaId) -> Result<PathBuf> {
        self.save()?;
        let (from, to) = (self.folder.join(id.file_name()), self.folder.join("deleted").join(id.file_name()));
        make_folder_for(&to).and_then(|()| rename(&from, &to))?;
        self.deleted.extend(self.items.extract_if(.., |(known, _)| known == id));
        Ok(to)
    }

    /// Adds it, unless it is here already.
    pub fn adopt(&mut self, arena: &Arena) -> ArenaId {
        let known = self.items.iter().find(|(_, known)| known == arena);
        known.map(|(id, _)| id.clone()).unwrap_or_else(|| self.store(None, arena.clone()))
    }

    /// One that was deleted gets its id back, and with that the brains that learned it.
    pub fn adopt_file(&mut self, path: &Path) -> Result<ArenaId> {
        let (arena, is_deleted) = (Arena::open(path)?, path.starts_with(self.folder.join("deleted")));
        let old = ArenaId::of_file(path).filter(|id| is_deleted && self.items.iter().all(|(known, _)| known != id));
        Ok(if old.is_some() { self.store(old, arena) } else { self.adopt(&arena) })
    }

    /// Replaces one of the player's own, or with no id adds one.
    pub fn store(&mut self, id: Option<ArenaId>, arena: Arena) -> ArenaId {
        let id = id.unwrap_or_else(|| ArenaId(format!("{OWN}{}-{}", stamp(), self.items.len())));
        match self.items.iter_mut().find(|(known, _)| *known == id) {
            Some((_, old)) => *old = arena,
            None => self.items.push((id.clone(), arena)),
        }
        self.unsaved.extend((!self.unsaved.contains(&id)).then(|| id.clone()));
        id
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        while let Some(id) = self.unsaved.last() {
            save_text(&self.folder.join(id.file_name()), &self.get(id).to_text())?;
            self.unsaved.pop();
        }
        Ok(())
    }
}
