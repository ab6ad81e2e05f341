//! The faults that only a human's gait has.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sinew_control::Situation;
use sinew_control::human::{legs_if_any, plain_walk};
use sinew_model::StrikeDetector;
use sinew_model::human::Leg;
use sinew_physics::{LANES, Lanes, TICK};

use crate::Style;

/// The ranges of the hip, the knee and the ankle in a normal walk, in radians, and how far a loaded knee bends in one.
const COMFORT: [[f32; 2]; 3] = [[-0.33, 0.55], [-1.15, -0.04], [-0.4, 0.24]];
const LOADED_KNEE: f32 = -0.25;
const WALKING_LOAD: f32 = 1.25;
/// Of a walk at 1 m/s.
const STRIDE_SECONDS: f32 = 1.27;
/// A foot strikes when it takes this share of the weight, after this many ticks in the air.
const STRIKE_LOAD: f32 = 0.1;
const LEAST_SWING: u32 = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GaitMeter {
    /// For each world, the right leg's and the left's.
    clocks: [[Option<StrideClock>; 2]; LANES],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StrideClock {
    detector: StrikeDetector,
    /// In seconds, if the foot has yet come down.
    since_strike: Option<f32>,
}

impl GaitMeter {
    /// Adds to the strain, the pounding and the oddness, once in `period` ticks. Any other body has none.
    pub fn sample(&mut self, situation: &Situation, period: u32, sums: &mut Style<Lanes>) {
        let (plant, readings) = (situation.plant, situation.readings());
        let Some(legs) = legs_if_any(plant) else { return };
        let [mut strain, mut pounding, mut oddness] = [Lanes::ZERO; 3];
        for (side, leg) in legs.sides.iter().enumerate() {
            for (joint, [low, high]) in leg.joints().into_iter().zip(COMFORT) {
                strain += (readings.coordinates[joint] - readings.coordinates[joint].clamp(low, high)).map(f32::abs);
            }
            let load = plant.foot_force(readings, side).y / plant.scale.weight as f32;
            strain += load.clamp(0.0, 1.0) * (-readings.coordinates[leg.knee] + LOADED_KNEE).clamp(0.0, 10.0);
            pounding += (load - WALKING_LOAD).clamp(0.0, 10.0);
            oddness += self.oddness(situation, period, side, leg, load);
        }
        sums.strain += strain;
        sums.pounding += pounding;
        sums.oddness += oddness;
    }

    fn oddness(&mut self, situation: &Situation, period: u32, side: usize, leg: &Leg, load: Lanes) -> Lanes {
        let mut oddness = Lanes::ZERO;
        let Some(speed) = situation.plant.guidance.speed else { return oddness };
        // People take a faster walk half by longer strides and half by quicker ones.
        let (stride, seconds) = (STRIDE_SECONDS / speed.sqrt() as f32, (f64::from(period) * TICK) as f32);
        for (world, clocks) in self.clocks.iter_mut().enumerate() {
            let detector = StrikeDetector::new(LEAST_SWING.div_ceil(period) as usize);
            let clock = clocks[side].get_or_insert(StrideClock { detector, since_strike: None });
            let is_strike = clock.detector.is_strike(load[world] > STRIKE_LOAD);
            clock.since_strike = if is_strike { Some(0.0) } else { clock.since_strike.map(|since| since + seconds) };
            if let Some(since_strike) = clock.since_strike {
                let angles = Vec3::from(leg.joints().map(|joint| situation.readings().coordinates[joint][world]));
                oddness[world] = (angles - plain_walk(since_strike / stride)).abs().dot(Vec3::new(0.6, 1.4, 0.3));
            }
        }
        oddness
    }

    pub fn restart(&mut self, world: usize) {
        self.clocks[world] = [None; 2];
    }
}
