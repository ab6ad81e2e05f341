//! Makes up a walk over any terrain: chooses footholds, swings each foot to the next, carries the pelvis over them
//! as high as the legs allow, and finds the joints' angles by inverse kinematics.

use std::f64::consts::PI;

use glam::{DVec2, FloatExt, Vec3Swizzles, dvec2};

use super::feet::{Foot, SINKING, reach};
use super::{INTERVAL, Rows, eased, smoothed};
use crate::human::Legs;
use crate::{Arena, Body, Result, refuse};

const FLAT_METRES: f64 = 6.0;
/// In lengths of the leg: the longest step, the first and the last, and the highest.
const STEP: f64 = 0.64;
const SHORT_STEP: f64 = 0.45;
const RISE: f64 = 0.3;
/// The seconds of a step on the level, and what each metre up or down adds.
const STEP_SECONDS: [f64; 2] = [0.6, 1.8];
/// The share of a step in which both feet are down.
const BOTH_DOWN: f64 = 0.28;
const PAUSE_SECONDS: f64 = 0.6;
/// How far the heel has risen when the toes leave, in radians, and how high a swinging foot passes, in metres.
const PUSH_OFF: f64 = 0.75;
const CLEARANCE: f64 = 0.05;
const SWAY: f64 = 0.035;
/// The share of its length that a leg stretches to.
const REACH: f64 = 0.998;

/// Where a toe is, in x and y, and the foot's pitch.
#[derive(Clone, Copy)]
struct Hold {
    toe: DVec2,
    pitch: f64,
}

struct Stride {
    side: usize,
    holds: [Hold; 2],
    /// When the heel starts to rise, when the toes leave, and when the foot lands.
    times: [f64; 3],
}

struct Planner<'a> {
    body: &'a Body,
    legs: &'a Legs,
    arena: &'a Arena,
    /// At rest: from the toe to the ankle and to the heel, and from the pelvis to the hip.
    ankle: DVec2,
    heel: DVec2,
    hip: DVec2,
    leg_length: f64,
}

pub fn walk(body: &Body, legs: &Legs, arena: &Arena) -> Result<Rows> {
    let (rest, leg) = (body.rest_pose(), &legs.sides[0]);
    let (foot, hip) = (Foot::of(body, &rest, &rest, leg), rest.joint_centre(body.coordinates[leg.hip].bone));
    let [ankle, heel] = [foot.ankle, foot.heel].map(|point| (point - foot.toe).xy());
    let (leg_length, hip) = (hip.distance(foot.ankle), (hip - rest.joint_centre(0)).xy());
    let planner = Planner { body, legs, arena, ankle, heel, hip, leg_length };
    Ok(planner.rows(&planner.strides()?))
}

fn turned(offset: DVec2, pitch: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(pitch);
    dvec2(cos, sin).rotate(offset)
}

