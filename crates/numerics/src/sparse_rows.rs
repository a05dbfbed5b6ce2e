//! A sparse matrix of any shape, such as nodes by words.

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis};

use crate::simd;

/// Rows to a parallel task.
const BLOCK_ROWS: usize = 256;

/// A matrix in compressed sparse rows.
#[derive(Debug, Clone, PartialEq)]
pub struct SparseRows {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
    width: usize,
}

impl SparseRows {
    /// A matrix of `width` columns that has no rows yet.
    pub fn new(width: usize) -> Self {
        Self { offsets: vec![0], columns: Vec::new(), values: Vec::new(), width }
    }

    /// Adds a row, as pairs of a column and a value.
    ///
    /// # Panics
    /// If a column is past the width.
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        for (column, value) in entries {
            assert!((column as usize) < self.width, "column {column} of {}", self.width);
            self.columns.push(column);
            self.values.push(value);
        }
        self.offsets.push(self.columns.len());
    }

    /// Its rows and its columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.offsets.len() - 1, self.width)
    }

    /// The entries of one row, as pairs of a column and a value.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone {
        let entries = self.offsets[row]..self.offsets[row + 1];
        self.columns[entries.clone()].iter().copied().zip(self.values[entries].iter().copied())
    }

    /// The matrix with rows and columns swapped.
    pub fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.width + 1];
        self.columns.iter().for_each(|&column| offsets[column as usize + 1] += 1);
        (1..offsets.len()).for_each(|column| offsets[column] += offsets[column - 1]);
        let (mut next, width) = (offsets.clone(), self.shape().0);
        let (mut columns, mut values) = (self.columns.clone(), self.values.clone());
        for row in 0..width {
            for (column, value) in self.row(row) {
                let at = &mut next[column as usize];
                (columns[*at], values[*at]) = (row as u32, value);
                *at += 1;
            }
        }
        Self { offsets, columns, values, width }
    }

    /// `self · dense`. `check` is called for each block of rows, and can end the work.
    pub fn times<E: Send>(
        &self,
        dense: ArrayView2<f32>,
        check: &(impl Fn() -> Result<(), E> + Sync),
    ) -> Result<Array2<f32>, E> {
        let (dense, width) = (dense.as_standard_layout(), dense.ncols());
        let cells = dense.as_slice().expect("the standard layout is contiguous");
        let mut product = Array2::zeros((self.shape().0, width));
        let blocks = product.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter().enumerate();
        blocks.try_for_each(|(block, mut sums)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (row, sum) in (block * BLOCK_ROWS..).zip(sums.rows_mut()) {
                        let sum = sum.into_slice().expect("rows are contiguous");
                        for (column, value) in self.row(row) {
                            simd::add_scaled(
                                sum,
                                value,
                                &cells[column as usize * width..][..width],
                            );
                        }
                    }
                },
            );
            check()
        })?;
        Ok(product)
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn products_agree_with_dense_ones(
        rows in proptest::collection::vec(proptest::collection::btree_map(0..7u32, -5..5i8, 0..7), 1..12),
    ) {
        let mut sparse = SparseRows::new(7);
        rows.iter().for_each(|row| sparse.push_row(row.iter().map(|(&at, &x)| (at, f32::from(x)))));
        let dense = Array2::from_shape_fn((rows.len(), 7), |(row, at)| {
            rows[row].get(&(at as u32)).map_or(0.0, |&x| f32::from(x))
        });
        let check = || Ok::<_, ()>(());
        proptest::prop_assert_eq!(sparse.times(dense.t(), &check), Ok(dense.dot(&dense.t())));
        let gram = sparse.transposed().times(dense.view(), &check);
        proptest::prop_assert_eq!(gram, Ok(dense.t().dot(&dense)));
    }
}
