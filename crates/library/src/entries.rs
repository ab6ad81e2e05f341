//! Who races where: the player's racer, its rivals, the arena and the class.

use sinew_env::task::run::Run;
use sinew_env::{Brain, TaskKind};
use sinew_learn::Method;
use sinew_model::Arena;
use sinew_race::{Class, Entrant, cup};

use crate::{ArenaId, Coach, Id, Library, Slot};

#[derive(Clone)]
pub enum Rival {
    /// A starter, with the brain that it came with for the arena.
    Starter(&'static str),
    /// One of the library's, with its best brain for the arena.
    Own(Id),
    /// With this very brain.
    Guest(Entrant),
}

pub struct Entries {
    pub racer: Id,
    pub arena: ArenaId,
    /// As asked for. The heaviest entrant may raise it.
    pub class: Class,
    /// `None` is the cup's own for the class.
    pub rivals: Option<Vec<Rival>>,
    pub has_lanes: bool,
}

/// The entries, with their brains read.
pub struct Lineup {
    /// `None` if it has never learned to run. Otherwise also whether it has learned this very course.
    pub racer: Option<(Entrant, bool)>,
    pub rivals: Vec<(Rival, Entrant)>,
    pub class: Class,
}

impl Coach {
    /// Each method's best for the slot's creature, task and arena.
    pub fn entrants_by_method(&self, library: &Library, slot: &Slot) -> Vec<Entrant> {
        let brains = Method::ALL.into_iter().filter_map(|method| self.fit_to_race(library, &slot.by(method)));
        brains.map(|brain| Entrant::new(&brain)).collect()
    }

    /// The slot's best brain, if that is for the creature as it now is.
    fn fit_to_race(&self, library: &Library, slot: &Slot) -> Option<Brain> {
        self.best(library, slot).ok()?.filter(|brain| library.suits(slot, brain))
    }
}

impl Entries {
    pub fn title(&self, library: &Library) -> String {
        format!("{} on {}", library.item(&self.racer).body.name, library.arenas.get(&self.arena).name)
    }

    pub fn slot(&self, id: &Id) -> Slot {
        Slot { id: id.clone(), task: Run::KIND, arena: self.arena.clone(), method: Method::Cma, is_tuned: false }
    }

    pub fn challenge(&mut self, rival: Entrant) {
        self.rivals = Some(vec![Rival::Guest(rival)]);
    }

    /// Its best brain for running in this arena, or failing that on the flat, or in any other, or for any task that can race.
    /// Also returns whether that has learned this very course.
    pub fn entrant(&self, id: &Id, library: &Library, coach: &Coach) -> Option<(Entrant, bool)> {
        let best = |(task, arena): (TaskKind, &ArenaId)| {
            let ways = Method::ALL.map(|method| (method, false)).into_iter().chain([(Method::Cma, true)]);
            let slots =
                ways.map(|(method, is_tuned)| Slot { id: id.clone(), task, arena: arena.clone(), method, is_tuned });
            let brains = slots.filter_map(|slot| coach.fit_to_race(library, &slot));
            brains.max_by(|a, b| a.training.score.total_cmp(&b.training.score))
        };
        let (arenas, flat) =
            ([&self.arena].into_iter().chain(library.arenas.items.iter().map(|(id, _)| id)), ArenaId::flat());
        let others = TaskKind::ALL.iter().filter(|task| task.usual().can_race()).map(|&task| (task, &flat));
        let brain = arenas.map(|arena| (Run::KIND, arena)).chain(others).find_map(best)?;
        Some((Entrant::new(&brain), brain.scenario.arena.is_like(library.arenas.get(&self.arena))))
    }

    pub fn lineup(&self, library: &Library, coach: &Coach) -> Lineup {
        let (arena, racer) = (library.arenas.get(&self.arena), self.entrant(&self.racer, library, coach));
        let own_class = Class::of(library.item(&self.racer).body.mass()).max(self.class);
        let own_class = racer.iter().map(|(entrant, _)| entrant.class()).fold(own_class, Class::max);
        let chosen = self.rivals.clone().unwrap_or_else(|| cup::rivals(own_class).map(Rival::Starter).into());
        let rivals: Vec<_> = chosen
            .into_iter()
            .filter_map(|rival| self.rival(&rival, arena, library, coach).map(|it| (rival, it)))
            .collect();
        Lineup { class: rivals.iter().map(|(_, entrant)| entrant.class()).fold(own_class, Class::max), racer, rivals }
    }

    fn rival(&self, rival: &Rival, arena: &Arena, library: &Library, coach: &Coach) -> Option<Entrant> {
        match rival {
            Rival::Starter(name) => Brain::open_for(name.as_ref(), arena).ok().map(|brain| Entrant::new(&brain)),
            Rival::Own(id) => self.entrant(id, library, coach).map(|(entrant, _)| entrant),
            Rival::Guest(entrant) => Some(entrant.clone()),
        }
    }
}
