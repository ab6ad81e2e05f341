//! Follow a reference motion, and then stand.

use std::sync::Arc;

use clap::{ArgMatches, Args, Command};
use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use sinew_control::human::{Tracking, TrackingError};
use sinew_control::{Block, Guidance, Plant};
use sinew_model::arena::Terrain;
use sinew_model::human::{Foundation, Human, Legs};
use sinew_model::motion::Frame;
use sinew_model::reference::{Fit, STANDING_ROWS};
use sinew_model::{Arena, Body, BodySource, Reference, Result, require, settings};
use sinew_physics::TICK;

use super::options::given;
use super::{Gait, Hints, Now, Preset, Scorer, Setup, Step, Task, TaskSettings, metres_ahead};
use crate::arguments::ReferenceOptions;
use crate::{Evaluation, Scenario, Style, StyleWeights, Trajectory, human, starter_brain};

/// Of "Learning to Ascend Stairs and Ramps": its network, its on/off excitations at 100 Hz, its reward, and every
/// episode from the start with no early end.
const PAPER_SETTINGS: &str = "(
    network: (width: 312, depth: 2, uses_tanh: true, interval: 0.025),
    trials: (rewards_as_paper: true, starts_anywhere: 0, leash: 100, hardship: 0),
    ppo: (on_off: true, averaging: 0, discount: 0.99, lambda: 0.95),
)";
const PAPER_CONTACT: Foundation =
    Foundation { stiffness: 50e6, dissipation: 5.0, friction: 0.9, viscous_friction: 0.9 };

settings!(Settings, trials {
    /// In imitating: the share of episodes that start at a random moment of the reference, and not at its first.
    starts_anywhere: f64 = 0.3, Number(0.0..=1.0);
    /// In imitating: an episode ends as a fall when the pelvis is this many metres from the reference's.
    leash: f64 = 0.3, Number(0.01..=100.0);
    /// In imitating: the reward is that of the stairs-and-ramps paper.
    rewards_as_paper: bool = false, Switch;
});

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Imitate {
    /// `None` until it is configured.
    pub reference: Option<Arc<Reference>>,
}

