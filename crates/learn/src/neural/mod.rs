//! The methods that train networks, and the way to them: find a gait, copy it, and then improve the copy.

mod agent;
mod batch;
mod bodies;
mod checkpoint;
mod copying;
mod ddpg;
mod distilling;
mod memory;
mod net;
mod ppo;
mod reward;
mod sac;
mod segments;
mod settings;
#[cfg(test)]
mod tests;
mod trainee;
mod wiring;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::network::{Drive, Layer};
use sinew_control::{Controller, Network, Rhythm, Task, random_stream};
use sinew_model::{Result, require};

use crate::attempt::attempts;
use crate::learner::{Build, Learner};
use crate::{Attempt, Champion, Lesson, Method, Origin, Training};
use agent::{Agent, Start};
use batch::Batch;
use bodies::Bodies;
pub use checkpoint::Checkpoint;
use copying::Copying;
use distilling::{Distilling, widened};
pub use net::{Net, Rows, rows, values};
pub use settings::{Knob, Settings, Value};
pub use trainee::{Trainee, descend};
use wiring::{Wired, wire};

/// What CMA-ES gets to find a gait in, in the body's units of time. A course gets twice that.
const SEARCH_SPAN: f64 = 170_000.0;
/// Rounds between two tests, for PPO and for the others, whose rounds are far shorter. A course has them rarer.
const TEST_INTERVALS: [usize; 2] = [16, 400];
const HERD: usize = 8;

enum Stage {
    Searching(Box<Training>),
    Copying(Box<Copying>),
    Learning(Box<dyn Agent>, Box<Bodies>),
    Distilling(Box<Distilling>, Box<Bodies>),
}

pub(crate) struct Schooling {
    method: Method,
    settings: Settings,
    build: Build,
    random: Pcg64Mcg,
    /// As they were when this stage began.
    rhythm: Rhythm,
    network: Network,
    /// `None` once it has diverged.
    stage: Option<Stage>,
    rounds: usize,
    herd: Vec<Attempt>,
    /// In the stages before this one.
    earlier_seconds: f64,
}

fn agent(method: Method, settings: &Settings, start: &Start, random: &mut Pcg64Mcg) -> Box<dyn Agent> {
    match method {
        Method::Ddpg => Box::new(ddpg::Ddpg::new(settings.ddpg.clone(), start, random)),
        Method::Sac => Box::new(sac::Sac::new(settings.sac.clone(), start, random)),
        Method::Ppo | Method::Cma => Box::new(ppo::Ppo::new(settings.ppo.clone(), start, random)),
    }
}

