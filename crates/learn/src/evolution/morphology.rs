//! A creature's muscles as genes, so that the search can move and strengthen them (Geijtenbeek et al. 2013).

use std::sync::Arc;

use glam::DVec3;
use rand::Rng;
use sinew_env::{Environment, Scenario};
use sinew_model::{BodySource, Creature};
use sinew_physics::Model;

use super::cma::{Cma, rank_weights};

/// A point may stray by this many radii of its bone along each axis, and a strength change by this factor.
const REACH: f64 = 0.8;
const STRENGTH_FACTOR: f64 = 2.5;
const BODIES_PER_GENERATION: usize = 12;

pub struct Morphology {
    drawn: Creature,
    /// For each muscle: its first gene, and which way that moves its points in z. Mirror twins share genes,
    /// and a muscle on the midline stays there.
    genes: Vec<(usize, f64)>,
    cma: Cma,
}

impl Morphology {
    pub fn new(drawn: Creature) -> Self {
        let (mut genes, mut count) = (Vec::<(usize, f64)>::new(), 0);
        for (index, muscle) in drawn.muscles.iter().enumerate() {
            let twin = drawn
                .twin_muscle(muscle)
                .and_then(|twin| drawn.muscles.iter().position(|other| other.name == twin.name));
            if let Some(earlier) = twin.filter(|&twin| twin < index) {
                genes.push((genes[earlier].0, -1.0));
            } else {
                genes.push((count, if twin == Some(index) { 0.0 } else { 1.0 }));
                count += 1 + 3 * muscle.path.len();
            }
        }
        Self { drawn, genes, cma: Cma::new(vec![0.0; count], 0.2) }
    }

    /// One generation. `fitness` tries the bodies. Returns the best guess, as `like` but for its body.
    pub fn evolve(
        &mut self,
        like: &Arc<Environment>,
        random: &mut impl Rng,
        fitness: impl FnOnce(&[Arc<Environment>]) -> Vec<f64>,
    ) -> Arc<Environment> {
        let bodies: Vec<_> =
            self.cma.sample(BODIES_PER_GENERATION, random).iter().map(|genes| self.build(genes, like)).collect();
        self.cma.update(&rank_weights(&fitness(&bodies)));
        self.cma.keep_spread_within([0.05, 0.3]);
        self.build(&self.cma.mean, like)
    }

    fn build(&self, genes: &[f64], like: &Arc<Environment>) -> Arc<Environment> {
        let mut creature = self.drawn.clone();
        for (muscle, &(first, side)) in creature.muscles.iter_mut().zip(&self.genes) {
            let gene = |place: usize| libm::tanh(genes[first + place]);
            muscle.strength *= libm::pow(STRENGTH_FACTOR, gene(0));
            for (index, (bone, point)) in muscle.path.iter_mut().enumerate() {
                let radius = self.drawn.bone(bone).map_or(0.0, |bone| bone.radius);
                *point +=
                    DVec3::new(gene(1 + 3 * index), gene(2 + 3 * index), side * gene(3 + 3 * index)) * REACH * radius;
            }
        }
        // At the very edge of what a creature may be, there is no such body. The last one stands in.
        let Ok(body) = creature.body().map(Arc::new) else { return like.clone() };
        let model = Model::new(body.clone(), like.plant.model.steps_per_tick);
        like.with_model(
            Scenario { source: BodySource::Creature(creature), body, ..Scenario::clone(&like.scenario) },
            model,
        )
    }
}
