//! What is around every screen: the way between screens, and saving.

mod bar;
mod opening;

use std::path::PathBuf;

use bevy::prelude::Resource;
use bevy_egui::egui::{self, Key, Modifiers};
use sinew_library::{Coach, Id, Library, Preferences};
use sinew_model::Refusal;
use sinew_physics::InstructionSet;

use super::dialogs::{Answer, Dialogs};
use super::gym::Gym;
use super::home::Home;
use super::lab::Lab;
use super::navigation::Go;
use super::notices::Notices;
use super::races::Races;
use super::scene::Scene;
use super::shared::Shared;
use super::sounds::Sounds;
use super::theme;
use super::workshop::Workshop;

/// An edit is saved this soon. A save that failed is tried again as often.
const SAVE_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Home,
    Workshop,
    Gym,
    Races,
    Lab,
}

#[derive(Resource)]
pub struct Shell {
    shared: Shared,
    screen: Screen,
    home: Home,
    /// Kept while the player is elsewhere, with all that can be undone.
    workshop: Option<Workshop>,
    gym: Option<Gym>,
    races: Races,
    lab: Option<Lab>,
    /// What the screen before the Lab was about.
    before_lab: Option<Id>,
    since_save: f64,
    /// What the player has been told about saving, so that it is said once.
    trouble: Option<Refusal>,
}

impl Shell {
    pub fn new(folder: PathBuf, instructions: InstructionSet, seed: u64) -> Self {
        let (library, troubles) = Library::open(folder);
        let mut notices = Notices::default();
        troubles.into_iter().for_each(|trouble| notices.warn(trouble));
        let preferences = notices.report(Preferences::open(library.folder())).unwrap_or_default();
        let mut shared = Shared {
            library,
            coach: Coach::new(instructions, seed),
            notices,
            dialogs: Dialogs::default(),
            sounds: Sounds::default(),
            preferences,
            seconds: 0.0,
        };
        Self {
            home: Home::new(&shared, None),
            races: Races::new(&mut shared),
            shared,
            screen: Screen::Home,
            workshop: None,
            gym: None,
            lab: None,
            before_lab: None,
            since_save: 0.0,
            trouble: None,
        }
    }

    fn enter_lab(&mut self) -> (&mut Lab, &mut Shared) {
        (self.before_lab, self.screen) = (self.subject(), Screen::Lab);
        (self.lab.get_or_insert_with(|| Lab::new(&self.shared)), &mut self.shared)
    }

    pub fn title(&self) -> String {
        let subject = match self.screen {
            _ if self.shared.dialogs.is_open() => Some("Choose a file".into()),
            Screen::Home => Some(format!("Home: {}", self.shared.library.item(self.home.chosen()).body.name)),
            Screen::Workshop => self.workshop.as_ref().map(|workshop| format!("Workshop: {}", workshop.title())),
            Screen::Gym => self.gym.as_ref().map(|gym| format!("Gym: {}", gym.title(&self.shared))),
            Screen::Races => Some(self.races.title(&self.shared)),
            Screen::Lab => self.lab.as_ref().map(Lab::title),
        };
        format!("{} - Sinew", subject.unwrap_or_default())
    }

    /// One frame: reads the input, draws the panels, and fills in the scene.
    pub fn frame(&mut self, ui: &mut egui::Ui, scene: &mut Scene, seconds: f64) {
        let context = &ui.ctx().clone();
        // Panels are laid out for 1280 by 720, and grow with a larger window.
        let window = context.viewport_rect().size() * context.zoom_factor();
        context.set_zoom_factor(
            ((window.x / 1280.0).min(window.y / 720.0).powf(0.7) * self.shared.preferences.scale * 20.0)
                .round()
                .max(10.0)
                / 20.0,
        );
        self.shared.seconds = seconds;
        scene.clear();

        match self.shared.dialogs.show(context) {
            Some(Answer::Open(path)) => self.open(&path),
            Some(Answer::Exported(Ok(words))) => self.shared.notices.say(words),
            Some(Answer::Exported(Err(trouble))) => self.shared.notices.warn(trouble),
            None => {}
        }
        let preferences = self.shared.preferences;
        let from_bar = egui::Panel::top("bar")
            .frame(theme::panel().inner_margin(egui::vec2(12.0, 8.0)))
            .show(ui, |ui| ui.horizontal(|ui| self.bar(ui)).inner)
            .inner;
        let from_screen = match self.screen {
            Screen::Home => self.home.show(ui, scene, &mut self.shared),
            Screen::Workshop => self.workshop.as_mut().and_then(|workshop| workshop.show(ui, scene, &mut self.shared)),
            Screen::Gym => self.gym.as_mut().and_then(|gym| gym.show(ui, scene, &mut self.shared)),
            Screen::Races => self.races.show(ui, scene, &mut self.shared),
            Screen::Lab => self.lab.as_mut().and_then(|lab| lab.show(ui, scene, &mut self.shared)),
        };
        if !self.shared.dialogs.is_open() {
            self.shared.notices.show(context, seconds);
        }
        from_screen.or(from_bar).into_iter().for_each(|go| self.go(go));

        if preferences != self.shared.preferences {
            self.shared.notices.report(self.shared.preferences.save(self.shared.library.folder()));
        }
        self.since_save += seconds;
        let is_asked = context.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
        if is_asked || self.since_save >= SAVE_SECONDS {
            self.save();
        }
        if is_asked && self.trouble.is_none() {
            self.shared.notices.say("Saved. Sinew also saves by itself, as you go.");
        }
    }

