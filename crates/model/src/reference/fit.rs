//! Fits a recording to a body and its ground. Real ones are crouched, break the joints' limits and sink into the
//! floor. The mending is nearly all by constant offsets, which leave each joint's correlation as it is.

use glam::{DMat3, DQuat, DVec2, DVec3, EulerRot, FloatExt, Vec3Swizzles};

use super::feet::{Foot, SINKING, reach};
use super::{INTERVAL, Rows, STANDING_ROWS, eased, smoothed};
use crate::human::Legs;
use crate::signal::{mean, quantile};
use crate::{Arena, Body, Result, require, rotation};

/// A recording that heads further than this off x, in radians, is turned.
const ASKEW: f64 = 0.35;
/// One that starts further than this from the arena's start, in metres, is moved there.
const ASTRAY: f64 = 0.5;
/// A sole that moves slower than this, in m/s, is planted.
const PLANTED: f64 = 0.25;
/// The straightest that a knee should get, and how far a joint may go into its limit, in radians.
const STRAIGHT_KNEE: f64 = -0.14;
const GIVE: f64 = 0.06;
/// The planted feet may miss the terrain by this much, in metres, as a root mean square.
const WORST_MISFIT: f64 = 0.09;
/// Feet that are further than this above or below the ground were recorded from another origin, in metres.
const OFF_THE_FLOOR: f64 = 0.15;
/// What a swinging toe needs ahead of it and under it, in metres.
const ROOM: [f64; 2] = [0.06, 0.02];
const SETTLING_SECONDS: f64 = 0.7;

struct Fitter<'a> {
    body: &'a Body,
    legs: &'a Legs,
    arena: &'a Arena,
}

/// Returns the recording, only turned and moved into place, and the fitted motion with its standing.
pub fn fit(mut rows: Rows, body: &Body, legs: &Legs, arena: &Arena) -> Result<(Rows, Rows)> {
    let fitter = Fitter { body, legs, arena };
    // A body that is held in a plane still has these, locked, and they tell the recording's heading.
    let lateral = ["pelvis_list", "pelvis_rotation", "pelvis_tz"].map(|name| body.coordinate(name));
    let lateral = if let [Some(list), Some(yaw), Some(tz)] = lateral { Some([list, yaw, tz]) } else { None };
    Fitter { legs: &Legs { lateral, ..legs.clone() }, ..fitter }.turn(&mut rows);
    let mut rows: Rows = rows.into_iter().map(|row| body.pose(row).coordinates).collect();
    fitter.place(&mut rows)?;
    let recorded = rows.clone();
    for coordinate in 0..body.coordinates.len() {
        let column = smoothed(&rows.iter().map(|row| (row[coordinate], 1.0)).collect::<Vec<_>>(), 0.015);
        rows.iter_mut().zip(column).for_each(|(row, value)| row[coordinate] = value);
    }
    fitter.uncrouch(&mut rows);
    fitter.flatten_feet(&mut rows);
    fitter.keep_within_limits(&mut rows);
    fitter.ground(&mut rows);
    fitter.clear_edges(&mut rows);
    fitter.settle(&mut rows);
    Ok((recorded, rows))
}

fn shift(rows: &mut [Vec<f64>], coordinate: usize, amount: f64) {
    rows.iter_mut().for_each(|row| row[coordinate] += amount);
}

