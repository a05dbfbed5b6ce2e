//! Sums of whole numbers that all threads add to. They do not depend on who comes first.

use std::ops::AddAssign;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use nodelens_graph_core::{Cancelled, Stage};
use nodelens_numerics::{memory, parallel, simd};
use rayon::prelude::*;

/// The most that a thread keeps to itself, in bytes.
const PRIVATE_BYTES: usize = if cfg!(test) { 64 } else { 32 << 20 };

/// A number whose sums are the same in any order, as those of floats are not.
pub trait Count: Copy + Default + AddAssign + Send + Sync {}

impl Count for u32 {}
impl Count for u64 {}
impl Count for u128 {}

/// Two sums that are taken together.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pair<T>(pub T, pub T);

impl<T: Count> Count for Pair<T> {}

impl<T: AddAssign> AddAssign for Pair<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
        self.1 += other.1;
    }
}

/// Shares the ranks out among the threads, and returns the `state` that each was left with.
pub(crate) fn visit<S: Send>(
    ranks: usize,
    stage: &Stage,
    state: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, u32) + Sync,
) -> Result<Vec<S>, Cancelled> {
    let (size, next) = ((ranks / 512).clamp(32, 256), AtomicUsize::new(0));
    let work = |_| {
        let mut own = None;
        loop {
            let first = next.fetch_add(size, Relaxed);
            if first >= ranks {
                return own.map(Ok);
            }
            let (task, own) = (first..ranks.min(first + size), own.get_or_insert_with(&state));
            task.clone().for_each(|rank| visit(own, rank as u32));
            if let Err(cancelled) = stage.advance(task.len()) {
                return Some(Err(cancelled));
            }
        }
    };
    (0..rayon::current_num_threads()).into_par_iter().filter_map(work).collect()
}

/// One thread's way to a row of sums per rank.
///
/// The rows of the hubs, which come first, take most of the additions. Each thread has its own
/// copy of those. The rest are seldom wanted by two threads at once, and sit behind locks.
pub(crate) struct Rows<'a, 'b, T> {
    offsets: &'a [usize],
    private_rows: usize,
    private: Vec<T>,
    shared: &'a [Mutex<&'b mut [T]>],
    /// The address of the sums that the shared rows are part of.
    address: usize,
}

impl<T: Count> Rows<'_, '_, T> {
    /// Lets `add` change the row of `rank`.
    #[inline(always)]
    pub fn add<R>(&mut self, rank: u32, add: impl FnOnce(&mut [T]) -> R) -> R {
        let rank = rank as usize;
        let mut guard;
        add(match rank.checked_sub(self.private_rows) {
            None => &mut self.private[self.offsets[rank]..self.offsets[rank + 1]],
            Some(at) => {
                guard = self.shared[at].lock().expect("no thread panics while it holds a row");
                &mut guard
            }
        })
    }

    /// Starts to load the row of `rank`, and its lock.
    #[inline(always)]
    pub fn prefetch(&self, rank: u32) {
        let (start, end) = (self.offsets[rank as usize], self.offsets[rank as usize + 1]);
        let shared = (rank as usize).checked_sub(self.private_rows);
        let sums = shared.map_or(self.private.as_ptr(), |_| ptr::without_provenance(self.address));
        simd::prefetch(self.shared, shared.unwrap_or(0));
        simd::prefetch_lines::<8, T>(ptr::slice_from_raw_parts(
            sums.wrapping_add(start),
            end - start,
        ));
    }
}

/// Like [`visit`], and returns the sums that were added to rows that start at `offsets`.
pub(crate) fn fill_rows<T: Count, S: Send>(
    offsets: &[usize],
    stage: &Stage,
    scratch: impl Fn() -> S + Sync,
    fill: impl Fn(&mut S, &mut Rows<T>, u32) + Sync,
) -> Result<Vec<T>, Cancelled> {
    let private_rows = offsets.partition_point(|&at| at * size_of::<T>() <= PRIVATE_BYTES) - 1;
    let (split, total) = (offsets[private_rows], offsets[offsets.len() - 1]);
    let mut sums = memory::filled(T::default(), if split < total { total } else { 0 });
    let address = sums.as_ptr().addr();
    let shared =
        parallel::split_rows(sums.get_mut(split..).unwrap_or(&mut []), &offsets[private_rows..]);
    let shared = &Vec::from_iter(shared.into_iter().map(Mutex::new));
    let rows =
        || Rows { offsets, private_rows, private: vec![T::default(); split], shared, address };
    let fill = |(scratch, rows): &mut (S, Rows<T>), rank| fill(scratch, rows, rank);
    let states = visit(offsets.len() - 1, stage, || (scratch(), rows()), fill)?;
    let copies = Vec::from_iter(states.into_iter().map(|(_, rows)| rows.private));
    let all = (split < total).then_some(sums).into_iter().chain(copies);
    Ok(all.reduce(parallel::add_vectors).unwrap_or_default())
}

#[cfg(test)]
#[test]
fn private_and_shared_rows_add_up_alike() {
    let offsets = Vec::from_iter((0..=100).map(|rank| 3 * rank));
    let monitor = nodelens_graph_core::Monitor::default();
    let sums = fill_rows::<u32, _>(
        &offsets,
        &monitor.stage("", 0),
        || (),
        |(), rows, rank| (0..rank).for_each(|row| rows.add(row, |row| row[1] += 1)),
    );
    assert_eq!(sums.unwrap(), Vec::from_iter((0..100).flat_map(|rank| [0, 99 - rank, 0])));
}

/// Only unit tests have so little private room that small graphs reach the shared rows.
#[cfg(test)]
#[test]
fn counts_through_shared_rows_follow_the_formulas() {
    use crate::{Motif, count};
    use nodelens_graph_core::{Direction, Graph, generators};

    let sides = (0..7).flat_map(|left| (7..12).map(move |right| (left, right)));
    let bipartite = Graph::from_edges(12, sides, Direction::Undirected).unwrap();
    let complete = generators::complete(12);
    for (graph, motif, expected) in [
        (&complete, Motif::Triangle, 10),
        (&complete, Motif::Clique4, 45),
        (&bipartite, Motif::Cycle4, 6 * 4),
    ] {
        let counts = count(graph, motif, &Default::default()).unwrap();
        assert!(counts.per_arc.iter().all(|&count| count == expected), "{motif}");
    }
}
