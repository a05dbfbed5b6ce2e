//! Sums over triangles.
//!
//! A triangle is found once, at its lowest node a: mark the ranks above a, and follow every path
//! a → b → c upwards. Whether c is marked is unpredictable, so each path adds to the sums without
//! a branch, and adds zero if it is open.

use std::hint::select_unpredictable;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::parallel;

use crate::Oriented;
use crate::tally::{self, Count, Pair};

const STAGE: &str = "listing triangles";

/// A triangle of an [`Oriented`] graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Triangle {
    /// The ranks of its nodes a, b and c.
    pub ranks: [u32; 3],
    /// The numbers of its edges ab, ac and bc.
    pub edges: [usize; 3],
}

impl Oriented {
    /// The number of triangles at each node.
    pub fn triangles_per_node(&self, monitor: &Monitor) -> Result<Vec<u64>, Cancelled> {
        const MARK: u32 = 1 << 31;
        let (nodes, stage) = (self.node_count(), monitor.stage(STAGE, self.node_count()));
        let state = || (vec![0u32; nodes], vec![0u64; nodes]);
        let states = tally::visit(nodes, &stage, state, |(cells, sums), a| {
            let (above, cells) = (self.above(a), &mut cells[..]);
            if above.len() < 2 {
                return;
            }
            // Below its mark, a cell counts the paths that end there.
            above.iter().for_each(|&c| cells[c as usize] = MARK);
            let mut at_a = 0;
            for (ab, &b) in self.edges_above(a).zip(above) {
                self.prefetch_after(ab);
                let mut at_b = 0;
                for &c in self.above(b) {
                    let closed = cells[c as usize] / MARK;
                    cells[c as usize] += closed;
                    at_b += closed;
                }
                cells[b as usize] += at_b;
                at_a += u64::from(at_b);
            }
            sums[a as usize] += at_a;
            for &c in above {
                sums[c as usize] += u64::from(std::mem::take(&mut cells[c as usize]) - MARK);
            }
        })?;
        let sums = states.into_iter().map(|(_, sums)| sums).reduce(parallel::add_vectors);
        let sums = sums.unwrap_or_default();
        Ok(self.map_ranks(|rank| sums[rank as usize]))
    }

    /// For each node, the sum of the `weights` of the edges between its neighbours.
    pub fn weights_opposite(
        &self,
        weights: &[u64],
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Cancelled> {
        let (nodes, stage) = (self.node_count(), monitor.stage(STAGE, self.node_count()));
        let state = || (vec![u32::MAX; nodes], vec![0u128; nodes]);
        let states = tally::visit(nodes, &stage, state, |(places, sums), a| {
            let (above, from_a) = (self.above(a), &weights[self.edges_above(a)]);
            if above.len() < 2 {
                return;
            }
            above.iter().zip(0..).for_each(|(&c, place)| places[c as usize] = place);
            for ((ab, &b), &weight) in self.edges_above(a).zip(above).zip(from_a) {
                self.prefetch_after(ab);
                let (mut at_a, mut at_b) = (0, 0);
                for (&c, &bc) in self.above(b).iter().zip(&weights[self.edges_above(b)]) {
                    if let Some(&ac) = from_a.get(places[c as usize] as usize) {
                        (at_a, at_b) = (at_a + u128::from(bc), at_b + u128::from(ac));
                        sums[c as usize] += u128::from(weight);
                    }
                }
                sums[a as usize] += at_a;
                sums[b as usize] += at_b;
            }
            above.iter().for_each(|&c| places[c as usize] = u32::MAX);
        })?;
        let sums = states.into_iter().map(|(_, sums)| sums).reduce(parallel::add_vectors);
        let sums = sums.unwrap_or_default();
        Ok(self.map_ranks(|rank| sums[rank as usize]))
    }

    /// The number of triangles on each edge.
    pub fn triangles_per_edge(&self, monitor: &Monitor) -> Result<Vec<u32>, Cancelled> {
        self.sum_triangles(monitor, |_| 1)
    }

    /// For each edge ab, the sum of `term` over its triangles abc, in O(m^1.5) time at worst.
    ///
    /// a has the larger rank. `term` also sees triples that are no triangle, with ranks and edges
    /// that are in range, and its value for those is dropped.
    pub fn sum_triangles<T: Count>(
        &self,
        monitor: &Monitor,
        term: impl Fn(Triangle) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let stage = monitor.stage(STAGE, self.node_count());
        // For each rank, the last edge that led to it from a lowest node, and that edge's sum.
        let cells = || vec![(0u32, T::default()); self.node_count()];
        tally::fill_rows(&self.offsets, &stage, cells, |cells, rows, a| {
            let (above, edges, cells) = (self.above(a), self.edges_above(a), &mut cells[..]);
            if above.len() < 2 {
                return;
            }
            for (ac, &c) in edges.clone().zip(above) {
                cells[c as usize] = (ac as u32, T::default());
            }
            for (ab, &b) in edges.clone().zip(above) {
                if let Some(later) = self.prefetch_after(ab) {
                    rows.prefetch(later);
                }
                let mut on_ab = T::default();
                rows.add(b, |row| {
                    for ((bc, &c), on_bc) in self.edges_above(b).zip(self.above(b)).zip(row) {
                        let (ac, on_ac) = &mut cells[c as usize];
                        let ac = *ac as usize;
                        let closed = ac.wrapping_sub(edges.start) < above.len();
                        let term = |ranks, edges| {
                            let value = term(Triangle { ranks, edges });
                            select_unpredictable(closed, value, T::default())
                        };
                        on_ab += term([a, b, c], [ab, ac, bc]);
                        *on_ac += term([a, c, b], [ac, ab, bc]);
                        *on_bc += term([b, c, a], [bc, ab, ac]);
                    }
                });
                cells[b as usize].1 += on_ab;
            }
            rows.add(a, |row| {
                row.iter_mut().zip(above).for_each(|(sum, &c)| *sum += cells[c as usize].1)
            });
        })
    }

    /// For each node a, the sum of `term` over its triangles, each seen as both abc and acb.
    ///
    /// As in [`sum_triangles`](Self::sum_triangles), `term` sees other triples too.
    pub fn sum_corners<T: Count>(
        &self,
        monitor: &Monitor,
        term: impl Fn(Triangle) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let ends = self.sum_triangles(monitor, |triangle| {
            let Triangle { ranks: [a, b, c], edges: [ab, ac, bc] } = triangle;
            Pair(term(triangle), term(Triangle { ranks: [b, a, c], edges: [ab, bc, ac] }))
        })?;
        Ok(self.sum_edges(|edge, _| [ends[edge].0, ends[edge].1]))
    }
}