impl Schooling {
    pub fn new(
        lesson: &Lesson,
        build: Build,
        inherited: Option<Controller>,
        origin: &Origin,
        seed: u64,
    ) -> Result<Self> {
        require!(!lesson.tunes_muscles, "only CMA-ES can tune muscles; do that first, and start from its brain");
        let (method, mut settings, mut random) = (lesson.method, lesson.settings.clone(), random_stream(seed, 0));
        settings.ppo.on_off &= method == Method::Ppo;
        let Wired { rhythm, mut network, simulated_seconds } = match &inherited {
            Some(Controller::Network(rhythm, network)) => {
                Wired { rhythm: rhythm.clone(), network: network.clone(), simulated_seconds: 0.0 }
            }
            gait => wire(
                &build.setting,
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
        network.check(&rhythm, build.setting.body(), &lesson.terms)?;
        require!(network.layers.len() > 1, "the network that it is to start from has no hidden layer");
        if network.drive == Drive::Switches && method != Method::Ppo {
            network.drive = Drive::Muscles;
        }
        settings.ppo.on_off = network.drive == Drive::Switches;

        let (instructions, herd, earlier_seconds) = (build.setting.instructions, Vec::new(), simulated_seconds);
        let mut schooling =
            Self { method, settings, build, random, rhythm, network, stage: None, rounds: 0, herd, earlier_seconds };
        match (inherited, origin) {
            (Some(Controller::Rhythm(gait)), _) => schooling.copy(&gait),
            (Some(_), _) => schooling.learn(true),
            (None, Origin::Search) => {
                let search = Training::new(
                    Lesson { method: Method::Cma, ..lesson.clone() },
                    &Origin::Nothing,
                    seed,
                    instructions,
                );
                schooling.stage = Some(Stage::Searching(Box::new(search?)));
            }
            (None, _) => schooling.learn(false),
        }
        if let (Origin::Resumed(_, Some(checkpoint)), Some(Stage::Learning(agent, _))) = (origin, &mut schooling.stage)
        {
            checkpoint.restore(agent.pupil_mut())?;
        }
        Ok(schooling)
    }

    fn enter(&mut self, stage: Option<Stage>) {
        (self.earlier_seconds, self.stage, self.rounds) = (self.simulated_seconds(), stage, 0);
    }

    fn copy(&mut self, gait: &Rhythm) {
        let Self { build, rhythm, network, settings, random, .. } = self;
        let copying = Copying::new(&build.setting, gait, rhythm, network, settings, random);
        self.enter(Some(Stage::Copying(Box::new(copying))));
    }

    fn learn(&mut self, is_trained: bool) {
        let (agent, bodies) = self.enrol(is_trained);
        self.enter(Some(Stage::Learning(agent, bodies)));
    }

    fn enrol(&mut self, is_trained: bool) -> (Box<dyn Agent>, Box<Bodies>) {
        let Self { method, build, rhythm, network, settings, random, .. } = self;
        let worlds = match method {
            Method::Ddpg => settings.ddpg.worlds,
            Method::Sac => settings.sac.worlds,
            Method::Ppo | Method::Cma => settings.ppo.worlds,
        };
        let mut bodies = Bodies::new(&build.setting, rhythm, network, settings, worlds, random.random());
        if is_trained {
            bodies.stagger();
        }
        let start = Start {
            shape: bodies.shape(),
            layers: &network.layers,
            activation: network.activation,
            is_trained,
            terms: bodies.terms(),
        };
        (agent(*method, settings, &start, random), Box::new(bodies))
    }

    /// Goes on to distilling when that is due, and back to learning when it is done.
    fn move_on(&mut self) {
        let (settings, seconds) = (self.settings.sac.clone(), self.simulated_seconds());
        let may_distil =
            self.method == Method::Sac && self.build.setting.task == Task::Target && !self.network.sees_field;
        let is_due = |stage: &mut Stage| match stage {
            Stage::Learning(agent, _) => {
                may_distil
                    && (1..=agent.pupil().critics[0].steps()).contains(&settings.distils_after)
                    // A run that was resumed has first to fill its memory.
                    && self.rounds * settings.updates >= settings.distils_after.min(1000)
                    && agent.memory().is_some_and(|memory| memory.is_ready(1))
            }
            Stage::Distilling(..) => self.rounds >= settings.distil_updates,
            _ => false,
        };
        let stage = match self.stage.take_if(is_due) {
            Some(Stage::Learning(teacher, _)) => {
                self.network = widened(&self.network, settings.distil_width, &mut self.random);
                let (student, bodies) = self.enrol(true);
                Stage::Distilling(Box::new(Distilling::new(teacher, student, &settings)), bodies)
            }
            Some(Stage::Distilling(distilling, bodies)) => Stage::Learning(distilling.finish(), bodies),
            _ => return,
        };
        (self.earlier_seconds, self.stage, self.rounds) = (seconds, Some(stage), 0);
    }

    fn policy(&self) -> Vec<Layer> {
        match &self.stage {
            Some(Stage::Copying(copying)) => copying.policy(),
            Some(Stage::Learning(agent, _)) => agent.policy(),
            Some(Stage::Distilling(distilling, _)) => distilling.student.policy(),
            Some(Stage::Searching(_)) | None => self.network.layers.clone(),
        }
    }
}

impl Learner for Schooling {
    fn round(&mut self) -> bool {
        self.move_on();
        let setting = self.build.setting.clone();
        let courses = if setting.is_course() || matches!(setting.task, Task::Imitate | Task::Target) { 2 } else { 1 };
        self.rounds += 1;
        match &mut self.stage {
            Some(Stage::Searching(search)) => {
                search.round();
                if search.simulated_seconds() > SEARCH_SPAN * courses as f64 * setting.scale.time {
                    search.challenge();
                    let gait = search.champion().controller.rhythm().unwrap_or(&self.rhythm).clone();
                    let wired = wire(&setting, &self.settings, self.settings.ppo.on_off, Some(&gait), &mut self.random);
                    (self.rhythm, self.network) = (wired.rhythm, wired.network);
                    self.earlier_seconds += wired.simulated_seconds;
                    self.copy(&gait);
                }
                false
            }
            Some(Stage::Copying(copying)) => {
                let (is_finished, is_due) = (copying.round(&mut self.random), copying.is_worth_a_test());
                if is_finished {
                    self.network.layers = copying.policy();
                    self.learn(true);
                }
                is_due
            }
            Some(Stage::Learning(agent, bodies)) => {
                agent.round(&mut **bodies, &mut self.random);
                if !agent.pupil().is_sound() {
                    self.enter(None);
                }
                self.rounds.is_multiple_of(courses * TEST_INTERVALS[usize::from(self.method != Method::Ppo)])
            }
            Some(Stage::Distilling(distilling, _)) => {
                distilling.round(&mut self.random) == self.settings.sac.distil_updates
            }
            None => false,
        }
    }

    fn best_guess(&self) -> (Build, Controller) {
        let network = Network { layers: self.policy(), ..self.network.clone() };
        (self.build.clone(), Controller::Network(self.rhythm.clone(), network))
    }

    fn note_test(&mut self, challenger: &Champion, _: &Champion) {
        if let Some(Stage::Learning(_, bodies)) = &mut self.stage {
            bodies.practice().note_test(&challenger.outcomes);
        }
        let (setting, copies) = (&self.build.setting, std::iter::repeat_n(challenger.controller.clone(), HERD));
        self.herd = attempts(setting, copies, setting.seconds(), 1.0, setting.arena.start, &mut self.random);
    }

    fn herd(&self) -> &[Attempt] {
        if let Some(Stage::Searching(search)) = &self.stage { search.herd() } else { &self.herd }
    }

    fn simulated_seconds(&self) -> f64 {
        self.earlier_seconds
            + self.stage.as_ref().map_or(0.0, |stage| match stage {
                Stage::Searching(search) => search.simulated_seconds(),
                Stage::Copying(copying) => copying.simulated_seconds(),
                Stage::Learning(_, bodies) | Stage::Distilling(_, bodies) => bodies.simulated_seconds,
            })
    }

    fn checkpoint(&self) -> Option<Vec<u8>> {
        let Some(Stage::Learning(agent, _)) = &self.stage else { return None };
        Some(Checkpoint::bytes(self.method, &self.settings, &self.network, agent.pupil()))
    }

    fn updates(&self) -> usize {
        if let Some(Stage::Learning(agent, _)) = &self.stage { agent.pupil().critics[0].steps() } else { 0 }
    }

    fn has_diverged(&self) -> bool {
        self.stage.is_none()
    }
}
