//! The measures of a prediction, defined as scikit-learn defines them.
//!
//! Each is a [`Jackknife`], so each case names the node that it belongs to. An undefined ratio is 0.

use std::collections::BTreeMap;

use crate::intervals::{Jackknife, NodeSum};

/// One prediction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Case<T, P = T> {
    /// The node that it is about.
    pub node: u32,
    /// What is true.
    pub truth: T,
    /// What was predicted.
    pub predicted: P,
}

/// How well scores put the positive cases first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OrderMetrics {
    /// The area under the ROC curve, with ties counting half.
    pub auc: Jackknife,
    /// The mean precision at the score of each positive case. Chance gives the share of positives.
    pub average_precision: Jackknife,
}

impl OrderMetrics {
    /// Measures scores, where higher means positive. It is `None` if only one class occurs.
    pub fn of(cases: impl IntoIterator<Item = Case<bool, f64>>) -> Option<Self> {
        let mut cases = Vec::from_iter(cases);
        cases.sort_unstable_by(|a, b| b.predicted.total_cmp(&a.predicted));
        let [mut positives, mut negatives] = [NodeSum::default(); 2];
        let [mut mistakes, mut precisions] = [Jackknife::constant(0.0); 2];
        for tied in cases.chunk_by(|a, b| a.predicted == b.predicted) {
            let found = tied.iter().filter(|case| case.truth).map(|case| (case.node, 1.0));
            let higher = found.clone().next().map(|_| negatives.total());
            for case in tied {
                if case.truth { &mut positives } else { &mut negatives }.add(case.node, 1.0);
            }
            let Some(higher) = higher else { continue };
            let (found, right, wrong) =
                (Jackknife::sum_of(found), positives.total(), negatives.total());
            mistakes = mistakes + found * (higher + wrong) * 0.5;
            precisions = precisions + found * right.ratio(right + wrong);
        }
        let pairs = positives.total() * negatives.total();
        // Without its only positive a test says nothing, which is an AUC of a half.
        let auc = mistakes.zip(pairs, |wrong, all| if all > 0.0 { 1.0 - wrong / all } else { 0.5 });
        let average_precision = precisions.ratio(positives.total());
        (pairs.value > 0.0).then_some(Self { auc, average_precision })
    }
}

/// The counts of a yes-or-no prediction.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Confusion {
    /// Indexed by the truth, then by the prediction.
    counts: [[NodeSum; 2]; 2],
}

impl FromIterator<Case<bool>> for Confusion {
    fn from_iter<I: IntoIterator<Item = Case<bool>>>(cases: I) -> Self {
        let mut confusion = Self::default();
        cases.into_iter().for_each(|case| confusion.add(case));
        confusion
    }
}

impl Confusion {
    fn add(&mut self, Case { node, truth, predicted }: Case<bool>) {
        self.counts[usize::from(truth)][usize::from(predicted)].add(node, 1.0);
    }

    fn totals(&self) -> [[Jackknife; 2]; 2] {
        self.counts.each_ref().map(|row| row.each_ref().map(NodeSum::total))
    }

    /// The share of cases predicted rightly.
    pub fn accuracy(&self) -> Jackknife {
        let [[rejections, false_alarms], [misses, hits]] = self.totals();
        (hits + rejections).ratio(hits + rejections + false_alarms + misses)
    }

    /// The share of predicted positives that are positive.
    pub fn precision(&self) -> Jackknife {
        let [[_, false_alarms], [_, hits]] = self.totals();
        hits.ratio(hits + false_alarms)
    }

    /// The share of positives that were found.
    pub fn recall(&self) -> Jackknife {
        let [_, [misses, hits]] = self.totals();
        hits.ratio(hits + misses)
    }

    /// The share of negatives that were found.
    pub fn specificity(&self) -> Jackknife {
        let [[rejections, false_alarms], _] = self.totals();
        rejections.ratio(rejections + false_alarms)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> Jackknife {
        let [[_, false_alarms], [misses, hits]] = self.totals();
        (hits * 2.0).ratio(hits * 2.0 + false_alarms + misses)
    }
}

/// How well sets of classes were predicted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassMetrics {
    /// The share of nodes whose classes are exactly right.
    pub accuracy: Jackknife,
    /// F1 over all pairs of a node and a class. With one class to a node it equals the accuracy.
    pub micro_f1: Jackknife,
    /// The mean F1 of the classes that occur or are predicted.
    pub macro_f1: Jackknife,
}

