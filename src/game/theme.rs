//! The one look of every panel.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, RichText, Stroke, TextStyle};

pub const INK: Color32 = Color32::from_rgb(30, 36, 54);
pub const PAPER: Color32 = Color32::from_rgb(240, 238, 230);
pub const MUTED: Color32 = Color32::from_rgb(165, 174, 198);
pub const ACCENT: Color32 = Color32::from_rgb(255, 186, 64);
pub const SLATE: Color32 = Color32::from_rgb(52, 61, 88);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Heading, 21.0), (TextStyle::Body, 14.5), (TextStyle::Button, 14.5), (TextStyle::Small, 12.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        (style.spacing.item_spacing, style.spacing.button_padding) = (egui::vec2(7.0, 7.0), egui::vec2(10.0, 5.0));
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (INK, INK, Color32::from_rgb(21, 25, 39));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, INK));
        (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(MUTED), true);
        let (lit, widgets) = (Color32::from_rgb(76, 88, 124), &mut visuals.widgets);
        for (widget, fill) in [
            (&mut widgets.noninteractive, INK),
            (&mut widgets.inactive, SLATE),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color, widget.corner_radius) =
                (fill, fill, PAPER, CornerRadius::same(7));
        }
        widgets.noninteractive.bg_stroke.color = SLATE;
    });
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(INK).inner_margin(12)
}

pub fn section(ui: &mut egui::Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(MUTED));
}

/// A line of text on a dark pill, over the scene.
pub fn tag(painter: &egui::Painter, at: egui::Pos2, text: impl Into<String>, colour: Color32) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(14.5), colour);
    let rect = egui::Align2::CENTER_CENTER.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(egui::vec2(9.0, 4.0)), 10.0, INK.gamma_multiply(0.85));
    painter.galley(rect.min, galley, colour);
}
