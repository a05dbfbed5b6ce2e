//! Breadth-first search from many sources at once, with one bit per source at each node (Then et
//! al., "The More the Merrier", VLDB 2014).
//!
//! The bits that arrive at a node in one step are only counted, which gives its distances *from*
//! the sources.

use std::ops::{AddAssign, RangeInclusive};

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use super::layout::Block;
use super::lines::{Lines, from_fn};
use super::survey::{Search, Source, Tally};

/// Positions among the three features that the search gives.
pub(super) const CLOSENESS: usize = 0;
pub(super) const FARTHEST: usize = 2;

/// A search with `WORDS` words per node. With one word it takes the sources one by one, which
/// keeps the frontier in the cache where they would not meet anyway.
pub(super) struct BitSearch<'a, const WORDS: usize> {
    pub block: Block<'a>,
    /// The number of nodes in the whole graph.
    pub nodes: usize,
}

/// What the sources that reach a node have in total.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    sources: u32,
    pub farthest: u32,
    hops: u64,
    inverse_hops: f64,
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

/// Nodes, each with a set of sources.
type Wave<const WORDS: usize> = Vec<(usize, [u64; WORDS])>;

pub(super) struct Scratch<const WORDS: usize> {
    /// The sources that have reached each node.
    seen: Lines<u64, WORDS>,
    /// Where a node stands among the `arrivals`, from 1, or else 0 or [`FINISHED`].
    slots: Vec<u32>,
    /// The nodes that the last step reached, with the sources that were new to them.
    frontier: Wave<WORDS>,
    arrivals: Wave<WORDS>,
}

/// The slot of a node that every source has reached.
const FINISHED: u32 = u32::MAX;

#[inline(always)]
fn union<const WORDS: usize>(a: &[u64; WORDS], b: &[u64; WORDS]) -> [u64; WORDS] {
    from_fn(|word| a[word] | b[word])
}

/// Compares without a branch per word.
#[inline(always)]
fn same<const WORDS: usize>(a: &[u64; WORDS], b: &[u64; WORDS]) -> bool {
    (0..WORDS).fold(0, |differences, word| differences | (a[word] ^ b[word])) == 0
}

impl<const WORDS: usize> Scratch<WORDS> {
    /// Sends the frontier's sources along its arcs.
    #[inline(always)]
    fn push(&mut self, block: Block) {
        let Self { slots, frontier, arrivals, .. } = self;
        for (node, bits) in frontier {
            for target in block.outgoing.of(*node) {
                match slots[target] {
                    FINISHED => {}
                    0 => {
                        arrivals.push((target, *bits));
                        slots[target] = arrivals.len() as u32;
                    }
                    slot => {
                        let arrived = &mut arrivals[slot as usize - 1].1;
                        *arrived = union(arrived, bits);
                    }
                }
            }
        }
    }

    /// Lets every node that still lacks a source ask its neighbours, until it has them `all`.
    /// Returns the steps that it took.
    #[inline(always)]
    fn pull(
        &mut self,
        block: Block,
        all: &[u64; WORDS],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        const GROUP: usize = 16;
        let (seen, mut steps) = (&*self.seen.rows(), 0);
        for node in (0..seen.len()).filter(|&node| self.slots[node] != FINISHED) {
            monitor.check()?;
            let mut bits = seen[node];
            for group in block.incoming.groups(node, GROUP) {
                for other in group {
                    (bits, steps) = (union(&bits, &seen[other]), steps + 1);
                }
                if same(&bits, all) {
                    break;
                }
            }
            if !same(&bits, &seen[node]) {
                self.arrivals.push((node, bits));
            }
        }
        Ok(steps + seen.len())
    }
}

