//! A perceptron on burn.

use burn::tensor::{Device, Tensor, TensorData, activation};
use rand::{Rng, RngExt};
use rayon::prelude::*;
use sinew_control::Layer;
use sinew_control::controller::network::Activation;

/// A row for each sample.
pub type Rows = Tensor<2>;

/// Fewer rows than this are not worth a thread.
const LEAST_SHARD: usize = 64;

pub fn rows(values: Vec<f32>, width: usize) -> Rows {
    let count = values.len() / width;
    Tensor::from_data(TensorData::new(values, [count, width]), &Device::flex())
}

/// Those rows of a flat list.
pub fn gather(flat: &[f32], width: usize, places: &[usize]) -> Rows {
    rows(places.iter().map(|place| &flat[place * width..][..width]).collect::<Vec<_>>().concat(), width)
}

pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("every tensor here holds f32")
}

/// For the log. It takes no part in the gradient.
pub fn mean_of(tensor: &Rows) -> f32 {
    let values = values(tensor.clone().inner());
    values.iter().sum::<f32>() / values.len() as f32
}

pub fn normals(count: usize, random: &mut impl Rng) -> Vec<f32> {
    (0..count).map(|_| random.sample(rand_distr::StandardNormal)).collect()
}

/// How many rows of a batch each thread takes.
pub fn shard_rows(count: usize) -> usize {
    count.div_ceil((count / LEAST_SHARD).clamp(1, rayon::current_num_threads()))
}

#[derive(Clone)]
pub struct Net {
    /// Each layer's weights and then its biases. One more may follow, which the forward pass leaves alone.
    pub parameters: Vec<Rows>,
    pub activation: Activation,
}

/// LeCun's initialisation, with the last layer's weights scaled by `gain`, so that it starts out saying little.
pub fn random_layers(widths: &[usize], gain: f32, random: &mut impl Rng) -> Vec<Layer> {
    let layer = |(index, &[inputs, outputs]): (usize, &[usize; 2])| {
        let bound = (3.0 / inputs as f32).sqrt() * if index + 2 == widths.len() { gain } else { 1.0 };
        Layer {
            weights: (0..inputs * outputs).map(|_| random.random_range(-bound..bound)).collect(),
            biases: vec![0.0; outputs],
        }
    };
    widths.array_windows().enumerate().map(layer).collect()
}

impl Net {
    pub fn new(layers: &[Layer], activation: Activation) -> Self {
        let parts = |layer: &Layer| [&layer.weights, &layer.biases].map(|part| rows(part.clone(), layer.biases.len()));
        Self { parameters: layers.iter().flat_map(parts).collect(), activation }
    }

    /// With one output, and `depth` hidden layers. ELU is only for actors.
    pub fn critic(inputs: usize, width: usize, depth: usize, activation: Activation, random: &mut impl Rng) -> Self {
        let widths: Vec<_> = [inputs].into_iter().chain(vec![width; depth]).chain([1]).collect();
        Self::new(
            &random_layers(&widths, 0.1, random),
            if activation == Activation::Elu { Activation::Relu } else { activation },
        )
    }

    /// As a brain holds them, with only the first `outputs` of the last.
    pub fn layers(&self, outputs: usize) -> Vec<Layer> {
        let pairs = self.parameters.as_chunks::<2>().0;
        let layer = |(index, pair): (usize, &[Rows; 2])| {
            let kept = if index + 1 == pairs.len() { outputs } else { pair[1].dims()[1] };
            let [weights, biases] = pair.clone().map(|part| values(part.narrow(1, 0, kept)));
            Layer { weights, biases }
        };
        pairs.iter().enumerate().map(layer).collect()
    }

    pub fn forward(&self, inputs: Rows) -> Rows {
        self.parameters.as_chunks::<2>().0.iter().enumerate().fold(inputs, |inputs, (index, [weights, biases])| {
            let inputs = match self.activation {
                _ if index == 0 => inputs,
                Activation::Relu => activation::relu(inputs),
                Activation::Tanh => inputs.tanh(),
                Activation::Elu => activation::relu(inputs.clone()) + inputs.clamp_max(0.0).exp() - 1.0,
            };
            inputs.matmul(weights.clone()) + biases.clone()
        })
    }

    /// The forward pass on flat rows, on all threads.
    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        let width = self.parameters[0].dims()[0];
        let shards = inputs.par_chunks(shard_rows(inputs.len() / width).min(512) * width);
        shards.map(|shard| values(self.forward(rows(shard.to_vec(), width)))).collect::<Vec<_>>().concat()
    }

    /// Polyak averaging: moves each parameter this share of the way to the other's.
    pub fn approach(&mut self, other: &Self, share: f64) {
        let pairs = std::mem::take(&mut self.parameters).into_iter().zip(&other.parameters);
        self.parameters = pairs.map(|(own, other)| own * (1.0 - share) + other.clone() * share).collect();
    }
}
