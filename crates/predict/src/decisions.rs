//! From expected outputs to answers: classes, or a number with its interval.

use ndarray::{Array2, ArrayView1, ArrayView2};
use nodelens_numerics::stats;
use serde::{Deserialize, Serialize};

use crate::known::Known;
use crate::matrices::largest;
use crate::target::{Kind, Target};

/// The share of true numbers that fall outside their intervals.
const MISSES: f64 = 0.05;
/// Errors are told apart by the size of the prediction, in up to so many bands of so many nodes.
const MOST_BANDS: usize = 5;
const LEAST_BAND: usize = 300;

/// What is predicted for every node, in the graph's order.
#[derive(Debug, Clone, PartialEq)]
pub enum Answers {
    /// One or several classes.
    Classes {
        /// The name of each class.
        names: Vec<String>,
        /// The probability of each class.
        probabilities: Array2<f32>,
        /// The predicted classes of each node: at least one position in `names`.
        chosen: Vec<Vec<u32>>,
    },
    /// Numbers, with intervals that hold 95% of the true ones.
    Numbers(Vec<stats::Estimate>),
}

impl Answers {
    /// A node's `classes` as text, with `|` between several.
    pub fn spell(names: &[String], classes: &[u32]) -> String {
        Vec::from_iter(classes.iter().map(|&class| names[class as usize].as_str())).join("|")
    }

    pub(crate) fn of(
        target: &Target,
        expected: ArrayView2<f32>,
        trust: &[f32],
        intervals: &Intervals,
    ) -> Self {
        if target.is_number() {
            let interval = |(&expected, &trust)| intervals.around(expected, trust, target);
            return Self::Numbers(expected.iter().zip(trust).map(interval).collect());
        }
        let probabilities = probabilities(target, expected);
        let chosen = choose(target, probabilities.view());
        Self::Classes { names: target.classes().to_vec(), probabilities, chosen }
    }
}

/// A probability for each class, also for the first of two.
pub(crate) fn probabilities(target: &Target, expected: ArrayView2<f32>) -> Array2<f32> {
    match target.kind {
        Kind::Binary(_) => Array2::from_shape_fn((expected.nrows(), 2), |(node, class)| {
            if class == 1 { expected[[node, 0]] } else { 1.0 - expected[[node, 0]] }
        }),
        _ => expected.to_owned(),
    }
}

/// Each node's likeliest class and, if it may have several, all that raise the expected micro-F1.
pub(crate) fn choose(target: &Target, probabilities: ArrayView2<f32>) -> Vec<Vec<u32>> {
    let is_multi_label = matches!(target.kind, Kind::MultiLabel(_));
    let threshold = if is_multi_label { f1_threshold(probabilities) } else { f32::INFINITY };
    let classes = |row: ArrayView1<f32>| {
        let top = largest(row.iter().copied());
        let chosen = (0..row.len()).filter(|&class| class == top || row[class] >= threshold);
        chosen.map(|class| class as u32).collect()
    };
    probabilities.rows().into_iter().map(classes).collect()
}

/// The best threshold is half the F1 that it gives (Lipton, Elkan and Naryanaswamy 2014). That F1
/// follows from the probabilities, so no true label is needed.
fn f1_threshold(probabilities: ArrayView2<f32>) -> f32 {
    let positives = probabilities.fold(0.0, |sum, &p| sum + f64::from(p));
    (0..8).fold(0.0, |threshold, _| {
        let chosen = probabilities.iter().filter(|&&p| p >= threshold);
        let (hits, count) = chosen.fold((0.0, 0.0), |(hits, n), &p| (hits + f64::from(p), n + 1.0));
        (hits / (count + positives)) as f32
    })
}

/// Conformal intervals: the range of the held-out errors among like predictions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Intervals {
    bands: Vec<Band>,
    /// The range of the labels themselves, for a node of which nothing is known.
    labels: [f32; 2],
    /// The least and the greatest label, which no prediction passes.
    extremes: [f32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Band {
    up_to: f32,
    errors: [f32; 2],
}

impl Intervals {
    pub fn fit(expected: ArrayView1<f32>, known: &Known) -> Self {
        let mut nodes = [&known.train[..], &known.validation].concat();
        nodes.sort_by(|&a, &b| expected[a].total_cmp(&expected[b]));
        let truth = |&node: &usize| known.outputs[[node, 0]];
        let size = nodes.len().div_ceil((nodes.len() / LEAST_BAND).clamp(1, MOST_BANDS));
        let band = |nodes: &[usize]| Band {
            up_to: expected[nodes[nodes.len() - 1]],
            errors: range(nodes.iter().map(|node| truth(node) - expected[*node]), MISSES),
        };
        Self {
            bands: nodes.chunks(size).map(band).collect(),
            labels: range(nodes.iter().map(truth), MISSES),
            extremes: range(nodes.iter().map(truth), 0.0),
        }
    }

    /// The interval around `expected`, which widens to that of all labels as `trust` falls.
    pub fn around(&self, expected: f32, trust: f32, target: &Target) -> stats::Estimate {
        let band = self.bands.iter().find(|band| expected <= band.up_to).or(self.bands.last());
        let errors = band.map_or([0.0; 2], |band| band.errors);
        let [low, high] =
            [0, 1].map(|end| expected + trust * errors[end] + (1.0 - trust) * self.labels[end]);
        let [mean, low, high] = [expected, low.min(expected), high.max(expected)]
            .map(|value| target.number(value.max(self.extremes[0]).min(self.extremes[1])));
        stats::Estimate { mean, low, high }
    }
}

/// The range that a further value falls outside with a chance of `misses`.
fn range(values: impl Iterator<Item = f32>, misses: f64) -> [f32; 2] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    let outside = (((values.len() + 1) as f64 * misses / 2.0) as usize).saturating_sub(1);
    [values[outside], values[values.len() - 1 - outside]]
}
