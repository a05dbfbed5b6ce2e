//! One split of a task: fits the model, and measures its predictions for the test nodes.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use nodelens_graph_core::{Classes, Labels, Monitor, NodeTable};
use nodelens_models::{Discriminant, Examples, ForestParams, LogisticParams, RidgeParams, Scaler};
use nodelens_numerics::stats;

use super::{Model, TaskParams};
use crate::Error;
use crate::intervals::Jackknife;
use crate::metrics::{Case, ClassMetrics, OrderMetrics};
use crate::scale::rows_of;
use crate::splits::Split;

/// What validation chooses from, most cautious first. The last is used without validation.
const PENALTIES: [f64; 3] = [100.0, 10.0, 1.0];
const LEAVES: [usize; 3] = [40, 10, 2];
/// Shrunk any further, a weak embedding would predict a constant, and could not be told from noise.
const LARGEST_RIDGE_PENALTY: f64 = 10.0;

/// One split's inputs.
pub(crate) struct Run<'a> {
    params: TaskParams,
    split: &'a Split,
    test_nodes: Vec<u32>,
    train: Array2<f32>,
    /// The validation rows, then the test rows.
    queries: Array2<f32>,
    monitor: &'a Monitor,
}

impl<'a> Run<'a> {
    pub fn new(
        params: TaskParams,
        table: &NodeTable,
        labels: &Labels,
        split: &'a Split,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        monitor.check()?;
        let [train, queries] =
            [&split.train, &[&split.validation[..], &split.test].concat()].map(|part| {
                let nodes: Vec<u32> = part.iter().map(|&at| labels.nodes[at as usize]).collect();
                rows_of(table.values(), &nodes)
            });
        let fit_scaler = if params.standardize { Scaler::standardizing } else { Scaler::centring };
        let scaler = fit_scaler(train.view());
        let [train, queries] = [train, queries].map(|rows| scaler.transform(rows.view()));
        let test_nodes = split.test.iter().map(|&at| labels.nodes[at as usize]).collect();
        Ok(Self { params, split, test_nodes, train, queries, monitor })
    }

    /// The chance of each class, for each test node.
    pub fn class_chances(&self, classes: &Classes) -> Result<Array2<f64>, Error> {
        let [outputs, validation] =
            [&self.split.train, &self.split.validation].map(|part| indicators(classes, part));
        let train = Examples::new(self.train.view(), outputs.view())?;
        match self.params.model {
            Model::Trees => self.by_trees(train, validation.view()),
            Model::Linear => validated(&PENALTIES, validation.view(), |penalty| {
                Ok(LogisticParams { penalty }
                    .fit(train, self.monitor)?
                    .predict(self.queries.view())?)
            }),
        }
    }

    /// A score for each class of each test node, by a linear discriminant.
    pub fn discriminant_scores(&self, classes: &Classes) -> Result<Array2<f64>, Error> {
        let outputs = indicators(classes, &self.split.train);
        let model = Discriminant::fit(Examples::new(self.train.view(), outputs.view())?)?;
        Ok(model.scores(self.queries.slice(s![self.split.validation.len().., ..]))?.mapv(f64::from))
    }

    /// Gives a test node with k classes its k likeliest, and measures that.
    pub fn choose_classes(&self, classes: &Classes, chances: &Array2<f64>) -> ClassMetrics {
        let case = |(row, chances): (usize, ArrayView1<f64>)| {
            let truth = &classes.of_node[self.split.test[row] as usize];
            let mut predicted: Vec<u32> = (0..chances.len() as u32).collect();
            let by_chance = |&a: &u32, &b: &u32| {
                chances[b as usize].total_cmp(&chances[a as usize]).then(a.cmp(&b))
            };
            predicted.select_nth_unstable_by(truth.len() - 1, by_chance);
            predicted.truncate(truth.len());
            predicted.sort_unstable();
            Case { node: self.test_nodes[row], truth, predicted }
        };
        ClassMetrics::of(&Vec::from_iter(chances.outer_iter().enumerate().map(case)))
    }

