//! The player's creatures and brains on disk, and the starters beside them.
//!
//! Files are named by an id that never changes, so two creatures of one name, or any name at all, are safe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_env::task::run::Run;
use sinew_env::{Brain, TaskKind, starter_brain};
use sinew_learn::Method;
use sinew_model::{Arena, Body, BodyFormat, BodySource, Refusal, Result, STARTERS};

use crate::folder::{newest_first, put_aside, rename, save_text, stamp};
use crate::{ArenaId, Arenas, Replays};

/// Added to the name of a deleted body's file. Nothing is ever removed.
const DELETED: &str = "deleted";
const STARTER: &str = "starter.";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Id(String);

#[derive(Clone)]
pub struct Item {
    pub id: Id,
    pub source: BodySource,
    pub body: Arc<Body>,
    pub is_starter: bool,
    pub is_deleted: bool,
    /// Its file is out of date, because of an edit or a save that failed.
    is_unsaved: bool,
}

/// Which of a creature's brains.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    pub id: Id,
    pub task: TaskKind,
    pub arena: ArenaId,
    pub method: Method,
    /// Its muscles were moved, so its body is no longer the one that was drawn.
    pub is_tuned: bool,
}

impl Slot {
    /// Only CMA-ES tunes muscles.
    pub fn by(&self, method: Method) -> Self {
        Self { method, is_tuned: self.is_tuned && method == Method::Cma, ..self.clone() }
    }
}

pub struct Library {
    folder: PathBuf,
    /// The player's own, newest first, and then the starters.
    pub items: Vec<Item>,
    pub arenas: Arenas,
    pub replays: Replays,
    /// Brains that were opened but could not be saved.
    unsaved_brains: HashMap<Slot, Brain>,
}

impl Id {
    pub fn of_starter(name: &str) -> Self {
        Self(format!("{STARTER}{name}"))
    }
}

impl Item {
    fn new(id: Id, source: BodySource, body: Arc<Body>) -> Self {
        Self { id, source, body, is_starter: false, is_deleted: false, is_unsaved: false }
    }

    /// Running, on the flat, by CMA-ES.
    pub fn slot(&self) -> Slot {
        Slot { id: self.id.clone(), task: Run::KIND, arena: ArenaId::flat(), method: Method::Cma, is_tuned: false }
    }
}

impl Library {
    /// Also returns what could not be read. Those files are left as they are.
    pub fn open(folder: PathBuf) -> (Self, Vec<Refusal>) {
        let mut troubles = Vec::new();
        let (arenas, replays) = (Arenas::open(&folder, &mut troubles), Replays::new(&folder));
        let mut library = Self { folder, items: Vec::new(), arenas, replays, unsaved_brains: HashMap::new() };
        for path in newest_first(&library.folder) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some(stem) =
                BodyFormat::ALL.iter().find_map(|format| name.strip_suffix(format.extension())?.strip_suffix('.'))
            else {
                continue;
            };
            let (stem, is_deleted) =
                stem.strip_suffix(&format!(".{DELETED}")).map_or((stem, false), |stem| (stem, true));
            match BodySource::open(&path) {
                Ok((source, body)) => {
                    library.items.push(Item { is_deleted, ..Item::new(Id(stem.into()), source, Arc::new(body)) })
                }
                Err(trouble) => troubles.push(trouble),
            }
        }
        library.items.extend(STARTERS.map(|(name, _)| {
            let (source, body) = BodySource::open(name.as_ref()).expect("the starters are tested");
            Item { is_starter: true, ..Item::new(Id::of_starter(name), source, Arc::new(body)) }
        }));
        (library, troubles)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn item(&self, id: &Id) -> &Item {
        self.items.iter().find(|item| item.id == *id).expect("items are never removed")
    }

    fn item_mut(&mut self, id: &Id) -> &mut Item {
        self.items.iter_mut().find(|item| item.id == *id).expect("items are never removed")
    }

    pub fn add(&mut self, source: BodySource, body: Arc<Body>) -> Id {
        let hint: String = body.name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();

        let id = Id(format!(
            "{}{}-{}",
            if hint.is_empty() { hint } else { hint.to_lowercase() + "-" },
            stamp(),
            self.items.len()
        ));
        self.items.insert(0, Item { is_unsaved: true, ..Item::new(id.clone(), source, body) });
        id
    }

    pub fn update(&mut self, id: &Id, source: BodySource, body: Arc<Body>) {
        let item = self.item_mut(id);
        (item.source, item.body, item.is_unsaved) = (source, body, true);
    }

