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
    pub per_arc: Vec<u64>,
}

/// Counts the induced copies of `motif`, ignoring direction and weights.
pub fn count(graph: &Graph, motif: Motif, monitor: &Monitor) -> Result<MotifCounts, Error> {
    let oriented = Oriented::new(graph)?;
    let (per_node, per_arc) = match motif {
        Motif::Triangle => spread(&oriented, graph, motif, &oriented.count_triangles(monitor)?),
        Motif::Clique4 | Motif::Clique5 => {
            spread(&oriented, graph, motif, &cliques::per_edge(&oriented, motif, monitor)?)
        }
        _ => {
            let census = Census::new(&oriented, &[motif], monitor)?;
            let per_node = oriented.map_ranks(|rank| orbits::copies(&census.orbits(rank), motif));
            (per_node, oriented.per_arc(graph, &census.per_edge(motif)))
        }
    };
    let total = motif.narrow(per_node.iter().sum::<u128>() / motif.nodes() as u128)?;
    // No node has more than the total.
    let per_node = per_node.into_iter().map(|count| count as u64).collect();
    Ok(MotifCounts { motif, total, per_node, per_arc })
}

/// The copies of a `clique` per node and per arc, from those per edge.
fn spread<T: Copy + Default + Sync>(
    oriented: &Oriented,
    graph: &Graph,
    clique: Motif,
    per_edge: &[T],
) -> (Vec<u128>, Vec<u64>)
where
    u64: From<T>,
{
    let per_node = oriented.map_ranks(|rank| {
        let counts = oriented.links(rank).map(|link| u64::from(per_edge[link.edge as usize]));
        counts.map(<u128 as From<u64>>::from).sum::<u128>() / (clique.nodes() as u128 - 1)
    });
    (per_node, oriented.per_arc(graph, per_edge))
}
