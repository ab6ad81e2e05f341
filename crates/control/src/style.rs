//! What makes a gait look alive or not, apart from how far it gets.

use glam::Vec3;
use sinew_physics::{Inputs, LANES, Lanes, Lanes3, Readings, TICK};

use crate::{Setting, guide};

/// The ranges of the hip, the knee and the ankle in a normal walk, in radians, and how far a loaded knee bends in one.
const COMFORT: [[f32; 2]; 3] = [[-0.33, 0.55], [-1.15, -0.04], [-0.4, 0.24]];
const LOADED_KNEE: f32 = -0.25;
const WALKING_LOAD: f32 = 1.25;
/// Of a walk at 1 m/s.
const STRIDE_SECONDS: f32 = 1.27;

/// Means over a trial, in the body's own units. Less is better in each.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// Activation squared.
    pub effort: f32,
    /// The rate of change of excitation, squared.
    pub buzz: f32,
    /// The power that limbs lose by sliding.
    pub skating: f32,
    /// 1 - cos of the root's lean.
    pub lean: f32,
    /// How far the root's forward axis points off its course, squared.
    pub askew: f32,
    /// The root's spin, squared.
    pub wobble: f32,
    /// The share of the weight that is borne by parts which are well off the ground at rest.
    pub scraping: f32,
    /// Of a human: how far its legs' joints are beyond the ranges of a normal walk, in radians.
    pub strain: f32,
    /// Of a human: how far a foot's load is beyond that of a walk, in weights.
    pub pounding: f32,
    /// Of a human that walks at a speed: how far its legs' joints are from those of a plain stride, in radians.
    pub oddness: f32,
    /// The greatest `lean` at any time.
    pub peak_lean: f32,
}

#[derive(Default)]
pub struct StyleMeter {
    sums: [Lanes; 10],
    /// For each world, the right leg and the left.
    strides: [[StrideClock; 2]; LANES],
    peak_lean: Lanes,
    samples: f32,
    last_excitations: Vec<Lanes>,
}

/// In seconds: since a foot came down, if it has, and since it left the ground.
#[derive(Clone, Copy, Default)]
struct StrideClock {
    since_strike: Option<f32>,
    in_air: f32,
}

impl StrideClock {
    fn advance(&mut self, is_down: bool, seconds: f32) -> Option<f32> {
        self.since_strike =
            if is_down && self.in_air > 0.15 { Some(0.0) } else { self.since_strike.map(|it| it + seconds) };
        self.in_air = if is_down { 0.0 } else { self.in_air + seconds };
        self.since_strike
    }
}

impl StyleMeter {
    /// Each time that the controller has acted, which is once in `period` ticks.
    pub fn sample(&mut self, setting: &Setting, readings: &Readings, course: &Lanes3, inputs: &Inputs, period: u32) {
        let (root_link, scale) = (setting.model.link_of(0), setting.scale);
        let (root, per_muscle) = (&readings.links[root_link], 1.0 / readings.muscles.len().max(1) as f32);
        let (mut effort, mut buzz) = (Lanes::ZERO, Lanes::ZERO);
        self.last_excitations.resize(inputs.excitations.len(), Lanes::ZERO);
        for ((muscle, excitation), last) in
            readings.muscles.iter().zip(&inputs.excitations).zip(&mut self.last_excitations)
        {
            let excitation = excitation.clamp(0.0, 1.0);
            let change = excitation - std::mem::replace(last, excitation);
            effort += muscle.activation * muscle.activation;
            buzz += change * change;
        }
        let rubbing = readings.links[root_link + 1..].iter().fold(Lanes::ZERO, |sum, link| sum + link.rubbing);
        let forward = root.direction(setting.root_axes[0]);
        let sideways = forward.z * course.x - forward.x * course.z;
        let scraping =
            setting.raised_links.iter().fold(Lanes::ZERO, |sum, &link| sum + readings.links[link].ground_force.y);
        let lean = -root.direction(setting.root_axes[1]).y + 1.0;
        self.peak_lean = self.peak_lean.zip(lean, f32::max);
        let rate = (scale.time / (f64::from(period) * TICK)) as f32;
        let [strain, pounding] = discomfort(setting, readings);
        let now = [
            effort * per_muscle,
            buzz * (per_muscle * rate * rate),
            rubbing * (scale.weight * scale.speed).recip() as f32,
            lean,
            sideways * sideways,
            root.spin.dot(&root.spin) * (scale.time * scale.time) as f32,
            scraping * scale.weight.recip() as f32,
            strain,
            pounding,
            self.oddness(setting, readings, f64::from(period) * TICK),
        ];
        self.sums.iter_mut().zip(now).for_each(|(sum, value)| *sum += value);
        self.samples += 1.0;
    }

    pub fn clear(&mut self) {
        *self = Self {
            last_excitations: std::mem::take(&mut self.last_excitations),
            strides: self.strides,
            ..Self::default()
        };
    }

    fn oddness(&mut self, setting: &Setting, readings: &Readings, seconds: f64) -> Lanes {
        let mut oddness = Lanes::ZERO;
        let Some((legs, speed)) = setting.legs.as_ref().zip(setting.terms.speed) else { return oddness };
        // People take a faster walk half by longer strides and half by quicker ones.
        let stride = STRIDE_SECONDS / speed.sqrt() as f32;
        for (side, leg) in legs.sides.iter().enumerate() {
            for (world, clocks) in self.strides.iter_mut().enumerate() {
                let is_down = setting.foot_force(readings, side, world).y > 0.1 * setting.scale.weight as f32;
                let Some(phase) = clocks[side].advance(is_down, seconds as f32).map(|it| it / stride) else { continue };
                let angles = Vec3::from(leg.joints().map(|joint| readings.coordinates[joint][world]));
                oddness[world] += (angles - guide::walking(phase)).abs().dot(Vec3::new(0.6, 1.4, 0.3));
            }
        }
        oddness
    }

    pub fn read(&self, world: usize) -> Style {
        let [effort, buzz, skating, lean, askew, wobble, scraping, strain, pounding, oddness] =
            self.sums.each_ref().map(|sum| sum[world] / self.samples);
        Style {
            effort,
            buzz,
            skating,
            lean,
            askew,
            wobble,
            scraping,
            strain,
            pounding,
            oddness,
            peak_lean: self.peak_lean[world],
        }
    }
}

fn discomfort(setting: &Setting, readings: &Readings) -> [Lanes; 2] {
    let (mut strain, mut pounding) = (Lanes::ZERO, Lanes::ZERO);
    for (leg, links) in setting.legs.iter().flat_map(|legs| &legs.sides).zip(&setting.foot_links) {
        for (joint, [low, high]) in [leg.hip, leg.knee, leg.ankle].into_iter().zip(COMFORT) {
            strain += (readings.coordinates[joint] - readings.coordinates[joint].clamp(low, high)).map(f32::abs);
        }
        let load = links.iter().fold(Lanes::ZERO, |sum, &link| sum + readings.links[link].ground_force.y);
        let load = load / setting.scale.weight as f32;
        strain += load.clamp(0.0, 1.0) * (-readings.coordinates[leg.knee] + LOADED_KNEE).clamp(0.0, 10.0);
        pounding += (load - WALKING_LOAD).clamp(0.0, 10.0);
    }
    [strain, pounding]
}
