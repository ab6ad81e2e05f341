//! A body and its brain, as they are entered for a race.

use std::sync::Arc;

use sinew_env::Brain;
use sinew_model::{Body, BodySource, Result, require};

use crate::Class;

#[derive(Debug, Clone)]
pub struct Entrant {
    pub source: BodySource,
    pub body: Arc<Body>,
    /// The text of its `.brain` file. Playing a replay never reads it, so one with a newer kind of brain still plays.
    pub(crate) brain: String,
    /// As its brain records it.
    pub(crate) method: String,
}

impl Entrant {
    pub fn new(brain: &Brain) -> Self {
        let (source, body) = (brain.scenario.source.clone(), brain.scenario.body.clone());
        Self { source, body, brain: brain.to_text(), method: brain.training.method.clone() }
    }

    pub fn brain(&self) -> Result<Brain> {
        let brain = Brain::parse(&self.brain).map_err(|refusal| refusal.within("its brain"))?;
        require!(brain.scenario.source == self.source, "its brain belongs to another body");
        require!(brain.training.method == self.method, "its brain was trained by another method");
        Ok(brain)
    }

    pub fn class(&self) -> Class {
        Class::of(self.body.mass())
    }
}

/// The bodies' names. Where two are alike, the method that trained each tells them apart, or else a number.
pub fn names(entrants: &[Entrant]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for entrant in entrants {
        let own = &entrant.body.name;
        let is_rival_method = |other: &Entrant| other.body.name == *own && other.method != entrant.method;
        let name =
            if entrants.iter().any(is_rival_method) { format!("{own} ({})", entrant.method) } else { own.clone() };
        let mut choices = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} ({number})")));
        names.extend(choices.find(|choice| !names.contains(choice)));
    }
    names
}
