//! Room for large arrays, arranged so that the system's paging costs little.

use rayon::prelude::*;

/// From this size on, random reads of an array mostly wait for the translation of their address.
const HUGE_BYTES: usize = 32 << 20;

/// An empty vector with room for `len` values that will be read in random order.
pub fn with_capacity<T>(len: usize) -> Vec<T> {
    let mut values = Vec::<T>::with_capacity(len);
    if len * size_of::<T>() >= HUGE_BYTES {
        ask_for_huge_pages(values.spare_capacity_mut());
    }
    values
}

/// `len` copies of `value`, in room from [`with_capacity`].
pub fn filled<T: Clone + Send>(value: T, len: usize) -> Vec<T> {
    let mut values = with_capacity(len);
    values.par_extend(rayon::iter::repeat_n(value, len).with_min_len(1 << 14));
    values
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "saves a fifth of the time of prone on two million nodes")]
fn ask_for_huge_pages<T>(room: &mut [T]) {
    const PAGE: usize = 2 << 20;
    let start = room.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % PAGE;
    let bytes = size_of_val(room).saturating_sub(skipped) / PAGE * PAGE;
    // SAFETY: the pages lie within `room`, and this advice changes none of their content.
    unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

/// Lets the allocator reuse arrays of some megabytes, which it would else hand back to the system
/// and fault in again. glibc keeps what is smaller than the largest block it has seen freed.
pub(crate) fn keep_freed_arrays() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(HUGE_BYTES - (1 << 20))));
}

#[cfg(test)]
#[test]
fn a_huge_array_holds_its_values() {
    let values = filled(7u64, HUGE_BYTES / 8 + 3);
    assert!(values.len() == HUGE_BYTES / 8 + 3 && values.iter().all(|&value| value == 7));
}
