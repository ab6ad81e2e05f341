//! One run of learning, a round at a time. It always has a champion, so it can stop after any round.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::brain::{Controller, FORMAT, Record};
use sinew_control::{Brain, Setting, Task, random_stream};
use sinew_model::{Arena, Body, BodySource, Result, refuse, require};
use sinew_physics::{InstructionSet, default_steps_per_tick};

use crate::attempt::Attempt;
use crate::champion::{Champion, test};
use crate::physique::{Build, Physique};
use crate::search::Search;
use crate::transfer::transfer;

/// What is to be learned.
#[derive(Clone)]
pub struct Lesson {
    pub source: BodySource,
    /// What `source` builds.
    pub body: Arc<Body>,
    pub task: Task,
    pub arena: Arena,
    /// Also search over the places and strengths of a creature's muscles.
    pub tunes_muscles: bool,
}

pub enum Origin {
    Nothing,
    /// A brain and its body. It competes with fresh gaits, as far as the two bodies match.
    Borrowed(Brain, Arc<Body>),
    /// A brain for this very lesson. No champion will score less.
    Resumed(Brain),
}

pub struct Training {
    seed: u64,
    random: Pcg64Mcg,
    search: Search,
    champion: Champion,
    least_score: f64,
    earlier_seconds: f64,
    test_seconds: f64,
}

impl Training {
    pub fn new(lesson: Lesson, origin: &Origin, seed: u64, instructions: InstructionSet) -> Result<Self> {
        let body = &lesson.body;
        let setting =
            Setting::new(body.clone(), lesson.task, lesson.arena.clone(), default_steps_per_tick(body), instructions);
        require!(
            setting.recruits.iter().any(|muscles| !muscles.is_empty()),
            "no muscle can turn a joint, so there is nothing to learn; add one that passes to one side of a joint"
        );
        require!(
            !body.shapes.is_empty(),
            "has no contact shapes, so it falls through the ground; add contact spheres and a HuntCrossleyForce"
        );

        let earlier_seconds = if let Origin::Resumed(brain) = origin { brain.training.simulated_seconds } else { 0.0 };
        // A resumed run must not draw the numbers of the run before it.
        let mut random = random_stream(seed, earlier_seconds as u64);
        let physique = match &lesson.source {
            _ if !lesson.tunes_muscles => None,
            BodySource::Creature(creature) => Some(Physique::new(creature.clone())),
            BodySource::OpenSim(_) => refuse!("is an OpenSim model, and only a creature's muscles can be tuned"),
        };
        let build = Build { source: Arc::new(lesson.source.clone()), setting };
        // Props cost ten times what a body does. In the search, shoves stand in for them; every test has the real ones.
        let mut search = Search::new(build.with_props(false), physique, random.random());
        let inherited = match origin {
            Origin::Nothing => None,
            Origin::Borrowed(brain, old_body) => transfer(brain.rhythm(), old_body, search.template(), body),
            Origin::Resumed(brain) => transfer(brain.rhythm(), body, search.template(), body),
        };
        match &inherited {
            Some(rhythm) if matches!(origin, Origin::Resumed(_)) => search.refine(rhythm),
            Some(rhythm) => search.adopt(rhythm),
            None => {}
        }

        let first = if let Origin::Resumed(brain) = origin {
            brain.rhythm()
        } else {
            inherited.as_ref().unwrap_or(search.template())
        };
        let champion = test(build, first.clone(), random.random(), 0.0);
        let least_score = if matches!(origin, Origin::Resumed(_)) { champion.score } else { f64::MIN };
        Ok(Self {
            seed,
            random,
            search,
            test_seconds: champion.simulated_seconds,
            champion,
            least_score,
            earlier_seconds,
        })
    }

    /// One generation, which takes some milliseconds. Returns whether it crowned a new champion.
    pub fn round(&mut self) -> bool {
        self.search.round() && self.challenge()
    }

    /// Tests the search's best guess against the champion. Returns whether it won.
    pub fn challenge(&mut self) -> bool {
        let build = self.search.build.with_props(true);
        let challenger = test(build, self.search.best_guess(), self.random.random(), self.champion.merit);
        self.test_seconds += challenger.simulated_seconds;
        self.search.practice.note_test(&challenger.outcomes);
        self.search.note_test(challenger.falls > 0, challenger.merit > self.champion.merit, &self.champion.rhythm);
        let has_won = challenger.merit > self.champion.merit && challenger.score >= self.least_score;
        if has_won {
            self.champion = challenger;
        }
        has_won
    }

    pub fn champion(&self) -> &Champion {
        &self.champion
    }

    /// The gaits that the last round tried.
    pub fn herd(&self) -> &[Attempt] {
        &self.search.herd
    }

    /// In this run alone.
    pub fn simulated_seconds(&self) -> f64 {
        self.search.simulated_seconds + self.test_seconds
    }

    pub fn brain(&self) -> Brain {
        let simulated_seconds = self.earlier_seconds + self.simulated_seconds();
        Brain {
            format: FORMAT,
            task: self.champion.setting.task,
            training: Record { method: "cma".into(), seed: self.seed, simulated_seconds, score: self.champion.score },
            controller: Controller::Rhythm(self.champion.rhythm.clone()),
            arena: self.champion.setting.arena.clone(),
            body: BodySource::clone(&self.champion.source),
        }
    }
}
