//! Parallel sums whose order of addition depends on the input alone.

use std::ops::Range;

use rayon::prelude::*;

/// Cuts `0..len` into consecutive ranges of `size` items; the last may be shorter.
pub fn chunks(len: usize, size: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let size = size.max(1);
    (0..len.div_ceil(size)).into_par_iter().map(move |i| i * size..len.min((i + 1) * size))
}

/// Maps ranges of at most `size` items in parallel, and merges the results along a fixed tree.
///
/// Only a few results per thread are alive at a time, so they may be large.
pub fn reduce<T: Send>(
    items: Range<usize>,
    size: usize,
    map: &(impl Fn(Range<usize>) -> T + Sync),
    merge: &(impl Fn(T, T) -> T + Sync),
) -> T {
    let size = size.max(1);
    if items.len() <= size {
        return map(items);
    }
    let middle = items.start + items.len().div_ceil(size) / 2 * size;
    let (left, right) = rayon::join(
        || reduce(items.start..middle, size, map, merge),
        || reduce(middle..items.end, size, map, merge),
    );
    merge(left, right)
}

/// Adds the results of tasks in the order of the tasks.
pub fn sum(results: impl IndexedParallelIterator<Item = f64>) -> f64 {
    Vec::from_par_iter(results).iter().sum()
}

/// Adds `other` to the start of `sum`: the usual `merge` for [`reduce`].
pub fn add_vectors<T: Copy + std::ops::AddAssign>(mut sum: Vec<T>, other: Vec<T>) -> Vec<T> {
    sum.iter_mut().zip(other).for_each(|(total, term)| *total += term);
    sum
}

/// Splits `values` at `offsets`, as the rows of a sparse matrix, so that threads can fill them.
pub fn split_rows<'a, T>(mut values: &'a mut [T], offsets: &[usize]) -> Vec<&'a mut [T]> {
    let rows = offsets.windows(2).map(|ends| values.split_off_mut(..ends[1] - ends[0]));
    rows.map(|row| row.expect("offsets lie within the values")).collect()
}

/// One value per entry of a sparse matrix whose rows start at `offsets`, computed from the entry's
/// row and its position.
pub fn map_rows<T: Clone + Default + Send>(
    offsets: &[usize],
    value: impl Fn(usize, usize) -> T + Sync,
) -> Vec<T> {
    const TASK: usize = 1 << 13;
    let mut values = vec![T::default(); offsets[offsets.len() - 1]];
    values.par_chunks_mut(TASK).enumerate().for_each(|(task, values)| {
        let (first, end) = (task * TASK, task * TASK + values.len());
        let rows = offsets.partition_point(|&start| start <= first) - 1..;
        for row in rows.take_while(|&row| offsets[row] < end) {
            for at in offsets[row].max(first)..offsets[row + 1].min(end) {
                values[at - first] = value(row, at);
            }
        }
    });
    values
}

/// Prepares a pool of `threads` threads; 0 means one per core.
///
/// It also has glibc keep up to 64 MB of freed memory per thread for reuse, in the whole process.
pub fn pool(threads: usize) -> rayon::ThreadPoolBuilder {
    crate::memory::keep_freed_arrays();
    rayon::ThreadPoolBuilder::new().num_threads(threads)
}

/// Runs `work` on a new [`pool`].
pub fn with_threads<T: Send>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
) -> Result<T, rayon::ThreadPoolBuildError> {
    Ok(pool(threads).build()?.install(work))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_have_the_same_bits_on_any_number_of_threads() {
        let basel = |threads| {
            with_threads(threads, || {
                sum((1..100_001).into_par_iter().map(|i| f64::from(i).powi(-2)))
            })
            .unwrap()
        };
        assert!((basel(1) - std::f64::consts::PI.powi(2) / 6.0).abs() < 1e-5);
        assert_eq!(basel(1).to_bits(), basel(7).to_bits());
    }

    #[test]
    fn entries_know_their_rows_across_tasks() {
        let offsets = [0, 0, 5, 20_000, 20_000, 20_001, 20_001];
        let rows = [vec![1; 5], vec![2; 19_995], vec![4]].concat();
        assert!(map_rows(&offsets, |row, at| (row, at)).into_iter().eq(rows.into_iter().zip(0..)));
    }

    #[test]
    fn reduce_visits_every_item_in_order() {
        let seen = reduce(3..103, 7, &Vec::from_iter, &|a, b| [a, b].concat());
        assert_eq!(seen, Vec::from_iter(3..103));
    }
}
