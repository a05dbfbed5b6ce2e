//! What a search for distances leaves at each node, and the three features that follow from it.

use std::ops::AddAssign;

use super::layout::Block;
use super::source_sampling::SourceSums;

/// Positions among the three features.
pub(super) const CLOSENESS: usize = 0;
pub(super) const FARTHEST: usize = 2;

/// What the sources that reach a node have in total.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    sources: u32,
    pub farthest: u32,
    hops: u64,
    inverse_hops: f64,
}

impl Reach {
    /// Some `sources`, or none, at a distance of `hops`. Each adds `inverse` to harmonic centrality.
    #[inline(always)]
    pub fn new(sources: u32, hops: u32, inverse: f64) -> Self {
        Self {
            sources: sources * hops.min(1),
            farthest: sources.min(1) * hops,
            hops: u64::from(sources) * u64::from(hops),
            inverse_hops: f64::from(sources) * inverse,
        }
    }
}

impl AddAssign for Reach {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.sources += other.sources;
        self.farthest = self.farthest.max(other.farthest);
        self.hops += other.hops;
        self.inverse_hops += other.inverse_hops;
    }
}

/// Closeness, harmonic centrality and eccentricity in one `block` of a graph of so many `nodes`.
pub(super) fn estimate(block: Block, nodes: usize, found: &SourceSums<Reach>) -> Vec<[f64; 3]> {
    let SourceSums { sources, sums, .. } = found;
    let mut other_sources = vec![sources.len(); sums.len()];
    sources.iter().for_each(|source| other_sources[source.node] -= 1);
    let features = sums.iter().zip(other_sources).enumerate().map(|(node, (sum, others))| {
        let scale = (sums.len() - 1) as f64 / others as f64;
        let reached = f64::from(sum.sources);
        let share = scale * reached / (nodes - 1) as f64;
        let farthest = sum.farthest.max(u32::from(block.incoming.of(node).len() > 0));
        [reached / sum.hops.max(1) as f64 * share, scale * sum.inverse_hops, farthest.into()]
    });
    features.collect()
}
