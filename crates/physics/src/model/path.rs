//! Muscle paths, reduced to a constant length and the stretches whose length can change.

use glam::{DVec3, Vec3};
use sinew_model::Body;
use sinew_model::muscle::{PathPoint, Route};

use super::skeleton::{Drive, Skeleton};

#[derive(Default)]
pub struct Paths {
    /// For each muscle.
    pub constant_lengths: Vec<f32>,
    pub spans: Vec<Span>,
    pub movers: Vec<Mover>,
    pub crossings: Vec<Crossing>,
}

/// A straight line between two points.
pub struct Span {
    pub muscle: usize,
    pub ends: [End; 2],
    /// It is on the path only while all of these hold.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy)]
pub struct End {
    pub link: usize,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Place {
    Fixed(Vec3),
    /// An index into [`Paths::movers`].
    Moving(usize),
}

/// A point that travels over its link, along up to three directions.
pub struct Mover {
    pub link: usize,
    pub base: Vec3,
    pub travels: Vec<(Vec3, Drive)>,
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub dof: usize,
    pub range: [f32; 2],
    pub is_inside: bool,
}

/// See [`sinew_model::muscle::Crossing`].
pub struct Crossing {
    pub muscle: usize,
    pub dof: usize,
    pub mean: f32,
    pub cos: f32,
    pub sin: f32,
    pub straight: [f32; 2],
    /// On the pulley at each end, the length is `intercept + slope · q`.
    pub intercepts: [f32; 2],
    pub slope: f32,
}

impl Paths {
    pub fn new(body: &Body, skeleton: &Skeleton) -> Self {
        let mut paths = Self::default();
        for (index, muscle) in body.muscles.iter().enumerate() {
            let constant = match &muscle.route {
                Route::Straight => paths.add_spans(index, &muscle.path, body, skeleton),
                Route::Wrapped { rest_length, crossings } => {
                    rest_length - paths.add_crossings(index, crossings, skeleton)
                }
            };
            paths.constant_lengths.push((constant - muscle.spare_length) as f32);
        }
        paths
    }

    /// Returns their length at rest.
    fn add_crossings(
        &mut self,
        muscle: usize,
        crossings: &[sinew_model::muscle::Crossing],
        skeleton: &Skeleton,
    ) -> f64 {
        let mut length = 0.0;
        for crossing in crossings {
            let Some(dof) = skeleton.dof_of[crossing.coordinate] else { continue };
            length += crossing.length(0.0);
            self.crossings.push(Crossing {
                muscle,
                dof,
                mean: crossing.mean as f32,
                cos: crossing.cos as f32,
                sin: crossing.sin as f32,
                straight: crossing.straight.map(|angle| angle as f32),
                intercepts: crossing.straight.map(|angle| (crossing.length(angle) - crossing.slope * angle) as f32),
                slope: crossing.slope as f32,
            });
        }
        length
    }

    /// Each pair of points with only conditional ones between them may be neighbours, and so gets a span.
    /// Returns the length of those that can never change.
    fn add_spans(&mut self, muscle: usize, path: &[PathPoint], body: &Body, skeleton: &Skeleton) -> f64 {
        let rest = body.rest_pose();
        let mut points = Vec::new();
        for point in path {
            let condition = point.condition.and_then(|(index, range)| {
                Some(Condition { dof: skeleton.dof_of[index]?, range: range.map(|q| q as f32), is_inside: true })
            });
            if condition.is_some() || rest.locate(point).is_some() {
                points.push((self.end(point, skeleton), condition));
            }
        }
        let mut constant = 0.0;
        for (first, &(from, from_condition)) in points.iter().enumerate() {
            let mut conditions: Vec<_> = from_condition.into_iter().collect();
            for &(to, to_condition) in &points[first + 1..] {
                let span = Span {
                    muscle,
                    ends: [from, to],
                    conditions: conditions.iter().copied().chain(to_condition).collect(),
                };
                match (from.place, to.place) {
                    (Place::Fixed(a), Place::Fixed(b)) if from.link == to.link && span.conditions.is_empty() => {
                        constant += f64::from(a.distance(b))
                    }
                    _ => self.spans.push(span),
                }
                let Some(skipped) = to_condition else { break };
                conditions.push(Condition { is_inside: false, ..skipped });
            }
        }
        constant
    }

    fn end(&mut self, point: &PathPoint, skeleton: &Skeleton) -> End {
        let mount = skeleton.mount(point.bone);
        let (mut base, mut travels) = (mount.link_from_bone.translation, Vec::new());
        for (function, axis) in point.location.iter().zip(DVec3::AXES) {
            let direction = mount.link_from_bone.matrix3 * axis;
            match skeleton.drive(function) {
                Ok(drive) => travels.push((direction.as_vec3(), drive)),
                Err(amount) => base += direction * amount,
            }
        }
        if travels.is_empty() {
            return End { link: mount.link, place: Place::Fixed(base.as_vec3()) };
        }
        self.movers.push(Mover { link: mount.link, base: base.as_vec3(), travels });
        End { link: mount.link, place: Place::Moving(self.movers.len() - 1) }
    }
}
