//! What every stage of fitting a recording needs: the body, its ground, and where its feet are.

use glam::DVec3;

use super::feet::Foot;
use super::{INTERVAL, Rows};
use crate::human::Legs;
use crate::{Arena, Body, Pose};

/// A sole that moves slower than this, in m/s, is planted.
pub const PLANTED: f64 = 0.25;

pub struct Fitter<'a> {
    pub body: &'a Body,
    pub legs: &'a Legs,
    pub arena: &'a Arena,
    rest: Pose<'a>,
}

impl<'a> Fitter<'a> {
    pub fn new(body: &'a Body, legs: &'a Legs, arena: &'a Arena) -> Self {
        Self { body, legs, arena, rest: body.rest_pose() }
    }

    pub fn feet(&self, row: &[f64]) -> [Foot; 2] {
        let pose = self.body.pose(row.to_vec());
        self.legs.sides.each_ref().map(|leg| Foot::of(self.body, &self.rest, &pose, leg))
    }

    /// For each row and side: the foot, and the speeds of its heel and toe.
    pub fn moving_feet(&self, rows: &Rows) -> Vec<[(Foot, [f64; 2]); 2]> {
        let feet: Vec<_> = rows.iter().map(|row| self.feet(row)).collect();
        let moving = |row: usize, side: usize| {
            let (from, to) = (row.saturating_sub(3), (row + 3).min(rows.len() - 1));
            let (a, b, seconds) = (feet[from][side], feet[to][side], (to - from) as f64 * INTERVAL);
            (feet[row][side], [a.heel.distance(b.heel), a.toe.distance(b.toe)].map(|way| way / seconds))
        };
        (0..rows.len()).map(|row| [0, 1].map(|side| moving(row, side))).collect()
    }

    pub fn root(&self, row: &[f64]) -> DVec3 {
        DVec3::new(row[self.legs.tx], row[self.legs.ty], self.legs.lateral.map_or(0.0, |[.., tz]| row[tz]))
    }

    pub fn move_root(&self, row: &mut [f64], by: DVec3) {
        (row[self.legs.tx], row[self.legs.ty]) = (row[self.legs.tx] + by.x, row[self.legs.ty] + by.y);
        self.legs.lateral.into_iter().for_each(|[.., tz]| row[tz] += by.z);
    }
}
