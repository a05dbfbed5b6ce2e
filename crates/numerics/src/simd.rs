//! Runs code with the widest vector instructions that the processor has, chosen at run time.

use std::sync::LazyLock;

pub use pulp::{Arch, Simd, WithSimd};

/// The widest instruction set that the processor has, and that `NODELENS_SIMD` allows.
///
/// That variable is for tests and benchmarks: `scalar` or `avx2`. It does not reach the dense
/// algebra, which faer dispatches.
#[inline(always)]
pub fn arch() -> Arch {
    static CHOSEN: LazyLock<Arch> =
        LazyLock::new(|| match std::env::var("NODELENS_SIMD").as_deref() {
            Ok("scalar") => Arch::Scalar,
            #[cfg(target_arch = "x86_64")]
            Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
            _ => Arch::new(),
        });
    *CHOSEN
}

/// Compiles `kernel` once per instruction set, and runs the best version.
///
/// Only inlined code benefits: mark the closure, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(kernel: impl FnOnce() -> T) -> T {
    arch().dispatch(kernel)
}

/// How many reads early to [`prefetch`] in a loop that reads one cache line at random in each turn.
/// Main memory needs that many requests under way.
pub const LOOK_AHEAD: usize = 128;

/// Starts to load `values[index]` into the cache. An index past the end does no harm.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    prefetch_at(values.as_ptr().wrapping_add(index));
}

/// Starts to load the first `LINES` cache lines of `values`, which need not be valid.
#[inline(always)]
pub fn prefetch_lines<const LINES: usize, T>(values: *const [T]) {
    let (start, bytes) = (values.cast::<u8>(), values.len() * size_of::<T>());
    // Asking for the last line again is cheaper than a loop of unknown length.
    (0..LINES).for_each(|line| prefetch_at(start.wrapping_add(bytes.min(64 * line))));
}

#[inline(always)]
fn prefetch_at<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "halves the time of listing triangles in a large graph")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Sums `term(a[i], b[i])` in independent lanes, which lets the compiler vectorise the loop.
/// The order of addition is the same for every instruction set.
#[inline(always)]
pub fn sum_pairs<T>(a: &[T], b: &[T], term: impl Fn(T, T) -> T) -> T
where
    T: Copy + Default + std::ops::Add<Output = T>,
{
    const LANES: usize = 16;
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [T::default(); LANES];
    for (x, y) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            lanes[lane] = lanes[lane] + term(x[lane], y[lane]);
        }
    }
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = lanes[lane] + lanes[lane + width];
        }
    }
    a_rest.iter().zip(b_rest).fold(lanes[0], |sum, (&x, &y)| sum + term(x, y))
}

/// The dot product of two slices of equal length.
#[inline(always)]
pub fn dot<T: ndarray::NdFloat + Default>(a: &[T], b: &[T]) -> T {
    sum_pairs(a, b, |x, y| x * y)
}

/// The squared Euclidean distance between two slices of equal length.
#[inline(always)]
pub fn squared_distance<T: ndarray::NdFloat + Default>(a: &[T], b: &[T]) -> T {
    sum_pairs(a, b, |x, y| (x - y) * (x - y))
}

/// Adds `scale * source` to `target`.
#[inline(always)]
pub fn add_scaled<T: ndarray::NdFloat>(target: &mut [T], scale: T, source: &[T]) {
    target.iter_mut().zip(source).for_each(|(sum, &term)| *sum += scale * term);
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn dot_agrees_with_a_plain_loop(
        pairs in proptest::collection::vec((-9i8..9, -9i8..9), 0..70),
    ) {
        let (a, b): (Vec<f32>, Vec<f32>) =
            pairs.iter().map(|&(x, y)| (f32::from(x), f32::from(y))).unzip();
        let expected: f32 = a.iter().zip(&b).map(|(x, y)| x * y).sum();
        proptest::prop_assert_eq!(vectorized(|| dot(&a, &b)), expected);
    }
}
