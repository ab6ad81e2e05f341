//! Muscle paths, reduced to a constant length and the stretches whose length can change.

use glam::{DVec3, Vec3};
use sinew_model::muscle::{PathPoint, Wrapping};
use sinew_model::{Body, Pose};

use super::skeleton::{Drive, Skeleton};

#[derive(Default)]
pub struct Paths {
    /// For each muscle.
    pub constant_lengths: Vec<f32>,
    pub bundles: Vec<Bundle>,
    pub movers: Vec<Mover>,
    pub crossings: Vec<Crossing>,
    /// Each way in which a muscle acts on a degree of freedom directly, and not through a link.
    pub levers: Vec<Lever>,
}

/// All the spans between two links. They share one change of frame, and their forces are summed before they act.
pub struct Bundle {
    pub links: [usize; 2],
    pub spans: Vec<Span>,
}

/// A straight line from a point on each of its bundle's links.
pub struct Span {
    pub muscle: usize,
    pub ends: [Place; 2],
    /// It is on the path only while all of these hold.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Fixed(Vec3),
    /// It does work along each of its travels, through as many consecutive levers.
    Moving {
        mover: usize,
        first_lever: usize,
    },
}

/// A point that travels over its link, along up to three directions.
pub struct Mover {
    pub base: Vec3,
    pub travels: Vec<Travel>,
}

pub struct Travel {
    pub direction: Vec3,
    pub drive: Drive,
    /// Beyond each end of the domain, the amount stays at that end's.
    pub domain: [f32; 2],
    pub at_ends: [f32; 2],
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub dof: usize,
    pub range: [f32; 2],
    pub is_inside: bool,
}

pub struct Lever {
    pub muscle: usize,
    pub dof: usize,
}

/// See [`sinew_model::muscle::Crossing`].
pub struct Crossing {
    pub lever: usize,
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
        let (mut paths, rest) = (Self::default(), body.rest_pose());
        for (index, muscle) in body.muscles.iter().enumerate() {
            let constant = match &muscle.wrapping {
                Wrapping::None => paths.add_spans(index, &muscle.path, &rest, skeleton),
                Wrapping::Pulleys { rest_length, crossings } => {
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
                lever: self.levers.len(),
                mean: crossing.mean as f32,
                cos: crossing.cos as f32,
                sin: crossing.sin as f32,
                straight: crossing.straight.map(|angle| angle as f32),
                intercepts: crossing.straight.map(|angle| (crossing.length(angle) - crossing.slope * angle) as f32),
                slope: crossing.slope as f32,
            });
            self.levers.push(Lever { muscle, dof });
        }
        length
    }

    /// Each pair of points with only conditional ones between them may be neighbours, and so gets a span.
    /// Returns the length of those that can never change.
    fn add_spans(&mut self, muscle: usize, path: &[PathPoint], rest: &Pose, skeleton: &Skeleton) -> f64 {
        let mut points = Vec::new();
        for point in path {
            let condition = point.condition.and_then(|(index, range)| {
                Some(Condition { dof: skeleton.dof_of[index]?, range: range.map(|q| q as f32), is_inside: true })
            });
            if condition.is_some() || rest.locate(point).is_some() {
                points.push((self.place(point, skeleton), condition));
            }
        }
        let mut constant = 0.0;
        for (first, &(from, from_condition)) in points.iter().enumerate() {
            let mut between: Vec<_> = from_condition.into_iter().collect();
            for &(to, to_condition) in &points[first + 1..] {
                let conditions: Vec<_> = between.iter().copied().chain(to_condition).collect();
                match (from.1, to.1) {
                    (Place::Fixed(a), Place::Fixed(b)) if from.0 == to.0 && conditions.is_empty() => {
                        constant += f64::from(a.distance(b))
                    }
                    _ => self.add_span(muscle, if from.0 <= to.0 { [from, to] } else { [to, from] }, conditions),
                }
                let Some(skipped) = to_condition else { break };
                between.push(Condition { is_inside: false, ..skipped });
            }
        }
        constant
    }

    fn add_span(&mut self, muscle: usize, ends: [(usize, Place); 2], conditions: Vec<Condition>) {
        let (links, mut ends) = (ends.map(|end| end.0), ends.map(|end| end.1));
        for end in &mut ends {
            if let Place::Moving { mover, first_lever } = end {
                *first_lever = self.levers.len();
                self.levers
                    .extend(self.movers[*mover].travels.iter().map(|travel| Lever { muscle, dof: travel.drive.dof }));
            }
        }
        let span = Span { muscle, ends, conditions };
        match self.bundles.iter_mut().find(|bundle| bundle.links == links) {
            Some(bundle) => bundle.spans.push(span),
            None => self.bundles.push(Bundle { links, spans: vec![span] }),
        }
    }

    /// The point's link, and where it is on it.
    fn place(&mut self, point: &PathPoint, skeleton: &Skeleton) -> (usize, Place) {
        let mount = skeleton.mount(point.bone);
        let (mut base, mut travels) = (mount.link_from_bone.translation, Vec::new());
        for (function, axis) in point.location.iter().zip(DVec3::AXES) {
            let direction = mount.link_from_bone.matrix3 * axis;
            match skeleton.drive(function) {
                Ok(drive) => travels.push(Travel {
                    direction: direction.as_vec3(),
                    drive,
                    domain: function.domain.map(|end| end as f32),
                    at_ends: function.domain.map(|end| function.curve.value(end) as f32),
                }),
                Err(amount) => base += direction * amount,
            }
        }
        if travels.is_empty() {
            return (mount.link, Place::Fixed(base.as_vec3()));
        }
        self.movers.push(Mover { base: base.as_vec3(), travels });
        (mount.link, Place::Moving { mover: self.movers.len() - 1, first_lever: 0 })
    }
}
