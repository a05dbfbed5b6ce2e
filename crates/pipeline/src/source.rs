//! Where the vectors of an entry come from.

use std::fmt;
use std::str::FromStr;

use nodelens_embeddings::{AttributesAlone, Embedder, Family, Method};
use nodelens_evaluate::links::Scorer;
use nodelens_graph_core::Graph;
use nodelens_results::Kind;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Where a table of vectors, or a score for links, comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    Method(Method),
    /// An embedding that came with the graph.
    Given(String),
    /// All embeddings that came with the graph, side by side.
    AllGiven,
    Features,
    Joined(Vec<Source>),
    Random,
    Degree,
    LinkRule(LinkRule),
}

/// A baseline that scores pairs of nodes from the training graph alone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum LinkRule {
    AdamicAdar,
    ResourceAllocation,
    PathsOfThree,
    PageRank,
    DegreeProduct,
}

impl LinkRule {
    pub const ALL: [Self; 5] = [
        Self::AdamicAdar,
        Self::ResourceAllocation,
        Self::PathsOfThree,
        Self::PageRank,
        Self::DegreeProduct,
    ];

    pub fn scorer(self) -> Scorer<'static> {
        self.named().1
    }

    fn named(self) -> (&'static str, Scorer<'static>) {
        match self {
            Self::AdamicAdar => ("adamic-adar", Scorer::AdamicAdar),
            Self::ResourceAllocation => ("resource-allocation", Scorer::ResourceAllocation),
            Self::PathsOfThree => ("paths-of-three", Scorer::PathsOfThree),
            Self::PageRank => ("pagerank", Scorer::PageRank),
            Self::DegreeProduct => ("degree-product", Scorer::DegreeProduct),
        }
    }
}

impl Source {
    /// The attributes alone, without the graph.
    pub fn attributes() -> Self {
        Self::Method(AttributesAlone::default().into())
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Method(method) if method.name() == AttributesAlone::default().about().name => {
                Kind::Baseline
            }
            Self::Method(method) => match method.about().family {
                Family::Proximity => Kind::Proximity,
                Family::Structural => Kind::Structural,
                Family::Attribute => Kind::Attribute,
                Family::Blend => Kind::Blend,
            },
            Self::Given(_) => Kind::Given,
            Self::AllGiven | Self::Joined(_) => Kind::Joined,
            _ => Kind::Baseline,
        }
    }

    /// What it puts side by side, or else itself alone.
    pub fn parts(&self) -> &[Self] {
        if let Self::Joined(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The methods among its parts.
    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.parts().iter().filter_map(Self::method)
    }

    pub fn method(&self) -> Option<&Method> {
        if let Self::Method(method) = self { Some(method) } else { None }
    }

    /// Whether it scores pairs of nodes, and has no vectors.
    pub fn is_link_rule(&self) -> bool {
        matches!(self, Self::LinkRule(_))
    }

    /// Whether it holds the given embedding called `name`.
    pub fn holds_given(&self, name: &str) -> bool {
        let holds = |part: &Self| matches!(part, Self::Given(own) if own == name);
        self.parts().iter().any(|part| holds(part) || *part == Self::AllGiven)
    }

    pub fn holds_any_given(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Given(_) | Self::AllGiven))
    }

    pub fn holds_features(&self) -> bool {
        self.parts().contains(&Self::Features)
    }

    /// A rough cost of embedding `graph`, in seconds of one core.
    pub fn cost(&self, graph: &Graph, dimension: usize) -> f64 {
        self.methods().map(|method| method.cost(graph, dimension).seconds()).sum()
    }
}

impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.contains('+') {
            return text.split('+').map(str::parse).collect::<Result<_, _>>().map(Self::Joined);
        }
        let words = [Self::AllGiven, Self::Features, Self::Random, Self::Degree];
        match words.into_iter().find(|word| word.to_string().eq_ignore_ascii_case(text.trim())) {
            Some(word) => Ok(word),
            None => Ok(Self::Method(text.parse()?)),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => method.fmt(f),
            Self::Given(name) => f.write_str(name),
            Self::AllGiven => f.write_str("given"),
            Self::Features => f.write_str("features"),
            Self::Joined(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(Self::to_string)).join("+"))
            }
            Self::Random => f.write_str("random"),
            Self::Degree => f.write_str("degree"),
            Self::LinkRule(rule) => f.write_str(rule.named().0),
        }
    }
}
