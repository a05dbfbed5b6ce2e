//! What is predicted, and how labels become the outputs of a model.
//!
//! Models speak in *lifts*: scores less the score of the prior. A lift of 0 knows nothing.

use ndarray::{Array1, Array2, ArrayView2, Zip};
use nodelens_graph_core::wording::count;
use nodelens_graph_core::{LabelValues, Labels, Parameter, message};
use nodelens_models::Loss;
use nodelens_numerics::stats;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The fewest training nodes: two to a fold.
const LEAST_NODES: usize = 10;
const MOST_CLASSES: usize = 1000;
/// Every probability is taken to be at least this share of the prior.
const FLOOR: f32 = 0.01;

/// The kinds of label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// One of two classes. The only output is the chance of the second.
    Binary([String; 2]),
    /// One of more classes.
    MultiClass(Vec<String>),
    /// Some of the classes.
    MultiLabel(Vec<String>),
    /// A number. The output is its z-score.
    Number { mean: f64, deviation: f64 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub name: String,
    pub kind: Kind,
    /// The mean of each output on the training nodes.
    pub prior: Vec<f32>,
}

impl Target {
    /// Describes `labels` by those at the positions `train`.
    pub fn of(labels: &Labels, train: &[usize]) -> Result<Self, Error> {
        let name = labels.name.clone();
        if train.len() < LEAST_NODES {
            let found = train.len();
            return Err(Error::Unsuitable(message!(
                "predicting needs at least {LEAST_NODES} labelled nodes to train on, got {found}"
            )));
        }
        let is_as_first = |&at: &usize| match &labels.values {
            LabelValues::Classes(classes) => classes.of_node[at] == classes.of_node[train[0]],
            LabelValues::Numbers(numbers) => numbers[at] == numbers[train[0]],
        };
        if train.iter().all(is_as_first) {
            return Err(Error::Unsuitable(message!(
                "every training node has the same {name:?}; label some nodes that differ"
            )));
        }
        let kind = match &labels.values {
            LabelValues::Numbers(numbers) => {
                // Dividing by the largest first keeps the squares finite.
                let unit = train.iter().fold(0.0, |most: f64, &at| most.max(numbers[at].abs()));
                let values = Vec::from_iter(train.iter().map(|&at| numbers[at] / unit));
                let (mean, deviation) = (stats::mean(&values), stats::standard_deviation(&values));
                Kind::Number { mean: mean * unit, deviation: deviation * unit }
            }
            LabelValues::Classes(classes) if classes.names.len() > MOST_CLASSES => {
                let found = count(classes.names.len(), "different value");
                return Err(Error::Unsuitable(message!(
                    "{name:?} has {found}, and the limit is {MOST_CLASSES} classes; merge the rare \
                     ones or, if they are numbers, give ",
                    Parameter::LabelKind.set_to("numbers")
                )));
            }
            LabelValues::Classes(classes) => match &classes.names[..] {
                names if classes.is_multi_label() => Kind::MultiLabel(names.to_vec()),
                [first, second] => Kind::Binary([first.clone(), second.clone()]),
                names => Kind::MultiClass(names.to_vec()),
            },
        };
        let mut target = Self { name, kind, prior: vec![0.0] };
        if !target.is_number() {
            let mut counts = vec![0.5; target.width()];
            for (output, _) in train.iter().flat_map(|&at| target.outputs(labels, at)) {
                counts[output as usize] += 1.0;
            }
            let total = match target.kind {
                Kind::MultiClass(_) => counts.iter().sum(),
                _ => train.len() as f64 + 1.0,
            };
            target.prior = counts.iter().map(|count| (count / total) as f32).collect();
        }
        Ok(target)
    }

