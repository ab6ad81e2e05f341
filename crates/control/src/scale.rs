//! A body's own units. In them a mouse and an elephant of one shape face the same problem.

use sinew_model::{Body, GRAVITY};
use sinew_physics::TICK;

#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub size: f64,
    /// sqrt(size / g)
    pub time: f64,
    /// sqrt(g · size)
    pub speed: f64,
    pub weight: f64,
}

impl Scale {
    pub fn of(body: &Body) -> Self {
        let size = body.size();
        Self { size, time: (size / GRAVITY).sqrt(), speed: (GRAVITY * size).sqrt(), weight: body.mass() * GRAVITY }
    }

    /// After so many ticks, in the body's units.
    pub fn time_at(&self, ticks: u32) -> f64 {
        f64::from(ticks) * TICK / self.time
    }
}
