//! A body as its maker gave it. A brain keeps this, and so needs no other file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Body, Creature, Result, file, osim, refuse};

/// The creatures that are built into the program, by name.
pub const STARTERS: [(&str, &str); 4] = [
    ("hound", include_str!("../../../saves/hound.creature.ron")),
    ("beetle", include_str!("../../../saves/beetle.creature.ron")),
    ("worm", include_str!("../../../saves/worm.creature.ron")),
    ("raptor", include_str!("../../../saves/raptor.creature.ron")),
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
        let creature = |text: &str| built(Self::Creature(Creature::parse(text)?));
        if file::is_named(path, ".osim") {
            file::read(path, 16, |text| built(Self::OpenSim(text.to_owned())))
        } else if file::is_named(path, ".ron") {
            file::read(path, 1, creature)
        } else if let Some((_, text)) = STARTERS.iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)) {
            creature(text)
        } else {
            let names = STARTERS.map(|(name, _)| name).join(", ");
            refuse!("{}: is not a body; give a .creature.ron file, an .osim file, or one of {names}", path.display())
        }
    }

    pub fn body(&self) -> Result<Body> {
        match self {
            Self::Creature(creature) => creature.body(),
            Self::OpenSim(text) => osim::parse(text),
        }
    }
}
