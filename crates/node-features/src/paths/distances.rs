//! Closeness, harmonic centrality and eccentricity, by breadth-first search in bit sets.
//!
//! Each node holds one bit per source (Then et al., "The More the Merrier", VLDB 2014). The bits
//! that arrive at a node in one step are only counted, which gives its distances *from* the sources.

use std::ops::AddAssign;

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::simd;

use super::layout::{Block, Layout};
use super::survey::{Search, Source, Surveyed, Surveyor, Tally, fill_columns};
use crate::column::Outcome;
use crate::{Feature, FeatureSettings};

const FEATURES: [Feature; 3] = [Feature::Closeness, Feature::Harmonic, Feature::Eccentricity];
const CLOSENESS: usize = 0;
const FARTHEST: usize = 2;
const WORDS: usize = 8;

/// The three features, if any of them is wanted.
pub(crate) fn distances(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Vec<(Feature, Outcome)>, Cancelled> {
    if !FEATURES.iter().any(|&feature| settings.wants(feature)) {
        return Ok(Vec::new());
    }
    let layout = Layout::new(graph, |node| graph.degree(node) > 0);
    let surveyor = Surveyor::new("distances", &layout, settings, monitor);
    let others = graph.node_count() as f64 - 1.0;
    let wants_eccentricity = settings.wants(Feature::Eccentricity);
    // Eccentricity looks along the arcs, so it takes a search against them.
    let passes = if wants_eccentricity && graph.is_directed() { 2 } else { 1 };
    let zeros = FEATURES.map(|_| vec![0.0; graph.node_count()]);
    let columns = fill_columns(&layout, zeros, |block| {
        let mut found = surveyor.survey(&Distances { block, others }, passes)?;
        let backward = Distances { block: block.reversed(), others };
        let rim = (wants_eccentricity && found.sample.is_some()).then(|| backward.rim(&found));
        if passes == 2 {
            let Surveyed { values, sample } = surveyor.survey(&backward, passes)?;
            found
                .values
                .iter_mut()
                .zip(values)
                .for_each(|(to, from)| to[FARTHEST] = from[FARTHEST]);
            if let Some((sources, errors)) = sample {
                found.sample.get_or_insert((sources, [0.0; _])).1[FARTHEST] = errors[FARTHEST];
            }
        }
        if let Some(rim) = rim {
            let sums = surveyor.run(&backward, &rim, true, 0)?.sums;
            for (values, sum) in found.values.iter_mut().zip(sums) {
                values[FARTHEST] = values[FARTHEST].max(sum.farthest.into());
            }
        }
        Ok(found)
    })?;
    Ok(FEATURES.into_iter().zip(columns.map(Ok)).collect())
}

struct Distances<'a> {
    block: Block<'a>,
    /// The number of nodes in the whole graph, less one.
    others: f64,
}

/// What the sources that reach a node have in total.
#[derive(Clone, Copy, Default)]
struct Reach {
    sources: u32,
    farthest: u32,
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

/// A set of sources that fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bits([u64; WORDS]);

impl Bits {
    #[inline(always)]
    fn with(mut self, other: &Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] |= other.0[word]);
        self
    }

    #[inline(always)]
    fn without(mut self, other: &Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] &= !other.0[word]);
        self
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

struct Scratch {
    /// The sources that have reached each node, and their number.
    seen: Vec<Bits>,
    counts: Vec<u16>,
    /// The nodes that the last step reached, each with the sources that were new to it.
    frontier: Vec<(Bits, usize)>,
    /// Where a node stands among the arrivals of the current step, from 1.
    slots: Vec<u32>,
    arrivals: Vec<(Bits, usize)>,
}

impl Scratch {
    /// Sends the frontier's sources along its arcs.
    #[inline(always)]
    fn push(&mut self, block: Block, all: u16) {
        for (bits, node) in &self.frontier {
            for target in block.outgoing.of(*node).filter(|&target| self.counts[target] < all) {
                match self.slots[target] as usize {
                    0 => {
                        self.arrivals.push((*bits, target));
                        self.slots[target] = self.arrivals.len() as u32;
                    }
                    slot => self.arrivals[slot - 1].0 = self.arrivals[slot - 1].0.with(bits),
                }
            }
        }
        self.arrivals.iter().for_each(|&(_, node)| self.slots[node] = 0);
    }

