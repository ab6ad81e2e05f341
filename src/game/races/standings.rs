//! The order of a race, as a table and as tags over the racers.

use bevy_egui::egui::{self, Color32, RichText};
use glam::Vec3;
use sinew_race::State;
use sinew_race::cup::MEDALS;

use super::broadcast::{Broadcast, Sighting};
use crate::game::theme;
use crate::game::view::View;

pub const MEDAL_COLOURS: [Color32; 3] =
    [Color32::from_rgb(255, 214, 64), Color32::from_rgb(208, 216, 230), Color32::from_rgb(208, 134, 78)];

pub fn medal_table(ui: &mut egui::Ui, times: &[(String, f64)]) {
    egui::Grid::new("medals").min_col_width(62.0).min_row_height(16.0).show(ui, |ui| {
        for ((medal, colour), (name, time)) in MEDALS.into_iter().zip(MEDAL_COLOURS).zip(times) {
            ui.label(RichText::new(medal).color(colour));
            ui.label(format!("{time:.2} s"));
            ui.weak(format!("run by {name}"));
            ui.end_row();
        }
    });
}

/// Returns the racer that was clicked.
pub fn table(ui: &mut egui::Ui, show: &Broadcast, sightings: &[Sighting], time: f64, star: usize) -> Option<usize> {
    let mut clicked = None;
    for (place, racer) in (1..).zip(show.standings(sightings, time)) {
        let (frame, entrant) = (&sightings[racer].frame, &show.replay.entrants[racer]);
        let result = show.replay.results.iter().find(|placing| placing.entrant == racer).map(ToString::to_string);
        let standing = match frame.state {
            state if state == State::Finished || time >= show.replay.film.seconds() => result.unwrap_or_default(),
            State::Fallen => "fell".into(),
            State::Stuck => "stuck".into(),
            _ => format!("{:.1} m", frame.progress.max(0.0)),
        };
        let row = egui::Button::selectable(racer == star, format!("{place}   {}", show.names[racer]));
        let row = row.right_text(standing).truncate().min_size(egui::vec2(ui.available_width(), 0.0));
        let about = format!("{:.1} kg, {} class. Click to follow it", entrant.body.mass(), entrant.class().name());
        clicked = clicked.or(ui.add(row).on_hover_text(about).clicked().then_some(racer));
    }
    clicked
}

/// Each is a name, the place that it is over, and its colour. One that would cover an earlier one moves up.
pub fn tags(painter: &egui::Painter, view: &View, tags: impl Iterator<Item = (String, Vec3, Color32)>) {
    let mut taken: Vec<egui::Pos2> = Vec::new();
    for (name, place, colour) in tags {
        let Some(mut at) = view.project(place).filter(|at| painter.clip_rect().contains(*at)) else { continue };
        at.y -= 14.0;
        while let Some(other) =
            taken.iter().find(|other| (other.x - at.x).abs() < 84.0 && (other.y - at.y).abs() < 25.0)
        {
            at.y = other.y - 26.0;
        }
        theme::tag(painter, at, name.chars().take(20).collect::<String>(), colour);
        taken.push(at);
    }
}
