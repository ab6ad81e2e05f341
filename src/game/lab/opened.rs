//! Opened from outside, such as those that a policy in Python has saved. They play, but cannot be changed.

use bevy_egui::egui::{self, RichText};
use sinew_env::Brain;
use sinew_race::Entrant;

use super::plots::COLOURS;
use crate::game::exhibit::Exhibit;
use crate::game::navigation::Go;
use crate::game::theme::{self, title_case};

#[derive(Default)]
pub struct Opened {
    /// The latest, and perhaps the one before it.
    pub exhibits: Vec<Exhibit>,
    /// The one that the latest was run from, if it was a brain that was opened.
    pub brain: Option<Brain>,
}

impl Opened {
    /// The one before stays beside it, if they are on the same ground.
    pub fn add(&mut self, exhibit: Exhibit, brain: Option<Brain>) {
        self.exhibits.truncate(1);
        self.exhibits.retain(|before| before.trajectory.scenario.arena.is_like(&exhibit.trajectory.scenario.arena));
        self.exhibits.insert(0, exhibit);
        self.brain = brain;
    }

    pub fn panel(&mut self, ui: &mut egui::Ui) -> Option<Go> {
        for ((title, exhibit), colour) in ["Shown", "Beside it"].into_iter().zip(&self.exhibits).zip(COLOURS) {
            let (scenario, outcome) = (&exhibit.trajectory.scenario, &exhibit.trajectory.outcome);
            theme::section(ui, title);
            ui.add(egui::Label::new(RichText::new(&exhibit.name).color(colour)).truncate());
            ui.label(format!(
                "{}: {} on {}",
                scenario.body.name,
                scenario.task.kind(),
                title_case(&scenario.arena.name)
            ));
            ui.weak(format!(
                "{:.2} s, {:.2} m, and a score of {:.2}",
                exhibit.trajectory.seconds(),
                outcome.distance,
                outcome.score
            ));
        }
        if self.exhibits.len() > 1 && ui.button("Show only the first").clicked() {
            self.exhibits.truncate(1);
        }
        ui.add_space(6.0);
        ui.weak("Drop another episode on this window to see it beside this one.");
        let brain = self.brain.as_ref().filter(|brain| brain.scenario.task.can_race())?;
        theme::main_button(ui, "Race it")
            .on_hover_text("Against your creature")
            .clicked()
            .then(|| Go::Challenge(Entrant::new(brain)))
    }
}
