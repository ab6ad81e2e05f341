//! Every training that has been started, whichever screen is on show.

use std::collections::HashMap;
use std::sync::Arc;

use sinew_control::{Brain, Task};
use sinew_learn::neural::Checkpoint;
use sinew_learn::{Background, Lesson, Method, Origin, Settings, Training};
use sinew_model::{Arena, Body, BodySource, Result};
use sinew_physics::InstructionSet;

use super::library::{Id, Library, Slot, make_folder_for};

/// A brain, and the body that it was trained in.
type Found = (Brain, Arc<Body>);

pub struct Run {
    /// The body and the arena as they were when the run began.
    source: BodySource,
    arena: Arena,
    pub background: Background,
}

pub struct Coach {
    pub runs: HashMap<Slot, Run>,
    pub instructions: InstructionSet,
    /// For the networks of runs that are yet to start.
    pub settings: Settings,
    seed: u64,
}

impl Coach {
    pub fn new(instructions: InstructionSet, seed: u64) -> Self {
        Self { runs: HashMap::new(), instructions, settings: Settings::default(), seed }
    }

    /// Makes sure that the slot is training on the creature as it now is.
    pub fn train(&mut self, library: &Library, slot: &Slot) -> Result<()> {
        let source = &library.item(&slot.id).source;
        let is_current =
            |run: &&Run| run.source.moves_like(source) && run.arena.is_like(library.arenas.get(&slot.arena));
        match self.runs.get(slot).filter(is_current).filter(|run| !run.background.is_stopped()) {
            Some(run) => run.background.set_paused(false),
            None => self.start(library, slot, false)?,
        }
        Ok(())
    }

    /// Even `from_nothing`, the saved brain is replaced only by a better one for the same body.
    pub fn start(&mut self, library: &Library, slot: &Slot, from_nothing: bool) -> Result<()> {
        let (item, arena, path) = (library.item(&slot.id), library.arenas.get(&slot.arena), library.brain_path(slot));
        let fits = |brain: &Brain| library.suits(slot, brain) && brain.arena.is_like(arena);
        self.runs.get(slot).iter().for_each(|run| run.background.stop());
        let readied = library.ready(slot, fits);
        let own = self.best(library, slot)?;
        // Muscles may have been tuned from this very body, or taken back to the Workshop to become it.
        let counterpart = self.best(library, &Slot { is_tuned: !slot.is_tuned, ..slot.clone() }).ok().flatten();
        let candidates = own.iter().chain(&counterpart).filter(|(brain, _)| fits(brain));
        let current = candidates.max_by(|(a, _), (b, _)| a.training.score.total_cmp(&b.training.score)).cloned();
        let least_score = current.as_ref().map_or(f64::MIN, |(brain, _)| brain.training.score);
        let mut lesson = Lesson {
            arena: arena.clone(),
            terms: current.as_ref().map(|(brain, _)| brain.terms.clone()).unwrap_or_default(),
            method: slot.method,
            settings: self.settings.clone(),
            tunes_muscles: slot.is_tuned,
            ..Lesson::new(item.source.clone(), item.body.clone(), slot.task)
        };
        let origin = match current {
            _ if from_nothing => Origin::Nothing,
            Some((brain, body)) => {
                if slot.is_tuned {
                    (lesson.source, lesson.body) = (brain.body.clone(), body);
                }
                // Without one that can be read, or with other settings, it goes on with new critics.
                let checkpoint = Checkpoint::beside(&path, &brain).ok().flatten();
                Origin::Resumed(brain, checkpoint.filter(|it| it.settings().is_ok_and(|it| it == self.settings)))
            }
            None => self
                .relative(library, slot, own, fits)
                .map_or_else(|| lesson.fastest_origin().0, |it| Origin::Borrowed(it.0, it.1)),
        };
        let keep = move |training: &Training| {
            if training.champion().score < least_score {
                return Ok(());
            }
            make_folder_for(&path).and_then(|()| training.save(&path))
        };
        let background = Background::start(lesson, origin, self.next_seed(), self.instructions, keep);
        self.runs.insert(slot.clone(), Run { source: item.source.clone(), arena: arena.clone(), background });
        readied
    }

    /// A brain to start from. CMA-ES can use any gait of the creature's, but a network only copies one that fits.
    fn relative(
        &self,
        library: &Library,
        slot: &Slot,
        own: Option<Found>,
        fits: impl Fn(&Brain) -> bool,
    ) -> Option<Found> {
        let (item, found) = (library.item(&slot.id), |slot: Slot| self.best(library, &slot).ok()?);
        if slot.method != Method::Cma {
            return found(Slot { method: Method::Cma, ..slot.clone() }).filter(|(brain, _)| fits(brain));
        }
        let others = [slot.task, Task::Run].into_iter().filter_map(|task| found(item.slot(task)));
        let courses =
            library.arenas.items.iter().map(|(arena, _)| Slot { arena: arena.clone(), ..item.slot(Task::Run) });
        own.into_iter()
            .chain(others)
            .chain(courses.filter_map(found))
            .find(|(brain, _)| brain.controller.network().is_none())
    }

    /// Each training and each race takes the next, so that doing it again comes out differently.
    pub fn next_seed(&mut self) -> u64 {
        let next = self.seed.wrapping_add(1);
        std::mem::replace(&mut self.seed, next)
    }

    /// The saved brain, or the one in memory if that could not be saved.
    pub fn best(&self, library: &Library, slot: &Slot) -> Result<Option<Found>> {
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

    /// A run that rests still holds its thread and its memory. So only those stay whose curves are beside this slot's,
    /// or whose brain could not be saved. The others resume from their files.
    pub fn forget_resting(&mut self, slot: &Slot) {
        self.runs.retain(|other, Run { background, .. }| {
            let is_beside = (&other.id, other.task, &other.arena) == (&slot.id, slot.task, &slot.arena);
            is_beside || !(background.is_paused() || background.is_stopped()) || background.progress().is_unsaved()
        });
    }

    pub fn stop(&mut self, id: &Id) {
        self.runs.retain(|slot, _| slot.id != *id);
    }
}
