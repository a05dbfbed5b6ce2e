//! Sets of searches as bits, and counts of each bit over many such sets.

use std::ops::Range;

use nodelens_numerics::simd;

const WORDS: usize = 8;
/// The searches that run together.
pub(super) const BATCH: usize = 64 * WORDS;

/// One bit for each search of a batch.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Mask([u64; WORDS]);

impl Mask {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The mask of one search. Bits are numbered in the order of a [`Tally`]'s counters.
    #[inline(always)]
    pub fn of(search: usize) -> Self {
        let mut mask = Self::default();
        mask.0[search % 64 / 8] = 1 << (search % 8 * 8 + search / 64);
        mask
    }

    #[inline(always)]
    pub fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

/// Starts to load the mask of a node that comes a little after `nodes[at]`.
#[inline(always)]
pub(super) fn look_ahead(masks: &[Mask], nodes: &[u32], at: usize) {
    simd::prefetch(masks, nodes[(at + simd::LOOK_AHEAD).min(nodes.len() - 1)] as usize);
}

/// Counts, for each search, the masks that have it.
pub(super) struct Tally {
    /// Each byte of `bytes[shift]` counts the bit at `shift` in the same byte of the masks.
    bytes: [Mask; 8],
    /// How many more masks the bytes can take.
    room: usize,
    totals: [u64; BATCH],
}

impl Tally {
    pub fn new() -> Self {
        Self { bytes: Default::default(), room: 255, totals: [0; BATCH] }
    }

    /// Adds the masks of `nodes[part]`, keeping only the bits that `filter` has too.
    #[inline(always)]
    pub fn add(&mut self, masks: &[Mask], nodes: &[u32], mut part: Range<usize>, filter: Mask) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        while !part.is_empty() {
            let (count, mut bytes) = (part.len().min(self.room), self.bytes);
            for at in part.start..part.start + count {
                look_ahead(masks, nodes, at);
                let mask = masks[nodes[at] as usize].combine(&filter, |a, b| a & b);
                for (shift, sum) in bytes.iter_mut().enumerate() {
                    *sum = sum.combine(&mask, |sum, bits| sum + (bits >> shift & LOW_BITS));
                }
            }
            (self.bytes, self.room, part.start) = (bytes, self.room - count, part.start + count);
            if self.room == 0 {
                self.totals();
            }
        }
    }

    /// The count of each search so far.
    #[inline(always)]
    pub fn totals(&mut self) -> &[u64; BATCH] {
        for (totals, bytes) in self.totals.chunks_mut(64).zip(std::mem::take(&mut self.bytes)) {
            let bytes: [u8; 64] = bytemuck::cast(bytes.0.map(u64::to_le));
            totals.iter_mut().zip(bytes).for_each(|(total, byte)| *total += u64::from(byte));
        }
        self.room = 255;
        &self.totals
    }
}
