//! The four curves of Millard et al. (2013), from their properties.
//!
//! Each is a chain of quintic Bézier corners between knots `[x, y, slope]`, which is resampled here.

use glam::{DVec2, dvec2};

use super::element::Element;
use crate::muscle::Millard;
use crate::{Curve, Result};

/// The strain at full force that stands for a rigid tendon.
const RIGID_TENDON_STRAIN: f64 = 2e-4;
/// Below this OpenSim has no damping, and keeps the curves away from zero instead.
const LEAST_DAMPING: f64 = 1e-3;

type Knot = [f64; 3];

/// The properties of one curve. A file may leave out any of them, or the whole curve.
#[derive(Clone, Copy)]
struct Properties<'a>(Option<Element<'a>>);

impl Properties<'_> {
    fn get(self, tag: &str, default: f64) -> Result<f64> {
        self.0.map_or(Ok(default), |curve| curve.number(tag, default))
    }
}

/// Also returns the shortest fibre that can pull.
pub fn read(muscle: Element, is_rigid: bool) -> Result<(Millard, f64)> {
    let damping = muscle.bounded("fiber_damping", 0.1, 0.0..=100.0)?;
    let is_singular = damping < LEAST_DAMPING && !is_rigid;
    let checked = |tag: &str, knots: &dyn Fn(Properties) -> Result<Vec<Knot>>| {
        let knots = knots(Properties(muscle.child(tag)))?;
        let is_sound = knots.as_flattened().iter().all(|value| value.is_finite())
            && knots.array_windows().all(|[a, b]| b[0] > a[0]);
        muscle.demand(is_sound, format_args!("the properties of its {tag} do not describe a curve")).map(|()| knots)
    };
    let active = checked("ActiveForceLengthCurve", &|curve| active(curve, is_singular))?;
    let speed = checked("ForceVelocityCurve", &|curve| speed(curve, is_singular))?;
    let (speeds, forces): (Vec<_>, Vec<_>) = speed.iter().map(|knot| (knot[0], knot[1])).unzip();
    let law = Millard {
        active: Curve::hermite(&active),
        passive: Curve::hermite(&checked("FiberForceLengthCurve", &passive)?),
        tendon: if is_rigid {
            Curve::line(1.0 / RIGID_TENDON_STRAIN, 0.0)
        } else {
            Curve::hermite(&checked("TendonForceLengthCurve", &tendon)?)
        },
        speed: Curve::polyline(&speeds, &forces),
        damping: damping.max(LEAST_DAMPING),
    };
    Ok((law, active[0][0]))
}

fn active(curve: Properties, is_singular: bool) -> Result<Vec<Knot>> {
    let shortest = curve.get("min_norm_active_fiber_length", 0.4441)?;
    let transition = curve.get("transition_norm_fiber_length", 0.73)?;
    let longest = curve.get("max_norm_active_fiber_length", 1.8123)?;
    let slope = curve.get("shallow_ascending_slope", 0.8616)?;
    let least = if is_singular { curve.get("minimum_value", 0.1)? } else { 0.0 };
    let (shoulder, plateau) = (1.0 - slope * (0.95 - transition), 0.95);
    let knots = [
        [shortest, least, 0.0],
        [shortest.midpoint(transition), shoulder / 2.0, 1.25 * shoulder / (transition - shortest)],
        [transition.midpoint(plateau), shoulder.midpoint(1.0), slope],
        [1.0, 1.0, 0.0],
        [longest.midpoint(1.05), 0.5, -1.0 / (longest - 1.1)],
        [longest, least, 0.0],
    ];
    Ok(corners(&knots, 1.0, 4))
}

