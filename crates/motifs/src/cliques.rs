//! Cliques of four and five nodes on each edge.
//!
//! A clique is found at its lowest node, among that node's few upper neighbours. Their edges fit a
//! small bit matrix, in which one `AND` counts many cliques without listing them.

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use crate::{Motif, Oriented, tally};

/// The number of copies of `clique`, which has four or five nodes, on each edge.
pub(crate) fn per_edge(
    oriented: &Oriented,
    clique: Motif,
    monitor: &Monitor,
) -> Result<Vec<u64>, Cancelled> {
    let stage = monitor.stage(&format!("counting {clique}"), oriented.node_count());
    let scratch = || Neighborhood::new(oriented);
    tally::fill_rows(&oriented.offsets, &stage, scratch, |local, rows, lowest| {
        let above = oriented.above(lowest);
        if above.len() + 1 < clique.nodes() {
            return;
        }
        local.load(oriented, lowest);
        if local.edges.len() < 3 {
            return;
        }
        let mut own = vec![0; above.len()];
        let mut common = vec![0; local.words];
        // One node of a dense graph can take long, so look out for cancellation in between.
        for edges in local.edges.chunk_by(|a, b| a.from == b.from) {
            if monitor.check().is_err() {
                return;
            }
            rows.add(above[edges[0].from], |row| {
                simd::vectorized(
                    #[inline(always)]
                    || {
                        for &LocalEdge { from, to, at } in edges {
                            let count = match clique {
                                Motif::Clique4 => shared_bits(local.row(from), local.row(to)),
                                _ => local.edges_among_common(from, to, &mut common),
                            };
                            row[at] += count;
                            own[from] += count;
                            own[to] += count;
                        }
                    },
                )
            });
        }
        // A clique on an edge of the lowest node was met once for each of its other nodes.
        let repeats = clique.nodes() as u64 - 2;
        rows.add(lowest, |row| {
            row.iter_mut().zip(own).for_each(|(sum, count)| *sum += count / repeats)
        });
    })
}

/// The edges among one node's upper neighbours, which are numbered by their position.
struct Neighborhood {
    /// For each rank, its position from 1 while the edges are looked for, and else 0.
    positions: Vec<u32>,
    words: usize,
    matrix: Vec<u64>,
    edges: Vec<LocalEdge>,
}

struct LocalEdge {
    from: usize,
    to: usize,
    /// Its position among the upper edges of `from`.
    at: usize,
}

impl Neighborhood {
    fn new(oriented: &Oriented) -> Self {
        Self { positions: vec![0; oriented.node_count()], words: 0, matrix: vec![], edges: vec![] }
    }

    fn load(&mut self, oriented: &Oriented, lowest: u32) {
        let (members, positions) = (oriented.above(lowest), &mut self.positions[..]);
        self.words = members.len().div_ceil(64);
        self.matrix.clear();
        self.matrix.resize(members.len() * self.words, 0);
        self.edges.clear();
        members.iter().zip(1..).for_each(|(&rank, at)| positions[rank as usize] = at);
        for (from, (&member, edge)) in members.iter().zip(oriented.edges_above(lowest)).enumerate()
        {
            oriented.prefetch_after(edge);
            for (chunk, start) in oriented.above(member).chunks(64).zip((0..).step_by(64)) {
                // Hits are unpredictable, so gather them without a branch first.
                let is_hit = |&rank: &u32| u64::from(positions[rank as usize] != 0);
                let mut hits = chunk.iter().rev().fold(0, |hits, rank| 2 * hits + is_hit(rank));
                while hits != 0 {
                    let at = hits.trailing_zeros() as usize;
                    hits &= hits - 1;
                    let to = positions[chunk[at] as usize] as usize - 1;
                    self.matrix[from * self.words + to / 64] |= 1 << (to % 64);
                    self.matrix[to * self.words + from / 64] |= 1 << (from % 64);
                    self.edges.push(LocalEdge { from, to, at: start + at });
                }
            }
        }
        members.iter().for_each(|&rank| positions[rank as usize] = 0);
    }

    #[inline(always)]
    fn row(&self, member: usize) -> &[u64] {
        &self.matrix[member * self.words..][..self.words]
    }

    /// The number of edges among the common neighbours of `a` and `b`.
    #[inline(always)]
    fn edges_among_common(&self, a: usize, b: usize, common: &mut [u64]) -> u64 {
        for (both, (a, b)) in common.iter_mut().zip(self.row(a).iter().zip(self.row(b))) {
            *both = a & b;
        }
        let mut edges = 0;
        for word in 0..self.words {
            let mut rest = common[word];
            while rest != 0 {
                let row = self.row(64 * word + rest.trailing_zeros() as usize);
                rest &= rest - 1;
                edges += u64::from((row[word] & rest).count_ones());
                edges += shared_bits(&row[..word], common);
            }
        }
        edges
    }
}

#[inline(always)]
fn shared_bits(a: &[u64], b: &[u64]) -> u64 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum()
}
