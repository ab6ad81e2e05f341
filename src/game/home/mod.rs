//! Home: creatures running, and the library to pick one from.

mod card;
mod parade;

use std::collections::HashMap;

use bevy_egui::egui::{self, Key, RichText};
use sinew_library::{Id, Item};
use sinew_model::workshop::blank;
use sinew_model::{BodySource, creature};

use super::figure::{Figure, PALETTE};
use super::navigation::Go;
use super::scene::Scene;
use super::shared::Shared;
use super::theme;
use parade::Parade;

/// Each is its starter, under a name of its own.
const TEMPLATES: [(&str, &str); 4] =
    [("Biped", "raptor"), ("Quadruped", "hound"), ("Six legs", "beetle"), ("Snake", "worm")];

pub struct Home {
    chosen: Id,
    /// Of those whose cards have been in view.
    figures: HashMap<Id, Figure>,
    parade: Parade,
}

impl Home {
    pub fn new(shared: &Shared, chosen: Option<Id>) -> Self {
        let items = || shared.library.items.iter().filter(|item| !item.is_deleted);
        let chosen = items()
            .find(|item| Some(&item.id) == chosen.as_ref())
            .or(items().next())
            .expect("there are starters")
            .id
            .clone();
        Self { parade: Parade::new(shared, &chosen), chosen, figures: HashMap::new() }
    }

    pub fn chosen(&self) -> &Id {
        &self.chosen
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        let from_shelf = egui::Panel::bottom("shelf").frame(theme::panel()).show(ui, |ui| self.shelf(ui, shared)).inner;
        let from_side = theme::side(egui::Panel::left("start"), 250.0)
            .show(ui, |ui| start(ui, shared).or(self.about(ui, shared)))
            .inner;
        self.parade.show(ui, scene, shared.seconds);
        from_shelf.or(from_side)
    }

    fn shelf(&mut self, ui: &mut egui::Ui, shared: &Shared) -> Option<Go> {
        let mut go = None;
        ui.style_mut().always_scroll_the_only_direction = true;
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                for item @ Item { id, .. } in shared.library.items.iter().filter(|item| !item.is_deleted) {
                    let (rect, card) = ui.allocate_exact_size(card::SIZE, egui::Sense::click());
                    if !ui.is_rect_visible(rect) {
                        continue;
                    }
                    let new = || Figure::new(&item.source, item.body.clone());
                    let figure = self.figures.entry(id.clone()).or_insert_with(new);
                    let card = card::show(ui, card, figure, item.is_starter, *id == self.chosen);
                    if card.double_clicked() {
                        go = Some(Go::Train(item.slot()));
                    } else if card.clicked() && *id != self.chosen {
                        (self.chosen, self.parade) = (id.clone(), Parade::new(shared, id));
                    }
                }
            });
        });
        go
    }

    fn about(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Go> {
        let (item, mut go) = (shared.library.item(&self.chosen), None);
        ui.add_space(8.0);
        ui.separator();
        ui.add(egui::Label::new(RichText::new(&item.body.name).heading()).truncate());
        ui.weak(format!(
            "{:.1} kg, {} bones, {} muscles",
            item.body.mass(),
            item.body.bones.len(),
            item.body.muscles.len()
        ));
        ui.label(
            self.parade.score().map_or("It has yet to learn to run on the flat".into(), |metres| {
                format!("Runs {metres:.1} m in 10 s")
            }),
        );
        ui.horizontal(|ui| {
            if ui.button("Train").on_hover_text("Watch it learn in the Gym (Enter)").clicked()
                || ui.input(|input| input.key_pressed(Key::Enter))
            {
                go = Some(Go::Train(item.slot()));
            }
            if ui.button("Race").clicked() {
                go = Some(Go::Race(Some(item.id.clone()), None));
            }
            let label = if item.is_starter { "Edit a copy" } else { "Edit" };
            if ui.add_enabled(matches!(item.source, BodySource::Creature(_)), egui::Button::new(label)).clicked() {
                go = Some(Go::Edit(item.id.clone()));
            }
        });
        let mut change = None;
        ui.horizontal(|ui| {
            if ui.button("Export…").on_hover_text("Save its body as a file to send to a friend").clicked() {
                shared.dialogs.export_text(&item.body.name, item.source.format().extension(), item.source.to_text());
            }
            if !item.is_starter && ui.button("Delete").on_hover_text("It can be brought back at any time").clicked() {
                shared.coach.stop(&item.id);
                change = Some((item.id.clone(), true));
            }
        });
        let deleted: Vec<_> = shared.library.items.iter().filter(|item| item.is_deleted).collect();
        if !deleted.is_empty() {
            ui.menu_button(format!("Bring back a deleted one ({})", deleted.len()), |ui| {
                egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    deleted
                        .iter()
                        .filter(|item| ui.button(&item.body.name).clicked())
                        .for_each(|item| change = Some((item.id.clone(), false)));
                });
            });
        }
        if let Some((id, is_deleted)) = change {
            shared.notices.report(shared.library.set_deleted(&id, is_deleted));
            *self = Self::new(shared, Some(id));
        }
        go
    }
}

fn start(ui: &mut egui::Ui, shared: &Shared) -> Option<Go> {
    let is_free = |name: &String| shared.library.items.iter().all(|item| item.body.name != *name);
    let name = |stem: &str| (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default();
    let mut drawn = None;
    if theme::main_button(ui, "Draw a new creature").on_hover_text("Start from a bare body (N)").clicked()
        || ui.input(|input| input.key_pressed(Key::N))
    {
        drawn = Some(blank(&name("Creature")));
    }
    theme::section(ui, "Or start from");
    ui.horizontal_wrapped(|ui| {
        for (title, starter) in TEMPLATES {
            if ui.button(title).clicked()
                && let Ok((BodySource::Creature(template), _)) = BodySource::open(starter.as_ref())
            {
                drawn = Some(sinew_model::Creature { name: name(title), ..template });
            }
        }
        if ui
            .button("Surprise me")
            .on_hover_text("A random creature, from the size of a mouse to that of an elephant")
            .clicked()
        {
            let seed = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros();
            drawn = Some(sinew_model::Creature { name: name("Surprise"), ..creature::generate(seed.into()) });
        }
    });
    // Each new creature gets the next of the bright colours.
    for bone in drawn.iter_mut().flat_map(|creature| &mut creature.bones) {
        bone.colour.get_or_insert(PALETTE[shared.library.items.len() % 6]);
    }
    drawn.map(Go::Draw)
}
