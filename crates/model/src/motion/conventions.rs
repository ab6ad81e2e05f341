//! What a table's numbers mean: the unit of its angles, and the way in which its model's knees bend.

use std::f64::consts::{PI, TAU};

use super::Motion;
use crate::signal::quantile;
use crate::{Body, Result, Table, refuse, require};

const LEG_JOINTS: [&str; 6] =
    ["hip_flexion_r", "hip_flexion_l", "knee_angle_r", "knee_angle_l", "ankle_angle_r", "ankle_angle_l"];
/// In any step, a hip or a knee swings through more than this many radians.
const STEP_SWING: f64 = 0.25;
/// No knee is stretched further beyond straight than this, in radians.
const HYPEREXTENSION: f64 = 0.26;

impl Motion {
    fn values(&self, coordinate: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.coordinates[coordinate].iter().flatten().copied().filter(|value| value.is_finite())
    }

    fn largest(&self, coordinate: usize) -> f64 {
        self.values(coordinate).fold(0.0, |most, value| most.max(value.abs()))
    }

    /// A table with every muscle's state was simulated on this very body, and its joints may have gone anywhere.
    fn is_of_this_body(&self) -> bool {
        !self.fibre_lengths.is_empty() && self.fibre_lengths.iter().all(Option::is_some)
    }

    /// What the file says counts, and is refused if the values cannot be that. Where it says nothing, they decide if
    /// they can, and else OpenSim's rule does: a `.mot` with no version is in degrees, and all else in radians.
    pub(super) fn is_in_degrees(&self, body: &Body, table: &Table) -> Result<bool> {
        let (overturned, is_too_still) = (self.overturned(body), self.is_too_still_for_degrees(body));
        match (table.in_degrees, overturned) {
            (Some(false), Some(index)) => refuse!(
                "says that its angles are in radians, but {:?} reaches {:.1}, which only degrees can; correct the header to inDegrees=yes",
                body.coordinates[index].name,
                self.largest(index)
            ),
            (Some(true), _) if is_too_still => refuse!(
                "says that its angles are in degrees, but its legs swing by only a degree or two, as a walk in radians would; correct the header to inDegrees=no"
            ),
            (Some(stated), _) => return Ok(stated),
            (None, _) if overturned.is_some() || is_too_still => return Ok(!is_too_still),
            (None, _) => {}
        }
        let is_versioned = table.stated("version").is_some_and(|version| !version.starts_with('0'));
        if is_versioned || table.names.iter().any(|name| name.ends_with("/value")) {
            return Ok(false);
        }
        // A joint seldom makes a whole turn. A root does, so it has a say only where nothing else has.
        let largest = |is_root: bool| {
            let angles = body.coordinates.iter().enumerate().filter(|(_, it)| it.is_angle && (it.bone == 0) == is_root);
            angles.map(|(index, _)| self.largest(index)).fold(0.0, f64::max)
        };
        Ok((table.has_header() && table.file_name.ends_with(".mot")) || largest(largest(false) == 0.0) > TAU)
    }

    /// A joint that could not make the whole turn that it would in radians: one of a leg, one with a limit, or in a body
    /// that has neither, one that a muscle crosses.
    fn overturned(&self, body: &Body) -> Option<usize> {
        let is_beyond = |&index: &usize| {
            let limits = body.limits.iter().filter(|limit| limit.coordinate == index);
            let room = limits.flat_map(|limit| limit.range).fold(PI, |most, end| most.max(end.abs()));
            body.coordinates[index].is_angle && self.largest(index) > room + PI
        };
        let beyond: Vec<_> = (0..body.coordinates.len()).filter(is_beyond).collect();
        if beyond.is_empty() || self.is_of_this_body() {
            return None;
        }
        let legs = LEG_JOINTS.into_iter().filter_map(|name| body.coordinate(name));
        let mut bound: Vec<_> = legs.chain(body.limits.iter().map(|limit| limit.coordinate)).collect();
        if bound.is_empty() {
            bound.extend(body.rest_moment_arms().into_iter().flatten().map(|(coordinate, _)| coordinate));
        }
        beyond.into_iter().find(|index| bound.contains(index))
    }

    /// Whether both hips and knees swing as they do in radians, and no joint is ever more than a few degrees from zero.
    fn is_too_still_for_degrees(&self, body: &Body) -> bool {
        let swings = |index: usize| {
            let (least, most) = self.values(index).fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
            most - least > STEP_SWING
        };
        let mut joints = body.coordinates.iter().enumerate().filter(|(_, it)| it.is_angle && it.bone != 0);
        LEG_JOINTS[..4].iter().all(|name| body.coordinate(name).is_some_and(swings))
            && joints.all(|(index, _)| self.largest(index) < PI)
    }

    /// A table of speeds that says nothing of itself shows in a leg that folds through itself. Angles are in radians.
    pub(super) fn require_angles(&self, body: &Body) -> Result<()> {
        for index in LEG_JOINTS.into_iter().filter_map(|name| body.coordinate(name)) {
            let folded = self.values(index).filter(|&angle| (PI..TAU - 1.5).contains(&angle.abs())).count();
            require!(
                self.is_of_this_body() || 20 * folded <= self.values(index).count(),
                "{:?} reaches {:.0} degrees, which no leg does; if it holds speeds or forces, give the joint angles instead",
                body.coordinates[index].name,
                self.largest(index).to_degrees()
            );
        }
        Ok(())
    }

    /// Gives the knees this body's sign. A bent knee is negative in gait2392, and positive in Rajagopal's model and those
    /// that come from it. Angles are in radians.
    pub(super) fn match_knees(&mut self, body: &Body, table: &Table) {
        let joints = ["r", "l"].map(|side| {
            body.coordinate(&format!("knee_angle_{side}")).zip(body.coordinate(&format!("hip_flexion_{side}")))
        });
        if self.is_of_this_body() || joints == [None; 2] {
            return;
        }
        // A knee that is nearly straight throughout goes by the other, or by the parts that only Rajagopal's knee has.
        let signs = joints.map(|it| it.and_then(|(knee, _)| self.bent_sign(knee)));
        let is_rajagopals =
            |name: &String| name.contains("knee") && (name.contains("_beta") || name.contains("walker_"));
        let usual = signs[0].or(signs[1]).or(table.names.iter().any(is_rajagopals).then_some(1.0));
        let rest = body.rest_pose();
        for ((knee, hip), theirs) in joints.into_iter().zip(signs).filter_map(|(it, sign)| it.zip(sign.or(usual))) {
            // A knee bends the opposite way to a hip.
            let ours = -rest.axis(knee).dot(rest.axis(hip)).signum();
            if theirs != ours && self.has(knee) {
                self.coordinates[knee].iter_mut().chain(&mut self.speeds[knee]).flatten().for_each(|it| *it = -*it);
                let word = |sign: f64| if sign > 0.0 { "positive" } else { "negative" };
                self.notes.push(format!(
                    "Reversed the sign of {}, which is {} when bent in the file and {} in this body",
                    body.coordinates[knee].name,
                    word(theirs),
                    word(ours)
                ));
            }
        }
    }

    /// The way that a knee goes too far for it to be a straight one, and much further than it goes the other way.
    fn bent_sign(&self, knee: usize) -> Option<f64> {
        let reach = |sign: f64| -quantile(self.values(knee).map(|angle| -sign * angle), 0.02).unwrap_or(0.0);
        [1.0, -1.0].into_iter().find(|&sign| reach(sign) > HYPEREXTENSION.max(1.5 * reach(-sign)))
    }
}
