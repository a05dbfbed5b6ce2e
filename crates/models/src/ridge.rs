//! Ridge regression, with each output's penalty chosen by generalised cross-validation.

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_numerics::dense::{self, Eigen};
use serde::{Deserialize, Serialize};

use crate::axes::principal_axes;
use crate::error::check_columns;
use crate::{Error, Examples};

/// Settings for [`Ridge`] regression.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RidgeParams {
    /// What a degree of freedom is charged. Plain cross-validation, at 1, overfits small samples.
    pub freedom_cost: f64,
    /// The largest penalty that is tried, in units of the inputs' mean sum of squares.
    pub largest_penalty: f64,
}

impl Default for RidgeParams {
    fn default() -> Self {
        Self { freedom_cost: 1.4, largest_penalty: 1e4 }
    }
}

/// A fitted ridge regression. It predicts within the range of its training outputs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ridge {
    #[serde(with = "crate::saved_matrix")]
    coefficients: Array2<f64>,
    outputs: Vec<OutputRange>,
}

/// An output's mean, and how far its training values lie from that.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct OutputRange {
    mean: f64,
    least: f64,
    most: f64,
}

impl RidgeParams {
    /// Rejects settings that no examples could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        let named =
            [("freedom_cost", self.freedom_cost), ("largest_penalty", self.largest_penalty)];
        match named.into_iter().find(|(_, value)| !(1.0..=1e12).contains(value)) {
            Some((name, value)) => Err(Error::Parameter { name, rule: "from 1 to 10¹²", value }),
            None => Ok(()),
        }
    }

    /// Fits inputs of mean 0.
    pub fn fit(&self, train: Examples) -> Result<Ridge, Error> {
        self.validate()?;
        train.check_linear()?;
        let (x, mut y) = (train.inputs.mapv(f64::from), train.outputs.mapv(f64::from));
        let rows = x.nrows() as f64;
        let means = y.sum_axis(Axis(0)) / rows;
        y -= &means;
        let Eigen { values, vectors } = principal_axes(x.view())?;
        let values = values.mapv(|value| value.max(0.0));
        let unit = (values.sum() / x.ncols() as f64).max(1e-100);
        let mut rotated =
            dense::cross_product(vectors.view(), dense::cross_product(x.view(), y.view()).view());
        for (mut moments, output) in rotated.columns_mut().into_iter().zip(y.columns()) {
            let total = output.dot(&output);
            let risk = |penalty: f64| {
                let (mut residual, mut freedom) = (total, 0.0);
                for (value, moment) in values.iter().zip(&moments) {
                    residual -=
                        moment * moment * (value + 2.0 * penalty) / (value + penalty).powi(2);
                    freedom += value / (value + penalty);
                }
                residual.max(1e-12 * total)
                    / (rows - 1.0 - self.freedom_cost * freedom).max(1e-9).powi(2)
            };
            let steps = -12..=(2.0 * self.largest_penalty.log10()).round() as i32;
            let penalties = steps.rev().map(|step| unit * 10f64.powf(f64::from(step) / 2.0));
            let best = penalties
                .map(|penalty| (risk(penalty), penalty))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            moments /= &(&values + best.expect("there are penalties").1);
        }
        let coefficients = dense::product(vectors.view(), rotated.view());
        let range = |(output, &mean): (ndarray::ArrayView1<f64>, &f64)| {
            let (least, most) =
                output.fold((0.0, 0.0), |(least, most), &v| (v.min(least), v.max(most)));
            OutputRange { mean, least, most }
        };
        Ok(Ridge {
            coefficients,
            outputs: y.columns().into_iter().zip(&means).map(range).collect(),
        })
    }
}

impl Ridge {
    /// The outputs of each row of `inputs`.
    pub fn predict(&self, inputs: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        check_columns(inputs, self.coefficients.nrows())?;
        let mut predictions = dense::product(inputs.mapv(f64::from).view(), self.coefficients());
        for (mut predicted, range) in predictions.columns_mut().into_iter().zip(&self.outputs) {
            predicted.mapv_inplace(|value| value.max(range.least).min(range.most) + range.mean);
        }
        Ok(predictions)
    }

    /// A row of coefficients per input, with a column per output.
    pub fn coefficients(&self) -> ArrayView2<'_, f64> {
        self.coefficients.view()
    }
}
