//! Linear discriminant analysis: classes as Gaussians that share one covariance.
//!
//! It has a closed form, so with dozens of classes it is many times as fast as logistic regression.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use nodelens_numerics::dense::{self, NoConvergence};

use crate::axes::principal_axes;
use crate::error::check_columns;
use crate::{Error, Examples};

/// This share of the inputs' variance is added to the covariance, beside what few rows call for.
const FLOOR: f64 = 1e-3;

/// A fitted linear discriminant.
#[derive(Debug, Clone, PartialEq)]
pub struct Discriminant {
    coefficients: Array2<f32>,
    intercepts: Array1<f32>,
}

impl Discriminant {
    /// Fits outputs with a column per class, and a single 1 in each row.
    pub fn fit(train: Examples) -> Result<Self, Error> {
        train.check_linear()?;
        if train.inputs.ncols() > train.inputs.nrows() {
            let axes = principal_axes(train.inputs)?.vectors.mapv(|it| it as f32);
            let turned = dense::product(train.inputs, axes.view());
            let narrow = Self::fit(Examples::new(turned.view(), train.outputs.view())?)?;
            return Ok(Self {
                coefficients: dense::product(axes.view(), narrow.coefficients.view()),
                ..narrow
            });
        }
        let (rows, columns) = (train.inputs.nrows() as f64, train.inputs.ncols() as f64);
        let sizes = train.outputs.sum_axis(Axis(0));
        let means =
            dense::cross_product(train.inputs, train.outputs) / sizes.mapv(|it| it.max(1.0));
        let residuals = &train.inputs - &dense::product(train.outputs, means.t());
        let mut covariance =
            dense::cross_product(residuals.view(), residuals.view()).mapv(f64::from) / rows;
        let total = train.inputs.fold(0.0, |sum, &value| sum + f64::from(value).powi(2)) / rows;
        let ridge = covariance.diag().sum() / rows + FLOOR * total / columns + 1e-12;
        covariance.diag_mut().mapv_inplace(|variance| variance + ridge);

        let whitening = dense::inverse_cholesky(covariance.view()).ok_or(NoConvergence)?;
        let whitened = dense::product(whitening.view(), means.mapv(f64::from).view());
        let halves = whitened.pow2().sum_axis(Axis(0)).mapv(|square| square as f32 / 2.0);
        let coefficients = dense::product(whitening.t(), whitened.view()).mapv(|it| it as f32);
        Ok(Self { coefficients, intercepts: sizes.ln() - halves })
    }

    /// The logarithm of each class's probability, but for a term that a row's classes share. A
    /// class that no training row had gets −∞.
    pub fn scores(&self, inputs: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        check_columns(inputs, self.coefficients.nrows())?;
        Ok(dense::product(inputs, self.coefficients.view()) + &self.intercepts)
    }
}

#[cfg(test)]
#[test]
fn in_one_dimension_the_odds_follow_the_formula() {
    use ndarray::array;

    let inputs = array![[-3.0], [-1.0], [1.0], [3.0], [1.0], [3.0]];
    let outputs =
        Array2::from_shape_fn((6, 2), |(row, class)| f32::from((row < 2) == (class == 0)));
    let model = Discriminant::fit(Examples::new(inputs.view(), outputs.view()).unwrap()).unwrap();
    let scores = model.scores(array![[0.5]].view()).unwrap();
    // Means of ∓2, a variance of 1 and its ridge, and prior odds of 2.
    let expected = 4.0 * 0.5 / (1.0 + 1.0 / 6.0 + 5e-3) + 2f32.ln();
    assert!((scores[[0, 1]] - scores[[0, 0]] - expected).abs() < 1e-5);
}
