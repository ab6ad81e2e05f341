//! Walk to a target at the speeds of a field, and stand there: the Learn to Move 2019 environment, with the further
//! terms of "Inertia-Constrained Reinforcement Learning".

use std::f32::consts::{PI, TAU};

use clap::{ArgMatches, Args, Command};
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use sinew_control::human::{Pelvis, legs};
use sinew_control::{Actions, Block, Guidance, Plant, VelocityField, direction};
use sinew_model::imu::AXES;
use sinew_model::{Arena, BodySource, Result, file, require, settings};

use super::options::given;
use super::{Gait, Hints, Now, Preset, Scorer, Setup, Step, Task, TaskSettings};
use crate::human::{self, Destination, FootstepReward, Sensor, SwayMeter, WORST_ERROR, Worn};
use crate::shaping::Term;
use crate::{Conditions, Evaluation, Outcome, Scenario, Style, StyleWeights, Trajectory};

/// Those that every walker has. All but the last are the paper's equations 1 and 11 to 15. Each sensor adds three.
const TERMS: [&str; 7] = ["environment", "crossing", "deviation", "speed", "effort", "arrival", "gait"];
/// In metres: how near to the target the pelvis must end, and how far it may stray sideways for nothing.
const NEAR: f32 = 0.3;
const STRAIGHT: f64 = 0.15;

/// Its penalties must not make falling the easy way out, and a sway of a degree shows only in large, quiet batches.
const LEARNER_SETTINGS: &str = "(
    trials: (staying_up: 0.8),
    ppo: (worlds: 512, batch: 2048, divergence: 0.025, entropy: 0.004, warm_up: 300, gentleness: 0.5),
)";
/// The paper's observations, actions, sizes, rates and replay. A batch is 256 segments of 10.
/// Of the weights it gives only the sensor's.
const PAPER_SETTINGS: &str = "(
    network: (width: 256, depth: 4, uses_elu: true, interval: 0.025, senses_environment: true, drives_muscles: true),
    trials: (hardship: 0, turns: 0, further: 0, nearer: 0),
    rewards: (environment: 1, crossing: 1, deviation: 0.05, speed: 0.05, effort: 0.02, arrival: 0.2, gait: 0, sensor: 1, evening: 1),
    sac: (worlds: 30, discount: 0.99, steps: 5, memory: 250000, batch: 2560, segment: 10, delay: 1, critic_rate: 0.0001,
          actor_rate: 0.00003, critic_width: 1, entropy: -1, tau: 0.01, splits_terms: true, rescales: true, distils_after: 3000),
)";

settings!(Settings, trials {
    /// With a target: the share of episodes in which it is moved to a random place.
    turns: f64 = 0.2, Number(0.0..=1.0);
    /// With a target: the share of episodes in which it is twice as far, so that more of the practice is walking.
    further: f64 = 0.4, Number(0.0..=1.0);
    /// With a target: the share of the other episodes in which it is a step or two away, to practise stopping and standing.
    nearer: f64 = 0.35, Number(0.0..=1.0);
} rewards {
    /// The weight of the Learn to Move environment's own reward. A term with no weight is left out.
    environment: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for crossing the legs.
    crossing: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for a velocity that is not the field's.
    deviation: f64 = 0.15, Number(0.0..=100.0);
    /// Of the bonus for moving at all.
    speed: f64 = 0.0, Number(0.0..=100.0);
    /// Of the penalty for exciting muscles.
    effort: f64 = 0.1, Number(0.0..=100.0);
    /// Of the bonus for being at the target.
    arrival: f64 = 0.3, Number(0.0..=100.0);
    /// Of staying up and keeping to the guide's stride.
    gait: f64 = 1.0, Number(0.0..=100.0);
    /// Of the error in each of a sensor's angles, in radians.
    sensor: f64 = 14.0, Number(0.0..=100.0);
    /// An angle that sways less than its sensor's others weighs up to so many times more.
    evening: f64 = 1.6, Number(1.0..=10.0);
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub target: Place,
    /// On the way there, their bones are to move as they did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sensors: Vec<Sensor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Place {
    /// An x and a z.
    At(f32, f32),
    /// As far as the usual one, in a direction that is drawn for each start.
    Anywhere,
}

#[derive(Args)]
struct Options {
    /// For target: its x and z, or `anywhere` for 5 m in any direction [default: 5,0]
    #[arg(long, value_name = "X,Z|anywhere", allow_hyphen_values = true, value_parser = Place::parse)]
    target: Option<Place>,
    #[command(flatten)]
    worn: Worn,
}

impl Place {
    fn parse(text: &str) -> std::result::Result<Self, &'static str> {
        let at = text.split_once(',').and_then(|(x, z)| Some(Self::At(x.trim().parse().ok()?, z.trim().parse().ok()?)));
        at.or((text == "anywhere").then_some(Self::Anywhere)).ok_or("give an x and a z such as 4,-2, or `anywhere`")
    }

    fn draw_field(self, random: &mut Pcg64Mcg) -> VelocityField {
        let target = match self {
            Self::At(x, z) => Vec2::new(x, z),
            Self::Anywhere => direction(random.random_range(-PI..PI)) * VelocityField::DISTANCE,
        };
        VelocityField { origin: Vec2::ZERO, target, phase: random.random_range(0.0..TAU) }
    }
}

