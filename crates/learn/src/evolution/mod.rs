//! The search for a gait: screen random ones, let the best compete as separate searches, and refine the winner.
//! When that stops paying, begin again.
//!
//! The schedule counts rounds, never time, so a longer run passes through exactly what a shorter one found.

mod cma;
mod gaits;
mod genome;
mod matrix;
mod morphology;
mod transfer;

use std::sync::Arc;

use glam::FloatExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::{Controller, Network, Rhythm};
use sinew_env::task::Hints;
use sinew_env::{Environment, Trial, VectorEnv};
use sinew_model::signal::mean;
use sinew_model::{BodySource, Result, random_stream, refuse};
use sinew_physics::LANES;

use crate::curriculum::Curriculum;
use crate::layout::Layout;
use crate::learner::Learner;
use crate::log::Log;
use crate::practice::paired_trials;
use crate::{Champion, Lesson};
use cma::Cma;
pub use cma::rank_weights;
use gaits::random_gait;
use genome::Genome;
pub use genome::template;
pub use matrix::MatrixCma;
use morphology::Morphology;
pub use transfer::transfer;

const SCREENED_PER_ROUND: usize = 128;
const SCREENED: usize = 768;
const ISLANDS: usize = 8;
/// After this many generations the worse half of the islands goes, and the best is tested.
const GENERATIONS_PER_STAGE: usize = 20;
/// In this one none goes. A biped takes this long to find its balance, and only then shows how fast its gait is.
const PROVING_STAGE: usize = 2;
/// Tests in a row that the last island may fail before the search begins again.
const PATIENCE: usize = 12;
/// How far an island's samples first stray from its mean, and the bounds on that. The lower one keeps
/// the mean on a plateau, where a small change does no harm, and off a knife's edge.
const FIRST_SPREAD: f64 = 0.12;
const SPREAD_RANGE: [f64; 2] = [0.025, 0.3];
/// Hardship rises until this share of the leading island falls.
pub const FALLING_SHARE: f64 = 0.6;

struct Island {
    cma: Cma,
    /// A running mean of the fitness of its better half.
    form: f64,
}

pub struct GaitSearch {
    /// It changes only if there is a morphology to search over.
    environment: Arc<Environment>,
    hints: Hints,
    /// It stays as it is, on top of every rhythm that is tried.
    network: Option<Network>,
    morphology: Option<Morphology>,
    layout: Layout,
    genome: Genome,
    random: Pcg64Mcg,
    /// Fitness and genes, the best first. Only while there are no islands.
    screened: Vec<(f64, Vec<f64>)>,
    /// Gets an island without being screened.
    adopted: Option<Vec<f64>>,
    /// The best first.
    islands: Vec<Island>,
    generation: usize,
    /// Since the islands were founded.
    stages: usize,
    failed_tests: usize,
    beginnings: usize,
    /// From 0 to 1.
    hardship: f64,
    /// From 0 to 1. It rises while tests find falls.
    caution: f64,
    curriculum: Curriculum,
    population: Vec<Trial>,
    simulated_seconds: f64,
}

impl GaitSearch {
    /// An inherited gait competes with those that screening finds, unless it is resumed or lies under a network.
    pub fn new(
        lesson: &Lesson,
        environment: Arc<Environment>,
        inherited: Option<&Controller>,
        is_resumed: bool,
        seed: u64,
    ) -> Result<Self> {
        let morphology = match &lesson.scenario.source {
            _ if !lesson.tunes_muscles => None,
            BodySource::Creature(creature) => Some(Morphology::new(creature.clone())),
            _ => refuse!("is not a creature, and only a creature's muscles can be tuned"),
        };
        let (layout, hints) = (Layout::new(&environment.plant), environment.task().hints(environment.arena()));
        let mut search = Self {
            genome: Genome::new(&environment, &layout, hints.gait),
            curriculum: Curriculum::new(&environment),
            environment,
            hints,
            network: None,
            morphology,
            layout,
            random: random_stream(seed, 0),
            screened: Vec::new(),
            adopted: None,
            islands: Vec::new(),
            generation: 0,
            stages: 0,
            failed_tests: 0,
            beginnings: 0,
            hardship: 0.0,
            caution: 0.0,
            population: Vec::new(),
            simulated_seconds: 0.0,
        };
        if let Some((controller, rhythm)) = inherited.and_then(|controller| Some((controller, controller.rhythm()?))) {
            search.network = controller.network().cloned();
            if is_resumed || search.network.is_some() {
                search.refine(rhythm);
            } else {
                search.adopted = Some(search.genome.values(rhythm));
            }
        }
        Ok(search)
    }

