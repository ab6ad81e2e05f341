//! The way to a trained network: find a gait, copy it, and then improve the copy by reinforcement learning.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::controller::network::Drive;
use sinew_control::{Controller, Layer, Network, Rhythm};
use sinew_env::{Environment, Trial};
use sinew_model::{Result, random_stream, require};

use super::agent::{Agent, Start};
use super::dagger::Dagger;
use super::distillation::{Distillation, widened};
use super::initialise::{Initial, initialise};
use super::training_env::TrainingEnv;
use super::{Checkpoint, Settings, ddpg, ppo, sac};
use crate::learner::Learner;
use crate::log::Log;
use crate::practice::paired_trials;
use crate::{Champion, Lesson, Method, Origin, Training};

/// What CMA-ES gets to find a gait in, in the body's units of time. A task with a goal gets twice that.
const SEARCH_SPAN: f64 = 170_000.0;
const SHOWN_TRIALS: usize = 8;

enum Activity {
    Searching(Box<Training>),
    Dagger(Box<Dagger>),
    Learning(Box<dyn Agent>, Box<TrainingEnv>),
    Distillation(Box<Distillation>, Box<TrainingEnv>),
}

pub(crate) struct Reinforcement {
    method: Method,
    settings: Settings,
    environment: Arc<Environment>,
    random: Pcg64Mcg,
    /// As they were when this activity began.
    rhythm: Rhythm,
    network: Network,
    /// `None` once it has diverged.
    activity: Option<Activity>,
    rounds: usize,
    population: Vec<Trial>,
    /// In the activities before this one.
    earlier_seconds: f64,
}

pub(super) fn agent(method: Method, settings: &Settings, start: &Start, random: &mut Pcg64Mcg) -> Box<dyn Agent> {
    match method {
        Method::Ddpg => Box::new(ddpg::Ddpg::new(settings.ddpg.clone(), start, random)),
        Method::Sac => Box::new(sac::Sac::new(settings.sac.clone(), start, random)),
        Method::Ppo => Box::new(ppo::Ppo::new(settings.ppo.clone(), start, random)),
        Method::Cma => unreachable!("CMA-ES trains no network"),
    }
}

impl Reinforcement {
    pub fn new(
        lesson: &Lesson,
        environment: Arc<Environment>,
        inherited: Option<Controller>,
        origin: &Origin,
        seed: u64,
    ) -> Result<Self> {
        require!(!lesson.tunes_muscles, "only CMA-ES can tune muscles; do that first, and start from its brain");
        let (method, mut settings, mut random) = (lesson.method, lesson.settings.clone(), random_stream(seed, 0));
        settings.ppo.on_off &= method == Method::Ppo;
        let Initial { rhythm, mut network, simulated_seconds } = match &inherited {
            Some(Controller::Network(rhythm, network)) => {
                Initial { rhythm: rhythm.clone(), network: network.clone(), simulated_seconds: 0.0 }
            }
            gait => initialise(
                &environment,
                &settings,
                settings.ppo.on_off,
                gait.as_ref().and_then(Controller::rhythm),
                &mut random,
            ),
        };
        // A student goes on, although it has yet to beat its teacher.
        if matches!(origin, Origin::Resumed(_, Some(checkpoint)) if checkpoint.is_of_student_of(&network)) {
            network = widened(&network, settings.sac.distil_width, &mut random);
        }
        Controller::Network(rhythm.clone(), network.clone()).check(&environment.plant)?;
        require!(network.layers.len() > 1, "the network that it is to start from has no hidden layer");
        if network.drive == Drive::Switches && method != Method::Ppo {
            network.drive = Drive::Muscles;
        }
        settings.ppo.on_off = network.drive == Drive::Switches;

        let (instructions, population, earlier_seconds) = (environment.instructions, Vec::new(), simulated_seconds);
        let mut learner = Self {
            method,
            settings,
            environment,
            random,
            rhythm,
            network,
            activity: None,
            rounds: 0,
            population,
            earlier_seconds,
        };
        match (inherited, origin) {
            (Some(Controller::Rhythm(gait)), _) => learner.copy(&gait),
            (Some(_), _) => learner.learn(true),
            (None, Origin::Search) => {
                let search = Training::new(
                    Lesson { method: Method::Cma, ..lesson.clone() },
                    &Origin::Nothing,
                    seed,
                    instructions,
                );
                learner.activity = Some(Activity::Searching(Box::new(search?)));
            }
            (None, _) => learner.learn(false),
        }
        if let (Origin::Resumed(_, Some(checkpoint)), Some(Activity::Learning(agent, _))) =
            (origin, &mut learner.activity)
        {
            checkpoint.restore(agent.nets_mut())?;
        }
        Ok(learner)
    }

    fn enter(&mut self, activity: Option<Activity>) {
        (self.earlier_seconds, self.activity, self.rounds) = (self.simulated_seconds(), activity, 0);
    }

    fn copy(&mut self, gait: &Rhythm) {
        let Self { environment, rhythm, network, settings, random, .. } = self;
        let dagger = Dagger::new(environment, gait, rhythm, network, settings, random);
        self.enter(Some(Activity::Dagger(Box::new(dagger))));
    }

    fn learn(&mut self, is_trained: bool) {
        let (agent, env) = self.new_agent(is_trained);
        self.enter(Some(Activity::Learning(agent, env)));
    }

