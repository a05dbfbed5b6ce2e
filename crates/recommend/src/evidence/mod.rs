//! What one state of the graph says about any pair of nodes.

mod attributes;
mod candidates;
mod describe;
mod edges;
mod factors;
mod reasons;
mod regression;
mod tally;

use std::sync::Arc;

use nodelens_graph_core::{Attributes, Dataset, Direction, Graph, Monitor};
use rayon::prelude::*;

use crate::Error;
use attributes::Profiles;
pub(crate) use candidates::{HEAD, Scout};
use edges::EdgeFacts;
use factors::Factors;
pub use reasons::{Reason, Witnesses};
use regression::HubRegression;

/// The paths that all sources together may follow, and the bounds for one source.
const ALL_PATHS: usize = 2_000_000_000;
const FEWEST_PATHS: usize = 12_000;
const MOST_PATHS: usize = 250_000;
/// Sources to a parallel task.
const TASK: usize = 32;

/// Which nodes may be linked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ends<'a> {
    /// The side of each node, if there are two.
    pub sides: Option<&'a [u8]>,
    pub source_side: u8,
}

impl Ends<'_> {
    #[inline(always)]
    pub fn is_source(self, node: u32) -> bool {
        self.sides.is_none_or(|sides| sides[node as usize] == self.source_side)
    }

    #[inline(always)]
    pub fn is_target(self, node: u32) -> bool {
        self.sides.is_none_or(|sides| sides[node as usize] != self.source_side)
    }
}

/// The edges that are known, with what comes with them.
pub(crate) struct Known {
    pub graph: Graph,
    /// The time of each of [`Graph::edges`].
    pub times: Option<Vec<f64>>,
    pub attributes: Option<Arc<Attributes>>,
}

impl Known {
    pub fn all_of(dataset: &Dataset) -> Self {
        let Dataset { graph, times, attributes, .. } = dataset;
        Self { graph: graph.clone(), times: times.clone(), attributes: attributes.clone() }
    }
}

/// What is read of a node for every path that passes it.
#[derive(Debug, Clone, Copy)]
struct NodeFacts {
    degree: f32,
    /// 1 / √degree, or 0 without edges.
    rarity: f32,
    /// 1 / √(the sum of its neighbours' rarities), which turns shared rarity into a cosine.
    scale: f32,
    /// 1 / ln(degree), by which Adamic-Adar counts it.
    by_logarithm: f32,
    /// Whether it is on the side of the targets, and has edges.
    is_target: bool,
}

impl NodeFacts {
    /// The mean rarity of its neighbours.
    #[inline(always)]
    fn mean_rarity(self) -> f32 {
        if self.scale > 0.0 { (self.rarity / self.scale).powi(2) } else { 0.0 }
    }
}

/// A graph, and everything that is fitted on it once for all sources.
pub(crate) struct Evidence<'a> {
    ends: Ends<'a>,
    /// The edges from sources to targets. Only on one side can it be undirected.
    links: Graph,
    /// The edges without direction.
    plain: Graph,
    nodes: Vec<NodeFacts>,
    /// The targets, by falling in-degree.
    popular: Vec<u32>,
    edges: EdgeFacts,
    regression: HubRegression,
    factors: Factors,
    profiles: Option<Profiles>,
    /// The paths of two edges that one source may follow. Its other budgets are shares of this.
    paths: usize,
}

impl<'a> Evidence<'a> {
    pub fn new(known: &Known, ends: Ends<'a>, seed: u64, monitor: &Monitor) -> Result<Self, Error> {
        let plain = known.graph.unweighted().undirected();
        let links = match ends.sides {
            Some(_) => arcs_of(&plain, ends)?,
            None => known.graph.unweighted(),
        };
        let nodes = node_facts(&plain, ends);
        let mut popular = Vec::from_iter(plain.nodes().filter(|&v| nodes[v as usize].is_target));
        popular.sort_by_key(|&node| std::cmp::Reverse(links.incoming().degree(node)));
        let arcs = if links.is_directed() { links.clone() } else { arcs_of(&links, ends)? };
        let (regression, factors) = rayon::join(
            || HubRegression::fit(&links, &popular, monitor),
            || Factors::fit(&arcs, seed, monitor),
        );
        let sources = plain.nodes().filter(|&node| ends.is_source(node)).count();
        Ok(Self {
            edges: EdgeFacts::of(known, &plain, &popular),
            regression: regression?,
            factors: factors?,
            profiles: Profiles::fit(known, &plain, ends, seed, monitor)?,
            paths: (ALL_PATHS / sources.max(1)).clamp(FEWEST_PATHS, MOST_PATHS),
            ends,
            links,
            plain,
            nodes,
            popular,
        })
    }

    /// The nodes that `source` links to already.
    #[inline(always)]
    pub fn linked(&self, source: u32) -> &[u32] {
        self.links.neighbors(source)
    }

    pub fn has_edges(&self, node: u32) -> bool {
        self.plain.degree(node) > 0
    }

    /// Maps `items` in parallel, each with a [`Scout`] to work with, as a stage of this `name`.
    pub fn map<I: Sync, T: Send>(
        &self,
        name: &str,
        items: &[I],
        monitor: &Monitor,
        map: impl Fn(&mut Scout, &I) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let stage = monitor.stage(name, items.len());
        let tasks = items.par_chunks(TASK).map_init(
            || Scout::new(self),
            |scout, task| {
                stage.advance(task.len())?;
                Ok(Vec::from_iter(task.iter().map(|item| map(scout, item))))
            },
        );
        Ok(tasks.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
    }
}

/// The arcs of the undirected `graph` that start at a source.
fn arcs_of(graph: &Graph, ends: Ends) -> Result<Graph, Error> {
    let sources = graph.nodes().filter(|&node| ends.is_source(node));
    let arcs = sources.flat_map(|source| graph.neighbors(source).iter().map(move |&v| (source, v)));
    Ok(Graph::from_edges(graph.node_count(), arcs, Direction::Directed)?)
}

fn node_facts(plain: &Graph, ends: Ends) -> Vec<NodeFacts> {
    let inverse_root = |value: f32| if value > 0.0 { value.sqrt().recip() } else { 0.0 };
    let rarities = Vec::from_iter(plain.nodes().map(|v| inverse_root(plain.degree(v) as f32)));
    let facts = |node: u32| NodeFacts {
        degree: plain.degree(node) as f32,
        rarity: rarities[node as usize],
        scale: inverse_root(plain.neighbors(node).iter().map(|&v| rarities[v as usize]).sum()),
        by_logarithm: (plain.degree(node).max(2) as f32).ln().recip(),
        is_target: ends.is_target(node) && plain.degree(node) > 0,
    };
    plain.nodes().into_par_iter().map(facts).collect()
}
