//! Random walks, made a batch at a time so that they are never all in memory.

mod biased;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::Range;

use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::parallel;
use nodelens_numerics::random::{self, Stream};
use rayon::prelude::*;

use crate::{Error, Settings};
pub(crate) use biased::GraphWalker;
pub(crate) use steps::Steps;

/// The walks that advance side by side, so that their waits for memory overlap.
pub(crate) const GROUP: usize = 64;

settings! {
    /// Random walks that follow edge weights and directions, with node2vec's bias.
    ///
    /// ```
    /// use nodelens_embeddings::{Error, Walks};
    /// use nodelens_graph_core::{Monitor, generators::ring};
    ///
    /// let mut steps = 0;
    /// let walks = Walks { walks: 2, length: 5, q: 0.5, ..Walks::default() };
    /// walks.generate(&ring(10), 0, &Monitor::default(), |batch| {
    ///     steps += batch.iter().map(|walk| walk.len() - 1).sum::<usize>();
    ///     Ok::<(), Error>(())
    /// })?;
    /// assert_eq!(steps, 2 * 10 * 4);
    /// # Ok::<(), Error>(())
    /// ```
    pub struct Walks {
        /// The walks that start at each node.
        walks: usize = 10, in 1..=100_000;
        /// The nodes in a walk, unless it meets a dead end.
        length: usize = 80, in 2..=10_000;
        /// The return parameter: a step back to the previous node weighs 1/p.
        p: f64 = 1.0, in 1e-9..=1e9, try ["0.25", "1", "4"];
        /// The in-out parameter: a step away from the previous node's neighbours weighs 1/q.
        q: f64 = 1.0, in 1e-9..=1e9, try ["0.25", "0.5", "2", "4"];
    }
}

impl Walks {
    /// Makes the walks in parallel and hands them to `visit` in a fixed order, until it fails.
    ///
    /// Each round starts one walk at every node, in shuffled order. A walk from a node that no
    /// edge leaves holds that node alone.
    pub fn generate<E: From<Error>>(
        &self,
        graph: &Graph,
        seed: u64,
        monitor: &Monitor,
        mut visit: impl FnMut(&WalkBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.clone().validate()?;
        let walker = GraphWalker::new(graph, self.p, self.q);
        let rounds = Rounds::new(&walker, graph.node_count(), self.length, seed);
        let count = self.walks * graph.node_count();
        let stage = monitor.stage("walking", count);
        rounds.stream(count, seed, |batch| {
            stage.advance(batch.iter().len()).map_err(Error::from)?;
            visit(batch)
        })
    }
}

/// Some consecutive walks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WalkBatch {
    /// `length` places for each walk.
    nodes: Vec<u32>,
    /// The places that each walk has filled.
    filled: Vec<usize>,
    length: usize,
}

impl WalkBatch {
    /// Each walk, as the indices of its nodes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.nodes.chunks(self.length).zip(&self.filled).map(|(walk, &filled)| &walk[..filled])
    }

    /// The most nodes in a walk.
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    /// Where a walk stands.
    #[inline(always)]
    pub(crate) fn last(&self, walk: usize) -> u32 {
        self.nodes[walk * self.length + self.filled[walk] - 1]
    }

    /// Moves a walk on to `node`.
    #[inline(always)]
    pub(crate) fn push(&mut self, walk: usize, node: u32) {
        self.nodes[walk * self.length + self.filled[walk]] = node;
        self.filled[walk] += 1;
    }
}

/// A rule for walking.
pub(crate) trait Walker: Sync {
    /// Completes at most [`GROUP`] walks, each of which holds its start.
    fn complete(&self, batch: &mut WalkBatch, rng: &mut Stream);
}

/// An endless numbered sequence of walks, which starts at every node in turn.
pub(crate) struct Rounds<'a> {
    walker: &'a dyn Walker,
    starts: Vec<u32>,
    length: usize,
}

impl<'a> Rounds<'a> {
    pub(crate) fn new(walker: &'a dyn Walker, nodes: usize, length: usize, seed: u64) -> Self {
        Self { walker, starts: random::permutation(&mut random::stream(seed, &[]), nodes), length }
    }

    /// The walks with the given numbers, of which there are at most [`GROUP`].
    pub(crate) fn group(&self, numbers: Range<usize>, rng: &mut Stream) -> WalkBatch {
        let (count, length) = (numbers.len(), self.length);
        let mut batch =
            WalkBatch { nodes: vec![0; count * length], filled: vec![0; count], length };
        for (walk, number) in numbers.enumerate() {
            batch.push(walk, self.starts[number % self.starts.len()]);
        }
        self.walker.complete(&mut batch, rng);
        batch
    }

    /// Makes the first `count` walks in parallel, and visits them in order.
    pub(crate) fn stream<E>(
        &self,
        count: usize,
        seed: u64,
        mut visit: impl FnMut(&WalkBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        const NODES_AT_ONCE: usize = 1 << 19;
        let at_once = (NODES_AT_ONCE / self.length).next_multiple_of(GROUP);
        for first in (0..count).step_by(at_once) {
            let groups = parallel::chunks(at_once.min(count - first), GROUP).map(|group| {
                let numbers = first + group.start..first + group.end;
                self.group(numbers.clone(), &mut random::stream(seed, &[numbers.start as u64]))
            });
            groups.collect::<Vec<_>>().iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }
}
