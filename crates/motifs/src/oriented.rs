//! A graph with every edge pointing at its end of higher degree.
//!
//! Inside, nodes go by *rank*: 0 is the largest hub. No node has more than √(2m) neighbours above
//! it, which is what bounds the cost of every count in this crate.

use std::cmp::Reverse;
use std::ops::Range;

use nodelens_graph_core::{Cancelled, Graph, Stage};
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

use crate::Error;

/// How many lists ahead to prefetch.
pub(crate) const AHEAD: usize = 6;

/// The edges of a graph without direction or weights, numbered and ready for listing triangles.
///
/// Values per edge are plain vectors: [`map_edges`](Self::map_edges) and
/// [`sum_triangles`](Self::sum_triangles) make them, and [`map_nodes`](Self::map_nodes) and
/// [`per_arc`](Self::per_arc) bring them back to the graph.
///
/// ```
/// use nodelens_graph_core::{Monitor, generators};
/// use nodelens_motifs::Oriented;
///
/// // For each node, the total weight of the edges between its neighbours.
/// let oriented = Oriented::new(&generators::complete(3))?;
/// let weights = oriented.map_edges(|a, b| f64::from(a + b));
/// let among = oriented.sum_corners(&Monitor::default(), |t| weights[t.edges[2]] / 2.0)?;
/// assert_eq!(among, [3.0, 2.0, 1.0]);
/// # Ok::<(), nodelens_motifs::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Oriented {
    pub(crate) node_of_rank: Vec<u32>,
    rank_of_node: Vec<u32>,
    pub(crate) upper_offsets: Vec<usize>,
    /// The neighbours above each rank, in order. An edge's number is its position here.
    pub(crate) upper: Vec<u32>,
    pub(crate) lower_offsets: Vec<usize>,
    pub(crate) lower: Vec<Link>,
}

/// A neighbour, and the edge that leads to it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub rank: u32,
    pub edge: u32,
}

impl Oriented {
    /// Orients `graph`, in time linear in its size.
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let graph = graph.unweighted().undirected();
        let edges = graph.edge_count();
        u32::try_from(edges).map_err(|_| Error::TooManyEdges(edges))?;
        let mut node_of_rank: Vec<u32> = graph.nodes().collect();
        node_of_rank.par_sort_by_key(|&node| Reverse(graph.degree(node)));
        let mut rank_of_node = vec![0; graph.node_count()];
        node_of_rank.iter().zip(0..).for_each(|(&node, rank)| rank_of_node[node as usize] = rank);

        let ranks_around = |rank: usize| {
            graph.neighbors(node_of_rank[rank]).iter().map(|&node| rank_of_node[node as usize])
        };
        let above = |rank| ranks_around(rank).filter(|&other| (other as usize) < rank).count();
        let ranks = 0..graph.node_count();
        let above: Vec<usize> =
            ranks.clone().into_par_iter().with_min_len(256).map(above).collect();
        let upper_offsets = offsets(above.iter().copied());
        let below =
            above.iter().zip(&node_of_rank).map(|(above, &node)| graph.degree(node) - above);
        let lower_offsets = offsets(below);