impl Default for Target {
    fn default() -> Self {
        Self { target: Place::At(VelocityField::DISTANCE, 0.0), sensors: Vec::new() }
    }
}

impl Task for Target {
    fn summary(&self) -> &'static str {
        "Walk to a target, and stand there"
    }

    fn scorer(&self, plant: &Plant) -> Box<dyn Scorer> {
        Box::new(Approach {
            footsteps: FootstepReward::default(),
            sway: SwayMeter::new(&self.sensors, plant),
            terms: vec![0.0; TERMS.len() + AXES.len() * self.sensors.len()],
            earned: 0.0,
            paid: 0.0,
            gap: 0.0,
            sideways: 0.0,
        })
    }

    fn has_goal(&self, _: &Arena) -> bool {
        true
    }

    fn can_race(&self) -> bool {
        true
    }

    fn check(&self, plant: &Plant) -> Result<()> {
        if let Place::At(x, z) = self.target {
            require!(x.hypot(z) <= 100.0, "its target must be within 100 m");
        }
        file::require_names("sensor's bone", self.sensors.iter().map(|sensor| &sensor.bone))?;
        self.sensors.iter().try_for_each(|sensor| plant.body().bone_named(&sensor.bone).and(sensor.stride.check()))
    }

    fn starts_in_place(&self) -> bool {
        true
    }

    fn vary(&self, conditions: &mut Conditions, random: &mut Pcg64Mcg) {
        conditions.destination = self.target.draw_field(random).into();
    }

    fn guidance(&self) -> Guidance {
        Guidance { has_field: true, tells_sides: !self.sensors.is_empty(), ..Guidance::default() }
    }

    fn observations(&self) -> Vec<Block> {
        vec![Block::Field, Block::LearnToMove]
    }

    fn actions(&self) -> Actions {
        Actions::Groups
    }

    fn term_names(&self) -> Vec<String> {
        let of_sensors = self.sensors.iter().flat_map(|sensor| AXES.map(|axis| format!("{} {axis}", sensor.bone)));
        TERMS.map(String::from).into_iter().chain(of_sensors).collect()
    }

    fn sensors(&self) -> &[Sensor] {
        &self.sensors
    }

    fn options(&self, command: Command) -> Command {
        Options::augment_args(command)
    }

    fn configure(&mut self, matches: &ArgMatches, setup: &mut Setup) -> Result<()> {
        let Options { target, worn } = given(matches);
        self.target = target.unwrap_or(self.target);
        let sensors = worn.sensors(setup.instructions, |path, notes| setup.tell(path, notes))?;
        if !sensors.is_empty() {
            self.sensors = sensors;
        }
        setup.inputs.extend(worn.files());
        Ok(())
    }

    fn hints(&self, _: &Arena) -> Hints {
        let settings = &[human::LEARNER_SETTINGS, LEARNER_SETTINGS];
        Hints { gait: Gait::Posture, is_whole: true, needs_network: true, settings, brain: Some("human-target") }
    }

    fn style(&self, _: &Plant) -> StyleWeights {
        StyleWeights::new(Style { effort: 4.0, buzz: 0.02, strain: 0.7, pounding: 0.5, ..Style::default() })
    }

    /// A target that moves teaches turning and setting off again, a far one walking, and a near one stopping.
    fn vary_practice(&self, conditions: &mut Conditions, settings: &TaskSettings, random: &mut Pcg64Mcg) {
        let Settings { turns, further, nearer, .. } = settings.target;
        let Destination { field, moves } = &mut conditions.destination;
        if random.random_bool(turns) {
            let share = random.random::<f32>().powi(2);
            let way = Place::Anywhere.draw_field(random).target * random.random_range(0.3..1.0);
            moves.push((f64::from(share) * 7.0, field.target * share + way));
        } else {
            field.target *= match [further, nearer].map(|share| random.random_bool(share)) {
                [true, _] => 2.0,
                [_, true] => 0.3 * random.random::<f32>().powi(2),
                _ => 1.0,
            };
        }
    }

    fn shaped_terms(&self, settings: &TaskSettings, is_blind: bool) -> Vec<Term> {
        let Settings { environment, crossing, deviation, speed, effort, arrival, gait, sensor, evening, .. } =
            settings.target;
        let of_sensor = |worn: &Sensor| {
            let sways = worn.stride.0.iter().map(|angles| angles * angles).sum::<DVec3>();
            sways.to_array().map(|own| sensor * (sways.element_sum() / 3.0 / own.max(1e-12)).sqrt().clamp(1.0, evening))
        };
        let (of_sensors, sighted) = (self.sensors.iter().flat_map(of_sensor), f64::from(!is_blind));
        let allowance = of_sensors.clone().sum::<f64>() * f64::from(WORST_ERROR);
        let weights = [environment, crossing, deviation * sighted, speed, effort, arrival * sighted, gait];

        let mut terms = Vec::new();
        for (place, (name, weight)) in
            self.term_names().into_iter().zip(weights.into_iter().chain(of_sensors)).enumerate()
        {
            terms.extend((weight > 0.0).then_some(Term {
                is_gait: name == "gait",
                name,
                place,
                weight,
                allowance: None,
            }));
        }
        let bearer = terms.iter().position(|term| term.is_gait).unwrap_or(0);
        terms.get_mut(bearer).into_iter().for_each(|term| term.allowance = Some(allowance));
        terms
    }

    fn preset(&self, source: &BodySource, _: &Arena) -> Result<Preset> {
        Ok(Preset { method: "sac", settings: PAPER_SETTINGS, body: source.clone() })
    }

    fn usual_body(&self) -> &'static str {
        "human"
    }

    fn headline(&self, _: &Scenario, evaluation: &Evaluation) -> String {
        format!("A reward of {:.0}", evaluation.score())
    }

    fn verdict(&self, Trajectory { outcome, .. }: &Trajectory) -> String {
        format!("a reward of {:.0}, ending {:.2} m away", outcome.score, outcome.figures.get("gap").unwrap_or(&0.0))
    }
}

