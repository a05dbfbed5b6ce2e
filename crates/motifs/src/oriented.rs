//! A graph with every edge pointing at its end of higher degree.
//!
//! No node then has more than √(2m) neighbours above it, which is what bounds the cost of every
//! count in this crate.

use std::ops::{AddAssign, Range};

use nodelens_graph_core::Graph;
use nodelens_numerics::{memory, parallel, simd};
use rayon::prelude::*;

use crate::Error;

/// How many lists ahead to prefetch.
pub(crate) const AHEAD: usize = 10;

/// The edges of a graph without direction or weights, numbered and ready for listing triangles.
///
/// Nodes go by *rank*: 0 is the largest hub. Values per rank and per edge are plain vectors:
/// [`map_nodes`](Self::map_nodes), [`map_edges`](Self::map_edges) and
/// [`sum_triangles`](Self::sum_triangles) make them, and [`sum_edges`](Self::sum_edges) brings
/// them back to the graph's nodes.
///
/// ```
/// use nodelens_graph_core::{Monitor, generators};
/// use nodelens_motifs::Oriented;
///
/// // For each node, the total weight of the edges between its neighbours.
/// let oriented = Oriented::new(&generators::complete(3))?;
/// let weights = oriented.map_edges(|a, b| a + b);
/// let twice = oriented.sum_corners(&Monitor::default(), |t| weights[t.edges[2]])?;
/// assert_eq!(twice, [6, 4, 2]);
/// # Ok::<(), nodelens_motifs::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Oriented {
    graph: Graph,
    node_of_rank: Vec<u32>,
    rank_of_node: Vec<u32>,
    pub(crate) offsets: Vec<usize>,
    /// The ranks above each rank, in the order of their nodes. An edge's number is its position.
    upper: Vec<u32>,
}

impl Oriented {
    /// Orients `graph`, in time linear in its size.
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let graph = graph.unweighted().undirected();
        let edges = graph.edge_count();
        u32::try_from(edges).map_err(|_| Error::TooManyEdges(edges))?;
        let (node_of_rank, rank_of_node) = rank_by_degree(&graph);

