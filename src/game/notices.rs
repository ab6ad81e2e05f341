//! Messages at the foot of the window. None of them blocks anything.

use std::fmt::Display;

use bevy_egui::egui::{self, Align2};

use super::theme;

const SECONDS: f64 = 6.0;
const MOST: usize = 3;

#[derive(Default)]
pub struct Notices(Vec<Notice>);

struct Notice {
    text: String,
    /// `None` stays until it is dismissed.
    seconds_left: Option<f64>,
}

impl Notices {
    pub fn say(&mut self, text: impl Display) {
        self.add(text.to_string(), Some(SECONDS));
    }

    pub fn warn(&mut self, trouble: impl Display) {
        self.add(format!("⚠ {trouble}"), None);
    }

    pub fn report<T>(&mut self, result: sinew_model::Result<T>) -> Option<T> {
        result.map_err(|trouble| self.warn(trouble)).ok()
    }

    fn add(&mut self, text: String, seconds_left: Option<f64>) {
        self.0.retain(|old| old.text != text && old.seconds_left.is_none());
        self.0.push(Notice { text, seconds_left });
    }

    pub fn show(&mut self, context: &egui::Context, seconds: f64) {
        self.0.retain_mut(|notice| notice.seconds_left.as_mut().is_none_or(|left| (*left -= seconds, *left > 0.0).1));
        let area = egui::Area::new("notices".into())
            .anchor(Align2::CENTER_BOTTOM, [0.0, -150.0])
            .order(egui::Order::Foreground);
        area.show(context, |ui| {
            for index in (self.0.len().saturating_sub(MOST)..self.0.len()).rev() {
                theme::panel().corner_radius(10).stroke((1.5, theme::ACCENT)).show(ui, |ui| {
                    ui.set_width(520.0);
                    ui.label(&self.0[index].text);
                    if self.0[index].seconds_left.is_none() && ui.button("Dismiss").clicked() {
                        self.0.remove(index);
                    }
                });
            }
        });
    }
}
