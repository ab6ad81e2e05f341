//! The settings of "Learning to Ascend Stairs and Ramps".

use std::sync::Arc;

use sinew_control::Task;
use sinew_model::arena::Terrain;
use sinew_model::human::{Foundation, Human};
use sinew_model::{BodySource, Result, require};

use crate::{Lesson, Method};

/// Its network, its on/off excitations at 100 Hz, its reward, and every trial from the start with no early end.
const SETTINGS: &str = "(
    network: (width: 312, depth: 2, uses_tanh: true, interval: 0.025),
    trials: (rewards_as_paper: true, starts_anywhere: 0, leash: 100, hardship: 0),
    ppo: (on_off: true, discount: 0.99, lambda: 0.95),
)";
const FOUNDATION: Foundation = Foundation { stiffness: 50e6, dissipation: 5.0, friction: 0.9, viscous_friction: 0.9 };

impl Lesson {
    /// On stairs the muscles are also 80% stronger and the trunk leans 15 degrees, and elsewhere it leans 5.
    /// The body changes, so this comes before the reference is fitted to it.
    pub fn as_in_paper(self) -> Result<Self> {
        require!(self.task == Task::Imitate && self.method == Method::Ppo, "the paper's preset is for imitate, by PPO");
        let terrain = &self.arena.terrain;
        let is_stairs = !terrain.is_empty() && terrain.iter().all(|piece| matches!(piece, Terrain::Box { .. }));
        let (strength, lumbar) = if is_stairs { (1.8, -15.0) } else { (1.0, -5.0) };
        let human = Human { strength, lumbar: Some(lumbar), foundation: Some(FOUNDATION), ..self.source.to_human()? };
        let (body, settings) = (Arc::new(human.body()?), self.settings.changed_by(SETTINGS)?);
        Ok(Self { source: BodySource::Human(human), body, settings, ..self })
    }
}
