//! The community block: where in the graph a node lies, at several scales.
//!
//! The factors of the edges tell small, tight groups apart, and eigenvectors the large ones. Each
//! loses several points where the other wins, so the block holds the principal components of both.

use ndarray::{Array2, s};
use nodelens_graph_core::Graph;

use super::plan::Share;
use crate::projection::{Projector, SAMPLE_ROWS};
use crate::propagation::Propagation;
use crate::spectra::Spectrum;
use crate::vectors::{first_columns, scale_rows, unit_rows};
use crate::weights::{Weights, dense_cost, eigen_cost, product_cost};
use crate::{Cost, Error, Prone, Request, dimension};

/// The strength of communities is judged by so many eigenvalues.
const JUDGED: usize = 32;
/// The most factors that are smoothed far.
const MOST_SMOOTH: usize = 96;
/// The longest walk over which factors are smoothed.
const FAR_STEPS: usize = 8;
const FACTORING: Prone = Prone { mu: 0.2, theta: 0.5, iterations: 3 };

/// The smoothest patterns of a graph, and what they say about it.
pub(super) struct Communities<'a> {
    weights: Weights<'a>,
    spectrum: Spectrum,
    large_scale: LargeScale,
    /// From 0, if no eigenvalue stands out from those of a random graph, to 1 if several do clearly.
    pub strength: f64,
}

/// The part that eigenvectors play in the block.
#[derive(Clone, Copy)]
pub(super) struct LargeScale {
    most_vectors: usize,
    weight: f64,
}

impl LargeScale {
    pub const ALONE: Self = Self { most_vectors: 176, weight: 1.4 };
    /// Smoothed attributes mark the large groups too, which frees columns for the small ones.
    pub const BESIDE_ATTRIBUTES: Self = Self { most_vectors: 95, weight: 0.7 };

    fn vectors(self, columns: usize, nodes: usize) -> usize {
        (columns.clamp(JUDGED, self.most_vectors) + 1).min(nodes)
    }
}

impl<'a> Communities<'a> {
    /// Prepares for a block of up to so many `columns`. `graph` is undirected.
    pub fn find(
        graph: &'a Graph,
        columns: usize,
        large_scale: LargeScale,
        request: &Request,
    ) -> Result<Self, Error> {
        let weights = Weights::of(graph);
        let spectrum =
            Spectrum::of(&weights, large_scale.vectors(columns, graph.node_count()), request)?;
        let (noise, first) = (spectrum.noise_level(&weights), spectrum.values[0]);
        let later = spectrum.values.iter().skip(1).take(JUDGED);
        let excess: f64 =
            later.map(|value| (value - noise).max(0.0) / (first - noise).max(0.05)).sum();
        Ok(Self { weights, spectrum, large_scale, strength: (excess / 4.0).min(1.0) })
    }

    /// The block for `graph`, with the direction that it was given with.
    pub fn block(
        self,
        graph: &Graph,
        share: Share,

        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let Self { weights, spectrum: Spectrum { values, vectors, .. }, large_scale, strength } =
            self;
        let is_joined = |node: usize| f64::from(weights.strengths[node] > 0.0);
        // Only this graph's nodes get these projections: new ones are placed among them.
        let mut projector = Projector::new(request, None);
        let fading =
            values.slice(s![1..]).mapv(|value| (value / values[0]).max(0.0).powi(2) as f32);
        let patterns = unit_rows(&vectors.slice(s![.., 1..]) * &fading);
        drop(vectors);

        let rank = share.columns.max(JUDGED).min(graph.node_count()).min(dimension::MOST);
        let factors = FACTORING.factor(&weights, rank, request)?;
        let mut factors = projector.scale(factors.view(), 1.0)?;
        scale_rows(&mut factors, is_joined);
        let far = Propagation::symmetric(&weights, &request.monitor);
        let far = unit_rows(far.smooth(first_columns(&factors, MOST_SMOOTH), FAR_STEPS, 0.0)?);
        let ways = Propagation::means_each_way(graph, &request.monitor);
        let near = ways.iter().map(|walk| walk.step(factors.view()).map(unit_rows));
        let near = near.collect::<Result<Vec<_>, _>>()?;

        let mut parts = vec![
            (patterns.view(), large_scale.weight * strength * strength),
            (factors.view(), 0.7),
            (far.view(), 0.7),
        ];
        parts.extend(near.iter().map(|means| (means.view(), 0.7 / (near.len() as f64).sqrt())));
        let mut components = projector.principal(&parts, share.columns)?;
        // More edges place a node more surely, and the unsure ones should sway a model less.
        scale_rows(&mut components, |node| {
            (weights.arcs.degree(node as u32) as f64).ln_1p().sqrt()
        });
        let mut block = projector.scale(components.view(), share.length)?;
        scale_rows(&mut block, is_joined);
        Ok(block)
    }

    /// The cost of [`find`](Self::find) and, if it is `wanted`, of the [`block`](Self::block).
    pub fn cost(graph: &Graph, columns: usize, wanted: bool) -> Cost {
        let (nodes, rank) = (graph.node_count(), columns.max(JUDGED));
        let smooth = LargeScale::ALONE.vectors(columns, nodes);
        let width = 2 * rank + smooth + MOST_SMOOTH.min(rank);
        let sampled = (SAMPLE_ROWS as f64 / nodes as f64).min(1.0);
        let block = FACTORING.factor_cost(graph, rank)
            + product_cost(graph, FAR_STEPS * MOST_SMOOTH.min(rank) + rank)
            + dense_cost(graph, width, sampled + columns as f64 / width as f64)
            + eigen_cost(width.min(nodes).min(dimension::MOST));
        Spectrum::cost(graph, smooth) + block * f64::from(wanted)
    }
}
