//! Gives a recording its travel if it has none, turns it to head along x, and moves it onto the terrain.
//! None of this changes a joint's angle. Each stage says what it did, if anything.

use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::fitter::{Fitter, PLANTED};
use super::{INTERVAL, Rows, smoothed};
use crate::signal::{mean, quantile, unwrapped};
use crate::{Result, require, rotation};

/// A recording that heads further than this off x, in radians, is turned.
const ASKEW: f64 = 0.35;
/// One that starts further than this from the arena's start, in metres, is moved there.
const ASTRAY: f64 = 0.5;
/// The planted feet may miss the terrain by this much, in metres, as a root mean square.
const WORST_MISFIT: f64 = 0.09;
/// Feet that are further than this above or below the ground were recorded from another origin, in metres.
const OFF_THE_FLOOR: f64 = 0.15;
/// Planted feet that slide faster than this, in m/s, are on a belt. Its speed is their median within this many rows.
const BELT: f64 = 0.15;
const BELT_ROWS: usize = 60;
/// A sole can bear weight if it is within this many metres of the lowest that it gets in those rows.
const LOW: f64 = 0.04;
/// A pelvis that moves less than this along an axis, in metres, was not measured along it.
const UNMOVED: f64 = 1e-3;

/// The sole that bears the body in one row.
struct Support {
    velocity: DVec3,
    is_low: bool,
}

fn is_unmoved(rows: &Rows, coordinate: usize) -> bool {
    rows.iter().all(|row| (row[coordinate] - rows[0][coordinate]).abs() < UNMOVED)
}