    pub fn save(&mut self) {
        let Shared { library, coach, notices, .. } = &mut self.shared;
        let unsaved_brain =
            || coach.runs.values().map(|run| run.background.progress()).find(|progress| progress.is_unsaved())?.trouble;
        let trouble = library.save().err().or_else(unsaved_brain);
        match (&self.trouble, &trouble) {
            (None, Some(trouble)) => notices.warn(format_args!("{trouble}\nYour work is still here, and saving is tried again every moment. Export keeps a copy elsewhere.")),
            (Some(_), None) => notices.say("Saving works again, and everything is saved."),
            _ => {}
        }
        (self.trouble, self.since_save) = (trouble, 0.0);
    }

    /// The creature that was last used. `None` is the Workshop's, while that is not in the library.
    fn subject(&self) -> Option<Id> {
        match self.screen {
            Screen::Home => Some(self.home.chosen().clone()),
            Screen::Lab => self.before_lab.clone(),
            Screen::Workshop => self.workshop.as_ref()?.id.clone(),
            Screen::Gym => Some(self.gym.as_ref()?.slot.id.clone()),
            Screen::Races => Some(self.races.racer().clone()),
        }
    }

    pub fn go(&mut self, go: Go) {
        if let (Go::Replay | Go::Challenge(_) | Go::Race(None, _), Some(racer)) = (&go, self.subject()) {
            self.races.choose(racer);
        }
        match go {
            Go::Home => (self.home, self.screen) = (Home::new(&self.shared, self.subject()), Screen::Home),
            Go::Replay => self.screen = Screen::Races,
            Go::Draft => self.screen = Screen::Workshop,
            Go::Lab => drop(self.enter_lab()),
            Go::Challenge(rival) => {
                self.races.challenge(rival, None, &mut self.shared);
                self.screen = Screen::Races;
            }
            Go::Draw(creature) => self.enter_workshop(Workshop::new(creature, None)),
            Go::Edit(id) if self.workshop.as_ref().is_some_and(|workshop| workshop.id.as_ref() == Some(&id)) => {
                self.screen = Screen::Workshop
            }
            Go::Edit(id) => self.enter_workshop(Workshop::of(self.shared.library.item(&id))),
            Go::Replace(id, creature) => {
                self.shared.coach.stop(&id);
                self.shared.notices.say("It now has the tuned muscles, and keeps the gait that it learned with them. Undo brings back yours.");
                self.go(Go::Edit(id));
                let replaced = self.workshop.as_mut().map(|workshop| workshop.replace(creature));
                self.shared.notices.report(replaced.transpose());
            }
            Go::Race(racer, arena) => {
                self.races.enter(racer, arena, &mut self.shared);
                self.screen = Screen::Races;
            }
            Go::Compare(slot, entrants) => {
                self.go(Go::Race(Some(slot.id), Some(slot.arena.or_sprint())));
                self.races.compare(entrants, &mut self.shared);
            }
            Go::Train(mut slot) => {
                // After an edit, it goes back to what it was learning.
                if let Some(gym) =
                    self.gym.as_ref().filter(|gym| gym.slot.id == slot.id && self.screen == Screen::Workshop)
                {
                    (slot.task, slot.arena) = (gym.slot.task, gym.slot.arena.clone());
                }
                self.shared.coach.forget_resting(&slot);
                if !self.shared.preferences.trains_several {
                    self.shared.coach.pause_all_but(&slot);
                }
                self.shared.notices.report(self.shared.coach.train(&self.shared.library, &slot));
                (self.gym, self.screen) = (
                    Some(Gym::new(slot, &self.shared, self.gym.as_ref().filter(|_| self.screen == Screen::Gym))),
                    Screen::Gym,
                );
            }
        }
    }

    fn enter_workshop(&mut self, workshop: sinew_model::Result<Workshop>) {
        if let Some(workshop) = self.shared.notices.report(workshop) {
            (self.workshop, self.screen) = (Some(workshop), Screen::Workshop);
        }
    }
}
