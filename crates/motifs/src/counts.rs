//! The copies of one motif at every node and on every edge.

use nodelens_graph_core::{Graph, Monitor};

use crate::census::Census;
use crate::{Error, Motif, Oriented, cliques, orbits};

/// Where the copies of a motif are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MotifCounts {
    /// What was counted.
    pub motif: Motif,
    /// The copies in the whole graph.
    pub total: u64,
    /// The copies that hold each node: OFFER's motif node degree (MND).
    pub per_node: Vec<u64>,
    /// The copies that hold each arc of [`Graph::outgoing`]: OFFER's motif edge degree (MED).
    /// [`count_at_nodes`] leaves this empty.
    pub per_arc: Vec<u64>,
}

/// Counts the induced copies of `motif`, ignoring direction and weights.
pub fn count(graph: &Graph, motif: Motif, monitor: &Monitor) -> Result<MotifCounts, Error> {
    count_with(graph, motif, true, monitor)
}

/// Like [`count`] without the counts per arc, which for triangles takes half the time.
pub fn count_at_nodes(
    graph: &Graph,
    motif: Motif,
    monitor: &Monitor,
) -> Result<MotifCounts, Error> {
    count_with(graph, motif, false, monitor)
}

fn count_with(
    graph: &Graph,
    motif: Motif,
    arcs: bool,
    monitor: &Monitor,
) -> Result<MotifCounts, Error> {
    let oriented = Oriented::new(graph)?;
    match motif {
        Motif::Triangle if !arcs => totalled(motif, oriented.triangles_per_node(monitor)?, None),
        Motif::Triangle => {
            let per_edge = oriented.triangles_per_edge(monitor)?;
            let twice = oriented.sum_edges(|edge, _| [u64::from(per_edge[edge]); 2]);
            let per_node = twice.into_iter().map(|sum| sum / 2).collect();
            totalled(motif, per_node, Some(oriented.per_arc(graph, &per_edge)))
        }
        Motif::Clique4 | Motif::Clique5 => {
            let per_edge = cliques::per_edge(&oriented, motif, monitor)?;
            let sums = oriented.sum_edges(|edge, _| [u128::from(per_edge[edge]); 2]);
            let per_node = sums.into_iter().map(|sum| sum / (motif.nodes() as u128 - 1)).collect();
            totalled(motif, per_node, arcs.then(|| oriented.per_arc(graph, &per_edge)))
        }
        _ => {
            let census = Census::new(&oriented, &[motif], monitor)?;
            let per_node = oriented.map_ranks(|rank| orbits::copies(&census.orbits(rank), motif));
            totalled(
                motif,
                per_node,
                arcs.then(|| oriented.per_arc(graph, &census.per_edge(motif))),
            )
        }
    }
}

fn totalled<T: Copy + Into<u128>>(
    motif: Motif,
    per_node: Vec<T>,
    per_arc: Option<Vec<u64>>,
) -> Result<MotifCounts, Error> {
    let sum: u128 = per_node.iter().map(|&count| count.into()).sum();
    let total = motif.narrow(sum / motif.nodes() as u128)?;
    // No node has more than the total.
    let per_node = per_node.into_iter().map(|count| count.into() as u64).collect();
    Ok(MotifCounts { motif, total, per_node, per_arc: per_arc.unwrap_or_default() })
}
