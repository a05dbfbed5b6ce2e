//! The figures that describe a whole graph.

use nodelens_graph_core::{Components, Graph, Monitor};
use nodelens_numerics::stats;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::triads::{Triads, ordered_pairs};

/// The size, degrees and clustering of a graph. Weights are ignored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphStatistics {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of pairs of nodes that are joined, in either direction.
    pub edges: usize,
    /// The number of arcs, if the graph is directed. A mutual pair is two.
    pub arcs: Option<usize>,
    /// The number of connected components, ignoring direction.
    pub components: usize,
    /// The number of nodes in the largest one.
    pub largest_component: usize,
    /// The number of nodes without edges.
    pub isolated_nodes: usize,
    /// The degrees: in plus out, if directed.
    #[serde(flatten)]
    pub degrees: DegreeStatistics,
    /// The share of the possible edges, or arcs if directed, that exist.
    pub density: f64,
    /// The number of triangles, ignoring direction.
    pub triangles: u64,
    /// Transitivity: how often one successor of a node leads to another.
    pub global_clustering: f64,
    /// The mean of [`Feature::Clustering`](crate::Feature::Clustering) over all nodes.
    pub mean_local_clustering: f64,
}

/// A summary of the degrees. Quantiles are interpolated linearly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DegreeStatistics {
    /// The smallest degree.
    pub min_degree: usize,
    /// The mean degree.
    pub mean_degree: f64,
    /// The median degree.
    pub median_degree: f64,
    /// The degree that 99% of the nodes do not exceed.
    pub p99_degree: f64,
    /// The largest degree.
    pub max_degree: usize,
}

impl GraphStatistics {
    /// Measures `graph`. The cost is that of listing its triangles.
    pub fn of(graph: &Graph, monitor: &Monitor) -> Result<Self, Error> {
        let mut degrees: Vec<f64> = graph.nodes().map(|node| graph.degree(node) as f64).collect();
        degrees.sort_unstable_by(f64::total_cmp);
        let components = Components::of(graph);

        let triads = Triads::new(graph)?;
        let per_node = triads.oriented.triangles_per_node(monitor)?;
        let triangles = per_node.iter().sum::<u64>() / 3;
        let (closed, local) = if graph.is_directed() {
            (triads.arcs_among_successors(monitor)? as f64, triads.clustering(monitor)?)
        } else {
            (6.0 * triangles as f64, triads.undirected_clustering(&per_node))
        };
        let open: f64 = graph.nodes().map(|node| ordered_pairs(graph.neighbors(node).len())).sum();
        let possible = ordered_pairs(graph.node_count()).max(1.0);

        Ok(Self {
            nodes: graph.node_count(),
            edges: triads.oriented.edge_count(),
            arcs: graph.is_directed().then(|| graph.edge_count()),
            components: components.count(),
            largest_component: components.sizes.iter().copied().max().unwrap_or(0),
            isolated_nodes: degrees.partition_point(|&degree| degree == 0.0),
            degrees: DegreeStatistics {
                min_degree: stats::quantile(&degrees, 0.0) as usize,
                mean_degree: stats::mean(&degrees),
                median_degree: stats::quantile(&degrees, 0.5),
                p99_degree: stats::quantile(&degrees, 0.99),
                max_degree: graph.max_degree(),
            },
            density: graph.outgoing().targets().len() as f64 / possible,
            triangles,
            global_clustering: closed / open.max(1.0),
            mean_local_clustering: stats::mean(&local),
        })
    }
}
