//! The Gym's side panel: what is being learned, how well, and the controls for it.

use bevy_egui::egui::{self, Key, RichText};
use sinew_learn::{Champion, Crowned, Method, Progress};
use sinew_library::Slot;
use sinew_model::BodySource;

use super::{Gym, methods};
use crate::game::navigation::Go;
use crate::game::shared::Shared;
use crate::game::theme::{self, title_case};

pub fn headline(Crowned { champion, brain, .. }: &Crowned) -> String {
    brain.scenario.task.headline(&brain.scenario, &champion.evaluation)
}

impl Gym {
    pub(super) fn panel(&mut self, ui: &mut egui::Ui, shared: &mut Shared, progress: &Progress) -> Option<Go> {
        let mut slot = self.slot.clone();
        let title = egui::Label::new(RichText::new(&self.figure.body.name).heading()).truncate();
        let nursery =
            |ui: &mut egui::Ui| ui.small_button("Nursery").on_hover_text("Watch one muscle learn itself by babbling");
        if egui::Sides::new().shrink_left().show(ui, |ui| ui.add(title), nursery).1.clicked() {
            // The right side is the lit one.
            let (body, rest) = (&self.figure.body, self.figure.body.rest_pose());
            let turning =
                (0..).zip(body.rest_moment_arms()).filter(|(_, arms)| !arms.is_empty()).map(|(muscle, _)| muscle);
            let is_on_left =
                |muscle: &usize| body.muscles[*muscle].path.iter().flat_map(|it| rest.locate(it)).any(|it| it.z < 0.0);
            match turning.min_by_key(is_on_left) {
                Some(muscle) => self.enter_nursery(muscle, shared),
                None => shared.notices.say("It has no muscle that turns a joint."),
            }
        }
        ui.horizontal_wrapped(|ui| {
            for &task in &self.tasks {
                ui.selectable_value(&mut slot.task, task, task.title()).on_hover_text(task.usual().summary());
            }
        });
        let arenas = &shared.library.arenas;
        let choice = egui::ComboBox::from_id_salt("arena").width(ui.available_width()).height(420.0).truncate();
        let named = |id| format!("Arena: {}", title_case(&arenas.get(id).name));
        choice.selected_text(named(&self.slot.arena)).show_ui(ui, |ui| {
            for (id, arena) in &arenas.items {
                ui.selectable_value(&mut slot.arena, id.clone(), title_case(&arena.name));
            }
        });
        methods::choose(ui, &mut slot);
        let state = match shared.coach.runs.get(&slot).map(|run| &run.background) {
            _ if progress.has_diverged => "Diverged; the last good brain is kept. ",
            Some(run) if run.is_stopped() => "Stopped. ",
            Some(run) if run.is_paused() => "Paused. ",
            _ => "",
        };
        standing(ui, progress, state);
        self.curves(ui, shared);
        let mut go = self.controls(ui, shared);

        let is_creature = matches!(shared.library.item(&slot.id).source, BodySource::Creature(_));
        if slot.method != Method::Cma {
            self.shows_advanced ^=
                ui.button("Advanced…").on_hover_text("Every setting of this method and task").clicked();
        } else if is_creature {
            ui.checkbox(&mut slot.is_tuned, "Let the muscles move too").on_hover_text(
                "Also search for better places and strengths for the muscles. Your drawing stays as it is",
            );
            let tuned =
                progress.champions.last().filter(|_| self.slot.is_tuned).map(|best| &best.brain.scenario.source);
            if let Some(BodySource::Creature(tuned)) = tuned
                && ui.button("Take these muscles to the Workshop").clicked()
            {
                go = Some(Go::Replace(slot.id.clone(), tuned.clone()));
            }
        }
        ui.columns_const(|[left, right]| {
            if left.add_enabled_ui(is_creature, |ui| theme::main_button(ui, "Change it (E)")).inner.clicked() {
                go = Some(Go::Edit(slot.id.clone()));
            }
            if theme::main_button(right, "Race it (R)").clicked() || theme::is_pressed(right, Key::R) {
                go = Some(Go::Race(Some(slot.id.clone()), Some(slot.arena.clone())));
            }
        });
        go.or((slot != self.slot).then_some(Go::Train(slot)))
    }

    fn controls(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Go> {
        let slot: &Slot = &self.slot;
        let run = shared.coach.runs.get(slot).map(|run| &run.background).filter(|run| !run.is_stopped());
        let is_training = run.is_some_and(|run| !run.is_paused());
        let (mut resumes, mut restarts) = (false, false);
        ui.horizontal(|ui| {
            let toggle = ui
                .button(if is_training { "Pause" } else { "Resume" })
                .on_hover_text("Space. Training goes on while you are on other screens");
            if toggle.clicked() || theme::is_pressed(ui, Key::Space) {
                run.iter().for_each(|run| run.set_paused(true));
                resumes = !is_training;
            }
            if ui
                .add_enabled(run.is_some(), egui::Button::new("Stop"))
                .on_hover_text("End the search. The best so far is kept, and Resume starts a new search from it")
                .clicked()
            {
                run.iter().for_each(|run| run.stop());
            }
            restarts = ui
                .button("Start over")
                .on_hover_text("Learn again from nothing. The saved brain stays until it is beaten")
                .clicked();
        });
        if restarts {
            shared.notices.report(shared.coach.start(&shared.library, slot, true));
            shared.notices.say(
                "Learning from nothing. The saved brain stays until it is beaten: Stop and then Resume go back to it.",
            );
            (self.pinned, self.showing) = (None, None);
        } else if resumes {
            shared.notices.report(shared.coach.train(&shared.library, slot));
        }
        let (export, compare) = ui.horizontal(|ui| (ui.button("Export brain…"), ui.button("Race the methods"))).inner;
        if export.on_hover_text("One file, with its body, to send to a friend").clicked()
            && let Some(showing) = &self.showing
        {
            shared.dialogs.export_text(&self.figure.body.name, "brain", showing.crowned.brain.to_text());
        }
        compare.on_hover_text("Each method's best brain for this creature, in one race").clicked().then_some(())?;
        let entrants = shared.coach.entrants_by_method(&shared.library, slot);
        if entrants.len() < 2 {
            shared.notices.say("Train it with a second method first.");
            return None;
        }
        Some(Go::Compare(slot.clone(), entrants))
    }
}

/// Always three lines, so that nothing below it moves.
fn standing(ui: &mut egui::Ui, progress: &Progress, state: &str) {
    let best = progress.champions.last();
    ui.label(RichText::new(best.map_or("…".into(), |best| headline(best))).size(32.0).color(theme::ACCENT));
    match (best.map(|best| &best.champion), &progress.trouble) {
        (Some(Champion { evaluation, environment, .. }), _) => ui.label(format!(
            "{} in {} of {} tries",
            if environment.task().has_goal(environment.arena()) { "Gets to the finish" } else { "Stays up" },
            evaluation.successes(),
            evaluation.starts()
        )),
        (None, Some(trouble)) => ui.colored_label(theme::ACCENT, format!("⚠ It cannot learn yet: {trouble}")),
        (None, None) => ui.label("Warming up"),
    };
    ui.weak(format!(
        "{state}{:.1} hours of practice in {:.0} s",
        progress.simulated_seconds / 3600.0,
        progress.seconds
    ));
}
