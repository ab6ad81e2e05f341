//! The search for a gait: screen random ones, let the best compete as separate searches, and refine the winner.
//! When that stops paying, begin again.
//!
//! The schedule counts rounds, never time, so a longer run passes through exactly what a shorter one found.

mod cma;
mod gaits;
mod genome;
mod matrix;
mod physique;
mod transfer;
mod tuning;

use glam::FloatExt;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use sinew_control::{Controller, Network, Rhythm, Setting, Task, random_stream};
use sinew_physics::LANES;

use crate::Champion;
use crate::attempt::{Attempt, attempts};
use crate::fitness::fitness;
use crate::layout::Layout;
use crate::learner::{Build, Learner};
use crate::practice::Practice;
use cma::{Cma, rank_weights};
use gaits::random_gait;
use genome::Genome;
pub use genome::template;
pub use physique::Physique;
pub use transfer::transfer;
pub use tuning::Tuning;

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
const FALLING_SHARE: f64 = 0.6;

struct Island {
    cma: Cma,
    /// A running mean of the fitness of its better half.
    form: f64,
}

pub struct Search {
    /// It changes only if there is a physique to search over.
    build: Build,
    /// It stays as it is, on top of every rhythm that is tried.
    network: Option<Network>,
    physique: Option<Physique>,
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
    practice: Practice,
    herd: Vec<Attempt>,
    simulated_seconds: f64,
}

impl Search {
    pub fn new(build: Build, physique: Option<Physique>, seed: u64) -> Self {
        let layout = Layout::new(&build.setting);
        Self {
            genome: Genome::new(&build.setting, &layout),
            practice: Practice::new(&build.setting),
            build,
            network: None,
            physique,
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
            herd: Vec::new(),
            simulated_seconds: 0.0,
        }
    }

    /// Searches only for the rhythm under this network.
    pub fn refine_under(&mut self, rhythm: &Rhythm, network: &Network) {
        self.network = Some(network.clone());
        self.refine(rhythm);
    }

    /// Lets a gait compete with those that screening finds.
    pub fn adopt(&mut self, rhythm: &Rhythm) {
        self.adopted = Some(self.genome.values(rhythm));
    }

    /// Goes straight to the last stage, with this gait.
    pub fn refine(&mut self, rhythm: &Rhythm) {
        self.practice.grow_up();
        self.islands = vec![Island { cma: Cma::new(self.genome.values(rhythm), FIRST_SPREAD / 2.0), form: 0.0 }];
    }

    fn screen(&mut self) -> bool {
        let gait = |_| {
            self.genome.values(&random_gait(&self.genome.template, &self.layout, &self.build.setting, &mut self.random))
        };
        let genes: Vec<_> = (0..SCREENED_PER_ROUND).map(gait).collect();
        (self.hardship, self.caution, self.stages) = (0.0, 0.0, 0);
        let (fitness, _) = self.try_out(&genes, 9.0, Practice::first_place(&self.build.setting));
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

    fn evolve(&mut self) -> bool {
        // Short trials while there are many rivals, and long ones to finish.
        let (population, span) = match self.islands.len() {
            1 => (64, 18.0),
            2 => (32, 15.0),
            _ => (32, 10.0),
        };
        let genes: Vec<_> =
            self.islands.iter_mut().flat_map(|island| island.cma.sample(population, &mut self.random)).collect();
        let place = self.practice.random_place(&self.build.setting, &mut self.random);
        let (mut fitness, falls) = self.try_out(&genes, span, place);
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
            self.evolve_physique();
        }
        let is_due = self.generation.is_multiple_of(GENERATIONS_PER_STAGE);
        if is_due {
            self.stages += 1;
            if self.stages != PROVING_STAGE {
                self.islands.truncate(self.islands.len().div_ceil(2));
            }
        }
        // While the terrain is still low, a test would only find that the gait sticks, and take 90 s to.
        is_due && (self.practice.is_real() || self.stages % 3 == 1)
    }

