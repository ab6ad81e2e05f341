//! The plots beside the scene, tied to the scrubber.

use bevy_egui::egui::{self, Color32};
use egui_plot::{Line, LineStyle, VLine};
use sinew_env::Trajectory;
use sinew_studies::Chart;
use sinew_studies::plots::{Against, Quantity};

use super::approach;
use crate::game::exhibit::Exhibit;
use crate::game::shared::Shared;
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

/// For each of the three plots, what it can show of a body.
fn choices(Trajectory { scenario, feet, .. }: &Trajectory) -> [Vec<Quantity>; 3] {
    let body = &scenario.body;
    let angles = (0..body.coordinates.len()).filter(|&index| body.is_free(index) && body.coordinates[index].is_angle);
    let muscles = || body.muscles.iter().map(|muscle| muscle.name.clone());
    [
        angles.map(|index| Quantity::Angle(body.coordinates[index].name.clone())).collect(),
        muscles().map(Quantity::Force).chain(muscles().map(Quantity::Activation)).collect(),
        feet.iter().map(|foot| Quantity::Ground(foot.name.clone())).collect(),
    ]
}

impl Plots {
    pub fn new(exhibit: &Exhibit) -> Self {
        let quantities =
            [Quantity::Angle("knee_angle_r".into()), Quantity::Force("soleus_r".into()), Quantity::Ground("r".into())];
        let mut plots = Self { quantities, page: Page::Body(Against::Time), term: String::new() };
        plots.suit(exhibit);
        plots
    }

    /// Returns the seconds that the pointer has scrubbed to.
    pub fn show(&mut self, ui: &mut egui::Ui, exhibits: &[&Exhibit], seconds: f64, shared: &mut Shared) -> Option<f64> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.page, Page::Body(Against::Time), "Over time");
            ui.selectable_value(&mut self.page, Page::Body(Against::Cycle), "Gait cycle");
            ui.selectable_value(&mut self.page, Page::Sway, "Sensor");
            ui.add_enabled_ui(!exhibits[0].trajectory.term_names.is_empty(), |ui| {
                ui.selectable_value(&mut self.page, Page::Way, "Journey")
            });
        });
        match self.page {
            Page::Body(against) => self.of_body(ui, exhibits, against, seconds, shared),
            Page::Way => approach::way(ui, exhibits, &mut self.term, seconds, shared),
            Page::Sway => {
                approach::sway(ui, exhibits, shared);
                None
            }
        }
    }

    /// Turns to the page that says most about an exhibit, and to parts that its body has.
    pub fn suit(&mut self, Exhibit { trajectory, .. }: &Exhibit) {
        self.page = match () {
            () if !trajectory.scenario.task.sensors().is_empty() => Page::Sway,
            () if !trajectory.term_names.is_empty() => Page::Way,
            () => Page::Body(Against::Time),
        };
        if !trajectory.term_names.contains(&self.term) {
            self.term = trajectory.term_names.first().cloned().unwrap_or_default();
        }
        // The root's own angles come first, and say less than a joint's.
        let [angles, muscles, feet] = choices(trajectory);
        for (quantity, (choices, usual)) in self.quantities.iter_mut().zip([
            (&angles, angles.last()),
            (&muscles, muscles.first()),
            (&feet, feet.first()),
        ]) {
            if let Some(usual) = usual.filter(|_| !choices.contains(quantity)) {
                *quantity = usual.clone();
            }
        }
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
        let trajectories: Vec<_> = exhibits.iter().map(|exhibit| (&*exhibit.name, &exhibit.trajectory)).collect();
        let mut scrubbed = None;
        for (place, (quantity, choices)) in self.quantities.iter_mut().zip(choices(&first.trajectory)).enumerate() {
            let chart = quantity.chart(&trajectories, against);
            ui.horizontal(|ui| {
                let choice = egui::ComboBox::from_id_salt(place).width(190.0).height(400.0).truncate();
                choice.selected_text(quantity.name()).show_ui(ui, |ui| {
                    choices
                        .iter()
                        .for_each(|choice| drop(ui.selectable_value(quantity, choice.clone(), choice.name())));
                });
                ui.weak(quantity.unit());
                export(ui, &chart, shared);
            });
            let cursor = match against {
                Against::Time => Some(first.trajectory.time(0) + seconds),
                Against::Cycle => first
                    .trajectory
                    .phase(quantity.foot(&first.trajectory), first.tick(seconds))
                    .map(|share| 100.0 * share),
            };
            let pointer = draw(ui, &chart, exhibits.len(), height, cursor);
            scrubbed =
                scrubbed.or(pointer.filter(|_| against == Against::Time).map(|time| time - first.trajectory.time(0)));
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
