//! Breadth-first search from one source at a time, for a sample in a block so wide that its
//! sources would seldom meet at a node.

use std::ops::RangeInclusive;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use super::layout::Block;
use super::reach::{self, Reach};
use super::source_sampling::{PathSearch, Source, SourceSums};

const UNREACHED: u32 = u32::MAX;

pub(super) struct PlainSearch<'a> {
    pub block: Block<'a>,
    /// The number of nodes in the whole graph.
    pub nodes: usize,
}

pub(super) struct Scratch {
    hops: Vec<u32>,
    queue: Vec<u32>,
}

impl PathSearch<3> for PlainSearch<'_> {
    type Sum = Reach;
    type Scratch = Scratch;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn width(&self) -> usize {
        1
    }

    fn sample_sizes(&self) -> RangeInclusive<usize> {
        64..=2048
    }

    fn scratch(&self) -> Scratch {
        let nodes = self.block.nodes.len();
        Scratch { hops: vec![UNREACHED; nodes], queue: vec![0; nodes + 1] }
    }

    fn search(
        &self,
        batch: &[Source],
        Scratch { hops, queue }: &mut Scratch,
        sums: &mut [Reach],
        _: &Monitor,
    ) -> Result<usize, Cancelled> {
        let (arcs, hops, queue) = (self.block.outgoing, &mut hops[..], &mut queue[..]);
        (hops[batch[0].node], queue[0]) = (0, batch[0].node as u32);
        let (mut done, mut end, mut steps) = (0, 1, 2 * sums.len());
        while done < end {
            // Places past the end hold nodes too, and fetching those does no harm.
            if let Some(&[near, .., far]) = queue.get(done + 12..done + 24) {
                arcs.prefetch_place(far as usize);
                simd::prefetch(arcs.slice(near as usize), 0);
            }
            let (node, next) = (queue[done] as usize, hops[queue[done] as usize] + 1);
            for target in arcs.of(node) {
                queue[end] = target as u32;
                end += usize::from(hops[target] == UNREACHED);
                hops[target] = hops[target].min(next);
            }
            (done, steps) = (done + 1, steps + arcs.of(node).len());
        }

        // A sampled source stands for a whole region, so 1 / hops would spike around it. The nodes
        // of that region share their mean instead.
        let is_sparse = sums.len() > *self.sample_sizes().end();
        let edge = if is_sparse { (sums.len() / 256).min(end - 1) } else { 0 };
        let radius = hops[queue[edge] as usize];
        let region = queue[1..end].iter().map(|&node| hops[node as usize]);
        let region = region.take_while(|&hops| hops <= radius).map(|hops| f64::from(hops).recip());
        let mean = region.clone().sum::<f64>() / region.count().max(1) as f64;
        for (sum, hops) in sums.iter_mut().zip(hops) {
            let hops = std::mem::replace(hops, UNREACHED);
            if hops != UNREACHED && hops > 0 {
                let inverse = if hops <= radius { mean } else { f64::from(hops).recip() };
                *sum += Reach::new(1, hops, inverse);
            }
        }
        Ok(steps)
    }

    fn estimate(&self, found: &SourceSums<Reach>) -> Vec<[f64; 3]> {
        reach::estimate(self.block, self.nodes, found)
    }
}