    /// One generation of bodies, each tried with the same few gaits from the last island.
    fn evolve_physique(&mut self) {
        let Some(physique) = &mut self.physique else { return };
        let (sampled, seconds) = (
            self.herd.iter().take(LANES).map(Attempt::entry).collect::<Vec<_>>(),
            trial_seconds(&self.build.setting, 12.0),
        );
        self.build = physique.evolve(&self.build, &mut self.random, |builds| {
            let outcomes: Vec<_> = builds.par_iter().map(|build| build.setting.run(&sampled, seconds)).collect();
            self.simulated_seconds += outcomes.iter().flatten().map(|outcome| outcome.seconds).sum::<f64>();
            builds
                .iter()
                .zip(outcomes)
                .map(|(build, outcomes)| outcomes.iter().map(|outcome| fitness(&build.setting, outcome, seconds)).sum())
                .collect()
        });
    }

    /// Each gait's fitness over `span` of the body's units of time, and whether it fell.
    fn try_out(&mut self, genes: &[Vec<f64>], span: f64, place: (f64, f64)) -> (Vec<f64>, Vec<bool>) {
        let setting = &self.practice.setting(&self.build.setting);
        let seconds = trial_seconds(setting, span);
        self.herd = attempts(
            setting,
            genes.iter().map(|genes| Controller::new(self.genome.rhythm(genes), self.network.clone())),
            seconds,
            self.hardship,
            place,
            &mut self.random,
        );
        let outcomes = setting.run(&self.herd.iter().map(Attempt::entry).collect::<Vec<_>>(), seconds);
        self.simulated_seconds += outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>();
        self.practice.note_generation(setting, &outcomes, seconds);
        outcomes.iter().map(|outcome| (fitness(setting, outcome, seconds), outcome.fell)).unzip()
    }
}

impl Learner for Search {
    fn round(&mut self) -> bool {
        if self.islands.is_empty() { self.screen() } else { self.evolve() }
    }

    fn best_guess(&self) -> (Build, Controller) {
        let genes =
            self.islands.first().map(|island| &island.cma.mean).or(self.screened.first().map(|(_, genes)| genes));
        let rhythm = genes.map_or(self.genome.template.clone(), |genes| self.genome.rhythm(genes));
        (self.build.clone(), Controller::new(rhythm, self.network.clone()))
    }

    fn note_test(&mut self, challenger: &Champion, champion: &Champion) {
        self.practice.note_test(&challenger.outcomes);
        if self.islands.len() != 1 || !self.practice.is_real() {
            return;
        }
        self.caution = (self.caution + if challenger.falls > 0 { 0.2 } else { -0.1 }).clamp(0.0, 0.6);
        self.failed_tests = if challenger.merit > champion.merit { 0 } else { self.failed_tests + 1 };
        if self.failed_tests >= PATIENCE {
            (self.islands, self.failed_tests, self.beginnings) = (Vec::new(), 0, self.beginnings + 1);
            self.practice = Practice::new(&self.build.setting);
            // By turns: look for another kind of gait, and shake up the best kind so far.
            let shakes = self.beginnings.is_multiple_of(2) || self.network.is_some();
            champion.controller.rhythm().into_iter().filter(|_| shakes).for_each(|rhythm| self.refine(rhythm));
        }
    }

    fn herd(&self) -> &[Attempt] {
        &self.herd
    }

    fn simulated_seconds(&self) -> f64 {
        self.simulated_seconds
    }
}

/// On a course there is more to learn than a stride, and it lies ahead. So trials there are longer.
fn trial_seconds(setting: &Setting, span: f64) -> f64 {
    match setting.task {
        Task::Imitate | Task::Target => setting.seconds(),
        _ => span * setting.scale.time * if setting.is_course() { 1.5 } else { 1.0 },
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
