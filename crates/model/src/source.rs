//! A body as its maker gave it. A brain keeps this, and so needs no other file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::human::{Base, HUMANS, Human};
use crate::{Body, Creature, Result, file, foreign, osim, refuse};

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
    Human(Human),
}

/// The order is part of the replay format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyFormat {
    Creature,
    OpenSim,
    Human,
}

impl BodyFormat {
    pub const ALL: [Self; 3] = [Self::Creature, Self::OpenSim, Self::Human];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Creature => "creature.ron",
            Self::OpenSim => "osim",
            Self::Human => "human.ron",
        }
    }

    fn limit_mb(self) -> u64 {
        match self {
            Self::Creature => 1,
            Self::OpenSim => 16,
            // An OpenSim model, with its quotes and line ends escaped.
            Self::Human => 32,
        }
    }
}

impl BodySource {
    /// Opens a body's file or a built-in name, and builds its body.
    pub fn open(path: &Path) -> Result<(Self, Body)> {
        let built = |source: Self| source.body().map(|body| (source, body));
        let is_name = |name: &str| path.as_os_str().eq_ignore_ascii_case(name);
        let by_ending =
            BodyFormat::ALL.into_iter().find(|format| file::is_named(path, &format!(".{}", format.extension())));
        if let Some(format) = by_ending.or(file::is_named(path, ".ron").then_some(BodyFormat::Creature)) {
            file::read(path, format.limit_mb(), |text| built(Self::parse(text, format)?))
        } else if let Some((_, text)) = STARTERS.iter().find(|(name, _)| is_name(name)) {
            built(Self::parse(text, BodyFormat::Creature)?)
        } else if let Some((_, base)) = HUMANS.into_iter().find(|(name, _)| is_name(name)) {
            built(Self::Human(Human::new(base)))
        } else {
            foreign::require_readable(path)?;
            let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
            refuse!(
                "{}: is not a body; give a .creature.ron, .human.ron or .osim file, or one of {names}",
                path.display()
            )
        }
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        STARTERS.map(|(name, _)| name).into_iter().chain(HUMANS.map(|(name, _)| name))
    }

    /// Takes the text of a body's file. [`body`](Self::body) checks its sense.
    pub fn parse(text: &str, format: BodyFormat) -> Result<Self> {
        file::require_size(text.len(), format.limit_mb())?;
        Ok(match format {
            BodyFormat::Creature => Self::Creature(Creature::parse(text)?),
            BodyFormat::OpenSim => Self::OpenSim(text.to_owned()),
            BodyFormat::Human => Self::Human(Human::parse(text)?),
        })
    }

    pub fn format(&self) -> BodyFormat {
        match self {
            Self::Creature(_) => BodyFormat::Creature,
            Self::OpenSim(_) => BodyFormat::OpenSim,
            Self::Human(_) => BodyFormat::Human,
        }
    }

    /// So that it can be changed.
    pub fn to_human(&self) -> Result<Human> {
        match self {
            Self::Creature(_) => refuse!("is a creature, and this needs a human or an OpenSim gait model"),
            Self::OpenSim(text) => Ok(Human::new(Base::OpenSim(text.clone()))),
            Self::Human(human) => Ok(human.clone()),
        }
    }

    pub fn to_text(&self) -> String {
        match self {
            Self::Creature(creature) => creature.to_text(),
            Self::OpenSim(text) => text.clone(),
            Self::Human(human) => human.to_text(),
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
            Self::Human(human) => human.body(),
        }
    }
}
