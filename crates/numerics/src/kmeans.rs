//! k-means: linfa-clustering's iterations from our own seeds, or a sorted array for one column.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::KMeansInit;
use linfa_nn::distance::Distance;
use ndarray::{Array1, Array2, ArrayView, ArrayView2, Axis, Dimension, Zip};
use rayon::prelude::*;

use crate::random::{self, Stream};
use crate::simd::{self, Arch, Simd, WithSimd};

/// The most point-to-centre distances in one iteration. Past it, centres are fitted on a sample.
const DISTANCES_PER_ITERATION: usize = 1 << 20;
/// A sample holds at least this many points for each cluster.
const POINTS_PER_CLUSTER: usize = 16;
/// Iterations end when the centres move less than this, in units of the points' spread.
const TOLERANCE: f32 = 0.01;
/// Iterations on a sorted array are nearly free, so they have a cap of their own.
const SORTED_ITERATIONS: usize = 300;

/// Settings for one run of k-means.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KMeans {
    /// The clusters wanted. There are fewer if the points have fewer distinct values.
    pub clusters: usize,
    /// The most iterations.
    pub iterations: usize,
    /// Seeds the sample and the first centres.
    pub seed: u64,
}

impl Default for KMeans {
    fn default() -> Self {
        Self { clusters: 8, iterations: 100, seed: 0 }
    }
}

/// A partition of points. No cluster is empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Clusters {
    /// The cluster of each point.
    pub of_point: Vec<u32>,
    /// The mean of each cluster, one to a row.
    pub centres: Array2<f64>,
    /// The sum of squared distances from the points to their centres.
    pub inertia: f64,
}

impl KMeans {
    /// Clusters the rows of `points`, which must be finite. One column goes to [`of_values`].
    ///
    /// Once `stop` is set it returns promptly, with clusters that mean nothing.
    pub fn fit(&self, points: ArrayView2<f64>, stop: &AtomicBool) -> Clusters {
        self.run(points, None, stop)
    }

    /// Like [`fit`](Self::fit), from the centres of `start`. One column needs no start.
    pub fn resume(&self, points: ArrayView2<f64>, start: &Clusters, stop: &AtomicBool) -> Clusters {
        self.run(points, Some(start), stop)
    }

    fn run(
        &self,
        points: ArrayView2<f64>,
        start: Option<&Clusters>,
        stop: &AtomicBool,
    ) -> Clusters {
        if points.ncols() == 1 {
            return of_values(&points.column(0).to_vec(), self.clusters);
        }
        if points.is_empty() {
            return Clusters::of(points, &vec![0; points.nrows()]);
        }
        let narrow = to_unit_spread(points);
        let all = narrow(points);
        let clusters = self.clusters.clamp(1, all.nrows());
        let mut rng = random::stream(self.seed, &[]);
        let size = (DISTANCES_PER_ITERATION / clusters).max(POINTS_PER_CLUSTER * clusters);
        let sample = all.select(Axis(0), &random::distinct(&mut rng, all.nrows(), size));
        let seeds = match start {
            Some(start) => narrow(start.centres.view()),
            None => spread_seeds(&sample, clusters, &mut rng, stop),
        };
        let model = linfa_clustering::KMeans::params_with(
            seeds.nrows(),
            rng,
            Euclidean { arch: simd::arch(), stop },
        )
        .init_method(KMeansInit::Precomputed(seeds))
        .n_runs(1)
        .max_n_iterations(self.iterations.max(1) as u64)
        .tolerance(TOLERANCE)
        .fit(&DatasetBase::from(sample))
        .expect("the settings are positive and the points finite");
        let labels: Array1<usize> = model.predict(&all);
        Clusters::of(points, &labels.to_vec())
    }
}

impl Clusters {
    /// Measures the partition that `labels` gives, and renumbers it without gaps.
    fn of(points: ArrayView2<f64>, labels: &[usize]) -> Self {
        let mut sizes = vec![0usize; labels.iter().max().map_or(0, |last| last + 1)];
        labels.iter().for_each(|&label| sizes[label] += 1);
        let mut numbers = vec![0; sizes.len()];
        let used = (0..sizes.len()).filter(|&label| sizes[label] > 0);
        let count = used.zip(0..).map(|(label, number)| numbers[label] = number).count();
        let of_point: Vec<u32> = labels.iter().map(|&label| numbers[label]).collect();

        let mut centres = Array2::zeros((count, points.ncols()));
        for (point, &label) in points.rows().into_iter().zip(labels) {
            centres.row_mut(numbers[label] as usize).scaled_add(1.0 / sizes[label] as f64, &point);
        }
        // Rounding can carry the mean of the largest numbers past them.
        centres.mapv_inplace(|mean: f64| mean.clamp(f64::MIN, f64::MAX));
        let squares = points.rows().into_iter().zip(&of_point).map(|(point, &cluster)| {
            let centre = centres.row(cluster as usize);
            point.iter().zip(centre).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
        });
        Self { inertia: squares.sum(), of_point, centres }
    }
}

