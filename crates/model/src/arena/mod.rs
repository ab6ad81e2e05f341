//! The `.arena.ron` format: terrain, loose props, and a course along x from a start through gates to a finish line.

mod built_in;
mod edit;
mod relief;
mod terrain;

use std::path::Path;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Result, file, refuse, require};
pub use built_in::{BUILT_IN, COURSES};
pub use edit::{Part, Stock};
pub use relief::Relief;
pub use terrain::Terrain;

pub const FORMAT: u32 = 1;
const LIMIT_MB: u64 = 8;
const MAX_PIECES: usize = 256;
/// So few that the text of an arena always stays within its limit.
const MAX_HEIGHTS: usize = 1 << 18;
const MAX_PROPS: usize = 64;
const MAX_GATES: usize = 64;
const MAX_METRES: f64 = 1000.0;
/// A piece that begins this many metres above the ground is a roof.
const HEADROOM: f64 = 1.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    pub format: u32,
    pub name: String,
    #[serde(default)]
    pub terrain: Vec<Terrain>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<Prop>,
    /// The x and z of the middle of the starting line.
    #[serde(default)]
    pub start: (f64, f64),
    /// In the order of their x.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<Gate>,
    /// The x of the finish line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finish: Option<f64>,
}

/// A loose thing. Props are set down in order, each on whatever is under it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub shape: PropShape,
    /// Its x and z.
    pub at: (f64, f64),
    /// A crate's side or a ball's diameter.
    pub size: f64,
    pub mass: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PropShape {
    Crate,
    Ball,
}

/// An opening across the course, which a racer's centre of mass must pass through. Its posts are not solid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// The x and z of its middle.
    pub at: (f64, f64),
    pub width: f64,
}

impl Arena {
    pub fn flat() -> Self {
        Self {
            format: FORMAT,
            name: "flat".into(),
            terrain: Vec::new(),
            props: Vec::new(),
            start: (0.0, 0.0),
            gates: Vec::new(),
            finish: None,
        }
    }

    /// Whether this is the name of an arena's file, or of a built-in one.
    pub fn is_named(path: &Path) -> bool {
        file::is_named(path, ".arena.ron") || BUILT_IN.iter().any(|name| path.as_os_str().eq_ignore_ascii_case(name))
    }

    /// Opens a file or a built-in name.
    pub fn open(path: &Path) -> Result<Self> {
        if file::is_named(path, ".ron") {
            return file::read(path, LIMIT_MB, Self::parse);
        }
        match Self::built_in(&path.to_string_lossy().to_lowercase()) {
            Some(arena) => Ok(arena),
            None => refuse!(
                "{}: is not an arena; give an .arena.ron file or one of {}",
                path.display(),
                BUILT_IN.join(", ")
            ),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        file::require_size(text.len(), LIMIT_MB)?;
        let arena: Self = file::from_ron(text, FORMAT)?;
        arena.check().map(|()| arena)
    }

    pub fn to_text(&self) -> String {
        file::to_ron("Arena", self, 2)
    }

    pub fn check(&self) -> Result<()> {
        file::require_format(self.format, FORMAT)?;
        file::require_names("arena", [&self.name])?;
        for (count, limit, things) in [
            (self.terrain.len(), MAX_PIECES, "pieces of terrain"),
            (self.terrain.iter().map(Terrain::count_heights).sum(), MAX_HEIGHTS, "heights"),
            (self.props.len(), MAX_PROPS, "props"),
            (self.gates.len(), MAX_GATES, "gates"),
        ] {
            require!(count <= limit, "has {count} {things}; the limit is {limit}");
        }
        let is_near = |(x, z): (f64, f64)| x.abs() <= MAX_METRES && z.abs() <= MAX_METRES;
        require!(is_near(self.start), "`start` must be within {MAX_METRES} m of zero");
        for (number, piece) in (1..).zip(&self.terrain) {
            piece.check().map_err(|refusal| refusal.within(format_args!("terrain piece {number}")))?;
        }
        for (number, prop) in (1..).zip(&self.props) {
            require!(is_near(prop.at), "prop {number}: it must be within {MAX_METRES} m of zero");
            require!((0.05..=5.0).contains(&prop.size), "prop {number}: its size must be from 0.05 to 5 m");
            require!((0.01..=1e4).contains(&prop.mass), "prop {number}: its mass must be from 0.01 to 10000 kg");
        }
        let mut last = self.start.0;
        for (number, gate) in (1..).zip(&self.gates) {
            require!(is_near(gate.at), "gate {number}: it must be within {MAX_METRES} m of zero");
            require!(gate.at.0 > last, "gate {number}: it must be further along x than the start and earlier gates");
            require!(
                (0.1..=MAX_METRES).contains(&gate.width),
                "gate {number}: its width must be from 0.1 to {MAX_METRES} m"
            );
            last = gate.at.0;
        }
        require!(self.finish.is_some() || self.gates.is_empty(), "has gates but no finish line; add `finish`");
        require!(
            self.finish.is_none_or(|x| x > last && x <= MAX_METRES),
            "`finish` must be beyond the start and every gate, and at most {MAX_METRES} m"
        );
        Ok(())
    }

    /// The height of the highest surface under a point. For many points, a [`Relief`] is faster.
    pub fn ground_under(&self, point: DVec3) -> f64 {
        highest_under(self.terrain.iter(), point)
    }

    /// Whether the two differ at most in name.
    pub fn is_like(&self, other: &Self) -> bool {
        let Self { terrain, props, start, gates, finish, format: _, name: _ } = self;
        (terrain, props, start, gates, finish)
            == (&other.terrain, &other.props, &other.start, &other.gates, &other.finish)
    }

    /// The height at which things are put down at an x and z: on the lowest surface that has room above it.
    pub fn ground_at(&self, (x, z): (f64, f64)) -> f64 {
        let span =
            |piece: &Terrain| Some([piece.solid().map_or(0.0, |(_, base)| base), piece.top_at(DVec3::new(x, 0.0, z))?]);
        let mut spans: Vec<_> = self.terrain.iter().filter_map(span).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans
            .into_iter()
            .fold(0.0, |ground, [base, top]| if base < ground + HEADROOM { top.max(ground) } else { ground })
    }

    /// Where each prop's middle is before anything has touched it.
    pub fn prop_centres(&self) -> Vec<DVec3> {
        let mut centres: Vec<DVec3> = Vec::new();
        for prop in &self.props {
            let ((x, z), half) = (prop.at, prop.size / 2.0);
            let corners = [(-half, -half), (-half, half), (half, -half), (half, half), (0.0, 0.0)];
            let ground = corners.map(|(dx, dz)| self.ground_at((x + dx, z + dz))).into_iter();
            let below = centres.iter().zip(&self.props).filter_map(|(centre, other)| {
                let reach = half + other.size / 2.0 - 1e-6;
                ((centre.x - x).abs() < reach && (centre.z - z).abs() < reach).then_some(centre.y + other.size / 2.0)
            });
            centres.push(DVec3::new(x, ground.chain(below).fold(0.0, f64::max) + half, z));
        }
        centres
    }
}

fn highest_under<'a>(pieces: impl Iterator<Item = &'a Terrain>, point: DVec3) -> f64 {
    pieces.filter_map(|piece| piece.top_at(point)).filter(|&top| top <= point.y).fold(0.0, f64::max)
}
