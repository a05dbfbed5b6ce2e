//! OFFER's two ways to put motif counts into a graph.

use std::fmt;
use std::str::FromStr;

use nodelens_graph_core::{Direction, EdgeList, Graph};
use serde::{Deserialize, Serialize};

use crate::{Error, MotifCounts};

/// How motif counts change a graph.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Refinement {
    /// Equation 1: each weight is multiplied by 1 + (copies on the edge) / (nodes of the motif).
    #[default]
    Weights,
    /// Equation 2, for walks: step along an edge in proportion to its copies. The result is
    /// directed. A node whose edges have no copies keeps them, with their weights.
    Transitions,
}

impl Refinement {
    /// Both refinements.
    pub const ALL: [Self; 2] = [Self::Weights, Self::Transitions];

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Weights => "weights",
            Self::Transitions => "transitions",
        }
    }
}

impl fmt::Display for Refinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Refinement {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|refinement| refinement.name() == name);
        found.ok_or_else(|| Error::UnknownRefinement(name.to_owned()))
    }
}

impl MotifCounts {
    /// Refines the `graph` that was counted. Nodes keep their indices and ids.
    pub fn refine(&self, graph: &Graph, refinement: Refinement) -> Result<Graph, Error> {
        let arcs = graph.outgoing();
        if (self.per_node.len(), self.per_arc.len()) != (graph.node_count(), arcs.targets().len()) {
            return Err(Error::OtherGraph);
        }
        match refinement {
            Refinement::Weights => {
                let factor = |arc| 1.0 + self.per_arc[arc] as f64 / self.motif.nodes() as f64;
                let weight = |_, _, arc| (arcs.weight(arc) * factor(arc)).min(f64::MAX);
                Ok(graph.with_weights(arcs.map_arcs(weight))?)
            }
            Refinement::Transitions => {
                let (mut ends, mut weights) = (Vec::new(), Vec::new());
                for node in graph.nodes() {
                    let stuck = self.per_arc[arcs.arcs(node)].iter().all(|&count| count == 0);
                    for edge in graph.edges_from(node) {
                        ends.push([edge.source, edge.target]);
                        weights.push(if stuck {
                            edge.weight
                        } else {
                            self.per_arc[edge.arc] as f64
                        });
                    }
                }
                // The builder drops the arcs of weight 0.
                let (ids, direction) = (graph.ids().clone(), Direction::Directed);
                Ok(EdgeList { ids, ends, weights: Some(weights), direction }
                    .build_in_order()?
                    .graph)
            }
        }
    }
}