impl Fitter<'_> {
    fn feet(&self, row: &[f64]) -> [Foot; 2] {
        let (rest, pose) = (self.body.rest_pose(), self.body.pose(row.to_vec()));
        self.legs.sides.each_ref().map(|leg| Foot::of(self.body, &rest, &pose, leg))
    }

    /// For each row and side: the foot, and the speeds of its heel and toe.
    fn moving_feet(&self, rows: &Rows) -> Vec<[(Foot, [f64; 2]); 2]> {
        let feet: Vec<_> = rows.iter().map(|row| self.feet(row)).collect();
        let moving = |row: usize, side: usize| {
            let (from, to) = (row.saturating_sub(3), (row + 3).min(rows.len() - 1));
            let (a, b, seconds) = (feet[from][side], feet[to][side], (to - from) as f64 * INTERVAL);
            (feet[row][side], [a.heel.distance(b.heel), a.toe.distance(b.toe)].map(|way| way / seconds))
        };
        (0..rows.len()).map(|row| [0, 1].map(|side| moving(row, side))).collect()
    }

    fn root(&self, row: &[f64]) -> DVec3 {
        DVec3::new(row[self.legs.tx], row[self.legs.ty], self.legs.lateral.map_or(0.0, |[.., tz]| row[tz]))
    }

    fn move_root(&self, row: &mut [f64], by: DVec3) {
        (row[self.legs.tx], row[self.legs.ty]) = (row[self.legs.tx] + by.x, row[self.legs.ty] + by.y);
        self.legs.lateral.into_iter().for_each(|[.., tz]| row[tz] += by.z);
    }

    /// So that the furthest that it gets is along x. One that goes nowhere is turned to face along x.
    fn turn(&self, rows: &mut Rows) {
        let (Some([list, yaw, _]), tilt, origin) = (self.legs.lateral, self.legs.tilt, self.root(&rows[0])) else {
            return;
        };
        let ways = rows.iter().map(|row| (self.root(row) - origin).with_y(0.0));
        let way = ways.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let heading = if way.length() > ASTRAY { libm::atan2(-way.z, way.x) } else { rows[0][yaw] };
        if heading.abs() < ASKEW {
            return;
        }
        let (turn, mut last_yaw) = (rotation(DVec3::Y, -heading), 0.0);
        for row in rows {
            let attitude: DMat3 = [(DVec3::Z, tilt), (DVec3::X, list), (DVec3::Y, yaw)]
                .map(|(axis, it)| rotation(axis, row[it]))
                .iter()
                .product();
            (row[tilt], row[list], row[yaw]) = DQuat::from_mat3(&(turn * attitude)).to_euler(EulerRot::ZXY);
            row[yaw] += std::f64::consts::TAU * ((last_yaw - row[yaw]) / std::f64::consts::TAU).round();
            last_yaw = row[yaw];
            let offset = self.root(row) - origin;
            self.move_root(row, turn * offset - offset);
        }
    }

    /// Moves it along x to where its planted feet best follow the terrain, unless they do that well where it is.
    fn place(&self, rows: &mut Rows) -> Result<()> {
        let away = (DVec3::new(self.arena.start.0, 0.0, self.arena.start.1) - self.root(&rows[0])).with_y(0.0);
        let toes = self.moving_feet(rows).into_iter().flatten().filter(|(_, [_, speed])| *speed < PLANTED);
        let toes: Vec<_> = toes.map(|(foot, _)| foot.toe).collect();
        require!(!toes.is_empty(), "never has a foot at rest; are its lengths in metres, and does its pelvis travel?");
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
        Ok(())
    }

    /// Straightens a knee that is never straight, with its foot as it was and still under the hip.
    fn uncrouch(&self, rows: &mut Rows) {
        for leg in &self.legs.sides {
            let crouch = (STRAIGHT_KNEE - quantile(rows.iter().map(|row| row[leg.knee]), 0.97).unwrap_or(0.0)).max(0.0);
            [(leg.knee, 1.0), (leg.hip, -0.5), (leg.ankle, -0.5)]
                .into_iter()
                .for_each(|(it, share)| shift(rows, it, share * crouch));
        }
    }

    /// Lowers toes that point up while the whole foot is planted.
    fn flatten_feet(&self, rows: &mut Rows) {
        let feet = self.moving_feet(rows);
        for (side, leg) in self.legs.sides.iter().enumerate() {
            let planted =
                feet.iter().map(|both| both[side]).filter(|(_, speeds)| speeds.iter().all(|&it| it < PLANTED));
            let pitches = planted.map(|(foot, _)| {
                let [heel, toe] = foot.clearances(self.arena);
                (toe - heel) / foot.length()
            });
            shift(rows, leg.ankle, -quantile(pitches, 0.5).unwrap_or(0.0).clamp(0.0, 0.5));
        }
    }

    /// Shrinks the part of a joint's motion that lies between its median and a limit that it breaks.
    fn keep_within_limits(&self, rows: &mut Rows) {
        for limit in self.body.limits.iter().filter(|limit| self.body.is_free(limit.coordinate)) {
            let (index, [low, high]) = (limit.coordinate, [limit.range[0] - GIVE, limit.range[1] + GIVE]);
            let [least, median, most] =
                [0.0, 0.5, 1.0].map(|share| quantile(rows.iter().map(|row| row[index]), share).unwrap_or(0.0));
            let pivot = median.clamp(low.lerp(high, 0.25), low.lerp(high, 0.75));
            for row in rows.iter_mut() {
                let (bound, extreme) = if row[index] > pivot { (high, most.max(high)) } else { (low, least.min(low)) };
                row[index] = pivot + (row[index] - pivot) * (bound - pivot) / (extreme - pivot);
            }
        }
    }

    /// Raises or lowers the pelvis, smoothly, so that the planted feet rest on the terrain.
    fn ground(&self, rows: &mut Rows) {
        let lift = |feet: [(Foot, [f64; 2]); 2]| {
            let stillness = |speeds: [f64; 2]| libm::exp(-(speeds[0].min(speeds[1]) / PLANTED).powi(2)) + 1e-6;
            let [a, b] = feet.map(|(foot, speeds)| (-foot.clearance(self.arena) - SINKING, stillness(speeds)));
            ((a.0 * a.1 + b.0 * b.1) / (a.1 + b.1), a.1 + b.1)
        };
        let lifts = smoothed(&self.moving_feet(rows).into_iter().map(lift).collect::<Vec<_>>(), 0.15);
        rows.iter_mut().zip(lifts).for_each(|(row, lift)| row[self.legs.ty] += lift);
    }

    /// Lifts a swinging foot whose toes would catch on a step or on the ground.
    fn clear_edges(&self, rows: &mut Rows) {
        let feet = self.moving_feet(rows);
        for (side, leg) in self.legs.sides.iter().enumerate() {
            let lack = |both: &[(Foot, [f64; 2]); 2]| {
                let (Foot { toe, .. }, [_, speed]) = both[side];
                (self.arena.ground_at((toe.x + ROOM[0], toe.z)) + ROOM[1] - toe.y).max(0.0)
                    * eased((speed - PLANTED) / 0.4)
            };
            let lacks: Vec<_> = feet.iter().map(lack).collect();
            let most_near =
                |row: usize| lacks[row.saturating_sub(4)..lacks.len().min(row + 5)].iter().copied().fold(0.0, f64::max);
            let lifts =
                smoothed(&(0..lacks.len()).map(|row| (most_near(row).min(0.12), 1.0)).collect::<Vec<_>>(), 0.05);
            for ((row, both), lift) in rows.iter_mut().zip(&feet).zip(lifts).filter(|(_, lift)| *lift > 1e-3) {
                reach(self.body, row, leg, both[side].0.ankle.xy() + DVec2::Y * lift);
            }
        }
    }

    /// Adds the standing. A motion that ends in mid-step draws itself up over the foot that is stiller.
    fn settle(&self, rows: &mut Rows) {
        let (last, feet) = (rows[rows.len() - 1].clone(), self.moving_feet(&rows[rows.len() - 8..].to_vec())[7]);
        if feet.iter().all(|(_, speeds)| speeds.iter().all(|&speed| speed < PLANTED)) {
            return rows.extend(vec![last; STANDING_ROWS]);
        }
        let side = usize::from(feet[1].1[1] < feet[0].1[1]);
        let (Foot { heel, toe, .. }, mut upright) = (feet[side].0, self.body.rest_coordinates());
        let [behind, ground] = [heel, toe].map(|sole| self.arena.ground_at((sole.x, sole.z)));
        let slope = Some((ground - behind) / heel.distance(toe)).filter(|slope| slope.abs() < 0.35).unwrap_or(0.0);
        for leg in &self.legs.sides {
            (upright[leg.hip], upright[leg.knee], upright[leg.ankle]) = (0.03, -0.1, 0.07 + slope);
        }
        self.legs.lateral.into_iter().for_each(|[_, yaw, _]| upright[yaw] = last[yaw]);
        rows.extend((1..=STANDING_ROWS).map(|step| {
            let share = eased(step as f64 * INTERVAL / SETTLING_SECONDS);
            let mut row: Vec<_> = last.iter().zip(&upright).map(|(from, &to)| from.lerp(to, share)).collect();
            let by = toe.with_y(toe.y.lerp(ground - SINKING, share)) - self.feet(&row)[side].toe;
            self.move_root(&mut row, by);
            row
        }));
    }
}