#[derive(Serialize, Deserialize)]
struct Approach {
    footsteps: FootstepReward,
    sway: SwayMeter,
    terms: Vec<f32>,
    /// Of the environment's reward, and how much of that has been paid.
    earned: f64,
    paid: f64,
    /// How far the pelvis is from the target, and the furthest that it has been from the straight way there.
    gap: f32,
    sideways: f32,
}

impl Scorer for Approach {
    fn watch(&mut self, now: &Now) {
        let (plant, readings, worlds, world) = (now.plant(), now.readings(), now.situation.worlds, now.world);
        let (guide, pelvis) = (&now.situation.goals.guides[world], Pelvis::of(plant, readings, world));
        let (at, velocity) = (pelvis.place.xz(), pelvis.velocity.xz());
        let (wanted, loads) = (guide.field.velocity(at), [0, 1].map(|side| plant.load(readings, side, world)));
        let effort = readings.muscles.iter().map(|muscle| muscle.activation[world].powi(2)).sum();
        let reward = self.footsteps.earn(velocity - wanted, effort, loads);
        self.earned += reward;
        (self.gap, self.sideways) =
            (guide.field.target.distance(at), self.sideways.max(guide.field.sideways(at).length()));

        let from_pelvis = |bone: usize| Vec3::from(worlds.world_from_bone(world, bone).translation) - pelvis.place;
        let [right, left] = legs(plant).sides.each_ref().map(|leg| from_pelvis(leg.foot[leg.foot.len() - 1]));
        let crossing = from_pelvis(plant.head).dot(left.cross(right)).min(0.0);
        let action: f32 = worlds.inputs.excitations.iter().map(|lanes| lanes[world].clamp(0.0, 1.0).powi(2)).sum();
        let arrival = match wanted.length() {
            ..=0.5 => 1.0 - 3.5 * wanted.length_squared(),
            ..=0.7 => 0.1,
            _ => 0.0,
        };
        let gait = guide.likeness(plant, readings, world, loads);
        let terms =
            [reward as f32, crossing, -velocity.distance(wanted), velocity.length(), -action.sqrt(), arrival, gait];
        self.terms.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        self.sway.watch(&now.situation, world, self.gap, &mut self.terms[TERMS.len()..]);
    }

    /// The environment's, so an episode's rewards add up to its score.
    fn reward(&mut self, now: &Now, _: &Step) -> f64 {
        let score = self.score(now);
        score - std::mem::replace(&mut self.paid, score)
    }

    fn score(&self, now: &Now) -> f64 {
        self.earned + if now.share >= 1.0 { self.footsteps.settlement() } else { 0.0 }
    }

    /// The reward already pays for effort, so of the style only the lean counts.
    fn fitness(&self, _: &Now, outcome: &Outcome, style: &Style) -> f64 {
        let astray = (f64::from(self.sideways) - STRAIGHT).max(0.0) + f64::from(self.gap) / 5.0;
        let faults = 10.0 * self.sway.mean_error() + 3.0 * f64::from(style.lean) + 0.2 * astray.min(10.0);
        (outcome.score / 200.0).max(0.0) * libm::exp(-faults)
    }

    fn has_succeeded(&self, _: &Now) -> bool {
        self.gap <= NEAR
    }

    fn figures(&self) -> Vec<(&'static str, f64)> {
        vec![("sideways", self.sideways.into()), ("gap", self.gap.into())]
    }

    fn terms(&self) -> &[f32] {
        &self.terms
    }
}
