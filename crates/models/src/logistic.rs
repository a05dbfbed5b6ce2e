//! One-against-the-rest logistic regression, with all classes fitted in one run.
//!
//! The cost is the log-loss plus `penalty / 2` times the squared coefficients, so `penalty` is
//! scikit-learn's `1 / C`. The optimiser works along the inputs' principal axes, each scaled by
//! its expected curvature, where it needs few steps.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};
use nodelens_graph_core::Monitor;
use nodelens_numerics::dense::{self, Eigen};
use nodelens_numerics::{parallel, simd};
use serde::{Deserialize, Serialize};

use crate::axes::principal_axes;
use crate::error::check_columns;
use crate::minimize::{Stop, minimize};
use crate::series::{exp_of_negative, ln_1p};
use crate::{Error, Examples};

/// Rows to a parallel task. They stay in cache between the two products.
const TASK: usize = 512;
/// A step that gains less than this share of the first cost is the last.
const TOLERANCE: f64 = 5e-6;
const EVALUATIONS: usize = 400;

/// Settings for [`Logistic`] regression.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogisticParams {
    /// The weight of the squared coefficients in the cost: scikit-learn's `1 / C`.
    pub penalty: f64,
}

impl Default for LogisticParams {
    fn default() -> Self {
        Self { penalty: 1.0 }
    }
}

/// A fitted logistic regression of each class against the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Logistic {
    #[serde(with = "crate::saved_matrix")]
    coefficients: Array2<f32>,
}

impl LogisticParams {
    /// Rejects settings that no examples could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        if self.penalty > 0.0 && self.penalty.is_finite() {
            return Ok(());
        }
        Err(Error::Parameter { name: "penalty", rule: "a positive number", value: self.penalty })
    }

    /// Fits outputs of 0 and 1, with a column per class.
    pub fn fit(&self, train: Examples, monitor: &Monitor) -> Result<Logistic, Error> {
        self.validate()?;
        train.check_linear()?;
        let penalty = self.penalty;
        let (rows, (inputs, classes)) =
            (train.inputs.nrows(), (train.inputs.ncols(), train.outputs.ncols()));
        let Eigen { values, vectors } = principal_axes(train.inputs)?;
        let rank = values.len();
        let mut axes = Array2::zeros((inputs + 1, rank + 1));
        axes.slice_mut(s![..inputs, ..rank]).assign(&vectors.mapv(|value| value as f32));
        axes[[inputs, rank]] = 1.0;
        let positives = train.outputs.sum_axis(Axis(0));
        let shares = positives.mapv(|count| (f64::from(count) + 0.5) / (rows as f64 + 1.0));
        let scales = Array2::from_shape_fn((rank + 1, classes), |(axis, class)| {
            let curvature = shares[class] * (1.0 - shares[class]) / 2.0;
            // Rounding in the Gram matrix hides the axes that are much shorter than the first.
            let along = |value: &f64| curvature * value.max(1e-7 * values[0]) + penalty;
            values.get(axis).map_or(curvature * rows as f64, along).sqrt().recip()
        });
        let model_at = |point: &[f64]| {
            let point = ArrayView2::from_shape(scales.dim(), point).expect("one value per scale");
            let scaled = (&point * &scales).mapv(|value| value as f32);
            Logistic { coefficients: dense::product(axes.view(), scaled.view()) }
        };

        let mut start = Array2::zeros(scales.dim());
        start.row_mut(rank).assign(&(shares.mapv(|p| (p / (1.0 - p)).ln()) / scales.row(rank)));
        let entropy: f64 = shares.iter().map(|p| -p * p.ln() - (1.0 - p) * (1.0 - p).ln()).sum();
        let stop = Stop { gain: TOLERANCE * entropy * rows as f64, evaluations: EVALUATIONS };
        let best = minimize(start.into_iter().collect(), stop, monitor, |point, gradient| {
            let model = model_at(point);
            let merge = |a: (f64, Array2<f32>), b: (f64, Array2<f32>)| (a.0 + b.0, a.1 + b.1);
            let (mut cost, slopes) =
                parallel::reduce(0..rows, TASK, &|task| model.loss(train, task), &merge);
            let slopes = dense::product(axes.t(), slopes.view());
            for (at, (&slope, scale)) in slopes.iter().zip(&scales).enumerate() {
                let coefficient = if at < rank * classes { point[at] * scale } else { 0.0 };
                cost += penalty * coefficient * coefficient / 2.0;
                gradient[at] = scale * (f64::from(slope) + penalty * coefficient);
            }
            cost
        })?;
        Ok(model_at(&best.at))
    }
}

