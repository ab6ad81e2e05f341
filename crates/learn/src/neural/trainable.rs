//! A network that learns: with Adam's state, and a target network for those methods that want one.

use burn::optim::{AdamConfig, AdamState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::net::{Net, Rows, rows, values};

pub struct Trainable {
    pub net: Net,
    /// A slow average of its latest selves.
    pub target: Net,
    /// For each parameter.
    moments: Vec<AdamState<2>>,
}

impl Trainable {
    pub fn new(net: Net) -> Self {
        let rest = |it: &Rows| AdamState::new(AdaptiveMomentumState::new(0, it.zeros_like(), it.zeros_like()));
        Self { moments: net.parameters.iter().map(rest).collect(), target: net.clone(), net }
    }

    pub fn steps(&self) -> usize {
        self.moments[0].momentum.time
    }

    fn tensors(&self) -> impl Iterator<Item = &Rows> {
        let moments = self.moments.iter().flat_map(|state| [&state.momentum.moment_1, &state.momentum.moment_2]);
        self.net.parameters.iter().chain(&self.target.parameters).chain(moments)
    }

    /// All its numbers, in an order that is ours and not burn's.
    pub fn numbers(&self) -> Vec<f32> {
        self.tensors().flat_map(|tensor| values(tensor.clone())).collect()
    }

    /// `numbers` are as many as it has.
    pub fn restore(&mut self, steps: usize, mut numbers: &[f32]) {
        self.moments.iter_mut().for_each(|state| state.momentum.time = steps);
        let moments =
            self.moments.iter_mut().flat_map(|state| [&mut state.momentum.moment_1, &mut state.momentum.moment_2]);
        for tensor in self.net.parameters.iter_mut().chain(&mut self.target.parameters).chain(moments) {
            let ([count, width], own);
            [count, width] = tensor.dims();
            (own, numbers) = numbers.split_at(count * width);
            *tensor = rows(own.to_vec(), width);
        }
    }

    /// Gives it an output for each of `sources`: one that it had, unchanged, or else a new one that says 0.
    pub fn set_outputs(&mut self, sources: &[Option<usize>]) {
        let last = self.moments.len() - 2;
        let moments = self.moments[last..]
            .iter_mut()
            .flat_map(|state| [&mut state.momentum.moment_1, &mut state.momentum.moment_2]);
        for tensor in self.net.parameters[last..].iter_mut().chain(&mut self.target.parameters[last..]).chain(moments) {
            let (width, old) = (tensor.dims()[1], values(tensor.clone()));
            let new = old.chunks(width).flat_map(|row| sources.iter().map(|source| source.map_or(0.0, |it| row[it])));
            *tensor = rows(new.collect(), sources.len());
        }
    }

    fn step(&mut self, rate: f64, gradients: Vec<Rows>) {
        let adam = AdamConfig::new().with_epsilon(1e-8).build();
        // Each tensor is handed over whole, so that burn can change it in place.
        let parts = std::mem::take(&mut self.net.parameters).into_par_iter().zip(std::mem::take(&mut self.moments));
        (self.net.parameters, self.moments) = (parts.zip(gradients))
            .map(|((parameter, state), gradient)| {
                let (parameter, state) = adam.step(rate, parameter, gradient, Some(state));
                (parameter, state.expect("Adam always has a state"))
            })
            .unzip();
    }
}

/// One step of Adam for each trainable, down the mean of the shards' losses. Each shard has a thread and a graph of
/// its own. `loss` is given the trainables' networks, and also returns figures to be logged.
/// Returns the mean loss, and the mean of each figure.
pub fn descend<S: Sync, const N: usize>(
    trainables: &mut [&mut Trainable],
    rate: f64,
    shards: &[S],
    loss: impl Fn(&[Net], &S) -> (Tensor<1>, [f32; N]) + Sync,
) -> (f32, [f32; N]) {
    let tracked = |net: &Net| Net {
        parameters: net.parameters.iter().map(|it| it.clone().autodiff().require_grad()).collect(),
        ..*net
    };
    let gradients_of = |shard: &S| {
        let nets: Vec<_> = trainables.iter().map(|trainable| tracked(&trainable.net)).collect();
        let (loss, figures) = loss(&nets, shard);
        let value = loss.clone().inner().into_scalar::<f32>();
        let mut gradients = (loss / shards.len() as f64).backward();
        let parameters = nets.iter().flat_map(|net| &net.parameters);
        let gradients =
            parameters.map(|parameter| parameter.grad_remove(&mut gradients).expect("the loss uses every parameter"));
        (gradients.collect::<Vec<Rows>>(), (value, figures))
    };
    let (gradients, notes): (Vec<_>, Vec<_>) = shards.par_iter().map(gradients_of).unzip();
    let add = |sums: Vec<Rows>, more: Vec<Rows>| sums.into_iter().zip(more).map(|(sum, more)| sum + more).collect();
    let mut sums = gradients.into_iter().reduce(add).expect("there is a shard").into_iter();
    let jobs: Vec<_> =
        trainables.iter_mut().map(|own| (sums.by_ref().take(own.moments.len()).collect(), own)).collect();
    jobs.into_par_iter().for_each(|(gradients, trainable)| trainable.step(rate, gradients));

    let (losses, figures): (Vec<f32>, Vec<[f32; N]>) = notes.into_iter().unzip();
    let mean = |sum: f32| sum / shards.len() as f32;
    (mean(losses.iter().sum()), std::array::from_fn(|place| mean(figures.iter().map(|each| each[place]).sum())))
}
