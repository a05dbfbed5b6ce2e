//! Dense products and factorisations. This is the only module that knows the algebra backend.
//!
//! faer's results vary with its thread count, so it always runs on one thread, and tall matrices
//! are cut into blocks of rows here. Factorisations run on faer, or on ndarray-linalg with the
//! `lapack` feature. A function that takes a `check` calls it for each block, and ends if it fails.

use std::convert::Infallible;

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::parallel::prelude::*;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};

use crate::parallel;

/// Rows to a parallel task.
const BLOCK_ROWS: usize = 1024;

/// A factorisation failed, which takes values that are not finite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a matrix factorisation did not converge; the values may be too large")]
pub struct NoConvergence;

/// `f32` or `f64`.
pub trait Real: ndarray::NdFloat + Default {
    #[doc(hidden)]
    fn multiply(out: ArrayViewMut2<Self>, a: ArrayView2<Self>, b: ArrayView2<Self>);
}

// Two concrete copies, so that faer's kernels compile here and not in every caller.
macro_rules! impl_real {
    ($($float:ty),*) => {$(
        impl Real for $float {
            fn multiply(mut out: ArrayViewMut2<Self>, a: ArrayView2<Self>, b: ArrayView2<Self>) {
                let (rows, columns) = out.dim();
                let values = out.as_slice_mut().expect("the output is in row-major order");
                let out = MatMut::from_row_major_slice_mut(values, rows, columns);
                with_matrix(a, |a| with_matrix(b, |b| {
                    faer::linalg::matmul::matmul(out, Accum::Replace, a, b, 1.0, Par::Seq)
                }));
            }
        }
    )*};
}
impl_real!(f32, f64);

/// Lends `view` to faer, copying it only if it is not contiguous.
fn with_matrix<T: Clone, R>(view: ArrayView2<T>, call: impl FnOnce(MatRef<T>) -> R) -> R {
    let (rows, columns) = view.dim();
    if let Some(values) = view.t().to_slice() {
        return call(MatRef::from_column_major_slice(values, rows, columns));
    }
    let standard = view.as_standard_layout();
    let values = standard.as_slice().expect("the standard layout is contiguous");
    call(MatRef::from_row_major_slice(values, rows, columns))
}

/// Writes `a · b` to `out`, on the calling thread.
///
/// # Panics
/// If the shapes do not agree, or `out` is not contiguous and row-major.
pub fn product_into<T: Real>(out: ArrayViewMut2<T>, a: ArrayView2<T>, b: ArrayView2<T>) {
    T::multiply(out, a, b);
}

/// `a · b`, in parallel over the rows of `a`.
pub fn product<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>) -> Array2<T> {
    let Ok(product) = try_product(a, b, &|| Ok::<_, Infallible>(()));
    product
}

/// [`product`], which `check` can end.
pub fn try_product<T: Real, E: Send>(
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Array2<T>, E> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    out.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS)
        .into_par_iter()
        .zip(a.axis_chunks_iter(Axis(0), BLOCK_ROWS))
        .try_for_each(|(out, a)| check().map(|()| product_into(out, a, b)))?;
    Ok(out)
}

