//! Vectors in the small form that a layout needs: directions, in few columns of 16 bits.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_graph_core::Monitor;
use nodelens_numerics::svd::{Dense, RandomizedSvd};
use nodelens_numerics::{dense, stats};

use crate::Error;

/// What makes two vectors alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// A small angle between them, once the mean of all vectors is taken away.
    Angle,
    /// Like values in every column. This suits counts and other columns of unlike scales, whose
    /// size matters: each column is standardised, and its long tails are pulled in.
    Values,
}

/// A direction for each point.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Directions {
    /// The length of a row.
    pub columns: usize,
    /// The rows, one after another. Only the ratios within a row matter.
    pub values: Arc<Vec<i16>>,
}

impl Directions {
    /// Wider vectors are cut down to so many principal components.
    pub const MOST_COLUMNS: usize = 64;

    /// The directions that stand for the rows of `vectors`.
    pub fn of(
        vectors: ArrayView2<f64>,
        likeness: Likeness,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        if !vectors.iter().all(|value| value.is_finite()) {
            return Err(Error::NotFinite);
        }
        let mut rows = match likeness {
            Likeness::Angle => angles(vectors),
            Likeness::Values => lifted(vectors),
        };
        if rows.ncols() > Self::MOST_COLUMNS && rows.nrows() > 0 {
            rows = leading(rows.view(), Self::MOST_COLUMNS, monitor)?;
        }
        normalise(&mut rows);
        let values = rows.iter().map(|value| (value * f32::from(i16::MAX)) as i16).collect();
        Ok(Self { columns: rows.ncols(), values: Arc::new(values) })
    }

    pub(crate) fn unit_rows(&self) -> Array2<f32> {
        let shape = (self.values.len().checked_div(self.columns).unwrap_or(0), self.columns);
        let value = |(row, column)| f32::from(self.values[row * self.columns + column]);
        let mut rows = Array2::from_shape_fn(shape, value);
        normalise(&mut rows);
        rows
    }
}

fn angles(vectors: ArrayView2<f64>) -> Array2<f32> {
    let largest = vectors.fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
    let mut rows = vectors.mapv(|value| (value / largest) as f32);
    if rows.ncols() < 3 {
        // So few columns have hardly any angles to tell points apart by.
        return lifted(vectors);
    }
    normalise(&mut rows);
    centre(&mut rows);
    normalise(&mut rows);
    rows
}

/// Standardised rows with one more, constant column. Their angles then follow their distances.
fn lifted(vectors: ArrayView2<f64>) -> Array2<f32> {
    let height = 2.0 * (vectors.ncols().max(1) as f32).sqrt();
    let mut rows = Array2::from_elem((vectors.nrows(), vectors.ncols() + 1), height);
    for (given, mut column) in vectors.columns().into_iter().zip(rows.columns_mut()) {
        let largest = given.fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
        let values = Vec::from_iter(given.iter().map(|value| value / largest));
        let (mean, deviation) = (stats::mean(&values), stats::standard_deviation(&values));
        let scale = if deviation > 1e-12 { deviation.recip() } else { 0.0 };
        for (cell, value) in column.iter_mut().zip(values) {
            let score = ((value - mean) * scale) as f32;
            *cell = score / (1.0 + score.abs()).sqrt();
        }
    }
    rows
}

fn centre(rows: &mut Array2<f32>) {
    if let Some(mean) = rows.mean_axis(Axis(0)) {
        *rows -= &mean;
    }
}

fn normalise(rows: &mut Array2<f32>) {
    for mut row in rows.rows_mut() {
        let length = row.dot(&row).sqrt();
        row *= if length > 1e-15 { length.recip() } else { 0.0 };
    }
}

/// `rows` along at most `count` of their leading singular vectors.
fn leading(rows: ArrayView2<f32>, count: usize, monitor: &Monitor) -> Result<Array2<f32>, Error> {
    let check = || Ok::<_, Error>(monitor.check()?);
    if rows.iter().all(|&value| value == 0.0) {
        return Ok(Array2::zeros((rows.nrows(), count)));
    }
    let rank = count.min(rows.nrows()).min(rows.ncols());
    let svd = RandomizedSvd { rank, iterations: 2, seed: 0 };
    let axes = svd.right_vectors(&Dense(rows, check), &check)?;
    dense::try_product(rows, axes.view(), &check)
}

/// At most `count` principal components of `rows`.
pub(crate) fn principal(
    mut rows: Array2<f32>,
    count: usize,
    monitor: &Monitor,
) -> Result<Array2<f32>, Error> {
    centre(&mut rows);
    let check = || Ok::<_, Error>(monitor.check()?);
    let axes = nodelens_numerics::svd::axes(rows.view(), count.min(rows.ncols()), 1.0, &check)?;
    dense::try_product(rows.view(), axes.view(), &check)
}
