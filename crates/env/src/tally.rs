//! What the centre of mass has done in an episode, whatever the task.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};
use sinew_model::Arena;
use sinew_physics::TICK;

use crate::Route;

/// Its speed is measured from this many seconds on.
const SETTLING_SECONDS: f64 = 5.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Tally {
    pub seconds: f64,
    pub travel: DVec3,
    /// Along whatever its course was at each moment.
    pub headway: f64,
    /// Along x, less any detour to the next gate.
    pub progress: f64,
    pub route: Route,
    pub has_fallen: bool,
    /// It has passed every gate of a course and its finish, and was still up.
    pub has_finished: bool,
    origin: DVec3,
    first_progress: f64,
    /// How far along x it was after [`SETTLING_SECONDS`].
    settled: f64,
}

impl Tally {
    pub(crate) fn new(arena: &Arena, origin: DVec3) -> Self {
        let route = Route::new(arena, origin);
        Self {
            seconds: 0.0,
            travel: DVec3::ZERO,
            headway: 0.0,
            progress: 0.0,
            route,
            has_fallen: false,
            has_finished: false,
            origin,
            first_progress: route.progress(arena),
            settled: 0.0,
        }
    }

    /// After each tick, in which it was to go along `course`.
    pub(crate) fn follow(&mut self, arena: &Arena, centre: DVec3, course: Vec3) {
        let travel = centre - self.origin;
        self.headway += (travel - self.travel).dot(course.as_dvec3());
        self.travel = travel;
        self.seconds += TICK;
        if self.seconds < SETTLING_SECONDS + TICK / 2.0 {
            self.settled = travel.x;
        }
        self.route.follow(arena, centre);
        self.progress = self.route.progress(arena) - self.first_progress;
    }

    /// Along x, once it has settled.
    pub fn speed(&self) -> f64 {
        if self.seconds > SETTLING_SECONDS + 1.0 {
            (self.travel.x - self.settled) / (self.seconds - SETTLING_SECONDS)
        } else {
            self.travel.x / self.seconds.max(TICK)
        }
    }
}
