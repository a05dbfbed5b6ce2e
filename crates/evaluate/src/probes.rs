//! Probes: how much of each feature a model reads off an embedding, on nodes it has not seen.
//!
//! Features are replaced by their ranks, so that a few hubs do not decide the result. Unlike ψ, a
//! probe does not mind how the embedding is rotated, and gains nothing from idle dimensions. The
//! role score credits each feature with the lower R² of two probes, one linear and one of trees.

use ndarray::{Array2, Axis};
use nodelens_graph_core::{Message, Monitor, NodeIds, NodeTable, message};
use nodelens_models::{Examples, ForestParams, RidgeParams, Scaler};
use nodelens_numerics::{random, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{check_at_least, check_columns, check_range, check_rows, check_shares};
use crate::intervals::{Jackknife, Repeated, SHARE, TestSets};
use crate::metrics::{Case, NumberMetrics};
use crate::scale::{ranked, rows_of, standardized};
use crate::splits::{Split, Splits, Splitter};
use crate::{Error, Scope};

/// Features whose ranks correlate this much count as one.
const DUPLICATE: f64 = 0.99;
/// The most training rows in a leaf of the tree probe.
const LEAF: usize = 5;
/// The default repeats use about this many nodes in all, so small graphs get more of them.
const NODES_IN_ALL: usize = 8000;

/// Settings for probes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeParams {
    /// The random splits. The default is 5, and up to 20 on a small graph.
    pub repeats: Option<usize>,
    /// The share of nodes to train on.
    pub train: f64,
    /// The most nodes in a split. On a larger graph, each split draws its own.
    pub max_nodes: usize,
    /// The trees in the ensemble.
    pub trees: usize,
    /// Seeds the splits and the trees.
    pub seed: u64,
}

impl Default for ProbeParams {
    fn default() -> Self {
        Self { repeats: None, train: 0.7, max_nodes: 4000, trees: 32, seed: 0 }
    }
}

/// Ranked features and splits of the nodes, the same for every embedding that they score.
#[derive(Debug, Clone)]
pub struct Probes {
    ids: NodeIds,
    names: Vec<String>,
    /// Each feature's share of the role score.
    weights: Vec<f64>,
    folds: Vec<Fold>,
    test_sets: TestSets,
    forest: ForestParams,
    /// The features that are left out, or counted as one.
    pub notices: Vec<Message>,
}

#[derive(Debug, Clone)]
struct Fold {
    split: Split,
    /// The ranked features of the training nodes, then of the test nodes.
    outputs: Array2<f32>,
}

/// The held-out R² of one feature's ranks, as the mean over splits. Below 0 it counts as 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeatureProbe {
    /// The feature.
    pub feature: String,
    /// By ridge regression.
    pub linear: f64,
    /// By the tree ensemble.
    pub trees: f64,
    /// The feature's share of the role score.
    pub weight: f64,
}

/// What the probes found in one embedding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProbeScores {
    /// The role score in each split, from 0 to 1, where higher is better.
    pub role_score: Repeated,
    /// One entry per feature that varies among both training and test nodes.
    pub features: Vec<FeatureProbe>,
}

impl ProbeParams {
    /// Rejects settings that no table could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("repeats", self.repeats.unwrap_or(1), 1, 1000)?;
        check_shares("train", self.train, 0.0)?;
        check_at_least("max_nodes", self.max_nodes, 10)?;
        check_range("trees", self.trees, 1, 10_000)
    }

    /// Ranks the columns of `features`, and splits the nodes of `scope`.
    pub fn prepare(&self, features: &NodeTable, scope: Scope) -> Result<Probes, Error> {
        self.validate()?;
        check_columns(features)?;
        let ids = features.ids().clone();
        let repeats = self.repeats.unwrap_or((NODES_IN_ALL / ids.len().max(1)).clamp(5, 20));
        let Self { train, max_nodes, trees, seed, .. } = *self;
        let splitter = Splitter { train, validation: 0.0, max_nodes, repeats, seed };
        let nodes: Vec<u32> = (0..ids.len() as u32).collect();
        let Splits { each: splits, test_sets } =
            splitter.splits(ids.len(), &nodes, &vec![0; ids.len()], scope)?;

        let ranks_in = |split: &Split| {
            ranked(rows_of(features.values(), &[&split.train[..], &split.test].concat()).view())
        };
        // A star's only hub is either learned from or tested, but never both.
        let can_be_tested = |at: usize| {
            let column = features.values().index_axis_move(Axis(1), at);
            let varies = |nodes: &[u32]| {
                nodes.iter().any(|&v| column[v as usize] != column[nodes[0] as usize])
            };
            2 * splits.iter().filter(|it| varies(&it.train) && varies(&it.test)).count()
                >= splits.len()
        };
        let (groups, mut notices) =
            group_features(&ranks_in(&splits[0]), features.columns(), can_be_tested);
        let mut kept: Vec<(usize, f64)> = Vec::new();
        for group in &groups {
            kept.extend(group.iter().map(|&at| (at, 1.0 / (group.len() * groups.len()) as f64)));
        }
        kept.sort_by_key(|&(at, _)| at);
        let (columns, weights): (Vec<usize>, Vec<f64>) = kept.into_iter().unzip();

        let enough = splits[0].train.len() >= 2 && splits[0].test.len() >= 2;
        if !enough || columns.is_empty() {
            let reason =
                if enough { "no feature varies enough" } else { "there are too few nodes" };
            notices.push(message!("every role score is 0, as {reason}"));
        }
        let fold = |split: Split| {
            let ranks = standardized(ranks_in(&split).select(Axis(1), &columns).view());
            // The trees then attend to each feature as much as the score does.
            let outputs = ranks * ndarray::aview1(&weights).sqrt();
            Fold { outputs: outputs.mapv(|output| output as f32), split }
        };
        let folds = splits.into_par_iter().map(fold).collect();
        let names = columns.iter().map(|&at| features.columns()[at].clone()).collect();
        Ok(Probes {
            ids,
            names,
            weights,
            folds,
            test_sets,
            forest: ForestParams { trees, leaf_size: LEAF, seed },
            notices,
        })
    }
}

