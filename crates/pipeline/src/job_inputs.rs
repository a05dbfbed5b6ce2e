//! Everything that the jobs of one graph read, in a form that can be sent to another process.

use std::borrow::Cow;
use std::sync::Arc;

use nodelens_evaluate::Scope;
use nodelens_graph_core::{
    Attributes, Classes, Dataset, EdgeAttributes, Graph, LabelValues, Labels, LinkSplit, NodeIds,
    NodeSplit, NodeTable, Sides,
};
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// The shared input of a graph's jobs. Send it once to each [`Worker`](crate::Worker).
///
/// Methods embed the whole graph, but only the *scored* nodes are evaluated: those that every
/// given table has. Features, labels, pairs and communities are numbered by the scored nodes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobInputs {
    pub(crate) graph: Graph,
    pub(crate) sides: Option<Sides>,
    pub(crate) attributes: Option<Arc<Attributes>>,
    pub(crate) edge_attributes: Option<Arc<EdgeAttributes>>,
    pub(crate) times: Option<Vec<f64>>,
    pub(crate) link_split: Option<LinkSplit>,
    pub(crate) given: Vec<(String, NodeTable)>,
    pub(crate) scored: ScoredNodes,
    pub(crate) features: Option<NodeTable>,
    pub(crate) labels: Option<Labels>,
    pub(crate) node_split: Option<NodeSplit>,
    pub(crate) pairs: Option<Vec<[u32; 2]>>,
    pub(crate) communities: Option<Vec<u32>>,
    /// The scored nodes that the map shows.
    pub(crate) mapped: Vec<u32>,
    /// The scored nodes that tuning may not look at, and those that it may.
    reserved: Vec<u32>,
    searched: Vec<u32>,
    /// The user's split as tuning sees it: the validation nodes are tested on.
    searched_split: Option<NodeSplit>,
}

/// What a score is for, which decides the nodes that it is tested on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// For tuning to choose by.
    Search,
    /// For the ranking.
    Report,
}

impl JobInputs {
    /// Numbers what `dataset` holds by its scored nodes.
    pub(crate) fn new(dataset: &Dataset) -> Result<Self, Error> {
        let scored = ScoredNodes::of(dataset)?;
        let position = |node: u32| scored.nodes.binary_search(&node).ok().map(|at| at as u32);
        let positions = |nodes: &[u32]| nodes.iter().copied().filter_map(position).collect();
        let pairs = dataset.pairs.as_ref().map(|pairs| {
            pairs.iter().filter_map(|&[u, v]| Some([position(u)?, position(v)?])).collect()
        });
        let communities = dataset.communities.as_ref();
        let communities =
            communities.map(|it| partition(renumber(it, position), scored.nodes.len()));
        Ok(Self {
            graph: dataset.graph.clone(),
            sides: dataset.sides.clone(),
            attributes: dataset.attributes.clone(),
            edge_attributes: dataset.edge_attributes.clone(),
            times: dataset.times.clone(),
            link_split: dataset.link_split.clone(),
            given: dataset.embeddings.clone(),
            features: dataset
                .feature_table
                .as_ref()
                .map(|table| scored.rows_of(table).into_owned()),
            labels: dataset.labels.as_ref().map(|labels| renumber(labels, position)),
            node_split: dataset.node_split.as_ref().map(|split| NodeSplit {
                train: positions(&split.train),
                validation: positions(&split.validation),
                test: positions(&split.test),
            }),
            pairs,
            communities: communities.transpose()?,
            scored,
            mapped: Vec::new(),
            reserved: Vec::new(),
            searched: Vec::new(),
            searched_split: None,
        })
    }

    /// Puts the `computed` features after those that came with the graph.
    pub(crate) fn add_features(&mut self, computed: &NodeTable) -> Result<(), Error> {
        let computed = self.scored.rows_of(computed);
        self.features =
            self.scored.join(&Vec::from_iter(self.features.iter().chain([&*computed])))?;
        Ok(())
    }

    /// Keeps these scored `nodes`, which are in increasing order, from tuning.
    pub(crate) fn reserve(&mut self, nodes: Vec<u32>) {
        let all = 0..self.scored.nodes.len() as u32;
        self.searched = all.filter(|node| nodes.binary_search(node).is_err()).collect();
        self.reserved = nodes;
        let split = self.node_split.clone().filter(|split| !split.validation.is_empty());
        self.searched_split = split.map(|NodeSplit { train, validation, .. }| NodeSplit {
            train,
            validation: Vec::new(),
            test: validation,
        });
    }

