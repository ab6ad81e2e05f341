//! The solid pieces that stand on the level ground at y = 0.

use std::f64::consts::TAU;

use glam::{DVec3, FloatExt};
use serde::{Deserialize, Serialize};

use super::MAX_METRES;
use crate::{Result, require};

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

impl Terrain {
    /// `count` smooth hills in a row along x, filling the box between a low and a high corner.
    pub fn hills([low, high]: [DVec3; 2], count: u32) -> Self {
        const ROWS_PER_HILL: u32 = 24;
        let height = |row: u32| high.y / 2.0 * (1.0 - libm::cos(TAU * f64::from(row) / f64::from(ROWS_PER_HILL)));
        Self::Heights {
            from: (low.x, low.z),
            spacing: ((high.x - low.x) / f64::from(count * ROWS_PER_HILL), high.z - low.z),
            rows: (0..=count * ROWS_PER_HILL).map(|row| vec![height(row); 2]).collect(),
        }
    }

    /// With every height multiplied by `share`.
    pub fn lowered(&self, share: f64) -> Self {
        let mut piece = self.clone();
        match &mut piece {
            Self::Box { from, to } | Self::Slope { from, to } => (from.y, to.y) = (from.y * share, to.y * share),
            Self::Heights { rows, .. } => rows.iter_mut().flatten().for_each(|height| *height *= share),
        }
        piece
    }

    /// A box's or slope's two opposite top corners, and the height of its base.
    pub fn solid(&self) -> Option<([DVec3; 2], f64)> {
        match *self {
            Self::Box { from, to } => Some(([from, to].map(|at| at.with_y(from.y.max(to.y))), from.y.min(to.y))),
            Self::Slope { from, to } => Some(([from, to], from.y.min(to.y))),
            Self::Heights { .. } => None,
        }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        match self {
            Self::Box { from, to } | Self::Slope { from, to } => [from.min(*to), from.max(*to)],
            Self::Heights { from, spacing, rows } => {
                let top = rows.iter().flatten().copied().fold(0.0, f64::max);
                let span = DVec3::new(spacing.0 * (rows.len() - 1) as f64, top, spacing.1 * (rows[0].len() - 1) as f64);
                [DVec3::ZERO, span].map(|corner| corner + DVec3::new(from.0, 0.0, from.1))
            }
        }
    }

    pub(super) fn count_heights(&self) -> usize {
        if let Self::Heights { rows, .. } = self { rows.iter().map(Vec::len).sum() } else { 0 }
    }

    /// The height of its top, straight over or under a point.
    pub fn top_at(&self, point: DVec3) -> Option<f64> {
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

    pub(super) fn check(&self) -> Result<()> {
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
