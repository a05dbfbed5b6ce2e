//! Cliques of four and five nodes on each edge.
//!
//! A clique is found at its lowest node, among that node's few upper neighbours. Their edges fit a
//! small bit matrix, in which one `AND` counts many cliques without listing them.

use std::sync::Mutex;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::{parallel, simd};

use crate::triangles::Marks;
use crate::{Motif, Oriented};

/// The number of copies of `clique`, which has four or five nodes, on each edge.
pub(crate) fn per_edge(
    oriented: &Oriented,
    clique: Motif,
    monitor: &Monitor,
) -> Result<Vec<u64>, Cancelled> {
    let stage = monitor.stage(&format!("counting {clique}"), oriented.node_count());
    let mut counts = vec![0; oriented.edge_count()];
    let rows = locked_rows(&mut counts, &oriented.upper_offsets);
    let scratch = || (Marks::new(oriented), Neighborhood::default());
    oriented.visit(&stage, vec![(); rows.len()], scratch, |(marks, local), lowest, ()| {
        let above = oriented.above(lowest);
        if above.len() + 1 < clique.nodes() {
            return;
        }
        local.load(oriented, marks, above);
        let mut own = vec![0; above.len()];
        let mut common = vec![0; local.words];
        // One node of a dense graph can take long, so look out for cancellation in between.
        for edges in local.edges.chunk_by(|a, b| a.from == b.from) {
            if monitor.check().is_err() {
                return;
            }
            let mut row = lock(&rows[above[edges[0].from] as usize]);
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
            );
        }
        // A clique on an edge of the lowest node was met once for each of its other nodes.
        let repeats = clique.nodes() as u64 - 2;
        let mut row = lock(&rows[lowest as usize]);
        row.iter_mut().zip(own).for_each(|(sum, count)| *sum += count / repeats);
    })?;
    drop(rows);
    Ok(counts)
}

/// Rows that any thread may add to. Integer sums do not depend on who comes first.
pub(crate) fn locked_rows<'a>(
    values: &'a mut [u64],
    offsets: &[usize],
) -> Vec<Mutex<&'a mut [u64]>> {
    parallel::split_rows(values, offsets).into_iter().map(Mutex::new).collect()
}

pub(crate) fn lock<T>(row: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    row.lock().expect("no thread panics while it holds a row")
}

/// The edges among one node's upper neighbours, which are numbered by their position.
#[derive(Default)]
struct Neighborhood {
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
    fn load(&mut self, oriented: &Oriented, marks: &mut Marks, members: &[u32]) {
        self.words = members.len().div_ceil(64);
        self.matrix.clear();
        self.matrix.resize(members.len() * self.words, 0);
        self.edges.clear();
        marks.set(members);
        for (from, &member) in members.iter().enumerate() {
            oriented.prefetch_above(members, from);
            marks.find(oriented.above(member), |at, to| {
                self.matrix[from * self.words + to / 64] |= 1 << (to % 64);
                self.matrix[to * self.words + from / 64] |= 1 << (from % 64);
                self.edges.push(LocalEdge { from, to, at });
            });
        }
        marks.clear(members);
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
