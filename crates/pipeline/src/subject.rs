//! Everything that the jobs of one graph read, in a form that can be sent to another process.

use std::borrow::Cow;

use nodelens_graph_core::LinkSplit;
use nodelens_graph_core::{Classes, Graph, LabelValues, Labels, NodeIds, NodeTable};
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error};

/// The shared input of a graph's jobs. Send it once to each [`Worker`](crate::Worker).
///
/// Methods embed the whole graph, but only the *scored* nodes are evaluated: those that every
/// given table has. Features, labels, pairs and communities are numbered by the scored nodes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Subject {
    pub(crate) graph: Graph,
    /// The scored nodes, as nodes of the graph.
    pub(crate) scored: Vec<u32>,
    pub(crate) features: Option<NodeTable>,
    pub(crate) given: Vec<(String, NodeTable)>,
    pub(crate) labels: Option<Labels>,
    pub(crate) pairs: Option<Vec<[u32; 2]>>,
    pub(crate) communities: Option<Vec<u32>>,
    pub(crate) times: Option<Vec<f64>>,
    pub(crate) split: Option<LinkSplit>,
    /// The scored nodes that tuning may not look at.
    pub(crate) reserved: Vec<u32>,
}

impl Subject {
    /// Joins `dataset` with the features that were `computed` for it.
    pub(crate) fn new(dataset: &Dataset, computed: Option<NodeTable>) -> Result<Self, Error> {
        let graph = dataset.graph.clone();
        let tables =
            dataset.embeddings.iter().map(|(_, table)| table).chain(&dataset.feature_table);
        let partial: Vec<&NodeIds> =
            tables.map(NodeTable::ids).filter(|&ids| ids != graph.ids()).collect();
        let in_all =
            |&node: &u32| partial.iter().all(|ids| ids.index_of(graph.ids().get(node)).is_some());
        let scored: Vec<u32> = graph.nodes().filter(in_all).collect();
        if scored.is_empty() {
            return Err(Error::Plan("no node of the graph has a row in every table".into()));
        }

        let position = |node: u32| scored.binary_search(&node).ok().map(|at| at as u32);
        let pairs = dataset.pairs.as_ref().map(|pairs| {
            pairs.iter().filter_map(|&[u, v]| Some([position(u)?, position(v)?])).collect()
        });
        let communities = dataset
            .communities
            .as_ref()
            .map(|labels| partition(renumber(labels, position), scored.len()));
        let mut subject = Self {
            labels: dataset.labels.as_ref().map(|labels| renumber(labels, position)),
            communities: communities.transpose()?,
            graph,
            scored,
            features: None,
            given: dataset.embeddings.clone(),
            pairs,
            times: dataset.times.clone(),
            split: dataset.split.clone(),
            reserved: Vec::new(),
        };
        subject.features = subject.join(dataset.feature_table.iter().chain(&computed))?;
        Ok(subject)
    }

    /// The scored rows of `table`, which has them all.
    pub(crate) fn scored_rows<'a>(&self, table: &'a NodeTable) -> Cow<'a, NodeTable> {
        if self.is_whole() && table.ids() == self.graph.ids() {
            return Cow::Borrowed(table);
        }
        let row = |&node: &u32| table.ids().index_of(self.graph.ids().get(node));
        Cow::Owned(table.select_rows(&Vec::from_iter(self.scored.iter().filter_map(row))))
    }

    /// The scored rows of `tables`, side by side.
    pub(crate) fn join<'a>(
        &self,
        tables: impl IntoIterator<Item = &'a NodeTable>,
    ) -> Result<Option<NodeTable>, Error> {
        let mut tables = tables.into_iter().map(|table| self.scored_rows(table));
        let Some(first) = tables.next() else { return Ok(None) };
        Ok(Some(tables.try_fold(first.into_owned(), |joined, table| joined.join(&table))?))
    }

    /// Whether every node is scored.
    pub(crate) fn is_whole(&self) -> bool {
        self.scored.len() == self.graph.node_count()
    }

    pub(crate) fn features(&self) -> Result<&NodeTable, Error> {
        self.features
            .as_ref()
            .ok_or_else(|| Error::Plan("there are no features to score against".into()))
    }

    /// The labels, if they give each of their nodes one class.
    pub(crate) fn single_classes(&self) -> Option<(&Labels, &Classes)> {
        let labels = self.labels.as_ref()?;
        Some((labels, labels.single_classes()?))
    }
}

/// The labels of the nodes that have a new `position`.
fn renumber(labels: &Labels, position: impl Fn(u32) -> Option<u32>) -> Labels {
    let (kept, nodes): (Vec<usize>, Vec<u32>) = labels
        .nodes
        .iter()
        .enumerate()
        .filter_map(|(at, &node)| Some((at, position(node)?)))
        .unzip();
    let values = match &labels.values {
        LabelValues::Numbers(numbers) => {
            LabelValues::Numbers(kept.iter().map(|&at| numbers[at]).collect())
        }
        LabelValues::Classes(Classes { names, of_node }) => LabelValues::Classes(Classes {
            names: names.clone(),
            of_node: kept.iter().map(|&at| of_node[at].clone()).collect(),
        }),
    };
    Labels { name: labels.name.clone(), nodes, values }
}

fn partition(labels: Labels, nodes: usize) -> Result<Vec<u32>, Error> {
    match labels.single_classes() {
        Some(classes) if classes.of_node.len() == nodes => Ok(classes.of_node.concat()),
        _ => Err(Error::Plan(format!(
            "communities must give exactly one to each of the {nodes} nodes; leave them out to \
             have them detected"
        ))),
    }
}
