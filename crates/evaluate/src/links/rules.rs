//! Scores that come from the training graph alone, with no embedding.
//!
//! All but the degree product spread weight along edges. Sixteen sources do that together, in the
//! lanes of a panel, and only from the nodes that one of them has reached. So a step costs at most
//! one pass over the edges, however many paths a hub or a clique makes.

use ndarray::{Array2, Axis};
use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::simd;
use nodelens_numerics::sparse::{LANES, Lanes};

/// PageRank's chance of going on, and the steps that it takes past the source's neighbours.
const DAMPING: f32 = 0.85;
const PAGERANK_STEPS: usize = 7;
/// The nodes that are turned from a panel into rows together, and stay in cache meanwhile.
const BLOCK: usize = 256;
/// A binary search among neighbours costs about as much as this many edges of a panel.
const LOOKUP_COST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    AdamicAdar,
    ResourceAllocation,
    PathsOfThree,
    PageRank,
    DegreeProduct,
}

type Panel = Vec<Lanes<f32>>;

#[derive(Debug)]
pub(super) struct RuleScorer {
    rule: Rule,
    graph: Graph,
    /// What a path is multiplied by as it passes each node.
    factors: Vec<f32>,
}

impl RuleScorer {
    pub fn new(rule: Rule, train: &Graph) -> Self {
        let graph = if rule == Rule::DegreeProduct { train.clone() } else { train.undirected() };
        let factor = |degree: f32| match rule {
            Rule::AdamicAdar => degree.max(2.0).ln().recip(),
            Rule::ResourceAllocation | Rule::PageRank => degree.max(1.0).recip(),
            Rule::PathsOfThree => degree.max(1.0).sqrt().recip(),
            Rule::DegreeProduct => degree,
        };
        let factors = graph.nodes().map(|v| factor(graph.incoming().degree(v) as f32)).collect();
        Self { rule, graph, factors }
    }

    pub fn needs_rows(&self) -> bool {
        matches!(self.rule, Rule::PathsOfThree | Rule::PageRank)
    }

    /// Whether `pairs` are scored faster from whole rows, as common neighbours in a dense graph are.
    pub fn prefers_rows(&self, pairs: &[[u32; 2]]) -> bool {
        let (graph, nodes) = (&self.graph, self.graph.node_count());
        let lookups: usize = pairs.iter().map(|&[a, b]| graph.degree(a).min(graph.degree(b))).sum();
        let by_rows = pairs.len().min(nodes) * (nodes + 2 * graph.edge_count() / LANES);
        self.needs_rows() || self.rule != Rule::DegreeProduct && LOOKUP_COST * lookups > by_rows
    }

    /// The score of one pair, for a rule that does not [need rows](Self::needs_rows).
    pub fn pair(&self, mut ends: [u32; 2]) -> f64 {
        let (graph, factor) = (&self.graph, |node: u32| f64::from(self.factors[node as usize]));
        if self.rule == Rule::DegreeProduct {
            return graph.outgoing().degree(ends[0]) as f64 * factor(ends[1]);
        }
        ends.sort_by_key(|&node| graph.degree(node));
        let common = graph.neighbors(ends[0]).iter().filter(|&&v| graph.has_edge(ends[1], v));
        common.fold(0.0, |sum, &other| sum + factor(other))
    }

    /// The scores of a panel's worth of `sources`, each against every node.
    pub fn rows(&self, sources: &[u32], monitor: &Monitor) -> Result<Array2<f32>, Cancelled> {
        let shape = (sources.len(), self.graph.node_count());
        if self.rule == Rule::DegreeProduct {
            let out_degree = |(row, _)| self.graph.outgoing().degree(sources[row]) as f32;
            let out_degrees = Array2::from_shape_fn((sources.len(), 1), out_degree);
            return Ok(&out_degrees * &ndarray::aview1(&self.factors));
        }
        let mut neighbors = Lanes::zeros(shape.1);
        for (lane, &source) in sources.iter().enumerate() {
            self.graph.neighbors(source).iter().for_each(|&v| neighbors[v as usize].0[lane] = 1.0);
        }
        let mut scores = self.step(neighbors, 1.0, monitor)?;
        if self.rule == Rule::PathsOfThree {
            scores = self.step(scores, 1.0, monitor)?;
        } else if self.rule == Rule::PageRank {
            let mut walks = scores.clone();
            for _ in 1..PAGERANK_STEPS {
                walks = self.step(walks, DAMPING, monitor)?;
                scores.iter_mut().zip(&walks).for_each(|(sum, more)| sum.add_scaled(1.0, more));
            }
        }
        let mut rows = Array2::zeros(shape);
        for (mut rows, block) in rows.axis_chunks_iter_mut(Axis(1), BLOCK).zip(scores.chunks(BLOCK))
        {
            for (row, lane) in rows.outer_iter_mut().zip(0..LANES) {
                let row = row.into_slice().expect("it is contiguous");
                row.iter_mut().zip(block).for_each(|(to, scores)| *to = scores.0[lane]);
            }
        }
        Ok(rows)
    }

    /// Carries the weight at each node on to its neighbours.
    fn step(&self, from: Panel, scale: f32, monitor: &Monitor) -> Result<Panel, Cancelled> {
        let mut to = Lanes::zeros(from.len());
        simd::vectorized(
            #[inline(always)]
            || {
                for ((node, weights), factor) in self.graph.nodes().zip(&from).zip(&self.factors) {
                    if weights.0.iter().fold(0, |bits, weight| bits | weight.to_bits()) == 0 {
                        continue;
                    }
                    monitor.check()?;
                    let carried = Lanes(weights.0.map(|weight| weight * scale * factor));
                    for &other in self.graph.neighbors(node) {
                        to[other as usize].add_scaled(1.0, &carried);
                    }
                }
                Ok(())
            },
        )?;
        Ok(to)
    }
}
