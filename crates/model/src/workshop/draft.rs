//! A creature under the knife, with everything that can be undone.

use std::sync::Arc;

use super::Edit;
use crate::{Body, Creature, Result};

pub struct Draft {
    /// Every version, oldest first. Those after `now` were undone.
    versions: Vec<Creature>,
    now: usize,
    body: Arc<Body>,
    /// The gesture that made the newest version.
    gesture: Option<u64>,
}

impl Draft {
    pub fn new(creature: Creature) -> Result<Self> {
        Ok(Self { body: Arc::new(creature.body()?), versions: vec![creature], now: 0, gesture: None })
    }

    pub fn creature(&self) -> &Creature {
        &self.versions[self.now]
    }

    /// Another allocation after every change.
    pub fn body(&self) -> &Arc<Body> {
        &self.body
    }

    /// The creature as this gesture found it.
    pub fn before(&self, gesture: u64) -> &Creature {
        &self.versions[self.now - usize::from(self.gesture == Some(gesture))]
    }

    /// An edit replaces the last one of the same `gesture`, so that a whole drag is one step to undo.
    pub fn apply(&mut self, edit: &Edit, is_mirrored: bool, gesture: u64) -> Result<()> {
        let (creature, body) = self.before(gesture).edited(edit, is_mirrored)?;
        self.push(creature, body, gesture);
        Ok(())
    }

    /// Swaps in a whole new creature, as one step.
    pub fn replace(&mut self, creature: Creature, gesture: u64) -> Result<()> {
        creature.body().map(|body| self.push(creature, body, gesture))
    }

    fn push(&mut self, creature: Creature, body: Body, gesture: u64) {
        if creature != *self.creature() {
            self.now += usize::from(self.gesture != Some(gesture));
            self.versions.truncate(self.now);
            self.versions.push(creature);
            (self.body, self.gesture) = (Arc::new(body), Some(gesture));
        }
    }

    pub fn can_undo(&self) -> bool {
        self.now > 0
    }

    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.versions.len()
    }

    pub fn undo(&mut self) {
        self.go_to(self.now.saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.go_to(self.now + usize::from(self.can_redo()));
    }

    fn go_to(&mut self, version: usize) {
        (self.now, self.gesture) = (version, None);
        self.body = Arc::new(self.creature().body().expect("every version had a body when it was made"));
    }
}
