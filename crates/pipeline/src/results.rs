//! What a run found: the contents of `results.json`.

use std::collections::BTreeMap;
use std::path::Path;

use nodelens_evaluate::explain::Dimension;
use nodelens_evaluate::probes::FeatureProbe;
use nodelens_evaluate::psi::PsiScore;
use nodelens_evaluate::ranking::Repeated;
use nodelens_graph_core::NodeTable;
use nodelens_graph_core::Role;
use nodelens_motifs::MotifProfile;
use nodelens_node_features::GraphStatistics;
use nodelens_numerics::stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::plan::parse_versioned;
use crate::{Error, Metric, Plan};

/// The results of a plan, with what is needed to repeat it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The version of this format.
    pub format_version: u32,
    /// The version of nodelens that made them.
    pub nodelens: String,
    /// The plan, with every default spelled out.
    pub plan: Plan,
    /// One comparison per graph.
    pub comparisons: Vec<Comparison>,
}

impl Results {
    /// The version of the results format that this build writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// Puts the `comparisons` that `plan` gave under the current versions.
    pub fn new(plan: Plan, comparisons: Vec<Comparison>) -> Self {
        let nodelens = env!("CARGO_PKG_VERSION").into();
        Self { format_version: Self::FORMAT_VERSION, nodelens, plan, comparisons }
    }

    /// Reads a `results.json`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(Error::at(path))?;
        parse_versioned(&text, Self::FORMAT_VERSION).map_err(Error::at(path))
    }
}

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
    /// The best embeddings by `ranked_by`, and then for roles, proximity and links, where measured.
    pub verdicts: Vec<Verdict>,
    /// Embeddings and baselines, best first.
    pub ranking: Vec<Entry>,
    /// Rules that score links without an embedding, unless the ranking is by links and holds them.
    pub link_baselines: Vec<Entry>,
    /// Each Mo- variant against its base method.
    pub refinements: Vec<Contrast>,
    /// The features that no probe reads off any embedding.
    pub unlearned_features: Vec<String>,
    /// The nodes that projections show.
    pub sample: Option<Sample>,
    /// The search for better settings, if there was one.
    pub tuning: Option<Tuning>,
    /// Methods that did not run, because the graph is large.
    pub left_out: Vec<Omission>,
    /// Methods that ran and failed.
    pub failures: Vec<Omission>,
    /// What a user should know about the input and the evaluations.
    pub notices: Vec<String>,
    /// The features that were scored against. They are not part of the JSON.
    #[serde(skip)]
    pub features: Option<NodeTable>,
}

impl Comparison {
    /// The embedding to use: the one that tuning picked, or else the best that is no baseline.
    pub fn winner(&self) -> Option<&Entry> {
        match &self.tuning {
            Some(tuning) => self.entry(&tuning.winner),
            None => self.ranking.iter().find(|entry| entry.kind != Kind::Baseline),
        }
    }

    /// The entry called `name`.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.ranking.iter().chain(&self.link_baselines).find(|entry| entry.name == name)
    }
}

/// What is known about the graph itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphFacts {
    /// Its name.
    pub name: String,
    /// A line or two on what was read.
    pub summary: String,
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
}

/// What sort of thing an entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A method that puts nodes close if their surroundings look alike.
    Structural,
    /// A method that puts nodes close if they are near each other in the graph.
    Proximity,
    /// An embedding that was made elsewhere.
    Given,
    /// Several embeddings side by side.
    Joined,
    /// Something that an embedding has to beat to be worth its cost.
    Baseline,
}

/// One row of a ranking. Its `metrics` span all seeds; the details are of the first seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its name, which no other entry has.
    pub name: String,
    /// Its rank from 1. Tied entries share a rank, as in 1, 1, 3.
    pub rank: usize,
    /// What it is.
    pub kind: Kind,
    /// The number of its columns, or 0 for a rule that scores links.
    pub dimension: usize,
    /// The figure that the ranking goes by, with its 95% interval.
    pub score: Estimate,
    /// How far it is behind the best entry, from paired differences.
    pub behind: Estimate,
    /// The mean ψ over the features.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub psi: Option<f64>,
    /// The mean role score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role_score: Option<f64>,
    /// The mean accuracy, if there are class labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// Every figure, with its value in each repeat of each seed.
    pub metrics: BTreeMap<Metric, Repeated>,
    /// The time that embedding took.
    pub seconds: f64,
    /// The command that makes this embedding.
    pub command: Option<String>,
    /// ψ and its weights, for each feature.
    pub scores: Vec<PsiScore>,
    /// The held-out R², for each feature.
    pub probes: Vec<FeatureProbe>,
    /// The features that each dimension carries.
    pub dimensions: Vec<Dimension>,
    /// The features that the method was given, and did not have to learn.
    pub input_features: Vec<String>,
    /// The roles behind the dimensions, if the method finds roles.
    pub roles: Vec<Role>,
    /// Where the nodes of [`Comparison::sample`] lie, within [−1, 1].
    pub projection: Vec<[f64; 2]>,
    /// What a user should know about it.
    pub notices: Vec<String>,
    /// The vectors, under [`Plan::keep_embeddings`]. They are not part of the JSON.
    #[serde(skip)]
    pub vectors: Option<NodeTable>,
}

impl Entry {
    /// The mean of `metric`, if it was measured.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.metrics.get(&metric).map(|repeated| repeated.estimate.mean)
    }
}

/// The answer to one question, such as "which is best for roles?".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// What decides it.
    pub metric: Metric,
    /// The best embedding, and those that tie with it. Baselines are left out.
    pub best: Vec<String>,
    /// The baselines that the best embedding is not clearly ahead of.
    pub unbeaten_baselines: Vec<String>,
}

/// What motif refinement did to a method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The entry of the Mo- variant.
    pub refined: String,
    /// The entry of its base method.
    pub base: String,
    /// The variant's figures minus the base method's, paired by seed and split.
    pub differences: BTreeMap<Metric, Estimate>,
}

/// The nodes that projections show, in at most eight groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// What the groups are: the labels' name, a method's roles, or the degree.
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
    pub winner: String,
    /// The number of nodes that the search never saw. The ranking's scores are tested on these.
    pub reserved_nodes: usize,
    /// The candidates of each round, best first.
    pub rounds: Vec<Vec<Trial>>,
}

/// One candidate in one round of tuning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Its name.
    pub name: String,
    /// Its mean score on the search's own nodes, which flatters the winner.
    pub score: f64,
}

/// Something that is missing from a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    /// Its name.
    pub name: String,
    /// Why, in plain words.
    pub reason: String,
}
