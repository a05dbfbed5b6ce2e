//! An embedding whose inner products rebuild the edges.

use ndarray::{Array2, s};
use nodelens_embeddings::{Embedder, Nrp, Request};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::simd;

use crate::Error;
use crate::features::{Feature, Row};

/// The rank is lower on a graph where the factors would have more entries than this.
const MOST_ENTRIES: usize = 1 << 27;
const MOST_RANK: usize = 128;

/// Products are taken over these shares of the columns, so that the ranker chooses the rank.
const PARTS: [(usize, Feature, Feature); 4] = [
    (8, Feature::Product0, Feature::Cosine0),
    (4, Feature::Product1, Feature::Cosine1),
    (2, Feature::Product2, Feature::Cosine2),
    (1, Feature::Product3, Feature::Cosine3),
];

pub(super) struct Factors {
    /// Each node as a source, and then as a target.
    vectors: Array2<f32>,
    /// For each node, 1 / its length as a target over each of the parts, and last as a source.
    scales: Vec<[f32; PARTS.len() + 1]>,
}

impl Factors {
    /// `arcs` is directed.
    pub fn fit(arcs: &Graph, seed: u64, monitor: &Monitor) -> Result<Self, Error> {
        let with_edges = |arcs: &nodelens_graph_core::Adjacency| {
            (0..arcs.node_count() as u32).filter(|&node| arcs.degree(node) > 0).count()
        };
        // A rank near that of the graph would only give its edges back.
        let telling = with_edges(arcs.outgoing()).min(with_edges(arcs.incoming())).div_ceil(4);
        let rank = (MOST_ENTRIES / arcs.node_count()).clamp(16, MOST_RANK).min(telling);
        let request =
            Request { seed, monitor: monitor.clone(), ..Request::with_dimension(2 * rank) };
        let method = Nrp { restart: 1.0, iterations: 3, ..Nrp::default() };
        let vectors = method.embed(arcs, &request)?.table.values().mapv(|entry| entry as f32);
        let scales = vectors.outer_iter().map(|row| {
            let scale = |columns: std::ops::Range<usize>| {
                let part = row.slice(s![columns]);
                (part.dot(&part) + 1e-12).sqrt().recip()
            };
            let [a, b, c, d] = PARTS.map(|(share, ..)| scale(rank..rank + rank / share));
            [a, b, c, d, scale(0..rank)]
        });
        Ok(Self { scales: scales.collect(), vectors })
    }

    #[inline(always)]
    fn halves(&self, node: u32) -> (&[f32], &[f32]) {
        let row = self.vectors.row(node as usize).to_slice().expect("it is contiguous");
        row.split_at(row.len() / 2)
    }

    #[inline(always)]
    pub fn describe(&self, source: u32, target: u32, row: &mut Row) {
        let ((leaving, entered), (_, other)) = (self.halves(source), self.halves(target));
        let [own, others] = [source, target].map(|node| self.scales[node as usize]);
        let (mut first, mut product, mut overlap) = (0, 0.0, 0.0);
        for (part, (share, as_product, as_cosine)) in PARTS.into_iter().enumerate() {
            let end = other.len() / share;
            product += simd::dot(&leaving[first..end], &other[first..end]);
            overlap += simd::dot(&entered[first..end], &other[first..end]);
            (row[as_product], row[as_cosine]) = (product, overlap * own[part] * others[part]);
            first = end;
        }
        let (as_source, as_target) = (own[PARTS.len()], others[PARTS.len() - 1]);
        row[Feature::ProductCosine] = product * as_source * as_target;
        (row[Feature::SourceLength], row[Feature::TargetLength]) =
            (as_source.recip(), as_target.recip());
    }
}
