//! One split of a task: fits the model, and measures its predictions for the test nodes.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use nodelens_graph_core::{Classes, Labels, Monitor, NodeTable};
use nodelens_models::{Examples, ForestParams, LogisticParams, RidgeParams, Scaler};
use nodelens_numerics::stats;

use super::{Model, TaskParams};
use crate::Error;
use crate::metrics::{self, ClassMetrics, NumberMetrics};
use crate::scale::rows_of;
use crate::splits::Split;

/// What validation chooses from, most cautious first. The last is used without validation.
const PENALTIES: [f64; 3] = [100.0, 10.0, 1.0];
const LEAVES: [usize; 3] = [40, 10, 2];

/// One split's inputs.
pub(super) struct Run<'a> {
    params: TaskParams,
    split: &'a Split,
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
        Ok(Self { params, split, train, queries, monitor })
    }

    /// The accuracy, micro-F1, macro-F1 and AUC.
    pub fn classify(&self, classes: &Classes) -> Result<Vec<f64>, Error> {
        let indicators = |part: &[u32]| {
            let has = |(row, class): (usize, usize)| {
                classes.of_node[part[row] as usize].contains(&(class as u32))
            };
            Array2::from_shape_fn((part.len(), classes.names.len()), |cell| f32::from(has(cell)))
        };
        let (outputs, validation) =
            (indicators(&self.split.train), indicators(&self.split.validation));
        let train = Examples::new(self.train.view(), outputs.view())?;
        let chances = match self.params.model {
            Model::Trees => self.by_trees(train, validation.view())?,
            Model::Linear => validated(&PENALTIES, validation.view(), |penalty| {
                Ok(LogisticParams { penalty }
                    .fit(train, self.monitor)?
                    .predict(self.queries.view())?)
            })?,
        };

        let truth: Vec<_> =
            self.split.test.iter().map(|&at| &classes.of_node[at as usize]).collect();
        let likeliest = |(chances, own): (ArrayView1<f64>, &&Vec<u32>)| {
            let mut order: Vec<u32> = (0..chances.len() as u32).collect();
            let by_chance = |&a: &u32, &b: &u32| {
                chances[b as usize].total_cmp(&chances[a as usize]).then(a.cmp(&b))
            };
            order.select_nth_unstable_by(own.len() - 1, by_chance);
            order.truncate(own.len());
            order.sort_unstable();
            order
        };
        let predicted: Vec<_> = chances.rows().into_iter().zip(&truth).map(likeliest).collect();
        let ClassMetrics { accuracy, micro_f1, macro_f1 } = ClassMetrics::of(&truth, &predicted);
        let aucs = chances.columns().into_iter().zip(0..).filter_map(|(chances, class)| {
            let has_class = Vec::from_iter(truth.iter().map(|own| own.contains(&class)));
            metrics::auc(&has_class, &chances.to_vec())
        });
        let aucs: Vec<f64> = aucs.collect();
        let auc = if aucs.is_empty() { 0.5 } else { stats::mean(&aucs) };
        Ok(vec![accuracy, micro_f1, macro_f1, auc])
    }

    /// R², the root mean squared error and the mean absolute error.
    pub fn regress(&self, numbers: &[f64]) -> Result<Vec<f64>, Error> {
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
            Model::Linear => RidgeParams::default()
                .fit(train)?
                .predict(self.queries.slice(s![validation.nrows().., ..]))?,
        };
        let predicted: Vec<f64> = predicted.iter().map(|z| mean + unit * z).collect();
        let NumberMetrics { r2, rmse, mae } = NumberMetrics::of(&test, &predicted);
        Ok(vec![r2, rmse, mae])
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