/// `tall · square`, in the place of `tall`.
pub fn transformed<T: Real, E: Send>(
    mut tall: Array2<T>,
    square: ArrayView2<T>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Array2<T>, E> {
    tall.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter().try_for_each(|mut block| {
        try_product(block.view(), square, check).map(|product| block.assign(&product))
    })?;
    Ok(tall)
}

/// `tallᵀ · tall`, in double precision.
pub fn gram<E: Send>(
    tall: ArrayView2<f32>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Array2<f64>, E> {
    let block = |rows: std::ops::Range<usize>| {
        check()?;
        let wide = tall.slice(s![rows, ..]).mapv(f64::from);
        Ok(cross_product(wide.view(), wide.view()))
    };
    parallel::reduce(0..tall.nrows(), BLOCK_ROWS, &block, &|left, right| Ok(left? + right?))
}

/// `aᵀ · b` for two tall matrices, in parallel over their rows.
pub fn cross_product<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>) -> Array2<T> {
    let Ok(product) = try_cross_product(a, b, &|| Ok::<_, Infallible>(()));
    product
}

/// [`cross_product`], which `check` can end.
pub fn try_cross_product<T: Real, E: Send>(
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Array2<T>, E> {
    let block = |rows: std::ops::Range<usize>| {
        check()?;
        let mut out = Array2::zeros((a.ncols(), b.ncols()));
        product_into(out.view_mut(), a.slice(s![rows.clone(), ..]).t(), b.slice(s![rows, ..]));
        Ok(out)
    };
    parallel::reduce(0..a.nrows(), BLOCK_ROWS, &block, &|left, right| Ok(left? + right?))
}

/// The eigenpairs of a symmetric matrix, largest eigenvalue first.
#[derive(Debug, Clone)]
pub struct Eigen {
    /// The eigenvalues, in decreasing order.
    pub values: Array1<f64>,
    /// One unit eigenvector per column.
    pub vectors: Array2<f64>,
}

/// Decomposes a symmetric matrix in `O(n³)` time.
pub fn symmetric_eigen(matrix: ArrayView2<f64>) -> Result<Eigen, NoConvergence> {
    if matrix.is_empty() {
        return Ok(Eigen { values: Array1::zeros(0), vectors: Array2::zeros((0, 0)) });
    }
    if !matrix.iter().all(|value| value.is_finite()) {
        return Err(NoConvergence);
    }
    #[cfg(feature = "lapack")]
    let decompose = eigen_by_lapack;
    #[cfg(not(feature = "lapack"))]
    let decompose = eigen_by_faer;
    // Many eigenvalues that are zero but for rounding can stall the iteration. A shift moves them
    // away from zero, and changes no eigenvector.
    decompose(matrix).or_else(|NoConvergence| {
        let shift = matrix.fold(0.0, |largest, entry| entry.abs().max(largest));
        let shifted = decompose((shift * Array2::eye(matrix.nrows()) + matrix).view())?;
        Ok(Eigen { values: shifted.values - shift, ..shifted })
    })
}

#[cfg(any(test, not(feature = "lapack")))]
fn eigen_by_faer(matrix: ArrayView2<f64>) -> Result<Eigen, NoConvergence> {
    use faer::dyn_stack::{MemBuffer, MemStack};
    use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};

    let n = matrix.nrows();
    let (mut values, mut vectors) = (faer::diag::Diag::zeros(n), faer::Mat::zeros(n, n));
    let scratch =
        self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, Default::default());
    let mut scratch = MemBuffer::new(scratch);
    with_matrix(matrix, |matrix| {
        let (values, vectors) = (values.as_mut(), Some(vectors.as_mut()));
        let stack = MemStack::new(&mut scratch);
        self_adjoint_evd(matrix, values, vectors, Par::Seq, stack, Default::default())
    })
    .map_err(|_| NoConvergence)?;
    Ok(Eigen {
        values: Array1::from_shape_fn(n, |i| values[n - 1 - i]),
        vectors: Array2::from_shape_fn((n, n), |(row, i)| vectors[(row, n - 1 - i)]),
    })
}

#[cfg(feature = "lapack")]
fn eigen_by_lapack(matrix: ArrayView2<f64>) -> Result<Eigen, NoConvergence> {
    use ndarray_linalg::{Eigh, UPLO};

    let (values, vectors) = matrix.eigh(UPLO::Lower).map_err(|_| NoConvergence)?;
    Ok(Eigen {
        values: values.iter().rev().copied().collect(),
        vectors: vectors.slice(s![.., ..;-1]).as_standard_layout().into_owned(),
    })
}

