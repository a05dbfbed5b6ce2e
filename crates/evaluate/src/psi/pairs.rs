//! Samples of node pairs, drawn within and between the clusters of a feature.

use std::ops::Range;

use ndarray::ArrayView2;
use nodelens_numerics::random::{self, Stream};

use super::space::Sums;

/// Pairs of nodes, and how far apart each is in the feature space.
#[derive(Debug, Clone, Default)]
pub(super) struct Pairs {
    pub ends: Vec<[u32; 2]>,
    /// The feature distances, with mean 0 and variance 1. All are 0 if they do not vary.
    pub targets: Vec<f32>,
}

impl Pairs {
    /// Measures `ends` in the scaled `features`.
    pub fn new(ends: Vec<[u32; 2]>, features: ArrayView2<f64>) -> Self {
        let (values, width) = (features.to_slice().expect("rows are contiguous"), features.ncols());
        let square = |&ends: &[u32; 2]| {
            let [a, b] = ends.map(|node| &values[node as usize * width..][..width]);
            a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>() as f32
        };
        // One column is the usual case, and several times as fast without the inner loop.
        let single = |&[a, b]: &[u32; 2]| (values[a as usize] - values[b as usize]).powi(2) as f32;
        let mut distances: Vec<f32> = match width {
            1 => ends.iter().map(single).collect(),
            _ => ends.iter().map(square).collect(),
        };
        distances.iter_mut().for_each(|distance| *distance = distance.sqrt());
        Self::standardized(ends, distances)
    }

    fn standardized(ends: Vec<[u32; 2]>, mut targets: Vec<f32>) -> Self {
        let Sums { mass: count, y: sum, yy: squares, .. } = Sums::of(&targets, &targets);
        let (mean, variance) = (sum / count, squares / count - (sum / count).powi(2));
        // Two points always lie on a line.
        let varies = targets.len() > 2 && variance > 1e-10 * mean * mean;
        let factor = if varies { variance.sqrt().recip() } else { 0.0 };
        targets.iter_mut().for_each(|x| *x = ((f64::from(*x) - mean) * factor) as f32);
        Self { ends, targets }
    }

    /// Whether the feature distances differ, so that a correlation with them exists.
    pub fn vary(&self) -> bool {
        self.targets.iter().any(|&target| target != 0.0)
    }

    /// The pairs whose two nodes `keep` accepts.
    pub fn among(&self, keep: impl Fn(u32) -> bool) -> Self {
        // Every pair is written and only some stay, since a branch here would be mispredicted.
        let (mut kept, mut count) = (vec![0u32; self.ends.len()], 0);
        for (&[a, b], at) in self.ends.iter().zip(0..) {
            kept[count] = at;
            count += usize::from(keep(a) & keep(b));
        }
        let pair = |&at: &u32| (self.ends[at as usize], self.targets[at as usize]);
        let (ends, targets) = kept[..count].iter().map(pair).unzip();
        Self::standardized(ends, targets)
    }

    /// The same feature distances, with node `v` read from row `rows[v]` of an embedding.
    pub fn renamed(&self, rows: &[u32]) -> Self {
        let ends = self.ends.iter().map(|ends| ends.map(|node| rows[node as usize])).collect();
        Self { ends, targets: self.targets.clone() }
    }
}

/// The nodes, listed cluster by cluster.
#[derive(Debug)]
pub(super) struct Clustered {
    order: Vec<u32>,
    /// For each position of `order`, where its cluster ends.
    cluster_ends: Vec<usize>,
}

impl Clustered {
    pub fn new(cluster_of: &[u32]) -> Self {
        let mut order: Vec<u32> = (0..cluster_of.len() as u32).collect();
        order.sort_by_key(|&node| cluster_of[node as usize]);
        let mut cluster_ends = Vec::with_capacity(order.len());
        for cluster in order.chunk_by(|&a, &b| cluster_of[a as usize] == cluster_of[b as usize]) {
            let end = cluster_ends.len() + cluster.len();
            cluster_ends.resize(end, end);
        }
        Self { order, cluster_ends }
    }

