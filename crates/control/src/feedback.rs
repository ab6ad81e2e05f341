//! What a body feels of its trunk, its course and the ground, in its own units, and the features that a reflex weighs.

use sinew_physics::{Lanes, Lanes3};

use crate::Situation;

/// Where the ground's height is taken, in sizes ahead of the centre of mass.
const PROBES: [f32; 3] = [-0.5, 0.5, 1.5];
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

/// In the order of [`Sense`].
pub fn senses(situation: &Situation) -> [Lanes; 10] {
    let (plant, readings, course) = (situation.plant, situation.readings(), &situation.goals.course);
    let root = plant.root(readings);
    let [forward, up, right] = plant.root_axes.map(|axis| root.direction(axis));
    let (time, per_speed) = (plant.scale.time as f32, plant.scale.speed.recip() as f32);
    let along = |axis: &Lanes3| (readings.velocity.x * axis.x + readings.velocity.z * axis.z) * per_speed;
    let astray = forward.z * course.x - forward.x * course.z;
    let heading = if plant.guidance.is_steered {
        // Any wide miss, even one of half a turn, asks for the same firm turn.
        astray
            .zip(forward.dot(course), |sin, cos| if cos > 0.0 { sin } else { 1_f32.copysign(sin + 0.0) })
            .clamp(-0.6, 0.6)
    } else {
        // Aiming a little towards the middle of the lane keeps a long run from drifting off the course.
        astray + (readings.centre_of_mass.z * (0.05 / plant.scale.size) as f32).clamp(-0.3, 0.3)
    };
    let [slope, slope_ahead] = slopes(situation, &forward);
    [
        forward.y,
        root.spin.dot(&right) * time,
        along(&forward),
        right.y,
        root.spin.dot(&forward) * time,
        along(&right),
        heading,
        root.spin.dot(&up) * time,
        slope,
        slope_ahead,
    ]
}

fn slopes(Situation { plant, worlds, .. }: &Situation, forward: &Lanes3) -> [Lanes; 2] {
    let (mut slopes, size) = ([Lanes::ZERO; 2], plant.scale.size as f32);
    for world in (0..worlds.count()).filter(|_| worlds.ground().has_terrain()) {
        let eye = worlds.readings().centre_of_mass.lane(world) + glam::Vec3::Y * size;
        let reach = forward.lane(world).with_y(0.0).normalize_or_zero() * size;
        let [behind, before, ahead] =
            PROBES.map(|probe| worlds.ground().height_under((eye + reach * probe).as_dvec3()) as f32 / size);
        (slopes[0][world], slopes[1][world]) = (before - behind, ahead - before);
    }
    slopes.map(|slope| slope.clamp(-0.5, 0.5))
}
