//! Cycles of four nodes on each edge, with or without chords.
//!
//! A cycle is found at its highest node, as two paths of two steps down to the opposite node
//! (Chiba and Nishizeki, 1985). A path lies on one cycle for every other path to the same end.

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use crate::Oriented;
use crate::cliques::{lock, locked_rows};
use crate::oriented::{AHEAD, Link};

pub(crate) fn per_edge(oriented: &Oriented, monitor: &Monitor) -> Result<Vec<u64>, Cancelled> {
    let stage = monitor.stage("counting cycle4", oriented.node_count());
    // Each node's neighbours in one row: those above in order, then those below.
    let offsets = oriented.upper_offsets.iter().zip(&oriented.lower_offsets);
    let offsets: Vec<usize> = offsets.map(|(upper, lower)| upper + lower).collect();
    let links = || (0..oriented.node_count() as u32).flat_map(|rank| oriented.links(rank));
    let mut neighbors = Vec::with_capacity(2 * oriented.edge_count());
    links().for_each(|link| neighbors.push(link.rank));

    let mut per_arc = vec![0; neighbors.len()];
    let rows = locked_rows(&mut per_arc, &offsets);
    let scratch = || vec![0u32; oriented.node_count()];
    oriented.visit(&stage, vec![(); rows.len()], scratch, |paths_to, top, ()| {
        let (middles, paths_to) = (oriented.below(top), &mut paths_to[..]);
        if middles.len() < 2 {
            return;
        }
        // Where `top` stands in the middle node's row, and the nodes after it.
        let onward = |&Link { rank, edge }: &Link| {
            let (rank, edge) = (rank as usize, edge as usize);
            let at = edge - oriented.upper_offsets[rank];
            (at, &neighbors[offsets[rank] + at + 1..offsets[rank + 1]])
        };
        let mut paths = 0;
        for (i, (_, ends)) in middles.iter().map(onward).enumerate() {
            if let Some(ahead) = middles.get(i + AHEAD) {
                let ends = onward(ahead).1;
                (0..4).for_each(|line| simd::prefetch(ends, 16 * line));
            }
            ends.iter().for_each(|&end| paths_to[end as usize] += 1);
            paths += ends.len();
        }
        for middle in middles {
            let (at, ends) = onward(middle);
            let mut row = lock(&rows[middle.rank as usize]);
            let mut total = 0;
            for (sum, &end) in row[at + 1..].iter_mut().zip(ends) {
                let cycles = u64::from(paths_to[end as usize] - 1);
                *sum += cycles;
                total += cycles;
            }
            row[at] += total;
        }
        if 16 * paths > paths_to.len() {
            paths_to[top as usize..].fill(0);
        } else {
            let ends = middles.iter().flat_map(|middle| onward(middle).1);
            ends.for_each(|&end| paths_to[end as usize] = 0);
        }
    })?;
    drop(rows);
    let (mut counts, mut per_arc) = (vec![0; oriented.edge_count()], per_arc.into_iter());
    links().for_each(|link| counts[link.edge as usize] += per_arc.next().unwrap_or(0));
    Ok(counts)
}
