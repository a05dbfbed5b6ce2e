//! The principal axes of a model's inputs, along which the linear models are fitted.

use ndarray::{ArrayView2, Axis};
use nodelens_numerics::dense::{self, Eigen, NoConvergence, Real};

/// The eigenpairs of `inputsᵀ·inputs`, of which there are no more than rows.
///
/// With more columns than rows they come from the rows' own products, so that the work grows with
/// the cube of the shorter side. An axis that holds nothing but rounding is then zero.
pub(crate) fn principal_axes<T: Real + Into<f64>>(
    inputs: ArrayView2<T>,
) -> Result<Eigen, NoConvergence> {
    if inputs.ncols() <= inputs.nrows() {
        return dense::symmetric_eigen(
            dense::cross_product(inputs, inputs).mapv(Into::into).view(),
        );
    }
    let inputs = inputs.mapv(Into::<f64>::into);
    let Eigen { values, vectors } =
        dense::symmetric_eigen(dense::product(inputs.view(), inputs.t()).view())?;
    let scales =
        values.mapv(|value| if value > 1e-12 * values[0] { value.sqrt().recip() } else { 0.0 });
    let vectors = dense::cross_product(inputs.view(), vectors.view()) * scales.insert_axis(Axis(0));
    Ok(Eigen { values, vectors })
}

#[cfg(test)]
#[test]
fn the_axes_of_wide_inputs_rebuild_their_products() {
    let inputs = nodelens_numerics::random::matrix(0, 5, 40).mapv(f64::from);
    let Eigen { values, vectors } = principal_axes(inputs.view()).unwrap();
    assert_eq!(vectors.dim(), (40, 5));
    let errors = (&vectors * &values).dot(&vectors.t()) - inputs.t().dot(&inputs);
    assert!(errors.iter().all(|error| error.abs() < 1e-9));
}
