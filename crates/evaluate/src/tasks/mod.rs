//! Node classification and regression, over repeated stratified splits.
//!
//! The splits depend on the labels and the seed alone, so two tables scored with the same
//! settings can be compared node by node with [`Repeated::minus`].

pub(crate) mod run;

use nodelens_graph_core::{Classes, LabelValues, Labels, Message, Monitor, NodeTable, message};
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{
    check_at_least, check_columns, check_labels, check_range, check_shares, choose,
};
use crate::intervals::{Jackknife, Repeated, SHARE};
use crate::metrics::{ClassMetrics, NumberMetrics, OrderMetrics};
use crate::splits::{Split, Splits, Splitter};
use crate::{Error, Scope};
use run::Run;

const MOST_CLASSES: usize = 1000;
/// The squares of larger labels overflow.
const LARGEST_LABEL: f64 = 1e100;
/// Classes are skewed if the largest has this many times the nodes of the smallest.
const SKEW: usize = 5;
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
#[allow(clippy::large_enum_variant, reason = "there is one per table")]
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
        /// The average precision of the rarer of two classes, or its mean over more.
        average_precision: Repeated,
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

    /// Fails if no table of so many `nodes` could be scored on `labels`.
    pub fn check_labels(&self, labels: &Labels, nodes: usize, scope: Scope) -> Result<(), Error> {
        Self { repeats: 1, ..*self }.splits(labels, nodes, scope, &mut Vec::new()).map(drop)
    }

    fn splits(
        &self,
        labels: &Labels,
        nodes: usize,
        scope: Scope,
        notices: &mut Vec<Message>,
    ) -> Result<Splits, Error> {
        self.validate()?;
        check_labels(labels, nodes)?;
        let strata = match &labels.values {
            LabelValues::Classes(classes) => class_strata(classes, notices)?,
            LabelValues::Numbers(numbers) => number_strata(numbers)?,
        };
        let Self { train, validation, max_nodes, repeats, seed, .. } = *self;
        let splitter = Splitter { train, validation, max_nodes, repeats, seed };
        let splits = splitter.splits(nodes, &labels.nodes, &strata, scope)?;
        let Split { train, test, .. } = &splits.each[0];
        let unsuitable = |needs| Err(Error::Unsuitable { task: "prediction", needs });
        if train.len() < 2 || test.is_empty() {
            return unsuitable(format!(
                "2 labelled nodes to train on and 1 to test, got {} and {}",
                train.len(),
                test.len()
            ));
        }
        if let Scope::Given(given) = scope {
            for (name, part) in [("training", &given.train), ("test", &given.test)] {
                if !varies_on(labels, part) {
                    return unsuitable(format!(
                        "labels that differ among the {name} nodes of the split"
                    ));
                }
            }
        }
        if labels.nodes.len() > max_nodes {
            let labelled = labels.nodes.len();
            notices.push(message!(
                "to save time, each split draws {max_nodes} of the {labelled} \
             labelled nodes. A model that is trained on all of them may score a little higher"
            ));
        }
        Ok(splits)
    }

    /// Predicts `labels` from the rows of `table`: classes or numbers, as the labels are.
    pub fn score(
        &self,
        table: &NodeTable,
        labels: &Labels,
        scope: Scope,
        monitor: &Monitor,
    ) -> Result<TaskScores, Error> {
        check_columns(table)?;
        let mut notices = Vec::new();
        let Splits { each: splits, test_sets } =
            self.splits(labels, table.ids().len(), scope, &mut notices)?;
        let stage = monitor.stage("predicting labels", splits.len());
        let runs = splits.par_iter().enumerate().map(|(repeat, split)| {
            stage.advance(1)?;
            let seed = random::derive(self.seed, &[repeat as u64]);
            Run::new(Self { seed, ..*self }, table, labels, split, monitor)
        });
        let summed =
            |figures: Vec<Jackknife>, bounds| Repeated::of_splits(&figures, test_sets, bounds);
        let metrics = match &labels.values {
            LabelValues::Classes(classes) => {
                let ordered = classes_to_order(classes);
                let measured = runs.map(|run| {
                    let run = run?;
                    let chances = run.class_chances(classes)?;
                    Ok((
                        run.choose_classes(classes, &chances),
                        run.order_nodes(classes, &chances, &ordered),
                    ))
                });
                let (chosen, orders): (Vec<ClassMetrics>, Vec<OrderMetrics>) =
                    measured.collect::<Result<_, Error>>()?;
                TaskMetrics::Classification {
                    accuracy: summed(chosen.iter().map(|it| it.accuracy).collect(), SHARE),
                    micro_f1: summed(chosen.iter().map(|it| it.micro_f1).collect(), SHARE),
                    macro_f1: summed(chosen.iter().map(|it| it.macro_f1).collect(), SHARE),
                    auc: summed(orders.iter().map(|it| it.auc).collect(), SHARE),
                    average_precision: summed(
                        orders.iter().map(|it| it.average_precision).collect(),
                        SHARE,
                    ),
                }
            }
            LabelValues::Numbers(numbers) => {
                let measure = match scope {
                    Scope::Reserved(_) => NumberMetrics::of_stratified,
                    _ => NumberMetrics::of,
                };
                let fits = runs.map(|run| Ok(measure(&run?.regress(numbers)?)));
                let fits: Vec<NumberMetrics> = fits.collect::<Result<_, Error>>()?;
                TaskMetrics::Regression {
                    r2: summed(fits.iter().map(|it| it.r2).collect(), f64::MIN..=1.0),
                    rmse: summed(fits.iter().map(|it| it.rmse).collect(), 0.0..=f64::MAX),
                    mae: summed(fits.iter().map(|it| it.mae).collect(), 0.0..=f64::MAX),
                }
            }
        };
        let Split { train, validation, test } = &splits[0];
        let [train_nodes, validation_nodes, test_nodes] = [train, validation, test].map(Vec::len);
        Ok(TaskScores { metrics, train_nodes, validation_nodes, test_nodes, notices })
    }
}

