//! The controller that fits any body: one clock, and for each joint a reflex towards a moving target.
//!
//! The target is a weighted sum of [`Feature`]s: the beat of the joint's limb, and what the body senses.
//! Muscles take their share of each joint's effort by their moment arms.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use sinew_model::{Result, require};
use sinew_physics::{Lanes, TICK};

use crate::feedback::{FEATURES, Feature, Sense, senses};
use crate::{Control, Controller, Plant, Situation};

/// Times and speeds are in the body's [`Scale`](crate::Scale), and angles in radians.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rhythm {
    /// It acts once in this many ticks.
    pub period: u32,
    /// Radians of the clock in one unit of time.
    pub tempo: f32,
    pub first_phase: f32,
    /// The excitation of a muscle that has nothing to do.
    pub tone: f32,
    pub limbs: Vec<Limb>,
    pub reflexes: Vec<Reflex>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limb {
    /// The limb bears a load when any of these does.
    pub bones: Vec<usize>,
    /// How far its beat is ahead of the clock.
    pub lead: f32,
    /// How a load hurries the clock, times the cosine and sine of the limb's beat.
    pub entrainment: [f32; 2],
}

/// Its effort is `stiffness · (target - angle) - damping · speed`, with the angle measured from rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reflex {
    pub coordinate: usize,
    pub limb: usize,
    pub stiffness: f32,
    pub damping: f32,
    /// One for each [`Feature`]. A file may leave out zeros at the end.
    #[serde(deserialize_with = "padded")]
    pub weights: [f32; FEATURES],
}

fn padded<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<[f32; FEATURES], D::Error> {
    struct Weights;
    impl<'de> Visitor<'de> for Weights {
        type Value = [f32; FEATURES];

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "up to {FEATURES} weights")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut given: A) -> std::result::Result<Self::Value, A::Error> {
            let mut weights = [0.0; FEATURES];
            for weight in &mut weights {
                let Some(next) = given.next_element()? else { break };
                *weight = next;
            }
            Ok(weights)
        }
    }
    deserializer.deserialize_tuple(FEATURES, Weights)
}

impl Controller {
    /// Its own, or the one under its network.
    pub fn rhythm(&self) -> Option<&Rhythm> {
        if let Self::Rhythm(rhythm) | Self::Network(rhythm, _) = self { Some(rhythm) } else { None }
    }
}

pub fn check(rhythm: &Rhythm, plant: &Plant) -> Result<()> {
    let body = plant.body();
    let is_sane = |value: &f32| value.abs() <= 1e6;
    require!((1..=100).contains(&rhythm.period), "its period is {} ticks; give 1 to 100", rhythm.period);
    require!(
        [rhythm.tempo, rhythm.first_phase, rhythm.tone].iter().all(is_sane),
        "its tempo, first phase and tone must be finite"
    );
    require!(
        rhythm.limbs.len() <= body.bones.len() && rhythm.reflexes.len() <= body.coordinates.len(),
        "has more limbs or reflexes than its body has room for"
    );
    for (number, limb) in rhythm.limbs.iter().enumerate() {
        let is_on_body = limb.bones.len() <= body.bones.len() && limb.bones.iter().all(|&bone| bone < body.bones.len());
        require!(is_on_body, "limb {number} lists a bone that its body lacks");
        require!(
            limb.entrainment.iter().chain([&limb.lead]).all(is_sane),
            "limb {number} holds a number that is not finite"
        );
    }
    for (number, reflex) in rhythm.reflexes.iter().enumerate() {
        require!(
            reflex.coordinate < body.coordinates.len() && reflex.limb < rhythm.limbs.len(),
            "reflex {number} names a coordinate or limb that does not exist"
        );
        require!(
            reflex.weights.iter().chain([&reflex.stiffness, &reflex.damping]).all(is_sane),
            "reflex {number} holds a number that is not finite"
        );
    }
    Ok(())
}

/// A central pattern generator with its reflexes: a different [`Rhythm`] at work in each world.
#[derive(Default, Serialize, Deserialize)]
pub struct PatternGenerator {
    period: u32,
    first_clock: Phase,
    clock: Phase,
    tempo: Lanes,
    tone: Lanes,
    /// The beat swells from 0 to 1 over the first half of a stride.
    swell: Lanes,
    limbs: Vec<LimbState>,
    pub reflexes: Vec<ReflexState>,
    /// What a network adds to each excitation, if it drives muscles.
    pub(crate) biases: Vec<Lanes>,
}

#[derive(Default, Serialize, Deserialize)]
struct LimbState {
    links: Vec<usize>,
    lead: Phase,
    entrainment: [Lanes; 2],
    load: Lanes,
    features: [Lanes; FEATURES],
}

#[derive(Default, Serialize, Deserialize)]
pub struct ReflexState {
    pub(crate) coordinate: usize,
    limb: usize,
    stiffness: Lanes,
    damping: Lanes,
    weights: [Lanes; FEATURES],
    /// What a network adds to its target.
    pub(crate) offset: Lanes,
    /// Where it last pulled its joint to, from the setpoint.
    pub target: Lanes,
}

/// A point on the unit circle. Turning one needs no trigonometry, so it has the same bits everywhere.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Phase {
    cos: Lanes,
    sin: Lanes,
}

impl Phase {
    fn set(&mut self, world: usize, angle: f32) {
        (self.sin[world], self.cos[world]) = libm::sincosf(angle);
    }

    fn plus(&self, other: &Self) -> Self {
        Self { cos: self.cos * other.cos - self.sin * other.sin, sin: self.sin * other.cos + self.cos * other.sin }
    }