impl Planner<'_> {
    fn ground(&self, x: f64) -> f64 {
        self.arena.ground_at((x, self.arena.start.1))
    }

    /// With the toe at `x`, if the whole sole lies on one plane there, with a little room before and behind.
    fn hold(&self, x: f64) -> Option<Hold> {
        let (toe, slope) = (self.ground(x), (self.ground(x) - self.ground(x + self.heel.x)) / -self.heel.x);
        let mut along = (0..=8).map(|part| (self.heel.x - 0.02).lerp(0.045, f64::from(part) / 8.0));
        let is_even = along.all(|offset| (self.ground(x + offset) - toe - slope * offset).abs() < 0.012);
        (is_even && slope.abs() < 0.5).then(|| Hold { toe: dvec2(x, toe - SINKING), pitch: libm::atan(slope) })
    }

    /// The left foot goes first, and the last step brings the feet together.
    fn strides(&self) -> Result<Vec<Stride>> {
        let first = self.arena.start.0 + self.hip.x - self.ankle.x;
        let end = self.arena.finish.unwrap_or(self.arena.start.0 + FLAT_METRES) + self.hip.x - self.ankle.x;
        let mut holds: Vec<_> =
            (0..60).find_map(|back| self.hold(first - 0.01 * f64::from(back))).into_iter().collect();
        while let Some(&Hold { toe: last, .. }) = holds.last().filter(|hold| hold.toe.x < end - 0.1) {
            let longest = self.leg_length * STEP;
            let wanted = if holds.len() == 1 || end - last.x < 1.0 { self.leg_length * SHORT_STEP } else { longest };
            let awkwardness = |hold: &Hold| ((hold.toe - last).abs().element_sum() - wanted).abs();
            let is_in_reach = |hold: &Hold| {
                let step = hold.toe - last;
                step.y.abs() < RISE * self.leg_length && step.x + step.y.abs() < longest + 0.12
            };
            let choices = (15..=(100.0 * longest) as u32).filter_map(|cm| self.hold(last.x + 0.01 * f64::from(cm)));
            match choices.filter(is_in_reach).min_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b))) {
                Some(hold) => holds.push(hold),
                None => refuse!("{:?} has no foothold within a step of x = {:.2} m", self.arena.name, last.x),
            }
        }
        let (Some(&start), Some(&end), 2..) = (holds.first(), holds.last(), holds.len()) else {
            refuse!("{:?} has no even ground to stand on at its start, or no room for a step", self.arena.name)
        };
        let (holds, mut time) = ([&[start], &holds[..], &[end]].concat(), PAUSE_SECONDS);
        let stride = |(index, &[from, beside, to]): (usize, &[Hold; 3])| {
            let rise = (to.toe.y - from.toe.y).abs() / 2.0;
            let seconds = STEP_SECONDS[0] + STEP_SECONDS[1] * rise.max((to.toe.y - beside.toe.y).abs());
            let began = time;
            time += seconds;
            Stride {
                side: (index + 1) % 2,
                holds: [from, to],
                times: [began - 0.35 * seconds, began + BOTH_DOWN * seconds, time],
            }
        };
        Ok(holds.array_windows().enumerate().map(stride).collect())
    }

    fn foot_at(&self, strides: &[Stride], side: usize, time: f64) -> Hold {
        let own = || strides.iter().filter(|stride| stride.side == side);
        let stride = own().find(|stride| time < stride.times[2]).or(own().next_back()).expect("each foot takes a step");
        let ([from, to], [rises, leaves, lands]) = (stride.holds, stride.times);
        // From a standstill there is little to push off with.
        let push_off = PUSH_OFF * ((to.toe.x - from.toe.x) / self.leg_length).clamp(0.4, 1.0);
        let share = ((time - leaves) / (lands - leaves)).clamp(0.0, 1.0);
        let pitch = (from.pitch - push_off * ((time - rises) / (leaves - rises)).clamp(0.0, 1.0).powi(2))
            .lerp(to.pitch, eased((share - 0.15) / 0.7));
        // It rises before it goes forward, and goes forward before it sinks.
        let is_step = (to.toe.y - from.toe.y).abs() > 0.3 * (to.toe.x - from.toe.x);
        let lead = if is_step { 0.2 * (to.toe.y - from.toe.y).signum() } else { 0.0 };
        let forward = eased((share - lead.max(0.0)) / (1.0 - lead.abs()));
        let upward = eased((share + 2.0 * lead.min(0.0)) / (1.0 - 2.0 * lead.abs()));
        let toe = dvec2(from.toe.x.lerp(to.toe.x, forward), from.toe.y.lerp(to.toe.y, upward));
        Hold { toe: toe + DVec2::Y * CLEARANCE * libm::sin(PI * share), pitch }
    }

    fn rows(&self, strides: &[Stride]) -> Rows {
        let count = ((strides[strides.len() - 1].times[2] + PAUSE_SECONDS) / INTERVAL) as usize;
        let times = || (0..count).map(|row| row as f64 * INTERVAL);
        let feet: Vec<_> = times().map(|time| [0, 1].map(|side| self.foot_at(strides, side, time))).collect();
        let ankles: Vec<_> = feet.iter().map(|both| both.map(|it| it.toe + turned(self.ankle, it.pitch))).collect();
        let smooth = |values: &mut dyn Iterator<Item = f64>, spread| {
            smoothed(&values.map(|it| (it, 1.0)).collect::<Vec<_>>(), spread)
        };

        let x = smooth(&mut ankles.iter().map(|[right, left]| right.x.midpoint(left.x) + 0.02), 0.2);
        let reached = |ankle: &DVec2, x: f64| {
            ankle.y + ((REACH * self.leg_length).powi(2) - (ankle.x - x).powi(2)).max(0.0).sqrt()
        };
        let highest: Vec<_> =
            ankles.iter().zip(&x).map(|([right, left], &x)| reached(right, x).min(reached(left, x))).collect();
        let lowest_near =
            |row: usize| highest[row.saturating_sub(5)..count.min(row + 6)].iter().copied().fold(f64::MAX, f64::min);
        let y = smooth(&mut (0..count).map(lowest_near), 0.06);
        // It leans into a climb, and sways towards the foot that is down.
        let lean = smooth(&mut (0..count).map(|row| (y[(row + 40).min(count - 1)] - y[row]).clamp(0.0, 0.12)), 0.3);
        let swinging =
            |time: f64| strides.iter().find(|stride| (stride.times[1] - 0.2..stride.times[2] - 0.1).contains(&time));
        let z = smooth(&mut times().map(|time| swinging(time).map_or(0.0, |it| [-SWAY, SWAY][it.side])), 0.12);

        let mut row = self.body.rest_coordinates();
        let posed = |index: usize| {
            row[self.legs.tilt] = -0.03 - 2.0 * lean[index];
            let pelvis = dvec2(x[index], y[index]) - turned(self.hip, row[self.legs.tilt]);
            (row[self.legs.tx], row[self.legs.ty]) = pelvis.into();
            self.legs.lateral.into_iter().for_each(|[.., tz]| row[tz] = self.arena.start.1 + z[index]);
            for (side, leg) in self.legs.sides.iter().enumerate() {
                leg.adduction.into_iter().for_each(|it| row[it] = [1.0, -1.0][side] * z[index] / self.leg_length);
                reach(self.body, &mut row, leg, ankles[index][side]);
                row[leg.ankle] =
                    (feet[index][side].pitch - row[self.legs.tilt] - row[leg.hip] - row[leg.knee]).clamp(-0.6, 0.36);
            }
            row.clone()
        };
        (0..count).map(posed).collect()
    }
}
