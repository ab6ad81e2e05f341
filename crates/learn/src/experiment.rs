//! What a researcher changes in a human's lesson: the model, a muscle, the ground, or the motion to imitate.

use std::path::Path;
use std::sync::Arc;

use sinew_control::{Brain, Sensor, Task, Terms};
use sinew_model::human::{Human, Legs};
use sinew_model::motion::{Motion, Wanted};
use sinew_model::reference::Fit;
use sinew_model::{Arena, Body, BodySource, Reference, Result};

use crate::{Lesson, Method};

/// Two rises that differ by less than this are as good, in metres.
const ALIKE: f64 = 0.12;

impl Lesson {
    /// The one that a brain learned.
    pub fn of(brain: &Brain, body: Arc<Body>) -> Self {
        let usual = Self::new(brain.body.clone(), body, brain.task);
        let method = Method::named(&brain.training.method).unwrap_or(usual.method);
        Self { arena: brain.arena.clone(), terms: brain.terms.clone(), method, ..usual }
    }

    /// A muscle's share of the model's own strength.
    pub fn strength(&self, muscle: &str) -> f64 {
        let BodySource::Human(human) = &self.source else { return 1.0 };
        human.muscles.iter().find(|(name, _)| name == muscle).map_or(1.0, |(_, share)| *share)
    }

    pub fn with_strength(&self, muscle: &str, share: f64) -> Result<Self> {
        let human = self.source.to_human()?;
        let others = human.muscles.iter().filter(|(name, _)| name != muscle).cloned();
        let muscles = others.chain((share != 1.0).then(|| (muscle.to_owned(), share))).collect();
        let source = BodySource::Human(Human { muscles, ..human });
        Ok(Self { body: Arc::new(source.body()?), source, ..self.clone() })
    }

    /// The top of the first piece of terrain: a staircase's riser, or a ramp's rise.
    pub fn rise(&self) -> Option<f64> {
        self.arena.terrain.first().map(|piece| piece.bounds()[1].y)
    }

    /// With all the terrain raised or lowered in proportion.
    pub fn with_rise(&self, rise: f64) -> Result<Self> {
        let share = rise / self.rise().unwrap_or(rise);
        let terrain = self.arena.terrain.iter().map(|piece| piece.lowered(share)).collect();
        self.moved_to(Arena { name: format!("a rise of {rise:.2} m"), terrain, ..self.arena.clone() })
    }

    /// A reference is generated afresh, since the old one no longer fits.
    pub fn moved_to(&self, arena: Arena) -> Result<Self> {
        arena.check()?;
        let reference = (self.task == Task::Imitate).then(|| Reference::generate(&self.body, &arena)).transpose()?;
        Ok(Self { arena, terms: Terms { reference, ..self.terms.clone() }, ..self.clone() })
    }

    pub fn with_model(&self, source: BodySource, body: Arc<Body>) -> Result<Self> {
        Legs::of(&body)?;
        Self { source, body, ..self.clone() }.moved_to(self.arena.clone())
    }

    /// Walks to the usual target as the wearer of a sensor did.
    pub fn wearing(&self, sensor: Sensor) -> Self {
        let usual = Self::new(self.source.clone(), self.body.clone(), Task::Target);
        Self { terms: Terms { sensors: vec![sensor], ..usual.terms.clone() }, ..usual }
    }

    /// Imitates a recording, on whichever of these arenas fits its footsteps and rises most as it does.
    /// Also returns what fitting it changed.
    pub fn imitating(&self, path: &Path, between: [f64; 2], arenas: &[&Arena]) -> Result<(Self, Vec<String>)> {
        let (legs, motion) = (Legs::of(&self.body)?, Motion::open(&self.body, path, Wanted::Poses(between))?);
        let on = |arena: &Arena| {
            let Fit { reference, changes, .. } =
                Fit::new(&motion, between, &self.body, &legs, arena).map_err(|it| it.within(path.display()))?;
            let usual = Self::new(self.source.clone(), self.body.clone(), Task::Imitate);
            let terms = Terms { reference: Some(reference), ..Terms::default() };
            Ok((Self { arena: arena.clone(), terms, ..usual }, changes))
        };
        let misfit = |(Self { arena, terms, .. }, _): &(Self, _)| {
            let rows = terms.reference.as_ref().map_or(&[][..], Reference::original);
            let [first, last] = [&rows[0], &rows[rows.len() - 1]]
                .map(|row| f64::from(row[legs.ty]) - arena.ground_at((row[legs.tx].into(), arena.start.1)));
            ((last - first).abs() / ALIKE).round() as u32
        };
        arenas.iter().filter_map(|arena| on(arena).ok()).min_by_key(misfit).map_or_else(|| on(&self.arena), Ok)
    }
}
