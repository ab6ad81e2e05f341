//! Every training that has been started, whichever screen is on show.

use std::collections::HashMap;

use sinew_env::{Brain, Scenario};
use sinew_learn::{Background, Lesson, Method, Origin, Saved, Settings, Training};
use sinew_model::{Arena, BodySource, Result};
use sinew_physics::InstructionSet;

use crate::folder::make_folder_for;
use crate::{Id, Library, Slot};

pub struct TrainingRun {
    /// The body and the arena as they were when the run began.
    source: BodySource,
    arena: Arena,
    pub background: Background,
}

pub struct Coach {
    pub runs: HashMap<Slot, TrainingRun>,
    pub instructions: InstructionSet,
    /// For each slot that has been started, those that its next run is to have.
    pub settings: HashMap<Slot, Settings>,
    seed: u64,
}

impl Coach {
    pub fn new(instructions: InstructionSet, seed: u64) -> Self {
        Self { runs: HashMap::new(), instructions, settings: HashMap::new(), seed }
    }

    /// Makes sure that the slot is training on the creature as it now is.
    pub fn train(&mut self, library: &Library, slot: &Slot) -> Result<()> {
        let source = &library.item(&slot.id).source;
        let is_current =
            |run: &&TrainingRun| run.source.moves_like(source) && run.arena.is_like(library.arenas.get(&slot.arena));
        match self.runs.get(slot).filter(is_current).filter(|run| !run.background.is_stopped()) {
            Some(run) => run.background.set_paused(false),
            None => self.start(library, slot, false)?,
        }
        Ok(())
    }

    /// Even `from_nothing`, the saved brain is replaced only by a better one for the same body.
    pub fn start(&mut self, library: &Library, slot: &Slot, from_nothing: bool) -> Result<()> {
        let (item, arena, path) = (library.item(&slot.id), library.arenas.get(&slot.arena), library.brain_path(slot));
        let fits = |brain: &Brain| {
            library.suits(slot, brain)
                && brain.scenario.arena.is_like(arena)
                && Method::named(&brain.training.method).is_some()
        };
        if let Some(run) = self.runs.get(slot) {
            run.background.stop();
        }
        let readied = library.ready(slot, fits);
        let own = self.best(library, slot)?;
        // Muscles may have been tuned from this very body, or taken back to the Workshop to become it.
        let counterpart = self.best(library, &Slot { is_tuned: !slot.is_tuned, ..slot.clone() }).ok().flatten();
        let candidates = own.iter().chain(&counterpart).filter(|brain| fits(brain));
        let current = candidates.max_by(|a, b| a.training.score.total_cmp(&b.training.score)).cloned();
        let least_score = current.as_ref().map_or(f64::MIN, |brain| brain.training.score);

        // Nobody is there to be asked about a checkpoint that cannot be used, so it goes on with new critics.
        let saved = current.map(|brain| Saved::beside(brain.clone(), &path).unwrap_or(Saved::alone(brain)));
        let lesson = self.lesson(library, slot, saved.as_ref())?;
        let (lesson, origin) = match saved {
            _ if from_nothing => (lesson, Origin::Nothing),
            Some(saved) => {
                saved.clone().resume(lesson.clone()).or_else(|_| Saved::alone(saved.brain).resume(lesson))?
            }
            None => {
                let origin =
                    self.relative(library, slot, own, fits).map_or_else(|| lesson.fastest_origin().0, Origin::Borrowed);
                (lesson, origin)
            }
        };
        let keep = move |training: &Training| {
            if training.champion().score < least_score {
                return Ok(());
            }
            make_folder_for(&path).and_then(|()| training.save(&path))
        };
        let background = Background::start(lesson, origin, self.next_seed(), self.instructions, keep);
        self.runs.insert(slot.clone(), TrainingRun { source: item.source.clone(), arena: arena.clone(), background });
        readied
    }

    /// The saved brain's if there is one, but for the creature as it is drawn and the settings that the player has changed.
    fn lesson(&mut self, library: &Library, slot: &Slot, saved: Option<&Saved>) -> Result<Lesson> {
        let (item, arena) = (library.item(&slot.id), library.arenas.get(&slot.arena).clone());
        let drawn = Scenario::new(item.source.clone(), item.body.clone(), slot.task, arena);
        let Lesson { scenario, settings, .. } = match saved {
            Some(saved) => saved.lesson()?,
            None => Lesson::new(drawn.clone().refitted()?),
        };
        Ok(Lesson {
            scenario: Scenario { task: scenario.task, shoves: scenario.shoves, ..drawn },
            method: slot.method,
            settings: self.settings.entry(slot.clone()).or_insert(settings).clone(),
            tunes_muscles: slot.is_tuned,
        })
    }

    /// A brain to start from. CMA-ES can use any gait of the creature's, but a network only copies one that fits.
    fn relative(
        &self,
        library: &Library,
        slot: &Slot,
        own: Option<Brain>,
        fits: impl Fn(&Brain) -> bool,
    ) -> Option<Brain> {
        let (item, found) = (library.item(&slot.id), |slot: Slot| self.best(library, &slot).ok()?);
        if slot.method != Method::Cma {
            return found(Slot { method: Method::Cma, ..slot.clone() }).filter(fits);
        }
        let on_flat = [Slot { task: slot.task, ..item.slot() }, item.slot()];
        let courses = library.arenas.items.iter().map(|(arena, _)| Slot { arena: arena.clone(), ..item.slot() });
        let mut brains = own.into_iter().chain(on_flat.into_iter().chain(courses).filter_map(found));
        brains.find(|brain| brain.controller.rhythm().is_some() && brain.controller.network().is_none())
    }

    /// Each training and each race takes the next, so that doing it again comes out differently.
    pub fn next_seed(&mut self) -> u64 {
        let next = self.seed.wrapping_add(1);
        std::mem::replace(&mut self.seed, next)
    }

    /// The saved brain, or the one in memory if that could not be saved.
    pub fn best(&self, library: &Library, slot: &Slot) -> Result<Option<Brain>> {
        let progress =
            self.runs.get(slot).map(|run| run.background.progress()).filter(|progress| progress.is_unsaved());
        match progress.and_then(|progress| progress.champions.last().cloned()) {
            Some(best) => Ok(Some(best.brain.clone())),
            None => library.brain(slot),
        }
    }

    pub fn active(&self) -> impl Iterator<Item = (&Slot, &TrainingRun)> {
        self.runs.iter().filter(|(_, run)| !run.background.is_paused() && !run.background.is_stopped())
    }

    pub fn pause_all_but(&self, slot: &Slot) {
        self.active().filter(|(other, _)| *other != slot).for_each(|(_, run)| run.background.set_paused(true));
    }

    /// A run that rests still holds its thread and its memory. So only those stay whose curves are beside this slot's,
    /// or whose brain could not be saved. The others resume from their files.
    pub fn forget_resting(&mut self, slot: &Slot) {
        self.runs.retain(|other, TrainingRun { background, .. }| {
            let is_beside = (&other.id, other.task, &other.arena) == (&slot.id, slot.task, &slot.arena);
            is_beside || !(background.is_paused() || background.is_stopped()) || background.progress().is_unsaved()
        });
    }

    pub fn stop(&mut self, id: &Id) {
        self.runs.retain(|slot, _| slot.id != *id);
    }
}
