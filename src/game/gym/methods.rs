//! The choice of method: what each is good for, how they compare, and their settings.

use bevy_egui::egui::{self, Color32, RichText};
use egui_plot::{Line, Plot, Points};
use sinew_learn::{Crowned, Method, Settings};
use sinew_library::Slot;
use sinew_model::knob::{Knob, Value, sections};

use super::Gym;
use crate::game::shared::Shared;
use crate::game::theme;

fn about(method: Method) -> (&'static str, Color32) {
    match method {
        Method::Cma => ("Breeds rhythms. It finds a gait in seconds, so start here.", theme::ACCENT),
        Method::Ppo => {
            ("A network, by many cautious steps. Best for speed and balance.", Color32::from_rgb(96, 200, 255))
        }
        Method::Sac => {
            ("A network that reuses old tries. It needs the least practice.", Color32::from_rgb(130, 225, 140))
        }
        Method::Ddpg => {
            ("The simplest network that reuses old tries. Quick, but erratic.", Color32::from_rgb(240, 140, 200))
        }
    }
}

pub fn choose(ui: &mut egui::Ui, slot: &mut Slot) {
    ui.horizontal(|ui| {
        for method in Method::ALL {
            let (sentence, colour) = about(method);
            let name = RichText::new(method.to_string()).color(if method == slot.method { theme::INK } else { colour });
            let button = egui::Button::selectable(method == slot.method, name);
            if ui
                .add(if method == slot.method { button.fill(colour) } else { button })
                .on_hover_text(sentence)
                .clicked()
            {
                *slot = slot.by(method);
            }
        }
    });
    ui.weak(about(slot.method).0);
}

impl Gym {
    /// The best score so far of every method that has been tried, each against its own wall time.
    pub(super) fn curves(&self, ui: &mut egui::Ui, shared: &Shared) {
        let point = |crowned: &Crowned| [crowned.seconds, crowned.champion.score];
        let curve = |method| {
            let progress = shared.coach.runs.get(&self.slot.by(method))?.background.progress();
            let mut points: Vec<_> = progress.champions.iter().map(|crowned| point(crowned)).collect();
            points.extend(points.last().map(|&[_, score]| [progress.seconds, score]));
            Some((method, progress.seconds, points))
        };
        let curves: Vec<_> = Method::ALL.into_iter().filter_map(curve).collect();
        let longest = curves.iter().map(|curve| curve.1).fold(0.0, f64::max);
        let steps = [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 1200.0];
        let step = steps.into_iter().find(|step| longest < 3.0 * step).unwrap_or(7200.0);
        let plot = Plot::new("curve")
            .height(160.0)
            .x_grid_spacer(egui_plot::uniform_grid_spacer(move |_| [step; 3]))
            .x_axis_formatter(|mark, _| format!("{} s", mark.value))
            .include_y(0.0)
            .include_x(0.0)
            .include_x(5.0);
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show(ui, |plot| {
            for (method, _, points) in curves {
                let line = Line::new(method.to_string(), points).color(about(method).1);
                plot.line(if method == self.slot.method { line.width(2.5).fill(0.0) } else { line.width(1.5) });
            }
            let shown: Vec<_> = self.showing.iter().map(|showing| point(&showing.crowned)).collect();
            plot.points(Points::new("On show", shown).radius(4.5).color(theme::PAPER));
        });
    }

    /// The advanced panel. Returns whether to go on learning with what it now says.
    pub(super) fn advanced(&mut self, ui: &egui::Ui, settings: &mut Settings) -> bool {
        let (task, method, mut applies) = (self.slot.task, self.slot.method, false);
        let window =
            egui::Window::new(format!("{method}: advanced")).id("advanced".into()).open(&mut self.shows_advanced);
        window.default_pos([24.0, 64.0]).default_height(440.0).collapsible(false).show(ui.ctx(), |ui| {
            ui.horizontal(|ui| {
                applies = ui.button("Go on with these").on_hover_text("From the best brain so far").clicked();
                if ui.button("Defaults").clicked() {
                    *settings = Settings::for_task(&task.usual());
                }
            });
            ui.weak("The network's own settings count only after Start over.");
            egui::ScrollArea::vertical().show(ui, |ui| {
                for (section, knobs) in sections(settings.knobs(&[method], &[task])) {
                    theme::section(ui, section);
                    let grid = egui::Grid::new(section).min_col_width(140.0);
                    grid.show(ui, |ui| knobs.into_iter().for_each(|it| knob(ui, it)));
                }
            });
        });
        applies
    }
}

fn knob(ui: &mut egui::Ui, Knob { name, help, value, .. }: Knob) {
    ui.label(name.replace('_', " ")).on_hover_text(help);
    let control = match value {
        Value::Number(value, range) => ui.add(egui::Slider::new(value, range).logarithmic(true)),
        Value::Count(value, range) => ui.add(egui::Slider::new(value, range).logarithmic(true)),
        Value::Switch(value) => ui.checkbox(value, ""),
    };
    control.on_hover_text(help);
    ui.end_row();
}