    pub(crate) fn reserved(&self) -> &[u32] {
        &self.reserved
    }

    /// The nodes that a score for `phase` may use.
    pub(crate) fn scope(&self, phase: Phase) -> Scope<'_> {
        match phase {
            _ if self.reserved.is_empty() => Scope::All,
            Phase::Search => Scope::Within(&self.searched),
            Phase::Report => Scope::Reserved(&self.reserved),
        }
    }

    /// The same for the labels, whose own split comes first.
    pub(crate) fn task_scope(&self, phase: Phase) -> Scope<'_> {
        match (&self.node_split, phase) {
            (None, _) => self.scope(phase),
            (Some(split), Phase::Report) => Scope::Given(split),
            (Some(split), Phase::Search) => {
                self.searched_split.as_ref().map_or(Scope::Within(&split.train), Scope::Given)
            }
        }
    }

    pub(crate) fn for_communities(&self) -> CommunityInputs<'_> {
        CommunityInputs {
            whole: &self.graph,
            scored: &self.scored.nodes,
            given: self.communities.as_deref(),
        }
    }

    pub(crate) fn features(&self) -> Result<&NodeTable, Error> {
        self.features.as_ref().ok_or_else(|| Error::plan("there are no features to score against"))
    }

    /// The labels, if they give each of their nodes one class.
    pub(crate) fn single_classes(&self) -> Option<(&Labels, &Classes)> {
        let labels = self.labels.as_ref()?;
        Some((labels, labels.single_classes()?))
    }
}

/// What an evaluation by communities reads.
#[derive(Serialize)]
pub(crate) struct CommunityInputs<'a> {
    whole: &'a Graph,
    scored: &'a [u32],
    /// The community of each scored node, unless they are to be detected.
    pub given: Option<&'a [u32]>,
}

impl CommunityInputs<'_> {
    /// The graph of the scored nodes.
    pub fn graph(&self) -> Graph {
        let is_whole = self.scored.len() == self.whole.node_count();
        if is_whole { self.whole.clone() } else { self.whole.induced(self.scored) }
    }
}

/// The nodes that every given table has.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ScoredNodes {
    /// As nodes of the graph, in increasing order.
    pub nodes: Vec<u32>,
    pub ids: NodeIds,
}

impl ScoredNodes {
    fn of(dataset: &Dataset) -> Result<Self, Error> {
        let all = dataset.graph.ids();
        let tables =
            dataset.embeddings.iter().map(|(_, table)| table).chain(&dataset.feature_table);
        let partial: Vec<&NodeIds> = tables.map(NodeTable::ids).filter(|&ids| ids != all).collect();
        let in_all = |&node: &u32| partial.iter().all(|ids| ids.index_of(all.get(node)).is_some());
        let nodes: Vec<u32> = dataset.graph.nodes().filter(in_all).collect();
        if nodes.is_empty() {
            return Err(Error::plan("no node of the graph has a row in every table"));
        }
        let ids = if nodes.len() == all.len() { all.clone() } else { all.select(&nodes) };
        Ok(Self { nodes, ids })
    }

    /// Their rows of `table`, which has them all.
    pub fn rows_of<'a>(&self, table: &'a NodeTable) -> Cow<'a, NodeTable> {
        if *table.ids() == self.ids {
            return Cow::Borrowed(table);
        }
        let rows = self.ids.iter().filter_map(|id| table.ids().index_of(id));
        Cow::Owned(table.select_rows(&Vec::from_iter(rows)))
    }

    /// `tables` side by side: whole if they all have the same rows, and else for these nodes.
    pub fn join(&self, tables: &[&NodeTable]) -> Result<Option<NodeTable>, Error> {
        let Some((&first, rest)) = tables.split_first() else { return Ok(None) };
        let are_alike = rest.iter().all(|table| table.ids() == first.ids());
        let first = if are_alike { first.clone() } else { self.rows_of(first).into_owned() };
        Ok(Some(rest.iter().try_fold(first, |joined, table| joined.join(table))?))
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
        _ => Err(Error::plan(format!(
            "communities must give exactly one to each of the {nodes} nodes; leave them out to \
             have them detected"
        ))),
    }
}
