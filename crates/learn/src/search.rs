//! The search for a gait: screen random ones, let the best compete as separate searches, and refine the winner.
//! When that stops paying, begin again.
//!
//! The schedule counts rounds, never time, so a longer run passes through exactly what a shorter one found.

use std::sync::Arc;

use glam::{FloatExt, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::{Entry, Rhythm, SHOVE_INTERVAL, Setting, random_stream, start};
use sinew_model::motion::Frame;

use crate::cma::{Cma, rank_weights};
use crate::fitness::fitness;
use crate::gaits::random_gait;
use crate::genome::Genome;
use crate::layout::Layout;

const SCREENED_PER_ROUND: usize = 128;
const SCREENED: usize = 768;
const ISLANDS: usize = 8;
/// After this many generations the worse half of the islands goes, and the best is tested.
const GENERATIONS_PER_STAGE: usize = 20;
/// Tests in a row that the last island may fail before the search begins again.
const PATIENCE: usize = 12;
/// How far an island's samples first stray from its mean, and the bounds on that. The lower one keeps
/// the mean on a plateau, where a small change does no harm, and off a knife's edge.
const FIRST_SPREAD: f64 = 0.12;
const SPREAD_RANGE: [f64; 2] = [0.025, 0.3];
/// How much rougher than an evaluation's the starts are, at no hardship and at full hardship.
const ROUGHNESS: [f64; 2] = [1.3, 2.5];
/// The strongest shove at full hardship, over sqrt(g · size).
const SHOVE: f64 = 0.09;
/// Hardship rises until this share of the leading island falls.
const FALLING_SHARE: f64 = 0.7;

/// One trial of one gait.
#[derive(Clone)]
pub struct Attempt {
    rhythm: Rhythm,
    /// Its start and its shoves.
    conditions: Arc<(Frame, Vec<Vec3>)>,
}

impl Attempt {
    pub fn entry(&self) -> Entry<'_> {
        Entry { rhythm: &self.rhythm, start: &self.conditions.0, shoves: &self.conditions.1 }
    }
}

struct Island {
    cma: Cma,
    /// A running mean of the fitness of its better half.
    form: f64,
}

pub struct Search {
    setting: Arc<Setting>,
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
    failed_tests: usize,
    beginnings: usize,
    /// From 0 to 1.
    hardship: f64,
    /// From 0 to 1. It rises while tests find falls.
    caution: f64,
    pub herd: Vec<Attempt>,
    pub simulated_seconds: f64,
}

impl Search {
    pub fn new(setting: Arc<Setting>, seed: u64) -> Self {
        let layout = Layout::new(&setting);
        Self {
            genome: Genome::new(&setting, &layout),
            setting,
            layout,
            random: random_stream(seed, 0),
            screened: Vec::new(),
            adopted: None,
            islands: Vec::new(),
            generation: 0,
            failed_tests: 0,
            beginnings: 0,
            hardship: 0.0,
            caution: 0.0,
            herd: Vec::new(),
            simulated_seconds: 0.0,
        }
    }

    pub fn template(&self) -> &Rhythm {
        &self.genome.template
    }

    /// Lets a gait compete with those that screening finds.
    pub fn adopt(&mut self, rhythm: &Rhythm) {
        self.adopted = Some(self.genome.values(rhythm));
    }

    /// Goes straight to the last stage, with this gait.
    pub fn refine(&mut self, rhythm: &Rhythm) {
        self.islands = vec![Island { cma: Cma::new(self.genome.values(rhythm), FIRST_SPREAD / 2.0), form: 0.0 }];
    }

    pub fn best_guess(&self) -> Rhythm {
        let genes =
            self.islands.first().map(|island| &island.cma.mean).or(self.screened.first().map(|(_, genes)| genes));
        genes.map_or(self.template().clone(), |genes| self.genome.rhythm(genes))
    }

    /// How the best guess did against the champion.
    pub fn note_test(&mut self, has_fallen: bool, has_won: bool, champion: &Rhythm) {
        if self.islands.len() != 1 {
            return;
        }

        self.caution = (self.caution + if has_fallen { 0.2 } else { -0.1 }).clamp(0.0, 0.6);
        self.failed_tests = if has_won { 0 } else { self.failed_tests + 1 };
        if self.failed_tests >= PATIENCE {
            (self.islands, self.failed_tests, self.beginnings) = (Vec::new(), 0, self.beginnings + 1);
            // By turns: look for another kind of gait, and shake up the best kind so far.
            if self.beginnings.is_multiple_of(2) {
                self.refine(champion);
            }
        }
    }

    /// Returns whether the best guess is now worth a test.
    pub fn round(&mut self) -> bool {
        if self.islands.is_empty() { self.screen() } else { self.evolve() }
    }

    fn screen(&mut self) -> bool {
        let gait = |_| {
            self.genome.values(&random_gait(&self.genome.template, &self.layout, self.setting.scale, &mut self.random))
        };
        let genes: Vec<_> = (0..SCREENED_PER_ROUND).map(gait).collect();
        (self.hardship, self.caution) = (0.0, 0.0);
        let (fitness, _) = self.try_out(&genes, 9.0);
        self.screened.extend(fitness.into_iter().zip(genes));
        self.screened.sort_by(|a, b| b.0.total_cmp(&a.0));
        if self.screened.len() >= SCREENED {
            let founders = self.adopted.take().into_iter().chain(self.screened.drain(..).map(|(_, genes)| genes));
            self.islands =
                founders.take(ISLANDS).map(|genes| Island { cma: Cma::new(genes, FIRST_SPREAD), form: 0.0 }).collect();
        }
        !self.islands.is_empty()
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
        let (mut fitness, falls) = self.try_out(&genes, span);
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
        let is_due = self.generation.is_multiple_of(GENERATIONS_PER_STAGE);
        if is_due {
            self.islands.truncate(self.islands.len().div_ceil(2));
        }
        is_due
    }

    /// Each gait's fitness over `span` of the body's units of time, and whether it fell.
    ///
    /// A mirrored pair of samples shares its start
    /// and its shoves, so luck cancels between them. Other pairs have others, so a generation meets many.
    fn try_out(&mut self, genes: &[Vec<f64>], span: f64) -> (Vec<f64>, Vec<bool>) {
        let (roughness, shove) = (ROUGHNESS[0].lerp(ROUGHNESS[1], self.hardship), SHOVE * self.hardship);
        // On a course there is more to learn than a stride, and it lies ahead.
        let seconds = if self.setting.arena.terrain.is_empty() { span * self.setting.scale.time } else { span * 0.6 };
        let shove_count = (seconds / self.setting.scale.time / SHOVE_INTERVAL) as usize;
        let mut draw = || {
            let start = start(self.setting.body(), self.random.random(), 1, roughness);
            let mut level = || (shove * self.random.random_range(-1.0..1.0)) as f32;
            (start, (0..shove_count).map(|_| Vec3::new(level(), 0.0, level())).collect::<Vec<_>>())
        };
        self.herd.clear();
        for pair in genes.chunks(2) {
            let conditions = Arc::new(draw());
            self.herd.extend(
                pair.iter().map(|genes| Attempt { rhythm: self.genome.rhythm(genes), conditions: conditions.clone() }),
            );
        }
        let entries: Vec<_> = self.herd.iter().map(Attempt::entry).collect();
        let outcomes = self.setting.run(&entries, seconds);
        self.simulated_seconds += outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>();
        outcomes.iter().map(|outcome| (fitness(&self.setting, outcome, seconds), outcome.fell)).unzip()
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
