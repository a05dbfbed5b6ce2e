//! The leading singular vectors of a matrix that is known only by its products, by randomised
//! subspace iteration (Halko, Martinsson and Tropp, 2011).

use ndarray::{Array2, ArrayView2, s};

use crate::dense::{self, Eigen, NoConvergence};
use crate::random;
use crate::sparse::LANES;

/// A matrix that can be multiplied by blocks of vectors. A product may fail with `E`, which is how
/// the work is cancelled.
pub trait Operator<E> {
    /// Its rows and its columns.
    fn shape(&self) -> (usize, usize);
    /// `self · block`.
    fn times(&self, block: Array2<f32>) -> Result<Array2<f32>, E>;
    /// `selfᵀ · self · block`.
    fn gram_times(&self, block: Array2<f32>) -> Result<Array2<f32>, E>;
}

/// A dense matrix as an [`Operator`], with the check that its products make.
#[derive(Debug)]
pub struct Dense<'a, C>(pub ArrayView2<'a, f32>, pub C);

impl<E: Send, C: Fn() -> Result<(), E> + Sync> Operator<E> for Dense<'_, C> {
    fn shape(&self) -> (usize, usize) {
        self.0.dim()
    }

    fn times(&self, block: Array2<f32>) -> Result<Array2<f32>, E> {
        dense::try_product(self.0, block.view(), &self.1)
    }

    fn gram_times(&self, block: Array2<f32>) -> Result<Array2<f32>, E> {
        dense::try_cross_product(self.0, self.times(block)?.view(), &self.1)
    }
}

/// Settings of the randomised singular value decomposition.
#[derive(Debug, Clone, PartialEq)]
pub struct RandomizedSvd {
    /// The number of singular vectors.
    pub rank: usize,
    /// Power iterations, at least 1. Each takes one [`Operator::gram_times`].
    pub iterations: usize,
    /// Seeds the first block.
    pub seed: u64,
}

impl RandomizedSvd {
    /// The number of vectors that are iterated, on a matrix that has so many rows and columns.
    pub fn block(&self) -> usize {
        (self.rank + 8).next_multiple_of(LANES)
    }

    /// Orthonormal columns whose span nearly holds the leading right singular vectors.
    ///
    /// `check` is called throughout the dense algebra, and can end the work.
    pub fn basis<E: From<NoConvergence> + Send>(
        &self,
        matrix: &impl Operator<E>,
        check: &(impl Fn() -> Result<(), E> + Sync),
    ) -> Result<Array2<f32>, E> {
        let (rows, columns) = matrix.shape();
        let mut basis = random::matrix(self.seed, columns, self.block().min(rows).min(columns));
        for _ in 0..self.iterations {
            let (grown, whitening) = dense::conditioned(matrix.gram_times(basis)?, check)?;
            basis = dense::transformed(grown, whitening.mapv(|entry| entry as f32).view(), check)?;
        }
        Ok(basis)
    }

    /// The leading right singular vectors, one per column. The rank is at most the shorter side.
    pub fn right_vectors<E: From<NoConvergence> + Send>(
        &self,
        matrix: &impl Operator<E>,
        check: &(impl Fn() -> Result<(), E> + Sync),
    ) -> Result<Array2<f32>, E> {
        let basis = self.basis(matrix, check)?;
        let image = matrix.times(basis.clone())?;
        dense::try_product(basis.view(), axes(image.view(), self.rank, 1.0, check)?.view(), check)
    }
}

/// The small matrix whose product with `tall` is `U·Σ^power`, for the first `count` singular
/// triples of `tall`. Directions that hold nothing but rounding become zero.
pub fn axes<E: From<NoConvergence> + Send>(
    tall: ArrayView2<f32>,
    count: usize,
    power: f64,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Array2<f32>, E> {
    let Eigen { values, vectors } = dense::symmetric_eigen(dense::gram(tall, check)?.view())?;
    let scale = |&square: &f64| {
        if square > 1e-11 * values[0] { square.powf((power - 1.0) / 2.0) } else { 0.0 }
    };
    let mut axes = &vectors.slice(s![.., ..count]) * &values.slice(s![..count]).map(scale);
    dense::fix_signs(&mut axes);
    Ok(axes.mapv(|entry| entry as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffled_diagonal_has_its_largest_entries_first() {
        let entry = |column: usize| 0.8f32.powi(column as i32);
        let matrix = Array2::from_shape_fn((90, 60), |(row, column)| {
            if row == 7 * column % 90 { entry(column) } else { 0.0 }
        });
        let check = || Ok::<_, NoConvergence>(());
        let svd = RandomizedSvd { rank: 5, iterations: 3, seed: 0 };
        let right = svd.right_vectors(&Dense(matrix.view(), check), &check).unwrap();
        for ((row, column), value) in right.indexed_iter() {
            assert!((value.abs() - f32::from(row == column)).abs() < 1e-3, "{row}, {column}");
        }
        let roots = matrix.dot(&axes(matrix.view(), 3, 0.5, &check).unwrap());
        assert!((0..3).all(|at| (roots[(7 * at, at)] - entry(at).sqrt()).abs() < 1e-5));
    }
}
