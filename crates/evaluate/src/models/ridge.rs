//! Ridge regression, with each output's penalty chosen by generalised cross-validation.

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_numerics::dense::{self, Eigen, NoConvergence};

use super::Examples;

/// Each degree of freedom is charged this much, as plain cross-validation overfits small samples.
const FREEDOM_COST: f64 = 1.4;

/// Predicts the outputs of `queries`, within the range of the training outputs.
pub(crate) fn ridge(
    train: Examples,
    queries: ArrayView2<f32>,
) -> Result<Array2<f64>, NoConvergence> {
    let (x, mut y) = (train.inputs.mapv(f64::from), train.outputs.mapv(f64::from));
    let rows = x.nrows() as f64;
    let means = y.sum_axis(Axis(0)) / rows;
    y -= &means;
    let Eigen { values, vectors } =
        dense::symmetric_eigen(dense::cross_product(x.view(), x.view()).view())?;
    let values = values.mapv(|value| value.max(0.0));
    let unit = values.mean().unwrap_or(0.0).max(1e-100);
    let mut rotated =
        dense::cross_product(vectors.view(), dense::cross_product(x.view(), y.view()).view());
    for (mut moments, output) in rotated.columns_mut().into_iter().zip(y.columns()) {
        let total = output.dot(&output);
        let risk = |penalty: f64| {
            let (mut residual, mut freedom) = (total, 0.0);
            for (value, moment) in values.iter().zip(&moments) {
                residual -= moment * moment * (value + 2.0 * penalty) / (value + penalty).powi(2);
                freedom += value / (value + penalty);
            }
            residual.max(1e-12 * total) / (rows - 1.0 - FREEDOM_COST * freedom).max(1e-9).powi(2)
        };
        let penalties = (-12..=8).rev().map(|step| unit * 10f64.powf(f64::from(step) / 2.0));
        let best =
            penalties.map(|penalty| (risk(penalty), penalty)).min_by(|a, b| a.0.total_cmp(&b.0));
        moments /= &(&values + best.expect("there are penalties").1);
    }
    let coefficients = dense::product(vectors.view(), rotated.view());
    let mut predictions = dense::product(queries.mapv(f64::from).view(), coefficients.view());
    for (mut predicted, output) in predictions.columns_mut().into_iter().zip(y.columns()) {
        let (least, most) =
            output.fold((0.0, 0.0), |(least, most), &v| (v.min(least), v.max(most)));
        predicted.mapv_inplace(|value| value.clamp(least, most));
    }
    Ok(predictions + means)
}
