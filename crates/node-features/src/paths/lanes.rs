//! Arithmetic on short rows of numbers, written so that the compiler turns each into vector code.

use super::lines::from_fn;

/// A set of lanes.
pub(super) type Mask = u16;

/// For each set of eight lanes, all bits of those lanes.
static BITS: [[u64; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u64 * u64::MAX;
        at += 1;
    }
    table
};

#[inline(always)]
pub(super) fn add<const N: usize>(a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    from_fn(|at| a[at] + b[at])
}

#[inline(always)]
pub(super) fn min<const N: usize>(a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    from_fn(|at| if a[at] < b[at] { a[at] } else { b[at] })
}

#[inline(always)]
pub(super) fn max<const N: usize>(a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    from_fn(|at| if a[at] > b[at] { a[at] } else { b[at] })
}

/// `a` in the lanes of `mask`, and `b` in the rest.
#[inline(always)]
pub(super) fn select<const N: usize>(mask: Mask, a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    let halves = [&BITS[usize::from(mask & 255)], &BITS[usize::from(mask >> 8)]];
    from_fn(|at| {
        let keep = halves[at / 8][at % 8];
        f64::from_bits(a[at].to_bits() & keep | b[at].to_bits() & !keep)
    })
}

#[inline(always)]
pub(super) fn lanes_above<const N: usize>(row: &[f64; N], limit: f64) -> Mask {
    (0..N).fold(0, |mask, at| mask | if row[at] > limit { 1u64 << at } else { 0 }) as Mask
}

/// The sums of the first and of the second half of the lanes.
#[inline(always)]
pub(super) fn half_sums<const N: usize>(row: &[f64; N]) -> [f64; 2] {
    from_fn(|half| row[half * N / 2..][..N / 2].iter().sum())
}

/// The sum of some rows, each limited to `cap`.
#[inline(always)]
pub(super) fn capped_sum<const N: usize>(
    rows: &[[f64; N]],
    nodes: impl Iterator<Item = usize>,
    cap: &[f64; N],
) -> [f64; N] {
    let mut sum = [0.0; N];
    for node in nodes {
        sum = add(&sum, &min(&rows[node], cap));
    }
    sum
}
