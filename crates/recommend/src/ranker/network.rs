//! A small neural network with rectified layers, and the gradient of its output.

use ndarray::{Array2, ArrayView2, Zip};
use nodelens_numerics::{dense, random};

/// The weights of each layer, from its inputs to its outputs. A constant input gives the biases.
#[derive(Debug, Clone)]
pub(super) struct Network {
    pub layers: Vec<Array2<f32>>,
}

fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    dense::product_into(out.view_mut(), a, b);
    out
}

impl Network {
    /// Random weights, whose variance is 1 / the number of their layer's inputs.
    pub fn new(inputs: usize, seed: u64) -> Self {
        let widths = [inputs, 48, 16, 1];
        let layer = |(&[from, to], number): (&[usize; 2], u64)| {
            random::matrix(random::derive(seed, &[number]), from, to) * (3.0 / from as f32).sqrt()
        };
        Self { layers: widths.array_windows().zip(0..).map(layer).collect() }
    }

    /// The output of every layer for each row of `inputs`. The last has one column: the score.
    pub fn forward(&self, inputs: ArrayView2<f32>) -> Vec<Array2<f32>> {
        let mut outputs: Vec<Array2<f32>> = Vec::new();
        for (number, layer) in self.layers.iter().enumerate() {
            let mut output =
                product(outputs.last().map_or(inputs.view(), Array2::view), layer.view());
            if number + 1 < self.layers.len() {
                output.mapv_inplace(|value| if value > 0.0 { value } else { 0.0 });
            }
            outputs.push(output);
        }
        outputs
    }

    /// The gradient of a loss in each layer's weights, given its `slopes` in the scores.
    pub fn gradient(
        &self,
        inputs: ArrayView2<f32>,
        outputs: &[Array2<f32>],
        mut slopes: Array2<f32>,
    ) -> Vec<Array2<f32>> {
        let mut gradient = Vec::new();
        for (layer, below) in self.layers[1..].iter().zip(outputs).rev() {
            gradient.push(product(below.t(), slopes.view()));
            slopes = product(slopes.view(), layer.t());
            Zip::from(&mut slopes)
                .and(below)
                .for_each(|slope, &on| *slope = if on > 0.0 { *slope } else { 0.0 });
        }
        gradient.push(product(inputs.t(), slopes.view()));
        gradient.reverse();
        gradient
    }
}

#[cfg(test)]
#[test]
fn the_gradient_agrees_with_finite_differences() {
    let (network, inputs) = (Network::new(5, 1), random::matrix(2, 3, 5));
    let outputs = network.forward(inputs.view());
    let gradient = network.gradient(inputs.view(), &outputs, Array2::ones((3, 1)));
    for (layer, gradient) in gradient.iter().enumerate() {
        let direction = random::matrix(3, gradient.nrows(), gradient.ncols());
        let total = |step: f32| {
            let mut moved = network.clone();
            moved.layers[layer].scaled_add(step, &direction);
            moved.forward(inputs.view()).pop().unwrap().sum()
        };
        let (expected, found) =
            ((total(1e-4) - total(-1e-4)) / 2e-4, (gradient * &direction).sum());
        assert!((expected - found).abs() < 0.02 * (1.0 + expected.abs()), "{expected} {found}");
    }
}
