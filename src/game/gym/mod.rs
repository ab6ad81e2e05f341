//! The Gym: ghosts try, and the champion runs in colour.

mod footfalls;
mod methods;
mod nursery;
mod panel;
mod showing;

use sinew_library::{Item, Slot};
use sinew_model::Arena;
use std::sync::Arc;

use bevy_egui::egui::{self, Key};
use sinew_env::{Scenario, TaskKind};
use sinew_learn::Progress;

use super::figure::{Figure, Stance};
use super::navigation::Go;
use super::scene::Scene;
use super::shared::Shared;
use super::theme;
use super::view::View;
use nursery::Nursery;
use showing::Showing;

/// A champion is on show for at least this long before the next takes its place, in seconds.
const LEAST_TURN: f64 = 2.0;

pub struct Gym {
    pub slot: Slot,
    /// Those that the creature can be set.
    tasks: Vec<TaskKind>,
    /// The creature as it was drawn, for its colours, and until there is a champion.
    figure: Figure,
    view: View,
    showing: Option<Showing>,
    /// The place of the earlier champion that the player has asked to see.
    pinned: Option<usize>,
    /// Simulated seconds in each real one.
    speed: f64,
    shows_ghosts: bool,
    shows_advanced: bool,
    /// In place of all the rest, while the player is there.
    nursery: Option<Nursery>,
}

impl Gym {
    /// It plays as `before` did, if the player has only changed what is learned.
    pub fn new(slot: Slot, shared: &Shared, before: Option<&Self>) -> Self {
        let (item, task) = (shared.library.item(&slot.id), slot.task.usual());
        let figure = Figure::new(&item.source, item.body.clone());
        let view = View::of(item.body.rest_pose().centre_of_mass().as_vec3(), figure.size * 1.1 * task.room());
        let view = if task.guidance().is_steered { View { yaw: -0.9, pitch: 0.4, ..view } } else { view };
        let (speed, shows_ghosts) = before.map_or((1.0, true), |before| (before.speed, before.shows_ghosts));
        Self {
            slot,
            tasks: tasks_for(item),
            figure,
            view,
            showing: None,
            pinned: None,
            speed,
            shows_ghosts,
            shows_advanced: false,
            nursery: None,
        }
    }

    fn progress(&self, shared: &Shared) -> Progress {
        shared.coach.runs.get(&self.slot).map(|run| run.background.progress()).unwrap_or_default()
    }

    pub fn title(&self, shared: &Shared) -> String {
        let best = self.progress(shared).champions.last().map(|best| panel::headline(best));
        let best = self.nursery.as_ref().map(Nursery::title).or(best).map(|it| format!(", {it}"));
        format!("{}{}", self.figure.body.name, best.unwrap_or_default())
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        if let Some(nursery) = &mut self.nursery {
            match nursery.show(ui, scene, &self.figure, shared) {
                Some(muscle) if muscle == nursery.muscle() => {}
                Some(muscle) => self.enter_nursery(muscle, shared),
                None => self.nursery = None,
            }
            return None;
        }
        let progress = self.progress(shared);
        let panel = theme::side(egui::Panel::right("gym"), 310.0);
        let go = panel
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.panel(ui, shared, &progress)).inner)
            .inner;
        if shared.coach.settings.get_mut(&self.slot).is_some_and(|settings| self.advanced(ui, settings)) {
            shared.notices.report(shared.coach.start(&shared.library, &self.slot, false));
            (self.pinned, self.showing) = (None, None);
        }
        egui::Panel::bottom("player").frame(theme::panel()).show(ui, |ui| self.player(ui, &progress));
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());

        self.choose_showing(&progress);
        self.view.steer(ui, &area, self.figure.size, self.showing.as_ref().is_none_or(|showing| !showing.is_held()));
        match &mut self.showing {
            Some(showing) => {
                showing.show(ui, &area, scene, &mut self.view, shared.seconds * self.speed, self.shows_ghosts)
            }
            None => self.figure.draw(scene, &Stance::at_rest(&self.figure.body)),
        }
        (scene.view, scene.size) = (self.view, self.figure.size);

        let hint = if self.slot.task.usual().guidance().is_steered {
            "Steer with the arrow keys, or A and D. Drag the creature to shove it."
        } else {
            "The ghosts are its latest tries. Drag the creature to shove it, or the sky to look around."
        };
        theme::hint(ui, area.rect, hint, &mut shared.preferences.shows_hints);
        go.or(theme::is_pressed(ui, Key::E).then(|| Go::Edit(self.slot.id.clone())))
    }

    fn enter_nursery(&mut self, muscle: usize, shared: &mut Shared) {
        let nursery = Nursery::new(&self.figure, muscle, shared.coach.next_seed(), shared.coach.instructions);
        self.nursery = shared.notices.report(nursery).or(self.nursery.take());
    }

    /// The pinned champion at once, or else the newest as soon as the one on show has had its turn.
    fn choose_showing(&mut self, progress: &Progress) {
        let Some(wanted) = self.pinned.and_then(|place| progress.champions.get(place)).or(progress.champions.last())
        else {
            return;
        };
        let is_due = self.showing.as_ref().is_none_or(|showing| {
            let has_had_turn = self.pinned.is_some()
                || (showing.seconds() > LEAST_TURN * self.speed && !showing.is_played_with())
                || showing.crowned.seconds == 0.0;
            showing.is_over() || (has_had_turn && !Arc::ptr_eq(&showing.crowned, wanted))
        });
        if is_due {
            self.showing = Some(Showing::new(wanted.clone(), &self.figure));
        }
        if let Some(showing) = &mut self.showing {
            showing.offer_population(&progress.population);
        }
    }

    /// The footfall diagram, the speed of play and the scrubber.
    fn player(&mut self, ui: &mut egui::Ui, progress: &Progress) {
        ui.horizontal(|ui| {
            ui.vertical(|ui| {
                ui.set_width(390.0);
                ui.horizontal(|ui| {
                    ui.label("Speed");
                    theme::speeds(ui, &mut self.speed);
                    ui.checkbox(&mut self.shows_ghosts, "Ghosts");
                });
                ui.horizontal(|ui| {
                    let count = progress.champions.len().max(1);
                    let mut number = self.pinned.map_or(count, |place| place + 1);
                    ui.label("Champion");
                    ui.spacing_mut().slider_width = 190.0;
                    if ui
                        .add_enabled(
                            count > 1,
                            egui::Slider::new(&mut number, usize::from(count > 1)..=count).show_value(false),
                        )
                        .on_hover_text("Look back at how it got here")
                        .changed()
                    {
                        self.pinned = (number < count).then(|| number - 1);
                    }
                    ui.weak(if self.pinned.is_some() { format!("{number} of {count}") } else { "the latest".into() });
                });
            });
            self.showing.iter().for_each(|showing| showing.footfalls.show(ui));
        });
    }
}

fn tasks_for(item: &Item) -> Vec<TaskKind> {
    let can_be_set = |&task: &TaskKind| {
        let scenario = Scenario::new(item.source.clone(), item.body.clone(), task, Arena::flat());
        scenario.refitted().and_then(|scenario| scenario.check()).is_ok()
    };
    TaskKind::ALL.iter().copied().filter(can_be_set).collect()
}
