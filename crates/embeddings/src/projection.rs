//! Centring, scaling and principal components, fitted on one graph and repeated on another.

use ndarray::parallel::prelude::*;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, aview1, s};
use nodelens_numerics::svd::{self, RandomizedSvd};
use nodelens_numerics::{dense, parallel, random};
use serde::{Deserialize, Serialize};

use crate::stored::StoredMatrix;
use crate::{Error, Request, vectors};

/// Principal components are fitted on at most so many rows.
pub(crate) const SAMPLE_ROWS: usize = 1 << 15;
/// Beyond so many columns, principal components come from the randomised SVD.
const WIDEST_EXACT: usize = 1024;
/// Rows to a parallel task.
const BLOCK_ROWS: usize = 1024;
/// Values here are of about size 1, so a standard deviation below this is rounding.
const NOISE: f64 = 1e-5;

/// A fitted map from rows to rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Projection {
    /// Some columns, each shifted and scaled.
    Columns(Vec<ScaledColumn>),
    /// `(row − means) · axes`.
    Axes { means: Vec<f32>, axes: StoredMatrix },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScaledColumn {
    position: usize,
    mean: f32,
    factor: f32,
}

/// Fits projections and keeps them, or else repeats those of a model in their order. So a method
/// is written once, for both training and applying.
pub(crate) struct Projector<'a> {
    pub request: &'a Request,
    fitted: Vec<Projection>,
    saved: Option<std::slice::Iter<'a, Projection>>,
}

impl<'a> Projector<'a> {
    pub fn new(request: &'a Request, saved: Option<&'a [Projection]>) -> Self {
        Self { request, fitted: Vec::new(), saved: saved.map(<[_]>::iter) }
    }

    /// What was fitted, in order.
    pub fn finish(self) -> Vec<Projection> {
        self.fitted
    }

    /// The model's next projection, or else the one that `fit` makes.
    pub fn next(
        &mut self,
        fit: impl FnOnce() -> Result<Projection, Error>,
    ) -> Result<&Projection, Error> {
        self.request.monitor.check()?;
        match &mut self.saved {
            Some(saved) => saved.next().ok_or_else(Error::damaged_model),
            None => Ok(self.fitted.push_mut(fit()?)),
        }
    }

    /// The columns that vary, each with mean 0 and variance 1.
    pub fn standardize(&mut self, matrix: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.project(&[matrix], || {
            let moments = Moments::of(matrix);
            let varying = (0..matrix.ncols()).filter(|&at| moments.variances[at] > NOISE * NOISE);
            let column = |at| moments.column(at, moments.variances[at].sqrt().recip());
            Ok(Projection::Columns(varying.map(column).collect()))
        })
    }

    /// The columns centred, and scaled together so that rows have the root mean square `length`.
    pub fn scale(&mut self, matrix: ArrayView2<f32>, length: f64) -> Result<Array2<f32>, Error> {
        self.project(&[matrix], || {
            let moments = Moments::of(matrix);
            let factor = moments.factor_to(length);
            Ok(Projection::Columns(
                (0..matrix.ncols()).map(|at| moments.column(at, factor)).collect(),
            ))
        })
    }

    /// The matrix itself if it has at most `count` columns, and else its principal components.
    pub fn narrow(&mut self, matrix: Array2<f32>, count: usize) -> Result<Array2<f32>, Error> {
        if matrix.ncols() <= count {
            return Ok(matrix);
        }
        let length = Moments::of(matrix.view()).variances.sum().sqrt();
        self.principal(&[(matrix.view(), length)], count)
    }

    /// Up to `count` principal components of some matrices side by side, each of which is first
    /// [scaled](Self::scale) to the length beside it.
    pub fn principal(
        &mut self,
        parts: &[(ArrayView2<f32>, f64)],
        count: usize,
    ) -> Result<Array2<f32>, Error> {
        let (request, views) = (self.request, Vec::from_iter(parts.iter().map(|part| part.0)));
        self.project(&views, || {
            let (mut means, mut factors) = (Vec::new(), Vec::new());
            for &(part, length) in parts {
                let moments = Moments::of(part);
                means.extend(moments.means.iter().map(|&mean| mean as f32));
                factors.resize(means.len(), moments.factor_to(length) as f32);
            }
            let sample = (sample_rows(&views, request.seed) - aview1(&means)) * aview1(&factors);
            let axes = principal_axes(sample.view(), count, request)?;
            let axes = axes * aview1(&factors).insert_axis(Axis(1));
            Ok(Projection::Axes { means, axes: StoredMatrix::of(axes.view()) })
        })
    }

    fn project(
        &mut self,
        parts: &[ArrayView2<f32>],
        fit: impl FnOnce() -> Result<Projection, Error>,
    ) -> Result<Array2<f32>, Error> {
        let request = self.request;
        match self.next(fit)? {
            Projection::Columns(columns) => scaled_columns(parts[0], columns),
            Projection::Axes { means, axes } => rotated(parts, means, axes, request),
        }
    }
}

/// The mean and the variance of each column.
pub(crate) struct Moments {
    pub means: Array1<f64>,
    pub variances: Array1<f64>,
}

