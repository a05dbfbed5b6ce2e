//! Intervals that include the luck of the nodes or edges that were tested.
//!
//! A metric is taken as a [`Jackknife`] in each split. [`Repeated`] sums those up, and gives the
//! [`Difference`] between two entries that were tested on the same nodes.
//!
//! ```
//! use nodelens_evaluate::intervals::{Jackknife, Repeated, SHARE, TestSets};
//!
//! // Two models on the same 400 nodes. One is right on 300, and the other on 40 more.
//! let accuracy = |right: u32| {
//!     let split = Jackknife::mean_of((0..400).map(|node| (node, f64::from(node < right))));
//!     Repeated::of_splits(&[split], TestSets::fixed(400), SHARE)
//! };
//! let (worse, better) = (accuracy(300), accuracy(340));
//! assert!(worse.estimate.low < 0.72 && 0.78 < worse.estimate.high);
//! assert!(better.minus(&worse, SHARE).interval(1).low > 0.05);
//! ```

mod jackknife;

use std::ops::RangeInclusive;

use nodelens_numerics::simd;
use nodelens_numerics::stats::{self, Estimate};
use serde::{Deserialize, Serialize};

use jackknife::GROUPS;
pub use jackknife::{Jackknife, NodeSum};

/// The values that a figure can take. Its interval ends there too.
pub type Bounds = RangeInclusive<f64>;

/// The bounds of a share, such as accuracy or AUC.
pub const SHARE: Bounds = 0.0..=1.0;

/// The chance that an interval misses.
const ERROR_RATE: f64 = 0.05;

/// What some splits were tested on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TestSets {
    /// The nodes or pairs that any split tested.
    pub tested: usize,
    /// Those that one split tested.
    pub per_split: usize,
    /// Whether nodes that one split tests on are trained on in another.
    pub overlap: bool,
}

impl TestSets {
    /// The same `tested` nodes in every split.
    pub fn fixed(tested: usize) -> Self {
        Self { tested, per_split: tested, overlap: false }
    }
}

/// What it takes to give a figure, or its difference from another, an interval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Resampling {
    /// What was tested.
    #[serde(flatten)]
    pub test_sets: TestSets,
    /// The seeds, each of which has an equal run of the values.
    seeds: usize,
    /// How far the mean moves without each group of nodes.
    shifts: Vec<f64>,
    /// The share of the variance of the shifts that each split has to itself, from 0 to 1.
    unshared: f64,
}

impl Resampling {
    /// Takes the mean of `parts`, each with its weight.
    fn pooled(parts: &[(f64, &Self)]) -> Self {
        let mut pooled = Self { seeds: 0, shifts: vec![0.0; GROUPS], ..*parts[0].1 };
        let mut unshared_error: f64 = 0.0;
        for &(weight, part) in parts {
            simd::add_scaled(&mut pooled.shifts, weight, &part.shifts);
            unshared_error =
                unshared_error.hypot(weight * part.jackknife_error() * part.unshared.sqrt());
            pooled.seeds += part.seeds;
            pooled.test_sets.tested = pooled.test_sets.tested.max(part.test_sets.tested);
        }
        pooled.unshared = (unshared_error / pooled.jackknife_error()).powi(2).min(1.0);
        pooled
    }

    fn jackknife_error(&self) -> f64 {
        (stats::standard_error(&self.shifts) * (GROUPS - 1) as f64).min(1e300)
    }

    /// The standard error that the tested nodes give the mean.
    ///
    /// Two alike nodes with the same label help each other twice: when one is tested and the other
    /// trained on, and in another split the other way round. The jackknife takes those for separate
    /// luck. So where splits overlap, the variance that they share counts double.
    fn standard_error(&self) -> f64 {
        let inflation = if self.test_sets.overlap { 2.0 - self.unshared } else { 1.0 };
        self.jackknife_error() * inflation.sqrt()
    }
}

/// One figure, measured once per split of each seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repeated {
    /// The mean over the splits, and its 95% interval.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The value in each split.
    pub values: Vec<f64>,
    /// Absent for a figure that is not taken on test nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resampling: Option<Resampling>,
}

impl Repeated {
    /// Sums up independent `values`, by Student's t. One value gives no interval.
    pub fn new(values: Vec<f64>, bounds: Bounds) -> Self {
        Self::with(values, None, bounds)
    }

    /// Sums up a figure that was taken on the test nodes of some `splits`.
    pub fn of_splits(splits: &[Jackknife], test_sets: TestSets, bounds: Bounds) -> Self {
        let alone = |split: &Jackknife| {
            let shifts = split.without.iter().map(|without| without - split.value).collect();
            Resampling { test_sets, seeds: 1, shifts, unshared: 1.0 }
        };
        let each: Vec<Resampling> = splits.iter().map(alone).collect();
        let parts = Vec::from_iter(each.iter().map(|split| ((each.len() as f64).recip(), split)));
        let resampling = (!parts.is_empty()).then(|| {
            let mut pooled = Resampling { seeds: 1, ..Resampling::pooled(&parts) };
            // A weak model can point one way in some splits and the other way in others, and the
            // shifts of a share then cancel. Yet no splits know more than one test of every node.
            let errors = Vec::from_iter(each.iter().map(Resampling::jackknife_error));
            let share = test_sets.per_split as f64 / test_sets.tested.max(1) as f64;
            let shortfall = stats::mean(&errors) * share.sqrt() / pooled.standard_error();
            if test_sets.overlap && bounds == SHARE && shortfall > 1.0 && shortfall.is_finite() {
                pooled.shifts.iter_mut().for_each(|shift| *shift *= shortfall);
            }
            pooled
        });
        Self::with(splits.iter().map(|split| split.value).collect(), resampling, bounds)
    }

