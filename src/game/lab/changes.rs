//! The left panel: which brains are shown, and what is changed, pushed and retrained.

use bevy_egui::egui::{self, RichText};
use glam::Vec3;
use sinew_env::TaskOptions;
use sinew_learn::{Lesson, Origin};
use sinew_library::shelf;
use sinew_model::Result;
use sinew_race::Entrant;

use super::Lab;
use super::plots::COLOURS;
use crate::game::navigation::Go;
use crate::game::shared::Shared;
use crate::game::theme;

const PUSHES: [(&str, Vec3); 4] =
    [("Ahead", Vec3::X), ("Back", Vec3::NEG_X), ("Left", Vec3::NEG_Z), ("Right", Vec3::Z)];

impl Lab {
    pub(super) fn changes(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Go> {
        self.choose(ui, shared);
        let is_training = self.is_training();
        theme::section(ui, if is_training { "Stop training to change it" } else { "Change it" });
        let changed = ui.add_enabled_ui(!is_training, |ui| self.changed_lesson(ui, shared)).inner;
        if let Some(lesson) = changed.and_then(|lesson| shared.notices.report(lesson)) {
            self.try_lesson(lesson, shared);
        }
        self.recording_panel(ui, shared);
        self.push(ui, shared);
        ui.add_space(6.0);
        self.training_panel(ui, shared);
        let races = self.first.lesson.scenario.task.can_race()
            && ui.button("Race it").on_hover_text("Against your creature").clicked();
        races.then(|| Go::Challenge(Entrant::new(&self.first.brain)))
    }

    fn choose(&mut self, ui: &mut egui::Ui, shared: &mut Shared) {
        let names = [&*self.first.exhibit.name, self.second.as_ref().map_or("Nothing", |it| &it.exhibit.name)]
            .map(String::from);
        for (place, (title, name)) in ["Show", "Beside it"].into_iter().zip(names).enumerate() {
            theme::section(ui, title);
            let choice = egui::ComboBox::from_id_salt(title).width(ui.available_width()).height(420.0).truncate();
            choice.selected_text(RichText::new(name).color(COLOURS[place])).show_ui(ui, |ui| {
                if place == 1 && ui.selectable_label(false, "Nothing").clicked() {
                    self.second = None;
                }
                for label in shelf::labels(shared.library.folder()) {
                    if ui.selectable_label(false, &label.name).clicked() {
                        if place == 0 && self.is_training() {
                            shared.notices.say("Training has stopped. Its best brain is in this list.");
                        }
                        let opened = self.put_on_show(&label, place == 1, shared);
                        shared.notices.report(opened);
                    }
                }
            });
        }
    }

    fn changed_lesson(&mut self, ui: &mut egui::Ui, shared: &Shared) -> Option<Result<Lesson>> {
        let lesson = &self.first.lesson;
        let choice = egui::ComboBox::from_id_salt("muscle").width(ui.available_width()).height(420.0);
        choice.selected_text(&self.muscle).show_ui(ui, |ui| {
            for name in lesson.scenario.body.muscles.iter().map(|muscle| &muscle.name) {
                ui.selectable_value(
                    &mut self.muscle,
                    name.clone(),
                    format!("{name}  {:.0}%", 100.0 * lesson.strength(name)),
                );
            }
        });
        let strength =
            theme::costly_slider(ui, "Strength", 100.0 * lesson.strength(&self.muscle), [0.0, 150.0], 5.0, "%");
        let speed = lesson
            .scenario
            .guidance()
            .speed
            .and_then(|speed| theme::costly_slider(ui, "Speed", speed, [0.8, 1.8], 0.05, " m/s"));
        let is_ramp = matches!(lesson.scenario.arena.terrain.first(), Some(sinew_model::arena::Terrain::Slope { .. }));
        let (name, range) = if is_ramp { ("Rise", [0.1, 0.9]) } else { ("Step", [0.05, 0.24]) };
        let rise = lesson.rise().and_then(|rise| theme::costly_slider(ui, name, rise, range, 0.01, " m"));
        self.recording = self.recording.take().filter(|_| rise.is_none());
        (strength.map(|percent| lesson.with_strength(&self.muscle, percent / 100.0)))
            .or(speed.map(|speed| at_speed(lesson.clone(), speed, shared)))
            .or(rise.map(|rise| lesson.with_rise(rise)))
    }

    fn recording_panel(&mut self, ui: &mut egui::Ui, shared: &mut Shared) {
        let Some(recording) = &mut self.recording else { return };
        if recording.show(ui) {
            let (path, between) = (recording.path.clone(), recording.between);
            let begun = self.imitate(self.first.lesson.clone(), &path, between, shared);
            shared.notices.report(begun);
        }
    }

    fn push(&mut self, ui: &mut egui::Ui, shared: &Shared) {
        theme::section(ui, "Push it, at this moment");
        self.push_speed =
            theme::costly_slider(ui, "By", self.push_speed, [0.05, 1.0], 0.05, " m/s").unwrap_or(self.push_speed);
        let before = self.perturbation;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            for (_, way) in PUSHES.into_iter().filter(|(name, _)| ui.button(*name).clicked()) {
                self.perturbation.push = Some((self.stage.clock, way * self.push_speed as f32));
            }
        });
        if let Some((seconds, _)) = before.push
            && ui.button(format!("Take back the push at {seconds:.1} s")).clicked()
        {
            self.perturbation.push = None;
        }
        if self.perturbation != before {
            self.simulate_again(shared);
        }
    }

    fn training_panel(&mut self, ui: &mut egui::Ui, shared: &mut Shared) {
        let Some(training) = self.training.as_ref().filter(|training| !training.is_stopped()) else {
            if theme::main_button(ui, "Retrain")
                .on_hover_text("Learn to cope with the changes, in the background")
                .clicked()
            {
                self.train(self.first.lesson.clone(), &Origin::Borrowed(self.first.brain.clone()), shared);
            }
            return drop(ui.weak("Or drop an .osim model, a motion, a sensor's file or an episode on this window."));
        };
        let progress = training.progress();
        if theme::main_button(ui, "Stop training").on_hover_text("The best so far is kept in the list above").clicked()
        {
            training.stop();
        }
        ui.weak(format!("{:.1} hours of practice in {:.0} s", progress.simulated_seconds / 3600.0, progress.seconds));
        if let Some(evaluation) = progress.champions.last().map(|best| &best.champion.evaluation) {
            ui.label(format!("Succeeds in {} of {} tries", evaluation.successes(), evaluation.starts()));
        }
    }
}

fn at_speed(mut lesson: Lesson, speed: f64, shared: &Shared) -> Result<Lesson> {
    lesson.scenario.configure(&TaskOptions::parse([format!("--speed={speed}")])?, shared.coach.instructions)?;
    Ok(lesson)
}
