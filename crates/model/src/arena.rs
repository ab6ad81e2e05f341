//! The `.arena.ron` format: terrain that stands on the level ground at y = 0, and a finish line.

use std::f64::consts::TAU;
use std::path::Path;

use glam::{DVec3, FloatExt};
use serde::{Deserialize, Serialize};

use crate::{Result, file, refuse, require};

pub const FORMAT: u32 = 1;
const BUILT_IN: [&str; 7] = ["flat", "sprint", "stairs", "ramp", "hills", "lab-stairs", "lab-ramp"];
const MAX_PIECES: usize = 256;
const MAX_METRES: f64 = 1000.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    pub format: u32,
    pub name: String,
    #[serde(default)]
    pub terrain: Vec<Terrain>,
    /// The x of the finish line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finish: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Terrain {
    /// Between two opposite corners.
    Box { from: DVec3, to: DVec3 },
    /// A wedge that rises along x from the low corner `from` to the opposite high corner `to`.
    Slope { from: DVec3, to: DVec3 },
    /// `rows[i][k]` is the height at `from + (i, k) · spacing`, in x and z.
    Heights { from: (f64, f64), spacing: (f64, f64), rows: Vec<Vec<f64>> },
}

impl Arena {
    pub fn flat() -> Self {
        Self { format: FORMAT, name: "flat".into(), terrain: Vec::new(), finish: None }
    }

    /// Whether this is the name of an arena's file, or of a built-in one.
    pub fn is_named(path: &Path) -> bool {
        file::is_named(path, ".arena.ron") || BUILT_IN.iter().any(|name| path.as_os_str().eq_ignore_ascii_case(name))
    }

    /// Opens a file or a built-in name.
    pub fn open(path: &Path) -> Result<Self> {
        if file::is_named(path, ".ron") {
            return file::read(path, 8, Self::parse);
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
        let arena: Self = file::from_ron(text, FORMAT)?;
        arena.check().map(|()| arena)
    }

    pub fn check(&self) -> Result<()> {
        file::require_format(self.format, FORMAT)?;
        file::require_names("arena", [&self.name])?;
        require!(
            self.terrain.len() <= MAX_PIECES,
            "has {} pieces of terrain; the limit is {MAX_PIECES}",
            self.terrain.len()
        );
        require!(
            self.finish.is_none_or(|x| x > 0.0 && x <= MAX_METRES),
            "`finish` must be above 0 and at most {MAX_METRES} m"
        );
        (1..).zip(&self.terrain).try_for_each(|(number, piece)| {
            piece.check().map_err(|refusal| refusal.within(format_args!("terrain piece {number}")))
        })
    }

    /// The height of the highest surface under a point.
    pub fn ground_under(&self, point: DVec3) -> f64 {
        self.terrain.iter().filter_map(|piece| piece.top_at(point)).filter(|&top| top <= point.y).fold(0.0, f64::max)
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let corners = |x: [f64; 2], y: [f64; 2]| (DVec3::new(x[0], y[0], -10.0), DVec3::new(x[1], y[1], 10.0));
        let block = |x, top| {
            let (from, to) = corners(x, [0.0, top]);
            Terrain::Box { from, to }
        };
        let ramp = |foot, crest, top, end| {
            let (from, to) = corners([foot, crest], [0.0, top]);
            vec![Terrain::Slope { from, to }, block([crest, end], top)]
        };
        let stairs = |first: f64, steps: u32, riser: f64, tread: f64, end: f64| {
            let edge = |step: u32| if step == steps { end } else { first + tread * f64::from(step) };
            (0..steps).map(|step| block([edge(step), edge(step + 1)], riser * f64::from(step + 1))).collect()
        };
        let (terrain, finish) = match name {
            "flat" => return Some(Self::flat()),
            "sprint" => (Vec::new(), 30.0),
            "stairs" => (stairs(5.0, 17, 0.06, 0.8, 40.0), 22.0),
            "ramp" => (ramp(5.0, 11.0, 1.1, 40.0), 20.0),
            "hills" => {
                let height = |i: u32| 0.2 * (1.0 - libm::cos(TAU * f64::from(i) / 24.0));
                (
                    vec![Terrain::Heights {
                        from: (4.0, -10.0),
                        spacing: (0.25, 20.0),
                        rows: (0..=96).map(|i| vec![height(i); 2]).collect(),
                    }],
                    30.0,
                )
            }
            "lab-stairs" => (stairs(0.25, 3, 0.2, 0.25, 6.0), 1.5),
            "lab-ramp" => (ramp(0.0, 3.25, 0.45, 9.0), 4.0),
            _ => return None,
        };
        Some(Self { format: FORMAT, name: name.into(), terrain, finish: Some(finish) })
    }
}

impl Terrain {
    fn top_at(&self, point: DVec3) -> Option<f64> {
        let share =
            |from: f64, to: f64, at: f64| Some((at - from) / (to - from)).filter(|share| (0.0..=1.0).contains(share));
        match self {
            Self::Box { from, to } => {
                share(from.z, to.z, point.z).and(share(from.x, to.x, point.x)).map(|_| from.y.max(to.y))
            }
            Self::Slope { from, to } => {
                share(from.z, to.z, point.z).and(share(from.x, to.x, point.x)).map(|along| from.y.lerp(to.y, along))
            }
            Self::Heights { from, spacing, rows } => {
                let cell = |from: f64, spacing: f64, count: usize, at: f64| {
                    let place = share(from, from + spacing * (count - 1) as f64, at)? * (count - 1) as f64;
                    let index = (place as usize).min(count - 2);
                    Some((index, place - index as f64))
                };
                let ((i, x), (k, z)) = cell(from.0, spacing.0, rows.len(), point.x).zip(cell(
                    from.1,
                    spacing.1,
                    rows[0].len(),
                    point.z,
                ))?;
                Some(rows[i][k].lerp(rows[i][k + 1], z).lerp(rows[i + 1][k].lerp(rows[i + 1][k + 1], z), x))
            }
        }
    }

    fn check(&self) -> Result<()> {
        let is_near = |value: &f64| value.abs() <= MAX_METRES;
        match self {
            Self::Box { from, to } | Self::Slope { from, to } => {
                require!(
                    from.to_array().iter().chain(&to.to_array()).all(is_near),
                    "its corners must be numbers within {MAX_METRES} m of zero"
                );
                require!(
                    (*to - *from).abs().min_element() >= 1e-3,
                    "its corners must differ by 1 mm or more in each of x, y and z"
                );
            }
            Self::Heights { from, spacing, rows } => {
                require!([from.0, from.1].iter().all(is_near), "`from` must be within {MAX_METRES} m of zero");
                require!(
                    [spacing.0, spacing.1].iter().all(|step| (1e-3..=MAX_METRES).contains(step)),
                    "`spacing` must be from 0.001 to {MAX_METRES} m"
                );
                require!(rows.len() >= 2 && rows[0].len() >= 2, "it needs at least two rows of two heights");
                for (number, row) in (1..).zip(rows) {
                    require!(
                        row.len() == rows[0].len(),
                        "row {number} has {} heights and row 1 has {}",
                        row.len(),
                        rows[0].len()
                    );
                    require!(
                        row.iter().all(|y| (0.0..=MAX_METRES).contains(y)),
                        "row {number} has a height outside 0 to {MAX_METRES} m"
                    );
                }
            }
        }
        Ok(())
    }
}
