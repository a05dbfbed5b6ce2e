//! Groups equal rows, so that each is computed once and equal nodes get equal vectors.

use foldhash::{HashMap, HashMapExt};
use ndarray::{Array2, ArrayView2, Axis, Zip};

/// The different rows of a matrix, in order of first appearance.
pub(crate) struct Distinct {
    pub rows: Array2<f64>,
    /// For each original row, its position in `rows`.
    pub of_node: Vec<usize>,
}

impl Distinct {
    pub fn of(matrix: &Array2<f64>) -> Self {
        let matrix = matrix.as_standard_layout();
        let mut numbers = HashMap::<&[u8], usize>::with_capacity(matrix.nrows());
        let mut firsts = Vec::new();
        let number = |node: usize| {
            let row = matrix.index_axis(Axis(0), node).to_slice().expect("rows are contiguous");
            *numbers.entry(bytemuck::cast_slice(row)).or_insert_with(|| {
                firsts.push(node);
                firsts.len() - 1
            })
        };
        let of_node = (0..matrix.nrows()).map(number).collect();
        Self { rows: select_rows(matrix.view(), &firsts), of_node }
    }

    /// Turns one vector per distinct row into one per node.
    pub fn spread(&self, vectors: ArrayView2<f64>) -> Array2<f64> {
        select_rows(vectors, &self.of_node)
    }
}

/// Copies the given rows, in parallel.
pub(crate) fn select_rows(matrix: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
    let mut selected = Array2::zeros((rows.len(), matrix.ncols()));
    Zip::from(selected.rows_mut()).and(rows).par_for_each(|mut to, &at| to.assign(&matrix.row(at)));
    selected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreading_the_distinct_rows_restores_the_matrix() {
        let matrix = ndarray::array![[1.0, 2.0], [2.0, 1.0], [1.0, 2.0]];
        let distinct = Distinct::of(&matrix);
        assert_eq!(distinct.of_node, [0, 1, 0]);
        assert_eq!(distinct.spread(distinct.rows.view()), matrix);
    }
}
