//! The Workshop: pull bones out of a body, and give them muscles. The rules are in [`sinew_model::workshop`].

mod drawing;
mod handles;
mod inspector;
mod picking;
mod pointer;
mod toolbar;
mod twitch;

use std::sync::Arc;

use bevy_egui::egui;
use glam::{DVec3, Vec3};
use sinew_library::{Id, Item, Library};
use sinew_model::creature::Anchor;
use sinew_model::workshop::{Advice, Draft, Edit, advice};
use sinew_model::{BodySource, Creature, Refusal, Result};

use super::figure::Figure;
use super::navigation::Go;
use super::scene::Scene;
use super::shared::Shared;
use super::theme;
use super::view::View;
use picking::Part;
use pointer::Drag;
use twitch::Twitch;

const ADVICE_SHOWN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Pull,
    Move,
    Muscle,
    Strut,
    Ligament,
}

pub struct Workshop {
    /// `None` until the creature is changed or trained.
    pub id: Option<Id>,
    draft: Draft,
    figure: Figure,
    advice: Vec<Advice>,
    view: View,
    tool: Tool,
    is_mirrored: bool,
    snaps: bool,
    selected: Option<Part>,
    drag: Option<Drag>,
    /// Where a muscle, strut or ligament has been started.
    first_end: Option<Anchor>,
    twitch: Option<Twitch>,
    /// Counts presses. All edits between two of them are one step to undo.
    gesture: u64,
    /// As typed, which may be no valid name for the moment.
    name: String,
    refusal: Option<Refusal>,
}

impl Workshop {
    pub fn new(creature: Creature, id: Option<Id>) -> Result<Self> {
        // Moving one of the library's would make it another body to its brains.
        let is_in_view = id.is_some()
            && creature.bounds()[0].y > -0.25 * creature.size()
            && creature.bounds()[0].y < 3.0 * creature.size();
        let draft = Draft::new(if is_in_view { creature.clone() } else { creature.grounded() })?;
        let mut workshop = Self {
            id,
            figure: Figure::new(&BodySource::Creature(draft.creature().clone()), draft.body().clone()),
            advice: advice(draft.body()),
            name: creature.name,
            draft,
            view: View::of(Vec3::ZERO, 1.0),
            tool: Tool::Pull,
            is_mirrored: true,
            snaps: true,
            selected: None,
            drag: None,
            first_end: None,
            twitch: None,
            gesture: 0,
            refusal: None,
        };
        workshop.look_from(0.3, 0.14);
        Ok(workshop)
    }

    /// A starter is never changed: it is copied.
    pub fn of(item: &Item) -> Result<Self> {
        match &item.source {
            BodySource::Creature(creature) if item.is_starter => {
                Self::new(Creature { name: format!("My {}", creature.name), ..creature.clone() }, None)
            }
            BodySource::Creature(creature) => Self::new(creature.clone(), Some(item.id.clone())),
            _ => Err(Refusal("An OpenSim model is edited in OpenSim. The Workshop is for creatures.".into())),
        }
    }

    pub fn title(&self) -> String {
        let (name, count) = (&self.creature().name, self.creature().bones.len());
        format!("{name}, {count} {}", if count == 1 { "bone" } else { "bones" })
    }

    fn creature(&self) -> &Creature {
        self.draft.creature()
    }

    pub fn replace(&mut self, creature: Creature) -> Result<()> {
        self.gesture += 1;
        self.draft.replace(Creature { name: self.creature().name.clone(), ..creature }, self.gesture)
    }

    pub fn train(&mut self, library: &mut Library) -> Go {
        let id = self.store(library);
        Go::Train(library.item(&id).slot())
    }

    fn store(&mut self, library: &mut Library) -> Id {
        let (source, body) = (BodySource::Creature(self.creature().clone()), self.draft.body().clone());
        match &self.id {
            Some(id) if library.item(id).source == source => {}
            Some(id) => library.update(id, source, body),
            None => self.id = Some(library.add(source, body)),
        }
        self.id.clone().expect("it was just set")
    }

