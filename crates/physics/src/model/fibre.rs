//! A muscle's constants, in the forms that its step needs. Lengths are in optimal fibre lengths.

use sinew_model::muscle::{self, Muscle};

use crate::vector::Cubics;

pub struct Fibre {
    pub strength: f32,
    pub optimal_length: f32,
    pub inverse_slack_length: f32,
    /// The tendon strain that one optimal fibre length takes up.
    pub strain_per_length: f32,
    /// A pennate fibre keeps this height across its tendon.
    pub height_squared: f32,
    pub shortest: f32,
    /// How far the fibre gets in one step at its maximum speed.
    pub stride: f32,
    /// The time constants of activation, in steps.
    pub rise: f32,
    pub fall: f32,
    pub least_activation: f32,
    pub law: Law,
}

pub enum Law {
    Thelen(Thelen),
    Millard(Millard),
}

pub struct Thelen {
    pub active_rate: f32,
    pub passive_rate: f32,
    pub passive_scale: f32,
    /// The tendon's exponential toe ends at this strain, and a line of this stiffness takes over.
    pub toe_strain: f32,
    pub toe_rate: f32,
    pub toe_scale: f32,
    pub tendon_stiffness: f32,
    /// Crushed, concentric, eccentric and overloaded, in rising order of force.
    pub branches: [Branch; 4],
    /// Where overload starts: the force over the active force, and the speed over its scale.
    pub overload: [f32; 2],
}

/// On each branch `v · (base · A + gain · F) = s · (F - neutral · A)`, for speed `v`, fibre force `F`,
/// active force `A` and speed scale `s`. The outer two are the tangents that extend Thelen's hyperbolas.
#[derive(Clone, Copy)]
pub struct Branch {
    pub base: f32,
    pub gain: f32,
    pub neutral: f32,
}

pub struct Millard {
    pub active: Cubics,
    pub passive: Cubics,
    pub tendon: Cubics,
    pub speed: Cubics,
    pub damping: f32,
}

impl Fibre {
    pub fn new(muscle: &Muscle, dt: f64) -> Self {
        let law = match &muscle.law {
            muscle::Law::Thelen(law) => Law::Thelen(Thelen::new(law)),
            muscle::Law::Millard(law) => Law::Millard(Millard {
                active: Cubics::new(&law.active),
                passive: Cubics::new(&law.passive),
                tendon: Cubics::new(&law.tendon),
                speed: Cubics::new(&law.speed),
                damping: law.damping as f32,
            }),
        };
        let height = libm::sin(muscle.pennation);
        Self {
            strength: muscle.strength as f32,
            optimal_length: muscle.optimal_fibre_length as f32,
            inverse_slack_length: muscle.tendon_slack_length.recip() as f32,
            strain_per_length: (muscle.optimal_fibre_length / muscle.tendon_slack_length) as f32,
            height_squared: (height * height) as f32,
            shortest: muscle.shortest_fibre as f32,
            stride: (muscle.max_speed * dt) as f32,
            rise: (muscle.activation_time / dt) as f32,
            fall: (muscle.deactivation_time / dt) as f32,
            least_activation: muscle.least_activation as f32,
            law,
        }
    }
}

impl Thelen {
    fn new(law: &muscle::Thelen) -> Self {
        // The toe has shape 3 and ends at 33% of full force, where the line must meet it smoothly.
        let e3 = libm::exp(3.0);
        let toe_strain = 99.0 * law.tendon_strain * e3 / (166.0 * e3 - 67.0);
        let (most, shape) = (law.max_eccentric_force, law.speed_shape);
        let eccentric = (2.0 + 2.0 / shape) / (most - 1.0);
        let (concentric, eccentric) = ([1.0, 1.0 / shape], [eccentric * most, -eccentric]);

        let speed = |[base, gain]: [f64; 2], force: f64| (force - 1.0) / (base + gain * force);
        let hyperbola = |[base, gain]: [f64; 2]| Branch { base: base as f32, gain: gain as f32, neutral: 1.0 };
        let tangent = |[base, gain]: [f64; 2], force: f64| {
            let run = (base + gain * force) * (base + gain * force) / (base + gain);
            Branch { base: run as f32, gain: 0.0, neutral: (force - speed([base, gain], force) * run) as f32 }
        };
        let overload = law.eccentric_threshold * most;
        Self {
            active_rate: (-1.0 / law.active_width) as f32,
            passive_rate: (law.passive_shape / law.passive_strain) as f32,
            passive_scale: libm::expm1(law.passive_shape).recip() as f32,
            toe_strain: toe_strain as f32,
            toe_rate: (3.0 / toe_strain) as f32,
            toe_scale: (0.33 / (e3 - 1.0)) as f32,
            tendon_stiffness: (0.67 / (law.tendon_strain - toe_strain)) as f32,
            branches: [
                tangent(concentric, 0.0),
                hyperbola(concentric),
                hyperbola(eccentric),
                tangent(eccentric, overload),
            ],
            overload: [overload as f32, speed(eccentric, overload) as f32],
        }
    }
}