impl Moments {
    pub fn of(matrix: ArrayView2<f32>) -> Self {
        let of_rows = |rows: std::ops::Range<usize>| {
            let (mut sums, mut squares) =
                (Array1::zeros(matrix.ncols()), Array1::zeros(matrix.ncols()));
            for row in matrix.slice(s![rows, ..]).rows() {
                Zip::from(&mut sums).and(&mut squares).and(row).for_each(|sum, square, &x| {
                    *sum += f64::from(x);
                    *square += f64::from(x) * f64::from(x);
                });
            }
            [sums, squares]
        };
        let add = |[a, b]: [Array1<f64>; 2], [c, d]: [Array1<f64>; 2]| [a + c, b + d];
        let [means, squares] = parallel::reduce(0..matrix.nrows(), BLOCK_ROWS, &of_rows, &add)
            .map(|sums| sums / matrix.nrows() as f64);
        Self { variances: (squares - &means * &means).mapv(|variance| variance.max(0.0)), means }
    }

    /// What gives the centred rows the root mean square `length`, or 0 if they are all the same.
    fn factor_to(&self, length: f64) -> f64 {
        let present = self.variances.sum().sqrt();
        if present > NOISE { length / present } else { 0.0 }
    }

    fn column(&self, position: usize, factor: f64) -> ScaledColumn {
        ScaledColumn { position, mean: self.means[position] as f32, factor: factor as f32 }
    }
}

/// At most [`SAMPLE_ROWS`] rows of the `parts`, side by side.
fn sample_rows(parts: &[ArrayView2<f32>], seed: u64) -> Array2<f32> {
    let rows = random::distinct(&mut random::stream(seed, &[]), parts[0].nrows(), SAMPLE_ROWS);
    let samples = Vec::from_iter(parts.iter().map(|part| part.select(Axis(0), &rows)));
    vectors::side_by_side(&Vec::from_iter(samples.iter().map(Array2::view)))
}

/// The first right singular vectors of `sample`, as many of `count` as it has.
pub(crate) fn principal_axes(
    sample: ArrayView2<f32>,
    count: usize,
    request: &Request,
) -> Result<Array2<f32>, Error> {
    let (check, rank) = (request.check(), count.min(sample.ncols()).min(sample.nrows()));
    if sample.ncols() <= WIDEST_EXACT.min(2 * sample.nrows()) {
        return svd::axes(sample, rank, 1.0, &check);
    }
    RandomizedSvd { rank, iterations: 3, seed: request.seed }
        .right_vectors(&svd::Dense(sample, check), &check)
}

fn scaled_columns(matrix: ArrayView2<f32>, columns: &[ScaledColumn]) -> Result<Array2<f32>, Error> {
    if columns.iter().any(|column| column.position >= matrix.ncols()) {
        return Err(Error::damaged_model());
    }
    let mut scaled = Array2::zeros((matrix.nrows(), columns.len()));
    Zip::from(scaled.rows_mut()).and(matrix.rows()).par_for_each(|to, from| {
        Zip::from(to)
            .and(columns)
            .for_each(|to, it| *to = (from[it.position] - it.mean) * it.factor);
    });
    Ok(scaled)
}

fn rotated(
    parts: &[ArrayView2<f32>],
    means: &[f32],
    axes: &StoredMatrix,
    request: &Request,
) -> Result<Array2<f32>, Error> {
    if parts.iter().map(ArrayView2::ncols).sum::<usize>() != means.len() {
        return Err(Error::damaged_model());
    }
    let axes = axes.view(means.len())?;
    let mut rotated = Array2::zeros((parts[0].nrows(), axes.ncols()));
    let blocks = rotated.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter().enumerate();
    blocks.try_for_each(|(block, out)| {
        let rows = block * BLOCK_ROWS..block * BLOCK_ROWS + out.nrows();
        let slices = Vec::from_iter(parts.iter().map(|part| part.slice(s![rows.clone(), ..])));
        let centred = vectors::side_by_side(&slices) - aview1(means);
        dense::product_into(out, centred.view(), axes);
        request.monitor.check()
    })?;
    Ok(rotated)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn a_saved_standardisation_keeps_its_means_and_its_columns() {
        let request = Request::default();
        let mut fitting = Projector::new(&request, None);
        let fitted = fitting.standardize(array![[7.0, 1.0], [7.0, 5.0]].view()).unwrap();
        assert_eq!(fitted, array![[-1.0], [1.0]]);
        let saved = fitting.finish();
        let mut repeating = Projector::new(&request, Some(&saved));
        assert_eq!(repeating.standardize(array![[0.0, 9.0]].view()).unwrap(), array![[3.0]]);
        assert!(repeating.standardize(array![[0.0, 9.0]].view()).is_err());
    }

    #[test]
    fn points_on_a_line_have_their_distance_along_it_as_first_component() {
        for width in [4, 1600] {
            let line = Array2::from_shape_fn((5, width), |(row, column)| (row + column) as f32);
            let along = Projector::new(&Request::default(), None).narrow(line, 1).unwrap();
            let step = (width as f32).sqrt();
            for (row, value) in along.iter().enumerate() {
                assert!((value.abs() - step * (row as f32 - 2.0).abs()).abs() < 1e-3);
            }
        }
    }
}