impl Task for Imitate {
    fn summary(&self) -> &'static str {
        "Follow a motion step for step, and then stand"
    }

    fn scorer(&self, _: &Plant) -> Box<dyn Scorer> {
        Box::new(Likeness::default())
    }

    fn seconds(&self, _: &Arena) -> f64 {
        self.reference.as_ref().map_or(0.0, |reference| reference.seconds())
    }

    fn has_goal(&self, _: &Arena) -> bool {
        true
    }

    fn check(&self, plant: &Plant) -> Result<()> {
        plant.legs()?;
        require!(self.reference.is_some(), "the task imitate needs a reference");
        Ok(())
    }

    fn start(&self, plant: &Plant, tick: u32) -> Option<Frame> {
        Some(tracking(plant).frame(plant.body(), tick))
    }

    fn starts_in_place(&self) -> bool {
        true
    }

    fn guidance(&self) -> Guidance {
        Guidance { reference: self.reference.clone(), ..Guidance::default() }
    }

    fn observations(&self) -> Vec<Block> {
        vec![Block::Trunk, Block::Joints, Block::Feet, Block::Muscles, Block::Reference]
    }

    fn options(&self, command: Command) -> Command {
        ReferenceOptions::augment_args(command)
    }

    fn configure(&mut self, matches: &ArgMatches, setup: &mut Setup) -> Result<()> {
        Legs::of(&setup.body).map_err(|refusal| refusal.within(&setup.body.name))?;
        let recording: ReferenceOptions = given(matches);
        if let Some(path) = &recording.reference {
            let Fit { reference, changes, .. } = Fit::open(path, recording.between(), &setup.body, &setup.arena)?;
            self.reference = Some(Arc::new(reference));
            setup.inputs.push(path.clone());
            setup.changes.clone_from(&changes);
            setup.tell(path, changes);
        } else if self.reference.is_none() {
            self.refit(&setup.body, &setup.arena)?;
        }
        Ok(())
    }

    fn refit(&mut self, body: &Body, arena: &Arena) -> Result<()> {
        self.reference = Some(Arc::new(Reference::generate(body, arena)?));
        Ok(())
    }

    /// The built-in climbers learned the motions that are generated for their arenas.
    fn hints(&self, arena: &Arena) -> Hints {
        let is_generated = self.reference.as_ref().is_some_and(|reference| reference.recorded.is_empty());
        let is_climbed = *arena != Arena::flat() && starter_brain("human", arena).is_some();
        Hints {
            gait: Gait::Posture,
            is_whole: true,
            needs_network: true,
            settings: &[human::LEARNER_SETTINGS],
            brain: (is_generated && is_climbed).then_some("human"),
        }
    }

    fn style(&self, _: &Plant) -> StyleWeights {
        StyleWeights::new(Style { effort: 1.0, buzz: 0.01, pounding: 0.5, ..Style::default() })
    }

    /// Not in the last of the standing, which every episode that gets there practises anyway.
    fn draw_first_tick(&self, settings: &TaskSettings, random: &mut Pcg64Mcg) -> u32 {
        let reference = self.reference.as_ref().filter(|_| random.random_bool(settings.imitate.starts_anywhere));
        reference.map_or(0, |reference| random.random_range(0..reference.rows.len() - STANDING_ROWS / 2) as u32)
    }

    /// On stairs the muscles are also 80% stronger and the trunk leans 15 degrees, and elsewhere it leans 5.
    fn preset(&self, source: &BodySource, arena: &Arena) -> Result<Preset> {
        let is_stairs =
            !arena.terrain.is_empty() && arena.terrain.iter().all(|piece| matches!(piece, Terrain::Box { .. }));
        let (strength, lumbar) = if is_stairs { (1.8, -15.0) } else { (1.0, -5.0) };
        let human = Human { strength, lumbar: Some(lumbar), foundation: Some(PAPER_CONTACT), ..source.to_human()? };
        Ok(Preset { method: "ppo", settings: PAPER_SETTINGS, body: BodySource::Human(human) })
    }

    fn usual_body(&self) -> &'static str {
        "human"
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("{:.0}% of the mark", 100.0 * evaluation.score())
    }

    fn verdict(&self, trajectory: &Trajectory) -> String {
        let each = human::JUDGED_JOINTS.map(|joint| trajectory.correlation(joint).unwrap_or(0.0));
        let against = self.reference.as_ref().map_or("", |reference| reference.original_name());
        format!("knees and ankles correlate {:.2} with {against}", each.iter().sum::<f64>() / each.len() as f64)
    }

    fn caption(&self, travel: Vec3) -> String {
        metres_ahead(travel)
    }
}

fn tracking(plant: &Plant) -> &Tracking {
    plant.tracking.as_ref().expect("the reference was checked")
}

#[derive(Default, Serialize, Deserialize)]
struct Likeness {
    latest: TrackingError,
    /// Over every tick, and how much of that has been paid for.
    sum: f64,
    paid: f64,
}

impl Scorer for Likeness {
    fn watch(&mut self, now: &Now) {
        self.latest = tracking(now.plant()).error(now.situation.goals.cues[now.world], now.readings(), now.world);
        self.sum += self.latest.likeness();
    }

    /// Its mean likeness over the step, from 0 to 1.
    fn reward(&mut self, _: &Now, step: &Step) -> f64 {
        (self.sum - std::mem::replace(&mut self.paid, self.sum)) * TICK / step.seconds
    }

    fn score(&self, now: &Now) -> f64 {
        now.share * self.sum * TICK / now.tally.seconds.max(TICK)
    }

    fn has_succeeded(&self, now: &Now) -> bool {
        tracking(now.plant()).is_at_end(now.readings(), now.world)
    }

    fn has_strayed(&self, settings: &TaskSettings) -> bool {
        f64::from(self.latest.place).sqrt() > settings.imitate.leash
    }

    /// The paper's equations 5 to 7.
    fn shaped_reward(&self, settings: &TaskSettings) -> Option<f64> {
        let near = |error: f32, sharpness: f64| (-sharpness * f64::from(error)).exp();
        let TrackingError { velocity, coordinates, speeds, .. } = self.latest;
        let reward = || 0.1 * near(velocity, 8.0) + 0.9 * (0.9 * near(coordinates, 4.0) + 0.1 * near(speeds, 0.1));
        settings.imitate.rewards_as_paper.then(reward)
    }
}
