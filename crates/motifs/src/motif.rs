//! The motifs that can be counted.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A small connected graph. A set of nodes is a copy of it if they have its edges and no others.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Motif {
    /// Three nodes, all joined.
    #[default]
    Triangle,
    /// Four nodes in a line.
    Path4,
    /// One node joined to three others.
    Star4,
    /// Four nodes in a circle.
    Cycle4,
    /// A triangle, and a fourth node joined to one of its corners.
    TailedTriangle,
    /// Two triangles that share an edge.
    Diamond,
    /// Four nodes, all joined.
    Clique4,
    /// Five nodes, all joined.
    Clique5,
}

impl Motif {
    /// Every motif, smallest first.
    pub const ALL: [Self; 8] = [
        Self::Triangle,
        Self::Path4,
        Self::Star4,
        Self::Cycle4,
        Self::TailedTriangle,
        Self::Diamond,
        Self::Clique4,
        Self::Clique5,
    ];

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Triangle => "triangle",
            Self::Path4 => "path4",
            Self::Star4 => "star4",
            Self::Cycle4 => "cycle4",
            Self::TailedTriangle => "tailed-triangle",
            Self::Diamond => "diamond",
            Self::Clique4 => "clique4",
            Self::Clique5 => "clique5",
        }
    }

    /// The number of its nodes.
    pub const fn nodes(self) -> usize {
        match self {
            Self::Triangle => 3,
            Self::Clique5 => 5,
            _ => 4,
        }
    }

    /// The number of its edges.
    pub const fn edges(self) -> usize {
        match self {
            Self::Triangle | Self::Path4 | Self::Star4 => 3,
            Self::Cycle4 | Self::TailedTriangle => 4,
            Self::Diamond => 5,
            Self::Clique4 => 6,
            Self::Clique5 => 10,
        }
    }

    /// Narrows a count of this motif to 64 bits.
    pub(crate) fn narrow(self, count: u128) -> Result<u64, Error> {
        count.try_into().map_err(|_| Error::Overflow(self))
    }
}

impl fmt::Display for Motif {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Motif {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|motif| motif.name() == name);
        found.ok_or_else(|| Error::UnknownMotif(name.to_owned()))
    }
}
