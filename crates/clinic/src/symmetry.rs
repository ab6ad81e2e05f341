//! How alike the two legs of a walk are.

use serde::Serialize;
use sinew_model::StrikeDetector;
use sinew_model::signal::{mean, mean_cycle};

use crate::{INTERVAL, Moment};

/// A foot strikes when it takes this share of the weight, after this long in the air.
const STRIKE_LOAD: f32 = 0.1;
const LEAST_SWING: usize = (0.15 / INTERVAL) as usize;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Symmetry {
    /// The root mean square, over hip and knee, of the left leg's mean stride less the right's. In degrees.
    pub asymmetry: f64,
    /// Left and then right: how far each foot lands ahead of the other, in metres.
    pub steps: [f64; 2],
    /// In m/s.
    pub speed: f64,
}

impl Symmetry {
    /// `None` without a whole stride of each leg.
    pub fn of(moments: &[Moment]) -> Option<Self> {
        let strikes = [0, 1].map(|side| {
            let strikes =
                StrikeDetector::new(LEAST_SWING).strikes(moments.iter().map(|moment| moment.loads[side] > STRIKE_LOAD));
            // A toe that catches the ground in mid-swing is no step.
            Vec::from_iter(strikes.into_iter().filter(|&at| moments[at].left_lead * [1.0, -1.0][side] > 0.1))
        });
        let stride = |side: usize| {
            let joint = |joint: usize| {
                mean_cycle(strikes[side].array_windows(), |at| moments[at].patient[2 * side + joint].into())
            };
            [joint(0), joint(1)].concat()
        };
        let asymmetry =
            mean(stride(0).into_iter().zip(stride(1)).map(|(left, right)| (left - right).powi(2))).sqrt().to_degrees();
        let steps =
            strikes.each_ref().map(|strikes| mean(strikes.iter().map(|&at| moments[at].left_lead.abs().into())));
        asymmetry.is_finite().then_some(Self {
            asymmetry,
            steps,
            speed: mean(moments.iter().map(|it| it.speed.into())),
        })
    }
}
