//! The exact silhouette, from matrix products that meet each pair of points once.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::{dense, simd, stats};
use rayon::prelude::*;

use crate::Error;
use crate::scale::{centred, rows_of};

/// Distances are computed in tiles of this many rows and columns, which fit the cache.
const TILE_ROWS: usize = 256;
const TILE_COLUMNS: usize = 256;
/// The strips of tiles that are in memory at a time.
const WAVE: usize = 64;

/// The mean Euclidean silhouette of `points`, in `O(n²d)` time and `O(nd)` memory.
///
/// A point that is alone in its cluster counts as 0, and so does every point of a single cluster.
pub fn silhouette(
    points: ArrayView2<f64>,
    cluster_of: &[u32],
    monitor: &Monitor,
) -> Result<f64, Error> {
    Ok(stats::mean(&silhouettes(points, cluster_of, monitor)?))
}

/// The silhouette of each point.
pub(crate) fn silhouettes(
    points: ArrayView2<f64>,
    cluster_of: &[u32],
    monitor: &Monitor,
) -> Result<Vec<f64>, Error> {
    if points.nrows() != cluster_of.len() {
        return Err(Error::RowCount { rows: points.nrows(), nodes: cluster_of.len() });
    }
    let sorted = Sorted::new(points, cluster_of);
    let (count, clusters) = (cluster_of.len(), &sorted.clusters);
    if clusters.len() < 2 {
        return Ok(vec![0.0; count]);
    }
    let mut strips = Vec::new();
    for (cluster, members) in clusters.iter().enumerate() {
        let starts = members.clone().step_by(TILE_ROWS);
        strips.extend(starts.map(|start| (cluster, start..members.end.min(start + TILE_ROWS))));
    }

    let stage = monitor.stage("silhouette", count);
    // For each point: its summed distance to the strips so far of the cluster at hand, and its
    // least mean distance to an earlier cluster.
    let (mut running, mut nearest) = (vec![0.0; count], vec![f64::INFINITY; count]);
    let mut widths = vec![0.0; count];
    for wave in strips.chunks(WAVE) {
        let sums = wave
            .par_iter()
            .with_max_len(1)
            .map(|(_, rows)| stage.advance(rows.len()).map(|()| sorted.strip(rows.clone())));
        for ((cluster, rows), sums) in wave.iter().zip(sums.collect::<Result<Vec<_>, Cancelled>>()?)
        {
            let members = &clusters[*cluster];
            for (point, sums) in rows.clone().zip(sums.by_row.rows()) {
                let later =
                    (cluster + 1..clusters.len()).map(|c| sums[c] / clusters[c].len() as f64);
                let other = later.fold(nearest[point], f64::min);
                let own = (running[point] + sums[*cluster]) / (members.len().max(2) - 1) as f64;
                let width = (other - own) / other.max(own).max(f64::MIN_POSITIVE);
                widths[sorted.order[point] as usize] = if members.len() > 1 { width } else { 0.0 };
            }
            simd::add_scaled(&mut running[rows.start..], 1.0, &sums.by_column);
            if rows.end == members.end {
                for (nearest, running) in nearest.iter_mut().zip(&mut running).skip(rows.end) {
                    *nearest = nearest.min(std::mem::take(running) / members.len() as f64);
                }
            }
        }
    }
    Ok(widths)
}

/// Points, listed cluster by cluster.
struct Sorted {
    /// Where each point stood before.
    order: Vec<u32>,
    points: Array2<f64>,
    squared_norms: Vec<f64>,
    clusters: Vec<Range<usize>>,
}

/// The distances from some consecutive points to themselves and to all later points.
struct Strip {
    /// For each of those points, summed by the cluster at the other end.
    by_row: Array2<f64>,
    /// For each point at the other end, summed over those points.
    by_column: Vec<f64>,
}

impl Sorted {
    fn new(points: ArrayView2<f64>, cluster_of: &[u32]) -> Self {
        let mut order: Vec<u32> = (0..cluster_of.len() as u32).collect();
        order.sort_by_key(|&point| cluster_of[point as usize]);
        let mut clusters: Vec<Range<usize>> = Vec::new();
        for members in order.chunk_by(|&a, &b| cluster_of[a as usize] == cluster_of[b as usize]) {
            let start = clusters.last().map_or(0, |last| last.end);
            clusters.push(start..start + members.len());
        }
        let points = centred(rows_of(points.as_standard_layout().view(), &order));
        let squared_norms = points.rows().into_iter().map(|row| row.dot(&row)).collect();
        Self { order, points, squared_norms, clusters }
    }

    fn strip(&self, rows: Range<usize>) -> Strip {
        let Self { points, squared_norms, clusters, .. } = self;
        let mut by_row = Array2::zeros((rows.len(), clusters.len()));
        let mut by_column = vec![0.0; points.nrows() - rows.start];
        let mut tile = Array2::zeros((0, 0));
        for (totals, start) in
            by_column.chunks_mut(TILE_COLUMNS).zip((rows.start..).step_by(TILE_COLUMNS))
        {
            let (width, end) = (totals.len(), start + totals.len());
            if tile.ncols() != width {
                tile = Array2::zeros((rows.len(), width));
            }
            let [ours, theirs] = [rows.clone(), start..end].map(|rows| points.slice(s![rows, ..]));
            dense::product_into(tile.view_mut(), ours, theirs.t());
            let met = clusters.partition_point(|c| c.end <= start)
                ..clusters.partition_point(|c| c.start < end);
            let products = tile.as_slice_mut().expect("rows are contiguous").chunks_mut(width);
            for ((row, &own), mut sums) in
                products.zip(&squared_norms[rows.clone()]).zip(by_row.rows_mut())
            {
                into_distances(row, own, &squared_norms[start..end], totals);
                for cluster in met.clone() {
                    let members = &clusters[cluster];
                    let part = members.start.max(start) - start..members.end.min(end) - start;
                    sums[cluster] += ndarray::aview1(&row[part]).sum();
                }
            }
        }
        Strip { by_row, by_column }
    }
}

/// Turns dot products into distances, given the squared norms, and adds them to `totals`.
fn into_distances(products: &mut [f64], own: f64, others: &[f64], totals: &mut [f64]) {
    simd::vectorized(
        #[inline(always)]
        move || {
            for ((cell, other), total) in products.iter_mut().zip(others).zip(totals) {
                let square = own + other - 2.0 * *cell;
                // Equal points leave only rounding, which the root would magnify.
                *cell = if square > 1e-14 * own { square.sqrt() } else { 0.0 };
                *total += *cell;
            }
        },
    );
}
