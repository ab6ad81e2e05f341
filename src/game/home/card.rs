//! A creature's card on the shelf, with a flat picture of it.

use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, vec2};
use glam::{Quat, Vec3};

use crate::game::figure::{Figure, Stance};
use crate::game::scene::{Form, Paint, Scene};
use crate::game::theme;

pub const SIZE: egui::Vec2 = vec2(132.0, 122.0);

pub fn show(
    ui: &egui::Ui,
    response: egui::Response,
    figure: &Figure,
    is_starter: bool,
    is_chosen: bool,
) -> egui::Response {
    let rect = response.rect;
    let painter = ui.painter_at(rect);
    let edge = if is_chosen {
        (3.0, theme::ACCENT)
    } else {
        (1.0, if response.hovered() { theme::PAPER } else { theme::SLATE })
    };
    painter.rect(rect, 10.0, theme::SLATE, edge, egui::StrokeKind::Inside);
    portrait(&painter, figure, Rect::from_min_max(rect.min + vec2(12.0, 22.0), rect.max - vec2(12.0, 32.0)));
    painter.text(
        rect.center_bottom() - vec2(0.0, 16.0),
        Align2::CENTER_CENTER,
        &figure.body.name,
        FontId::proportional(14.5),
        theme::PAPER,
    );
    if !is_starter {
        painter.text(rect.min + vec2(9.0, 6.0), Align2::LEFT_TOP, "yours", FontId::proportional(11.0), theme::ACCENT);
    }
    response.on_hover_text("Click to choose, double-click to train")
}

/// The bones and eyes as outlined strokes, from back to front.
fn portrait(painter: &egui::Painter, figure: &Figure, frame: Rect) {
    let (mut scene, stance) = (Scene::default(), Stance::at_rest(&figure.body));
    figure.draw_bones(&mut scene, &stance, |bone| Paint::Solid(figure.colours[bone]));
    figure.draw_eyes(&mut scene, &stance);
    let turn = Quat::from_rotation_x(0.25) * Quat::from_rotation_y(-0.45);
    let flat = |point: Vec3| Pos2::new(point.x, -point.y);
    let mut strokes: Vec<_> = (scene.parts.iter())
        .map(|part| {
            let shaft = if let Form::Capsule(grade) = part.form {
                (Form::shaft(grade) / 2.0 + 1.0) * part.scale.y - part.scale.x
            } else {
                0.0
            };
            let ends = [-shaft, shaft].map(|along| turn * (part.centre + part.rotation * Vec3::Y * along));
            (
                ends[0].midpoint(ends[1]).z + if shaft == 0.0 { figure.size } else { 0.0 },
                ends.map(flat),
                part.scale.x,
                part.paint,
            )
        })
        .collect();
    strokes.sort_by(|a, b| a.0.total_cmp(&b.0));

    let bounds = strokes
        .iter()
        .fold(Rect::NOTHING, |bounds, (_, ends, radius, _)| bounds.union(Rect::from_points(ends).expand(*radius)));
    let zoom = (frame.size() / bounds.size()).min_elem();
    for (_, ends, radius, Paint::Solid([r, g, b]) | Paint::Glow([r, g, b]) | Paint::Ghost([r, g, b])) in strokes {
        let ends = ends.map(|end| frame.center() + (end - bounds.center()) * zoom);
        for (radius, colour) in [(radius * zoom + 1.0, theme::INK), (radius * zoom, Color32::from_rgb(r, g, b))] {
            painter.line_segment(ends, (2.0 * radius, colour));
            painter.extend(ends.map(|end| egui::Shape::circle_filled(end, radius, colour)));
        }
    }
}
