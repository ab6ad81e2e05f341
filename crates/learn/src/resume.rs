//! Carrying on with a brain that was saved.

use std::path::Path;

use sinew_env::{Brain, Scenario};
use sinew_model::{Result, refuse, require};

use crate::neural::Checkpoint;
use crate::{Lesson, Method, Origin};

/// A brain, with its checkpoint if it has one.
#[derive(Clone)]
pub struct Saved {
    pub brain: Brain,
    pub checkpoint: Option<Checkpoint>,
}

impl Saved {
    /// With the checkpoint that lies beside this path, if that comes from the run that made the brain.
    pub fn beside(brain: Brain, path: &Path) -> Result<Self> {
        Ok(Self { checkpoint: Checkpoint::beside(path, &brain)?, brain })
    }

    pub fn alone(brain: Brain) -> Self {
        Self { brain, checkpoint: None }
    }

    /// Its own, with the settings that it was last trained by. A caller may change those.
    pub fn lesson(&self) -> Result<Lesson> {
        let own = Lesson::of(&self.brain);
        Ok(Lesson { settings: self.checkpoint.as_ref().map_or(Ok(own.settings), Checkpoint::settings)?, ..own })
    }

    /// Refuses a lesson that is not the brain's own. If muscles are tuned, it goes on with the brain's.
    pub fn resume(self, mut lesson: Lesson) -> Result<(Lesson, Origin)> {
        let (Self { brain, checkpoint }, asked) = (self, &mut lesson.scenario);
        let Scenario { source, body, task, arena, shoves } = &brain.scenario;
        let Some(method) = Method::named(&brain.training.method) else {
            refuse!(
                "was trained by {:?}, which is not one of Sinew's methods, so it cannot be resumed here",
                brain.training.method
            )
        };
        if lesson.tunes_muscles && source.has_bones_of(&asked.source) {
            (asked.source, asked.body) = (source.clone(), body.clone());
        }
        for (part, is_same) in [
            ("body", source.moves_like(&asked.source)),
            ("task", (task, *shoves) == (&asked.task, asked.shoves)),
            ("arena", arena.is_like(&asked.arena)),
            ("method", method == lesson.method),
        ] {
            require!(is_same, "was trained with another {part}, so it cannot be resumed; use --from and a new --out");
        }
        checkpoint.iter().try_for_each(|checkpoint| checkpoint.require_shape(method, &lesson.settings))?;
        Ok((lesson, Origin::Resumed(brain, checkpoint.map(Box::new))))
    }
}
