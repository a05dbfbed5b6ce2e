//! How many hidden edges a ranking finds, beside the baselines.

use nodelens_evaluate::intervals::{NodeSum, Repeated, SHARE, TestSets};
use nodelens_evaluate::links::Scorer;
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::nearest::{Best, Scored};
use nodelens_numerics::stats::Estimate;
use serde::Serialize;

use crate::Error;
use crate::evidence::Ends;
use crate::features::{Feature, Row};
use crate::folds::Hidden;

/// A way to rank links that learns nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// See [`Scorer::PageRank`].
    #[serde(rename = "pagerank")]
    PageRank,
    /// See [`Scorer::ResourceAllocation`].
    ResourceAllocation,
    /// See [`Scorer::AdamicAdar`].
    AdamicAdar,
    /// See [`Scorer::PathsOfThree`].
    PathsOfThree,
    /// The target's in-degree.
    Popularity,
}

impl Rule {
    /// Every rule. Of those that tie, the first is used.
    pub const ALL: [Self; 5] = [
        Self::PageRank,
        Self::ResourceAllocation,
        Self::AdamicAdar,
        Self::PathsOfThree,
        Self::Popularity,
    ];

    /// Its name, for a sentence.
    pub const fn title(self) -> &'static str {
        match self {
            Self::PageRank => "personalised PageRank",
            Self::ResourceAllocation => "resource allocation",
            Self::AdamicAdar => "Adamic-Adar",
            Self::PathsOfThree => "paths of three",
            Self::Popularity => "popularity",
        }
    }

    fn scorer(self) -> Scorer<'static> {
        match self {
            Self::PageRank => Scorer::PageRank,
            Self::ResourceAllocation => Scorer::ResourceAllocation,
            Self::AdamicAdar => Scorer::AdamicAdar,
            Self::PathsOfThree => Scorer::PathsOfThree,
            Self::Popularity => Scorer::DegreeProduct,
        }
    }

    /// Its score of a candidate, within the budget that the features had.
    pub(crate) fn score(self, row: &Row) -> f32 {
        match self {
            Self::PageRank => row[Feature::PageRank],
            Self::ResourceAllocation => row[Feature::ResourceAllocation],
            Self::AdamicAdar => row[Feature::AdamicAdar],
            Self::PathsOfThree => row[Feature::PathsOfThree],
            Self::Popularity
                if row[Feature::SourceOutDegree] + row[Feature::TargetInDegree] > 0.0 =>
            {
                row[Feature::TargetInDegree]
            }
            Self::Popularity => row[Feature::TargetDegree],
        }
    }

    /// Has each source rank every node that it could link to in `graph`, with no budget.
    pub(crate) fn test(
        self,
        graph: &Graph,
        ends: Ends,
        hidden: &[Hidden],
        hits: &mut Hits,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let graph = if ends.sides.is_some() { graph.undirected() } else { graph.clone() };
        let sources = Vec::from_iter(hidden.iter().map(|it| it.source));
        let targets =
            Vec::from_iter(graph.nodes().filter(|&v| ends.is_target(v) && graph.degree(v) > 0));
        let fitted = self.scorer().fit(&graph, None, 0, monitor)?;
        let ranked = fitted.map_rows(&sources, monitor, |at, scores| {
            for &taken in graph.neighbors(sources[at]).iter().chain([&sources[at]]) {
                scores[taken as usize] = f32::NEG_INFINITY;
            }
            Best::of(hits.k, targets.iter().map(|&target| (target, scores[target as usize])))
        })?;
        hidden.iter().zip(&ranked).for_each(|(hidden, ranked)| hits.add(hidden, ranked));
        Ok(())
    }
}

/// How well one way to rank found the hidden edges, with 95% intervals.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Quality {
    /// A source's hidden edges among its `k` links, over as many as could be there.
    pub recall: Estimate,
    /// The share of its `k` links that are hidden edges.
    pub precision: Estimate,
    /// The sources that these are the means of.
    pub sources: usize,
}

/// Adds up what one way to rank found.
#[derive(Debug, Clone)]
pub(crate) struct Hits {
    k: usize,
    /// Whether an edge is sought from both its ends.
    is_symmetric: bool,
    recall: NodeSum,
    precision: NodeSum,
    shares: NodeSum,
    sources: usize,
}

impl Hits {
    pub fn new(k: usize, is_symmetric: bool) -> Self {
        let [recall, precision, shares] = [NodeSum::default(); 3];
        Self { k, is_symmetric, recall, precision, shares, sources: 0 }
    }

    pub fn add(&mut self, Hidden { source, targets }: &Hidden, ranked: &[Scored]) {
        for &target in targets {
            // An edge that is sought from both ends is one piece of luck.
            let owner = if self.is_symmetric { target.max(*source) } else { *source };
            let hit = f64::from(ranked.iter().any(|link| link.item == target));
            self.recall.add(owner, hit / targets.len().min(self.k) as f64);
            self.precision.add(owner, hit / self.k as f64);
            self.shares.add(owner, (targets.len() as f64).recip());
        }
        self.sources += 1;
    }

    pub fn quality(&self) -> Option<Quality> {
        let estimate = |sum: &NodeSum| {
            let mean = sum.total().ratio(self.shares.total()).map(|mean| mean.clamp(0.0, 1.0));
            Repeated::of_splits(&[mean], TestSets::fixed(self.sources), SHARE).estimate
        };
        (self.sources > 0).then(|| Quality {
            recall: estimate(&self.recall),
            precision: estimate(&self.precision),
            sources: self.sources,
        })
    }
}
