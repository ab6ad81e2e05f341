//! One run of learning, a round at a time. It always has a champion, so it can stop after any round.

use std::path::Path;
use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::brain::{FORMAT, Record};
use sinew_control::{Brain, Controller, Setting, Terms, random_stream};
use sinew_model::human::Legs;
use sinew_model::{BodySource, Result, file, refuse, require};
use sinew_physics::InstructionSet;

use crate::champion::{Champion, test};
use crate::evolution::{Physique, Search, Tuning, template, transfer};
use crate::layout::Layout;
use crate::learner::{Build, Learner};
use crate::neural::{Checkpoint, Schooling};
use crate::{Attempt, Lesson, Method, Origin};

pub struct Training {
    method: Method,
    seed: u64,
    random: Pcg64Mcg,
    learner: Box<dyn Learner>,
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
        let body = &lesson.body;
        lesson.terms.check(lesson.task, body)?;
        if lesson.is_reflex_walk() {
            Legs::of(body)?;
        }
        let setting = lesson.setting(instructions);
        require!(
            setting.recruits.iter().any(|muscles| !muscles.is_empty()),
            "no muscle can turn a joint, so there is nothing to learn; add one that passes to one side of a joint"
        );
        require!(
            !body.shapes.is_empty(),
            "has no contact shapes, so it falls through the ground; add contact spheres and a HuntCrossleyForce"
        );
        let resumed = if let Origin::Resumed(brain, _) = origin { Some(brain) } else { None };
        // A resumed run must not draw the numbers of the run before it.
        let mut random = random_stream(seed, resumed.map_or(0, |brain| brain.training.simulated_seconds as u64));

        let build = Build { source: Arc::new(lesson.source.clone()), setting };
        let inherited = inheritance(origin, &lesson, &build.setting)?;
        let earlier_seconds = match origin {
            Origin::Resumed(brain, _) => brain.training.simulated_seconds,
            Origin::Borrowed(brain, _) if inherited.is_some() => brain.training.simulated_seconds,
            _ => 0.0,
        };
        let rehearsal = build.for_practice(lesson.method != Method::Cma);
        let learner: Box<dyn Learner> = match lesson.method {
            _ if lesson.is_reflex_walk() && inherited.as_ref().is_none_or(|it| it.walker().is_some()) => {
                Box::new(Tuning::new(rehearsal, inherited.as_ref().and_then(Controller::walker), random.random()))
            }
            Method::Cma => {
                Box::new(search(&lesson, rehearsal, inherited.as_ref(), resumed.is_some(), random.random())?)
            }
            _ => Box::new(Schooling::new(&lesson, rehearsal, inherited.clone(), origin, random.random())?),
        };
        // A method that trains networks is never credited with the gait that it starts from.
        let own = inherited.filter(|controller| lesson.method == Method::Cma || controller.network().is_some());
        let first = resumed.map(|brain| brain.controller.clone()).or(own).unwrap_or_else(|| learner.best_guess().1);
        let champion = test(build, first, random.random(), 0.0);
        Ok(Self {
            method: lesson.method,
            seed,
            random,
            learner,
            least_score: resumed.map_or(f64::MIN, |_| champion.score),
            test_seconds: champion.simulated_seconds,
            champion,
            earlier_seconds,
        })
    }

    /// Some milliseconds of learning, and now and then a test.
    pub fn round(&mut self) -> Option<Test> {
        self.learner.round().then(|| self.challenge())?
    }

    /// Tests the best guess against the champion, unless learning has diverged.
    pub fn challenge(&mut self) -> Option<Test> {
        let (build, controller) = (!self.has_diverged()).then(|| self.learner.best_guess())?;
        let challenger = test(build.for_test(), controller, self.random.random(), self.champion.merit);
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

    pub fn herd(&self) -> &[Attempt] {
        self.learner.herd()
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
        let (Champion { setting, controller, source, score, .. }, method) = (&self.champion, self.method.name().into());
        let simulated_seconds = self.earlier_seconds + self.simulated_seconds();
        Brain {
            format: FORMAT,
            task: setting.task,
            terms: Terms::clone(&setting.terms),
            training: Record { method, seed: self.seed, simulated_seconds, score: *score },
            controller: controller.clone(),
            arena: setting.arena.clone(),
            body: BodySource::clone(source),
        }
    }
}

/// What the origin's controller becomes on this body, if anything of it matches.
pub(crate) fn inheritance(origin: &Origin, lesson: &Lesson, setting: &Setting) -> Result<Option<Controller>> {
    let (controller, old_body) = match origin {
        Origin::Nothing | Origin::Search => return Ok(None),
        Origin::Borrowed(brain, old_body) => (&brain.controller, old_body),
        Origin::Resumed(brain, _) => (&brain.controller, setting.body()),
    };
    let blank = template(setting, &Layout::new(setting));
    match controller {
        Controller::Walker(_) => require!(lesson.is_reflex_walk(), "walking reflexes can only start a walk by CMA-ES"),
        Controller::Rhythm(_) if lesson.is_reflex_walk() => return Ok(None),
        Controller::Rhythm(rhythm) => {
            return Ok(transfer(rhythm, old_body, &blank, setting.body()).map(Controller::Rhythm));
        }
        Controller::Network(rhythm, _) => {
            let is_wired_alike =
                blank.reflexes.iter().map(|it| it.coordinate).eq(rhythm.reflexes.iter().map(|it| it.coordinate));
            require!(
                is_wired_alike
                    && blank.limbs.len() == rhythm.limbs.len()
                    && controller.check(setting.body(), &setting.terms).is_ok(),
                "has other joints, muscles or senses than the network that it is to start from; start from a CMA-ES brain, or from none"
            );
        }
    }
    Ok(Some(controller.clone()))
}

fn search(
    lesson: &Lesson,
    build: Build,
    inherited: Option<&Controller>,
    is_resumed: bool,
    seed: u64,
) -> Result<Search> {
    let physique = match &lesson.source {
        _ if !lesson.tunes_muscles => None,
        BodySource::Creature(creature) => Some(Physique::new(creature.clone())),
        _ => refuse!("is not a creature, and only a creature's muscles can be tuned"),
    };
    let mut search = Search::new(build, physique, seed);
    match inherited {
        Some(Controller::Network(rhythm, network)) => search.refine_under(rhythm, network),
        Some(Controller::Rhythm(rhythm)) if is_resumed => search.refine(rhythm),
        Some(Controller::Rhythm(rhythm)) => search.adopt(rhythm),
        Some(Controller::Walker(_)) | None => {}
    }
    Ok(search)
}