    /// The outputs of the label at a position, with their values. The other outputs are 0.
    pub fn outputs(&self, labels: &Labels, at: usize) -> Vec<(u32, f32)> {
        match (&labels.values, &self.kind) {
            (LabelValues::Numbers(numbers), Kind::Number { mean, deviation }) => {
                vec![(0, (numbers[at] / deviation - mean / deviation).clamp(-1e9, 1e9) as f32)]
            }
            (LabelValues::Classes(classes), Kind::Binary(_)) => {
                Vec::from_iter((classes.of_node[at] == [1]).then_some((0, 1.0)))
            }
            (LabelValues::Classes(classes), _) => {
                classes.of_node[at].iter().map(|&class| (class, 1.0)).collect()
            }
            (LabelValues::Numbers(_), _) => unreachable!("a target has the kind of its labels"),
        }
    }

    /// The names of the classes. Numbers have none.
    pub fn classes(&self) -> &[String] {
        match &self.kind {
            Kind::Binary(names) => names,
            Kind::MultiClass(names) | Kind::MultiLabel(names) => names,
            Kind::Number { .. } => &[],
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    /// The number of outputs.
    pub fn width(&self) -> usize {
        match &self.kind {
            Kind::Binary(_) | Kind::Number { .. } => 1,
            Kind::MultiClass(names) | Kind::MultiLabel(names) => names.len(),
        }
    }

    pub fn loss(&self) -> Loss {
        match self.kind {
            Kind::Binary(_) | Kind::MultiLabel(_) => Loss::Logistic,
            Kind::MultiClass(_) => Loss::Softmax,
            Kind::Number { .. } => Loss::Squared,
        }
    }

    /// An output in the user's units.
    pub fn number(&self, output: f32) -> f64 {
        match self.kind {
            Kind::Number { mean, deviation } => {
                (mean + deviation * f64::from(output)).clamp(f64::MIN, f64::MAX)
            }
            _ => output.into(),
        }
    }

    pub fn prior_scores(&self) -> Array1<f32> {
        self.prior.iter().map(|&mean| self.loss().score_of_mean(mean.into())).collect()
    }

    /// The expected outputs: probabilities, or z-scores.
    pub fn expectations(&self, lifts: ArrayView2<f32>) -> Array2<f32> {
        self.loss().predictions(&lifts + &self.prior_scores())
    }

    /// The lifts of expected outputs, which are given as their `excess` over the prior.
    pub fn lifts(&self, mut excess: Array2<f32>) -> Array2<f32> {
        let loss = self.loss();
        let ratio = |excess: f32, prior: f32| (1.0 + excess / prior).max(0.0) + FLOOR;
        Zip::from(excess.rows_mut()).par_for_each(|mut row| {
            for (value, &prior) in row.iter_mut().zip(self.prior.iter().cycle()) {
                *value = match loss {
                    Loss::Logistic => (ratio(*value, prior) / ratio(-*value, 1.0 - prior)).ln(),
                    Loss::Softmax => ratio(*value, prior).ln(),
                    Loss::Squared => *value,
                };
            }
        });
        excess
    }

    /// As [`lifts`](Self::lifts), for a linear estimate, which may lie outside 0 and 1.
    pub fn soft_lifts(&self, mut excess: Array2<f32>) -> Array2<f32> {
        if !self.is_number() {
            Zip::from(excess.rows_mut()).par_for_each(|mut row| {
                for (value, &prior) in row.iter_mut().zip(self.prior.iter().cycle()) {
                    let slope = value.abs() / (prior * (1.0 - prior));
                    *value = (1.0 + slope).ln().copysign(*value);
                }
            });
        }
        excess
    }

    /// The summed loss of `lifts` on some nodes.
    pub fn cost(&self, lifts: ArrayView2<f32>, truth: ArrayView2<f32>) -> f64 {
        let scores = Vec::from_iter(&lifts + &self.prior_scores());
        let terms =
            self.loss().terms(&scores, &Vec::from_iter(truth.iter().copied()), self.width());
        terms.losses.into_iter().map(f64::from).sum()
    }
}
