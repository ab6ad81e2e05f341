//! What makes a gait look alive or not, apart from how far it gets.

use sinew_physics::{Inputs, Lanes, Lanes3, Readings, TICK};

use crate::Setting;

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
    /// The greatest `lean` at any time.
    pub peak_lean: f32,
}

#[derive(Default)]
pub struct StyleMeter {
    sums: [Lanes; 7],
    peak_lean: Lanes,
    samples: f32,
    last_excitations: Vec<Lanes>,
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
        let now = [
            effort * per_muscle,
            buzz * (per_muscle * rate * rate),
            rubbing * (scale.weight * scale.speed).recip() as f32,
            lean,
            sideways * sideways,
            root.spin.dot(&root.spin) * (scale.time * scale.time) as f32,
            scraping * scale.weight.recip() as f32,
        ];
        self.sums.iter_mut().zip(now).for_each(|(sum, value)| *sum += value);
        self.samples += 1.0;
    }

    pub fn clear(&mut self) {
        *self = Self { last_excitations: std::mem::take(&mut self.last_excitations), ..Self::default() };
    }

    pub fn read(&self, world: usize) -> Style {
        let [effort, buzz, skating, lean, askew, wobble, scraping] =
            self.sums.each_ref().map(|sum| sum[world] / self.samples);
        Style { effort, buzz, skating, lean, askew, wobble, scraping, peak_lean: self.peak_lean[world] }
    }
}