/// The map that centres `points` and scales them alike, so that `f32` and one tolerance suit any.
fn to_unit_spread(points: ArrayView2<f64>) -> impl Fn(ArrayView2<f64>) -> Array2<f32> + use<> {
    let per_largest = points.fold(1e-300, |largest, value| value.abs().max(largest)).recip();
    let mut mean = Array1::zeros(points.ncols());
    let share = per_largest / points.nrows() as f64;
    points.rows().into_iter().for_each(|row| mean.scaled_add(share, &row));
    let square = |sum, value: &f64, mean: &f64| sum + (value * per_largest - mean).powi(2);
    let squares: f64 = Zip::from(points).and_broadcast(&mean).fold(0.0, square);
    let per_spread = (squares / points.len() as f64).sqrt().max(f64::EPSILON).recip();
    move |rows| {
        let mut narrow = Array2::zeros(rows.dim());
        Zip::from(&mut narrow).and(rows).and_broadcast(&mean).for_each(|narrow, value, mean| {
            *narrow = ((value * per_largest - mean) * per_spread) as f32;
        });
        narrow
    }
}

/// Greedy k-means++: each seed is the best of a few draws by squared distance to those so far.
fn spread_seeds(
    points: &Array2<f32>,
    clusters: usize,
    rng: &mut Stream,
    stop: &AtomicBool,
) -> Array2<f32> {
    let rows: Vec<&[f32]> =
        points.as_slice().expect("rows are contiguous").chunks(points.ncols()).collect();
    let arch = simd::arch();
    let with_seed = |seed: usize, nearest: &[f32]| {
        let distance = |row| arch.dispatch(SquaredDistance(row, rows[seed]));
        let nearest: Vec<f32> =
            nearest.iter().zip(&rows).map(|(gap, row)| gap.min(distance(row))).collect();
        (nearest.iter().map(|&gap| f64::from(gap)).sum::<f64>(), seed, nearest)
    };
    let first = random::below(rng, rows.len());
    let (mut total, _, mut nearest) = with_seed(first, &vec![f32::INFINITY; rows.len()]);
    let mut seeds = vec![first];
    while seeds.len() < clusters && total > 0.0 && !stop.load(Relaxed) {
        let draw = |_| {
            let mut left = random::unit(rng) * total;
            let passes = |&gap: &f32| {
                left -= f64::from(gap);
                left < 0.0
            };
            nearest.iter().position(passes).unwrap_or(first)
        };
        let draws: Vec<usize> = (0..2 + (clusters as f64).ln() as usize).map(draw).collect();
        let trials = draws.into_par_iter().map(|seed| with_seed(seed, &nearest));
        let best = trials.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are draws");
        seeds.push(best.1);
        (total, nearest) = (best.0, best.2);
    }
    points.select(Axis(0), &seeds)
}

/// The distance for linfa, whose own is not vectorised.
#[derive(Debug, Clone)]
struct Euclidean<'a> {
    arch: Arch,
    /// linfa cannot be interrupted, but it ends at once when all distances are 0.
    stop: &'a AtomicBool,
}

impl Distance<f32> for Euclidean<'_> {
    fn distance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        self.rdistance(a, b).sqrt()
    }

    #[inline(always)]
    fn rdistance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        let (a, b) = a.to_slice().zip(b.to_slice()).expect("points and centres are contiguous");
        if self.stop.load(Relaxed) { 0.0 } else { self.arch.dispatch(SquaredDistance(a, b)) }
    }
}

struct SquaredDistance<'a>(&'a [f32], &'a [f32]);

impl WithSimd for SquaredDistance<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) -> f32 {
        let ((a, a_rest), (b, b_rest)) = (S::as_simd_f32s(self.0), S::as_simd_f32s(self.1));
        let mut sum = s.splat_f32s(0.0);
        if !a_rest.is_empty() {
            let gap = s.sub_f32s(s.partial_load_f32s(a_rest), s.partial_load_f32s(b_rest));
            sum = s.mul_f32s(gap, gap);
        }
        for (&a, &b) in a.iter().zip(b) {
            let gap = s.sub_f32s(a, b);
            sum = s.mul_add_e_f32s(gap, gap, sum);
        }
        s.reduce_sum_f32s(sum)
    }
}

