//! A body as its maker gave it. A brain keeps this, and so needs no other file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Body, Creature, Result, file, osim, refuse};

const CREATURE_LIMIT_MB: u64 = 1;
const OPENSIM_LIMIT_MB: u64 = 16;

/// The creatures that are built into the program, by name.
pub const STARTERS: [(&str, &str); 8] = [
    ("hound", include_str!("../../../saves/hound.creature.ron")),
    ("beetle", include_str!("../../../saves/beetle.creature.ron")),
    ("worm", include_str!("../../../saves/worm.creature.ron")),
    ("raptor", include_str!("../../../saves/raptor.creature.ron")),
    ("giraffe", include_str!("../../../saves/giraffe.creature.ron")),
    ("chick", include_str!("../../../saves/chick.creature.ron")),
    ("crab", include_str!("../../../saves/crab.creature.ron")),
    ("seal", include_str!("../../../saves/seal.creature.ron")),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum BodySource {
    Creature(Creature),
    /// The text of an `.osim` file.
    OpenSim(String),
}

impl BodySource {
    /// Opens a `.creature.ron` file, an `.osim` file or a starter's name, and builds its body.
    pub fn open(path: &Path) -> Result<(Self, Body)> {
        let built = |source: Self| source.body().map(|body| (source, body));
        let creature = |text: &str| built(Self::parse(text, false)?);
        if file::is_named(path, ".osim") {
            file::read(path, OPENSIM_LIMIT_MB, |text| built(Self::parse(text, true)?))
        } else if file::is_named(path, ".ron") {
            file::read(path, CREATURE_LIMIT_MB, creature)
        } else if let Some((_, text)) = STARTERS.iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)) {
            creature(text)
        } else {
            let names = STARTERS.map(|(name, _)| name).join(", ");
            refuse!("{}: is not a body; give a .creature.ron file, an .osim file, or one of {names}", path.display())
        }
    }

    /// Takes the text of a body's file. [`body`](Self::body) checks its sense.
    pub fn parse(text: &str, is_opensim: bool) -> Result<Self> {
        file::require_size(text.len(), if is_opensim { OPENSIM_LIMIT_MB } else { CREATURE_LIMIT_MB })?;
        Ok(if is_opensim { Self::OpenSim(text.to_owned()) } else { Self::Creature(Creature::parse(text)?) })
    }

    pub fn extension(&self) -> &'static str {
        match self {
            Self::Creature(_) => "creature.ron",
            Self::OpenSim(_) => "osim",
        }
    }

    pub fn to_text(&self) -> String {
        match self {
            Self::Creature(creature) => creature.to_text(),
            Self::OpenSim(text) => text.clone(),
        }
    }

    /// Whether the two differ at most in name and colours.
    pub fn moves_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Creature(a), Self::Creature(b)) => a.moves_like(b),
            _ => self == other,
        }
    }

    /// Whether this could be the other with its muscles tuned: they may also differ in place and strength.
    pub fn has_bones_of(&self, other: &Self) -> bool {
        let (Self::Creature(a), Self::Creature(b)) = (self, other) else { return self == other };
        let has_same_muscles =
            a.muscles.iter().map(|muscle| &muscle.name).eq(b.muscles.iter().map(|muscle| &muscle.name));
        has_same_muscles && a.moves_like(&Creature { muscles: a.muscles.clone(), ..b.clone() })
    }

    pub fn body(&self) -> Result<Body> {
        match self {
            Self::Creature(creature) => creature.body(),
            Self::OpenSim(text) => osim::parse(text),
        }
    }
}
