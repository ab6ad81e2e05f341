//! Every training that has been started, whichever screen is on show.

use std::collections::HashMap;
use std::sync::Arc;

use sinew_control::{Brain, Task};
use sinew_learn::{Background, Lesson, Origin};
use sinew_model::{Arena, Body, BodySource, Result};
use sinew_physics::InstructionSet;

use super::library::{Id, Library, Slot, save_text};

pub struct Run {
    /// The body and the arena as they were when the run began.
    source: BodySource,
    arena: Arena,
    pub background: Background,
}

pub struct Coach {
    pub runs: HashMap<Slot, Run>,
    pub instructions: InstructionSet,
    seed: u64,
}

impl Coach {
    pub fn new(instructions: InstructionSet, seed: u64) -> Self {
        Self { runs: HashMap::new(), instructions, seed }
    }

    /// Makes sure that the slot is training on the creature as it now is.
    pub fn train(&mut self, library: &Library, slot: &Slot) -> Result<()> {
        let source = &library.item(&slot.id).source;
        let is_current = |run: &&Run| run.source.moves_like(source) && run.arena == *library.arenas.get(&slot.arena);
        match self.runs.get(slot).filter(is_current).filter(|run| !run.background.is_stopped()) {
            Some(run) => run.background.set_paused(false),
            None => self.start(library, slot, false)?,
        }
        Ok(())
    }

    /// Even `from_nothing`, the saved brain is replaced only by a better one for the same body.
    pub fn start(&mut self, library: &Library, slot: &Slot, from_nothing: bool) -> Result<()> {
        let (item, arena) = (library.item(&slot.id), library.arenas.get(&slot.arena));
        let fits = |brain: &Brain| library.suits(slot, brain) && brain.arena == *arena;
        self.runs.get(slot).iter().for_each(|run| run.background.stop());
        let readied = library.ready(slot, fits);
        let own = self.best(library, slot)?;
        // Muscles may have been tuned from this very body, or taken back to the Workshop to become it.
        let counterpart = self.best(library, &Slot { is_tuned: !slot.is_tuned, ..slot.clone() }).ok().flatten();
        let candidates = own.iter().chain(&counterpart).filter(|(brain, _)| fits(brain));
        let current = candidates.max_by(|(a, _), (b, _)| a.training.score.total_cmp(&b.training.score)).cloned();
        let least_score = current.as_ref().map_or(f64::MIN, |(brain, _)| brain.training.score);
        let mut lesson = Lesson {
            source: item.source.clone(),
            body: item.body.clone(),
            task: slot.task,
            arena: arena.clone(),
            tunes_muscles: slot.is_tuned,
        };

        let relatives = [item.slot(slot.task), item.slot(Task::Run)];
        let inherited = own.or_else(|| relatives.iter().find_map(|slot| self.best(library, slot).ok()?));
        let origin = match (current, inherited) {
            _ if from_nothing => Origin::Nothing,
            (Some((brain, body)), _) => {
                if slot.is_tuned {
                    (lesson.source, lesson.body) = (brain.body.clone(), body);
                }
                Origin::Resumed(brain)
            }
            (None, Some((brain, body))) => Origin::Borrowed(brain, body),
            (None, None) => Origin::Nothing,
        };
        let path = library.brain_path(slot);
        let keep = move |brain: &Brain| {
            if brain.training.score >= least_score { save_text(&path, &brain.to_text()) } else { Ok(()) }
        };
        let background = Background::start(lesson, origin, self.next_seed(), self.instructions, keep);
        self.runs.insert(slot.clone(), Run { source: item.source.clone(), arena: arena.clone(), background });
        readied
    }

    /// Each training and each race takes the next, so that doing it again comes out differently.
    pub fn next_seed(&mut self) -> u64 {
        let next = self.seed.wrapping_add(1);
        std::mem::replace(&mut self.seed, next)
    }

    /// The saved brain, or the one in memory if that could not be saved.
    pub fn best(&self, library: &Library, slot: &Slot) -> Result<Option<(Brain, Arc<Body>)>> {
        let progress =
            self.runs.get(slot).map(|run| run.background.progress()).filter(|progress| progress.is_unsaved());
        match progress.and_then(|progress| progress.champions.last().cloned()) {
            Some(best) => Ok(Some((best.brain.clone(), best.champion.setting.body().clone()))),
            None => library.brain(slot),
        }
    }

    pub fn active(&self) -> impl Iterator<Item = (&Slot, &Run)> {
        self.runs.iter().filter(|(_, run)| !run.background.is_paused() && !run.background.is_stopped())
    }

    pub fn pause_all_but(&self, slot: &Slot) {
        self.active().filter(|(other, _)| *other != slot).for_each(|(_, run)| run.background.set_paused(true));
    }

    pub fn stop(&mut self, id: &Id) {
        self.runs.retain(|slot, _| slot.id != *id);
    }
}
