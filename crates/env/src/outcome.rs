//! How an episode went, and how several did.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// How far the centre of mass moved along x.
    pub distance: f64,
    pub seconds: f64,
    pub fell: bool,
    /// Its simulation broke down, which counts as a fall and earns nothing.
    pub blew_up: bool,
    pub success: bool,
    pub score: f64,
    /// Along x: after the first 5 s, or in a shorter episode over all of it.
    pub speed: f64,
    /// What CMA-ES climbs, and what decides between two champions.
    pub fitness: f64,
    /// Whatever else the task measures, by name.
    pub figures: BTreeMap<String, f64>,
}

impl Outcome {
    /// By the names that users see. With its [numbers](Self::numbers), these are all that they are told.
    pub fn flags(&self) -> impl Iterator<Item = (&str, bool)> {
        [("fell", self.fell), ("blew_up", self.blew_up), ("success", self.success)].into_iter()
    }

    pub fn numbers(&self) -> impl Iterator<Item = (&str, f64)> {
        let usual =
            [("distance", self.distance), ("seconds", self.seconds), ("score", self.score), ("speed", self.speed)];
        usual.into_iter().chain(self.figures.iter().map(|(name, &figure)| (name.as_str(), figure)))
    }
}

/// One controller's outcomes, from one or more starts.
#[derive(Debug, Clone)]
pub struct Evaluation {
    pub outcomes: Vec<Outcome>,
}

impl Evaluation {
    pub fn score(&self) -> f64 {
        self.outcomes.iter().map(|outcome| outcome.score).sum::<f64>() / self.outcomes.len() as f64
    }

    pub fn median_distance(&self) -> f64 {
        let mut distances: Vec<f64> = self.outcomes.iter().map(|outcome| outcome.distance).collect();
        distances.sort_by(f64::total_cmp);
        distances[(distances.len() - 1) / 2].midpoint(distances[distances.len() / 2])
    }

    pub fn starts(&self) -> usize {
        self.outcomes.len()
    }

    pub fn successes(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.success).count()
    }

    pub fn falls(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.fell).count()
    }
}
