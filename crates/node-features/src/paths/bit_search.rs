//! Breadth-first search from many sources at once, with one bit per source at each node (Then et
//! al., "The More the Merrier", VLDB 2014).
//!
//! The bits that arrive at a node in one step are only counted, which gives its distances *from*
//! the sources.

use std::ops::RangeInclusive;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd::{self, Simd, WithSimd};

use super::layout::Block;
use super::lines::Lines;
use super::reach::{self, Reach};
use super::source_sampling::{PathSearch, Source, SourceSums};

/// The words of bits at each node: one cache line.
const WORDS: usize = 8;
type Bits = [u64; WORDS];
/// What it costs to count a node's bits and to push along an arc, in pulls along an arc.
const COUNT: usize = 10;
const PUSH: usize = 3;

pub(super) struct BitSearch<'a> {
    pub block: Block<'a>,
    /// The number of nodes in the whole graph.
    pub nodes: usize,
}

pub(super) struct Scratch {
    /// The sources that have reached each node.
    seen: Lines<u64, WORDS>,
    /// The same, with those that arrive in the step at hand.
    next: Lines<u64, WORDS>,
    states: Vec<State>,
    /// Room for the nodes that the last step brought new sources to.
    frontier: Vec<u32>,
    /// Room for the nodes that the step at hand may do that for.
    arrivals: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The sources that have reached the node.
    sources: u32,
    /// The last step that had it among the arrivals, or [`FINISHED`].
    step: u32,
}

/// The step of a node that every source has reached.
const FINISHED: u32 = u32::MAX;

#[inline(always)]
fn add_bits<S: Simd>(simd: S, to: &mut Bits, from: &Bits) {
    for (to, &from) in S::as_mut_simd_u64s(to).0.iter_mut().zip(S::as_simd_u64s(from).0) {
        *to = simd.or_u64s(*to, from);
    }
}

/// One batch, ready to run with the best instructions.
struct Run<'a> {
    block: Block<'a>,
    batch: &'a [Source],
    scratch: &'a mut Scratch,
    sums: &'a mut [Reach],
    monitor: &'a Monitor,
}

impl Run<'_> {
    /// Sends the sources of the first `frontier` nodes along their arcs. Returns the arrivals.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, frontier: usize, step: u32) -> usize {
        let Scratch { seen, next, states, frontier: nodes, arrivals } = self.scratch;
        let (seen, next, states, arrivals) =
            (seen.rows(), next.rows(), &mut states[..], &mut arrivals[..]);
        let mut found = 0;
        for &node in &nodes[..frontier] {
            let bits = seen[node as usize];
            for target in self.block.outgoing.of(node as usize) {
                add_bits(simd, &mut next[target], &bits);
                arrivals[found] = target as u32;
                found += usize::from(states[target].step < step);
                states[target].step = states[target].step.max(step);
            }
        }
        found
    }

    /// Lets every node that still lacks a source ask its neighbours, until it has them `all`.
    /// Returns the arrivals, and the steps that it took.
    #[inline(always)]
    fn pull<S: Simd>(&mut self, simd: S, all: &Bits) -> Result<[usize; 2], Cancelled> {
        const GROUP: usize = 16;
        let Scratch { seen, next, states, arrivals, .. } = self.scratch;
        let (seen, next, mut found, mut steps) = (&*seen.rows(), next.rows(), 0, 0);
        for node in (0..seen.len()).filter(|&node| states[node].step != FINISHED) {
            self.monitor.check()?;
            let (mut bits, mut others) = (seen[node], self.block.incoming.slice(node));
            loop {
                let group = others.split_off(..GROUP.min(others.len())).unwrap_or_default();
                for &other in group {
                    add_bits(simd, &mut bits, &seen[other as usize]);
                }
                steps += group.len();
                if others.is_empty() || bits == *all {
                    break;
                }
            }
            (next[node], arrivals[found]) = (bits, node as u32);
            found += usize::from(bits != seen[node]);
        }
        Ok([found, steps + seen.len()])
    }
}

impl WithSimd for Run<'_> {
    type Output = Result<usize, Cancelled>;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Self::Output {
        let (block, nodes, mut all) = (self.block, self.sums.len(), [0; WORDS]);
        self.scratch.seen.rows().fill([0; WORDS]);
        self.scratch.next.rows().fill([0; WORDS]);
        self.scratch.states.fill(State::default());
        for (bit, source) in self.batch.iter().enumerate() {
            self.scratch.next.rows()[source.node][bit / 64] = 1 << (bit % 64);
            self.scratch.arrivals[bit] = source.node as u32;
            all[bit / 64] |= 1 << (bit % 64);
        }
        // The work of a pull: that of the nodes that still lack a source.
        let mut open = block.incoming.arc_count() + COUNT * nodes;
        let (mut arrived, mut steps) = (self.batch.len(), WORDS * nodes);
        for hops in 0u32.. {
            self.monitor.check()?;
            steps += COUNT * arrived;
            let inverse = if hops == 0 { 0.0 } else { f64::from(hops).recip() };
            let Scratch { seen, next, states, frontier, arrivals } = self.scratch;
            let (seen, next, states, frontier, sums) =
                (seen.rows(), next.rows(), &mut states[..], &mut frontier[..], &mut *self.sums);
            let (mut moved, mut frontier_arcs) = (0, 0);
            // What a node gains is unpredictable, so nothing here branches on it.
            for node in arrivals[..arrived].iter().map(|&node| node as usize) {
                seen[node] = next[node];
                let total: u32 = next[node].iter().map(|word| word.count_ones()).sum();
                let state = &mut states[node];
                let new = total - std::mem::replace(&mut state.sources, total);
                let is_finished = total as usize == self.batch.len();
                state.step |= u32::from(is_finished) * FINISHED;
                open -= usize::from(is_finished) * (block.incoming.of(node).len() + COUNT);
                frontier[moved] = node as u32;
                moved += usize::from(new > 0);
                frontier_arcs += usize::from(new > 0) * block.outgoing.of(node).len();
                sums[node] += Reach::new(new, hops, inverse);
            }
            if frontier_arcs == 0 || open == 0 {
                break;
            } else if PUSH * frontier_arcs < open + nodes {
                arrived = self.push(simd, moved, hops + 1);
                steps += frontier_arcs;
            } else {
                let [found, taken] = self.pull(simd, &all)?;
                (arrived, steps) = (found, steps + taken);
            }
        }
        Ok(steps)
    }
}

impl PathSearch<3> for BitSearch<'_> {
    type Sum = Reach;
    type Scratch = Scratch;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn width(&self) -> usize {
        64 * WORDS
    }

    fn sample_sizes(&self) -> RangeInclusive<usize> {
        2048..=16384
    }

    fn scratch(&self) -> Self::Scratch {
        let nodes = self.block.nodes.len();
        Scratch {
            seen: Lines::zeros(nodes),
            next: Lines::zeros(nodes),
            states: vec![State::default(); nodes],
            frontier: vec![0; nodes + 1],
            arrivals: vec![0; nodes + 1],
        }
    }

    fn search(
        &self,
        batch: &[Source],
        scratch: &mut Self::Scratch,
        sums: &mut [Reach],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        simd::arch().dispatch(Run { block: self.block, batch, scratch, sums, monitor })
    }

    fn estimate(&self, found: &SourceSums<Reach>) -> Vec<[f64; 3]> {
        reach::estimate(self.block, self.nodes, found)
    }
}
