//! Numbers the nodes of two columns of integers, without a string or an object per edge.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

/// Ends to a task.
const GRAIN: usize = 1 << 16;

/// The distinct values in increasing order, and each edge as positions among them.
pub(super) fn number(sources: &[i64], targets: &[i64]) -> (Vec<i64>, Vec<[u32; 2]>) {
    let ends = || sources.par_iter().chain(targets).copied().with_min_len(GRAIN);
    let (low, high) = ends()
        .map(|end| (end, end))
        .reduce(|| (i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
    // A table is far faster than a search, but memory must follow the edges and not the largest id.
    if high.abs_diff(low) > 8 * sources.len() as u64 {
        let mut values: Vec<i64> = ends().collect();
        values.par_sort_unstable();
        values.dedup();
        values.shrink_to_fit();
        let edges =
            renumber(sources, targets, |end| values.partition_point(|&value| value < end) as u32);
        return (values, edges);
    }
    let table = Vec::from_iter((low..=high).map(|_| AtomicU32::new(0)));
    let slot = |end: i64| &table[end.abs_diff(low) as usize];
    // Reading first keeps threads from fighting over the cache lines of hubs.
    ends().filter(|&end| slot(end).load(Relaxed) == 0).for_each(|end| slot(end).store(1, Relaxed));
    let values = Vec::from_iter((low..=high).filter(|&end| slot(end).load(Relaxed) == 1));
    values.iter().zip(0..).for_each(|(&value, position)| slot(value).store(position, Relaxed));
    (values, renumber(sources, targets, |end| slot(end).load(Relaxed)))
}

fn renumber(
    sources: &[i64],
    targets: &[i64],
    position: impl Fn(i64) -> u32 + Sync,
) -> Vec<[u32; 2]> {
    let edges = sources.par_iter().zip(targets).with_min_len(GRAIN);
    edges.map(|(&source, &target)| [position(source), position(target)]).collect()
}
