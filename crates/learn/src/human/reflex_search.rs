//! Tunes a human's walking reflexes.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::seq::IteratorRandom;
use rand_pcg::Pcg64Mcg;
use sinew_control::Controller;
use sinew_control::controller::walker::{PLANAR_GAINS, Walker};
use sinew_env::{Conditions, Environment, Outcome, Trial};
use sinew_model::signal::mean;
use sinew_model::{Result, random_stream};

use crate::Champion;
use crate::evolution::{FALLING_SHARE, MatrixCma, rank_weights};
use crate::learner::Learner;
use crate::log::Log;
use crate::practice::rough_conditions;

const POPULATION: usize = 32;
const GENERATIONS_PER_TEST: usize = 12;
/// In each gain's own spread: the first step from the published gains and from tuned ones, and the bounds on it.
const FIRST_STEPS: [f64; 2] = [1.0, 0.25];
const SPREAD_RANGE: [f64; 2] = [0.2, 1.0];
/// More than this buys safety with a stiff and costly gait.
const MOST_HARDSHIP: f64 = 0.3;
/// Tests in a row that may fail before it begins again from the champion, with a wider step.
const PATIENCE: usize = 100;

/// Few starts are hard, so they are searched for: how many are tried in a generation, and for how many seconds.
const PROBES: (usize, f64) = (32, 3.0);
/// How many of those are kept, how many each gait meets, and what is left of its fitness after each fall.
const KEPT: usize = 12;
const HARD_STARTS: usize = 2;
const AFTER_A_FALL: f64 = 0.7;
/// The latest mean's share in the gait that is tested.
const AVERAGING: f64 = 0.08;

pub struct ReflexSearch {
    environment: Arc<Environment>,
    /// What the genes are added to.
    origin: Walker,
    cma: MatrixCma,
    /// Of the latest means, which wander since episodes are lucky or not.
    average: Vec<f64>,
    random: Pcg64Mcg,
    generation: usize,
    failed_tests: usize,
    /// From 0 to 1.
    hardship: f64,
    /// The latest from which the mean gait fell.
    hard_starts: VecDeque<Arc<Conditions>>,
    population: Vec<Trial>,
    simulated_seconds: f64,
}

impl ReflexSearch {
    pub fn new(environment: Arc<Environment>, tuned: Option<Walker>, seed: u64) -> Result<Self> {
        let is_planar = environment.plant.legs()?.lateral.is_none();
        let genes = if is_planar { PLANAR_GAINS } else { { Walker::GUESS }.gains().len() };
        Ok(Self {
            environment,
            origin: tuned.unwrap_or(Walker::GUESS),
            cma: MatrixCma::new(vec![0.0; genes], FIRST_STEPS[usize::from(tuned.is_some())]),
            average: vec![0.0; genes],
            random: random_stream(seed, 0),
            generation: 0,
            failed_tests: 0,
            hardship: 0.0,
            hard_starts: VecDeque::new(),
            population: Vec::new(),
            simulated_seconds: 0.0,
        })
    }

    fn controller(&self, genes: &[f64]) -> Controller {
        let (mut walker, mut spreads) = (self.origin, Walker::SPREAD);
        for ((gain, spread), gene) in walker.gains().into_iter().zip(spreads.gains()).zip(genes) {
            *gain += *spread * *gene as f32;
        }
        Controller::Walker(walker)
    }

    fn run(&mut self, trials: &[Trial], seconds: f64) -> Vec<Outcome> {
        let outcomes = self.environment.run(trials, seconds);
        self.simulated_seconds += outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>();
        outcomes
    }

    fn conditions(&mut self, seconds: f64, hardship: f64) -> Arc<Conditions> {
        Arc::new(rough_conditions(
            &self.environment,
            seconds,
            hardship,
            self.environment.arena().start,
            0,
            &mut self.random,
        ))
    }

    fn probe(&mut self) {
        let starts: Vec<_> = (0..PROBES.0).map(|_| self.conditions(PROBES.1, 0.0)).collect();
        let mean = Arc::new(self.controller(&self.cma.mean));
        let trial = |start: &Arc<Conditions>| Trial { controller: mean.clone(), conditions: start.clone() };
        let outcomes = self.run(&Vec::from_iter(starts.iter().map(trial)), PROBES.1);
        self.hard_starts.extend(starts.into_iter().zip(outcomes).filter(|(_, it)| it.fell).map(|(start, _)| start));
        self.hard_starts.drain(..self.hard_starts.len().saturating_sub(KEPT));
    }
}

impl Learner for ReflexSearch {
    fn round(&mut self, log: &mut Log) -> bool {
        let seconds = self.environment.scenario.seconds();
        let genes = self.cma.sample(POPULATION, &mut self.random);
        let gaits: Vec<_> = genes.iter().map(|genes| Arc::new(self.controller(genes))).collect();
        // All meet the same start and shoves, so that their ranks show small differences in effort.
        let meeting = |start: &Arc<Conditions>| {
            Vec::from_iter(gaits.iter().map(|gait| Trial { controller: gait.clone(), conditions: start.clone() }))
        };
        let population = meeting(&self.conditions(seconds, self.hardship));
        let outcomes = self.run(&population, seconds);
        let mut fitnesses: Vec<_> = outcomes.iter().map(|outcome| outcome.fitness).collect();
        self.probe();
        for start in self.hard_starts.clone().into_iter().sample(&mut self.random, HARD_STARTS) {
            let fallen = fitnesses.iter_mut().zip(self.run(&meeting(&start), PROBES.1)).filter(|(_, it)| it.fell);
            fallen.for_each(|(fitness, _)| *fitness *= AFTER_A_FALL);
        }
        self.population = population;
        self.cma.update(&rank_weights(&fitnesses));
        self.cma.keep_spread_within(SPREAD_RANGE);
        log.note("fitness", mean(fitnesses));
        log.note("step_size", self.cma.spread());
        self.average
            .iter_mut()
            .zip(&self.cma.mean)
            .for_each(|(average, mean)| *average += AVERAGING * (mean - *average));

        let falling = outcomes.iter().filter(|outcome| outcome.fell).count() as f64 / outcomes.len() as f64;
        self.hardship = (self.hardship + 0.05 * (FALLING_SHARE / 2.0 - falling)).clamp(0.0, MOST_HARDSHIP);
        self.generation += 1;
        self.generation.is_multiple_of(GENERATIONS_PER_TEST)
    }

    fn best_guess(&self) -> (Arc<Environment>, Controller) {
        (self.environment.clone(), self.controller(&self.average))
    }

    fn note_test(&mut self, challenger: &Champion, champion: &Champion) {
        self.failed_tests = if challenger.merit > champion.merit { 0 } else { self.failed_tests + 1 };
        if let (PATIENCE.., Controller::Walker(walker)) = (self.failed_tests, &champion.controller) {
            (self.origin, self.failed_tests) = (*walker, 0);
            self.average.fill(0.0);
            self.cma = MatrixCma::new(vec![0.0; self.cma.mean.len()], 2.0 * FIRST_STEPS[1]);
        }
    }

    fn population(&self) -> &[Trial] {
        &self.population
    }

    fn simulated_seconds(&self) -> f64 {
        self.simulated_seconds
    }
}
