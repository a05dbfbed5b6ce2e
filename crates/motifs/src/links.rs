//! All neighbours of every rank, in order, with the edges that lead to them.

use std::ops::Range;

use crate::Oriented;

pub(crate) struct Links {
    pub offsets: Vec<usize>,
    /// The far end of each arc.
    pub ranks: Vec<u32>,
    /// The edge of each arc.
    pub edges: Vec<u32>,
    /// For each edge, where its upper end stands in the row of its lower end.
    pub places: Vec<u32>,
}

impl Links {
    pub fn new(oriented: &Oriented) -> Self {
        let mut offsets = [&[0], &oriented.degrees()[..]].concat();
        (1..offsets.len()).for_each(|rank| offsets[rank] += offsets[rank - 1]);
        let (arcs, all) = (2 * oriented.edge_count(), 0..oriented.node_count() as u32);
        let (mut ranks, mut edges, mut places) = (vec![0; arcs], vec![0; arcs], vec![0; arcs / 2]);
        let first_below = |rank: u32| offsets[rank as usize] + oriented.above(rank).len();
        // Dealing the ranks out in order sorts the rows: first their lower parts, then the upper.
        let mut next: Vec<usize> = all.clone().map(first_below).collect();
        for a in all.clone() {
            for (edge, &b) in oriented.edges_above(a).zip(oriented.above(a)) {
                let arc = &mut next[b as usize];
                (ranks[*arc], edges[*arc], *arc) = (a, edge as u32, *arc + 1);
            }
        }
        let mut filled = vec![0; all.len()];
        for b in all {
            for arc in first_below(b)..offsets[b as usize + 1] {
                let (a, edge) = (ranks[arc] as usize, edges[arc]);
                let back = offsets[a] + filled[a] as usize;
                (ranks[back], edges[back], places[edge as usize]) = (b, edge, filled[a]);
                filled[a] += 1;
            }
        }
        Self { offsets, ranks, edges, places }
    }

    #[inline(always)]
    pub fn arcs(&self, rank: u32) -> Range<usize> {
        self.offsets[rank as usize]..self.offsets[rank as usize + 1]
    }

    /// The arcs that lead down from `rank`.
    #[inline(always)]
    pub fn below(&self, rank: u32) -> Range<usize> {
        let arcs = self.arcs(rank);
        arcs.start + self.ranks[arcs.clone()].partition_point(|&other| other < rank)..arcs.end
    }
}
