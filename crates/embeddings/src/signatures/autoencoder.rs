//! A small denoising autoencoder, trained with Adam.

use ndarray::{Array1, Array2, ArrayView2, Axis, Dimension, Zip};
use nodelens_graph_core::Cancelled;
use nodelens_numerics::{dense, random};

use crate::Request;

const HIDDEN: usize = 32;
const BATCH: usize = 64;
/// The first learning rate. It falls linearly to 0.
const RATE: f32 = 0.01;
/// The most noise that is added to an input. It keeps a wide code from merely copying.
const NOISE: f32 = 0.2;

/// Input → hidden → code → hidden → output. The hidden layers are squashed, the others linear.
pub(super) struct Autoencoder {
    layers: [Layer; 4],
}

struct Layer {
    weights: Parameter<ndarray::Ix2>,
    bias: Parameter<ndarray::Ix1>,
    is_hidden: bool,
}

/// Values that are learned, with Adam's running means of their gradient and its square.
struct Parameter<D: Dimension> {
    values: ndarray::Array<f32, D>,
    mean: ndarray::Array<f32, D>,
    square: ndarray::Array<f32, D>,
}

impl<D: Dimension> Parameter<D> {
    fn new(values: ndarray::Array<f32, D>) -> Self {
        let zeros = ndarray::Array::zeros(values.raw_dim());
        Self { values, mean: zeros.clone(), square: zeros }
    }

    fn descend(&mut self, gradient: &ndarray::Array<f32, D>, rate: f32) {
        let state = Zip::from(&mut self.values).and(&mut self.mean).and(&mut self.square);
        state.and(gradient).for_each(|value, mean, square, &slope| {
            *mean += 0.1 * (slope - *mean);
            *square += 0.01 * (slope * slope + 1e-16 - *square);
            *value -= rate * *mean / square.sqrt();
        });
    }
}

impl Layer {
    fn new(inputs: usize, outputs: usize, is_hidden: bool, seed: u64) -> Self {
        let weights = random::matrix(seed, inputs, outputs) * (3.0 / inputs as f32).sqrt();
        Self {
            weights: Parameter::new(weights),
            bias: Parameter::new(Array1::zeros(outputs)),
            is_hidden,
        }
    }

    fn forward(&self, inputs: ArrayView2<f32>) -> Array2<f32> {
        let sums = dense::product(inputs, self.weights.values.view()) + &self.bias.values;
        // Shaped like tanh, but it vectorises.
        if self.is_hidden { sums.mapv_into(|x| x / (1.0 + x * x).sqrt()) } else { sums }
    }

    /// Learns from the `slopes` of the loss at its `outputs`, and returns those at its `inputs`.
    fn backward(
        &mut self,
        inputs: &Array2<f32>,
        outputs: &Array2<f32>,
        mut slopes: Array2<f32>,
        rate: f32,
    ) -> Array2<f32> {
        if self.is_hidden {
            slopes.zip_mut_with(outputs, |slope, &y| {
                *slope *= (1.0 - y * y) * (1.0 - y * y).abs().sqrt()
            });
        }
        let earlier = dense::product(slopes.view(), self.weights.values.t());
        self.weights.descend(&dense::cross_product(inputs.view(), slopes.view()), rate);
        self.bias.descend(&slopes.sum_axis(Axis(0)), rate);
        earlier
    }
}

impl Autoencoder {
    /// Learns to rebuild the rows of `data`, each as often as it occurs in `examples`.
    pub fn train(
        data: ArrayView2<f32>,
        examples: &[usize],
        code: usize,
        steps: usize,
        request: &Request,
    ) -> Result<Self, Cancelled> {
        let seed = |path: [usize; 2]| random::derive(request.seed, &path.map(|key| key as u64));
        let widths = [data.ncols(), HIDDEN, code, HIDDEN, data.ncols()];
        let mut layers = std::array::from_fn(|at| {
            Layer::new(widths[at], widths[at + 1], at % 2 == 0, seed([0, at]))
        });
        let (stage, mut rng) =
            (request.monitor.stage("training", steps), random::stream(seed([1, 0]), &[]));
        for step in 0..steps {
            let batch: [_; BATCH] =
                std::array::from_fn(|_| examples[random::below(&mut rng, examples.len())]);
            let clean =
                Array2::from_shape_fn((BATCH, data.ncols()), |(row, at)| data[(batch[row], at)]);
            let mut values =
                vec![random::matrix(seed([2, step]), BATCH, data.ncols()) * NOISE + &clean];
            for (at, layer) in layers.iter().enumerate() {
                values.push(layer.forward(values[at].view()));
            }
            let mut slopes = &values[4] - clean;
            let rate = RATE * (1.0 - step as f32 / steps as f32);
            for (at, layer) in layers.iter_mut().enumerate().rev() {
                slopes = layer.backward(&values[at], &values[at + 1], slopes, rate);
            }
            stage.advance(1)?;
        }
        Ok(Self { layers })
    }

    /// The code of each row.
    pub fn encode(&self, data: ArrayView2<f32>) -> Array2<f32> {
        self.layers[1].forward(self.layers[0].forward(data).view())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_rebuilt_from_one_number() {
        let data = Array2::from_shape_fn((100, 2), |(row, at)| {
            (row as f32 / 33.0 - 1.5).powi(at as i32 + 1)
        });
        let examples = Vec::from_iter(0..100);
        let network =
            Autoencoder::train(data.view(), &examples, 1, 600, &Request::default()).unwrap();
        let decode = |values: Array2<f32>, layer: &Layer| layer.forward(values.view());
        let rebuilt = network.layers[2..].iter().fold(network.encode(data.view()), decode);
        // The best straight line leaves a mean squared error of 0.23.
        assert!((rebuilt - data).pow2().mean().unwrap() < 0.02);
    }
}
