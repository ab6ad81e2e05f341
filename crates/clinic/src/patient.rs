//! A walker with one side weakened and stiff.

use rand::RngExt;
use serde::Serialize;
use sinew_model::human::Human;
use sinew_model::random_stream;

/// At a severity of 1: the share of its strength that each muscle loses, and the stiffness and damping that each joint gains.
const WEAKNESS: [(&str, f64); 6] =
    [("soleus", 0.5), ("gastroc", 0.5), ("tib_ant", 0.5), ("bifemsh", 0.7), ("hamstrings", 0.4), ("iliopsoas", 0.3)];
const STIFFNESS: [(&str, f64, f64); 2] = [("knee_angle", 18.0, 1.8), ("hip_flexion", 12.0, 1.0)];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Patient {
    pub is_left: bool,
    /// From 0 for healthy to 1.
    pub severity: f64,
    /// What it means to walk at, in m/s.
    pub speed: f64,
}

impl Patient {
    /// The sides alternate.
    pub fn drawn(seed: u64, index: u64) -> Self {
        let mut random = random_stream(seed, index);
        Self {
            is_left: index % 2 == 1,
            severity: random.random_range(0.3..1.0),
            speed: random.random_range(0.95..1.25),
        }
    }

    pub(crate) fn afflict(&self, healthy: Human) -> Human {
        let sided = |name: &str| format!("{name}_{}", if self.is_left { "l" } else { "r" });
        Human {
            muscles: WEAKNESS.map(|(name, loss)| (sided(name), 1.0 - loss * self.severity)).into(),
            stiffened: STIFFNESS.map(|(name, k, d)| (sided(name), k * self.severity, d * self.severity)).into(),
            ..healthy
        }
    }
}
