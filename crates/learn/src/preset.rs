//! The settings of "Learning to Ascend Stairs and Ramps" and of "Inertia-Constrained Reinforcement Learning".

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
    ppo: (on_off: true, averaging: 0, discount: 0.99, lambda: 0.95),
)";
/// Its observations, actions, sizes, rates and replay. A batch is 256 segments of 10. Of the weights it gives only the sensor's.
const TARGET_SETTINGS: &str = "(
    network: (width: 256, depth: 4, uses_elu: true, interval: 0.025, senses_environment: true, drives_muscles: true),
    trials: (hardship: 0, turns: 0, further: 0, nearer: 0),
    rewards: (environment: 1, crossing: 1, deviation: 0.05, speed: 0.05, effort: 0.02, arrival: 0.2, gait: 0, sensor: 1, evening: 1),
    sac: (worlds: 30, discount: 0.99, steps: 5, memory: 250000, batch: 2560, segment: 10, delay: 1, critic_rate: 0.0001,
          actor_rate: 0.00003, critic_width: 1, entropy: -1, tau: 0.01, splits_terms: true, rescales: true, distils_after: 3000),
)";
const FOUNDATION: Foundation = Foundation { stiffness: 50e6, dissipation: 5.0, friction: 0.9, viscous_friction: 0.9 };

impl Lesson {
    /// In imitating, on stairs the muscles are also 80% stronger and the trunk leans 15 degrees, and elsewhere it leans 5.
    /// The body changes, so this comes before the reference is fitted to it.
    pub fn as_in_paper(self) -> Result<Self> {
        if self.task == Task::Target {
            return Ok(Self { method: Method::Sac, settings: self.settings.changed_by(TARGET_SETTINGS)?, ..self });
        }
        require!(
            self.task == Task::Imitate && self.method == Method::Ppo,
            "a paper's preset is for target, or for imitate by PPO"
        );
        let terrain = &self.arena.terrain;
        let is_stairs = !terrain.is_empty() && terrain.iter().all(|piece| matches!(piece, Terrain::Box { .. }));
        let (strength, lumbar) = if is_stairs { (1.8, -15.0) } else { (1.0, -5.0) };
        let human = Human { strength, lumbar: Some(lumbar), foundation: Some(FOUNDATION), ..self.source.to_human()? };
        let (body, settings) = (Arc::new(human.body()?), self.settings.changed_by(SETTINGS)?);
        Ok(Self { source: BodySource::Human(human), body, settings, ..self })
    }
}