    /// For an angle under a radian.
    fn advance(&mut self, angle: Lanes) {
        let tangent = angle * (angle * angle * (angle * angle * (2.0 / 15.0) + 1.0 / 3.0) + 1.0);
        let Self { cos, sin } = self.plus(&Self { cos: Lanes::splat(1.0), sin: tangent });
        let length = (cos * cos + sin * sin).map(f32::sqrt);
        *self = Self { cos: cos / length, sin: sin / length };
    }
}

/// The rhythms may differ in their numbers, but not in their limbs, reflexes or period.
pub fn start(plant: &Plant, rhythms: &[&Rhythm]) -> PatternGenerator {
    let mut generator = PatternGenerator { period: rhythms[0].period, ..PatternGenerator::default() };
    for limb in &rhythms[0].limbs {
        let links: BTreeSet<_> = limb.bones.iter().map(|&bone| plant.model.link_of(bone)).collect();
        generator.limbs.push(LimbState { links: links.into_iter().collect(), ..LimbState::default() });
    }
    for &Reflex { coordinate, limb, .. } in &rhythms[0].reflexes {
        generator.reflexes.push(ReflexState { coordinate, limb, ..ReflexState::default() });
    }
    for (world, rhythm) in rhythms.iter().enumerate() {
        generator.clock.set(world, rhythm.first_phase);
        (generator.tempo[world], generator.tone[world]) = (rhythm.tempo, rhythm.tone);
        for (lanes, limb) in generator.limbs.iter_mut().zip(&rhythm.limbs) {
            lanes.lead.set(world, limb.lead);
            [lanes.entrainment[0][world], lanes.entrainment[1][world]] = limb.entrainment;
        }
        for (lanes, reflex) in generator.reflexes.iter_mut().zip(&rhythm.reflexes) {
            (lanes.stiffness[world], lanes.damping[world]) = (reflex.stiffness, reflex.damping);
            lanes.weights.iter_mut().zip(reflex.weights).for_each(|(lanes, weight)| lanes[world] = weight);
        }
    }
    PatternGenerator { first_clock: generator.clock, ..generator }
}

impl PatternGenerator {
    /// Each limb's load, and the clock.
    pub(crate) fn loads_and_clock(&self) -> impl Iterator<Item = Lanes> + '_ {
        self.limbs.iter().map(|limb| limb.load).chain([self.clock.cos * self.swell, self.clock.sin * self.swell])
    }
}

impl Control for PatternGenerator {
    fn period(&self) -> u32 {
        self.period
    }

    fn restart(&mut self, world: usize) {
        (self.clock.cos[world], self.clock.sin[world]) = (self.first_clock.cos[world], self.first_clock.sin[world]);
        self.swell[world] = 0.0;
        self.limbs.iter_mut().for_each(|limb| limb.load[world] = 0.0);
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        let (plant, readings, senses) = (situation.plant, situation.readings(), senses(situation));
        let time = plant.scale.time as f32;
        let elapsed = (f64::from(self.period) * TICK) as f32 / time;
        let per_fair_share = 2.0 * self.limbs.len() as f32 / plant.scale.weight as f32;
        let mut hurry = Lanes::splat(1.0);
        for limb in &mut self.limbs {
            let force = limb.links.iter().fold(Lanes::ZERO, |sum, &link| sum + readings.links[link].ground_force.y);
            // Smoothed, so that a bouncing foot does not make the muscles buzz.
            limb.load += ((force * per_fair_share).clamp(0.0, 1.0) - limb.load) * (elapsed / (elapsed + 0.08));
            let beat = self.clock.plus(&limb.lead);
            hurry += limb.load * (limb.entrainment[0] * beat.cos + limb.entrainment[1] * beat.sin);
            let (cos, sin) = (beat.cos * self.swell, beat.sin * self.swell);
            for (value, feature) in limb.features.iter_mut().zip(Feature::ALL) {
                *value = match feature {
                    Feature::One => Lanes::splat(1.0),
                    Feature::Cos => cos,
                    Feature::Sin => sin,
                    Feature::DoubleCos => cos * cos - sin * sin,
                    Feature::DoubleSin => cos * sin * 2.0,
                    Feature::Load => limb.load,
                    Feature::Sense(sense) => senses[sense as usize],
                    Feature::Loaded(sense) => senses[sense as usize] * limb.load,
                    Feature::SteerCos => senses[Sense::Heading as usize] * cos,
                    Feature::SteerSin => senses[Sense::Heading as usize] * sin,
                    Feature::ClimbCos => senses[Sense::SlopeAhead as usize] * cos,
                    Feature::ClimbSin => senses[Sense::SlopeAhead as usize] * sin,
                };
            }
        }
        let turn = self.tempo * elapsed;
        self.clock.advance((turn * hurry.clamp(0.5, 1.5)).clamp(0.0, 1.0));
        self.swell = (self.swell + turn / std::f32::consts::PI).clamp(0.0, 1.0);

        excitations.fill(self.tone);
        excitations.iter_mut().zip(&self.biases).for_each(|(excitation, &bias)| *excitation += bias);
        for reflex in &mut self.reflexes {
            let [rest, speed] = situation.setpoint(reflex.coordinate);
            let terms = reflex.weights.iter().zip(&self.limbs[reflex.limb].features);
            let target = terms.fold(reflex.offset + rest, |sum, (&weight, &feature)| sum + weight * feature);
            reflex.target = target - rest;
            let effort = reflex.stiffness * (target - readings.coordinates[reflex.coordinate])
                - reflex.damping * (readings.speeds[reflex.coordinate] - speed) * time;
            for &(muscle, share) in &plant.recruits[reflex.coordinate] {
                excitations[muscle] += effort * share;
            }
        }
    }
}