    /// Lets every node that still lacks a source ask its neighbours.
    #[inline(always)]
    fn pull(&mut self, block: Block, all: u16) {
        let seen = &self.seen[..];
        for node in (0..seen.len()).filter(|&node| self.counts[node] < all) {
            let mut bits = Bits::default();
            for other in block.incoming.of(node) {
                bits = bits.with(&seen[other]);
            }
            self.arrivals.push((bits, node));
        }
    }
}

impl Distances<'_> {
    /// The nodes that are hardest to reach. A random sample would miss them, and most nodes have
    /// their eccentricity from one of them.
    fn rim(&self, forward: &Surveyed<3>) -> Vec<Source> {
        let mut nodes: Vec<usize> = (0..forward.values.len()).collect();
        nodes.sort_by(|&a, &b| {
            let (a, b) = (forward.values[a], forward.values[b]);
            b[FARTHEST].total_cmp(&a[FARTHEST]).then(a[CLOSENESS].total_cmp(&b[CLOSENESS]))
        });
        nodes
            .into_iter()
            .take(self.smallest_sample() / 2)
            .map(|node| Source { node, weight: 1 })
            .collect()
    }

    #[inline(always)]
    fn spread(
        &self,
        batch: &[Source],
        scratch: &mut Scratch,
        sums: &mut [Reach],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let (block, all) = (self.block, batch.len() as u16);
        scratch.seen.fill(Bits::default());
        scratch.counts.fill(0);
        for (bit, source) in batch.iter().enumerate() {
            let mut bits = Bits::default();
            bits.0[bit / 64] = 1 << (bit % 64);
            scratch.arrivals.push((bits, source.node));
        }
        // The arcs into nodes that still lack a source.
        let mut open_arcs = block.incoming.arc_count();
        let mut steps = 4 * sums.len();
        for hops in 0u32.. {
            monitor.check()?;
            scratch.frontier.clear();
            steps += 8 * scratch.arrivals.len();
            let (mut frontier_arcs, inverse) = (0, f64::from(hops).recip());
            for (bits, node) in scratch.arrivals.drain(..) {
                let new = bits.without(&scratch.seen[node]);
                let sources = new.count();
                if sources == 0 {
                    continue;
                }
                scratch.seen[node] = scratch.seen[node].with(&new);
                scratch.counts[node] += sources as u16;
                scratch.frontier.push((new, node));
                frontier_arcs += block.outgoing.of(node).len();
                if scratch.counts[node] == all {
                    open_arcs -= block.incoming.of(node).len();
                }
                if hops > 0 {
                    sums[node] += Reach {
                        sources,
                        farthest: hops,
                        hops: u64::from(sources) * u64::from(hops),
                        inverse_hops: f64::from(sources) * inverse,
                    };
                }
            }
            let (push_steps, pull_steps) = (3 * frontier_arcs, open_arcs + sums.len());
            steps += push_steps.min(pull_steps);
            match push_steps {
                0 => break,
                _ if push_steps < pull_steps => scratch.push(block, all),
                _ => scratch.pull(block, all),
            }
        }
        Ok(steps)
    }
}

impl Search<3> for Distances<'_> {
    type Sum = Reach;
    type Scratch = Scratch;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn weight(&self, _: usize) -> u32 {
        1
    }

    fn width(&self, sampled: bool) -> usize {
        if sampled && self.block.is_wide { 16 } else { 64 * WORDS }
    }

    fn smallest_sample(&self) -> usize {
        if self.block.is_wide { 128 } else { 2048 }
    }

    fn scratch(&self) -> Scratch {
        let nodes = self.block.nodes.len();
        Scratch {
            seen: vec![Bits::default(); nodes],
            counts: vec![0; nodes],
            frontier: Vec::new(),
            slots: vec![0; nodes],
            arrivals: Vec::new(),
        }
    }

    fn search(
        &self,
        batch: &[Source],
        _: bool,
        scratch: &mut Scratch,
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
            let closeness = reached / sum.hops.max(1) as f64 * (scale * reached / self.others);
            let farthest = sum.farthest.max(u32::from(self.block.incoming.of(node).len() > 0));
            [closeness, scale * sum.inverse_hops, farthest.into()]
        });
        features.collect()
    }
}