    /// Adds a brain with its body and its arena, unless they are here already.
    pub fn adopt_brain(&mut self, brain: Brain) -> Slot {
        self.adopt(brain.scenario.source.clone(), brain.scenario.body.clone(), Some(brain))
    }

    /// Adds a body, and perhaps a brain for it with that brain's arena, unless they are here already.
    pub fn adopt(&mut self, source: BodySource, body: Arc<Body>, brain: Option<Brain>) -> Slot {
        let task = brain.as_ref().map_or(Run::KIND, |brain| brain.scenario.task.kind());
        let arena = brain.as_ref().map_or_else(ArenaId::flat, |brain| self.arenas.adopt(&brain.scenario.arena));
        let method = brain.as_ref().and_then(|brain| Method::named(&brain.training.method)).unwrap_or(Method::Cma);
        let slot = |id: &Id| Slot { id: id.clone(), task, arena: arena.clone(), method, is_tuned: false };
        let is_same = |item: &&Item| {
            !item.is_deleted
                && item.source == source
                && (brain.is_none() || self.brain(&slot(&item.id)).is_ok_and(|known| known == brain))
        };
        if let Some(item) = self.items.iter().find(is_same) {
            return slot(&item.id);
        }
        let slot = slot(&self.add(source, body));
        self.unsaved_brains.extend(brain.map(|brain| (slot.clone(), brain)));
        slot
    }

    pub fn set_deleted(&mut self, id: &Id, is_deleted: bool) -> Result<()> {
        let (item, changed) = (self.item(id), Item { is_deleted, ..self.item(id).clone() });
        let (from, to) = (self.body_path(item), self.body_path(&changed));
        if from.exists() {
            rename(&from, &to)?;
        }
        *self.item_mut(id) = changed;
        Ok(())
    }

    /// Whatever cannot be saved stays in memory, for the next try.
    pub fn save(&mut self) -> Result<()> {
        while let Some(index) = self.items.iter().position(|item| item.is_unsaved) {
            let item = &self.items[index];
            save_text(&self.body_path(item), &item.source.to_text())?;
            self.items[index].is_unsaved = false;
        }
        self.arenas.save()?;
        for (slot, brain) in &self.unsaved_brains {
            save_text(&self.brain_path(slot), &brain.to_text())?;
        }
        self.unsaved_brains.clear();
        Ok(())
    }

    /// With the body that it was trained in, which may since have been edited.
    pub fn brain(&self, slot: &Slot) -> Result<Option<Brain>> {
        let path = self.brain_path(slot);
        if path.exists() {
            return Brain::open(&path).map(Some);
        }
        let built_in = slot
            .id
            .0
            .strip_prefix(STARTER)
            .filter(|_| *slot == self.item(&slot.id).slot())
            .and_then(|name| starter_brain(name, &Arena::flat()));
        let text = self.unsaved_brains.get(slot).map(Brain::to_text);
        text.as_deref().or(built_in).map(Brain::parse).transpose()
    }

    /// Whether a brain was made for the slot's creature as it now is.
    pub fn suits(&self, slot: &Slot, brain: &Brain) -> bool {
        let drawn = &self.item(&slot.id).source;
        if slot.is_tuned { brain.scenario.source.has_bones_of(drawn) } else { brain.scenario.source.moves_like(drawn) }
    }

    /// Readies a slot for training on its creature as it now is, without losing the brain that is there.
    ///
    /// One for another body is kept as the earlier one, and comes back if the edit is undone.
    /// One that cannot be read is put aside under a name of its own, and reported.
    pub fn ready(&self, slot: &Slot, fits: impl Fn(&Brain) -> bool) -> Result<()> {
        let path = self.brain_path(slot);
        let earlier = path.with_extension("earlier.brain");
        if !path.exists() {
            return Ok(());
        }
        match Brain::open(&path) {
            Ok(brain) if fits(&brain) => Ok(()),
            Ok(brain) => {
                let comeback = Brain::open(&earlier).ok().filter(&fits);
                comeback.map_or(Ok(()), |earlier| earlier.save(&path)).and_then(|()| brain.save(&earlier))
            }
            Err(trouble) => {
                let aside = put_aside(&path).map_err(|_| trouble.clone())?;
                Err(Refusal(format!("{trouble}\nIt was put aside as {}, and learning starts afresh.", aside.display())))
            }
        }
    }