    fn new_agent(&mut self, is_trained: bool) -> (Box<dyn Agent>, Box<TrainingEnv>) {
        let Self { method, environment, rhythm, network, settings, random, .. } = self;
        let mut env =
            TrainingEnv::new(environment, rhythm, network, settings, settings.worlds(*method), random.random());
        if is_trained {
            env.stagger();
        }
        let start = Start {
            shape: env.shape(),
            layers: &network.layers,
            activation: network.activation,
            is_trained,
            terms: env.term_names(),
        };
        (agent(*method, settings, &start, random), Box::new(env))
    }

    /// Goes on to distilling when that is due, and back to learning when it is done.
    fn move_on(&mut self) {
        let (settings, seconds) = (self.settings.sac.clone(), self.simulated_seconds());
        let may_distil =
            self.method == Method::Sac && self.environment.plant.guidance.has_field && !self.network.sees_field;
        let is_due = |activity: &mut Activity| match activity {
            Activity::Learning(agent, _) => {
                may_distil
                    && (1..=agent.nets().critics[0].steps()).contains(&settings.distils_after)
                    // A run that was resumed has first to fill its replay buffer.
                    && self.rounds * settings.updates >= settings.distils_after.min(1000)
                    && agent.replay_buffer().is_some_and(|buffer| buffer.is_ready(1))
            }
            Activity::Distillation(..) => self.rounds >= settings.distil_updates,
            _ => false,
        };
        let activity = match self.activity.take_if(is_due) {
            Some(Activity::Learning(teacher, _)) => {
                self.network = widened(&self.network, settings.distil_width, &mut self.random);
                let (student, env) = self.new_agent(true);
                Activity::Distillation(Box::new(Distillation::new(teacher, student, &settings)), env)
            }
            Some(Activity::Distillation(distillation, env)) => Activity::Learning(distillation.finish(), env),
            _ => return,
        };
        (self.earlier_seconds, self.activity, self.rounds) = (seconds, Some(activity), 0);
    }

    fn policy(&self) -> Vec<Layer> {
        match &self.activity {
            Some(Activity::Dagger(dagger)) => dagger.policy(),
            Some(Activity::Learning(agent, _)) => agent.policy(),
            Some(Activity::Distillation(distillation, _)) => distillation.student.policy(),
            Some(Activity::Searching(_)) | None => self.network.layers.clone(),
        }
    }
}

impl Learner for Reinforcement {
    fn round(&mut self, log: &mut Log) -> bool {
        self.move_on();
        let environment = self.environment.clone();
        let patience = if environment.task().has_goal(environment.arena()) { 2 } else { 1 };
        self.rounds += 1;
        match &mut self.activity {
            Some(Activity::Searching(search)) => {
                search.round();
                if search.simulated_seconds() > SEARCH_SPAN * patience as f64 * environment.plant.scale.time {
                    search.challenge();
                    let gait = search.champion().controller.rhythm().unwrap_or(&self.rhythm).clone();
                    let initial = initialise(
                        &environment,
                        &self.settings,
                        self.settings.ppo.on_off,
                        Some(&gait),
                        &mut self.random,
                    );
                    (self.rhythm, self.network) = (initial.rhythm, initial.network);
                    self.earlier_seconds += initial.simulated_seconds;
                    self.copy(&gait);
                }
                false
            }
            Some(Activity::Dagger(dagger)) => {
                let (is_finished, is_due) = (dagger.round(&mut self.random, log), dagger.is_worth_a_test());
                if is_finished {
                    self.network.layers = dagger.policy();
                    self.learn(true);
                }
                is_due
            }
            Some(Activity::Learning(agent, env)) => {
                agent.round(&mut **env, &mut self.random, log);
                if !agent.nets().is_sound() {
                    self.enter(None);
                }
                self.rounds.is_multiple_of(patience * self.method.rounds_between_tests())
            }
            Some(Activity::Distillation(distillation, _)) => {
                distillation.round(&mut self.random) == self.settings.sac.distil_updates
            }
            None => false,
        }
    }

    fn best_guess(&self) -> (Arc<Environment>, Controller) {
        let network = Network { layers: self.policy(), ..self.network.clone() };
        (self.environment.clone(), Controller::Network(self.rhythm.clone(), network))
    }

    fn note_test(&mut self, challenger: &Champion, _: &Champion) {
        if let Some(Activity::Learning(_, env)) = &mut self.activity {
            env.note_test(&challenger.evaluation.outcomes);
        }
        let (environment, controller) = (&self.environment, Arc::new(challenger.controller.clone()));
        self.population = paired_trials(
            environment,
            vec![controller; SHOWN_TRIALS],
            environment.scenario.seconds(),
            1.0,
            environment.arena().start,
            &mut self.random,
        );
    }

    fn population(&self) -> &[Trial] {
        if let Some(Activity::Searching(search)) = &self.activity { search.population() } else { &self.population }
    }

    fn simulated_seconds(&self) -> f64 {
        self.earlier_seconds
            + self.activity.as_ref().map_or(0.0, |activity| match activity {
                Activity::Searching(search) => search.simulated_seconds(),
                Activity::Dagger(dagger) => dagger.simulated_seconds(),
                Activity::Learning(_, env) | Activity::Distillation(_, env) => env.simulated_seconds,
            })
    }

    fn checkpoint(&self) -> Option<Vec<u8>> {
        let Some(Activity::Learning(agent, _)) = &self.activity else { return None };
        Some(Checkpoint::bytes(self.method, &self.settings, &self.network, agent.nets()))
    }

    fn updates(&self) -> usize {
        if let Some(Activity::Learning(agent, _)) = &self.activity { agent.nets().critics[0].steps() } else { 0 }
    }

    fn has_diverged(&self) -> bool {
        self.activity.is_none()
    }
}
