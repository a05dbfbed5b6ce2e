//! Recursive features: what they are called, and how they are computed on any graph.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use nodelens_graph_core::{Adjacency, Cancelled, Graph, Monitor};
use nodelens_motifs::Oriented;
use nodelens_numerics::memory;
use nodelens_numerics::simd::{self, LOOK_AHEAD};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Context, Cost, Error, Operation};

/// Features that share one pass over the edges.
const BATCH: usize = 8;
/// The fewest nodes that are worth a task.
const GRAIN: usize = 512;

/// One node's values in a pass: exactly one cache line.
#[repr(align(64))]
struct Line([f64; BATCH]);

/// A feature of a node's egonet. All but the last two add up edge weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Base {
    Degree,
    InDegree,
    OutDegree,
    EgonetEdges,
    LeavingEdges,
    Neighbors,
    Motifs,
}

/// A way to summarise a feature over a node's neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    Sum,
    Mean,
}

/// A base feature, summarised over neighbours once per step.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Feature {
    pub base: Base,
    pub steps: Vec<Step>,
}

impl Feature {
    pub fn children(&self) -> [Self; 2] {
        let child = |step| Self { base: self.base, steps: [&self.steps[..], &[step]].concat() };
        [Step::Sum, Step::Mean].map(child)
    }

    fn ancestor(&self, generation: usize) -> Self {
        Self { base: self.base, steps: self.steps[..generation].to_vec() }
    }
}

/// Reads as `mean(sum(degree))`.
impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in self.steps.iter().rev() {
            f.write_str(if *step == Step::Sum { "sum(" } else { "mean(" })?;
        }
        self.base.serialize(&mut *f)?;
        f.write_str(&")".repeat(self.steps.len()))
    }
}

/// The values of features on one graph, computed on demand.
pub(super) struct Columns {
    /// Without direction: a node's neighbours are those that it is joined to either way.
    graph: Graph,
    values: BTreeMap<Feature, Vec<f64>>,
    /// The base features that are worth telling apart on this graph.
    pub roots: Vec<Feature>,
}

impl Columns {
    /// Computes the base features.
    pub fn new(given: &Graph, context: &Context) -> Result<Self, Error> {
        let graph = given.undirected();
        let per_node = |value: &(dyn Fn(u32) -> f64 + Sync)| -> Vec<f64> {
            graph.nodes().into_par_iter().with_min_len(GRAIN).map(value).collect()
        };
        let degree = per_node(&|node| graph.outgoing().strength(node));
        let closing = closing_edges(&graph, &context.request.monitor)?;
        let inside = per_node(&|node| degree[node as usize] + closing[node as usize]);
        let leaving = per_node(&|node| {
            let around: f64 = graph.neighbors(node).iter().map(|&far| degree[far as usize]).sum();
            let leaving = around - degree[node as usize] - 2.0 * closing[node as usize];
            // With weights, a difference that should be 0 comes out as rounding noise.
            if leaving > 1e-12 * around { leaving } else { 0.0 }
        });
        let strengths = |arcs: &Adjacency| per_node(&|node| arcs.strength(node));
        let mut bases = vec![
            (Base::Degree, true, degree),
            (Base::InDegree, given.is_directed(), strengths(given.incoming())),
            (Base::OutDegree, given.is_directed(), strengths(given.outgoing())),
            (Base::EgonetEdges, true, inside),
            (Base::LeavingEdges, true, leaving),
            (Base::Neighbors, given.is_weighted(), per_node(&|node| graph.degree(node) as f64)),
        ];
        if let Some(counts) = &context.motif_degrees {
            bases.push((Base::Motifs, true, per_node(&|node| counts[node as usize] as f64)));
        }

        let mut columns = Self { graph, values: BTreeMap::new(), roots: Vec::new() };
        for (base, is_root, values) in bases {
            let feature = Feature { base, steps: Vec::new() };
            columns.roots.extend(is_root.then(|| feature.clone()));
            columns.values.insert(feature, values.into_iter().map(rounded).collect());
        }
        Ok(columns)
    }

    /// Whether the base of `feature` is known on this graph.
    pub fn supports(&self, feature: &Feature) -> bool {
        self.values.contains_key(&feature.ancestor(0))
    }

    /// The values of a feature that was [computed](Self::compute).
    pub fn get(&self, feature: &Feature) -> &[f64] {
        &self.values[feature]
    }

