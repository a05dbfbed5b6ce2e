//! Node classification and regression, over repeated stratified splits.
//!
//! The splits depend on the labels and the seed alone, so two tables scored with the same
//! settings can be compared split by split with [`rank`](crate::ranking::rank).

mod run;

use nodelens_graph_core::{Classes, LabelValues, Labels, Message, Monitor, NodeTable};
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{
    check_at_least, check_columns, check_labels, check_range, check_shares, choose,
};
use crate::ranking::Repeated;
use crate::splits::{Split, Splitter};
use crate::{Error, Scope};
use run::Run;

const MOST_CLASSES: usize = 1000;
/// The squares of larger labels overflow.
const LARGEST_LABEL: f64 = 1e100;
/// Numbers are stratified into this many bins of equal size.
const BINS: f64 = 10.0;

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
    pub notices: Vec<Message>,
}

impl TaskParams {
    /// Rejects settings that no labels could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_shares("train", self.train, self.validation)?;
        check_range("repeats", self.repeats, 1, 1000)?;
        check_at_least("max_nodes", self.max_nodes, 10)?;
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
        check_columns(table)?;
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
            notices.push(
                format!(
                    "each split draws {max_nodes} of the {} labelled nodes",
                    labels.nodes.len()
                )
                .into(),
            );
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
fn class_strata(classes: &Classes, notices: &mut Vec<Message>) -> Result<Vec<u32>, Error> {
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
        notices.push(
            format!(
                "{lone} of {} classes have one node, so they cannot be both learned and tested",
                sizes.len()
            )
            .into(),
        );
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
