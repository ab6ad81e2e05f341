//! The scrubber, and saving the episode that it plays.

use bevy_egui::egui::{self, Key};
use sinew_env::{Brain, Trajectory};
use sinew_model::file;

use crate::game::exhibit::Exhibit;
use crate::game::shared::Shared;
use crate::game::theme;

type Writer = fn(&Trajectory, &mut dyn std::io::Write) -> std::io::Result<()>;

pub struct Player {
    pub is_paused: bool,
    /// Simulated seconds in each real one.
    speed: f64,
}

impl Default for Player {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0 }
    }
}

impl Player {
    /// The clock a frame later. After `end` it is back at 0.
    pub fn advance(&self, clock: f64, seconds: f64, end: f64) -> f64 {
        let later = clock + if self.is_paused { 0.0 } else { self.speed * seconds };
        if later > end { 0.0 } else { later }
    }

    /// `more` fills the right of its second row.
    pub fn show(&mut self, ui: &mut egui::Ui, clock: &mut f64, seconds: f64, more: impl FnOnce(&mut egui::Ui)) {
        ui.horizontal(|ui| {
            let toggle = ui.add_sized([62.0, 26.0], egui::Button::new(if self.is_paused { "Play" } else { "Pause" }));
            self.is_paused ^= toggle.on_hover_text("Space").clicked() || theme::is_pressed(ui, Key::Space);
            ui.spacing_mut().slider_width = ui.available_width() - 60.0;
            let mut shown = clock.min(seconds);
            let scrubber = ui.add(egui::Slider::new(&mut shown, 0.0..=seconds).show_value(false));
            if scrubber.is_pointer_button_down_on() || scrubber.drag_stopped() || scrubber.clicked() {
                (*clock, self.is_paused) = (shown, true);
            }
            ui.label(format!("{shown:.2} s"));
        });
        ui.horizontal(|ui| {
            theme::speeds(ui, &mut self.speed);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), more);
        });
    }
}

pub fn exports(ui: &mut egui::Ui, exhibit: &Exhibit, brain: Option<&Brain>, shared: &mut Shared) {
    if let Some(brain) = brain
        && ui.button("Brain…").on_hover_text("One file, with its body and its reference").clicked()
    {
        shared.dialogs.export_text(&exhibit.name, "brain", brain.to_text());
    }
    let tables: [(_, _, _, Writer); 2] = [
        ("CSV…", "csv", "Joint angles in degrees, muscle forces and ground forces", Trajectory::write_csv),
        (".sto…", "sto", "States and excitations, for OpenSim", Trajectory::write_sto),
    ];
    for (name, extension, tip, write) in tables {
        if ui.button(name).on_hover_text(tip).clicked() {
            let trajectory = exhibit.trajectory.clone();
            shared
                .dialogs
                .export(&exhibit.name, extension, move |path| file::save(path, |out| write(&trajectory, out)));
        }
    }
    ui.weak("Export");
}
