//! The plots beside the scene, tied to the scrubber.

use bevy_egui::egui::{self, Color32};
use egui_plot::{Line, LineStyle, VLine};
use sinew_studies::Chart;
use sinew_studies::plots::{Against, Quantity};

use super::exhibit::Exhibit;
use super::journey;
use crate::game::shell::Shared;
use crate::game::theme;

/// For the first brain, the second, and what they are compared with.
pub const COLOURS: [Color32; 3] = [theme::ACCENT, Color32::from_rgb(130, 225, 140), Color32::from_rgb(130, 170, 255)];

pub struct Plots {
    quantities: [Quantity; 3],
    page: Page,
    /// Of the reward.
    term: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Body(Against),
    Way,
    Sway,
}

impl Default for Plots {
    fn default() -> Self {
        let quantities =
            [Quantity::Angle("knee_angle_r".into()), Quantity::Force("soleus_r".into()), Quantity::Ground(0)];
        Self { quantities, page: Page::Body(Against::Time), term: "environment".into() }
    }
}

impl Plots {
    /// Returns the seconds that the pointer has scrubbed to.
    pub fn show(&mut self, ui: &mut egui::Ui, exhibits: &[&Exhibit], seconds: f64, shared: &mut Shared) -> Option<f64> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.page, Page::Body(Against::Time), "Over time");
            ui.selectable_value(&mut self.page, Page::Body(Against::Cycle), "Gait cycle");
            ui.selectable_value(&mut self.page, Page::Sway, "Sensor");
            ui.add_enabled_ui(exhibits[0].lesson.terms.target.is_some(), |ui| {
                ui.selectable_value(&mut self.page, Page::Way, "Journey")
            });
        });
        match self.page {
            Page::Body(against) => self.of_body(ui, exhibits, against, seconds, shared),
            Page::Way => journey::way(ui, exhibits, &mut self.term, seconds, shared),
            Page::Sway => {
                journey::sway(ui, exhibits, shared);
                None
            }
        }
    }

    /// Turns to the page that says most about an exhibit.
    pub fn suit(&mut self, exhibit: &Exhibit) {
        self.page = match &exhibit.lesson.terms {
            terms if !terms.sensors.is_empty() => Page::Sway,
            terms if terms.target.is_some() => Page::Way,
            _ => Page::Body(Against::Time),
        };
    }

    fn of_body(
        &mut self,
        ui: &mut egui::Ui,
        exhibits: &[&Exhibit],
        against: Against,
        seconds: f64,
        shared: &mut Shared,
    ) -> Option<f64> {
        let (first, height) = (exhibits[0], ui.available_height() / 3.0 - 41.0);
        let takes: Vec<_> = exhibits.iter().map(|exhibit| (&*exhibit.name, &exhibit.take)).collect();
        let body = &first.lesson.body;
        let angles = (0..body.coordinates.len()).filter(|&it| body.is_free(it) && body.coordinates[it].is_angle);
        let choices: [Vec<_>; 3] = [
            angles.map(|index| Quantity::Angle(body.coordinates[index].name.clone())).collect(),
            body.muscles.iter().map(|muscle| Quantity::Force(muscle.name.clone())).collect(),
            vec![Quantity::Ground(0), Quantity::Ground(1)],
        ];
        let mut scrubbed = None;
        for (quantity, choices) in self.quantities.iter_mut().zip(choices) {
            let chart = quantity.chart(&takes, against);
            ui.horizontal(|ui| {
                let choice = egui::ComboBox::from_id_salt(choices[0].name()).width(190.0).height(400.0);
                choice.selected_text(quantity.name()).show_ui(ui, |ui| {
                    choices
                        .iter()
                        .for_each(|choice| drop(ui.selectable_value(quantity, choice.clone(), choice.name())));
                });
                ui.weak(quantity.unit());
                export(ui, &chart, shared);
            });
            let cursor = match against {
                Against::Time => Some(first.take.time(0) + seconds),
                Against::Cycle => first.take.phase(quantity.side(), first.tick(seconds)).map(|share| 100.0 * share),
            };
            let pointer = draw(ui, &chart, exhibits.len(), height, cursor);
            scrubbed = scrubbed.or(pointer.filter(|_| against == Against::Time).map(|time| time - first.take.time(0)));
        }
        scrubbed
    }
}

/// A button at the right of a row.
pub fn export(ui: &mut egui::Ui, chart: &Chart, shared: &mut Shared) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.small_button("SVG…").on_hover_text("Save this plot").clicked() {
            shared.dialogs.export_text(&chart.axes[1], "svg", chart.svg());
        }
    });
}

/// The series after the first `simulated` are what they are compared with. Returns the x at which it is pressed.
pub fn draw(ui: &mut egui::Ui, chart: &Chart, simulated: usize, height: f32, cursor: Option<f64>) -> Option<f64> {
    let shown = theme::plot(&chart.axes, height).show(ui, |plot| {
        for (place, (name, lines)) in chart.series.iter().enumerate() {
            let (colour, style) = if place < simulated {
                (COLOURS[place % 3], LineStyle::Solid)
            } else {
                (COLOURS[2], LineStyle::dashed_dense())
            };
            for line in lines {
                let points: Vec<_> = line.iter().map(|&(x, y)| [x, y]).collect();
                plot.line(Line::new(name, points).color(colour).style(style).width(1.8));
            }
        }
        cursor.into_iter().for_each(|x| plot.vline(VLine::new("", x).color(theme::PAPER)));
        plot.pointer_coordinate().map(|point| point.x)
    });
    shown.inner.filter(|_| shown.response.is_pointer_button_down_on() || shown.response.clicked())
}
