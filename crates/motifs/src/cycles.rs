//! Cycles of four nodes on each edge, with or without chords.
//!
//! A cycle is found at its highest node, as two paths of two steps down to the opposite node
//! (Chiba and Nishizeki, 1985). A path lies on one cycle for every other path to the same end.

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use crate::links::Links;
use crate::oriented::AHEAD;
use crate::tally;

pub(crate) fn per_edge(links: &Links, monitor: &Monitor) -> Result<Vec<u64>, Cancelled> {
    let ranks = links.offsets.len() - 1;
    let stage = monitor.stage("counting cycle4", ranks);
    let scratch = || vec![0u32; ranks];
    let per_arc: Vec<u64> =
        tally::fill_rows(&links.offsets, &stage, scratch, |paths_to, rows, top| {
            let (middles, paths_to) = (links.below(top), &mut paths_to[..]);
            if middles.len() < 2 || monitor.check().is_err() {
                return;
            }
            // The middle node of an arc, where `top` stands in its row, and the nodes after that.
            let onward = |arc: usize| {
                let (middle, at) =
                    (links.ranks[arc], links.places[links.edges[arc] as usize] as usize);
                (middle, at, &links.ranks[links.arcs(middle)][at + 1..])
            };
            let mut paths = 0;
            for arc in middles.clone() {
                if arc + AHEAD < middles.end {
                    simd::prefetch_lines::<4, _>(onward(arc + AHEAD).2);
                }
                let ends = onward(arc).2;
                ends.iter().for_each(|&end| paths_to[end as usize] += 1);
                paths += ends.len();
            }
            for (middle, at, ends) in middles.clone().map(onward) {
                rows.add(middle, |row| {
                    let mut total = 0;
                    for (sum, &end) in row[at + 1..].iter_mut().zip(ends) {
                        let cycles = u64::from(paths_to[end as usize] - 1);
                        *sum += cycles;
                        total += cycles;
                    }
                    row[at] += total;
                });
            }
            if 16 * paths > paths_to.len() {
                paths_to[top as usize..].fill(0);
            } else {
                middles.flat_map(|arc| onward(arc).2).for_each(|&end| paths_to[end as usize] = 0);
            }
        })?;
    let mut counts = vec![0; links.places.len()];
    links.edges.iter().zip(per_arc).for_each(|(&edge, count)| counts[edge as usize] += count);
    Ok(counts)
}
