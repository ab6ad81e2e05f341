//! Races: pick a field and an arena in the lobby, watch the race or any replay, and build arenas.

mod broadcast;
mod editor;
mod field;
mod lobby;
mod standings;
mod viewer;

use std::sync::Arc;

use bevy_egui::egui;
use sinew_race::{Entrant, Replay};

use super::library::{ArenaId, Id};
use super::scene::Scene;
use super::shell::{Go, Shared};
pub use broadcast::{Broadcast, Camera};
use editor::Editor;
use lobby::Lobby;
use viewer::Viewer;

pub struct Races {
    lobby: Lobby,
    room: Room,
}

enum Room {
    Lobby,
    Viewer(Box<Viewer>),
    Editor(Box<Editor>),
}

/// What one of the rooms asks for.
enum Wish {
    Lobby,
    /// In another arena, if one is given.
    Race(Option<ArenaId>),
    Watch(Box<Viewer>),
    /// Back in the lobby, against this entrant in the arena of this replay.
    Challenge(Entrant, Arc<Replay>),
    Edit(Box<Editor>),
    Chose(ArenaId),
    Leave(Go),
}

impl Races {
    pub fn new(shared: &mut Shared) -> Self {
        Self { lobby: Lobby::new(shared), room: Room::Lobby }
    }

    /// The lobby, with this racer and this arena where they are given.
    pub fn enter(&mut self, racer: Option<Id>, arena: Option<ArenaId>, shared: &mut Shared) {
        self.lobby.enter(racer, arena, shared);
        self.room = Room::Lobby;
    }

    pub fn field(&mut self, racer: Id) {
        self.lobby.choose(racer);
    }

    /// Races these at once, for no medal.
    pub fn compare(&mut self, entrants: Vec<Entrant>, shared: &mut Shared) {
        self.lobby.run(entrants, true, shared);
    }

    /// The lobby, against this entrant.
    pub fn challenge(&mut self, rival: Entrant, arena: Option<ArenaId>, shared: &mut Shared) {
        self.lobby.field.challenge(rival);
        self.enter(None, arena, shared);
    }

    pub fn watch(&mut self, replay: Replay, shared: &Shared) {
        self.room = Room::Viewer(Box::new(Viewer::of_replay(Arc::new(replay), false, shared)));
    }

    /// One that was opened, and that the lobby does not list.
    pub fn holds_unsaved_replay(&self) -> bool {
        matches!(&self.room, Room::Viewer(viewer) if viewer.is_only_here())
    }

    pub fn racer(&self) -> &Id {
        &self.lobby.field.racer
    }

    pub fn title(&self, shared: &Shared) -> String {
        match &self.room {
            Room::Lobby => {
                let points = self.lobby.points().map_or(String::new(), |points| format!(", {points} points"));
                format!("Races: {}{points}", self.lobby.field.title(&shared.library))
            }
            Room::Viewer(viewer) => viewer.title(),
            Room::Editor(editor) => format!("Arena: {}", editor.title()),
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        let wish = match &mut self.room {
            Room::Lobby => self.lobby.show(ui, scene, shared),
            Room::Viewer(viewer) => viewer.show(ui, scene, shared),
            Room::Editor(editor) => editor.show(ui, scene, shared),
        };
        match wish? {
            Wish::Lobby => self.enter(None, None, shared),
            Wish::Chose(arena) => self.enter(None, Some(arena), shared),
            Wish::Race(arena) => {
                self.enter(None, arena, shared);
                self.lobby.start(shared);
            }
            Wish::Watch(viewer) => self.room = Room::Viewer(viewer),
            Wish::Challenge(rival, replay) => {
                let arena = shared.library.arenas.adopt(&replay.arena).or_sprint();
                self.challenge(rival, Some(arena), shared);
            }
            Wish::Edit(editor) => self.room = Room::Editor(editor),
            Wish::Leave(go) => return Some(go),
        }
        None
    }
}

/// Built-in names are typed in lower case, and shown with a capital.
pub fn title_case(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
