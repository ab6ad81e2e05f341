//! One run of learning, a round at a time. It always has a champion, so it can stop after any round.

use std::collections::BTreeMap;
use std::path::Path;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::{Controller, Plant};
use sinew_env::{Brain, Record, Scenario, Trial};
use sinew_model::{Result, file, random_stream, refuse, require};
use sinew_physics::{InstructionSet, default_steps_per_tick};

use crate::champion::{Champion, test};
use crate::evolution::{GaitSearch, template, transfer};
use crate::layout::Layout;
use crate::learner::Learner;
use crate::log::Log;
use crate::neural::{Checkpoint, Reinforcement};
use crate::{Lesson, Method, Origin, human};

pub struct Training {
    method: Method,
    seed: u64,
    random: Pcg64Mcg,
    learner: Box<dyn Learner>,
    log: Log,
    champion: Champion,
    least_score: f64,
    earlier_seconds: f64,
    test_seconds: f64,
}

/// How a best guess did against the champion.
pub struct Test {
    pub score: f64,
    pub has_won: bool,
}

impl Training {
    pub fn new(lesson: Lesson, origin: &Origin, seed: u64, instructions: InstructionSet) -> Result<Self> {
        let environment = lesson.scenario.compile(instructions)?;
        require!(
            environment.plant.joints().next().is_some(),
            "no muscle can turn a joint, so there is nothing to learn; add one that passes to one side of a joint"
        );
        environment.scenario.require_contact()?;
        let resumed = if let Origin::Resumed(brain, _) = origin { Some(brain) } else { None };
        // A resumed run must not draw the numbers of the run before it.
        let mut random = random_stream(seed, resumed.map_or(0, |brain| brain.training.simulated_seconds as u64));

        // Props cost ten times what a body does, so in practice shoves stand in for them.
        let practice =
            environment.with_props(false).with_steps(human::practice_steps(&environment.plant, lesson.method));
        let (mut inherited, learners_seed) = (inheritance(origin, &environment.plant)?, random.random());
        let learner: Box<dyn Learner> = match human::reflex_search(&lesson, &practice, &mut inherited, learners_seed)? {
            Some(search) => Box::new(search),
            None if lesson.method == Method::Cma => {
                Box::new(GaitSearch::new(&lesson, practice, inherited.as_ref(), resumed.is_some(), learners_seed)?)
            }
            None => Box::new(Reinforcement::new(&lesson, practice, inherited.clone(), origin, learners_seed)?),
        };
        let earlier_seconds = match origin {
            Origin::Resumed(brain, _) => brain.training.simulated_seconds,
            Origin::Borrowed(brain) if inherited.is_some() => brain.training.simulated_seconds,
            _ => 0.0,
        };
        // A method that trains networks is never credited with the gait that it starts from.
        let own = inherited.filter(|controller| lesson.method == Method::Cma || controller.network().is_some());
        let first = resumed.map(|brain| brain.controller.clone()).or(own).unwrap_or_else(|| learner.best_guess().1);
        let champion = test(environment, first, random.random(), 0.0);
        Ok(Self {
            method: lesson.method,
            seed,
            random,
            learner,
            log: Log::default(),
            least_score: resumed.map_or(f64::MIN, |_| champion.score),
            test_seconds: champion.simulated_seconds,
            champion,
            earlier_seconds,
        })
    }

    /// Some milliseconds of learning, and now and then a test.
    pub fn round(&mut self) -> Option<Test> {
        self.learner.round(&mut self.log).then(|| self.challenge())?
    }

    /// Tests the best guess against the champion, unless learning has diverged.
    pub fn challenge(&mut self) -> Option<Test> {
        let (practice, controller) = (!self.has_diverged()).then(|| self.learner.best_guess())?;
        let real = practice.with_props(true).with_steps(default_steps_per_tick(practice.body()));
        let challenger = test(real, controller, self.random.random(), self.champion.merit);
        self.test_seconds += challenger.simulated_seconds;
        self.learner.note_test(&challenger, &self.champion);
        let (score, has_won) =
            (challenger.score, challenger.merit > self.champion.merit && challenger.score >= self.least_score);
        if has_won {
            self.champion = challenger;
        }
        Some(Test { score, has_won })
    }

    pub fn champion(&self) -> &Champion {
        &self.champion
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// The mean of each of the method's [metrics](Method::metrics) since this was last asked, once there is one.
    pub fn metrics(&mut self) -> BTreeMap<&'static str, f64> {
        self.log.means()
    }

    pub fn population(&self) -> &[Trial] {
        self.learner.population()
    }

    pub fn has_diverged(&self) -> bool {
        self.learner.has_diverged()
    }

    /// Steps of Adam that a critic has taken, over all runs if it was resumed.
    pub fn updates(&self) -> usize {
        self.learner.updates()
    }

    /// Saves the champion's brain, and beside it a [`Checkpoint`] if the method has one.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.brain().save(path)?;
        // A pipe or a device has nothing beside it.
        let Some(bytes) = self.learner.checkpoint().filter(|_| path.is_file()) else { return Ok(()) };
        file::save(&Checkpoint::path(path), |out| out.write_all(&bytes))
    }

    /// In this run alone.
    pub fn simulated_seconds(&self) -> f64 {
        self.learner.simulated_seconds() + self.test_seconds
    }

    pub fn brain(&self) -> Brain {
        let (Champion { environment, controller, score, .. }, method) = (&self.champion, self.method.name().into());
        let simulated_seconds = self.earlier_seconds + self.simulated_seconds();
        Brain {
            scenario: Scenario::clone(&environment.scenario),
            controller: controller.clone(),
            training: Record { method, seed: self.seed, simulated_seconds, score: *score },
        }
    }
}

/// What the origin's controller becomes on this body, if anything of it matches.
pub(crate) fn inheritance(origin: &Origin, plant: &Plant) -> Result<Option<Controller>> {
    let (Origin::Borrowed(brain) | Origin::Resumed(brain, _)) = origin else { return Ok(None) };
    let blank = template(plant, &Layout::new(plant));
    match &brain.controller {
        Controller::Rhythm(rhythm) => {
            Ok(transfer(rhythm, &brain.scenario.body, &blank, plant.body()).map(Controller::Rhythm))
        }
        Controller::Network(rhythm, _) => {
            let is_wired_alike = blank
                .reflexes
                .iter()
                .map(|reflex| reflex.coordinate)
                .eq(rhythm.reflexes.iter().map(|reflex| reflex.coordinate));
            require!(
                is_wired_alike && blank.limbs.len() == rhythm.limbs.len() && brain.controller.check(plant).is_ok(),
                "has other joints, muscles or senses than the network that it is to start from; start from a CMA-ES brain, or from none"
            );
            Ok(Some(brain.controller.clone()))
        }
        Controller::Walker(_) => Ok(Some(brain.controller.clone())),
        Controller::Perceptron(_) => refuse!(
            "none of Sinew's methods can start from a controller that was trained by {:?}",
            brain.training.method
        ),
    }
}
