//! Sums over triangles.
//!
//! A triangle's two lower edges are stored with its lowest node, and its top edge with its middle
//! node. Each node therefore finds both kinds of triangle itself, and adds only to its own edges.
//! That needs no locks, and the order of addition does not depend on the threads.

use std::ops::AddAssign;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::{parallel, simd};

use crate::Oriented;
use crate::oriented::AHEAD;

/// A triangle of an [`Oriented`] graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Triangle {
    /// Its nodes a, b and c.
    pub nodes: [u32; 3],
    /// The numbers of its edges ab, ac and bc.
    pub edges: [usize; 3],
}

impl Oriented {
    /// The number of triangles on each edge.
    pub fn count_triangles(&self, monitor: &Monitor) -> Result<Vec<u32>, Cancelled> {
        self.sum_ranked_triangles(monitor, |_| 1)
    }

    /// For each edge ab, the sum of `term` over its triangles abc.
    ///
    /// Takes O(m^1.5) time at worst, and gives the same bits on any number of threads.
    pub fn sum_triangles<T: Copy + Default + AddAssign + Send>(
        &self,
        monitor: &Monitor,
        term: impl Fn(Triangle) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        self.sum_ranked_triangles(monitor, |Triangle { nodes, edges }| {
            term(Triangle { nodes: nodes.map(|rank| self.node(rank)), edges })
        })
    }

    /// For each node a, the sum of `term` over its triangles, each seen as both abc and acb.
    pub fn sum_corners(
        &self,
        monitor: &Monitor,
        term: impl Fn(Triangle) -> f64 + Sync,
    ) -> Result<Vec<f64>, Cancelled> {
        let ends = self.sum_triangles(monitor, |triangle| {
            let Triangle { nodes: [a, b, c], edges: [ab, ac, bc] } = triangle;
            Pair(term(triangle), term(Triangle { nodes: [b, a, c], edges: [ab, bc, ac] }))
        })?;
        Ok(self.map_ranks(|rank| {
            let as_lower = self.edges_above(rank).map(|edge| ends[edge].0);
            let as_upper = self.below(rank).iter().map(|link| ends[link.edge as usize].1);
            as_lower.chain(as_upper).fold(0.0, |sum, term| sum + term)
        }))
    }

    /// Like [`sum_triangles`](Self::sum_triangles), with ranks in place of nodes.
    pub(crate) fn sum_ranked_triangles<T: Copy + Default + AddAssign + Send>(
        &self,
        monitor: &Monitor,
        term: impl Fn(Triangle) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let stage = monitor.stage("listing triangles", self.node_count());
        let mut sums = vec![T::default(); self.edge_count()];
        let rows = parallel::split_rows(&mut sums, &self.upper_offsets);
        self.visit(
            &stage,
            rows,
            || Marks::new(self),
            |marks, a, row| {
                let (above, first) = (self.above(a), self.upper_offsets[a as usize]);
                if above.is_empty() {
                    return;
                }
                above.iter().for_each(|&b| simd::prefetch(&self.upper_offsets, b as usize));
                marks.set(above);
                for (i, &b) in above.iter().enumerate().skip(1) {
                    self.prefetch_above(above, i);
                    let (ab, b_first) = (first + i, self.upper_offsets[b as usize]);
                    let mut sum = T::default();
                    marks.find(self.above(b), |at, j| {
                        let (c, ac, bc) = (above[j], first + j, b_first + at);
                        sum += term(Triangle { nodes: [a, b, c], edges: [ab, ac, bc] });
                        row[j] += term(Triangle { nodes: [a, c, b], edges: [ac, ab, bc] });
                    });
                    row[i] += sum;
                }
                let below = self.below(a);
                for (i, link) in below.iter().enumerate() {
                    if let Some(ahead) =
                        self.lower.get(self.lower_offsets[a as usize] + i + 2 * AHEAD)
                    {
                        simd::prefetch(&self.upper_offsets, ahead.rank as usize);
                        (0..3).for_each(|line| {
                            simd::prefetch(
                                &self.upper,
                                (ahead.edge as usize).wrapping_sub(16 * line),
                            )
                        });
                    }

                    let (c, ac) = (link.rank, link.edge as usize);
                    let c_first = self.upper_offsets[c as usize];
                    marks.find(&self.upper[c_first..ac], |at, j| {
                        let edges = [first + j, ac, c_first + at];
                        row[j] += term(Triangle { nodes: [a, above[j], c], edges });
                    });
                }
                marks.clear(above);
            },
        )?;
        Ok(sums)
    }
}

/// Two sums that are taken together.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pair<T>(pub T, pub T);

impl<T: AddAssign> AddAssign for Pair<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
        self.1 += other.1;
    }
}

/// One list of ranks, marked so that other lists can be intersected with it.
pub(crate) struct Marks {
    /// For each rank, its position in the marked list from 1, or else 0.
    positions: Vec<u32>,
}

impl Marks {
    pub fn new(oriented: &Oriented) -> Self {
        Self { positions: vec![0; oriented.node_count()] }
    }

    pub fn set(&mut self, list: &[u32]) {
        list.iter().zip(1..).for_each(|(&rank, at)| self.positions[rank as usize] = at);
    }

    pub fn clear(&mut self, list: &[u32]) {
        list.iter().for_each(|&rank| self.positions[rank as usize] = 0);
    }

    /// Calls `found` for each rank in both lists, with its positions in `list` and in the marked one.
    #[inline(always)]
    pub fn find(&self, list: &[u32], mut found: impl FnMut(usize, usize)) {
        let position = |rank: u32| self.positions[rank as usize] as usize;
        for (chunk, start) in list.chunks(64).zip((0..).step_by(64)) {
            // Hits are unpredictable, so gather them without a branch first.
            let mut hits =
                chunk.iter().rev().fold(0, |hits, &rank| 2 * hits + u64::from(position(rank) != 0));
            while hits != 0 {
                let at = hits.trailing_zeros() as usize;
                hits &= hits - 1;
                found(start + at, position(chunk[at]) - 1);
            }
        }
    }
}