    /// Joins what several `seeds` found, if there are any.
    pub fn pooled(seeds: impl IntoIterator<Item = Self>, bounds: Bounds) -> Option<Self> {
        let seeds = Vec::from_iter(seeds);
        let values: Vec<f64> = seeds.iter().flat_map(|seed| seed.values.iter().copied()).collect();
        let share = |seed: &Self| seed.values.len() as f64 / values.len() as f64;
        let parts = seeds.iter().map(|seed| Some((share(seed), seed.resampling.as_ref()?)));
        let parts: Option<Vec<_>> = parts.collect();
        seeds.first()?;
        Some(Self::with(values, parts.map(|parts| Resampling::pooled(&parts)), bounds))
    }

    fn with(values: Vec<f64>, resampling: Option<Resampling>, bounds: Bounds) -> Self {
        let mut repeated = Self { estimate: Estimate::of(&[]), values, resampling };
        repeated.estimate = repeated.interval(1, bounds);
        repeated
    }

    /// The interval of the mean, if it is the best of `choices` means. It widens with them.
    pub fn interval(&self, choices: usize, bounds: Bounds) -> Estimate {
        let spread = Difference::of(&self.values, self.resampling.as_ref());
        let Estimate { mean, low, high } = match &self.resampling {
            Some(resampling) if bounds == SHARE => spread.of_share(choices, resampling.test_sets),
            _ => spread.interval(choices),
        };
        // Rounding can carry the mean itself just past a bound.
        let (low, high) = (low.max(*bounds.start()).min(mean), high.min(*bounds.end()).max(mean));
        Estimate { mean, low, high }
    }

    /// This figure less `other`, which was taken on the same splits. The luck that they share cancels.
    pub fn minus(&self, other: &Self, bounds: Bounds) -> Difference {
        let less = |a: &[f64], b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
        let both = self.resampling.as_ref().zip(other.resampling.as_ref());
        let paired = both.map(|(a, b)| Resampling {
            shifts: less(&a.shifts, &b.shifts),
            unshared: a.unshared.min(b.unshared),
            ..*a
        });
        let mut difference = Difference::of(&less(&self.values, &other.values), paired.as_ref());
        if let Some(paired) = paired.filter(|_| bounds == SHARE && self.values != other.values) {
            // Even if no node speaks against the difference, the next one might.
            let one_node = (paired.test_sets.tested.max(1) as f64).recip();
            difference.standard_error = difference.standard_error.hypot(one_node);
        }
        difference
    }

    /// This figure less a known `level`, such as that of chance.
    pub fn above(&self, level: f64, bounds: Bounds) -> Difference {
        let resampling = self.resampling.as_ref();
        let resampling = resampling.map(|own| Resampling { shifts: vec![0.0; GROUPS], ..*own });
        let values = vec![level; self.values.len()];
        self.minus(&Self { estimate: Estimate::of(&[level]), values, resampling }, bounds)
    }
}

/// How far one figure lies above another, and how sure that is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    /// The mean difference.
    pub mean: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// The degrees of freedom of that error.
    pub freedom: usize,
}

impl Difference {
    fn of(values: &[f64], resampling: Option<&Resampling>) -> Self {
        let mean = stats::mean(values);
        let Some(resampling) = resampling else {
            let freedom = values.len().max(2) - 1;
            return Self { mean, standard_error: stats::standard_error(values), freedom };
        };
        // A seed can also make a whole embedding better or worse, which no node shows.
        let runs = values.chunks((values.len() / resampling.seeds.max(1)).max(1));
        let of_seeds = stats::standard_error(&Vec::from_iter(runs.map(stats::mean)));
        let freedom = resampling.test_sets.tested.clamp(2, GROUPS) - 1;
        Self { mean, standard_error: resampling.standard_error().max(of_seeds).min(1e300), freedom }
    }

    /// The interval that holds with 95% for each of so many `comparisons` at once (Bonferroni).
    pub fn interval(&self, comparisons: usize) -> Estimate {
        let (mean, reach) = (self.mean, self.critical_t(comparisons) * self.standard_error);
        Estimate { mean, low: mean - reach, high: mean + reach }
    }

    fn critical_t(&self, comparisons: usize) -> f64 {
        stats::critical_t(self.freedom, ERROR_RATE / comparisons.max(1) as f64)
    }

    /// Wilson's interval, for as many trials as would give this standard error. Unlike a symmetric
    /// one it holds near 0 and 1.
    fn of_share(&self, comparisons: usize, test_sets: TestSets) -> Estimate {
        let (mean, variance) = (self.mean, self.mean * (1.0 - self.mean));
        let per_trial = match variance > 1e-12 {
            true => self.standard_error.powi(2) / variance,
            false => (test_sets.tested.max(1) as f64).recip(),
        };
        let pull = self.critical_t(comparisons).powi(2) * per_trial;
        let centre = (mean + pull / 2.0) / (1.0 + pull);
        let reach = (pull * variance.max(0.0) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Estimate { mean, low: centre - reach, high: centre + reach }
    }
}