fn speed(curve: Properties, is_singular: bool) -> Result<Vec<Knot>> {
    let at_end = |tag| if is_singular { curve.get(tag, 0.0).map(|slope| slope.max(0.01)) } else { Ok(0.0) };
    let (first, last) = (at_end("concentric_slope_at_vmax")?, at_end("eccentric_slope_at_vmax")?);
    let (second, fourth) =
        (curve.get("concentric_slope_near_vmax", 0.25)?, curve.get("eccentric_slope_near_vmax", 0.15)?);
    let most = curve.get("max_eccentric_velocity_force_multiplier", 1.4)?;
    let isometric = [0.0, 1.0, curve.get("isometric_slope", 5.0)?];
    let (fast_in, fast_out) = ([-0.9, 0.05 * (first + second), second], [0.9, most - 0.05 * (fourth + last), fourth]);
    let mut knots = vec![[-2.0, -first, first], [-1.0, 0.0, first]];
    knots.extend(corners(&[fast_in, isometric], curve.get("concentric_curviness", 0.6)?, 14));
    knots.extend(&corners(&[isometric, fast_out], curve.get("eccentric_curviness", 0.9)?, 14)[1..]);
    knots.extend([[1.0, most, last], [2.0, most + last, last]]);
    Ok(knots)
}

fn passive(curve: Properties) -> Result<Vec<Knot>> {
    let (slack, taut) =
        (1.0 + curve.get("strain_at_zero_force", 0.0)?, 1.0 + curve.get("strain_at_one_norm_force", 0.7)?);
    let (soft, stiff) =
        (curve.get("stiffness_at_low_force", 0.2)?, curve.get("stiffness_at_one_norm_force", 2.0 / (taut - slack))?);
    let toe = 0.1 * f64::min(1.0 / stiff, taut - slack);
    Ok(corners(
        &[[slack, 0.0, 0.0], [slack + toe, soft * toe / 2.0, soft], [taut, 1.0, stiff]],
        curve.get("curviness", 0.75)?,
        6,
    ))
}

fn tendon(curve: Properties) -> Result<Vec<Knot>> {
    let strain = curve.get("strain_at_one_norm_force", 0.049)?;
    let (stiffness, toe_force) =
        (curve.get("stiffness_at_one_norm_force", 1.375 / strain)?, curve.get("norm_force_at_toe_end", 2.0 / 3.0)?);
    let on_line = |force: f64| strain + (force - 1.0) / stiffness;
    let (foot, middle) = (on_line(toe_force) / 10.0, on_line(toe_force / 2.0));
    let knots = [
        [0.0; 3],
        [foot.midpoint(middle), toe_force / 4.0, toe_force / 2.0 / (middle - foot)],
        [on_line(toe_force), toe_force, stiffness],
    ];
    Ok(corners(&knots, curve.get("curviness", 0.5)?, 4))
}

/// Samples each corner in `pieces` steps. Its inner control points lie doubled on the two tangents,
/// part of the way to where they meet.
fn corners(knots: &[Knot], curviness: f64, pieces: u32) -> Vec<Knot> {
    let mut samples = vec![knots[0]];
    for &[[x0, y0, slope0], [x1, y1, slope1]] in knots.array_windows() {
        let meeting_x = if (slope0 - slope1).abs() > 1e-8 {
            (y1 - y0 - x1 * slope1 + x0 * slope0) / (slope0 - slope1)
        } else {
            x0.midpoint(x1)
        };
        let (start, end, meeting) = (dvec2(x0, y0), dvec2(x1, y1), dvec2(meeting_x, y1 + (meeting_x - x1) * slope1));
        let [near, far] = [start, end].map(|point| point.lerp(meeting, 0.1 + 0.8 * curviness));
        samples.extend(
            (1..=pieces).map(|piece| bezier([start, near, near, far, far, end], f64::from(piece) / f64::from(pieces))),
        );
    }
    samples
}

/// De Casteljau's construction, whose last two points give the tangent.
fn bezier(mut points: [DVec2; 6], t: f64) -> Knot {
    for count in (2..6).rev() {
        for i in 0..count {
            points[i] = points[i].lerp(points[i + 1], t);
        }
    }
    let (point, tangent) = (points[0].lerp(points[1], t), points[1] - points[0]);
    [point.x, point.y, tangent.y / tangent.x]
}
