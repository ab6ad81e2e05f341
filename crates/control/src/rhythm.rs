//! The controller that fits any body: one clock, and for each joint a reflex towards a moving target.
//!
//! The target is a weighted sum of [`Feature`]s: the beat of the joint's limb, and what the body senses.
//! Muscles take their share of each joint's effort by their moment arms.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use sinew_model::{Body, Result, require};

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

pub const FEATURES: usize = Feature::ALL.len();

/// The order is part of the brain format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    One,
    Cos,
    Sin,
    DoubleCos,
    DoubleSin,
    /// From 0 in the air to 1 under a fair share of the weight.
    Load,
    Sense(Sense),
    /// The sense, only while the limb bears a load.
    Loaded(Sense),
    /// The heading times the beat, which shortens the stride on one side.
    SteerCos,
    SteerSin,
    /// The slope ahead times the beat, which lifts a foot or lengthens a stride for it.
    ClimbCos,
    ClimbSin,
}

/// Of the root, except for the speeds, which are those of the centre of mass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Pitch,
    PitchRate,
    ForwardSpeed,
    Roll,
    RollRate,
    SideSpeed,
    Heading,
    HeadingRate,
    /// How the ground rises under the body, and over the next body length.
    Slope,
    SlopeAhead,
}

impl Feature {
    pub const ALL: [Self; 26] = {
        use {self::Sense::*, Feature::*};
        [
            One,
            Cos,
            Sin,
            DoubleCos,
            DoubleSin,
            Load,
            Sense(Pitch),
            Sense(PitchRate),
            Sense(ForwardSpeed),
            Sense(Roll),
            Sense(RollRate),
            Sense(SideSpeed),
            Sense(Heading),
            Sense(HeadingRate),
            Loaded(Pitch),
            Loaded(PitchRate),
            Loaded(ForwardSpeed),
            Loaded(Roll),
            Loaded(RollRate),
            Loaded(SideSpeed),
            SteerCos,
            SteerSin,
            Sense(Slope),
            Sense(SlopeAhead),
            ClimbCos,
            ClimbSin,
        ]
    };

    /// Whether it is always 0 on level ground.
    pub fn needs_terrain(self) -> bool {
        matches!(self, Self::Sense(Sense::Slope | Sense::SlopeAhead) | Self::ClimbCos | Self::ClimbSin)
    }

    /// Whether it changes sign in a mirror.
    pub fn is_sided(self) -> bool {
        match self {
            Self::Sense(sense) | Self::Loaded(sense) => !matches!(
                sense,
                Sense::Pitch | Sense::PitchRate | Sense::ForwardSpeed | Sense::Slope | Sense::SlopeAhead
            ),
            other => matches!(other, Self::SteerCos | Self::SteerSin),
        }
    }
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

impl Rhythm {
    pub fn check(&self, body: &Body) -> Result<()> {
        let is_sane = |value: &f32| value.abs() <= 1e6;
        require!((1..=100).contains(&self.period), "its period is {} ticks; give 1 to 100", self.period);
        require!(
            [self.tempo, self.first_phase, self.tone].iter().all(is_sane),
            "its tempo, first phase and tone must be finite"
        );
        require!(
            self.limbs.len() <= body.bones.len() && self.reflexes.len() <= body.coordinates.len(),
            "has more limbs or reflexes than its body has room for"
        );
        for (number, limb) in self.limbs.iter().enumerate() {
            let is_on_body =
                limb.bones.len() <= body.bones.len() && limb.bones.iter().all(|&bone| bone < body.bones.len());
            require!(is_on_body, "limb {number} lists a bone that its body lacks");
            require!(
                limb.entrainment.iter().chain([&limb.lead]).all(is_sane),
                "limb {number} holds a number that is not finite"
            );
        }
        for (number, reflex) in self.reflexes.iter().enumerate() {
            require!(
                reflex.coordinate < body.coordinates.len() && reflex.limb < self.limbs.len(),
                "reflex {number} names a coordinate or limb that does not exist"
            );
            require!(
                reflex.weights.iter().chain([&reflex.stiffness, &reflex.damping]).all(is_sane),
                "reflex {number} holds a number that is not finite"
            );
        }
        Ok(())
    }
}
