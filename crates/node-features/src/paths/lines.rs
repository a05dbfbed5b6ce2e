//! Rows of numbers that start on a cache line, so that reading one touches as few as it can.

use nodelens_numerics::memory;

const LINE: usize = 64;

pub(super) struct Lines<T, const WIDTH: usize> {
    buffer: Vec<T>,
    rows: usize,
}

impl<T: Copy + Default + Send, const WIDTH: usize> Lines<T, WIDTH> {
    pub fn zeros(rows: usize) -> Self {
        Self { buffer: memory::filled(T::default(), rows * WIDTH + LINE / size_of::<T>()), rows }
    }

    #[inline(always)]
    pub fn rows(&mut self) -> &mut [[T; WIDTH]] {
        let start = self.buffer.as_ptr().addr().wrapping_neg() % LINE / size_of::<T>();
        &mut self.buffer[start..].as_chunks_mut().0[..self.rows]
    }
}

/// Like [`std::array::from_fn`], but always inlined, and so compiled for the caller's vectors.
#[inline(always)]
pub(super) fn from_fn<T: Copy + Default, const WIDTH: usize>(
    item: impl Fn(usize) -> T,
) -> [T; WIDTH] {
    let mut row = [T::default(); WIDTH];
    for (at, slot) in row.iter_mut().enumerate() {
        *slot = item(at);
    }
    row
}
