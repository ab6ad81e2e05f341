//! Races: pick the entries and an arena in the lobby, watch the race or any replay, and build arenas.

mod broadcast;
mod editor;
mod lobby;
mod standings;
mod viewer;
mod wish;

use std::sync::Arc;

use bevy_egui::egui;
use sinew_library::{ArenaId, Id};
use sinew_race::{Entrant, Replay};

use super::navigation::Go;
use super::scene::Scene;
use super::shared::Shared;
pub use broadcast::{Broadcast, Camera};
use editor::Editor;
use lobby::Lobby;
use viewer::Viewer;
use wish::{Occasion, Wish};

pub struct Races {
    lobby: Lobby,
    room: Room,
}

enum Room {
    Lobby,
    Viewer(Box<Viewer>),
    Editor(Box<Editor>),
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

    pub fn choose(&mut self, racer: Id) {
        self.lobby.choose(racer);
    }

    /// Races these at once, for no medal.
    pub fn compare(&mut self, entrants: Vec<Entrant>, shared: &mut Shared) {
        self.lobby.run(entrants, true, shared);
    }

    /// The lobby, against this entrant.
    pub fn challenge(&mut self, rival: Entrant, arena: Option<ArenaId>, shared: &mut Shared) {
        self.lobby.entries.challenge(rival);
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
        &self.lobby.entries.racer
    }

    pub fn title(&self, shared: &Shared) -> String {
        match &self.room {
            Room::Lobby => {
                let points = self.lobby.points().map_or(String::new(), |points| format!(", {points} points"));
                format!("Races: {}{points}", self.lobby.entries.title(&shared.library))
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
            Wish::Watch(replay, occasion) => {
                self.room = Room::Viewer(Box::new(match occasion {
                    Occasion::Race(stakes, ghost) => Viewer::of_race(replay, stakes, ghost),
                    Occasion::Friendly => Viewer::of_friendly(replay),
                    Occasion::Kept => Viewer::of_replay(replay, true, shared),
                }));
            }
            Wish::Challenge(rival, replay) => {
                let arena = shared.library.arenas.adopt(&replay.arena).or_sprint();
                self.challenge(rival, Some(arena), shared);
            }
            Wish::Edit(arena, id) => self.room = Room::Editor(Box::new(Editor::new(arena, id))),
            Wish::Leave(go) => return Some(go),
        }
        None
    }
}
