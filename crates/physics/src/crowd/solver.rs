//! The impulses that keep pieces apart, by projected Gauss-Seidel (Catto 2005).
//!
//! Each link is taken as a free body. Its joints can only make it heavier than that, so an impulse is never too
//! large, and what it lacks is made up at the next exchanges.

use rapier3d::math::{Matrix, Pose, Vector};
use rapier3d::parry::bounding_volume::BoundingSphere;
use rapier3d::parry::query::{Contact, contact};
use rapier3d::parry::shape::SharedShape;
use serde::{Deserialize, Serialize};

use super::EXCHANGE_SECONDS;

const SWEEPS: usize = 4;
const FRICTION: f32 = 0.3;
/// The share of an overlap that one exchange undoes, and the most speed that this may give, in m/s.
const RECOVERY: f32 = 0.3;
const MAX_RECOVERY_SPEED: f32 = 1.5;
/// Added to how far two things can close in on each other before the next exchange.
const MARGIN: f32 = 0.005;

/// A body or a prop. All is in world axes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub links: Vec<Link>,
    shells: Vec<Shell>,
    /// Holds every shell until the next exchange.
    bound: Bound,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Link {
    pub pose: Pose,
    pub centre: Vector,
    pub velocity: Vector,
    pub spin: Vector,
    pub inverse_mass: f32,
    pub inverse_tensor: Matrix,
    /// The impulse, and the angular impulse about the centre, that its own engine has yet to take.
    pub owed: [Vector; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shell {
    link: usize,
    /// These two are in the link's frame.
    shape: SharedShape,
    sphere: BoundingSphere,
    bound: Bound,
}

/// A sphere.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Bound {
    centre: Vector,
    radius: f32,
}

#[derive(Clone)]
struct Touch {
    /// Each side's piece and link. The normal points from the first to the second.
    sides: [(usize, usize); 2],
    point: Vector,
    normal: Vector,
    /// Along the normal. It is negative across a gap, which may close but no more.
    least_speed: f32,
    pressure: f32,
    friction: Vector,
}

#[derive(Clone, Default)]
pub struct Solver(Vec<Touch>);

impl Bound {
    /// False if either is not finite, so that a world that has failed touches nothing.
    fn meets(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        reach.is_finite() && self.centre.distance_squared(other.centre) < reach * reach
    }
}

impl Shell {
    pub fn new(link: usize, shape: SharedShape) -> Self {
        Self { link, sphere: shape.compute_local_bounding_sphere(), shape, bound: Bound::default() }
    }
}

impl Link {
    fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + self.spin.cross(point - self.centre)
    }

    /// The speed that a unit of impulse along a direction gives to its point.
    fn mobility(&self, point: Vector, direction: Vector) -> f32 {
        let moment = (point - self.centre).cross(direction);
        self.inverse_mass + moment.dot(self.inverse_tensor * moment)
    }

    /// Moves it as the impulses would.
    pub fn anticipate(&mut self, [linear, angular]: [Vector; 2]) {
        self.velocity += linear * self.inverse_mass;
        self.spin += self.inverse_tensor * angular;
    }

    fn strike(&mut self, point: Vector, impulse: Vector) {
        let angular = (point - self.centre).cross(impulse);
        self.anticipate([impulse, angular]);
        self.owed = [self.owed[0] + impulse, self.owed[1] + angular];
    }
}

impl Piece {
    pub fn new(links: Vec<Link>, shells: Vec<Shell>) -> Self {
        Self { links, shells, bound: Bound::default() }
    }

    /// After the links have moved.
    pub fn fit_bounds(&mut self) {
        let centre = self.links[self.shells.first().map_or(0, |shell| shell.link)].centre;
        self.bound = Bound { centre, radius: 0.0 };
        for shell in &mut self.shells {
            let (link, sphere) = (&self.links[shell.link], shell.sphere);
            let middle = link.pose * sphere.center;
            let travel = link.velocity_at(middle).length() * EXCHANGE_SECONDS;
            shell.bound = Bound { centre: middle, radius: sphere.radius + travel + MARGIN };
            self.bound.radius = self.bound.radius.max(middle.distance(centre) + shell.bound.radius);
        }
    }

