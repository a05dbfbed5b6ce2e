//! Kernel ridge regression in every view at once: on a node's words, its neighbours or its vector.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::dense;
use nodelens_numerics::sparse_rows::SparseRows;
use rayon::prelude::*;

use crate::Error;
use crate::known::Known;
use crate::matrices::{joined, rows_of};

/// Steps of conjugate gradients. Stopping early only adds to the penalty.
const SPARSE_STEPS: usize = 10;
const DENSE_STEPS: usize = 16;
/// Nodes that are compared with the training nodes together.
const BLOCK: usize = 256;
/// The noise in a label, in units of a row's product with itself.
const PENALTY: f32 = 1.5;
/// Columns that are solved together.
const PANEL: usize = 64;

/// Rows of unit length, so that their products are cosines.
fn unit_rows<R: Iterator<Item = (u32, f32)> + Clone>(
    rows: impl Iterator<Item = R>,
    width: usize,
) -> SparseRows {
    let mut matrix = SparseRows::new(width);
    for row in rows {
        let length = row.clone().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1e-20);
        matrix.push_row(row.map(|(column, value)| (column, value / length)));
    }
    matrix
}

/// Each node's neighbours, among which a hub counts for less.
pub(crate) fn neighbor_rows(graph: &Graph) -> SparseRows {
    let weight = |node: u32| (graph.degree(node) as f32).powf(-0.25);
    let weights = Vec::from_iter(graph.nodes().map(weight));
    let row = |node: u32| graph.neighbors(node).iter().map(|&far| (far, weights[far as usize]));
    unit_rows(graph.nodes().map(row), graph.node_count())
}

pub(crate) fn attribute_rows(sparse: &SparseRows) -> SparseRows {
    let (nodes, width) = sparse.shape();
    unit_rows((0..nodes).map(|node| sparse.row(node)), width)
}

/// Fits each view's `labels` on the `rows` of the nodes that it shows, and predicts every node.
pub(crate) fn on_rows(
    rows: &SparseRows,
    labels: ArrayView2<f32>,
    known: &Known,
    monitor: &Monitor,
) -> Result<Array2<f32>, Error> {
    let mut train = SparseRows::new(rows.shape().1);
    known.train.iter().for_each(|&node| train.push_row(rows.row(node)));
    let (transposed, check) = (train.transposed(), || monitor.check());
    let products = |rows: &SparseRows, duals: ArrayView2<f32>| {
        Ok(rows.times(transposed.times(duals, &check)?.view(), &check)?)
    };
    let duals = solve(labels, known, SPARSE_STEPS, |duals| products(&train, duals))?;
    products(rows, duals.view())
}

/// The same with the kernel `exp(−distance)` between `vectors`, whose spread is about 1.
pub(crate) fn on_vectors(
    vectors: ArrayView2<f32>,
    labels: ArrayView2<f32>,
    known: &Known,
    monitor: &Monitor,
) -> Result<Array2<f32>, Error> {
    // Measured from a mean, the squares lose no digits to the vectors' size.
    let train = rows_of(vectors, &known.train);
    let centre = train.sum_axis(Axis(0)) / train.nrows() as f32;
    let train = train - &centre;
    let squares = train.map_axis(Axis(1), |row| row.dot(&row));
    let kernel = |rows: ArrayView2<f32>| {
        let mut kernel = dense::product(rows, train.t());
        Zip::from(kernel.rows_mut()).and(rows.rows()).par_for_each(|mut products, row| {
            let own = row.dot(&row);
            products.zip_mut_with(&squares, |value, square| {
                *value = (-(own + square - 2.0 * *value).max(0.0).sqrt()).exp();
            });
        });
        kernel
    };
    let (among_train, check) = (kernel(train.view()), || Ok::<_, Error>(monitor.check()?));
    let duals = solve(labels, known, DENSE_STEPS, |duals| {
        dense::try_product(among_train.view(), duals, &check)
    })?;
    let mut fitted = Array2::zeros(labels.dim());
    let blocks = fitted.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter();
    blocks.zip(vectors.axis_chunks_iter(Axis(0), BLOCK)).try_for_each(|(fitted, rows)| {
        dense::product_into(fitted, kernel((&rows - &centre).view()).view(), duals.view());
        check()
    })?;
    Ok(fitted)
}

/// The weight of each training node in each column, by conjugate gradients. `times_kernel`
/// multiplies by the kernel among the training nodes.
fn solve(
    labels: ArrayView2<f32>,
    known: &Known,
    steps: usize,
    times_kernel: impl Fn(ArrayView2<f32>) -> Result<Array2<f32>, Error> + Sync,
) -> Result<Array2<f32>, Error> {
    let dots = |a: &Array2<f32>, b: &Array2<f32>| (a * b).sum_axis(Axis(0));
    let ratios = |a: &Array1<f32>, b: &Array1<f32>| a / &b.mapv(|it| it.max(1e-20));
    let solve = |(panel, labels): (usize, ArrayView2<f32>)| {
        let mut residuals = rows_of(labels, &known.train);
        let shown = Array2::from_shape_fn(residuals.dim(), |(at, column)| {
            f32::from(known.is_shown(known.train[at], (panel * PANEL + column) / known.width()))
        });
        let (mut duals, mut direction) = (Array2::zeros(residuals.dim()), residuals.clone());
        let mut squares = dots(&residuals, &residuals);
        for _ in 0..steps {
            let mut image = times_kernel(direction.view())?;
            Zip::from(&mut image).and(&shown).and(&direction).for_each(|image, shown, own| {
                *image = *image * shown + PENALTY * own;
            });
            let lengths = ratios(&squares, &dots(&direction, &image));
            duals += &(&direction * &lengths);
            residuals -= &(image * &lengths);
            let before = std::mem::replace(&mut squares, dots(&residuals, &residuals));
            direction = direction * ratios(&squares, &before) + &residuals;
        }
        Ok(duals)
    };
    let panels = labels.axis_chunks_iter(Axis(1), PANEL).into_par_iter().enumerate().map(solve);
    Ok(joined(&panels.collect::<Result<Vec<_>, Error>>()?))
}
