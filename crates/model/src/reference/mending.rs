//! Real recordings are crouched, break the joints' limits and sink into the floor. The mending is nearly all by
//! constant offsets, which leave each joint's correlation as it is.

use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::feet::{Foot, SINKING, reach};
use super::fitter::{Fitter, PLANTED};
use super::{INTERVAL, Rows, STANDING_ROWS, eased, smoothed};
use crate::signal::quantile;

/// The straightest that a knee should get, and how far a joint may go into its limit, in radians.
const STRAIGHT_KNEE: f64 = -0.14;
const GIVE: f64 = 0.06;
/// What a swinging toe needs ahead of it and under it, in metres.
const ROOM: [f64; 2] = [0.06, 0.02];
const SETTLING_SECONDS: f64 = 0.7;

pub struct Mending {
    pub apply: fn(&Fitter, &mut Rows),
    /// What it has done, and why a recording would need so much of that.
    pub deed: &'static str,
    pub cause: &'static str,
}

/// In order.
pub const MENDINGS: [Mending; 6] = [
    Mending {
        apply: |_, rows| smooth(rows),
        deed: "Smoothed it over 15 ms",
        cause: "it jumps from row to row; filter it, or check that its times are in seconds",
    },
    Mending {
        apply: |fitter, rows| fitter.uncrouch(rows),
        deed: "Straightened a knee that is never straight",
        cause: "its knee is never straight",
    },
    Mending {
        apply: |fitter, rows| fitter.flatten_feet(rows),
        deed: "Lowered toes that point up while the foot is planted",
        cause: "its toes point up",
    },
    Mending {
        apply: |fitter, rows| fitter.keep_within_limits(rows),
        deed: "Kept it within the joints' limits",
        cause: "it goes far beyond this body's limit on that joint; check the joint's sign, or use a body with a wider range",
    },
    Mending {
        apply: |fitter, rows| fitter.ground(rows),
        deed: "Set the planted feet on the ground",
        cause: "its feet are off the ground",
    },
    Mending {
        apply: |fitter, rows| fitter.clear_edges(rows),
        deed: "Lifted a swinging foot that would catch",
        cause: "its swinging foot goes through the ground; give the arena that it was recorded on",
    },
];

fn smooth(rows: &mut Rows) {
    for coordinate in 0..rows[0].len() {
        let column = smoothed(&rows.iter().map(|row| (row[coordinate], 1.0)).collect::<Vec<_>>(), 0.015);
        rows.iter_mut().zip(column).for_each(|(row, value)| row[coordinate] = value);
    }
}

fn shift(rows: &mut [Vec<f64>], coordinate: usize, amount: f64) {
    rows.iter_mut().for_each(|row| row[coordinate] += amount);
}

impl Fitter<'_> {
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
            for (row, lift) in rows.iter_mut().zip(lifts).filter(|(_, lift)| *lift > 1e-3) {
                // A leg reaches in the plane of x and y, whichever way the walk has turned.
                let mut ahead = row.clone();
                self.legs.lateral.into_iter().for_each(|[_, yaw, _]| ahead[yaw] = 0.0);
                let goal = self.feet(&ahead)[side].ankle.xy() + DVec2::Y * lift;
                reach(self.body, &mut ahead, leg, goal);
                (row[leg.hip], row[leg.knee]) = (ahead[leg.hip], ahead[leg.knee]);
            }
        }
    }

    /// Adds the standing. A motion that ends in mid-step draws itself up over the foot that is stiller.
    pub fn settle(&self, rows: &mut Rows) {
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