    /// Draws pairs within and between clusters, uniformly and without replacement.
    pub fn draw(&self, within: usize, between: usize, rng: &mut Stream) -> Vec<[u32; 2]> {
        let within = self.unrank(within, |at| at + 1..self.cluster_ends[at], rng);
        let between = self.unrank(between, |at| self.cluster_ends[at]..self.order.len(), rng);
        within.chain(between).collect()
    }

    /// Draws `count` of the pairs that join each position to its `partners`, by their ranks.
    fn unrank<F: Fn(usize) -> Range<usize>>(
        &self,
        count: usize,
        partners: F,
        rng: &mut Stream,
    ) -> impl Iterator<Item = [u32; 2]> + use<'_, F> {
        let total = (0..self.order.len()).map(|at| partners(at).len()).sum();
        let (mut at, mut before, mut own) = (0, 0, if total > 0 { partners(0) } else { 0..0 });
        let pair = move |rank: usize| {
            while rank - before >= own.len() {
                (at, before) = (at + 1, before + own.len());
                own = partners(at);
            }
            [self.order[at], self.order[own.start + rank - before]]
        };
        sorted_sample(rng, total, count).into_iter().map(pair)
    }

    /// Deals the nodes into two halves at random, so that each gets half of every cluster.
    pub fn halves(&self, rng: &mut Stream) -> Vec<bool> {
        let mut halves = vec![false; self.order.len()];
        for couple in self.order.chunks(2) {
            couple.get(random::below(rng, 2)).into_iter().for_each(|&v| halves[v as usize] = true);
        }
        halves
    }
}

/// Up to `count` different numbers below `bound`, in increasing order, with no sort or hash set:
/// geometric skips take a few too many, and the surplus is dropped at random.
fn sorted_sample(rng: &mut Stream, bound: usize, count: usize) -> Vec<usize> {
    let chance = (count as f64 + 4.0 * (count as f64).sqrt()) / bound as f64;
    if count == 0 || chance >= 1.0 {
        return random::distinct(rng, bound, count);
    }
    let per_log = (-chance).ln_1p().recip();
    loop {
        let mut skip = || ((1.0 - random::unit(rng)).ln() * per_log) as usize;
        let numbers = std::iter::successors(Some(skip()), |last| Some(last + 1 + skip()));
        let mut taken: Vec<usize> = numbers.take_while(|&number| number < bound).collect();
        if let Some(surplus) = taken.len().checked_sub(count) {
            random::distinct(rng, taken.len(), surplus).iter().for_each(|&at| taken[at] = bound);
            taken.retain(|&number| number < bound);
            return taken;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn pairs_are_distinct_and_uniform_within_and_between_clusters() {
        let cluster_of: Vec<u32> = (0..20).map(|node| [0, 1, 0, 2, 0][node % 5]).collect();
        let inside = |[a, b]: [u32; 2]| cluster_of[a as usize] == cluster_of[b as usize];
        let clustered = Clustered::new(&cluster_of);
        let mut counts = BTreeMap::new();
        for seed in 0..4000 {
            let mut drawn = clustered.draw(13, 28, &mut random::stream(seed, &[]));
            assert_eq!(drawn.iter().filter(|&&ends| inside(ends)).count(), 13);
            drawn.sort_unstable();
            drawn.dedup();
            assert_eq!(drawn.len(), 41);
            drawn.into_iter().for_each(|ends| *counts.entry(ends).or_insert(0.0) += 1.0);
        }
        // Clusters of 12, 4 and 4 have 78 pairs within and 112 between.
        assert_eq!(counts.len(), 190);
        for (ends, count) in counts {
            let expected: f64 = 4000.0 * if inside(ends) { 13.0 / 78.0 } else { 28.0 / 112.0 };
            assert!((count - expected).abs() < 4.0 * expected.sqrt());
        }
        assert_eq!(clustered.draw(999, 999, &mut random::stream(0, &[])).len(), 190);
    }
}
