//! The tasks, a file for each. That file has the task's parameters, which implement [`Task`], and what it keeps
//! count of in an episode, which implements [`Scorer`].

mod options;
pub(crate) mod parameters;
mod registry;
mod scorer;

use std::fmt::Debug;

use clap::{ArgMatches, Command};
use glam::Vec3;
use rand_pcg::Pcg64Mcg;
use sinew_control::{Actions, Block, Guidance, Plant};
use sinew_model::motion::Frame;
use sinew_model::{Arena, Body, BodySource, Result, refuse};

use crate::human::Sensor;
use crate::shaping::Term;
use crate::{Conditions, Evaluation, Scenario, StyleWeights, Trajectory};
pub use options::{Setup, TaskOptions};
pub use scorer::{Now, Scorer, Step};

// Each line is the file, which is also the task's name in the commands, and its type, which is its name in a brain,
// in the Gym and in Python. After a plus come the settings that it adds to the learners'. The first task is the default.
registry::tasks! {
    run::Run,
    stand::Stand,
    jump::Jump,
    steer::Steer,
    walk::Walk,
    imitate::Imitate + Settings,
    target::Target + Settings,
}

/// Its fields are saved in a brain, among its `terms`. Only the first two methods have no default.
pub trait Task: Debug + Send + Sync {
    /// In a few words, for a player.
    fn summary(&self) -> &'static str;

    fn scorer(&self, plant: &Plant) -> Box<dyn Scorer>;

    // What it asks.

    fn seconds(&self, _: &Arena) -> f64 {
        10.0
    }

    /// The x that ends an episode, once every gate has been passed.
    fn finish(&self, _: &Arena) -> Option<f64> {
        None
    }

    /// Whether success takes more than staying up.
    fn has_goal(&self, arena: &Arena) -> bool {
        self.finish(arena).is_some()
    }

    /// Whether a brain that has learned it goes anywhere when it is put on a course.
    fn can_race(&self) -> bool {
        false
    }

    /// Refuses parameters that make no sense, or a body that cannot do it.
    fn check(&self, _: &Plant) -> Result<()> {
        Ok(())
    }

    // How it starts.

    /// The pose at a tick of the task, if that is not rest.
    fn start(&self, _: &Plant, _tick: u32) -> Option<Frame> {
        None
    }

    /// Whether that pose is already where it belongs. Otherwise it is set down on the arena's starting line.
    fn starts_in_place(&self) -> bool {
        false
    }

    /// Draws whatever else differs between two starts.
    fn vary(&self, _: &mut Conditions, _: &mut Pcg64Mcg) {}

    // What is observed, and done.

    fn guidance(&self) -> Guidance {
        Guidance::default()
    }

    /// The way to go, in radians to the right of x, at a time in the body's units.
    fn bearing(&self, _time: f64, _variant: usize) -> f32 {
        0.0
    }

    /// What a policy from outside sees, unless it asks otherwise. Sinew's own networks see any that their senses lack.
    fn observations(&self) -> Vec<Block> {
        vec![Block::Trunk, Block::Joints, Block::Feet, Block::Muscles, Block::Clock]
    }

    fn actions(&self) -> Actions {
        Actions::Muscles
    }

    /// Of the sums that its scorer keeps, if its reward has terms.
    fn term_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Those whose strides the body is to copy.
    fn sensors(&self) -> &[Sensor] {
        &[]
    }

    // How it is set up.

    /// Adds its options to those of `train`, which are also its keywords in Python.
    fn options(&self, command: Command) -> Command {
        command
    }

    /// Takes those of its options that were given, and fills in whatever is still missing.
    fn configure(&mut self, _: &ArgMatches, _: &mut Setup) -> Result<()> {
        Ok(())
    }

    /// Makes afresh whatever it makes from a body and an arena.
    fn refit(&mut self, _: &Body, _: &Arena) -> Result<()> {
        Ok(())
    }

    // How Sinew's own learners go about it.

    fn hints(&self, _: &Arena) -> Hints {
        Hints::default()
    }

    fn style(&self, plant: &Plant) -> StyleWeights {
        StyleWeights::usual(plant)
    }

    /// A variant to practise.
    fn draw_variant(&self, _: &mut Pcg64Mcg) -> usize {
        0
    }

    /// The tick at which an episode of a network's practice begins.
    fn draw_first_tick(&self, _: &TaskSettings, _: &mut Pcg64Mcg) -> u32 {
        0
    }

    /// Varies an episode of a network's practice, beyond what an evaluation would.
    fn vary_practice(&self, _: &mut Conditions, _: &TaskSettings, _: &mut Pcg64Mcg) {}

    /// The terms that a network is paid, in place of the task's reward. One that `is_blind` cannot see where to go.
    fn shaped_terms(&self, _: &TaskSettings, _is_blind: bool) -> Vec<Term> {
        Vec::new()
    }

    /// The method and settings of the paper that it comes from.
    fn preset(&self, _: &BodySource, _: &Arena) -> Result<Preset> {
        refuse!("this task comes from no paper, and so has no preset")
    }

    // How it is shown.

    /// A built-in body that can do it.
    fn usual_body(&self) -> &'static str {
        "hound"
    }

    /// How much room the camera leaves around a body, where 1 is usual.
    fn room(&self) -> f32 {
        1.0
    }

    /// A champion's result.
    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("A score of {:.2}", evaluation.score())
    }

    /// An episode's, if it did not fall.
    fn verdict(&self, trajectory: &Trajectory) -> String {
        format!("a score of {:.2}", trajectory.outcome.score)
    }

    /// While it plays, with its centre of mass so far from where it began.
    fn caption(&self, _travel: Vec3) -> String {
        String::new()
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    pub gait: Gait,
    /// A short piece of an episode teaches too little, so each runs to its end.
    pub is_whole: bool,
    /// A rhythm alone cannot do it.
    pub needs_network: bool,
    /// Changes to the learners' defaults, each as in a file of settings.
    pub settings: &'static [&'static str],
    /// A built-in brain whose network knows it.
    pub brain: Option<&'static str>,
}

/// What the search for a rhythm looks among.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Strides,
    /// All feet push at once.
    Hops,
    /// Reflexes with no beat.
    Posture,
}

pub struct Preset {
    /// As `--method` has it.
    pub method: &'static str,
    pub settings: &'static str,
    pub body: BodySource,
}

/// For a [caption](Task::caption).
fn metres_ahead(travel: Vec3) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.1} m", (travel.x * 10.0).round() / 10.0 + 0.0)
}
