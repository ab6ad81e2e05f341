//! Which screen a file opens in.

use std::path::Path;
use std::sync::Arc;

use sinew_control::Brain;
use sinew_model::body::Kind;
use sinew_model::human::Legs;
use sinew_model::{Arena, BodySource, Result, Table, file};
use sinew_race::Replay;

use super::{Go, Screen, Shell};
use crate::game::lab;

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
        } else if Brain::is_named(path) {
            let (brain, body) = Brain::open(path)?;
            if lab::is_for_lab(&brain, &body) {
                let (lab, shared) = self.enter_lab();
                return lab.open_brain(path, shared);
            }
            let slot = self.shared.library.adopt(brain.body.clone(), body, Some(brain));
            self.go(Go::Train(slot));
        } else {
            let (source, body) = BodySource::open(path)?;
            // In the Lab, a model that does not fit is told what it lacks.
            if body.kind == Kind::OpenSim
                && (self.screen == Screen::Lab || body.shapes.is_empty() || Legs::of(&body).is_ok())
            {
                let (lab, shared) = self.enter_lab();
                return lab.open_model(source, body, shared).map_err(|refusal| refusal.within(path.display()));
            }
            let slot = self.shared.library.adopt(source, Arc::new(body), None);
            self.go(Go::Train(slot));
        }
        Ok(())
    }
}
