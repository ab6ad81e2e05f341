//! Thelen and Millard muscles, and their paths.

use glam::DAffine3;

use super::element::Element;
use super::{Reader, millard, unsupported};
use crate::Result;
use crate::body::Function;
use crate::muscle::{Law, Muscle, PathPoint, Thelen, Wrapping};

const MAX_PATH_POINTS: usize = 64;
const MAX_CONDITIONAL_POINTS: usize = 8;

impl<'a> Reader<'a> {
    pub(super) fn read_muscle(&mut self, muscle: Element<'a>) -> Result<()> {
        let is_rigid = muscle.flag("ignore_tendon_compliance", false)?;
        let (law, shortest_active, [rise, fall]) = match muscle.tag() {
            "Thelen2003Muscle" => (Law::Thelen(thelen(muscle)?), 0.01, [0.015, 0.05]),
            _ => {
                let (law, shortest_active) = millard::read(muscle, is_rigid)?;
                (Law::Millard(Box::new(law)), shortest_active, [0.01, 0.04])
            }
        };
        let is_instant = muscle.flag("ignore_activation_dynamics", false)?;
        muscle.demand(matches!(law, Law::Millard(_)) || !(is_rigid || is_instant), "as in OpenSim, a Thelen muscle supports neither <ignore_tendon_compliance> nor <ignore_activation_dynamics>")?;
        let time =
            |tag, default| muscle.bounded(tag, default, 0.0..=100.0).map(|time| if is_instant { 0.0 } else { time });
        let pennation = muscle.bounded("pennation_angle_at_optimal", 0.0, 0.0..=1.4)?;
        let steepest = muscle.bounded("maximum_pennation_angle", libm::acos(0.1), 0.01..=1.58)?.min(libm::acos(0.01));
        let least = muscle.bounded("minimum_activation", 0.01, 0.0..=1.0)?;
        let strength = muscle.bounded("max_isometric_force", 1000.0, 0.0..=1e7)?;
        self.body.muscles.push(Muscle {
            name: muscle.name().to_owned(),
            path: self.path(muscle)?,
            wrapping: Wrapping::None,
            strength: if muscle.is_enabled()? { strength } else { 0.0 },
            optimal_fibre_length: muscle.bounded("optimal_fiber_length", 0.1, 1e-4..=100.0)?,
            tendon_slack_length: muscle.bounded("tendon_slack_length", 0.2, 1e-5..=100.0)?,
            spare_length: 0.0,
            pennation,
            shortest_fibre: f64::max(libm::sin(pennation) / libm::sin(steepest), shortest_active),
            max_speed: muscle.bounded("max_contraction_velocity", 10.0, 0.01..=1000.0)?,
            activation_time: time("activation_time_constant", rise)?,
            deactivation_time: time("deactivation_time_constant", fall)?,
            least_activation: least,
            rest_activation: muscle.number("default_activation", 0.05)?.clamp(least, 1.0),
            law,
        });
        Ok(())
    }

    fn path(&self, muscle: Element<'a>) -> Result<Vec<PathPoint>> {
        let Some(path) = muscle.child("GeometryPath").or_else(|| muscle.child("path")?.child("GeometryPath")) else {
            let other = muscle.children().find(|child| child.tag().ends_with("Path"));
            return Err(other.map_or_else(|| muscle.refusal("<GeometryPath> is missing"), unsupported));
        };
        if let Some(wrap) = path.objects("PathWrapSet").next() {
            let surface = wrap.text(&["wrap_object"]).unwrap_or_default();
            return Err(muscle.refusal(format!(
                "its PathWrap uses the wrapping surface {surface:?}; Sinew does not support wrapping, so use via points"
            )));
        }
        let points: Vec<_> = path
            .objects("PathPointSet")
            .take(MAX_PATH_POINTS + 1)
            .map(|point| self.path_point(point))
            .collect::<Result<_>>()?;
        let conditional = points.iter().filter(|point| point.condition.is_some()).count();
        muscle.demand(
            (2..=MAX_PATH_POINTS).contains(&points.len()),
            format_args!("its path needs 2 to {MAX_PATH_POINTS} points"),
        )?;
        muscle.demand(
            conditional <= MAX_CONDITIONAL_POINTS,
            format_args!("its path has over {MAX_CONDITIONAL_POINTS} conditional points"),
        )?;
        Ok(points)
    }

    fn path_point(&self, point: Element<'a>) -> Result<PathPoint> {
        let (bone, bone_from_frame) = self.site(point, &["socket_parent_frame", "body"])?;
        let fixed = || {
            point
                .vector("location", glam::DVec3::ZERO)
                .map(|location| PathPoint::fixed(bone, bone_from_frame.transform_point3(location)))
        };
        match point.tag() {
            "PathPoint" => fixed(),
            "ConditionalPathPoint" => {
                let coordinate = self.coordinate(point, point.required(&["socket_coordinate", "coordinate"])?)?;
                let [low, high] = point.numbers("range", [0.0; 2])?;
                // OpenSim's own allowance at each end.
                Ok(PathPoint { condition: Some((coordinate, [low - 1e-5, high + 1e-5])), ..fixed()? })
            }
            "MovingPathPoint" => {
                point.demand(
                    bone_from_frame.abs_diff_eq(DAffine3::IDENTITY, 1e-12),
                    "Sinew does not support a moving point on an offset frame",
                )?;
                let along = |x| {
                    let function = self.function(
                        point,
                        &format!("{x}_location"),
                        &[&format!("socket_{x}_coordinate"), &format!("{x}_coordinate")],
                    )?;
                    Result::Ok(Function {
                        domain: function.coordinate.map_or(function.domain, |index| self.body.coordinates[index].range),
                        ..function
                    })
                };
                Ok(PathPoint { bone, location: [along('x')?, along('y')?, along('z')?], condition: None })
            }
            _ => Err(unsupported(point)),
        }
    }
}

fn thelen(muscle: Element) -> Result<Thelen> {
    let usual = Thelen::default();
    let positive = |tag, default| muscle.bounded(tag, default, 1e-3..=50.0);
    let max_eccentric_force = muscle.bounded("Flen", usual.max_eccentric_force, 1.01..=10.0)?;
    Ok(Thelen {
        tendon_strain: positive("FmaxTendonStrain", usual.tendon_strain)?,
        passive_strain: muscle.bounded("FmaxMuscleStrain", usual.passive_strain, 1e-3..=1e6)?,
        active_width: positive("KshapeActive", usual.active_width)?,
        passive_shape: positive("KshapePassive", usual.passive_shape)?,
        speed_shape: positive("Af", usual.speed_shape)?,
        max_eccentric_force,
        eccentric_threshold: muscle.bounded(
            "fv_linear_extrap_threshold",
            usual.eccentric_threshold,
            1.0 / max_eccentric_force..=0.999,
        )?,
    })
}
