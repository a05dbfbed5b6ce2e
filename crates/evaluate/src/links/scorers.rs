//! The ways to score a pair of nodes. Higher means likelier to be an edge.

use ndarray::{Array2, Axis};
use nodelens_graph_core::{Graph, Monitor, NodeTable};
use nodelens_models::{Examples, Logistic, LogisticParams, Scaler, Spread};
use nodelens_numerics::{random, simd};

use crate::Error;
use crate::non_edges::non_edges;

/// The most edges that the learned scorer trains on, beside as many non-edges.
const TRAINING_EDGES: usize = 10_000;
/// Edge vectors are wide, and the embedding has already fitted the training edges.
const PENALTY: f64 = 10.0;

/// The cosine of the two vectors, or 0 if one is zero.
pub(super) fn cosine(embedding: &NodeTable, ends: [u32; 2]) -> f64 {
    let [a, b] = ends.map(|node| {
        let row = embedding.row(node);
        let largest = row.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        row.iter().map(|value| value / largest).collect::<Vec<_>>()
    });
    simd::dot(&a, &b) / (simd::dot(&a, &a) * simd::dot(&b, &b)).sqrt().max(f64::MIN_POSITIVE)
}

/// The sum of 1 / ln(degree) over the common neighbours in an undirected graph.
pub(super) fn adamic_adar(graph: &Graph, mut ends: [u32; 2]) -> f64 {
    ends.sort_by_key(|&node| graph.degree(node));
    let common = graph.neighbors(ends[0]).iter().filter(|&&other| graph.has_edge(ends[1], other));
    common.fold(0.0, |sum, &other| sum + (graph.degree(other) as f64).ln().recip())
}

/// The source's out-degree times the target's in-degree.
pub(super) fn degree_product(graph: &Graph, [source, target]: [u32; 2]) -> f64 {
    graph.outgoing().degree(source) as f64 * graph.incoming().degree(target) as f64
}

/// Logistic regression on edge vectors, fitted on the training graph alone.
pub(super) struct Learned<'a> {
    vectors: EdgeVectors<'a>,
    scaler: Scaler,
    model: Logistic,
}

impl<'a> Learned<'a> {
    pub fn fit(
        train: &Graph,
        embedding: &'a NodeTable,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let rng = &mut random::stream(seed, &[2]);
        let mut chosen =
            random::distinct(rng, train.edge_count(), TRAINING_EDGES).into_iter().peekable();
        let edges = train.edges().enumerate().filter(|(at, _)| chosen.next_if_eq(at).is_some());
        let mut pairs: Vec<[u32; 2]> = edges.map(|(_, edge)| [edge.source, edge.target]).collect();
        let edges = pairs.len();
        pairs.extend(non_edges(train, edges, rng));
        let outputs = Array2::from_shape_fn((pairs.len(), 1), |(row, _)| f32::from(row < edges));

        let spreads = Spread::of_columns(embedding.values());
        let vectors = EdgeVectors { embedding, spreads, directed: train.is_directed() };
        let rows = vectors.of(&pairs);
        let scaler = Scaler::standardizing(rows.view());
        let inputs = scaler.transform(rows.view());
        let examples = Examples::new(inputs.view(), outputs.view())?;
        let model = LogisticParams { penalty: PENALTY }.fit(examples, monitor)?;
        Ok(Self { vectors, scaler, model })
    }

    pub fn scores(&self, pairs: &[[u32; 2]]) -> Vec<f64> {
        let inputs = self.scaler.transform(self.vectors.of(pairs).view());
        self.model
            .log_odds(inputs.view())
            .expect("edge vectors have one width")
            .into_iter()
            .map(f64::from)
            .collect()
    }
}

struct EdgeVectors<'a> {
    embedding: &'a NodeTable,
    spreads: Vec<Spread>,
    directed: bool,
}

impl EdgeVectors<'_> {
    /// For each dimension: the ends' product, distance and sum, and in a directed graph their difference.
    fn of(&self, pairs: &[[u32; 2]]) -> Array2<f64> {
        let terms = if self.directed { 4 } else { 3 };
        let mut vectors = Array2::zeros((pairs.len(), terms * self.spreads.len()));
        for (vector, ends) in vectors.axis_iter_mut(Axis(0)).zip(pairs) {
            let vector = vector.into_slice().expect("rows are contiguous");
            let rows = ends.map(|node| self.embedding.row(node));
            for (at, (out, spread)) in vector.chunks_mut(terms).zip(&self.spreads).enumerate() {
                let [a, b] = rows.map(|row| spread.standardize(row[at]));
                out.iter_mut()
                    .zip([a * b, (a - b).abs(), a + b, a - b])
                    .for_each(|(out, term)| *out = term);
            }
        }
        vectors
    }
}
