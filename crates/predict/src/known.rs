//! The labelled nodes, their folds, and the *views* of the graph that hide one fold each.
//!
//! Whatever is computed from labels is computed once per view. View `f` hides the labels of fold
//! `f`, and the last view shows all training labels. A training node only ever reads the view that
//! hides it, so its label cannot come back to it along any path. Other nodes read the last view.

use ndarray::{Array2, ArrayView2, Zip, s};
use nodelens_graph_core::{Graph, LabelValues, Labels, NodeSplit};
use nodelens_numerics::random;
use serde::{Deserialize, Serialize};

use crate::target::Target;
use crate::{Answers, Error};

pub(crate) const FOLDS: usize = 5;
pub(crate) const VIEWS: usize = FOLDS + 1;
/// The training nodes of this fold choose penalties, and the numbers of trees and rounds.
pub(crate) const TUNING_FOLD: usize = 0;

/// A training or validation node, as it is saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Example {
    pub id: String,
    /// Its label, as text.
    pub label: String,
    fold: u8,
    is_train: bool,
    outputs: Vec<(u32, f32)>,
}

/// The positions in `labels` of the nodes of each part of a split.
pub(crate) struct Parts {
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
}

impl Parts {
    /// Without a split, every labelled node trains.
    pub fn of(labels: &Labels, split: Option<&NodeSplit>) -> Self {
        let find = |nodes: &[u32]| {
            nodes.iter().filter_map(|node| labels.nodes.binary_search(node).ok()).collect()
        };
        match split {
            Some(NodeSplit { train, validation, test }) => {
                Self { train: find(train), validation: find(validation), test: find(test) }
            }
            None => Self { train: find(&labels.nodes), validation: vec![], test: vec![] },
        }
    }

    /// Deals the training and validation nodes into folds that have like labels.
    pub fn examples(
        &self,
        graph: &Graph,
        labels: &Labels,
        target: &Target,
        seed: u64,
    ) -> Vec<Example> {
        let mut examples = Vec::new();
        for (part, is_train) in [(&self.train, true), (&self.validation, false)] {
            let mut order = part.clone();
            order.sort_by_key(|&at| random::derive(seed, &[labels.nodes[at].into()]));
            match &labels.values {
                LabelValues::Classes(classes) => order.sort_by_key(|&at| &classes.of_node[at]),
                LabelValues::Numbers(values) => {
                    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]))
                }
            }
            for (deal, hand) in order.chunks(FOLDS).enumerate() {
                let folds = random::permutation(&mut random::stream(seed, &[deal as u64]), FOLDS);
                examples.extend(hand.iter().zip(folds).map(|(&at, fold)| Example {
                    id: graph.ids().get(labels.nodes[at]).to_owned(),
                    label: label_text(labels, at),
                    fold: fold as u8,
                    is_train,
                    outputs: target.outputs(labels, at),
                }));
            }
        }
        examples
    }
}

fn label_text(labels: &Labels, at: usize) -> String {
    match &labels.values {
        LabelValues::Numbers(numbers) => numbers[at].to_string(),
        LabelValues::Classes(classes) => Answers::spell(&classes.names, &classes.of_node[at]),
    }
}

/// The examples that a graph has.
pub(crate) struct Known<'a> {
    pub target: &'a Target,
    /// The training nodes, in increasing order.
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    /// The fold of each training and validation node, and [`FOLDS`] for other nodes.
    pub fold_of: Vec<usize>,
    /// The view that each node reads.
    pub view_of: Vec<usize>,
    /// A row for each node, which is 0 unless it is for training or validation.
    pub outputs: Array2<f32>,
}

impl<'a> Known<'a> {
    pub fn of(graph: &Graph, target: &'a Target, examples: &[Example]) -> Result<Self, Error> {
        let nodes = graph.node_count();
        let (mut train, mut validation) = (Vec::new(), Vec::new());
        let (mut fold_of, mut view_of) = (vec![FOLDS; nodes], vec![FOLDS; nodes]);
        let mut outputs = Array2::zeros((nodes, target.width()));
        for example in examples {
            let Some(node) = graph.ids().index_of(&example.id) else { continue };
            let (node, fold) = (node as usize, usize::from(example.fold) % FOLDS);
            fold_of[node] = fold;
            if example.is_train {
                view_of[node] = fold;
                train.push(node);
            } else {
                validation.push(node);
            }
            for &(output, value) in &example.outputs {
                *outputs.get_mut((node, output as usize)).ok_or_else(Error::damaged)? = value;
            }
        }
        if train.is_empty() {
            let example = examples.first().map_or("", |example| &example.id);
            return Err(Error::Saved(format!(
                "the graph has none of the nodes that it was trained on, such as {example:?}"
            )));
        }
        train.sort_unstable();
        validation.sort_unstable();
        Ok(Self { target, train, validation, fold_of, view_of, outputs })
    }

    pub fn nodes(&self) -> usize {
        self.fold_of.len()
    }

    pub fn width(&self) -> usize {
        self.outputs.ncols()
    }

    pub fn is_labelled(&self, node: usize) -> bool {
        self.fold_of[node] < FOLDS
    }

    /// Whether `view` shows the label of `node`.
    pub fn is_shown(&self, node: usize, view: usize) -> bool {
        self.view_of[node] < FOLDS && self.view_of[node] != view
    }

    /// For each view, 1 at the nodes whose labels it shows.
    pub fn shown(&self) -> Array2<f32> {
        let is_shown = |(node, view)| f32::from(self.is_shown(node, view));
        Array2::from_shape_fn((self.nodes(), VIEWS), is_shown)
    }

    /// Writes each view's labels, less the prior, over the rows of the nodes that it shows.
    pub fn with_labels(&self, mut views: Array2<f32>) -> Array2<f32> {
        let prior = ndarray::aview1(&self.target.prior);
        for &node in &self.train {
            let (excess, mut row) = (&self.outputs.row(node) - &prior, views.row_mut(node));
            for (view, mut part) in row.exact_chunks_mut(self.width()).into_iter().enumerate() {
                if self.is_shown(node, view) {
                    part.assign(&excess);
                }
            }
        }
        views
    }

    /// From the views side by side, each node's row in the view that it reads.
    pub fn own_rows(&self, views: ArrayView2<f32>) -> Array2<f32> {
        let mut own = Array2::zeros((self.nodes(), views.ncols() / VIEWS));
        Zip::indexed(own.rows_mut()).par_for_each(|node, mut row| {
            row.assign(&view(views, self.view_of[node]).row(node));
        });
        own
    }
}

/// One of the views that lie side by side.
pub(crate) fn view(views: ArrayView2<f32>, number: usize) -> ArrayView2<f32> {
    let width = views.ncols() / VIEWS;
    views.slice_move(s![.., number * width..(number + 1) * width])
}