impl Fitter<'_> {
    fn attitude(&self, row: &[f64]) -> DMat3 {
        let lateral = self.legs.lateral.into_iter().flat_map(|[list, yaw, _]| [(DVec3::X, list), (DVec3::Y, yaw)]);
        [(DVec3::Z, self.legs.tilt)].into_iter().chain(lateral).map(|(axis, it)| rotation(axis, row[it])).product()
    }

    /// Gives a pelvis with no height of its own the one that keeps the lower foot on level ground.
    pub fn stand(&self, rows: &mut Rows) -> Result<Option<String>> {
        if !is_unmoved(rows, self.legs.ty) {
            return Ok(None);
        }
        require!(
            self.arena.terrain.is_empty(),
            "has no pelvis_ty that moves, which only a motion on level ground can do without"
        );
        let lowest = |row: &Vec<f64>| self.feet(row).iter().map(|it| it.clearance(self.arena)).fold(f64::MAX, f64::min);
        let drops = smoothed(&rows.iter().map(|row| (lowest(row), 1.0)).collect::<Vec<_>>(), 0.04);
        rows.iter_mut().zip(drops).for_each(|(row, drop)| row[self.legs.ty] -= drop);
        Ok(Some("Took the pelvis's height from the lower foot, since pelvis_ty is missing or never moves".into()))
    }

    /// Moves the pelvis so that the planted foot stays put: by a belt's speed, or wholly if it has no travel of its own.
    pub fn travel(&self, rows: &mut Rows) -> Option<String> {
        let (supports, has_none) = (self.supports(rows), is_unmoved(rows, self.legs.tx));
        let along = |axis: usize| {
            let belt = |row: usize| {
                let near = &supports[row.saturating_sub(BELT_ROWS)..rows.len().min(row + BELT_ROWS)];
                quantile(near.iter().filter(|it| it.is_low).map(|it| it.velocity[axis]), 0.5).unwrap_or(0.0)
            };
            let own = |row: usize| (supports[row].velocity[axis], if supports[row].is_low { 1.0 } else { 0.01 });
            let speeds: Vec<_> =
                (0..rows.len()).map(|row| if has_none { own(row) } else { (belt(row), 1.0) }).collect();
            smoothed(&speeds, if has_none { 0.08 } else { 0.2 })
        };
        let slips: Vec<_> = along(0).into_iter().zip(along(2)).map(|(x, z)| DVec3::new(x, 0.0, z)).collect();
        if !has_none && quantile(slips.iter().map(|slip| slip.length()), 0.75) < Some(BELT) {
            return None;
        }
        let mut way = DVec3::ZERO;
        for (row, [before, now]) in rows[1..].iter_mut().zip(slips.array_windows()) {
            way -= before.midpoint(*now) * INTERVAL;
            self.move_root(row, way);
        }
        let cause = if has_none { "pelvis_tx is missing or never moves" } else { "that slides, as on a treadmill" };
        let (metres, speed) = (way.length(), mean(slips.iter().map(|slip| slip.length())));
        Some(format!("Added {metres:.2} m of travel, at {speed:.2} m/s, from the planted foot, since {cause}"))
    }

    /// The foot that goes backward fastest under the pelvis is the planted one, even where the other is lower, as it is on
    /// stairs. Which way is backward shows in the lower foot.
    fn supports(&self, rows: &Rows) -> Vec<Support> {
        let feet: Vec<_> = rows.iter().map(|row| self.feet(row).map(|foot| [foot.heel, foot.toe])).collect();
        let height = |row: usize, side: usize| feet[row][side][0].y.min(feet[row][side][1].y);
        // Its lower end's velocity, and how fast that goes ahead of the pelvis.
        let motion = |row: usize, side: usize| {
            let (from, to) = (row.saturating_sub(1), (row + 1).min(rows.len() - 1));
            let (end, seconds) =
                (usize::from(feet[row][side][1].y < feet[row][side][0].y), (to - from) as f64 * INTERVAL);
            let velocity = (feet[to][side][end] - feet[from][side][end]) / seconds;
            let pelvis = (self.root(&rows[to]) - self.root(&rows[from])) / seconds;
            (velocity, (velocity - pelvis).dot(self.attitude(&rows[row]).x_axis.with_y(0.0)))
        };
        let way =
            -mean((0..rows.len()).map(|row| motion(row, usize::from(height(row, 1) < height(row, 0))).1)).signum();
        let support = |row: usize| {
            let side = usize::from(way * motion(row, 1).1 < way * motion(row, 0).1);
            let near = row.saturating_sub(BELT_ROWS / 4)..rows.len().min(row + BELT_ROWS / 4);
            let lowest = near.map(|row| height(row, side)).fold(f64::MAX, f64::min);
            Support { velocity: motion(row, side).0, is_low: height(row, side) < lowest + LOW }
        };
        (0..rows.len()).map(support).collect()
    }

    /// So that the furthest that it gets is along x. One that goes nowhere is turned to face along x. The pelvis's angles
    /// come out as the usual ones of its attitude, and its heading does not wrap.
    pub fn turn(&self, rows: &mut Rows) -> Option<String> {
        let ([list, yaw, _], tilt, origin) = (self.legs.lateral?, self.legs.tilt, self.root(&rows[0]));
        let ways = rows.iter().map(|row| (self.root(row) - origin).with_y(0.0));
        let way = ways.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let way = if way.length() > ASTRAY { way } else { self.attitude(&rows[0]).x_axis };
        let heading = Some(libm::atan2(-way.z, way.x)).filter(|heading| heading.abs() >= ASKEW);
        let (turn, mut last_yaw) = (rotation(DVec3::Y, -heading.unwrap_or(0.0)), 0.0);
        for row in rows {
            (row[tilt], row[list], row[yaw]) = DQuat::from_mat3(&(turn * self.attitude(row))).to_euler(EulerRot::ZXY);
            last_yaw = unwrapped(row[yaw], last_yaw);
            row[yaw] = last_yaw;
            let offset = self.root(row) - origin;
            self.move_root(row, turn * offset - offset);
        }
        heading.map(|heading| format!("Turned it by {:.0} degrees, to head along x", -heading.to_degrees()))
    }

    /// Moves it along x to where its planted feet best follow the terrain, unless they do that well where it is.
    pub fn place(&self, rows: &mut Rows) -> Result<Option<String>> {
        let away = (DVec3::new(self.arena.start.0, 0.0, self.arena.start.1) - self.root(&rows[0])).with_y(0.0);
        let toes = self.moving_feet(rows).into_iter().flatten().filter(|(_, [_, speed])| *speed < PLANTED);
        let toes: Vec<_> = toes.map(|(foot, _)| foot.toe).collect();
        require!(!toes.is_empty(), "never has a foot at rest; are its lengths in metres, and its times in seconds?");
        let toes: Vec<_> = toes.iter().step_by(toes.len().div_ceil(200)).collect();
        let gaps = |by: DVec3| toes.iter().map(move |&&toe| toe.y - self.arena.ground_at((toe.x + by.x, toe.z + by.z)));
        let misfit = |by: DVec3| {
            let usual = mean(gaps(by));
            mean(gaps(by).map(|gap| (gap - usual).powi(2))).sqrt()
        };
        let near = if away.length() > ASTRAY { away } else { DVec3::ZERO };
        let places: Vec<_> =
            (-100..=500).map(|step| near + DVec3::X * 0.02 * f64::from(step)).map(|by| (misfit(by), by)).collect();
        let least = places.iter().map(|place| place.0).fold(f64::MAX, f64::min);
        require!(
            least < WORST_MISFIT,
            "its footsteps miss the ground of {:?} by {least:.2} m wherever they are put; give the arena that it was recorded on",
            self.arena.name
        );
        // On stairs, every place within a tread fits alike, and the middle one is the safest.
        let good = places.iter().filter(|place| place.0 < least + 0.003).map(|place| place.1.x);
        let is_in_place = misfit(near) < least + 0.02;
        let by = if is_in_place { near } else { near.with_x(quantile(good, 0.5).unwrap_or(near.x)) };
        let by = by.with_y(Some(-mean(gaps(by))).filter(|drop| drop.abs() > OFF_THE_FLOOR).unwrap_or(0.0));
        rows.iter_mut().for_each(|row| self.move_root(row, by));
        let note = format!(
            "Moved it by {:.2} m in x, {:.2} in y and {:.2} in z, onto {:?}",
            by.x, by.y, by.z, self.arena.name
        );
        Ok((by != DVec3::ZERO).then_some(note))
    }
}
