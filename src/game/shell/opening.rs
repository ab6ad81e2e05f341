//! Which screen a file opens in.

use std::path::Path;
use std::sync::Arc;

use sinew_env::{Brain, Trajectory};
use sinew_learn::Method;
use sinew_model::{Arena, BodySource, Result, Table, file};
use sinew_race::Replay;

use super::{Screen, Shell};
use crate::game::human;
use crate::game::navigation::Go;

impl Shell {
    pub fn open(&mut self, path: &Path) {
        let opened = self.try_to_open(path);
        self.shared.notices.report(opened);
    }

    fn try_to_open(&mut self, path: &Path) -> Result<()> {
        if file::is_named(path, ".replay") {
            let replay = Replay::open(path)?;
            self.go(Go::Race(None, None));
            self.races.watch(replay, &self.shared);
        } else if Arena::is_named(path) {
            let id = self.shared.library.arenas.adopt_file(path)?;
            self.go(Go::Race(None, Some(id)));
        } else if Table::is_named(path) {
            let (lab, shared) = self.enter_lab();
            lab.open_table(path, shared)?;
        } else if file::is_named(path, ".therapist") {
            let (lab, shared) = self.enter_lab();
            lab.open_therapist(path, shared)?;
        } else if file::is_named(path, ".episode") {
            let trajectory = Trajectory::open(path)?;
            self.enter_lab().0.open_episode(path, trajectory, None);
        } else if Brain::is_named(path) {
            self.open_brain(path)?;
        } else {
            let (source, body) = BodySource::open(path)?;
            if human::body_opens_in_lab(&body, self.screen == Screen::Lab) {
                let (lab, shared) = self.enter_lab();
                return lab.open_model(source, body, shared).map_err(|refusal| refusal.within(path.display()));
            }
            let slot = self.shared.library.adopt(source, Arc::new(body), None);
            self.go(Go::Train(slot));
        }
        Ok(())
    }

    fn open_brain(&mut self, path: &Path) -> Result<()> {
        let brain = Brain::open(path)?;
        if Method::named(&brain.training.method).is_none() {
            // Sinew cannot go on training a policy from elsewhere, so it shows what that does.
            let environment = brain.environment(self.shared.coach.instructions);
            let trajectory = Trajectory::record(&environment, &brain.controller, environment.conditions(0, 0));
            self.enter_lab().0.open_episode(path, trajectory, Some(brain));
        } else if human::brain_opens_in_lab(&brain.scenario) {
            let (lab, shared) = self.enter_lab();
            lab.open_brain(path, shared)?;
        } else {
            let slot = self.shared.library.adopt_brain(brain);
            self.go(Go::Train(slot));
        }
        Ok(())
    }
}
