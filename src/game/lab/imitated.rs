//! A motion that was dropped on the Lab: the part of it that is imitated, and what fitting it to the body changed.

use std::path::PathBuf;

use bevy_egui::egui;

pub struct Imitated {
    pub path: PathBuf,
    pub between: [f64; 2],
    /// A sentence for each.
    pub changes: Vec<String>,
    pub shows_changes: bool,
}

impl Imitated {
    /// Returns whether the player asks for the part that is now set.
    pub fn show(&mut self, ui: &mut egui::Ui) -> bool {
        let [from, to] = &mut self.between;
        let row = ui.horizontal(|ui| {
            ui.add(egui::DragValue::new(from).speed(0.02).max_decimals(2).prefix("From ").suffix(" s"));
            ui.add(egui::DragValue::new(to).speed(0.02).max_decimals(2).prefix("to ").suffix(" s"));
            ui.button("Use").on_hover_text("Imitate only this part of the recording").clicked()
        });
        ui.toggle_value(&mut self.shows_changes, "What fitting it changed");
        let window = egui::Window::new("What fitting the recording changed").open(&mut self.shows_changes);
        window.collapsible(false).resizable(false).default_pos([280.0, 130.0]).show(ui.ctx(), |ui| {
            ui.set_width(560.0);
            self.changes.iter().for_each(|change| _ = ui.label(format!("{change}.")));
        });
        row.inner
    }
}
