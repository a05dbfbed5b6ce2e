//! What roles and unusual nodes go by: a few numbers for each node that a user can check.

use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Dataset, Graph, Message, Monitor, message};
use nodelens_node_features::{Feature, FeatureSettings, Features, compute};
use nodelens_results::groups::Measure;
use rayon::prelude::*;

use crate::Error;

/// The work on shortest paths, in billions of steps. It only has to tell which nodes stand out.
const BUDGET: f64 = 3.0;

/// The measures that a graph has.
pub(crate) struct Measures {
    /// A value for each node. [`Measure::Edges`] is the first.
    pub columns: Vec<(Measure, Vec<f64>)>,
    /// The share of all shortest paths that pass through each node.
    pub paths: Vec<f64>,
    /// The number of nodes that those paths start from, if that is a sample.
    pub sources: Option<usize>,
    /// The nodes that have edges, side by side. A node is only compared with those of its side.
    pub sides: Vec<Vec<u32>>,
}

impl Measures {
    pub fn of(
        dataset: &Dataset,
        known: Option<&Features>,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let graph = &dataset.graph;
        let known = known.filter(|known| known.table.ids() == graph.ids());
        // A feature's values, and the number of sources if it is estimated from a sample.
        let read = |from: &Features, feature: Feature| {
            let estimate = from.approximate.iter().find(|it| it.feature == feature);
            Some((from.table.column(feature.name())?.to_vec(), estimate.and_then(|it| it.sources)))
        };
        let feature = |feature: Feature| -> Result<(Vec<f64>, Option<usize>), Error> {
            if let Some(found) = known.and_then(|known| read(known, feature)) {
                return Ok(found);
            }
            let features = vec![feature];
            let settings = FeatureSettings { features, seed, budget: BUDGET, ..Default::default() };
            let found = read(&compute(graph, &settings, monitor)?, feature);
            Ok(found.unwrap_or_else(|| (vec![0.0; graph.node_count()], None)))
        };

        let (outgoing, incoming) = (graph.outgoing(), graph.incoming());
        let edges = Vec::from_iter(graph.nodes().map(|node| graph.degree(node) as f64));
        let neighbors = per_edge(graph, |node| {
            let inward = if graph.is_directed() { incoming.neighbors(node) } else { &[] };
            graph.neighbors(node).iter().chain(inward).map(|&other| edges[other as usize]).sum()
        });
        let mut columns = vec![(Measure::Edges, edges), (Measure::NeighborEdges, neighbors)];
        if dataset.sides.is_none() {
            columns.push((Measure::Clustering, feature(Feature::Clustering)?.0));
        }
        if graph.is_directed() && dataset.sides.is_none() {
            columns.push((Measure::Outgoing, per_edge(graph, |node| outgoing.degree(node) as f64)));
        }
        if graph.is_weighted() {
            let weights = per_edge(graph, |node| {
                let inward = if graph.is_directed() { incoming.strength(node) } else { 0.0 };
                (outgoing.strength(node) + inward).min(f64::MAX)
            });
            columns.push((Measure::Weight, weights));
        }

        let mut sides = vec![Vec::new(); if dataset.sides.is_some() { 2 } else { 1 }];
        for node in graph.nodes().filter(|&node| graph.degree(node) > 0) {
            let side = dataset.sides.as_ref().map_or(0, |sides| sides.of_node[node as usize]);
            sides[usize::from(side)].push(node);
        }
        let (paths, sources) = feature(Feature::Betweenness)?;
        Ok(Self { columns, paths, sources, sides })
    }

    /// What a user should know about them.
    pub fn notice(&self) -> Option<Message> {
        let sources = count(self.sources?, "sampled node");
        Some(message!(
            "shares of shortest paths are estimated from {sources} to save time, so the unusual \
             nodes vary a little with the seed; roles and communities are not affected"
        ))
    }

    pub fn edges(&self) -> &[f64] {
        &self.columns[0].1
    }
}

/// Each node's `total`, divided by the number of its edges.
fn per_edge(graph: &Graph, total: impl Fn(u32) -> f64 + Sync) -> Vec<f64> {
    let mean = |node| total(node) / graph.degree(node).max(1) as f64;
    graph.nodes().into_par_iter().with_min_len(1024).map(mean).collect()
}

/// The logarithm of an amount, which stays finite at 0.
pub(crate) fn log(amount: f64) -> f64 {
    amount.max(f64::MIN_POSITIVE).ln()
}
