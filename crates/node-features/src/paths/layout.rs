//! Renumbers a graph so that close nodes get close numbers, and cuts it into independent blocks.
//!
//! Sources that are close reach every node at nearly the same step, and share its work. On a grid
//! that is the difference between visiting a node once per source and once per sixteen.

use std::ops::Range;

use nodelens_graph_core::{Adjacency, Graph};

/// Components are packed into blocks of up to this many nodes.
pub(super) const SMALL_BLOCK: usize = 512;

pub(super) struct Layout {
    graph: Graph,
    /// The node of the original graph behind each number.
    pub nodes: Vec<u32>,
    /// The numbers of each block, and the hops from its first node to its farthest.
    blocks: Vec<(Range<u32>, usize)>,
}

/// One component, or several small ones, with nodes counted from 0.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub outgoing: Lists<'a>,
    pub incoming: Lists<'a>,
    /// Its nodes in the original graph.
    pub nodes: &'a [u32],
    /// Whether it is so wide that sources picked at random seldom meet at a node.
    pub is_wide: bool,
}

/// The neighbour lists of a block.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    offsets: &'a [usize],
    targets: &'a [u32],
    first: u32,
}

impl Layout {
    /// Lays out the nodes of `graph` that are `kept`.
    pub fn new(graph: &Graph, kept: impl Fn(u32) -> bool) -> Self {
        let free: Vec<bool> = graph.nodes().map(kept).collect();
        let mut blocks: Vec<(Range<u32>, usize)> = Vec::new();
        let mut nodes = grow_balls(graph, graph.nodes(), free.clone(), usize::MAX, |ball, hops| {
            match blocks.last_mut() {
                Some((last, _)) if last.len() + ball.len() <= SMALL_BLOCK => last.end = ball.end,
                _ => blocks.push((ball, hops)),
            }
        });
        // Small balls within large ones suit the batches of both searches.
        for size in [512, 16] {
            nodes = grow_balls(graph, nodes.into_iter(), free.clone(), size, |_, _| {});
        }
        Self { graph: graph.unweighted().induced(&nodes), nodes, blocks }
    }

    pub fn blocks(&self) -> Vec<Block<'_>> {
        let block = |(range, hops): &(Range<u32>, usize)| Block {
            outgoing: Lists::new(self.graph.outgoing(), range),
            incoming: Lists::new(self.graph.incoming(), range),
            nodes: &self.nodes[range.start as usize..range.end as usize],
            is_wide: *hops > 100,
        };
        self.blocks.iter().map(block).collect()
    }
}

/// Orders the `free` nodes as balls of up to `size` nodes, grown from the `seeds` in turn.
fn grow_balls(
    graph: &Graph,
    seeds: impl Iterator<Item = u32>,
    mut free: Vec<bool>,
    size: usize,
    mut finished: impl FnMut(Range<u32>, usize),
) -> Vec<u32> {
    let mut order = Vec::with_capacity(free.len());
    for seed in seeds {
        if !std::mem::take(&mut free[seed as usize]) {
            continue;
        }
        let start = order.len();
        let (mut next, mut ring_end, mut hops) = (start, start + 1, 0);
        order.push(seed);
        while next < order.len() && order.len() - start < size {
            if next == ring_end {
                (ring_end, hops) = (order.len(), hops + 1);
            }
            let node = order[next];
            let incoming = if graph.is_directed() { graph.incoming().neighbors(node) } else { &[] };
            let around = graph.neighbors(node).iter().chain(incoming);
            let found = around.filter(|&&other| std::mem::take(&mut free[other as usize]));
            order.extend(found.take(size - (order.len() - start)));
            next += 1;
        }
        finished(start as u32..order.len() as u32, hops);
    }
    order
}

impl Block<'_> {
    /// About the steps of one pass over the block.
    pub fn size(&self) -> usize {
        self.outgoing.arc_count() + 8 * self.nodes.len()
    }

    pub fn reversed(self) -> Self {
        Self { outgoing: self.incoming, incoming: self.outgoing, ..self }
    }
}

impl<'a> Lists<'a> {
    fn new(arcs: &'a Adjacency, nodes: &Range<u32>) -> Self {
        let offsets = &arcs.offsets()[nodes.start as usize..=nodes.end as usize];
        Self { offsets, targets: arcs.targets(), first: nodes.start }
    }

    pub fn arc_count(&self) -> usize {
        self.offsets[self.offsets.len() - 1] - self.offsets[0]
    }

    /// The neighbours of `node`, in groups of `size`.
    #[inline(always)]
    pub fn groups(
        &self,
        node: usize,
        size: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let groups = self.targets[self.offsets[node]..self.offsets[node + 1]].chunks(size);
        groups.map(|group| group.iter().map(|&target| (target - self.first) as usize))
    }

    #[inline(always)]
    pub fn of(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        let (targets, first) =
            (&self.targets[self.offsets[node]..self.offsets[node + 1]], self.first);
        targets.iter().map(move |&target| (target - first) as usize)
    }
}
