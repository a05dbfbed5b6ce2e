//! Node classification and regression, over repeated stratified splits.
//!
//! The splits depend on the labels and the seed alone, so two tables scored with the same
//! settings can be compared split by split with [`rank`](crate::ranking::rank).

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use nodelens_graph_core::{Classes, LabelValues, Labels, Monitor, NodeTable};
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{check_labels, check_range, check_rows, check_setting, choose};
use crate::metrics::{self, ClassMetrics, NumberMetrics};
use crate::models::{Examples, Forest, Inputs, Logistic, ridge};
use crate::ranking::Repeated;
use crate::scale::rows_of;
use crate::splits::{Split, Splitter};
use crate::{Error, Scope};

const MOST_CLASSES: usize = 1000;
/// The squares of larger labels overflow.
const LARGEST_LABEL: f64 = 1e100;
/// Numbers are stratified into this many bins of equal size.
const BINS: f64 = 10.0;
/// What validation chooses from, most cautious first. The last is used without validation.
const PENALTIES: [f64; 3] = [100.0, 10.0, 1.0];
const LEAVES: [usize; 3] = [40, 10, 2];

/// The kind of model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Logistic regression for classes, one against the rest, and ridge regression for numbers.
    #[default]
    Linear,
    /// Extremely randomised trees.
    Trees,
}

impl std::str::FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose("model", name, &[("linear", Self::Linear), ("trees", Self::Trees)])
    }
}

/// Settings for classification and regression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskParams {
    /// The model.
    pub model: Model,
    /// The share of labelled nodes to train on.
    pub train: f64,
    /// The share that chooses the logistic penalty or the leaf size; it may be 0. The rest is tested.
    pub validation: f64,
    /// The random splits.
    pub repeats: usize,
    /// Whether to scale each column to variance 1, by the training nodes.
    pub standardize: bool,
    /// The most nodes in a split. With more labels, each split draws its own.
    pub max_nodes: usize,
    /// The trees in the ensemble.
    pub trees: usize,
    /// Seeds the splits and the trees.
    pub seed: u64,
}

impl Default for TaskParams {
    fn default() -> Self {
        Self {
            model: Model::Linear,
            train: 0.6,
            validation: 0.1,
            repeats: 10,
            standardize: true,
            max_nodes: 50_000,
            trees: 100,
            seed: 0,
        }
    }
}

/// The test metrics of a task, in each split.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum TaskMetrics {
    /// For classes. A node with k classes is given its k likeliest.
    Classification {
        /// The share of nodes whose classes are exactly right.
        accuracy: Repeated,
        /// F1 over all pairs of a node and a class.
        micro_f1: Repeated,
        /// The mean F1 of the classes.
        macro_f1: Repeated,
        /// The mean AUC of each class against the rest.
        auc: Repeated,
    },
    /// For numbers.
    Regression {
        /// The share of variance explained.
        r2: Repeated,
        /// The root of the mean squared error.
        rmse: Repeated,
        /// The mean absolute error.
        mae: Repeated,
    },
}

impl TaskMetrics {
    /// Every metric with its name.
    pub fn named(&self) -> Vec<(&'static str, &Repeated)> {
        match self {
            Self::Classification { accuracy, micro_f1, macro_f1, auc } => {
                vec![
                    ("accuracy", accuracy),
                    ("micro_f1", micro_f1),
                    ("macro_f1", macro_f1),
                    ("auc", auc),
                ]
            }
            Self::Regression { r2, rmse, mae } => vec![("r2", r2), ("rmse", rmse), ("mae", mae)],
        }
    }

    /// The metric to rank by: R², or micro-F1, which is the accuracy when nodes have one class.
    pub fn headline(&self) -> &Repeated {
        match self {
            Self::Classification { micro_f1: metric, .. } | Self::Regression { r2: metric, .. } => {
                metric
            }
        }
    }
}

/// How a table did at a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TaskScores {
    /// The metrics.
    #[serde(flatten)]
    pub metrics: TaskMetrics,
    /// The training nodes in each split.
    pub train_nodes: usize,
    /// The validation nodes in each split.
    pub validation_nodes: usize,
    /// The test nodes in each split.
    pub test_nodes: usize,
    /// What a user should know about the labels.
    pub notices: Vec<String>,
}

