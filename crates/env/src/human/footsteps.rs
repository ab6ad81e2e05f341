//! The reward of the Learn to Move 2019 environment (Song et al. 2021), which is paid footstep by footstep.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use sinew_model::StrikeDetector;
use sinew_physics::TICK;

/// A foot is down above this share of the weight.
const FOOTSTEP_LOAD: f32 = 0.05;
/// After more footsteps than this, a walker that is up at the end is paid for the unfinished one.
const LEAST_FOOTSTEPS: u32 = 5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FootstepReward {
    /// Integrals since the last was paid for: of time, of the velocity's error and of the summed squared activations.
    seconds: f64,
    lag: DVec2,
    effort: f64,
    feet: [StrikeDetector; 2],
    has_stepped: bool,
    footsteps: u32,
}

impl Default for FootstepReward {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            lag: DVec2::ZERO,
            effort: 0.0,
            feet: [StrikeDetector::new(1); 2],
            has_stepped: false,
            footsteps: 0,
        }
    }
}

impl FootstepReward {
    /// The reward of a tick, from the values at its end. `loads` are in weights. A footstep is paid for a tick late.
    pub fn earn(&mut self, velocity_error: Vec2, effort: f32, loads: [f32; 2]) -> f64 {
        self.seconds += TICK;
        self.lag += velocity_error.as_dvec2() * TICK;
        self.effort += f64::from(effort) * TICK;
        let pay = if self.has_stepped { self.owed() } else { 0.0 };
        if self.has_stepped {
            *self = Self { footsteps: self.footsteps + 1, feet: self.feet, ..Self::default() };
        }
        self.has_stepped = [0, 1].map(|side| self.feet[side].is_strike(loads[side] > FOOTSTEP_LOAD)).contains(&true);
        0.1 + pay
    }

    fn owed(&self) -> f64 {
        10.0 * self.seconds - self.lag.length() - self.effort
    }

    /// What is still paid if the walker is up at the end.
    pub fn settlement(&self) -> f64 {
        if self.footsteps > LEAST_FOOTSTEPS { self.owed() } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footstep_is_paid_a_tick_late_and_the_last_only_after_five() {
        let (mut footsteps, error) = (FootstepReward::default(), Vec2::new(0.3, 0.4));
        let rewards = [0.0, 1.0, 1.0].map(|load| footsteps.earn(error, 2.0, [load, 1.0]));
        assert!(rewards[..2] == [0.1; 2] && (rewards[2] - 0.1 - 0.03 * (10.0 - 0.5 - 2.0)).abs() < 1e-6);
        for step in 2..=6 {
            _ = [0.0, 1.0, 1.0, 1.0].map(|load| footsteps.earn(error, 2.0, [load, 1.0]));
            assert_eq!(footsteps.settlement() > 0.0, step == 6);
        }
    }
}
