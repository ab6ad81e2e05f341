//! The top bar: the screens, what is training, and the settings.

use bevy_egui::egui::{self, Key, Modifiers, RichText};
use sinew_library::Preferences;

use super::{Screen, Shell};
use crate::game::lab::Lab;
use crate::game::navigation::Go;
use crate::game::shared::Shared;
use crate::game::theme;

impl Shell {
    pub(super) fn bar(&mut self, ui: &mut egui::Ui) -> Option<Go> {
        ui.label(RichText::new("Sinew").heading().color(theme::ACCENT));
        ui.add_space(14.0);
        let mut go = None;
        let tabs = [
            (Screen::Home, "Home", "Your creatures"),
            (Screen::Workshop, "Workshop", "Change this creature"),
            (Screen::Gym, "Gym", "Train this creature"),
            (Screen::Races, "Races", "Race this creature, build arenas and watch replays"),
            (Screen::Lab, "Lab", "Human models that walk and climb"),
        ];
        for (screen, name, tip) in tabs {
            if ui.selectable_label(self.screen == screen, name).on_hover_text(tip).clicked() && self.screen != screen {
                go = match screen {
                    Screen::Home => Some(Go::Home),
                    Screen::Lab => Some(Go::Lab),
                    Screen::Workshop => Some(self.subject().map_or(Go::Draft, Go::Edit)),
                    Screen::Gym if self.screen == Screen::Workshop || self.subject().is_none() => {
                        self.workshop.as_mut().map(|workshop| workshop.train(&mut self.shared.library))
                    }
                    Screen::Gym => self.subject().map(|id| {
                        let last = self.gym.as_ref().map(|gym| gym.slot.clone()).filter(|slot| slot.id == id);
                        Go::Train(last.unwrap_or_else(|| self.shared.library.item(&id).slot()))
                    }),
                    Screen::Races if self.races.holds_unsaved_replay() => Some(Go::Replay),
                    Screen::Races => {
                        let gym = self.gym.as_ref().filter(|_| self.screen == Screen::Gym);
                        Some(Go::Race(None, gym.map(|gym| gym.slot.arena.clone())))
                    }
                };
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.menu_button("Settings", |ui| settings_menu(ui, &mut self.shared));
            let is_asked = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::O));
            if ui
                .button("Open…")
                .on_hover_text(
                    "A creature, brain, arena, replay, episode, OpenSim model or recording (Ctrl+O). Or drop the file on this window",
                )
                .clicked()
                || is_asked
            {
                self.shared.dialogs.open();
            }
            if self.trouble.is_some() {
                ui.colored_label(theme::ACCENT, "⚠ Not saved");
            }
            if self.lab.as_ref().is_some_and(Lab::is_training) {
                ui.weak("The Lab is training");
            }
            let mut active: Vec<_> = self
                .shared
                .coach
                .active()
                .map(|(slot, _)| {
                    (format!("{} is learning to {}", self.shared.library.item(&slot.id).body.name, slot.task), slot)
                })
                .collect();
            active.sort_by(|a, b| a.0.cmp(&b.0));
            for (text, slot) in active.into_iter().take(3) {
                if ui
                    .add(egui::Button::new(RichText::new(text).color(theme::MUTED)).frame(false).truncate())
                    .on_hover_text("Watch it in the Gym")
                    .clicked()
                {
                    go = Some(Go::Train(slot.clone()));
                }
            }
        });
        go
    }
}

fn settings_menu(ui: &mut egui::Ui, Shared { preferences, library, .. }: &mut Shared) {
    theme::section(ui, "Size of text and panels");
    ui.horizontal(|ui| {
        Preferences::SCALES
            .map(|scale| ui.selectable_value(&mut preferences.scale, scale, format!("{:.0}%", 100.0 * scale)))
    });
    ui.checkbox(&mut preferences.is_muted, "Mute");
    ui.checkbox(&mut preferences.shows_hints, "Show hints");
    ui.checkbox(&mut preferences.trains_several, "Train several creatures at once")
        .on_hover_text("Otherwise starting one pauses the others");
    theme::section(ui, "Your creatures are kept in");
    ui.weak(library.folder().display().to_string());
}
