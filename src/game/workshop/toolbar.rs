//! The Workshop's left panel: tools, views and undo, each with its key.

use std::f32::consts::FRAC_PI_2;

use bevy_egui::egui::{self, Key, Modifiers};

use super::{Tool, Workshop};
use crate::game::theme;

const TOOLS: [(Tool, &str, Key, &str); 5] = [
    (Tool::Pull, "Pull a bone", Key::B, "Drag from any bone to pull out a new one, with a joint and muscles"),
    (Tool::Move, "Move", Key::V, "Drag the ends of bones, and the axis of the selected joint"),
    (Tool::Muscle, "Muscle", Key::M, "Click two bones to join them with a muscle"),
    (Tool::Strut, "Strut", Key::S, "Click two bones to hold them apart with a stiff rod"),
    (Tool::Ligament, "Ligament", Key::L, "Click two bones to join them with an elastic band"),
];

const VIEWS: [(&str, Key, [f32; 2]); 4] = [
    ("Side", Key::Num1, [0.0, 0.02]),
    ("Front", Key::Num2, [FRAC_PI_2, 0.02]),
    ("Top", Key::Num3, [0.0, FRAC_PI_2]),
    ("3D", Key::Num4, [0.55, 0.3]),
];

impl Workshop {
    pub(super) fn toolbar(&mut self, ui: &mut egui::Ui, is_typing: bool) {
        let is_free = !is_typing && self.drag.is_none();
        let pressed =
            |ui: &egui::Ui, modifiers, key| is_free && ui.input_mut(|input| input.consume_key(modifiers, key));
        theme::section(ui, "Tools");
        for (tool, name, key, tip) in TOOLS {
            if theme::tool(ui, self.tool == tool, name, key).on_hover_text(tip).clicked()
                || pressed(ui, Modifiers::NONE, key)
            {
                (self.tool, self.first_end, self.selected) =
                    (tool, None, self.selected.take().filter(|part| matches!(part, super::Part::Bone(_))));
            }
        }
        if pressed(ui, Modifiers::NONE, Key::Escape) {
            (self.first_end, self.selected) = (None, None);
        }
        ui.add_space(4.0);
        ui.checkbox(&mut self.is_mirrored, "Mirror").on_hover_text("Do everything on both sides");
        ui.checkbox(&mut self.snaps, "Snap").on_hover_text("To a fine grid, and to the ground");

        theme::section(ui, "View");
        ui.horizontal_wrapped(|ui| {
            for (name, key, [yaw, pitch]) in VIEWS {
                let tip = format!(
                    "Key {}. Drag the background to orbit, scroll to zoom, and drag with the middle button to pan",
                    key.name()
                );
                if ui.add(egui::Button::new(name).min_size(egui::vec2(70.0, 0.0))).on_hover_text(tip).clicked()
                    || pressed(ui, Modifiers::NONE, key)
                {
                    self.look_from(yaw, pitch);
                }
            }
        });

        theme::section(ui, "History");
        let [undoes, redoes] = theme::history(ui, [self.draft.can_undo(), self.draft.can_redo()], is_free);
        (0..undoes).for_each(|_| self.draft.undo());
        (0..redoes).for_each(|_| self.draft.redo());
    }
}
