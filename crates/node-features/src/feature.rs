//! The features that can be computed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A number that describes a node's place in a graph. Scales and conventions are networkx's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// The number of edges, in and out, over n − 1.
    Degree,
    /// One over the mean distance from the nodes that reach it, times their share of the graph.
    Closeness,
    /// The share of time that a random surfer spends there, with damping 0.85.
    Pagerank,
    /// The share of traffic that passes through, if it splits evenly at every fork.
    Load,
    /// The mean out-degree of the nodes that it leads to.
    NeighborDegree,
    /// Its entry in the leading eigenvector of Aᵀ, of unit length.
    Eigenvector,
    /// The sum of one over the distance from every other node.
    Harmonic,
    /// The share of shortest paths that pass through.
    Betweenness,
    /// Its entry in the leading eigenvector of AAᵀ, with maximum 1.
    Hub,
    /// Burt's constraint: how much its contacts are tied to each other.
    Constraint,
    /// The largest k such that it lies in a subgraph with all degrees at least k.
    Coreness,
    /// The distance to the farthest node that it reaches.
    Eccentricity,
    /// The share of the possible triangles at it that exist.
    Clustering,
}

impl Feature {
    /// Every feature, in the order of the ψ paper's program.
    pub const ALL: [Self; 13] = [
        Self::Degree,
        Self::Closeness,
        Self::Pagerank,
        Self::Load,
        Self::NeighborDegree,
        Self::Eigenvector,
        Self::Harmonic,
        Self::Betweenness,
        Self::Hub,
        Self::Constraint,
        Self::Coreness,
        Self::Eccentricity,
        Self::Clustering,
    ];

    /// The twelve features of the ψ paper: all but clustering.
    pub const PAPER: [Self; 12] = *Self::ALL.first_chunk().expect("there are thirteen");

    /// The name that users type, and that heads the feature's column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Degree => "degree",
            Self::Closeness => "closeness",
            Self::Pagerank => "pagerank",
            Self::Load => "load",
            Self::NeighborDegree => "neighbor-degree",
            Self::Eigenvector => "eigenvector",
            Self::Harmonic => "harmonic",
            Self::Betweenness => "betweenness",
            Self::Hub => "hub",
            Self::Constraint => "constraint",
            Self::Coreness => "coreness",
            Self::Eccentricity => "eccentricity",
            Self::Clustering => "clustering",
        }
    }

    /// Whether it can read weights, as the strengths of edges.
    pub const fn uses_weights(self) -> bool {
        matches!(
            self,
            Self::Degree | Self::Pagerank | Self::Eigenvector | Self::Hub | Self::Constraint
        )
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Feature {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|feature| feature.name() == name);
        found.ok_or_else(|| Error::UnknownFeature(name.to_owned()))
    }
}