impl TaskParams {
    /// Rejects settings that no labels could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        let Self { train, validation, .. } = *self;
        check_setting(0.0 < train && train < 1.0, "train", "between 0 and 1", train)?;
        let leaves_test = validation >= 0.0 && train + validation < 1.0;
        check_setting(
            leaves_test,
            "validation",
            "at least 0 and less than 1 − `train`",
            validation,
        )?;
        check_range("repeats", self.repeats, 1, 1000)?;
        check_setting(self.max_nodes >= 10, "max_nodes", "at least 10", self.max_nodes)?;
        check_range("trees", self.trees, 1, 10_000)
    }

    /// Predicts `labels` from the rows of `table`: classes or numbers, as the labels are.
    pub fn score(
        &self,
        table: &NodeTable,
        labels: &Labels,
        scope: Scope,
        monitor: &Monitor,
    ) -> Result<TaskScores, Error> {
        self.validate()?;
        check_rows(table.ids(), table)?;
        check_labels(labels, table.ids().len())?;
        let mut notices = Vec::new();
        let strata = match &labels.values {
            LabelValues::Classes(classes) => class_strata(classes, &mut notices)?,
            LabelValues::Numbers(numbers) => number_strata(numbers)?,
        };
        let Self { train, validation, max_nodes, repeats, seed, .. } = *self;
        let splitter = Splitter { train, validation, max_nodes, repeats, seed };
        let splits = splitter.splits(table.ids().len(), &labels.nodes, &strata, scope)?;
        let Split { train, validation, test } = &splits[0];
        let (train_nodes, validation_nodes, test_nodes) =
            (train.len(), validation.len(), test.len());
        if train_nodes < 2 || test_nodes == 0 {
            let needs = format!(
                "2 labelled nodes to train on and 1 to test, got {train_nodes} and {test_nodes}"
            );
            return Err(Error::Unsuitable { task: "prediction", needs });
        }
        if labels.nodes.len() > max_nodes {
            notices.push(format!(
                "each split draws {max_nodes} of the {} labelled nodes",
                labels.nodes.len()
            ));
        }

        let stage = monitor.stage("predicting labels", repeats);
        let measured = splits.par_iter().enumerate().map(|(repeat, split)| {
            let seed = random::derive(seed, &[repeat as u64]);
            let run = Run::new(Self { seed, ..*self }, table, labels, split, monitor)?;
            let figures = match &labels.values {
                LabelValues::Classes(classes) => run.classify(classes)?,
                LabelValues::Numbers(numbers) => run.regress(numbers)?,
            };
            stage.advance(1)?;
            Ok(figures)
        });
        let measured: Vec<Vec<f64>> = measured.collect::<Result<_, Error>>()?;
        let nth = |at: usize, bounds| {
            Repeated::new(measured.iter().map(|figures| figures[at]).collect(), bounds)
        };
        let metrics = match labels.values {
            LabelValues::Classes(_) => {
                let [accuracy, micro_f1, macro_f1, auc] = [0, 1, 2, 3].map(|at| nth(at, 0.0..=1.0));
                TaskMetrics::Classification { accuracy, micro_f1, macro_f1, auc }
            }
            LabelValues::Numbers(_) => {
                let [rmse, mae] = [1, 2].map(|at| nth(at, 0.0..=f64::MAX));
                TaskMetrics::Regression { r2: nth(0, f64::MIN..=1.0), rmse, mae }
            }
        };
        Ok(TaskScores { metrics, train_nodes, validation_nodes, test_nodes, notices })
    }
}

/// A node's stratum is its rarest class.
fn class_strata(classes: &Classes, notices: &mut Vec<String>) -> Result<Vec<u32>, Error> {
    let mut sizes = vec![0usize; classes.names.len()];
    classes.of_node.iter().flatten().for_each(|&class| sizes[class as usize] += 1);
    if !(2..=MOST_CLASSES).contains(&sizes.len()) {
        let needs = format!(
            "from 2 to {MOST_CLASSES} classes, got {}; numbers call for regression",
            sizes.len()
        );
        return Err(Error::Unsuitable { task: "classification", needs });
    }
    let lone = sizes.iter().filter(|&&size| size == 1).count();
    if lone > 0 {
        notices.push(format!(
            "{lone} of {} classes have one node, so they cannot be both learned and tested",
            sizes.len()
        ));
    }
    let rarest = |own: &Vec<u32>| own.iter().copied().min_by_key(|&class| sizes[class as usize]);
    Ok(classes.of_node.iter().map(|own| rarest(own).unwrap_or(0)).collect())
}

