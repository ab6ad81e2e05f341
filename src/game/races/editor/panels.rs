//! The editor's panels: what can be placed on the left, and the selected part's numbers on the right.

use bevy_egui::egui::{self, Key, Modifiers};
use glam::{DVec3, Vec3};
use sinew_model::arena::{Part, PropShape, Stock, Terrain};

use super::Editor;
use crate::game::shared::Shared;
use crate::game::theme;

const TOOLS: [(Option<Stock>, &str, Key); 7] = [
    (None, "Select", Key::V),
    (Some(Stock::Step), "Step", Key::Num1),
    (Some(Stock::Slope), "Slope", Key::Num2),
    (Some(Stock::Hill), "Hill", Key::Num3),
    (Some(Stock::Crate), "Crate", Key::Num4),
    (Some(Stock::Ball), "Ball", Key::Num5),
    (Some(Stock::Gate), "Gate", Key::Num6),
];

/// Returns whether it was changed.
fn number(ui: &mut egui::Ui, name: &str, value: &mut f64, range: [f64; 2], unit: &str) -> bool {
    ui.label(name);
    let slider = egui::Slider::new(value, range[0]..=range[1]).logarithmic(range[0] > 0.0).max_decimals(2);
    let is_changed = ui.add(slider.suffix(unit).clamping(egui::SliderClamping::Never)).changed();
    ui.end_row();
    is_changed
}

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut egui::Ui, is_typing: bool) {
        let is_free = !is_typing && self.drag.is_none();
        let pressed =
            |ui: &egui::Ui, modifiers, key| is_free && ui.input_mut(|input| input.consume_key(modifiers, key));
        theme::section(ui, "Parts");
        for (stock, name, key) in TOOLS {
            if theme::tool(ui, self.stock == stock, name, key).clicked() || pressed(ui, Modifiers::NONE, key) {
                self.stock = stock;
            }
        }
        if pressed(ui, Modifiers::NONE, Key::Escape) {
            (self.stock, self.selected, self.refusal) = (None, None, None);
        }
        theme::section(ui, "History");
        let can = [self.history.has_undo(&self.arena), self.history.has_redo(&self.arena)];
        let [undoes, redoes] = theme::history(ui, can, is_free);
        for is_undo in std::iter::repeat_n(true, undoes).chain(std::iter::repeat_n(false, redoes)) {
            if let Some(arena) = if is_undo { self.history.undo(&self.arena) } else { self.history.redo(&self.arena) } {
                (self.arena, self.name, self.selected, self.refusal) = (arena.clone(), arena.name.clone(), None, None);
            }
        }
        let held = |key| f32::from(is_free && ui.input(|input| input.key_down(key)));
        let pan =
            Vec3::new(held(Key::ArrowRight) - held(Key::ArrowLeft), 0.0, held(Key::ArrowDown) - held(Key::ArrowUp));
        self.view.focus += pan * 0.4 * self.view.distance * ui.input(|input| input.stable_dt).min(0.1);
    }

    /// Returns whether the player is done.
    pub(super) fn inspector(&mut self, ui: &mut egui::Ui, is_typing: bool, shared: &mut Shared) -> bool {
        let name = egui::TextEdit::singleline(&mut self.name).font(egui::TextStyle::Heading).char_limit(100);
        if ui.add(name).changed() {
            let (name, selected) = (self.name.trim().to_owned(), self.selected);
            self.apply(|arena| (arena.name = name, selected).1);
        }
        if ui.button("Export…").on_hover_text("Save it as a file to send to a friend").clicked() {
            shared.dialogs.export_text(&self.arena.name, "arena.ron", self.arena.to_text());
        }
        if let Some((part, corners)) = self.selected.zip(self.corners()) {
            theme::section(ui, self.kind(part));
            ui.spacing_mut().slider_width = 96.0;
            egui::Grid::new("numbers").show(ui, |ui| self.numbers(ui, part, corners));
            ui.horizontal(|ui| self.actions(ui, part, is_typing));
        }
        let done = |ui: &mut egui::Ui| theme::main_button(ui, "Race on it (Enter)").clicked();
        ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), done).inner
            || (!is_typing && ui.input(|input| input.key_pressed(Key::Enter)))
    }

    fn kind(&self, part: Part) -> &'static str {
        match part {
            Part::Terrain(index) => match self.arena.terrain[index] {
                Terrain::Box { .. } => "Step",
                Terrain::Slope { .. } => "Slope",
                Terrain::Heights { .. } => "Hills",
            },
            Part::Prop(index) if self.arena.props[index].shape == PropShape::Ball => "Ball",
            Part::Prop(_) => "Crate",
            Part::Gate(_) => "Gate",
            Part::Start => "Starting line",
            Part::Finish => "Finish line",
        }
    }

    fn numbers(&mut self, ui: &mut egui::Ui, part: Part, [low, high]: [DVec3; 2]) {
        let (mut middle, mut span) = (low.midpoint(high), high - low);
        let mut is_changed = number(ui, "Along", &mut middle.x, [0.0, 60.0], " m");
        is_changed |= part != Part::Finish && number(ui, "Across", &mut middle.z, [-10.0, 10.0], " m");
        match part {
            Part::Terrain(_) => {
                is_changed |= number(ui, "Length", &mut span.x, [0.1, 40.0], " m")
                    | number(ui, "Width", &mut span.z, [0.1, 20.0], " m")
                    | number(ui, "Height", &mut span.y, [0.01, 3.0], " m");
            }
            Part::Prop(index) => {
                is_changed |= number(ui, "Size", &mut span.z, [0.05, 5.0], " m");
                let mut mass = self.arena.props[index].mass;
                if number(ui, "Mass", &mut mass, [0.1, 500.0], " kg") {
                    self.apply(|arena| (arena.props[index].mass = mass, Some(part)).1);
                }
            }
            Part::Gate(_) => is_changed |= number(ui, "Width", &mut span.z, [0.5, 20.0], " m"),
            Part::Start | Part::Finish => {}
        }
        if is_changed {
            let low = (middle - span / 2.0).with_y(low.y);
            self.fit([low, low + span]);
        }
    }

    fn actions(&mut self, ui: &mut egui::Ui, part: Part, is_typing: bool) {
        if let Part::Terrain(index) = part
            && matches!(self.arena.terrain[index], Terrain::Slope { .. })
            && ui.button("Turn it round").clicked()
        {
            self.apply(|arena| (arena.terrain[index].turn_round(), Some(part)).1);
        }
        let is_asked = !is_typing && ui.input(|input| input.key_pressed(Key::Delete));
        if !matches!(part, Part::Start | Part::Finish) && (ui.button("Delete").clicked() || is_asked) {
            self.apply(|arena| (arena.remove(part), None).1);
        }
    }
}