impl Logistic {
    /// The chance of each class, against the rest.
    pub fn predict(&self, inputs: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        Ok(self.log_odds(inputs)?.mapv(|z| 1.0 / (1.0 + f64::from(-z).exp())))
    }

    /// The log-odds of each class.
    pub fn log_odds(&self, inputs: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        check_columns(inputs, self.coefficients.nrows() - 1)?;
        Ok(self.affine(inputs))
    }

    /// A row of coefficients per input, then the intercepts, with a column per class.
    pub fn coefficients(&self) -> ArrayView2<'_, f32> {
        self.coefficients.view()
    }

    fn affine(&self, inputs: ArrayView2<f32>) -> Array2<f32> {
        dense::product(inputs, self.coefficients.slice(s![..-1, ..]))
            + self.coefficients.slice(s![-1, ..])
    }

    /// The log-loss on some rows, and its gradient.
    fn loss(&self, train: Examples, rows: Range<usize>) -> (f64, Array2<f32>) {
        let inputs = train.inputs.slice(s![rows.clone(), ..]);
        let mut errors = self.affine(inputs);
        let loss = into_errors(errors.view_mut(), train.outputs.slice(s![rows, ..]));
        let mut gradient = Array2::zeros(self.coefficients.dim());
        dense::product_into(gradient.slice_mut(s![..-1, ..]), inputs.t(), errors.view());
        let ones = Array1::ones(errors.nrows()).insert_axis(Axis(0));
        dense::product_into(gradient.slice_mut(s![-1.., ..]), ones.view(), errors.view());
        (loss, gradient)
    }
}

/// Replaces log-odds by the probability less the truth, and returns the log-loss.
fn into_errors(log_odds: ArrayViewMut2<f32>, truth: ArrayView2<f32>) -> f64 {
    let (log_odds, truth) =
        log_odds.into_slice().zip(truth.to_slice()).expect("rows are contiguous");
    let mut losses = vec![0.0; truth.len()];
    simd::vectorized(
        #[inline(always)]
        || {
            for ((z, y), loss) in log_odds.iter_mut().zip(truth).zip(&mut losses) {
                let e = exp_of_negative(z.abs());
                *loss = z.max(0.0) - y * *z + ln_1p(e);
                *z = if *z < 0.0 { e } else { 1.0 } / (1.0 + e) - y;
            }
        },
    );
    losses.chunks(256).map(|chunk| f64::from(ndarray::aview1(chunk).sum())).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coefficients_agree_with_scikit_learn() {
        let inputs = Array2::from_shape_fn((21, 2), |(row, at)| {
            [row as f32 - 10.0, (row % 3) as f32 - 1.0][at]
        });
        let outputs =
            Array2::from_shape_fn((21, 1), |(row, _)| f32::from(row + 4 * (row % 4) > 19));
        let train = Examples { inputs: inputs.view(), outputs: outputs.view() };
        let model = LogisticParams::default().fit(train, &Monitor::default()).unwrap();
        // LogisticRegression(tol=1e-12): coef_, then intercept_.
        for (found, expected) in model.coefficients().iter().zip([0.54336, 0.61491, -1.93137]) {
            assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
        }
    }
}
