//! A linear model, by ridge regression, for the LSTMs to be measured against.

use nalgebra::DMatrix;

use crate::{Sample, WINDOW, Windows};

const RIDGE: f64 = 1e-3;

pub struct Linear(DMatrix<f64>);

/// Every seventh sample, back from the last, and a constant.
fn features<'a>(window: impl DoubleEndedIterator<Item = &'a Sample>) -> impl Iterator<Item = f64> {
    window.rev().step_by(7).flatten().copied().map(f64::from).chain([1.0])
}

impl Linear {
    pub fn fitted(training: &Windows, lookahead: usize) -> Self {
        let windows = training.thinned(20_000).0;
        let inputs: Vec<_> =
            windows.iter().flat_map(|it| features(it[..WINDOW].iter().map(|[patient, _]| patient))).collect();
        let inputs = DMatrix::from_vec(inputs.len() / windows.len(), windows.len(), inputs);
        let targets = DMatrix::from_iterator(
            8,
            windows.len(),
            windows.iter().flat_map(|it| it[WINDOW - 1 + lookahead][1].map(f64::from)),
        );
        let normal = &inputs * inputs.transpose() + DMatrix::identity(inputs.nrows(), inputs.nrows()) * RIDGE;
        Self(normal.lu().solve(&(inputs * targets.transpose())).expect("the ridge makes it invertible"))
    }

    pub fn predict(&self, window: &[Sample]) -> Sample {
        std::array::from_fn(|it| features(window.iter()).zip(self.0.column(it)).map(|(a, b)| a * b).sum::<f64>() as f32)
    }
}
