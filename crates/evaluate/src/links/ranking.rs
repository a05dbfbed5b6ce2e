//! Where a source's held-out edges land, when it ranks all nodes that it could link to.

use nodelens_graph_core::{Graph, Monitor, Sides};
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd;

use super::FittedScorer;
use super::negatives::side_of;
use crate::Error;
use crate::intervals::{Jackknife, NodeSum};

/// The length of the list that recall is taken on.
const TOP: usize = 10;

/// Some sources, with their held-out edges.
#[derive(Debug, Clone)]
pub(super) struct Ranking {
    train: Graph,
    sources: Vec<u32>,
    /// For each source.
    targets: Vec<Vec<Target>>,
    /// The nodes that are no source's candidates.
    barred: Vec<u32>,
}

#[derive(Debug, Clone, Copy)]
struct Target {
    node: u32,
    /// The node whose luck this is. An edge that is sought from both ends is one piece of luck,
    /// and goes to the end of lower degree, in whose recall it weighs more.
    owner: u32,
}

/// The means over the sources.
pub(super) struct RankMetrics {
    pub recall: Jackknife,
    pub mrr: Jackknife,
}

/// What one source found.
struct Found {
    /// The chance of each target to be in the top, if ties are broken at random.
    hits: Vec<f64>,
    /// The best target, and its rank.
    first: usize,
    rank: f64,
}

impl Ranking {
    /// Draws up to `most_sources` of the nodes that have `held_out` edges.
    pub fn new(
        train: &Graph,
        sides: Option<&Sides>,
        held_out: &[[u32; 2]],
        most_sources: usize,
        rng: &mut Stream,
    ) -> Self {
        let mut arcs = held_out.to_vec();
        if !train.is_directed() && sides.is_none() {
            arcs.extend(held_out.iter().map(|&[a, b]| [b, a]));
        }
        arcs.retain(|&[source, _]| side_of(sides, source) == 0);
        arcs.sort_unstable();
        arcs.dedup();
        let by_source: Vec<&[[u32; 2]]> = arcs.chunk_by(|a, b| a[0] == b[0]).collect();
        let drawn = random::distinct(rng, by_source.len(), most_sources);
        let sources: Vec<u32> = drawn.iter().map(|&at| by_source[at][0][0]).collect();
        let target = |&[source, node]: &[u32; 2]| {
            let is_sought_twice =
                sources.binary_search(&node).is_ok() && arcs.binary_search(&[node, source]).is_ok();
            let lower = std::cmp::min_by_key(source, node, |&end| (train.degree(end), end));
            Target { node, owner: if is_sought_twice { lower } else { source } }
        };
        let targets = drawn.iter().map(|&at| by_source[at].iter().map(target).collect()).collect();
        let is_barred =
            |&node: &u32| train.degree(node) == 0 || sides.is_some() && side_of(sides, node) == 0;
        let barred = train.nodes().filter(is_barred).collect();
        Self { train: train.clone(), sources, targets, barred }
    }

    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub fn measure(&self, scorer: &FittedScorer, monitor: &Monitor) -> Result<RankMetrics, Error> {
        let found = scorer.map_rows(&self.sources, monitor, |at, scores| self.find(at, scores))?;
        let [mut hits, mut sources] = [NodeSum::default(); 2];
        for (targets, found) in self.targets.iter().zip(&found) {
            for (target, hit) in targets.iter().zip(&found.hits) {
                hits.add(target.owner, hit / targets.len().min(TOP) as f64);
                sources.add(target.owner, (targets.len() as f64).recip());
            }
        }
        let reciprocal = |(targets, found): (&Vec<Target>, &Found)| {
            (targets[found.first].owner, found.rank.recip())
        };
        Ok(RankMetrics {
            // The shares of the sources add up to 1 only to rounding.
            recall: hits.total().ratio(sources.total()).map(|recall| recall.clamp(0.0, 1.0)),
            mrr: Jackknife::mean_of(self.targets.iter().zip(&found).map(reciprocal)),
        })
    }

    fn find(&self, at: usize, scores: &mut [f32]) -> Found {
        let (source, targets) = (self.sources[at], &self.targets[at]);
        let neighbors =
            [self.train.outgoing(), self.train.incoming()].map(|it| it.neighbors(source));
        for &node in [&self.barred, neighbors[0], neighbors[1], &[source]].into_iter().flatten() {
            scores[node as usize] = f32::NEG_INFINITY;
        }
        let score = |target: usize| scores[targets[target].node as usize];
        let mut order: Vec<usize> = (0..targets.len()).collect();
        order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        let mut found = Found { hits: vec![0.0; targets.len()], first: order[0], rank: 0.0 };
        for tied_targets in order.chunk_by(|&a, &b| score(a) == score(b)) {
            let (higher, tied) = count_higher_and_tied(scores, score(tied_targets[0]));
            if tied_targets[0] == found.first {
                found.rank = higher as f64 + (tied + 1) as f64 / (tied_targets.len() + 1) as f64;
            }
            if higher >= TOP {
                break;
            }
            let chance = (TOP - higher).min(tied) as f64 / tied as f64;
            tied_targets.iter().for_each(|&target| found.hits[target] = chance);
        }
        found
    }
}

fn count_higher_and_tied(scores: &[f32], own: f32) -> (usize, usize) {
    simd::vectorized(
        #[inline(always)]
        || {
            let (mut higher, mut tied) = (0u32, 0u32);
            for &score in scores {
                higher += u32::from(score > own);
                tied += u32::from(score == own);
            }
            (higher as usize, tied as usize)
        },
    )
}