        let size = (graph.node_count() << 13).div_ceil(edges.max(1)).clamp(64, 4096);
        let mut offsets = vec![0; graph.node_count() + 1];
        let parts = node_of_rank.par_chunks(size).zip(offsets[1..].par_chunks_mut(size));
        let parts = parts.enumerate().map_init(Vec::new, |kept, (part, (nodes, ends))| {
            let arcs = nodes.iter().map(|&node| graph.degree(node)).sum::<usize>();
            kept.resize(kept.len().max(arcs), 0);
            let mut end = 0;
            for (at, &node) in nodes.iter().enumerate() {
                if let Some(&ahead) = nodes.get(at + AHEAD) {
                    simd::prefetch_lines::<4, _>(graph.neighbors(ahead));
                }
                // Writing every neighbour and keeping some saves an unpredictable branch.
                for &other in graph.neighbors(node) {
                    kept[end] = rank_of_node[other as usize];
                    end += usize::from((kept[end] as usize) < part * size + at);
                }
                ends[at] = end;
            }
            kept[..end].to_vec()
        });
        let mut upper = memory::with_capacity(edges);
        for (part, ends) in Vec::from_par_iter(parts).into_iter().zip(offsets[1..].chunks_mut(size))
        {
            ends.iter_mut().for_each(|end| *end += upper.len());
            upper.extend(part);
        }
        Ok(Self { graph, node_of_rank, rank_of_node, offsets, upper })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.node_of_rank.len()
    }

    /// The number of pairs of nodes that are joined, in either direction.
    pub fn edge_count(&self) -> usize {
        self.upper.len()
    }

    /// One value per rank, computed from its node.
    pub fn map_nodes<T>(&self, value: impl Fn(u32) -> T) -> Vec<T> {
        self.node_of_rank.iter().map(|&node| value(node)).collect()
    }

    /// One value per edge, computed from its nodes: first that of the larger rank.
    pub fn map_edges<T: Clone + Default + Send>(
        &self,
        value: impl Fn(u32, u32) -> T + Sync,
    ) -> Vec<T> {
        let node = |rank: u32| self.node_of_rank[rank as usize];
        self.map_ranked_edges(|_, a, b| value(node(a), node(b)))
    }

    /// For each node, the sum of `term` over its edges, in a fixed order. `term` is given an edge
    /// and the ranks of its ends, the larger first, and returns what each end gets.
    pub fn sum_edges<T: Copy + Default + AddAssign + Send + Sync>(
        &self,
        term: impl Fn(usize, [u32; 2]) -> [T; 2] + Sync,
    ) -> Vec<T> {
        let parts = self.parts();
        let first =
            |part| self.offsets.partition_point(|&at| at * parts < part * self.edge_count());
        let add_part = |part: Range<usize>| {
            let mut sums = vec![T::default(); self.node_count()];
            for a in first(part.start) as u32..first(part.end) as u32 {
                let mut own = T::default();
                for (edge, &b) in self.edges_above(a).zip(self.above(a)) {
                    let [at_a, at_b] = term(edge, [a, b]);
                    own += at_a;
                    sums[b as usize] += at_b;
                }
                sums[a as usize] += own;
            }
            sums
        };
        let sums = parallel::reduce(0..parts, 1, &add_part, &parallel::add_vectors);
        self.map_ranks(|rank| sums[rank as usize])
    }

    /// Spreads one value per edge over the outgoing arcs of `graph`, which was oriented.
    pub(crate) fn per_arc<T: Copy + Into<u64> + Sync>(
        &self,
        graph: &Graph,
        per_edge: &[T],
    ) -> Vec<u64> {
        let (arcs, parts) = (self.graph.outgoing(), self.parts());
        let total = arcs.targets().len();
        let first = |part| arcs.offsets().partition_point(|&at| at * parts < part * total);
        let bounds = Vec::from_iter((0..=parts).map(|part| arcs.offsets()[first(part)]));
        let mut values = vec![0; total];
        let slices = parallel::split_rows(&mut values, &bounds).into_par_iter().enumerate();
        slices.for_each(|(part, values)| {
            // Nodes take their turns in the order in which the upper lists hold them.
            let nodes = first(part) as u32..first(part + 1) as u32;
            let is_done = |&rank: &u32| self.node_of_rank[rank as usize] < nodes.start;
            let done = |rank| if part == 0 { 0 } else { self.above(rank).partition_point(is_done) };
            let next = |rank| (self.offsets[rank as usize] + done(rank)) as u32;
            let mut next: Vec<u32> = self.graph.nodes().map(next).collect();
            for node in nodes {
                let a = self.rank_of_node[node as usize];
                let mut own = self.offsets[a as usize] as u32;
                let row = &mut values[arcs.arcs(node).start - bounds[part]..];
                for (value, &other) in row.iter_mut().zip(arcs.neighbors(node)) {
                    let b = self.rank_of_node[other as usize];
                    let edge = std::hint::select_unpredictable(b < a, own, next[b as usize]);
                    *value = per_edge[edge as usize].into();
                    own += u32::from(b < a);
                    next[b as usize] += u32::from(b > a);
                }
            }
        });
        if !graph.is_directed() {
            return values;
        }
        graph.outgoing().map_arcs(|a, b, _| arcs.find_arc(a, b).map_or(0, |arc| values[arc]))
    }

    /// Into how many parts to cut a pass over the edges, if each part needs a value per node.
    fn parts(&self) -> usize {
        let worthwhile = self.edge_count() / (2 * self.node_count()).max(8192);
        1 << worthwhile.clamp(1, 8).ilog2()
    }

    /// Starts to load the list of the rank that an edge a little after `edge` leads to, and returns
    /// that rank. A graph that fits in the cache needs none of this.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, edge: usize) -> Option<u32> {
        let later = self.upper.get(edge + AHEAD..edge + 2 * AHEAD);
        let &[near, .., far] = later.filter(|_| self.upper.len() > 1 << 18)? else { return None };
        simd::prefetch(&self.offsets, far as usize);
        simd::prefetch_lines::<8, _>(self.above(near));
        Some(near)
    }

    #[inline(always)]
    pub(crate) fn edges_above(&self, rank: u32) -> Range<usize> {
        self.offsets[rank as usize]..self.offsets[rank as usize + 1]
    }

    #[inline(always)]
    pub(crate) fn above(&self, rank: u32) -> &[u32] {
        &self.upper[self.edges_above(rank)]
    }

    /// The number of neighbours of each rank.
    pub(crate) fn degrees(&self) -> Vec<usize> {
        self.map_nodes(|node| self.graph.degree(node))
    }

    /// One value per node, computed from its rank.
    pub(crate) fn map_ranks<T: Send>(&self, value: impl Fn(u32) -> T + Sync) -> Vec<T> {
        self.rank_of_node.par_iter().with_min_len(1024).map(|&rank| value(rank)).collect()
    }

    /// One value per edge, computed from its number and the ranks of its ends, the larger first.
    pub(crate) fn map_ranked_edges<T: Clone + Default + Send>(
        &self,
        value: impl Fn(usize, u32, u32) -> T + Sync,
    ) -> Vec<T> {
        parallel::map_rows(&self.offsets, |rank, edge| value(edge, rank as u32, self.upper[edge]))
    }
}

/// The nodes by falling degree, and the place of each in that order: a counting sort.
fn rank_by_degree(graph: &Graph) -> (Vec<u32>, Vec<u32>) {
    let degrees = || graph.outgoing().offsets().array_windows().map(|[start, end]| end - start);
    let mut next = vec![0; degrees().max().unwrap_or(0) + 1];
    degrees().for_each(|degree| next[degree] += 1);
    let mut before = 0;
    next.iter_mut().rev().for_each(|count| before += std::mem::replace(count, before));
    let mut node_of_rank = vec![0; graph.node_count()];
    let ranks = degrees().zip(0..).map(|(degree, node)| {
        let rank = next[degree];
        (next[degree], node_of_rank[rank as usize]) = (rank + 1, node);
        rank
    });
    let rank_of_node = ranks.collect();
    (node_of_rank, rank_of_node)
}