    /// A bone that the edit adds becomes the selection.
    fn apply(&mut self, edit: &Edit) {
        let count = self.draft.before(self.gesture).bones.len();
        self.refusal = self.draft.apply(edit, self.is_mirrored, self.gesture).err();
        if let Some(new) = self.creature().bones.get(count) {
            self.selected = Some(Part::Bone(new.name.clone()));
        }
    }

    /// The pitch of the grid that ends snap to, if they do.
    fn grid(&self) -> Option<f64> {
        let fine = self.draft.before(self.gesture).size() / 80.0;
        self.snaps.then(|| [0.002, 0.005, 0.01, 0.02, 0.05].into_iter().find(|&pitch| pitch >= fine).unwrap_or(0.1))
    }

    /// Frames the creature and the ground under it.
    fn look_from(&mut self, yaw: f32, pitch: f32) {
        let [low, high] = self.creature().bounds();
        let (focus, size) = (low.with_y(0.0).midpoint(high), (high - low.with_y(0.0)).max_element());
        self.view = View { yaw, pitch, focus: focus.as_vec3(), distance: 3.9 * size as f32, ..self.view };
    }

    /// From the body's own places to the drawing's, which may hang above the ground.
    fn lift(&self) -> Vec3 {
        (DVec3::Y * self.creature().bounds()[0].y).as_vec3()
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Go> {
        let is_typing = ui.ctx().text_edit_focused();
        // The keys that type a name are one gesture. A press of the pointer always begins another.
        let is_key = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
        let begins = ui.input(|input| input.pointer.any_pressed() || (!is_typing && input.events.iter().any(is_key)));
        if begins && self.drag.is_none() {
            (self.gesture, self.refusal) = (self.gesture + 1, None);
        }
        theme::side(egui::Panel::left("tools"), 176.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.toolbar(ui, is_typing)));
        let trains =
            theme::side(egui::Panel::right("inspector"), 290.0).show(ui, |ui| self.inspector(ui, is_typing)).inner;
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
        self.view.steer(ui, &area, self.figure.size, self.drag.is_none() && self.first_end.is_none());
        let hovered = self.take_pointer(ui, &area, shared.coach.instructions);

        if !Arc::ptr_eq(&self.figure.body, self.draft.body()) {
            let id = self.store(&mut shared.library);
            (self.figure, self.advice) =
                (Figure::new(&shared.library.item(&id).source, self.draft.body().clone()), advice(self.draft.body()));
            (self.selected, self.twitch) =
                (self.selected.take().filter(|part| part.is_in(self.draft.creature())), None);
        }
        self.draw(
            &ui.painter_at(area.rect),
            scene,
            hovered.as_ref(),
            ui.input(|input| input.pointer.latest_pos()),
            shared.seconds,
        );
        match &self.refusal {
            Some(refusal) => theme::tag(
                ui.painter(),
                area.rect.center_bottom() - egui::vec2(0.0, 28.0),
                format!("⚠ {refusal}"),
                theme::ACCENT,
            ),
            None => theme::hint(ui, area.rect, self.hint(), &mut shared.preferences.shows_hints),
        }
        trains.then(|| self.train(&mut shared.library))
    }

    fn hint(&self) -> &'static str {
        match (self.tool, self.first_end.is_some(), self.creature().bones.len()) {
            _ if matches!(self.selected, Some(Part::Muscle(_))) && self.first_end.is_none() => {
                "Drag the muscle's dots to move it. Further from the joint is stronger but slower."
            }
            (Tool::Pull, _, 1) => "Drag down from the body to pull out a pair of legs.",
            (Tool::Pull, _, 2..5) => "Drag from the end of a leg for a knee, or from the body for more legs.",
            (Tool::Pull, ..) => "Drag from any bone to pull out another. Click a part to change it. Enter trains it.",
            (Tool::Move, ..) => "Drag a dot to move that end. Whatever hangs from it follows.",
            (_, false, _) => "Click one bone and then another, or drag from one to the other.",
            (_, true, _) => "Now click another bone, where it ends. Esc cancels.",
        }
    }
}