    pub fn clearance(&self, other: &Self) -> f32 {
        self.bound.centre.distance(other.bound.centre) - self.bound.radius - other.bound.radius
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.contacts(other).any(|(_, contact)| contact.dist < 0.0)
    }

    /// With the link on each side.
    fn contacts<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = ([usize; 2], Contact)> + 'a {
        let shells = if self.bound.meets(&other.bound) { &self.shells[..] } else { &[] };
        let near = shells.iter().filter(|shell| shell.bound.meets(&other.bound));
        let pairs = near.flat_map(|a| other.shells.iter().filter(|b| a.bound.meets(&b.bound)).map(move |b| (a, b)));
        pairs.filter_map(|(a, b)| {
            let (first, second) = (&self.links[a.link], &other.links[b.link]);
            let swing = first.spin.length() * a.bound.radius + second.spin.length() * b.bound.radius;
            let reach = (first.velocity.distance(second.velocity) + swing) * EXCHANGE_SECONDS + MARGIN;
            let found = contact(&first.pose, &*a.shape, &second.pose, &*b.shape, reach).ok()??;
            (found.normal1 + found.point1 + found.point2).is_finite().then_some(([a.link, b.link], found))
        })
    }
}

impl Solver {
    /// Adds to what the links of each pair of pieces are owed.
    pub fn part(&mut self, pairs: impl Iterator<Item = [usize; 2]>, pieces: &mut [&mut Piece]) {
        self.0.clear();
        for [first, second] in pairs {
            self.0.extend(pieces[first].contacts(pieces[second]).map(|(links, contact)| {
                let closing = -contact.dist / EXCHANGE_SECONDS;
                Touch {
                    sides: [(first, links[0]), (second, links[1])],
                    point: contact.point1.midpoint(contact.point2),
                    normal: contact.normal1,
                    least_speed: closing.min(RECOVERY * closing).min(MAX_RECOVERY_SPEED),
                    pressure: 0.0,
                    friction: Vector::ZERO,
                }
            }));
        }
        for _ in 0..SWEEPS {
            self.0.iter_mut().for_each(|touch| touch.relax(pieces));
        }
    }
}

impl Touch {
    /// The impulse along the normal only ever pushes, and that across it stays within the cone of friction.
    fn relax(&mut self, pieces: &mut [&mut Piece]) {
        let ([(first, i), (second, k)], point) = (self.sides, self.point);
        let [first, second] = pieces.get_disjoint_mut([first, second]).expect("a piece does not touch itself");
        let (a, b) = (&mut first.links[i], &mut second.links[k]);
        let mut exchange = |wanted: &mut dyn FnMut(&Link, &Link) -> Vector| {
            let impulse = wanted(a, b);
            a.strike(point, -impulse);
            b.strike(point, impulse);
        };
        let velocity = |a: &Link, b: &Link| b.velocity_at(point) - a.velocity_at(point);
        let mass = |a: &Link, b: &Link, along| (a.mobility(point, along) + b.mobility(point, along)).recip();
        exchange(&mut |a, b| {
            let lack = self.least_speed - velocity(a, b).dot(self.normal);
            let pressure = (self.pressure + lack * mass(a, b, self.normal)).max(0.0);
            self.normal * (pressure - std::mem::replace(&mut self.pressure, pressure))
        });
        exchange(&mut |a, b| {
            let slip = velocity(a, b).reject_from_normalized(self.normal);
            let friction = (self.friction - slip * mass(a, b, slip.normalize_or_zero()))
                .clamp_length_max(FRICTION * self.pressure);
            friction - std::mem::replace(&mut self.friction, friction)
        });
    }
}
