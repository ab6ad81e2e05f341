//! Several bodies and loose props in one world.
//!
//! Each body keeps its own engine and its own step. [`EXCHANGES`] times a tick, Rapier finds what touches or is
//! about to, and each such pair gets equal and opposite impulses at one point. A body takes what it is owed as a
//! steady force over its next steps, so by the end of every tick all is paid and no momentum is made or lost.

mod hull;
mod props;
mod solver;

use glam::{Quat, Vec3};
use rapier3d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::{Model, TICK, Worlds};
use hull::Hull;
pub use props::PropScene;
use props::Props;
use solver::{Piece, Solver};

/// How stiff a contact can be goes with the square of this. With 1, legs pass through legs.
const EXCHANGES: u32 = 4;
const EXCHANGE_SECONDS: f32 = TICK as f32 / EXCHANGES as f32;
/// In m/s. No two things near each other faster than this.
const MAX_CLOSING_SPEED: f32 = 60.0;

/// Whether a body meets others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Solid,
    /// It was put down here, and becomes solid as soon as it is inside nothing.
    Arriving,
    Absent,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    /// Which set of worlds its body is in, and which world of that.
    set: usize,
    world: usize,
    hull: Hull,
    presence: Presence,
}

/// The bodies and props that can touch each other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd {
    members: Vec<Member>,
    props: Props,
    #[serde(skip)]
    solver: Solver,
    /// For this many more exchanges, nothing can reach anything.
    calm: u32,
}

impl Crowd {
    pub fn new(scene: &PropScene) -> Self {
        Self { members: Vec::new(), props: Props::new(scene), solver: Solver::default(), calm: 0 }
    }

    /// Adds the body in one world of one of the sets that [`tick`](Self::tick) is given.
    pub fn admit(&mut self, model: &Model, set: usize, world: usize) {
        self.members.push(Member { set, world, hull: Hull::new(model), presence: Presence::Arriving });
    }

    pub fn set_presence(&mut self, set: usize, presence: Presence) {
        self.members.iter_mut().filter(|member| member.set == set).for_each(|member| member.presence = presence);
        self.calm = 0;
    }

    /// The middle and attitude of each prop, in the arena's order.
    pub fn props(&self) -> impl Iterator<Item = (Vec3, Quat)> + '_ {
        self.props.poses()
    }

    /// Advances every set of worlds, and every crowd in them, by one tick.
    pub fn tick(crowds: &mut [Self], sets: &mut [&mut Worlds]) {
        Self::tick_by(crowds, sets, Worlds::advance);
    }

    /// The same, for a caller that has something to do between the steps.
    pub(crate) fn tick_by(crowds: &mut [Self], sets: &mut [&mut Worlds], mut advance: impl FnMut(&mut Worlds, u32)) {
        for exchange in 0..EXCHANGES {
            crowds.iter_mut().for_each(|crowd| crowd.exchange(sets, exchange));
            for set in &mut *sets {
                let steps = steps_during(set, exchange);
                advance(set, steps);
            }
        }
        crowds.iter_mut().for_each(|crowd| crowd.props.tick());
    }

    fn exchange(&mut self, sets: &mut [&mut Worlds], exchange: u32) {
        self.calm = self.calm.checked_sub(1).unwrap_or_else(|| {
            let now = exchange as f32 * EXCHANGE_SECONDS;
            for member in self.members.iter_mut().filter(|member| member.presence != Presence::Absent) {
                let set = &*sets[member.set];
                member.hull.follow(set, member.world, now - steps_before(set, exchange) as f32 * set.model().dt);
            }
            self.props.follow(now);
            let is_settled = self.welcome();
            let gap = self.collide();
            if is_settled { (gap / (MAX_CLOSING_SPEED * EXCHANGE_SECONDS)) as u32 } else { 0 }
        });
        for Member { set, world, hull, .. } in &mut self.members {
            let steps = steps_during(sets[*set], exchange);
            if steps > 0 {
                hull.pay(sets[*set], *world, steps);
            }
        }
    }

    /// Makes solid those that have arrived and are inside nothing. Returns whether that is all of them.
    fn welcome(&mut self) -> bool {
        let Self { members, props, .. } = self;
        for index in 0..members.len() {
            let solid = members.iter().filter(|other| other.presence == Presence::Solid);
            let mut others = solid.map(|other| &other.hull.piece).chain(&props.pieces);
            let Member { presence, hull, .. } = &members[index];
            if *presence == Presence::Arriving && !others.any(|other| hull.piece.overlaps(other)) {
                members[index].presence = Presence::Solid;
            }
        }
        members.iter().all(|member| member.presence != Presence::Arriving)
    }

    /// Returns a gap that every pair has at least.
    fn collide(&mut self) -> f32 {
        let solid = self.members.iter_mut().filter(|member| member.presence == Presence::Solid);
        let mut pieces: Vec<&mut Piece> = solid.map(|member| &mut member.hull.piece).collect();
        let bodies = pieces.len();
        pieces.extend(&mut self.props.pieces);
        // Between two props, Rapier does it all.
        let count = pieces.len();
        let pairs = (0..bodies).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        self.solver.part(pairs.clone(), &mut pieces);
        pairs.map(|[first, second]| pieces[first].clearance(pieces[second])).fold(f32::MAX, f32::min)
    }
}

/// A body's steps are shared out among a tick's exchanges, and the last always has one.
fn steps_before(set: &Worlds, exchange: u32) -> u32 {
    set.model().steps_per_tick * exchange / EXCHANGES
}

fn steps_during(set: &Worlds, exchange: u32) -> u32 {
    steps_before(set, exchange + 1) - steps_before(set, exchange)
}

/// Rapier has its own copy of the vector library, built to round alike on every processor.
fn to_rapier(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn from_rapier(vector: Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}
