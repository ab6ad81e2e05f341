//! A patient walks on the engine: unaided, coupled to a therapist, or coupled to a model of one.

use std::sync::{Arc, LazyLock};

use rand::RngExt;
use sinew_control::VelocityField;
use sinew_env::{Brain, Conditions, Rollout, Scenario};
use sinew_model::human::Legs;
use sinew_model::{BodySource, random_stream};
use sinew_physics::{InstructionSet, Worlds};

use crate::{Assistance, INTERVAL, Pair, Patient, Relay, Sample};

/// The planar walker with the exoskeleton's mass. Patient and therapist both walk by its network, to one beat.
static WEARER: LazyLock<Brain> =
    LazyLock::new(|| Brain::parse(include_str!("../../../saves/humans/exoskeleton.brain")).expect("it is tested"));
/// The share of the patient's torques that the therapist feels.
const FEEDBACK: f32 = 0.15;
/// How much the starts differ, beside those that score a brain. From some of those, even a healthy walker topples backward.
const ROUGHNESS: f64 = 0.3;
/// A recording leaves out so much of the end of a walk that ends in a fall.
const FALLING_SECONDS: f64 = 2.0;
const WALK_SECONDS: f64 = 12.0;

pub enum Helper {
    Nobody,
    Therapist,
    Model(Box<Relay>),
}

#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub patient: Sample,
    /// The therapist's joints, or the model's prediction of them.
    pub helper: Option<Sample>,
    /// The load on the left foot and on the right, in weights, and how far the left is ahead.
    pub loads: [f32; 2],
    pub left_lead: f32,
    /// Of the patient's centre of mass, in m/s.
    pub speed: f32,
}

struct Walker {
    rollout: Rollout,
    legs: Legs,
    /// Since the last tick.
    steps: u32,
}

pub struct Session {
    patient: Walker,
    therapist: Option<Walker>,
    relay: Option<Box<Relay>>,
    pub assistance: Assistance,
    pub moments: Vec<Moment>,
}

impl Walker {
    fn new(patient: Patient, start: u64, instructions: InstructionSet) -> Self {
        let source = BodySource::Human(patient.afflict(WEARER.scenario.source.to_human().expect("it is tested")));
        let body = Arc::new(source.body().expect("a patient's figures are in range"));
        let environment =
            Scenario { source, body, ..WEARER.scenario.clone() }.compile(instructions).expect("it is tested");
        let start = environment.stray_start(0, 0, start, ROUGHNESS);
        let destination = VelocityField::steady(patient.speed as f32).into();
        let conditions = Conditions { destination, ..Conditions::calm(start) };
        let legs = sinew_control::human::legs(&environment.plant).clone();
        Self { rollout: Rollout::single(environment, &WEARER.controller, conditions, f64::INFINITY), legs, steps: 0 }
    }

    fn joints(&self) -> [usize; 4] {
        let [right, left] = &self.legs.sides;
        [left.hip, left.knee, right.hip, right.knee]
    }

    fn sample(&self) -> Sample {
        let (readings, joints) = (self.rollout.episodes.worlds().readings(), self.joints());
        std::array::from_fn(|it| [&readings.coordinates, &readings.speeds][it / 4][joints[it % 4]][0])
    }

    /// By one sample's interval. Nothing acts on it but its muscles, the ground, and these torques at its hips and knees.
    fn advance(&mut self, torques: [f32; 4]) {
        let (model, joints) = (self.rollout.episodes.worlds().model().clone(), self.joints());
        let inputs = &mut self.rollout.episodes.worlds_mut().inputs;
        joints.into_iter().zip(torques).for_each(|(joint, torque)| inputs.torques[joint][0] = torque);
        for _ in 0..(INTERVAL / model.dt()).round() as u32 {
            if self.steps == 0 {
                self.rollout.before_tick();
            }
            self.rollout.episodes.worlds_mut().advance(1);
            self.steps = (self.steps + 1) % model.steps_per_tick;
            if self.steps == 0 {
                self.rollout.after_tick();
            }
        }
    }
}

impl Session {
    /// `start` is the number of one of the slightly different starts.
    pub fn new(
        patient: Patient,
        helper: Helper,
        assistance: Assistance,
        start: u64,
        instructions: InstructionSet,
    ) -> Self {
        let therapist = matches!(helper, Helper::Therapist)
            .then(|| Walker::new(Patient { severity: 0.0, ..patient }, start, instructions));
        let relay = if let Helper::Model(relay) = helper { Some(relay) } else { None };
        Self { patient: Walker::new(patient, start, instructions), therapist, relay, assistance, moments: Vec::new() }
    }

    /// The patient's, and then the therapist's if there is one.
    pub fn worlds(&self) -> impl Iterator<Item = &Worlds> {
        [&self.patient].into_iter().chain(&self.therapist).map(|walker| walker.rollout.episodes.worlds())
    }

    pub fn seconds(&self) -> f64 {
        self.moments.len() as f64 * INTERVAL
    }

    pub fn has_fallen(&self) -> bool {
        [&self.patient].into_iter().chain(&self.therapist).any(|walker| walker.rollout.episodes.are_over())
    }

    /// Until then, or until a fall.
    pub fn advance_to(&mut self, seconds: f64) {
        while self.seconds() < seconds && !self.has_fallen() {
            let (patient, time, assistance) = (self.patient.sample(), self.seconds(), self.assistance);
            let predicted = self.relay.as_mut().and_then(|relay| relay.take(time, patient, &assistance).ok()?);
            let helper = self.therapist.as_ref().map(|it| assistance.within_range(it.sample())).or(predicted);
            let torques = helper.map_or([0.0; 4], |wanted| assistance.torques(&wanted, &patient));

            let (worlds, [right, left]) = (self.patient.rollout.episodes.worlds(), &self.patient.legs.sides);
            let [left, right] = [left, right].map(|leg| &worlds.readings().links[worlds.model().link_of(leg.foot[0])]);
            let weight = (worlds.model().body.mass() * sinew_model::GRAVITY) as f32;
            let (loads, left_lead) =
                ([left, right].map(|it| it.ground_force.y[0] / weight), left.position.x[0] - right.position.x[0]);
            self.moments.push(Moment { patient, helper, loads, left_lead, speed: worlds.readings().velocity.x[0] });

            self.patient.advance(torques);
            self.therapist.iter_mut().for_each(|therapist| therapist.advance(torques.map(|torque| -FEEDBACK * torque)));
        }
    }
}

impl Pair {
    /// Walks of a patient with a therapist, each at a stiffness of its own, for about so many seconds in all.
    /// Each begins at rest, since a model that has never seen a patient set off trips them up.
    pub fn simulated(seed: u64, index: u64, seconds: f64, instructions: InstructionSet) -> Self {
        let (patient, mut random) = (Patient::drawn(seed, index), random_stream(!seed, index));
        let count = (seconds / WALK_SECONDS).ceil();
        let walk = |_| {
            let assistance = Assistance { stiffness: random.random_range(30.0..100.0), ..Assistance::default() };
            let mut session = Session::new(patient, Helper::Therapist, assistance, random.random(), instructions);
            session.advance_to(seconds / count);
            let margin = (FALLING_SECONDS / INTERVAL) as usize;
            let end = session.moments.len().saturating_sub(if session.has_fallen() { margin } else { 0 });
            session.moments[..end].iter().flat_map(|it| Some([it.patient, it.helper?])).collect()
        };
        Self { walks: (0..count as usize).map(walk).collect() }
    }
}