    /// Goes straight to the last stage, with this gait.
    fn refine(&mut self, rhythm: &Rhythm) {
        self.curriculum.grow_up();
        self.islands = vec![Island { cma: Cma::new(self.genome.values(rhythm), FIRST_SPREAD / 2.0), form: 0.0 }];
    }

    fn screen(&mut self, log: &mut Log) -> bool {
        let gait = |_| {
            self.genome.values(&random_gait(
                &self.genome.template,
                &self.layout,
                self.environment.plant.scale,
                self.hints.gait,
                &mut self.random,
            ))
        };
        let genes: Vec<_> = (0..SCREENED_PER_ROUND).map(gait).collect();
        (self.hardship, self.caution, self.stages) = (0.0, 0.0, 0);
        let (fitness, _) = self.try_out(&genes, 9.0, Curriculum::first_place(&self.environment));
        log.note("fitness", mean(fitness.iter().copied()));
        self.screened.extend(fitness.into_iter().zip(genes));
        self.screened.sort_by(|a, b| b.0.total_cmp(&a.0));
        if self.screened.len() >= SCREENED {
            let founders = self.adopted.take().into_iter().chain(self.screened.drain(..).map(|(_, genes)| genes));
            self.islands =
                founders.take(ISLANDS).map(|genes| Island { cma: Cma::new(genes, FIRST_SPREAD), form: 0.0 }).collect();
        }
        // The first round is tested too, so that something moves at once.
        !self.islands.is_empty() || (self.beginnings, self.screened.len()) == (0, SCREENED_PER_ROUND)
    }

    fn evolve(&mut self, log: &mut Log) -> bool {
        // Short episodes while there are many rivals, and long ones to finish.
        let (population, span) = match self.islands.len() {
            1 => (64, 18.0),
            2 => (32, 15.0),
            _ => (32, 10.0),
        };
        let genes: Vec<_> =
            self.islands.iter_mut().flat_map(|island| island.cma.sample(population, &mut self.random)).collect();
        let place = self.curriculum.random_place(&self.environment, &mut self.random);
        let (mut fitness, falls) = self.try_out(&genes, span, place);
        log.note("fitness", mean(fitness.iter().copied()));
        log.note("step_size", self.islands[0].cma.spread());
        let falling = falls[..population].iter().filter(|&&fell| fell).count() as f64 / population as f64;
        self.hardship = (self.hardship + 0.1 * (FALLING_SHARE - falling)).clamp(0.0, 1.0);
        for ((island, fitness), falls) in
            self.islands.iter_mut().zip(fitness.chunks_mut(population)).zip(falls.chunks(population))
        {
            island.cma.update(&weights(fitness, falls, self.caution));
            island.cma.keep_spread_within(SPREAD_RANGE);
            fitness.sort_by(f64::total_cmp);
            island.form +=
                0.3 * (fitness[population / 2..].iter().sum::<f64>() / (population / 2) as f64 - island.form);
        }
        self.islands.sort_by(|a, b| b.form.total_cmp(&a.form));
        self.generation += 1;
        if self.islands.len() == 1 && self.generation.is_multiple_of(2) {
            self.evolve_morphology();
        }
        let is_due = self.generation.is_multiple_of(GENERATIONS_PER_STAGE);
        if is_due {
            self.stages += 1;
            if self.stages != PROVING_STAGE {
                self.islands.truncate(self.islands.len().div_ceil(2));
            }
        }
        // While the terrain is still low, a test would only find that the gait sticks, and take 90 s to.
        is_due && (self.curriculum.is_real() || self.stages % 3 == 1)
    }