impl ClassMetrics {
    /// Compares each node's classes, given in increasing order.
    pub fn of(cases: &[Case<impl AsRef<[u32]>, impl AsRef<[u32]>>]) -> Self {
        let (mut all, mut by_class) = (Confusion::default(), BTreeMap::<u32, Confusion>::new());
        for Case { node, truth, predicted } in cases {
            let (own, said) = (truth.as_ref(), predicted.as_ref());
            for class in own.iter().chain(said.iter().filter(|class| !own.contains(class))) {
                let (truth, predicted) = (own.contains(class), said.contains(class));
                for confusion in [&mut all, by_class.entry(*class).or_default()] {
                    confusion.add(Case { node: *node, truth, predicted });
                }
            }
        }
        let occurs = |class: &Confusion| {
            class.totals().into_iter().flatten().sum::<Jackknife>().map(|cases| cases.min(1.0))
        };
        let f1_sum: Jackknife = by_class.values().map(Confusion::f1).sum();
        let is_exact =
            cases.iter().map(|it| (it.node, f64::from(it.truth.as_ref() == it.predicted.as_ref())));
        Self {
            accuracy: Jackknife::mean_of(is_exact),
            micro_f1: all.f1(),
            macro_f1: f1_sum.ratio(by_class.values().map(occurs).sum()),
        }
    }
}

/// How well numbers were predicted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NumberMetrics {
    /// The share of variance explained. It is negative if the mean would have done better.
    pub r2: Jackknife,
    /// The root of the mean squared error.
    pub rmse: Jackknife,
    /// The mean absolute error.
    pub mae: Jackknife,
}

impl NumberMetrics {
    /// Compares predictions with the truth. A constant truth gives an R² of 0.
    pub fn of(cases: &[Case<f64>]) -> Self {
        Self::with_bias(cases, |bias| bias)
    }

    /// The same for nodes that were drawn evenly over the range of the truth. Their mean is then no
    /// matter of luck, and nor is the distance of the mean prediction from it.
    pub fn of_stratified(cases: &[Case<f64>]) -> Self {
        Self::with_bias(cases, |bias| Jackknife::constant(bias.value))
    }

    fn with_bias(cases: &[Case<f64>], resampled: impl Fn(Jackknife) -> Jackknife) -> Self {
        let mean = |term: &dyn Fn(&Case<f64>) -> f64| {
            Jackknife::mean_of(cases.iter().map(|case| (case.node, term(case))))
        };
        let bias = mean(&|case| case.truth - case.predicted);
        let squared_error = mean(&|case| (case.truth - case.predicted).powi(2))
            + (resampled(bias) * resampled(bias) - bias * bias);
        // Measured from one of the values, the variance loses no digits to their size.
        let shift = mean(&|case| case.truth - cases[0].truth);
        let square = mean(&|case| (case.truth - cases[0].truth).powi(2));
        let rounding = 1e-12 * square.value;
        let variance = (square - shift * shift).map(|it| if it > rounding { it } else { 0.0 });
        Self {
            r2: (variance - squared_error).ratio(variance),
            rmse: squared_error.map(|square| square.max(0.0).sqrt()),
            mae: mean(&|case| (case.truth - case.predicted).abs()),
        }
    }
}

/// How well two partitions agree. Both measures are 1 for the same partition.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agreement {
    /// The mutual information, over the arithmetic mean of the two entropies.
    pub nmi: Jackknife,
    /// The adjusted Rand index, which is near 0 for unrelated partitions.
    pub ari: Jackknife,
}

impl Agreement {
    /// Compares each node's true part with the one that was found.
    pub fn of(cases: &[Case<u32>]) -> Self {
        let items = Jackknife::sum_of(cases.iter().map(|case| (case.node, 1.0)));
        let pairs_among = |size: Jackknife| size.map(|size| size * (size - 1.0) / 2.0);
        let entropy_and_pairs = |key: fn(&Case<u32>) -> [u32; 2]| {
            let mut keys: Vec<_> = cases.iter().map(|case| (key(case), case.node)).collect();
            keys.sort_unstable();
            let [mut entropy, mut pairs] = [Jackknife::constant(0.0); 2];
            for part in keys.chunk_by(|a, b| a.0 == b.0) {
                let size = Jackknife::sum_of(part.iter().map(|&(_, node)| (node, 1.0)));
                entropy = entropy - size.ratio(items).map(|p| p * p.max(f64::MIN_POSITIVE).ln());
                pairs = pairs + pairs_among(size);
            }
            (entropy, pairs)
        };
        let (true_entropy, true_pairs) = entropy_and_pairs(|case| [case.truth, 0]);
        let (found_entropy, found_pairs) = entropy_and_pairs(|case| [0, case.predicted]);
        let (joint_entropy, shared_pairs) = entropy_and_pairs(|case| [case.truth, case.predicted]);
        let mean_pairs = (true_pairs + found_pairs) * 0.5;
        let expected = (true_pairs * found_pairs).ratio(pairs_among(items));
        let entropies = true_entropy + found_entropy;
        let information = (entropies - joint_entropy).map(|nats| nats.max(0.0));
        let or_same = |measure: Jackknife| {
            measure.zip(
                mean_pairs - shared_pairs,
                |it, unshared| if unshared > 0.0 { it } else { 1.0 },
            )
        };
        Self {
            nmi: or_same(information.ratio(entropies * 0.5)),
            ari: or_same((shared_pairs - expected).ratio(mean_pairs - expected)),
        }
    }
}
