//! Scores predictions, and simple rules beside them, on nodes that chose nothing.

use ndarray::{Array2, ArrayView2};
use nodelens_evaluate::intervals::{Jackknife, Repeated, TestSets};
use nodelens_evaluate::metrics::{Case, ClassMetrics, NumberMetrics, OrderMetrics};
use nodelens_graph_core::{LabelValues, Labels};
use nodelens_results::Metric;
use nodelens_results::prediction::{
    Baseline, CalibrationBin, ConfusionMatrix, Quality, Score, ScoredOn,
};

use crate::decisions::{self, Answers};
use crate::known::{Known, Parts, TUNING_FOLD};
use crate::matrices::{largest, rows_of};
use crate::target::{Kind, Target};

const BINS: usize = 10;

/// The nodes that are scored.
pub(crate) struct Judge<'a> {
    target: &'a Target,
    labels: &'a Labels,
    scored_on: ScoredOn,
    /// The position of each node in the labels.
    positions: Vec<usize>,
    nodes: Vec<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(labels: &'a Labels, parts: &Parts, known: &Known<'a>) -> Self {
        let node = |&at: &usize| labels.nodes[at] as usize;
        let (scored_on, positions) = if !parts.test.is_empty() {
            (ScoredOn::Test, parts.test.clone())
        } else if !parts.validation.is_empty() {
            (ScoredOn::Validation, parts.validation.clone())
        } else {
            let chose_nothing = |at: &usize| known.fold_of[node(at)] != TUNING_FOLD;
            (ScoredOn::Folds, parts.train.iter().copied().filter(chose_nothing).collect())
        };
        let nodes = positions.iter().map(node).collect();
        Self { target: known.target, labels, scored_on, positions, nodes }
    }

    /// `expected` and each of the `rules` have the expected outputs of every node.
    pub fn quality(
        &self,
        expected: ArrayView2<f32>,
        answers: &Answers,
        rules: Vec<(&str, Array2<f32>)>,
    ) -> Quality {
        let mut metrics = self.scores(expected);
        let baseline = |(name, expected): (&str, Array2<f32>)| Baseline {
            name: name.into(),
            value: self.scores(expected.view())[0].value,
        };
        let mut quality = Quality {
            estimate: metrics.remove(0),
            metrics,
            baselines: rules.into_iter().map(baseline).collect(),
            scored_on: self.scored_on,
            scored_nodes: self.nodes.len(),
            calibration_error: None,
            within_interval: None,
            calibration: Vec::new(),
            confusion: None,
        };
        let scored = self.nodes.iter().copied().zip(self.positions.iter().copied());
        match (answers, &self.labels.values) {
            (Answers::Numbers(found), LabelValues::Numbers(truth)) => {
                let is_within = |&(node, at): &(usize, usize)| {
                    let rounding = 1e-6 * (found[node].high - found[node].low);
                    (found[node].low - rounding..=found[node].high + rounding).contains(&truth[at])
                };
                let within = scored.clone().filter(is_within).count();
                quality.within_interval = Some(within as f64 / self.nodes.len() as f64);
                quality.calibration = bins(scored.map(|(node, at)| [found[node].mean, truth[at]]));
            }
            (Answers::Classes { names, probabilities, chosen }, LabelValues::Classes(truth)) => {
                quality.calibration = bins(scored.clone().map(|(node, at)| {
                    let top = largest(probabilities.row(node).iter().copied());
                    [
                        probabilities[[node, top]].into(),
                        truth.of_node[at].contains(&(top as u32)).into(),
                    ]
                }));
                let gap =
                    |bin: &CalibrationBin| (bin.predicted - bin.observed).abs() * bin.cases as f64;
                let gaps: f64 = quality.calibration.iter().map(gap).sum();
                quality.calibration_error = Some(gaps / self.nodes.len() as f64);
                if !truth.is_multi_label() {
                    let mut counts = vec![vec![0; names.len()]; names.len()];
                    for (node, at) in scored {
                        counts[truth.of_node[at][0] as usize][chosen[node][0] as usize] += 1;
                    }
                    quality.confusion = Some(ConfusionMatrix { classes: names.clone(), counts });
                }
            }
            _ => unreachable!("answers have the kind of their labels"),
        }
        quality
    }

    /// The metrics that suit the labels, the main one first.
    fn scores(&self, expected: ArrayView2<f32>) -> Vec<Score> {
        let (target, expected) = (self.target, rows_of(expected, &self.nodes));
        let rows = || self.positions.iter().map(|&at| (self.labels.nodes[at], at)).enumerate();
        let figures = match (&self.labels.values, &target.kind) {
            (LabelValues::Numbers(numbers), &Kind::Number { deviation, .. }) => {
                // In standard deviations, whose squares are finite.
                let case = |(row, (node, at)): (usize, (u32, usize))| Case {
                    node,
                    truth: (numbers[at] / deviation).clamp(-1e100, 1e100),
                    predicted: target.number(expected[[row, 0]]) / deviation,
                };
                let NumberMetrics { r2, rmse, mae } =
                    NumberMetrics::of(&Vec::from_iter(rows().map(case)));
                let errors = [(Metric::Rmse, rmse), (Metric::Mae, mae)];
                let errors = errors.map(|(metric, error)| self.score(metric, error, deviation));
                return [&[self.score(Metric::R2, r2, 1.0)], &errors[..]].concat();
            }
            (LabelValues::Classes(classes), kind) => {
                let probabilities = decisions::probabilities(target, expected.view());
                let chosen = decisions::choose(target, probabilities.view());
                let cases = rows().map(|(row, (node, at))| Case {
                    node,
                    truth: &classes.of_node[at],
                    predicted: &chosen[row],
                });
                let ClassMetrics { accuracy, micro_f1, macro_f1 } =
                    ClassMetrics::of(&Vec::from_iter(cases));
                let mut figures = match kind {
                    Kind::MultiLabel(_) => vec![(Metric::MicroF1, micro_f1)],
                    _ => vec![(Metric::Accuracy, accuracy)],
                };
                figures.push((Metric::MacroF1, macro_f1));
                let rarer = usize::from(target.prior[0] <= 0.5);
                let cases = rows().map(|(row, (node, at))| Case {
                    node,
                    truth: classes.of_node[at] == [rarer as u32],
                    predicted: probabilities[[row, rarer]].into(),
                });
                if let Kind::Binary(_) = kind
                    && let Some(order) = OrderMetrics::of(cases)
                {
                    figures.insert(0, (Metric::ClassAuc, order.auc));
                    figures.push((Metric::AveragePrecision, order.average_precision));
                }
                figures
            }
            (LabelValues::Numbers(_), _) => unreachable!("a target has the kind of its labels"),
        };
        figures.into_iter().map(|(metric, figure)| self.score(metric, figure, 1.0)).collect()
    }

    fn score(&self, metric: Metric, figure: Jackknife, unit: f64) -> Score {
        let tested = TestSets::fixed(self.nodes.len());
        let mut value = Repeated::of_splits(&[figure], tested, metric.bounds()).estimate;
        for end in [&mut value.mean, &mut value.low, &mut value.high] {
            *end = (*end * unit).min(f64::MAX);
        }
        Score { metric, value }
    }
}

/// Groups pairs of a prediction and its outcome into bins of equal size.
fn bins(cases: impl Iterator<Item = [f64; 2]>) -> Vec<CalibrationBin> {
    let mut cases = Vec::from_iter(cases);
    cases.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let bin = |cases: &[[f64; 2]]| {
        let mean = |at: usize| cases.iter().map(|case| case[at] / cases.len() as f64).sum();
        CalibrationBin { predicted: mean(0), observed: mean(1), cases: cases.len() }
    };
    cases.chunks(cases.len().div_ceil(BINS).max(10)).map(bin).collect()
}