/// Clusters finite numbers into at most `clusters` intervals, numbered in increasing order.
///
/// Nothing is random: the sorted values are cut greedily where a cut gains most, and Lloyd's
/// iterations then move the cuts. Sorting is the main cost.
pub fn of_values(values: &[f64], clusters: usize) -> Clusters {
    let mut sorted = values.to_vec();
    sorted.par_sort_unstable_by(f64::total_cmp);
    let mut runs = greedy_runs(&sorted, clusters);
    let mut sums = vec![0.0];
    sorted.iter().for_each(|value| sums.push(sums[sums.len() - 1] + (value - sorted[0])));
    let mean = |run: &Range<usize>| (sums[run.end] - sums[run.start]) / run.len() as f64;
    for _ in 0..SORTED_ITERATIONS {
        let mut moved = false;
        for right in 1..runs.len() {
            let middle = sorted[0] + mean(&runs[right - 1]).midpoint(mean(&runs[right]));
            let both = runs[right - 1].start..runs[right].end;
            let cut = both.start + sorted[both.clone()].partition_point(|&value| value <= middle);
            if both.start < cut && cut < both.end && cut != runs[right].start {
                (runs[right - 1].end, runs[right].start, moved) = (cut, cut, true);
            }
        }
        if !moved {
            break;
        }
    }
    let tops: Vec<f64> = runs.iter().map(|run| sorted[run.end - 1]).collect();
    let labels = values.iter().map(|value| tops.partition_point(|top| top < value));
    Clusters::of(ndarray::aview1(values).insert_axis(Axis(1)), &labels.collect::<Vec<_>>())
}

/// Cuts `sorted` into at most `count` runs, never between equal values.
fn greedy_runs(sorted: &[f64], count: usize) -> Vec<Range<usize>> {
    // Gains are not negative, so their bits sort as they do.
    let with_best_cut = |start: usize, end: usize| {
        let run = &sorted[start..end];
        let (size, total) = (run.len() as f64, run.iter().map(|value| value - run[0]).sum::<f64>());
        let (mut best, mut sum) = (None, 0.0);
        for cut in 1..run.len() {
            sum += run[cut - 1] - run[0];
            if run[cut - 1] < run[cut] {
                let left = cut as f64;
                let root_gain = (total * left / size - sum) * (size / left / (size - left)).sqrt();
                best = best.max(Some((root_gain.abs().to_bits(), start + cut)));
            }
        }
        (best, start, end)
    };
    let mut runs = std::collections::BinaryHeap::new();
    runs.extend((!sorted.is_empty()).then(|| with_best_cut(0, sorted.len())));
    while runs.len() < count
        && let Some(&(Some((_, cut)), start, end)) = runs.peek()
    {
        runs.pop();
        runs.extend([with_best_cut(start, cut), with_best_cut(cut, end)]);
    }
    let mut runs: Vec<_> = runs.into_iter().map(|(_, start, end)| start..end).collect();
    runs.sort_unstable_by_key(|run| run.start);
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::with_threads;

    static GO: AtomicBool = AtomicBool::new(false);

    #[test]
    fn a_stopped_run_seeds_and_moves_no_centres() {
        let points = Array2::from_shape_fn((600, 2), |(row, column)| (row % 6 + column) as f64);
        let stopped = KMeans::default().fit(points.view(), &AtomicBool::new(true));
        assert_eq!(stopped.centres.nrows(), 1);
    }

    #[test]
    fn separate_blobs_are_found_on_any_number_of_threads() {
        let mut rng = random::stream(0, &[]);
        let points = Array2::from_shape_fn((600, 6), |(row, column)| {
            1e9 + 20.0 * f64::from(row % 6 == column) + random::unit(&mut rng)
        });
        let settings = KMeans { clusters: 6, ..KMeans::default() };
        let fit = |threads| with_threads(threads, || settings.fit(points.view(), &GO)).unwrap();
        let found = fit(1);
        assert_eq!(found.centres.nrows(), 6);
        assert!((6..600).all(|row| found.of_point[row] == found.of_point[row % 6]));
        // A uniform number has variance 1/12.
        assert!((found.inertia / 3600.0 - 1.0 / 12.0).abs() < 0.005);
        assert_eq!(settings.resume(points.view(), &found, &GO), found);
        assert!(found == fit(2) && found == fit(7));
    }

    #[test]
    fn few_distinct_points_give_few_clusters() {
        let points = Array2::from_shape_fn((9, 2), |(row, _)| (row % 3) as f64);
        assert_eq!(KMeans::default().fit(points.view(), &GO).centres.nrows(), 3);
        assert_eq!(KMeans::default().fit(Array2::zeros((4, 2)).view(), &GO).of_point, [0; 4]);
        assert_eq!(of_values(&[5.0, 0.0, 5.0, -0.0, 2.0], 9).of_point, [2, 0, 2, 0, 1]);
        assert!(of_values(&[], 3).of_point.is_empty());
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            ..Default::default()
        })]

        #[test]
        fn every_value_joins_its_nearest_centre(
            values in proptest::collection::vec(-40i8..40, 1..80),
            clusters in 1usize..9,
        ) {
            let values: Vec<f64> = values.into_iter().map(|v| f64::from(v).powi(3)).collect();
            let found = of_values(&values, clusters);
            for (value, &own) in values.iter().zip(&found.of_point) {
                let gap = (value - found.centres[[own as usize, 0]]).abs();
                proptest::prop_assert!(found.centres.iter().all(|c| gap <= (value - c).abs() + 1e-6));
            }
        }
    }
}
