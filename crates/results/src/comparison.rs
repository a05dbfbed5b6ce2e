//! What a run found on one graph.

use std::collections::BTreeMap;

use nodelens_graph_core::{Argument, Message, NodeTable, Origin};
use nodelens_motifs::MotifProfile;
use nodelens_node_features::GraphStatistics;
use nodelens_numerics::stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::groups::Groups;
use crate::{Entry, EntryId, Metric, NextStep, NodeMap};

/// Embeddings of one graph, ranked and explained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The graph.
    pub graph: GraphFacts,
    /// The name of the labels, if there are any.
    pub labels: Option<String>,
    /// The seeds that every method ran with.
    pub seeds: Vec<u64>,
    /// What the ranking goes by.
    pub ranked_by: Metric,
    /// The blend, where there is no task and no metric was asked for. It is then the winner, and
    /// the verdicts name the best single methods.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recommended: Option<EntryId>,
    /// The best embeddings by `ranked_by`, and then for roles, proximity and links, where measured.
    pub verdicts: Vec<Verdict>,
    /// For a task, the embedding with the fewest columns that ties with the best and beats random
    /// numbers, if it has fewer than the winner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smallest: Option<EntryId>,
    /// Embeddings and baselines, best first.
    pub ranking: Vec<Entry>,
    /// Rules that score links without an embedding, unless the ranking is by links and holds them.
    pub link_baselines: Vec<Entry>,
    /// Each Mo- variant against its base method.
    pub refinements: Vec<Contrast>,
    /// The features that no probe reads off any embedding.
    pub unlearned_features: Vec<String>,
    /// The graph's communities, roles and unusual nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub groups: Option<Groups>,
    /// The nodes, laid out under the leading embeddings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<NodeMap>,
    /// The commands that do each job on this graph, once a front end has worded them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub next_steps: Vec<NextStep>,
    /// Some nodes of the map, whose places are in each [`Entry::projection`].
    pub sample: Option<Sample>,
    /// The search for better settings, if there was one.
    pub tuning: Option<Tuning>,
    /// Methods that did not run, because the graph is large.
    pub left_out: Vec<Omission>,
    /// Methods that ran and failed.
    pub failures: Vec<Omission>,
    /// What a user should know about the input and the evaluations.
    pub notices: Vec<Message>,
    /// The features that were scored against. They are not part of the JSON.
    #[serde(skip)]
    pub features: Option<NodeTable>,
    /// Each node's k-means cluster from 1, with a column for each entry. It is not part of the JSON.
    #[serde(skip)]
    pub clusters: Option<NodeTable>,
}

impl Comparison {
    /// A comparison that holds no entries yet.
    pub fn new(graph: GraphFacts, ranked_by: Metric) -> Self {
        Self {
            graph,
            labels: None,
            seeds: Vec::new(),
            ranked_by,
            recommended: None,
            verdicts: Vec::new(),
            smallest: None,
            ranking: Vec::new(),
            link_baselines: Vec::new(),
            refinements: Vec::new(),
            unlearned_features: Vec::new(),
            groups: None,
            map: None,
            next_steps: Vec::new(),
            sample: None,
            tuning: None,
            left_out: Vec::new(),
            failures: Vec::new(),
            notices: Vec::new(),
            features: None,
            clusters: None,
        }
    }

    /// The ranked entries, and then the rules for links that the ranking does not hold.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.ranking.iter().chain(&self.link_baselines)
    }

    /// The entry called `name`.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries().find(|entry| entry.name == name)
    }
}

/// What is known about the graph itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphFacts {
    /// Its name.
    pub name: String,
    /// A line or two on what was read.
    pub summary: Message,
    /// The number of its nodes.
    pub nodes: usize,
    /// The number of its edges, or of its arcs if it is directed.
    pub edges: usize,
    /// A hash of its ids, edges and weights, to tell whether a repeat read the same graph.
    pub fingerprint: String,
    /// Its components, degrees and clustering.
    pub statistics: Option<GraphStatistics>,
    /// Its motifs, against random graphs.
    pub motifs: Option<MotifProfile>,
    /// The file that it came from. That is not part of the JSON.
    #[serde(skip)]
    pub origin: Option<Origin>,
    /// The arguments that read its labels, if they came from a file. They are not part of the JSON.
    #[serde(skip)]
    pub label_arguments: Vec<Argument>,
}

/// The answer to one question, such as "which is best for roles?".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// What decides it.
    pub metric: Metric,
    /// The best embedding, and those that tie with it. Baselines are left out.
    pub best: Vec<EntryId>,
    /// The baselines that the best embedding is not clearly ahead of.
    pub unbeaten_baselines: Vec<EntryId>,
    /// The best embedding's figure. Its interval allows for its being the best of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
    /// An AUC by which the best embedding is not clearly better than chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_chance: Option<Metric>,
}

/// What motif refinement did to a method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The entry of the Mo- variant.
    pub refined: EntryId,
    /// The entry of its base method.
    pub base: EntryId,
    /// The variant's figures minus the base method's, by the [`Rule`](crate::Rule).
    pub differences: BTreeMap<Metric, Estimate>,
}

/// An excerpt of the map in plain numbers: up to 500 nodes, in at most eight groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// What the groups are: the name of the map's first column.
    pub coloured_by: String,
    /// The name of each group.
    pub groups: Vec<String>,
    /// The id of each node.
    pub ids: Vec<String>,
    /// The group of each node.
    pub group_of_node: Vec<usize>,
}

/// A search by successive halving.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The entry that the search picked.
    pub winner: EntryId,
    /// The nodes that the ranking's scores are tested on, which the search never saw. For a task,
    /// only labelled nodes count.
    pub reserved_nodes: usize,
    /// The candidates of each round, best first.
    pub rounds: Vec<Vec<Trial>>,
}

/// One candidate in one round of tuning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Its name.
    pub name: EntryId,
    /// Its mean score on the search's own nodes, which flatters the winner.
    pub score: f64,
}

/// Something that is missing from a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    /// Its name.
    pub name: EntryId,
    /// Why, in plain words.
    pub reason: Message,
}