/// Groups the columns that vary with their near-duplicates, and says what it did.
fn group_features(
    ranks: &Array2<f64>,
    names: &[String],
    can_be_tested: impl Fn(usize) -> bool,
) -> (Vec<Vec<usize>>, Vec<Message>) {
    let columns: Vec<Vec<f64>> = ranks.columns().into_iter().map(|ranks| ranks.to_vec()).collect();
    let likeness = |a: usize, b: usize| stats::pearson(&columns[a], &columns[b]).map(f64::abs);
    let (mut groups, mut constant) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (at, name) in names.iter().enumerate() {
        if likeness(at, at).is_none() || !can_be_tested(at) {
            constant.push(name.as_str());
        } else if let Some(group) =
            groups.iter_mut().find(|g| likeness(g[0], at) >= Some(DUPLICATE))
        {
            group.push(at);
        } else {
            groups.push(vec![at]);
        }
    }
    let mut notices = Vec::new();
    if !constant.is_empty() {
        notices.push(
            format!(
                "the role score leaves out the features that are the same on nearly all nodes: \
                 {}",
                constant.join(", ")
            )
            .into(),
        );
    }
    let listed =
        |group: &Vec<usize>| Vec::from_iter(group.iter().map(|&at| &names[at][..])).join(" and ");
    let merged: Vec<String> = groups.iter().filter(|group| group.len() > 1).map(listed).collect();
    if !merged.is_empty() {
        let merged = merged.join("; ");
        notices.push(message!(
            "some features are nearly the same on this graph, so the role score counts them as \
             one: {merged}"
        ));
    }
    (groups, notices)
}

impl Probes {
    /// Probes `embedding`, whose rows must be those of the features.
    pub fn score(&self, embedding: &NodeTable, monitor: &Monitor) -> Result<ProbeScores, Error> {
        check_rows(&self.ids, embedding)?;
        let stage = monitor.stage("probes", self.folds.len());
        let folds = self.folds.par_iter().enumerate().map(|(repeat, fold)| {
            let forest = ForestParams {
                seed: random::derive(self.forest.seed, &[repeat as u64]),
                ..self.forest
            };
            let fits = fold.probe(embedding, forest, monitor)?;
            stage.advance(1)?;
            Ok(fits)
        });
        let folds: Vec<Vec<[Jackknife; 2]>> = folds.collect::<Result<_, Error>>()?;
        let role_score = |fits: &Vec<[Jackknife; 2]>| {
            let terms = fits.iter().zip(&self.weights);
            terms.map(|(&[linear, trees], &weight)| linear.zip(trees, f64::min) * weight).sum()
        };
        let feature = |(at, name): (usize, &String)| {
            let mean = |probe: usize| {
                stats::mean(&Vec::from_iter(folds.iter().map(|f| f[at][probe].value)))
            };
            FeatureProbe {
                feature: name.clone(),
                linear: mean(0),
                trees: mean(1),
                weight: self.weights[at],
            }
        };
        Ok(ProbeScores {
            role_score: Repeated::of_splits(
                &Vec::from_iter(folds.iter().map(role_score)),
                self.test_sets,
                SHARE,
            ),
            features: self.names.iter().enumerate().map(feature).collect(),
        })
    }
}

impl Fold {
    /// Each feature's R² by the linear probe and by the trees.
    fn probe(
        &self,
        embedding: &NodeTable,
        forest: ForestParams,
        monitor: &Monitor,
    ) -> Result<Vec<[Jackknife; 2]>, Error> {
        let Split { train, test, .. } = &self.split;
        if self.outputs.is_empty() || train.len() < 2 || test.len() < 2 {
            return Ok(vec![[Jackknife::constant(0.0); 2]; self.outputs.ncols()]);
        }
        let (outputs, truth) = self.outputs.view().split_at(Axis(0), train.len());
        let [train, test] = [train, test].map(|nodes| rows_of(embedding.values(), nodes));
        let scaler = Scaler::standardizing(train.view());
        let [inputs, queries] = [train, test].map(|rows| scaler.transform(rows.view()));
        let examples = Examples::new(inputs.view(), outputs.reborrow())?;
        let predictions = [
            RidgeParams::default().fit(examples)?.predict(queries.view())?,
            forest.fit_predict(examples, queries.view(), monitor)?,
        ];
        let r2 = |predicted: &Array2<f64>, at: usize| {
            let case = |(row, &node): (usize, &u32)| Case {
                node,
                truth: f64::from(truth[[row, at]]),
                predicted: predicted[[row, at]],
            };
            let cases: Vec<_> = self.split.test.iter().enumerate().map(case).collect();
            NumberMetrics::of(&cases).r2.map(|r2| r2.max(0.0))
        };
        let fit = |at: usize| predictions.each_ref().map(|predicted| r2(predicted, at));
        Ok((0..truth.ncols()).map(fit).collect())
    }
}