impl<const WORDS: usize> BitSearch<'_, WORDS> {
    #[inline(always)]
    fn spread(
        &self,
        batch: &[Source],
        scratch: &mut Scratch<WORDS>,
        sums: &mut [Reach],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let (block, mut all) = (self.block, [0; WORDS]);
        scratch.seen.rows().fill([0; WORDS]);
        scratch.slots.fill(0);
        for (bit, source) in batch.iter().enumerate() {
            let bits = from_fn(|word| u64::from(word == bit / 64) << (bit % 64));
            scratch.arrivals.push((source.node, bits));
            all = union(&all, &bits);
        }
        // The arcs into nodes that still lack a source.
        let mut open_arcs = block.incoming.arc_count();
        let mut steps = WORDS / 2 * sums.len();
        // A sampled source stands for a whole region, so 1 / hops would spike around it. The nodes
        // of that region share their mean instead.
        let is_sparse_sample = WORDS == 1 && sums.len() > *self.sample_sizes().end();
        let region_size = if is_sparse_sample { sums.len() / 256 } else { 0 };
        let (mut region, mut region_sum) = (Vec::new(), 0.0);
        for hops in 0u32.. {
            monitor.check()?;
            scratch.frontier.clear();
            steps += (4 + WORDS) * scratch.arrivals.len();
            let (seen, mut frontier_arcs, inverse) =
                (scratch.seen.rows(), 0, f64::from(hops).recip());
            let in_region = region.len() < region_size;
            for (node, bits) in scratch.arrivals.drain(..) {
                scratch.slots[node] = 0;
                let new: [u64; WORDS] = from_fn(|word| bits[word] & !seen[node][word]);
                let sources: u32 = new.iter().map(|word| word.count_ones()).sum();
                if sources == 0 {
                    continue;
                }
                seen[node] = union(&seen[node], &new);
                if same(&seen[node], &all) {
                    scratch.slots[node] = FINISHED;
                    open_arcs -= block.incoming.of(node).len();
                }
                scratch.frontier.push((node, new));
                frontier_arcs += block.outgoing.of(node).len();
                if hops > 0 {
                    if in_region {
                        region.push(node);
                        region_sum += inverse;
                    }
                    sums[node] += Reach {
                        sources,
                        farthest: hops,
                        hops: u64::from(sources) * u64::from(hops),
                        inverse_hops: if in_region { 0.0 } else { f64::from(sources) * inverse },
                    };
                }
            }
            if frontier_arcs == 0 {
                break;
            } else if 4 * frontier_arcs < open_arcs + sums.len() {
                scratch.push(block);
                steps += 2 * frontier_arcs;
            } else {
                steps += scratch.pull(block, &all, monitor)?;
            }
        }
        region.iter().for_each(|&node| sums[node].inverse_hops += region_sum / region.len() as f64);
        Ok(steps)
    }
}

impl<const WORDS: usize> Search<3> for BitSearch<'_, WORDS> {
    type Sum = Reach;
    type Scratch = Scratch<WORDS>;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn weight(&self, _: usize) -> u32 {
        1
    }

    fn width(&self) -> usize {
        if WORDS == 1 { 1 } else { 64 * WORDS }
    }

    fn sample_sizes(&self) -> RangeInclusive<usize> {
        if WORDS == 1 { 64..=2048 } else { 2048..=16384 }
    }

    fn scratch(&self) -> Self::Scratch {
        let nodes = self.block.nodes.len();
        Scratch {
            seen: Lines::zeros(nodes),
            slots: vec![0; nodes],
            frontier: vec![],
            arrivals: vec![],
        }
    }

    fn search(
        &self,
        batch: &[Source],
        scratch: &mut Self::Scratch,
        sums: &mut [Reach],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        simd::vectorized(
            #[inline(always)]
            || self.spread(batch, scratch, sums, monitor),
        )
    }

    fn estimate(&self, Tally { sources, sums, .. }: &Tally<Reach>) -> Vec<[f64; 3]> {
        let mut other_sources = vec![sources.len(); sums.len()];
        sources.iter().for_each(|source| other_sources[source.node] -= 1);
        let features = sums.iter().zip(other_sources).enumerate().map(|(node, (sum, others))| {
            let scale = (sums.len() - 1) as f64 / others as f64;
            let reached = f64::from(sum.sources);
            let share = scale * reached / (self.nodes - 1) as f64;
            let farthest = sum.farthest.max(u32::from(self.block.incoming.of(node).len() > 0));
            [reached / sum.hops.max(1) as f64 * share, scale * sum.inverse_hops, farthest.into()]
        });
        features.collect()
    }
}