    /// Computes `features`, which must be [supported](Self::supports), and their ancestors.
    pub fn compute(&mut self, features: &[Feature], monitor: &Monitor) -> Result<(), Cancelled> {
        let oldest = features.iter().map(|feature| feature.steps.len()).max().unwrap_or(0);
        for generation in 0..oldest {
            let parents: BTreeSet<_> = (features.iter())
                .filter(|feature| feature.steps.len() > generation)
                .filter(|feature| !self.values.contains_key(&feature.ancestor(generation + 1)))
                .map(|feature| feature.ancestor(generation))
                .collect();
            for batch in Vec::from_iter(parents).chunks(BATCH) {
                monitor.check()?;
                self.add_children(batch);
            }
        }
        Ok(())
    }

    fn add_children(&mut self, parents: &[Feature]) {
        let graph = &self.graph;
        let columns: Vec<_> = parents.iter().map(|parent| self.get(parent)).collect();
        let pack =
            |node: usize| Line(std::array::from_fn(|at| columns.get(at).map_or(0.0, |c| c[node])));
        let mut rows = memory::with_capacity(graph.node_count());
        rows.par_extend((0..graph.node_count()).into_par_iter().with_min_len(GRAIN).map(pack));
        let targets = graph.outgoing().targets();
        let sum_around = |node: u32| {
            let mut sum = [0.0; BATCH];
            for arc in graph.outgoing().arcs(node) {
                simd::prefetch(&rows, targets[(arc + LOOK_AHEAD).min(targets.len() - 1)] as usize);
                simd::add_scaled(&mut sum, 1.0, &rows[targets[arc] as usize].0);
            }
            sum
        };
        let sums: Vec<_> =
            graph.nodes().into_par_iter().with_min_len(GRAIN).map(sum_around).collect();
        let children = parents.par_iter().enumerate().flat_map_iter(|(at, parent)| {
            let mean = |(sum, node): (&[f64; BATCH], _)| sum[at] / graph.degree(node).max(1) as f64;
            let means = sums.iter().zip(0..).map(mean).map(rounded).collect();
            parent
                .children()
                .into_iter()
                .zip([sums.iter().map(|s| rounded(s[at])).collect(), means])
        });
        self.values.par_extend(children);
    }
}

/// For each node of an undirected graph, the total weight of the edges between its neighbours.
pub(crate) fn closing_edges(graph: &Graph, monitor: &Monitor) -> Result<Vec<f64>, Error> {
    let (oriented, arcs) = (Oriented::new(graph)?, graph.outgoing());
    let Some(weights) = arcs.weights() else {
        return Ok(oriented.triangles_per_node(monitor)?.into_iter().map(|n| n as f64).collect());
    };
    let weights = oriented.map_edges(|a, b| arcs.find_arc(a, b).map_or(0.0, |at| weights[at]));
    // In fixed point the order of a sum does not matter. Weights that are too small for one unit
    // wait for a further pass, which few graphs need.
    const ONE: f64 = (1u64 << 63) as f64;
    const RANGE: f64 = (1u64 << 28) as f64;
    let largest_below = |top: f64| weights.iter().copied().filter(|&it| it < top).reduce(f64::max);
    let (mut totals, mut next) = (vec![0.0; graph.node_count()], largest_below(f64::INFINITY));
    while let Some(unit) = next {
        let band = unit / RANGE..=unit;
        let fixed =
            |weight: &f64| if band.contains(weight) { (weight / unit * ONE) as u64 } else { 0 };
        let sums =
            oriented.weights_opposite(&Vec::from_iter(weights.iter().map(fixed)), monitor)?;
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum as f64 / ONE * unit);
        next = largest_below(*band.start());
    }
    Ok(totals)
}

/// Keeps 30 bits, and stays finite. Sums of such values hardly depend on their order, so nodes
/// that are alike get the very same numbers.
fn rounded(value: f64) -> f64 {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - 30;
    f64::from_bits((value.abs().min(1e290).to_bits() + (1 << (DROPPED - 1))) >> DROPPED << DROPPED)
}

/// The cost of [`closing_edges`]. Each edge is checked against the neighbours of one end that rank
/// above it, and a node has at most √(2·edges) of those.
pub(crate) fn triangle_cost(graph: &Graph) -> Cost {
    const EDGE: Operation = Operation::new("triangles: orient an edge", 40.0);
    const PAIR: Operation = Operation::new("triangles: check two edges of a node", 0.5);

    let edges = graph.edge_count() as f64;
    let mut degrees = Vec::from_iter(graph.nodes().map(|node| graph.degree(node) as f64));
    degrees.sort_unstable_by(|a, b| b.total_cmp(a));
    // A neighbour ranks higher about as often as an end of any edge does.
    let (mut ends_above, mut pairs) = (0.0, 0.0);
    for (nodes_above, degree) in degrees.into_iter().enumerate() {
        pairs += (degree * ends_above / (2.0 * edges).max(1.0)).min(nodes_above as f64).powi(2);
        ends_above += degree;
    }
    EDGE * edges + PAIR * pairs
}
