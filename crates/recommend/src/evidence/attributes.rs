//! The nodes' attributes, as vectors to compare.

use ndarray::{Array2, Axis, s};
use nodelens_embeddings::{AttributesAlone, Embedder, Request};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::nearest::{Best, Scored};
use nodelens_numerics::{random, simd};
use rayon::prelude::*;

use super::{Ends, Known};
use crate::Error;
use crate::features::{Feature, Row};

const DIMENSION: usize = 127;
/// A source is compared with at most so many nodes, to find those that are like it.
const MOST_COMPARED: usize = 1 << 13;

pub(super) struct Profiles {
    /// A row of unit length for each node, or of zeros if nothing sets its attributes apart.
    own: Array2<f32>,
    /// The mean of those rows over its neighbours.
    around: Array2<f32>,
    /// Sources that have edges.
    compared: Vec<u32>,
}

#[inline(always)]
fn row(matrix: &Array2<f32>, node: u32) -> &[f32] {
    matrix.row(node as usize).to_slice().expect("it is contiguous")
}

impl Profiles {
    /// `None` unless some attribute tells nodes apart.
    pub fn fit(
        known: &Known,
        plain: &Graph,
        ends: Ends,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Error> {
        let (attributes, monitor) = (known.attributes.clone(), monitor.clone());
        let request = Request::with_dimension(DIMENSION);
        let request = Request { attributes, monitor, seed, may_shrink: true, ..request };
        let table = match AttributesAlone::default().embed(plain, &request) {
            Err(nodelens_embeddings::Error::Attributes(_)) => return Ok(None),
            embedded => embedded?.table,
        };
        let own = directions(table.values().mapv(|entry| entry as f32));
        let mut around = Array2::zeros(own.dim());
        around.axis_iter_mut(Axis(0)).into_par_iter().enumerate().try_for_each(
            |(node, mut mean)| {
                let neighbors = plain.neighbors(node as u32);
                let share = (neighbors.len() as f32).recip();
                neighbors
                    .iter()
                    .for_each(|&other| mean.scaled_add(share, &own.row(other as usize)));
                request.monitor.check()
            },
        )?;
        let mut compared = random::permutation(&mut random::stream(seed, &[0]), plain.node_count());
        compared.retain(|&node| ends.is_source(node) && plain.degree(node) > 0);
        compared.truncate(MOST_COMPARED);
        compared.sort_unstable();
        Ok(Some(Self { own, around, compared }))
    }

    /// The `count` sources whose attributes are most like those of `source`.
    #[inline(always)]
    pub fn peers(&self, source: u32, count: usize) -> Vec<Scored> {
        let (own, mut best) = (row(&self.own, source), Best::new(count));
        for &other in &self.compared {
            let likeness = simd::dot(own, row(&self.own, other));
            if other != source && likeness > 0.0 {
                best.offer(other, likeness);
            }
        }
        best.into_sorted()
    }

    #[inline(always)]
    pub fn describe(&self, source: u32, target: u32, out: &mut Row) {
        let (own, around) = (row(&self.own, source), row(&self.around, source));
        let (others, around_other) = (row(&self.own, target), row(&self.around, target));
        out[Feature::OwnAttributes] = simd::dot(own, others);
        out[Feature::TargetAmongNeighbors] = simd::dot(around, others);
        out[Feature::SourceAmongNeighbors] = simd::dot(own, around_other);
        out[Feature::NeighborsAttributes] = simd::dot(around, around_other);
    }
}

/// Rows of unit length. A constant column goes in first, so that the cosine also tells apart rows
/// that differ only in length, as those of a single attribute do.
fn directions(vectors: Array2<f32>) -> Array2<f32> {
    let lengths = vectors.map_axis(Axis(1), |row| row.dot(&row).sqrt());
    let constant = 0.3 * lengths.mean().unwrap_or(0.0);
    let mut directions = Array2::from_elem((vectors.nrows(), vectors.ncols() + 1), constant);
    directions.slice_mut(s![.., 1..]).assign(&vectors);
    for (mut row, length) in directions.outer_iter_mut().zip(lengths) {
        row *= if length > 1e-4 * constant { length.hypot(constant).recip() } else { 0.0 };
    }
    directions
}
