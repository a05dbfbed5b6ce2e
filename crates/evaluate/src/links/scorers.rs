//! The ways to score a pair of nodes. Higher means likelier to be an edge.

use ndarray::Array2;
use nodelens_graph_core::{Cancelled, Graph, Monitor, NodeTable, Sides};
use nodelens_numerics::sparse::LANES;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::rules::{Rule, RuleScorer};
use super::vectors::VectorScorer;
use crate::Error;
use crate::error::{check_nodes, check_rows, choose};

/// Pairs to a parallel task.
const TASK: usize = 512;
/// The batches of rows that are in memory together take at most this much.
const MOST_BYTES: usize = 1 << 30;
/// What one batch takes for each node: its rows, and three panels.
const BYTES_PER_NODE: usize = 4 * LANES * size_of::<f32>();

/// What scores a pair of nodes. The rules that need no embedding ignore weights, and all but the
/// degree product ignore direction.
#[derive(Debug, Clone, Copy)]
pub enum Scorer<'a> {
    /// The cosine of the two nodes' vectors, or 0 if one is zero.
    Cosine(&'a NodeTable),
    /// Their inner product, which keeps what a vector's length says about a node's popularity.
    InnerProduct(&'a NodeTable),
    /// The inner product of the first half of the source's vector with the second of the target's.
    SourceTarget(&'a NodeTable),
    /// Logistic regression on a vector made of the two, fitted on the training edges.
    Learned(&'a NodeTable),
    /// The common neighbours, each counting 1 / ln(degree).
    AdamicAdar,
    /// The common neighbours, each counting 1 / degree.
    ResourceAllocation,
    /// The paths of three edges, each divided by the root of its two inner nodes' degrees.
    PathsOfThree,
    /// Personalised PageRank: where walks of two to eight steps from the source end.
    PageRank,
    /// The source's out-degree times the target's in-degree.
    DegreeProduct,
}

/// How two nodes' vectors are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Similarity {
    /// By [`Scorer::Cosine`].
    Cosine,
    /// By [`Scorer::InnerProduct`].
    InnerProduct,
    /// By [`Scorer::SourceTarget`].
    SourceTarget,
    /// By [`Scorer::Learned`].
    Learned,
}

impl Similarity {
    /// Every one, simplest first.
    pub const ALL: [Self; 4] =
        [Self::Cosine, Self::InnerProduct, Self::SourceTarget, Self::Learned];

    /// The scorer that compares the rows of `embedding` this way.
    pub fn of(self, embedding: &NodeTable) -> Scorer<'_> {
        match self {
            Self::Cosine => Scorer::Cosine(embedding),
            Self::InnerProduct => Scorer::InnerProduct(embedding),
            Self::SourceTarget => Scorer::SourceTarget(embedding),
            Self::Learned => Scorer::Learned(embedding),
        }
    }

    /// Its name in JSON, and wherever a user chooses it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Cosine => "cosine",
            Self::InnerProduct => "inner-product",
            Self::SourceTarget => "source-target",
            Self::Learned => "learned",
        }
    }
}

impl std::str::FromStr for Similarity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose("scorer", name, &Self::ALL.map(|similarity| (similarity.name(), similarity)))
    }
}

/// A scorer that is ready for one training graph.
#[derive(Debug)]
pub struct FittedScorer {
    nodes: usize,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Vectors(VectorScorer),
    Rule(RuleScorer),
}

impl Scorer<'_> {
    /// Readies it for `train`, whose rows an embedding must have. `seed` draws training pairs.
    pub fn fit(
        self,
        train: &Graph,
        sides: Option<&Sides>,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<FittedScorer, Error> {
        let rule = |rule| Kind::Rule(RuleScorer::new(rule, train));
        if let Self::Cosine(table)
        | Self::InnerProduct(table)
        | Self::SourceTarget(table)
        | Self::Learned(table) = self
        {
            check_rows(train.ids(), table)?;
        }
        let kind = match self {
            Self::Cosine(table) => Kind::Vectors(VectorScorer::cosine(table)),
            Self::InnerProduct(table) => Kind::Vectors(VectorScorer::inner_product(table)),
            Self::SourceTarget(table) => Kind::Vectors(VectorScorer::source_target(table)?),
            Self::Learned(table) => {
                Kind::Vectors(VectorScorer::learned(table, train, sides, seed, monitor)?)
            }
            Self::AdamicAdar => rule(Rule::AdamicAdar),
            Self::ResourceAllocation => rule(Rule::ResourceAllocation),
            Self::PathsOfThree => rule(Rule::PathsOfThree),
            Self::PageRank => rule(Rule::PageRank),
            Self::DegreeProduct => rule(Rule::DegreeProduct),
        };
        Ok(FittedScorer { nodes: train.node_count(), kind })
    }
}