    /// How well the chances of each `wanted` class put its members first, as the mean over those
    /// that the test nodes can tell.
    pub fn order_nodes(
        &self,
        classes: &Classes,
        chances: &Array2<f64>,
        wanted: &[u32],
    ) -> OrderMetrics {
        let of_class = |&class: &u32| {
            OrderMetrics::of(self.split.test.iter().enumerate().map(|(row, &at)| Case {
                node: self.test_nodes[row],
                truth: classes.of_node[at as usize].contains(&class),
                predicted: chances[[row, class as usize]],
            }))
        };
        let each: Vec<OrderMetrics> = wanted.iter().filter_map(of_class).collect();
        let mean = |figure: fn(&OrderMetrics) -> Jackknife, undefined: f64| match each.len() {
            0 => Jackknife::constant(undefined),
            count => each.iter().map(figure).sum::<Jackknife>() * (count as f64).recip(),
        };
        OrderMetrics {
            auc: mean(|it| it.auc, 0.5),
            average_precision: mean(|it| it.average_precision, 0.0),
        }
    }

    /// Predicts the numbers of the test nodes.
    pub fn regress(&self, numbers: &[f64]) -> Result<Vec<Case<f64>>, Error> {
        let Split { train, validation, test } = self.split;
        let [train, validation, test] = [train, validation, test]
            .map(|part| Vec::from_iter(part.iter().map(|&at| numbers[at as usize])));
        let (mean, unit) = (stats::mean(&train), stats::standard_deviation(&train).max(1e-150));
        let [outputs, validation] = [train, validation].map(|part| {
            ndarray::aview1(&part)
                .mapv(|number| ((number - mean) / unit) as f32)
                .insert_axis(Axis(1))
        });
        let train = Examples::new(self.train.view(), outputs.view())?;
        let predicted = match self.params.model {
            Model::Trees => self.by_trees(train, validation.view())?,
            Model::Linear => {
                RidgeParams { largest_penalty: LARGEST_RIDGE_PENALTY, ..Default::default() }
                    .fit(train)?
                    .predict(self.queries.slice(s![validation.nrows().., ..]))?
            }
        };
        let case = |((&node, truth), z): ((&u32, f64), f64)| Case {
            node,
            truth,
            predicted: mean + unit * z,
        };
        Ok(self.test_nodes.iter().zip(test).zip(predicted).map(case).collect())
    }

    fn by_trees(&self, train: Examples, validation: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        let TaskParams { trees, seed, .. } = self.params;
        validated(&LEAVES, validation, |leaf_size| {
            Ok(ForestParams { trees, leaf_size, seed }.fit_predict(
                train,
                self.queries.view(),
                self.monitor,
            )?)
        })
    }
}

/// A row for each node of `part`, with 1 in the columns of its classes.
fn indicators(classes: &Classes, part: &[u32]) -> Array2<f32> {
    let mut indicators = Array2::zeros((part.len(), classes.names.len()));
    for (row, &at) in part.iter().enumerate() {
        classes.of_node[at as usize]
            .iter()
            .for_each(|&class| indicators[[row, class as usize]] = 1.0);
    }
    indicators
}

/// Tries `settings` in order while the squared error on the `validation` outputs falls, and
/// returns the best one's predictions for the test rows, which follow the validation rows.
fn validated<T: Copy>(
    settings: &[T],
    validation: ArrayView2<f32>,
    predict: impl Fn(T) -> Result<Array2<f64>, Error>,
) -> Result<Array2<f64>, Error> {
    let first = if validation.is_empty() { settings.len() - 1 } else { 0 };
    let mut best: Option<(f64, Array2<f64>)> = None;
    for &setting in &settings[first..] {
        let predicted = predict(setting)?;
        let error =
            validation.iter().zip(&predicted).map(|(&a, b)| (f64::from(a) - b).powi(2)).sum();
        if best.as_ref().is_some_and(|best| error > best.0) {
            break;
        }
        best = Some((error, predicted));
    }
    Ok(best.expect("there are settings").1.slice_move(s![validation.nrows().., ..]))
}
