//! The Gym: a ghostly herd tries, and the champion runs in colour.

use bevy_egui::egui::{self, RichText};
use glam::Vec3;
use sinew_learn::Background;

use super::figure::Figure;
use super::runners::Runners;
use super::scene::{Paint, Scene};
use super::theme;
use super::view::View;

pub struct Gym {
    training: Background,
    figure: Figure,
    view: View,
    /// The champion on show, and its place among all so far.
    champion: Option<(usize, Runners)>,
    herd: Option<Runners>,
}

impl Gym {
    pub fn new(training: Background, figure: Figure) -> Self {
        Self { view: View::of(Vec3::ZERO, 1.3 * figure.size), training, figure, champion: None, herd: None }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, seconds: f64) {
        let progress = self.training.progress();
        egui::Panel::right("gym").frame(theme::panel()).exact_size(300.0).show(ui, |ui| {
            ui.heading(&self.figure.body.name);
            let Some(best) = progress.champions.last() else { return };
            ui.label(RichText::new(format!("{:.1} m in 10 s", best.champion.score)).size(30.0).color(theme::ACCENT));
            ui.weak(format!(
                "{:.0} minutes of practice in {:.0} s",
                progress.simulated_seconds / 60.0,
                progress.seconds
            ));
            theme::section(ui, "Score over training time");
            let points: Vec<_> =
                progress.champions.iter().map(|crowned| [crowned.seconds, crowned.champion.score]).collect();
            egui_plot::Plot::new("curve")
                .height(160.0)
                .show(ui, |plot| plot.line(egui_plot::Line::new("Score", points).color(theme::ACCENT)));
        });
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        self.view.steer(ui, &area, self.figure.size);

        let newest = progress.champions.len().saturating_sub(1);
        let is_stale = self
            .champion
            .as_ref()
            .is_none_or(|(shown, runners)| runners.is_over() || (*shown != newest && runners.trials.seconds() > 2.0));
        if let Some(best) = progress.champions.last().filter(|_| is_stale) {
            self.champion = Some((newest, Runners::scored(&best.champion.setting, &best.champion.rhythm)));
            let entries: Vec<_> = progress.herd.iter().map(|attempt| attempt.entry()).collect();
            self.herd = (!entries.is_empty()).then(|| Runners::new(best.champion.setting.clone(), &entries, 10.0));
        }
        if let Some((_, champion)) = &mut self.champion {
            champion.advance(seconds, |_| {});
            self.figure.draw(scene, &champion.stance(0));
            self.view.focus = champion.centre(0).with_y(0.4 * self.figure.size);
            theme::tag(
                ui.painter(),
                area.rect.center_top() + egui::vec2(0.0, 30.0),
                format!("{:.1} m", champion.centre(0).x),
                theme::PAPER,
            );
        }
        if let Some(herd) = &mut self.herd {
            herd.advance(seconds, |_| {});
            for world in 0..herd.count() {
                let stance = herd.stance(world).shifted(Vec3::NEG_Z * self.figure.size * (1.0 + 0.6 * world as f32));
                self.figure.draw_bones(scene, &stance, |_| Paint::Ghost([255; 3]));
            }
        }
        (scene.view, scene.size) = (self.view, self.figure.size);
    }
}
