//! Who races where: the player's racer, its rivals, the arena and the class.

use sinew_control::{Brain, Task};
use sinew_learn::Method;
use sinew_model::Arena;
use sinew_race::{Class, Entrant, cup};

use crate::game::library::{ArenaId, Id, Library, Slot};
use crate::game::shell::Shared;

#[derive(Clone)]
pub enum Rival {
    /// A starter, with the brain that it came with for the arena.
    Starter(&'static str),
    /// One of the library's, with its best brain for the arena.
    Own(Id),
    /// With this very brain.
    Guest(Entrant),
}

pub struct Field {
    pub racer: Id,
    pub arena: ArenaId,
    /// As asked for. The heaviest entrant may raise it.
    pub class: Class,
    /// `None` is the cup's own for the class.
    pub rivals: Option<Vec<Rival>>,
    pub has_lanes: bool,
}

/// A field, with its brains read.
pub struct Lineup {
    /// `None` if it has never learned to run. Otherwise also whether it has learned this very course.
    pub racer: Option<(Entrant, bool)>,
    pub rivals: Vec<(Rival, Entrant)>,
    pub class: Class,
}

impl Field {
    pub fn title(&self, library: &Library) -> String {
        format!("{} on {}", library.item(&self.racer).body.name, library.arenas.get(&self.arena).name)
    }

    pub fn slot(&self, id: &Id) -> Slot {
        Slot { id: id.clone(), task: Task::Run, arena: self.arena.clone(), method: Method::Cma, is_tuned: false }
    }

    pub fn challenge(&mut self, rival: Entrant) {
        self.rivals = Some(vec![Rival::Guest(rival)]);
    }

    /// Its best brain for this arena, or failing that for the flat, or for any other arena, or for walking or steering.
    pub fn entrant(&self, id: &Id, shared: &Shared) -> Option<(Entrant, bool)> {
        let (library, own) = (&shared.library, self.slot(id));
        let mut arenas = std::iter::once(&self.arena).chain(library.arenas.items.iter().map(|(id, _)| id));
        let best = |arena: &ArenaId, task: Task| {
            let ways = Method::ALL.map(|method| (method, false)).into_iter().chain([(Method::Cma, true)]);
            let slots =
                ways.map(|(method, is_tuned)| Slot { arena: arena.clone(), task, method, is_tuned, ..own.clone() });
            let brains = slots.filter_map(|slot| {
                shared.coach.best(library, &slot).ok()?.filter(|(brain, _)| library.suits(&slot, brain))
            });
            brains.max_by(|(a, _), (b, _)| a.training.score.total_cmp(&b.training.score))
        };
        let (brain, body) = arenas.find_map(|arena| best(arena, Task::Run)).or_else(|| {
            [Task::Steer, Task::Walk, Task::Target].into_iter().find_map(|task| best(&ArenaId::flat(), task))
        })?;
        Some((Entrant::new(&brain, body), brain.arena.is_like(library.arenas.get(&self.arena))))
    }

    pub fn lineup(&self, shared: &Shared) -> Lineup {
        let (arena, racer) = (shared.library.arenas.get(&self.arena), self.entrant(&self.racer, shared));
        let own_class = Class::of(shared.library.item(&self.racer).body.mass()).max(self.class);
        let own_class = racer.iter().map(|(entrant, _)| entrant.class()).fold(own_class, Class::max);
        let chosen = self.rivals.clone().unwrap_or_else(|| cup::rivals(own_class).map(Rival::Starter).into());
        let rivals: Vec<_> =
            chosen.into_iter().filter_map(|rival| self.rival(&rival, arena, shared).map(|it| (rival, it))).collect();
        Lineup { class: rivals.iter().map(|(_, entrant)| entrant.class()).fold(own_class, Class::max), racer, rivals }
    }

    fn rival(&self, rival: &Rival, arena: &Arena, shared: &Shared) -> Option<Entrant> {
        match rival {
            Rival::Starter(name) => {
                Brain::open_for(name.as_ref(), arena).ok().map(|(brain, body)| Entrant::new(&brain, body))
            }
            Rival::Own(id) => self.entrant(id, shared).map(|(entrant, _)| entrant),
            Rival::Guest(entrant) => Some(entrant.clone()),
        }
    }
}