fn number_strata(numbers: &[f64]) -> Result<Vec<u32>, Error> {
    let bounded = numbers.iter().all(|number| number.abs() <= LARGEST_LABEL);
    if !bounded || numbers.iter().all(|&number| number == numbers[0]) {
        let needs = format!("labels that vary, and are at most {LARGEST_LABEL:e} in size");
        return Err(Error::Unsuitable { task: "regression", needs });
    }
    let bin = |rank: f64| (BINS * (rank - 1.0) / numbers.len() as f64) as u32;
    Ok(stats::ranks(numbers).into_iter().map(bin).collect())
}

/// One split's inputs.
struct Run<'a> {
    params: TaskParams,
    split: &'a Split,
    train: Array2<f32>,
    /// The validation rows, then the test rows.
    queries: Array2<f32>,
    monitor: &'a Monitor,
}

impl<'a> Run<'a> {
    fn new(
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
        let scaling = Inputs::fit(train.view(), params.standardize)?;
        let [train, queries] = [train, queries].map(|rows| scaling.of(rows.view()));
        Ok(Self { params, split, train, queries, monitor })
    }

    /// The accuracy, micro-F1, macro-F1 and AUC.
    fn classify(&self, classes: &Classes) -> Result<Vec<f64>, Error> {
        let indicators = |part: &[u32]| {
            let has = |(row, class): (usize, usize)| {
                classes.of_node[part[row] as usize].contains(&(class as u32))
            };
            Array2::from_shape_fn((part.len(), classes.names.len()), |cell| f32::from(has(cell)))
        };
        let (outputs, validation) =
            (indicators(&self.split.train), indicators(&self.split.validation));
        let train = Examples { inputs: self.train.view(), outputs: outputs.view() };
        let chances = match self.params.model {
            Model::Trees => self.by_trees(train, validation.view())?,
            Model::Linear => validated(&PENALTIES, validation.view(), |penalty| {
                let log_odds =
                    Logistic::fit(train, penalty, self.monitor)?.log_odds(self.queries.view());
                Ok(log_odds.mapv(|z| 1.0 / (1.0 + f64::from(-z).exp())))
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
            metrics::auc(
                &Vec::from_iter(truth.iter().map(|own| own.contains(&class))),
                &chances.to_vec(),
            )
        });
        let aucs: Vec<f64> = aucs.collect();
        Ok(vec![
            accuracy,
            micro_f1,
            macro_f1,
            if aucs.is_empty() { 0.5 } else { stats::mean(&aucs) },
        ])
    }

    /// R², the root mean squared error and the mean absolute error.
    fn regress(&self, numbers: &[f64]) -> Result<Vec<f64>, Error> {
        let Split { train, validation, test } = self.split;
        let [train, validation, test] = [train, validation, test]
            .map(|part| Vec::from_iter(part.iter().map(|&at| numbers[at as usize])));
        let (mean, unit) = (stats::mean(&train), stats::standard_deviation(&train).max(1e-150));
        let [outputs, validation] = [train, validation].map(|part| {
            ndarray::aview1(&part)
                .mapv(|number| ((number - mean) / unit) as f32)
                .insert_axis(Axis(1))
        });
        let train = Examples { inputs: self.train.view(), outputs: outputs.view() };
        let predicted = match self.params.model {
            Model::Trees => self.by_trees(train, validation.view())?,
            Model::Linear => ridge(train, self.queries.slice(s![validation.nrows().., ..]))?,
        };
        let predicted: Vec<f64> = predicted.iter().map(|z| mean + unit * z).collect();
        let NumberMetrics { r2, rmse, mae } = NumberMetrics::of(&test, &predicted);
        Ok(vec![r2, rmse, mae])
    }

    fn by_trees(&self, train: Examples, validation: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        let TaskParams { trees, seed, .. } = self.params;
        validated(&LEAVES, validation, |leaf| {
            Ok(Forest { trees, leaf, seed }.predict(train, self.queries.view(), self.monitor)?)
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