        // Dealing the ranks out in order leaves every upper list sorted. The spare link takes the
        // neighbours that are above, which saves an unpredictable branch.
        let mut lower = vec![Link { rank: 0, edge: 0 }; edges + 1];
        let mut upper = vec![0; edges];
        let mut next: Vec<u32> = upper_offsets.iter().map(|&start| start as u32).collect();
        for rank in ranks {
            let (start, mut end) = (lower_offsets[rank], lower_offsets[rank]);
            for other in ranks_around(rank) {
                lower[end].rank = other;
                end += usize::from(other as usize > rank);
            }
            for link in &mut lower[start..end] {
                link.edge = next[link.rank as usize];
                next[link.rank as usize] += 1;
                upper[link.edge as usize] = rank as u32;
            }
        }
        lower.truncate(edges);
        Ok(Self { node_of_rank, rank_of_node, upper_offsets, upper, lower_offsets, lower })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.node_of_rank.len()
    }

    /// The number of pairs of nodes that are joined, in either direction.
    pub fn edge_count(&self) -> usize {
        self.upper.len()
    }

    /// One value per edge, computed from its ends. They come in the order of
    /// [`Triangle::nodes`](crate::Triangle::nodes) when that edge is the triangle's first.
    pub fn map_edges<T: Clone + Default + Send>(
        &self,
        value: impl Fn(u32, u32) -> T + Sync,
    ) -> Vec<T> {
        self.map_ranked_edges(|_, low, high| value(self.node(low), self.node(high)))
    }

    /// One value per node, computed from the node and its edges.
    pub fn map_nodes<T: Send>(
        &self,
        value: impl Fn(u32, &mut dyn Iterator<Item = usize>) -> T + Sync,
    ) -> Vec<T> {
        self.map_ranks(|rank| {
            value(self.node(rank), &mut self.links(rank).map(|link| link.edge as usize))
        })
    }

    /// Spreads one value per edge over the outgoing arcs of `graph`, which was oriented.
    pub fn per_arc<T: Copy + Default + Sync, U: From<T> + Clone + Default + Send>(
        &self,
        graph: &Graph,
        per_edge: &[T],
    ) -> Vec<U> {
        let mut values = vec![U::default(); graph.outgoing().targets().len()];
        let rows = parallel::split_rows(&mut values, graph.outgoing().offsets());
        let rows = rows.into_par_iter().enumerate().with_min_len(self.node_count() / 64);
        rows.for_each_init(
            || vec![T::default(); self.node_count()],
            |by_rank, (node, row)| {
                let links = self.links(self.rank_of_node[node]);
                links.for_each(|link| by_rank[link.rank as usize] = per_edge[link.edge as usize]);
                for (value, &other) in row.iter_mut().zip(graph.neighbors(node as u32)) {
                    *value = by_rank[self.rank_of_node[other as usize] as usize].into();
                }
            },
        );
        values
    }

    /// Starts to load the list above the rank that comes a few places after `at` in `ranks`.
    #[inline(always)]
    pub(crate) fn prefetch_above(&self, ranks: &[u32], at: usize) {
        if let Some(&rank) = ranks.get(at + AHEAD) {
            let first = self.upper_offsets[rank as usize];
            (0..3).for_each(|line| simd::prefetch(&self.upper, first + 16 * line));
        }
    }

    #[inline(always)]
    pub(crate) fn node(&self, rank: u32) -> u32 {
        self.node_of_rank[rank as usize]
    }

    #[inline(always)]
    pub(crate) fn edges_above(&self, rank: u32) -> Range<usize> {
        self.upper_offsets[rank as usize]..self.upper_offsets[rank as usize + 1]
    }

    #[inline(always)]
    pub(crate) fn above(&self, rank: u32) -> &[u32] {
        &self.upper[self.edges_above(rank)]
    }

    #[inline(always)]
    pub(crate) fn below(&self, rank: u32) -> &[Link] {
        &self.lower[self.lower_offsets[rank as usize]..self.lower_offsets[rank as usize + 1]]
    }

    #[inline(always)]
    pub(crate) fn links(&self, rank: u32) -> impl Iterator<Item = Link> {
        let above = self.edges_above(rank);
        let above = above.map(|edge| Link { rank: self.upper[edge], edge: edge as u32 });
        above.chain(self.below(rank).iter().copied())
    }

    #[inline(always)]
    pub(crate) fn degree(&self, rank: u32) -> u64 {
        (self.above(rank).len() + self.below(rank).len()) as u64
    }

    /// One value per node, computed from its rank.
    pub(crate) fn map_ranks<T: Send>(&self, value: impl Fn(u32) -> T + Sync) -> Vec<T> {
        self.rank_of_node.par_iter().with_min_len(256).map(|&rank| value(rank)).collect()
    }

    /// One value per edge, computed from its number and the ranks of its lower and upper ends.
    pub(crate) fn map_ranked_edges<T: Clone + Default + Send>(
        &self,
        value: impl Fn(usize, u32, u32) -> T + Sync,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.edge_count()];
        let rows = parallel::split_rows(&mut values, &self.upper_offsets);
        rows.into_par_iter().enumerate().with_min_len(256).for_each(|(rank, row)| {
            for (slot, edge) in row.iter_mut().zip(self.edges_above(rank as u32)) {
                *slot = value(edge, rank as u32, self.upper[edge]);
            }
        });
        values
    }

    /// Hands every rank its item, in parallel. Each thread makes its `scratch` space once.
    pub(crate) fn visit<T: Send, S>(
        &self,
        stage: &Stage,
        mut items: Vec<T>,
        scratch: impl Fn() -> S + Sync + Send,
        visit: impl Fn(&mut S, u32, &mut T) + Sync + Send,
    ) -> Result<(), Cancelled> {
        const EDGES_PER_TASK: u64 = 2048;
        let (mut rest, mut next) = (&mut items[..], 0);
        let tasks = std::iter::from_fn(|| {
            let (first, mut edges) = (next, 0);
            while edges < EDGES_PER_TASK && (next as usize) < self.node_count() {
                (edges, next) = (edges + 1 + self.degree(next), next + 1);
            }
            Some(first).zip(rest.split_off_mut(..(next - first) as usize)).filter(|_| next > first)
        });
        tasks.par_bridge().try_for_each_init(scratch, |scratch, (first, items)| {
            items.iter_mut().zip(first..).for_each(|(item, rank)| visit(scratch, rank, item));
            stage.advance(items.len())
        })
    }
}

fn offsets(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut end = 0;
    let ends = lengths.map(|length| {
        end += length;
        end
    });
    std::iter::once(0).chain(ends).collect()
}
