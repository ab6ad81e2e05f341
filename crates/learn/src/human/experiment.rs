//! What a researcher changes in a human's lesson: the model, a muscle, the ground, or the motion to imitate.

use std::path::Path;
use std::sync::Arc;

use sinew_env::human::Sensor;
use sinew_env::task::imitate::Imitate;
use sinew_env::task::target::Target;
use sinew_env::{AnyTask, Scenario};
use sinew_model::human::{Human, Legs};
use sinew_model::motion::{Motion, Wanted};
use sinew_model::reference::Fit;
use sinew_model::{Arena, Body, BodySource, Result};

use crate::Lesson;

/// Two rises that differ by less than this are as good, in metres.
const ALIKE: f64 = 0.12;

impl Lesson {
    /// A muscle's share of the model's own strength.
    pub fn strength(&self, muscle: &str) -> f64 {
        let BodySource::Human(human) = &self.scenario.source else { return 1.0 };
        human.muscles.iter().find(|(name, _)| name == muscle).map_or(1.0, |(_, share)| *share)
    }

    pub fn with_strength(&self, muscle: &str, share: f64) -> Result<Self> {
        let human = self.scenario.source.to_human()?;
        let others = human.muscles.iter().filter(|(name, _)| name != muscle).cloned();
        let muscles = others.chain((share != 1.0).then(|| (muscle.to_owned(), share))).collect();
        let source = BodySource::Human(Human { muscles, ..human });
        Ok(self.in_scenario(Scenario { body: Arc::new(source.body()?), source, ..self.scenario.clone() }))
    }

    /// The top of the first piece of terrain: a staircase's riser, or a ramp's rise.
    pub fn rise(&self) -> Option<f64> {
        self.scenario.arena.terrain.first().map(|piece| piece.bounds()[1].y)
    }

    /// With all the terrain raised or lowered in proportion.
    pub fn with_rise(&self, rise: f64) -> Result<Self> {
        let (share, arena) = (rise / self.rise().unwrap_or(rise), &self.scenario.arena);
        let terrain = arena.terrain.iter().map(|piece| piece.lowered(share)).collect();
        let arena = Arena { name: format!("a rise of {rise:.2} m"), terrain, ..arena.clone() };
        Ok(self.in_scenario(Scenario { arena, ..self.scenario.clone() }.refitted()?))
    }

    pub fn with_model(&self, source: BodySource, body: Arc<Body>) -> Result<Self> {
        Legs::of(&body)?;
        Ok(self.in_scenario(Scenario { source, body, ..self.scenario.clone() }.refitted()?))
    }

    /// Walks to the usual target as the wearer of a sensor did.
    pub fn wearing(&self, sensor: Sensor) -> Self {
        self.for_task(Target { sensors: vec![sensor], ..Target::default() }.into(), Arena::flat())
    }

    /// Imitates a recording, on whichever of these arenas fits its footsteps and rises most as it does.
    /// Also returns what fitting it changed.
    pub fn imitating(&self, path: &Path, between: [f64; 2], arenas: &[&Arena]) -> Result<(Self, Vec<String>)> {
        let body = &self.scenario.body;
        let (legs, motion) = (Legs::of(body)?, Motion::open(body, path, Wanted::Poses(between))?);
        let on = |arena: &Arena| Fit::new(&motion, between, body, &legs, arena).map(|fit| (fit, arena.clone()));
        let misfit = |(fit, arena): &(Fit, Arena)| {
            let rows = fit.reference.original();
            let [first, last] = [&rows[0], &rows[rows.len() - 1]]
                .map(|row| f64::from(row[legs.ty]) - arena.ground_at((row[legs.tx].into(), arena.start.1)));
            ((last - first).abs() / ALIKE).round() as u32
        };
        let best = arenas.iter().filter_map(|arena| on(arena).ok()).min_by_key(misfit);
        let (fit, arena) =
            best.map_or_else(|| on(&self.scenario.arena), Ok).map_err(|refusal| refusal.within(path.display()))?;
        Ok((self.for_task(Imitate { reference: Some(Arc::new(fit.reference)) }.into(), arena), fit.changes))
    }

    /// By the same method and settings.
    pub fn in_scenario(&self, scenario: Scenario) -> Self {
        Self { scenario, settings: self.settings.clone(), ..*self }
    }

    /// The usual lesson of the same body.
    fn for_task(&self, task: AnyTask, arena: Arena) -> Self {
        Self::new(Scenario { task, arena, shoves: 0.0, ..self.scenario.clone() })
    }
}
