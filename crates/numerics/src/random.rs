//! Seeded random streams, and draws from them.

use rand::seq::SliceRandom;
use rand::{RngCore, SeedableRng};

/// The generator used everywhere. Its output is the same on every platform.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// Derives the seed of one work item, named by `path`, from the run's `seed`.
#[inline]
pub fn derive(seed: u64, path: &[u64]) -> u64 {
    path.iter().fold(mix(seed), |state, &key| mix(state ^ mix(key).rotate_left(23)))
}

/// The stream of one work item. Streams with different paths are independent.
#[inline]
pub fn stream(seed: u64, path: &[u64]) -> Stream {
    Stream::seed_from_u64(derive(seed, path))
}

/// Scrambles the bits of a number (one step of SplitMix64).
#[inline(always)]
pub fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A uniform index below `bound`, without a division or a loop. The bias is below `bound / 2⁶⁴`.
#[inline(always)]
pub fn below(rng: &mut Stream, bound: usize) -> usize {
    ((u128::from(rng.next_u64()) * bound as u128) >> 64) as usize
}

/// A uniform number in `[0, 1)`.
#[inline(always)]
pub fn unit(rng: &mut Stream) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64
}

/// The numbers `0..len` in random order.
pub fn permutation(rng: &mut Stream, len: usize) -> Vec<u32> {
    let mut order: Vec<u32> = (0..len as u32).collect();
    order.shuffle(rng);
    order
}

/// Up to `count` different numbers below `bound`, in increasing order.
pub fn distinct(rng: &mut Stream, bound: usize, count: usize) -> Vec<usize> {
    let mut chosen = rand::seq::index::sample(rng, bound, count.min(bound)).into_vec();
    chosen.sort_unstable();
    chosen
}

/// A matrix of uniform numbers in `[-1, 1)`.
pub fn matrix(seed: u64, rows: usize, columns: usize) -> ndarray::Array2<f32> {
    let mut rng = stream(seed, &[]);
    ndarray::Array2::from_shape_simple_fn((rows, columns), || 2.0 * unit(&mut rng) as f32 - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_path_has_its_own_seed() {
        let triples = (0..20u64.pow(3)).map(|i| derive(i % 20, &[i / 20 % 20, i / 400]));
        assert_eq!(triples.collect::<HashSet<_>>().len(), 8000);
    }

    #[test]
    fn indices_are_uniform() {
        let mut rng = stream(0, &[]);
        let mut counts = [0.0f64; 7];
        (0..70_000).for_each(|_| counts[below(&mut rng, 7)] += 1.0);
        let chi_square: f64 = counts.iter().map(|count| (count - 1e4).powi(2) / 1e4).sum();
        // The 99.9% point with six degrees of freedom.
        assert!(chi_square < 22.46);
    }

    #[test]
    fn asking_for_too_many_distinct_numbers_gives_all() {
        assert_eq!(distinct(&mut stream(0, &[]), 4, 9), [0, 1, 2, 3]);
    }
}