    /// One generation of bodies, each tried with the same few gaits from the last island.
    fn evolve_morphology(&mut self) {
        let (trials, seconds) = (&self.population[..LANES], self.episode_seconds(12.0));
        let Some(morphology) = &mut self.morphology else { return };
        self.environment = morphology.evolve(&self.environment, &mut self.random, |bodies| {
            let outcomes = VectorEnv::of_trials(bodies, trials, seconds).run_to_end();
            self.simulated_seconds += outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>();
            outcomes.chunks(trials.len()).map(|outcomes| outcomes.iter().map(|outcome| outcome.fitness).sum()).collect()
        });
    }

    /// Each gait's fitness over `span` of the body's units of time, and whether it fell.
    fn try_out(&mut self, genes: &[Vec<f64>], span: f64, place: (f64, f64)) -> (Vec<f64>, Vec<bool>) {
        let (environment, seconds) = (self.curriculum.environment(&self.environment), self.episode_seconds(span));
        let controllers = genes.iter().map(|genes| Arc::new(self.controller(self.genome.rhythm(genes)))).collect();
        self.population = paired_trials(&environment, controllers, seconds, self.hardship, place, &mut self.random);
        let outcomes = environment.run(&self.population, seconds);
        self.simulated_seconds += outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>();
        self.curriculum.note_generation(&environment, &outcomes, seconds);
        outcomes.iter().map(|outcome| (outcome.fitness, outcome.fell)).unzip()
    }

    fn controller(&self, rhythm: Rhythm) -> Controller {
        match self.network.clone() {
            Some(network) => Controller::Network(rhythm, network),
            None => Controller::Rhythm(rhythm),
        }
    }

    /// On a course there is more to learn than a stride, and it lies ahead. So episodes there are longer.
    fn episode_seconds(&self, span: f64) -> f64 {
        let scenario = &self.environment.scenario;
        if self.hints.is_whole {
            return scenario.seconds();
        }
        span * self.environment.plant.scale.time * if scenario.is_course() { 1.5 } else { 1.0 }
    }
}

impl Learner for GaitSearch {
    fn round(&mut self, log: &mut Log) -> bool {
        if self.islands.is_empty() { self.screen(log) } else { self.evolve(log) }
    }

    fn best_guess(&self) -> (Arc<Environment>, Controller) {
        let genes =
            self.islands.first().map(|island| &island.cma.mean).or(self.screened.first().map(|(_, genes)| genes));
        let rhythm = genes.map_or(self.genome.template.clone(), |genes| self.genome.rhythm(genes));
        (self.environment.clone(), self.controller(rhythm))
    }

    fn note_test(&mut self, challenger: &Champion, champion: &Champion) {
        self.curriculum.note_test(&challenger.evaluation.outcomes);
        if self.islands.len() != 1 || !self.curriculum.is_real() {
            return;
        }
        self.caution = (self.caution + if challenger.failures > 0 { 0.2 } else { -0.1 }).clamp(0.0, 0.6);
        self.failed_tests = if challenger.merit > champion.merit { 0 } else { self.failed_tests + 1 };
        if self.failed_tests >= PATIENCE {
            (self.islands, self.failed_tests, self.beginnings) = (Vec::new(), 0, self.beginnings + 1);
            self.curriculum = Curriculum::new(&self.environment);
            // By turns: look for another kind of gait, and shake up the best kind so far.
            let shakes = self.beginnings.is_multiple_of(2) || self.network.is_some();
            champion.controller.rhythm().into_iter().filter(|_| shakes).for_each(|rhythm| self.refine(rhythm));
        }
    }

    fn population(&self) -> &[Trial] {
        &self.population
    }

    fn simulated_seconds(&self) -> f64 {
        self.simulated_seconds
    }
}

/// Ranks alone favour the fastest of those that happened to stay up, and so drift towards risk.
/// Equal weights on all that stayed up point the way to fewer falls. `caution` mixes the two.
fn weights(fitness: &[f64], falls: &[bool], caution: f64) -> Vec<f64> {
    let upright = falls.iter().filter(|&&fell| !fell).count();
    let is_telling = (4..falls.len()).contains(&upright);
    let mix = |(by_rank, &fell): (f64, &bool)| {
        if is_telling { by_rank.lerp(f64::from(!fell) / upright as f64, caution) } else { by_rank }
    };
    rank_weights(fitness).into_iter().zip(falls).map(mix).collect()
}
