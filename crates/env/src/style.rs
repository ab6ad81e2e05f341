//! What makes a gait look alive or not, apart from how far it gets.

use serde::{Deserialize, Serialize};
use sinew_control::{Plant, Situation};
use sinew_physics::{Lanes, TICK};

use crate::human::GaitMeter;

/// A lean, as 1 - cos, that is within 10 degrees of counting as a fall.
const BRINK: f32 = 0.5;

/// A gait's faults, each as a mean in the body's own units. Less is better in each.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Style<T = f32> {
    /// Activation squared.
    pub effort: T,
    /// The rate of change of excitation, squared.
    pub buzz: T,
    /// The power that limbs lose by sliding.
    pub skating: T,
    /// 1 - cos of the root's lean.
    pub lean: T,
    /// How far the root's forward axis points off its course, squared.
    pub askew: T,
    /// The root's spin, squared.
    pub wobble: T,
    /// The share of the weight that is borne by parts which are well off the ground at rest.
    pub scraping: T,
    /// Of a human: how far its legs' joints are beyond the ranges of a normal walk, in radians.
    pub strain: T,
    /// Of a human: how far a foot's load is beyond that of a walk, in weights.
    pub pounding: T,
    /// Of a human that walks at a speed: how far its legs' joints are from those of a plain stride, in radians.
    pub oddness: T,
    /// The greatest `lean` at any time.
    pub peak_lean: T,
}

/// How much each fault counts.
#[derive(Debug, Clone, Copy)]
pub struct StyleWeights {
    /// That of `peak_lean` is for the part beyond the brink of a fall.
    pub faults: Style,
    /// A further factor on `lean` and `wobble`.
    pub carriage: f32,
    /// A factor on all.
    pub strictness: f64,
    /// What is left of a fitness after a fall, whatever the style. Otherwise a fall halves it.
    pub after_a_fall: Option<f64>,
}

impl StyleWeights {
    pub fn new(faults: Style) -> Self {
        Self { faults, carriage: 1.0, strictness: 1.0, after_a_fall: None }
    }

    /// For a body of any shape.
    pub fn usual(plant: &Plant) -> Self {
        let faults = Style {
            effort: 0.6,
            buzz: 0.02,
            skating: 1.0,
            lean: 3.0,
            wobble: 0.15,
            askew: 1.5,
            scraping: 4.0,
            peak_lean: 2.0,
            ..Style::default()
        };
        // A worm's head is meant to rear and swing.
        let carriage = if plant.raised_links.contains(&plant.model.link_of(0)) { 1.0 } else { 0.05 };
        Self { carriage, ..Self::new(faults) }
    }

    /// 1 for a gait with no faults, and less for every one.
    pub fn discount(&self, style: &Style) -> f64 {
        let weights = &self.faults;
        let faults = weights.effort * style.effort
            + weights.buzz * style.buzz
            + weights.skating * style.skating
            + self.carriage * (weights.lean * style.lean + weights.wobble * style.wobble)
            + weights.askew * style.askew
            + weights.scraping * style.scraping
            + weights.peak_lean * (style.peak_lean - BRINK).max(0.0)
            + weights.strain * style.strain
            + weights.pounding * style.pounding
            + weights.oddness * style.oddness;
        libm::exp(-self.strictness * f64::from(faults))
    }

    /// Faults multiply a merit and are never subtracted, so that standing still cannot win by having none.
    pub fn discounted(&self, merit: f64, style: &Style, fell: bool) -> f64 {
        let share =
            if fell { self.after_a_fall.unwrap_or_else(|| 0.5 * self.discount(style)) } else { self.discount(style) };
        if merit < 0.0 && share.is_finite() { merit } else { merit * share }
    }
}

/// Measures the style in each world.
#[derive(Clone, Serialize, Deserialize)]
pub struct StyleMeter {
    sums: Style<Lanes>,
    samples: Lanes,
    last_excitations: Vec<Lanes>,
    gait: GaitMeter,
}

impl StyleMeter {
    pub fn new(plant: &Plant) -> Self {
        let last_excitations = vec![Lanes::ZERO; plant.body().muscles.len()];
        Self { sums: Style::default(), samples: Lanes::ZERO, last_excitations, gait: GaitMeter::default() }
    }

    /// Each time that the controller has acted, which is once in `period` ticks.
    pub fn sample(&mut self, situation: &Situation, period: u32) {
        let (plant, readings, course) = (situation.plant, situation.readings(), &situation.goals.course);
        let (root_link, scale) = (plant.model.link_of(0), plant.scale);
        let (root, per_muscle) = (&readings.links[root_link], 1.0 / readings.muscles.len().max(1) as f32);
        let (mut effort, mut buzz) = (Lanes::ZERO, Lanes::ZERO);
        for ((muscle, excitation), last) in
            readings.muscles.iter().zip(&situation.worlds.inputs.excitations).zip(&mut self.last_excitations)
        {
            let excitation = excitation.clamp(0.0, 1.0);
            let change = excitation - std::mem::replace(last, excitation);
            effort += muscle.activation * muscle.activation;
            buzz += change * change;
        }
        let rubbing = readings.links[root_link + 1..].iter().fold(Lanes::ZERO, |sum, link| sum + link.rubbing);
        let forward = root.direction(plant.root_axes[0]);
        let sideways = forward.z * course.x - forward.x * course.z;
        let scraping =
            plant.raised_links.iter().fold(Lanes::ZERO, |sum, &link| sum + readings.links[link].ground_force.y);
        let lean = -root.direction(plant.root_axes[1]).y + 1.0;
        let rate = (scale.time / (f64::from(period) * TICK)) as f32;

        let sums = &mut self.sums;
        sums.effort += effort * per_muscle;
        sums.buzz += buzz * (per_muscle * rate * rate);
        sums.skating += rubbing * (scale.weight * scale.speed).recip() as f32;
        sums.lean += lean;
        sums.askew += sideways * sideways;
        sums.wobble += root.spin.dot(&root.spin) * (scale.time * scale.time) as f32;
        sums.scraping += scraping * scale.weight.recip() as f32;
        sums.peak_lean = sums.peak_lean.zip(lean, f32::max);
        self.gait.sample(situation, period, sums);
        self.samples += Lanes::splat(1.0);
    }

    /// Since that world was last cleared.
    pub fn read(&self, world: usize) -> Style {
        let (sums, mean) = (&self.sums, |sum: &Lanes| sum[world] / self.samples[world]);
        Style {
            effort: mean(&sums.effort),
            buzz: mean(&sums.buzz),
            skating: mean(&sums.skating),
            lean: mean(&sums.lean),
            askew: mean(&sums.askew),
            wobble: mean(&sums.wobble),
            scraping: mean(&sums.scraping),
            strain: mean(&sums.strain),
            pounding: mean(&sums.pounding),
            oddness: mean(&sums.oddness),
            peak_lean: sums.peak_lean[world],
        }
    }

    /// Begins a new stretch of the same episode.
    pub fn clear(&mut self, world: usize) {
        let Style { effort, buzz, skating, lean, askew, wobble, scraping, strain, pounding, oddness, peak_lean } =
            &mut self.sums;
        for sum in [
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
            peak_lean,
            &mut self.samples,
        ] {
            sum[world] = 0.0;
        }
    }

    /// Begins a new episode.
    pub fn restart(&mut self, world: usize) {
        self.clear(world);
        self.last_excitations.iter_mut().for_each(|last| last[world] = 0.0);
        self.gait.restart(world);
    }
}