/// Makes the columns of a tall matrix independent enough for single precision, keeping their span.
///
/// Also returns the small upper triangular matrix whose product with it has orthonormal columns.
/// This is Cholesky QR, shifted and repeated. Columns that depend on earlier ones turn into noise.
pub fn conditioned<E: From<NoConvergence> + Send>(
    mut tall: Array2<f32>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<(Array2<f32>, Array2<f64>), E> {
    let mut passes = 0;
    loop {
        let gram = try_cross_product(tall.view(), tall.view(), check)?.mapv(f64::from);
        let scales =
            gram.diag().mapv(|square| if square > 1e-30 { square.sqrt().recip() } else { 0.0 });
        let cosines = gram * &scales * scales.view().insert_axis(Axis(1));
        let shifted =
            |shift: f64| inverse_cholesky((shift * Array2::eye(scales.len()) + &cosines).view());
        let inverse =
            [1e-8, 1e-6, 1e-5, 1e-4, 1e-2].into_iter().find_map(shifted).ok_or(NoConvergence)?;
        let is_safe = inverse.rows().into_iter().all(|row| row.dot(&row) < 100.0);
        let whitening = (inverse * scales).reversed_axes();
        passes += 1;
        if is_safe || passes == 4 {
            return Ok((tall, whitening));
        }
        tall = transformed(tall, whitening.mapv(|entry| entry as f32).view(), check)?;
    }
}

/// The inverse of the lower Cholesky factor, if `matrix` is positive definite.
pub fn inverse_cholesky(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    #[cfg(feature = "lapack")]
    return inverse_cholesky_by_lapack(matrix);
    #[cfg(not(feature = "lapack"))]
    inverse_cholesky_by_faer(matrix)
}

#[cfg(any(test, not(feature = "lapack")))]
fn inverse_cholesky_by_faer(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    use faer::dyn_stack::{MemBuffer, MemStack};
    use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
    use faer::linalg::triangular_inverse::invert_lower_triangular;

    let n = matrix.nrows();
    let mut factor = with_matrix(matrix, |matrix| matrix.to_owned());
    let mut scratch =
        MemBuffer::new(cholesky_in_place_scratch::<f64>(n, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut scratch);
    cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, stack, Default::default())
        .ok()?;
    let mut inverse = faer::Mat::zeros(n, n);
    invert_lower_triangular(inverse.as_mut(), factor.as_ref(), Par::Seq);
    Some(Array2::from_shape_fn((n, n), |at| inverse[at]))
}

#[cfg(feature = "lapack")]
fn inverse_cholesky_by_lapack(matrix: ArrayView2<f64>) -> Option<Array2<f64>> {
    use ndarray_linalg::{Cholesky, Diag, SolveTriangular, UPLO};

    let factor = matrix.cholesky(UPLO::Lower).ok()?;
    factor.solve_triangular(UPLO::Lower, Diag::NonUnit, &Array2::eye(matrix.nrows())).ok()
}

/// Flips columns so that the entry of largest size in each is positive.
pub fn fix_signs<T: Real>(matrix: &mut Array2<T>) {
    let mut peaks = Array1::<T>::zeros(matrix.ncols());
    for row in matrix.rows() {
        peaks.zip_mut_with(&row, |peak, &x| *peak = if x.abs() > peak.abs() { x } else { *peak });
    }
    *matrix *= &peaks.mapv(T::signum);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    fn noise(rows: usize, columns: usize) -> Array2<f64> {
        let mut rng = random::stream(0, &[rows as u64, columns as u64]);
        Array2::from_shape_simple_fn((rows, columns), || random::unit(&mut rng) - 0.5)
    }

    fn assert_close(a: &Array2<f64>, b: &Array2<f64>) {
        assert!((a - b).iter().all(|gap| gap.abs() < 1e-9));
    }

    #[test]
    fn products_agree_with_ndarray_in_any_layout() {
        let (a, b) = (noise(2500, 9), noise(5, 9));
        assert_close(&product(a.view(), b.t()), &a.dot(&b.t()));
        let strided = a.slice(s![.., ..;2]);
        assert_close(&cross_product(strided, a.view()), &strided.t().dot(&a));
    }

    #[test]
    fn eigenpairs_rebuild_the_matrix() {
        let matrix = noise(30, 30) + noise(30, 30).t();
        let Eigen { values, vectors } = symmetric_eigen(matrix.view()).unwrap();
        assert!(values.iter().is_sorted_by(|a, b| a >= b));
        assert_close(&(&vectors * &values).dot(&vectors.t()), &matrix);
    }

    #[test]
    fn nearly_parallel_columns_become_orthonormal_with_the_same_span() {
        let tall = (noise(500, 12) * 1e-4 + noise(500, 1)).mapv(|entry| entry as f32);
        let (better, whitening) =
            conditioned(tall.clone(), &|| Ok::<_, NoConvergence>(())).unwrap();
        let (basis, tall) = (better.mapv(f64::from).dot(&whitening), tall.mapv(f64::from));
        assert!(
            (basis.t().dot(&basis) - Array2::<f64>::eye(12)).iter().all(|gap| gap.abs() < 1e-4)
        );
        assert!((basis.dot(&basis.t().dot(&tall)) - tall).iter().all(|gap| gap.abs() < 1e-5));
    }

    #[cfg(feature = "lapack")]
    #[test]
    fn both_backends_agree() {
        let matrix = noise(60, 60) + noise(60, 60).t();
        let ours = eigen_by_faer(matrix.view()).unwrap();
        let theirs = eigen_by_lapack(matrix.view()).unwrap();
        assert!((&ours.values - &theirs.values).iter().all(|gap| gap.abs() < 1e-9));
        assert_close(&ours.vectors.t().dot(&theirs.vectors).mapv(f64::abs), &Array2::eye(60));

        let gram = noise(90, 60).t().dot(&noise(90, 60));
        let ours = inverse_cholesky_by_faer(gram.view()).unwrap();
        assert_close(&ours, &inverse_cholesky_by_lapack(gram.view()).unwrap());
        assert_eq!(
            inverse_cholesky_by_faer(matrix.view()),
            inverse_cholesky_by_lapack(matrix.view())
        );
    }
}