/// Whether a constant guess would score well on `classes`, so that accuracy cannot rank them: one
/// class holds most nodes or, with one class to a node, five times as many as another.
pub fn is_skewed(classes: &Classes) -> bool {
    let sizes = class_sizes(classes);
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let is_dwarfed = |&size: &usize| size > 0 && SKEW * size <= largest;
    2 * largest > classes.of_node.len() || !classes.is_multi_label() && sizes.iter().any(is_dwarfed)
}

fn class_sizes(classes: &Classes) -> Vec<usize> {
    let mut sizes = vec![0; classes.names.len()];
    classes.of_node.iter().flatten().for_each(|&class| sizes[class as usize] += 1);
    sizes
}

/// The classes whose AUC and average precision count: the rarer of two, or else all.
fn classes_to_order(classes: &Classes) -> Vec<u32> {
    match class_sizes(classes)[..] {
        [first, second] if !classes.is_multi_label() => vec![u32::from(second <= first)],
        _ => (0..classes.names.len() as u32).collect(),
    }
}

/// Whether two of `nodes` have different labels.
fn varies_on(labels: &Labels, nodes: &[u32]) -> bool {
    let mut positions = nodes.iter().filter_map(|node| labels.nodes.binary_search(node).ok());
    let Some(first) = positions.next() else { return false };
    positions.any(|at| match &labels.values {
        LabelValues::Classes(classes) => classes.of_node[at] != classes.of_node[first],
        LabelValues::Numbers(numbers) => numbers[at] != numbers[first],
    })
}

/// A node's stratum is its rarest class.
fn class_strata(classes: &Classes, notices: &mut Vec<Message>) -> Result<Vec<u32>, Error> {
    let sizes = class_sizes(classes);
    let unsuitable = |needs| Err(Error::Unsuitable { task: "classification", needs });
    if sizes.len() > MOST_CLASSES {
        let found = sizes.len();
        return unsuitable(format!(
            "from 2 to {MOST_CLASSES} classes, got {found}; numbers call for regression"
        ));
    }
    if classes.of_node.iter().all(|own| *own == classes.of_node[0]) {
        return unsuitable("at least 2 classes, but all labelled nodes have the same".to_owned());
    }
    if sizes.iter().all(|&size| size < 2) {
        return unsuitable("a class with 2 nodes, but each labelled node has its own".to_owned());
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