impl FittedScorer {
    /// Scores each of `sources` against every node, and maps those scores. `map` is given the
    /// source's position in `sources`, and may overwrite the scores.
    ///
    /// Sixteen sources take at most seven passes over the edges, or one over the vectors.
    pub fn map_rows<T: Send>(
        &self,
        sources: &[u32],
        monitor: &Monitor,
        map: impl Fn(usize, &mut [f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        check_nodes(sources, self.nodes)?;
        let stage = monitor.stage("ranking links", sources.len());
        let at_once = (MOST_BYTES / (BYTES_PER_NODE * self.nodes.max(1))).max(2);
        let batches = sources.par_chunks(LANES).enumerate();
        let batches = batches.with_min_len(sources.len().div_ceil(LANES) / at_once);
        let mapped = batches.map(|(number, batch)| {
            let mut rows: Array2<f32> = match &self.kind {
                Kind::Vectors(vectors) => vectors.rows(batch),
                Kind::Rule(rule) => rule.rows(batch, monitor)?,
            };
            stage.advance(batch.len())?;
            let rows = rows.outer_iter_mut().map(|row| row.into_slice().expect("it is contiguous"));
            Ok(Vec::from_iter((number * LANES..).zip(rows).map(|(at, row)| map(at, row))))
        });
        Ok(mapped.collect::<Result<Vec<_>, Cancelled>>()?.into_iter().flatten().collect())
    }

    /// Whether one pair costs as much as scoring its source against every node.
    pub fn needs_rows(&self) -> bool {
        matches!(&self.kind, Kind::Rule(rule) if rule.needs_rows())
    }

    /// The score of each pair.
    pub fn pairs(&self, pairs: &[[u32; 2]], monitor: &Monitor) -> Result<Vec<f64>, Error> {
        check_nodes(pairs.as_flattened(), self.nodes)?;
        if matches!(&self.kind, Kind::Rule(rule) if rule.prefers_rows(pairs)) {
            return self.pairs_from_rows(pairs, monitor);
        }
        let score = |&ends: &[u32; 2]| match &self.kind {
            Kind::Vectors(vectors) => vectors.pair(ends),
            Kind::Rule(rule) => rule.pair(ends),
        };
        let stage = monitor.stage("scoring links", pairs.len());
        let tasks = pairs.par_chunks(TASK);
        let tasks = tasks
            .map(|task| stage.advance(task.len()).map(|()| Vec::from_iter(task.iter().map(score))));
        Ok(tasks.collect::<Result<Vec<_>, Cancelled>>()?.concat())
    }

    fn pairs_from_rows(&self, pairs: &[[u32; 2]], monitor: &Monitor) -> Result<Vec<f64>, Error> {
        let mut order: Vec<usize> = (0..pairs.len()).collect();
        order.sort_by_key(|&at| pairs[at][0]);
        let runs: Vec<&[usize]> = order.chunk_by(|&a, &b| pairs[a][0] == pairs[b][0]).collect();
        let sources: Vec<u32> = runs.iter().map(|run| pairs[run[0]][0]).collect();
        let found = self.map_rows(&sources, monitor, |source, row| {
            Vec::from_iter(runs[source].iter().map(|&at| row[pairs[at][1] as usize]))
        })?;
        let mut scores = vec![0.0; pairs.len()];
        order.iter().zip(found.concat()).for_each(|(&at, score)| scores[at] = f64::from(score));
        Ok(scores)
    }
}