    pub fn brain_path(&self, Slot { id, task, arena, method, is_tuned }: &Slot) -> PathBuf {
        let arena = if *arena == ArenaId::flat() { String::new() } else { format!(".{}", arena.0) };
        let method = if *method == Method::Cma { String::new() } else { format!(".{}", method.name()) };
        self.folder.join(format!("{}.{task}{arena}{method}{}.brain", id.0, if *is_tuned { ".tuned" } else { "" }))
    }

    fn body_path(&self, item: &Item) -> PathBuf {
        let state = if item.is_deleted { format!(".{DELETED}") } else { String::new() };
        self.folder.join(format!("{}{state}.{}", item.id.0, item.source.format().extension()))
    }
}

#[cfg(test)]
mod tests {
    use sinew_model::workshop::blank;

    use super::*;

    fn add(library: &mut Library, name: &str) -> Id {
        library.add(BodySource::Creature(blank(name)), Arc::new(blank(name).body().unwrap()))
    }

    fn names(folder: &Path) -> Vec<(String, bool)> {
        let (library, troubles) = Library::open(folder.into());
        assert_eq!(troubles, []);
        let mut names: Vec<_> = library
            .items
            .iter()
            .filter(|item| !item.is_starter)
            .map(|item| (item.body.name.clone(), item.is_deleted))
            .collect();
        names.sort();
        names
    }

    #[test]
    fn no_name_overwrites_another_or_leaves_the_folder() {
        let outer = tempfile::tempdir().unwrap();
        let (folder, given) = (outer.path().join("saves"), ["../../Rex", "CON", "Rex", "Rex", "rex", "犬", "猫"]);
        let mut library = Library::open(folder.clone()).0;
        for name in given {
            add(&mut library, name);
        }
        library.save().unwrap();
        assert_eq!(names(&folder), given.map(|name| (name.to_owned(), false)));
        assert_eq!(std::fs::read_dir(&outer).unwrap().count(), 1);
    }

    #[test]
    fn deleting_can_be_undone_after_a_restart() {
        let folder = tempfile::tempdir().unwrap();
        let mut library = Library::open(folder.path().into()).0;
        let id = add(&mut library, "Rex");
        library.save().and_then(|()| library.set_deleted(&id, true)).unwrap();
        assert_eq!(names(folder.path()), [("Rex".into(), true)]);
        Library::open(folder.path().into()).0.set_deleted(&id, false).unwrap();
        assert_eq!(names(folder.path()), [("Rex".into(), false)]);
    }

    #[test]
    fn work_that_cannot_be_saved_stays_until_it_can() {
        let outer = tempfile::tempdir().unwrap();
        let folder = outer.path().join("saves");
        std::fs::write(&folder, "a file in the folder's way").unwrap();
        let mut library = Library::open(folder.clone()).0;
        add(&mut library, "Rex");
        assert!(library.save().is_err());
        std::fs::remove_file(&folder).unwrap();
        library.save().unwrap();
        assert_eq!(names(&folder), [("Rex".into(), false)]);
    }

    #[test]
    fn a_brain_outlives_an_edit_that_is_undone_and_a_damaged_one_is_put_aside() {
        let folder = tempfile::tempdir().unwrap();
        let mut library = Library::open(folder.path().into()).0;
        let slot = Slot {
            id: add(&mut library, "Rex"),
            task: Run::KIND,
            arena: ArenaId::flat(),
            method: Method::Cma,
            is_tuned: false,
        };
        let [first, edited] = ["hound", "seal"].map(|name| Brain::open(name.as_ref()).unwrap());
        let path = library.brain_path(&slot);

        first
            .save(&path)
            .and_then(|()| library.ready(&slot, |brain| brain.scenario.source == edited.scenario.source))
            .unwrap();
        edited
            .save(&path)
            .and_then(|()| library.ready(&slot, |brain| brain.scenario.source == first.scenario.source))
            .unwrap();
        assert_eq!(library.brain(&slot).unwrap().unwrap(), first);

        std::fs::write(&path, "Brain(").unwrap();
        assert!(library.ready(&slot, |_| true).is_err() && library.brain(&slot).unwrap().is_none());
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_bad_file_is_reported_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bad.creature.ron"), "Creature(").unwrap();
        let (library, troubles) = Library::open(folder.path().into());
        assert!(troubles[0].0.contains("bad.creature.ron") && library.items.len() == STARTERS.len());
        assert!(folder.path().join("bad.creature.ron").exists());
    }
}
