//! Renumbers a graph so that close nodes get close numbers, and cuts it into independent blocks.
//!
//! Sources that are close reach every node at nearly the same step, and share its work. On a grid
//! that is the difference between visiting a node once per source and once per sixteen.

use std::ops::Range;

use nodelens_graph_core::{Adjacency, Graph, Rings};
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

/// Components are packed into blocks of up to this many nodes.
pub(super) const SMALL_BLOCK: usize = 512;
/// The sources in a batch of either search, largest first.
const BATCHES: [usize; 2] = [512, 16];
/// A component of fewer hops than this has no order much better than breadth-first.
const NARROW: u32 = 8;
const LANDMARKS: usize = 6;
const ABSENT: u32 = u32::MAX;

pub(super) struct Layout {
    outgoing: Renumbered,
    /// Present if the graph is directed.
    incoming: Option<Renumbered>,
    /// The node of the original graph behind each number.
    pub nodes: Vec<u32>,
    /// The numbers of each block, and the hops from its first node to its farthest.
    blocks: Vec<(Range<usize>, u32)>,
}

/// Neighbour lists by number, which count their nodes from the start of their block.
struct Renumbered {
    offsets: Vec<usize>,
    targets: Vec<u32>,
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
}

impl Layout {
    /// Lays out the nodes of `graph` that are `kept`.
    pub fn new(graph: &Graph, kept: impl Fn(u32) -> bool) -> Self {
        let (undirected, mut rings) =
            (graph.unweighted().undirected(), Rings::new(graph.node_count()));
        let mut waiting: Vec<bool> = graph.nodes().map(kept).collect();
        let (mut nodes, mut blocks) = (Vec::new(), Vec::<(Range<usize>, u32)>::new());
        for seed in graph.nodes() {
            if !waiting[seed as usize] {
                continue;
            }
            rings.search(undirected.outgoing(), seed, usize::MAX);
            let reached = rings.reached().iter().copied();
            let mut component =
                Vec::from_iter(reached.filter(|&node| std::mem::take(&mut waiting[node as usize])));
            let width = component.last().and_then(|&last| rings.hops(last)).unwrap_or(0);
            if width >= NARROW {
                component = order_by_landmarks(undirected.outgoing(), &component, &mut rings);
            }
            let numbers = nodes.len()..nodes.len() + component.len();
            match blocks.last_mut() {
                Some((last, _)) if numbers.end - last.start <= SMALL_BLOCK => {
                    last.end = numbers.end
                }
                _ => blocks.push((numbers, width)),
            }
            nodes.extend(component);
        }
        let mut places = vec![ABSENT; graph.node_count()];
        for (numbers, _) in &blocks {
            nodes[numbers.clone()]
                .iter()
                .zip(0..)
                .for_each(|(&node, at)| places[node as usize] = at);
        }
        let outgoing = Renumbered::new(graph.outgoing(), &nodes, &places);
        let incoming =
            graph.is_directed().then(|| Renumbered::new(graph.incoming(), &nodes, &places));
        Self { outgoing, incoming, nodes, blocks }
    }

    pub fn blocks(&self) -> Vec<Block<'_>> {
        let block = |(numbers, hops): &(Range<usize>, u32)| Block {
            outgoing: self.outgoing.lists(numbers),
            incoming: self.incoming.as_ref().unwrap_or(&self.outgoing).lists(numbers),
            nodes: &self.nodes[numbers.clone()],
            is_wide: *hops > 100,
        };
        self.blocks.iter().map(block).collect()
    }
}

/// A node, and its distances from a few remote nodes.
type Point = (u32, [u32; LANDMARKS]);

/// Orders a `component`, whose last node is remote, as the leaves of a k-d tree of its points.
fn order_by_landmarks(arcs: &Adjacency, component: &[u32], rings: &mut Rings) -> Vec<u32> {
    let mut points = Vec::from_iter(component.iter().map(|&node| (node, [ABSENT; LANDMARKS])));
    for landmark in 0..LANDMARKS {
        let remotest = points.iter().max_by_key(|(_, distances)| distances.iter().min());
        rings.search(arcs, remotest.map_or(component[0], |point| point.0), usize::MAX);
        for (node, distances) in &mut points {
            distances[landmark] = rings.hops(*node).unwrap_or(ABSENT);
        }
    }
    bisect(&mut points);
    points.into_iter().map(|(node, _)| node).collect()
}

/// Splits `points` across their longest side and between two batches, until a batch is left.
fn bisect(points: &mut [Point]) {
    let Some(batch) = BATCHES.into_iter().find(|&batch| batch < points.len()) else { return };
    let spread = |landmark: usize| {
        let distances = || points.iter().map(|point| i64::from(point.1[landmark]));
        let mean = distances().sum::<i64>() / points.len() as i64;
        distances().map(|distance| (distance - mean).abs()).sum::<i64>()
    };
    let widest = (0..LANDMARKS).max_by_key(|&landmark| spread(landmark)).unwrap_or(0);
    let middle = points.len().div_ceil(batch) / 2 * batch;
    points.select_nth_unstable_by_key(middle, |point| (point.1[widest], point.1));
    let (near, far) = points.split_at_mut(middle);
    if middle > 256 {
        rayon::join(|| bisect(near), || bisect(far));
    } else {
        [near, far].into_iter().for_each(bisect);
    }
}

impl Renumbered {
    /// The lists of `nodes`, with the `places` of those neighbours that have one.
    fn new(arcs: &Adjacency, nodes: &[u32], places: &[u32]) -> Self {
        let around = |node: u32| {
            let all = arcs.neighbors(node).iter().map(|&other| places[other as usize]);
            all.filter(|&place| place != ABSENT)
        };
        let mut offsets = vec![0];
        offsets.par_extend(nodes.par_iter().with_min_len(1024).map(|&node| around(node).count()));
        (1..offsets.len()).for_each(|at| offsets[at] += offsets[at - 1]);
        let mut targets = vec![0; offsets[nodes.len()]];
        let rows = parallel::split_rows(&mut targets, &offsets).into_par_iter().zip(nodes);
        rows.with_min_len(1024).for_each(|(row, &node)| {
            row.iter_mut().zip(around(node)).for_each(|(target, place)| *target = place);
        });
        Self { offsets, targets }
    }

    fn lists(&self, numbers: &Range<usize>) -> Lists<'_> {
        Lists { offsets: &self.offsets[numbers.start..=numbers.end], targets: &self.targets }
    }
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
    pub fn arc_count(&self) -> usize {
        self.offsets[self.offsets.len() - 1] - self.offsets[0]
    }

    /// Starts to load where the list of `node` is.
    #[inline(always)]
    pub fn prefetch_place(&self, node: usize) {
        simd::prefetch(self.offsets, node);
    }

    /// The neighbours of `node`.
    #[inline(always)]
    pub fn slice(&self, node: usize) -> &'a [u32] {
        &self.targets[self.offsets[node]..self.offsets[node + 1]]
    }

    /// The neighbours of `node`, as indices.
    #[inline(always)]
    pub fn of(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.slice(node).iter().map(|&target| target as usize)
    }
}
