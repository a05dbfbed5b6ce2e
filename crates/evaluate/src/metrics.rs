//! The measures of a prediction, defined as scikit-learn defines them.
//!
//! The slices given to one function must have the same length. An undefined ratio is 0.

use std::collections::BTreeMap;

use nodelens_numerics::stats;

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The area under the ROC curve, with ties counting half, or `None` if only one class occurs.
pub fn auc(truth: &[bool], scores: &[f64]) -> Option<f64> {
    let ranks = stats::ranks(scores).into_iter().zip(truth).filter(|&(_, &positive)| positive);
    let (positives, sum) =
        ranks.fold((0.0, 0.0), |(count, sum), (rank, _)| (count + 1.0, sum + rank));
    let pairs = positives * (truth.len() as f64 - positives);
    (pairs > 0.0).then(|| (sum - positives * (positives + 1.0) / 2.0) / pairs)
}

/// The counts of a yes-or-no prediction.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Confusion {
    /// Indexed by the truth, then by the prediction.
    counts: [[f64; 2]; 2],
}

impl FromIterator<(bool, bool)> for Confusion {
    /// Counts pairs of a truth and a prediction.
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(cases: I) -> Self {
        let mut counts = [[0.0; 2]; 2];
        cases.into_iter().for_each(|(truth, said)| counts[truth as usize][said as usize] += 1.0);
        Self { counts }
    }
}

impl Confusion {
    /// The share of cases predicted rightly.
    pub fn accuracy(&self) -> f64 {
        ratio(self.counts[0][0] + self.counts[1][1], self.counts.as_flattened().iter().sum())
    }

    /// The share of predicted positives that are positive.
    pub fn precision(&self) -> f64 {
        ratio(self.counts[1][1], self.counts[1][1] + self.counts[0][1])
    }

    /// The share of positives that were found.
    pub fn recall(&self) -> f64 {
        ratio(self.counts[1][1], self.counts[1][1] + self.counts[1][0])
    }

    /// The share of negatives that were found.
    pub fn specificity(&self) -> f64 {
        ratio(self.counts[0][0], self.counts[0][0] + self.counts[0][1])
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        let [[_, false_alarms], [misses, hits]] = self.counts;
        ratio(2.0 * hits, 2.0 * hits + false_alarms + misses)
    }
}

/// How well sets of classes were predicted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassMetrics {
    /// The share of nodes whose classes are exactly right.
    pub accuracy: f64,
    /// F1 over all pairs of a node and a class. With one class to a node it equals the accuracy.
    pub micro_f1: f64,
    /// The mean F1 of the classes that occur or are predicted.
    pub macro_f1: f64,
}

impl ClassMetrics {
    /// Compares each node's classes, given in increasing order.
    pub fn of(truth: &[impl AsRef<[u32]>], predicted: &[impl AsRef<[u32]>]) -> Self {
        let (mut all, mut exact) = (Confusion::default(), 0.0);
        let mut by_class = BTreeMap::<u32, Confusion>::new();
        for (truth, said) in truth.iter().zip(predicted) {
            let (truth, said) = (truth.as_ref(), said.as_ref());
            exact += f64::from(truth == said);
            for class in truth.iter().chain(said.iter().filter(|class| !truth.contains(class))) {
                for Confusion { counts } in [&mut all, by_class.entry(*class).or_default()] {
                    counts[truth.contains(class) as usize][said.contains(class) as usize] += 1.0;
                }
            }
        }
        let macro_f1 = stats::mean(&by_class.values().map(Confusion::f1).collect::<Vec<_>>());
        Self { accuracy: ratio(exact, truth.len() as f64), micro_f1: all.f1(), macro_f1 }
    }
}

/// How well numbers were predicted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NumberMetrics {
    /// The share of variance explained. It is negative if the mean would have done better.
    pub r2: f64,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
}

impl NumberMetrics {
    /// Compares predictions with the truth. A constant truth gives an R² of 0.
    pub fn of(truth: &[f64], predicted: &[f64]) -> Self {
        let errors = || truth.iter().zip(predicted).map(|(truth, said)| (truth - said).abs());
        let (count, mean) = (truth.len() as f64, stats::mean(truth));
        let squares: f64 = errors().map(|error| error * error).sum();
        let varies = truth.iter().any(|&value| value != truth[0]);
        let total: f64 = truth.iter().map(|value| (value - mean).powi(2)).sum();
        Self {
            r2: if varies { ratio(total - squares, total) } else { 0.0 },
            rmse: ratio(squares, count).sqrt(),
            mae: ratio(errors().sum(), count),
        }
    }
}

/// How well two partitions agree. Both measures are 1 for the same partition.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Agreement {
    /// The mutual information, over the arithmetic mean of the two entropies.
    pub nmi: f64,
    /// The adjusted Rand index, which is near 0 for unrelated partitions.
    pub ari: f64,
}

impl Agreement {
    /// Compares two partitions, given as the part of each item.
    pub fn of(a: &[u32], b: &[u32]) -> Self {
        let items = a.len() as f64;
        let entropy_and_pairs = |key: fn(u32, u32) -> (u32, u32)| {
            let mut keys: Vec<_> = a.iter().zip(b).map(|(&a, &b)| key(a, b)).collect();
            keys.sort_unstable();
            let sizes = keys.chunk_by(|a, b| a == b).map(|part| part.len() as f64);
            sizes.fold((0.0, 0.0), |(entropy, pairs), size| {
                (entropy - size / items * (size / items).ln(), pairs + size * (size - 1.0) / 2.0)
            })
        };
        let (a, b) = (entropy_and_pairs(|a, _| (a, 0)), entropy_and_pairs(|_, b| (0, b)));
        let both = entropy_and_pairs(|a, b| (a, b));
        if both.1 == a.1 && both.1 == b.1 {
            return Self { nmi: 1.0, ari: 1.0 };
        }
        let expected = a.1 * b.1 / (items * (items - 1.0) / 2.0);
        Self {
            nmi: ratio((a.0 + b.0 - both.0).max(0.0), a.0.midpoint(b.0)),
            ari: ratio(both.1 - expected, a.1.midpoint(b.1) - expected),
        }
    }
}
