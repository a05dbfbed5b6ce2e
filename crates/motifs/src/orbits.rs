//! The places that a node can take in the connected graphs of two to four nodes.

use std::ops::Range;

use nodelens_graph_core::{Graph, Monitor};

use crate::census::Census;
use crate::{Error, Motif, Oriented};

/// The number of orbits.
pub const ORBITS: usize = 15;

/// The orbits of each graphlet: the edge, the open wedge, and then the first seven [`Motif`]s.
pub const GRAPHLETS: [Range<usize>; 9] =
    [0..1, 1..3, 3..4, 4..6, 6..8, 8..9, 9..12, 12..14, 14..15];

/// How often each node takes each place, numbered as by Pržulj and by ORCA.
///
/// | orbits | graphlet | places |
/// |---|---|---|
/// | 0 | edge | |
/// | 1, 2 | open wedge | end, middle |
/// | 3 | triangle | |
/// | 4, 5 | path | end, middle |
/// | 6, 7 | star | leaf, centre |
/// | 8 | cycle | |
/// | 9, 10, 11 | tailed triangle | of degree 1, 2, 3 |
/// | 12, 13 | diamond | of degree 2, 3 |
/// | 14 | clique | |
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Orbits {
    /// The counts of each node.
    pub per_node: Vec<[u64; ORBITS]>,
}

impl Orbits {
    /// The copies of each of the [`GRAPHLETS`] that hold `node`, in any place.
    pub fn graphlets(&self, node: u32) -> [u64; GRAPHLETS.len()] {
        GRAPHLETS.map(|orbits| self.per_node[node as usize][orbits].iter().sum())
    }
}

/// Counts the orbits of every node, in O(m^1.5) time plus a small share of the 4-cliques.
pub fn orbits(graph: &Graph, monitor: &Monitor) -> Result<Orbits, Error> {
    let oriented = Oriented::new(graph)?;
    let census = Census::new(&oriented, &Motif::ALL, monitor)?;
    let per_node = oriented.map_ranks(|rank| {
        let orbits = census.orbits(rank);
        // Stars grow with the cube of a degree, and everything else with the square of the edges.
        Motif::Star4.narrow(copies(&orbits, Motif::Star4))?;
        Ok(orbits.map(|count| count as u64))
    });
    Ok(Orbits { per_node: per_node.into_iter().collect::<Result<_, Error>>()? })
}

/// The copies of a `motif` of up to four nodes, from a node's orbits.
pub(crate) fn copies(orbits: &[u128; ORBITS], motif: Motif) -> u128 {
    orbits[GRAPHLETS[2 + motif as usize].clone()].iter().sum()
}
