//! One row of a ranking, and its identity.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use nodelens_evaluate::captures::Capture;
use nodelens_evaluate::explain::Dimension;
use nodelens_evaluate::intervals::Repeated;
use nodelens_evaluate::links::Similarity;
use nodelens_evaluate::probes::FeatureProbe;
use nodelens_evaluate::psi::PsiScore;
use nodelens_graph_core::{Block, Message, NodeTable, Role};
use nodelens_numerics::stats::Estimate;
use serde::{Deserialize, Serialize, Serializer};

use crate::{BlockStudy, MapVectors, Metric};

/// What verdicts, tuning and file names know an entry by. No two entries of a comparison share one.
///
/// For a method it is the shortest text that asks the same plan for the same embedding, such as
/// `rolx` or `node2vec:q=4@64`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryId(String);

impl<T: Into<String>> From<T> for EntryId {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl Deref for EntryId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for EntryId {
    fn eq(&self, text: &&str) -> bool {
        self.0 == *text
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What it takes to make an entry's embedding again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    /// The method's name.
    pub method: String,
    /// The settings that differ from its defaults, with their values.
    pub settings: Vec<(String, String)>,
    /// The dimension to ask for, unless the method chose its own.
    pub dimension: Option<usize>,
    /// The seed.
    pub seed: u64,
}

/// What sort of thing an entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A method that puts nodes close if their surroundings look alike.
    Structural,
    /// A method that puts nodes close if they are near each other in the graph.
    Proximity,
    /// A method that puts nodes close if their attributes, or those around them, are alike.
    Attribute,
    /// A method that describes a node in several of these ways at once.
    Blend,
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
    /// What identifies it.
    pub name: EntryId,
    /// Its rank from 1. Tied entries share a rank, as in 1, 1, 3.
    pub rank: usize,
    /// What it is.
    pub kind: Kind,
    /// The number of its columns, or 0 for a rule that scores links.
    pub dimension: usize,
    /// The figure that the ranking goes by, with its 95% interval.
    pub score: Estimate,
    /// How far it is behind the best entry, with the interval that the [`Rule`](crate::Rule) goes by.
    pub behind: Estimate,
    /// Whether it is not clearly better than the baseline of random numbers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_like_noise: bool,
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
    #[serde(serialize_with = "without_resampling")]
    pub metrics: BTreeMap<Metric, Repeated>,
    /// How its vectors scored links: the choice that most seeds made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scorer: Option<Similarity>,
    /// The time that embedding took.
    pub seconds: f64,
    /// The command that makes this embedding, once a front end has [worded](crate::Wording) it.
    pub command: Option<String>,
    /// What that command says, if a built-in method made it. It is not part of the JSON.
    #[serde(skip)]
    pub recipe: Option<Recipe>,
    /// ψ and its weights, for each feature.
    pub scores: Vec<PsiScore>,
    /// The held-out R², for each feature.
    pub probes: Vec<FeatureProbe>,
    /// The features that each dimension carries.
    pub dimensions: Vec<Dimension>,
    /// The features that the method was given, and did not have to learn.
    pub input_features: Vec<String>,
    /// Whether its columns hold the very features that ψ and the role score look for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holds_features: bool,
    /// What each run of its dimensions describes, if there are several kinds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// What those blocks do for the task, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block_study: Option<BlockStudy>,
    /// How well it captures the largest communities, unless it is structural.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub communities: Vec<Capture>,
    /// The attributes that it captures best.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<Capture>,
    /// The roles behind the dimensions, if the method finds roles.
    pub roles: Vec<Role>,
    /// Where the nodes of [`Comparison::sample`](crate::Comparison::sample) lie, within [−1, 1],
    /// if the map has a view of this entry.
    pub projection: Vec<[f64; 2]>,
    /// What the map is laid out from. It is dropped once that is done.
    #[serde(skip)]
    pub map_vectors: Option<MapVectors>,
    /// What a user should know about it.
    pub notices: Vec<Message>,
    /// The vectors, if the plan keeps them. They are not part of the JSON.
    #[serde(skip)]
    pub vectors: Option<NodeTable>,
}

/// The intervals and verdicts are stored, so what they were computed from need not be.
fn without_resampling<S: Serializer>(
    metrics: &BTreeMap<Metric, Repeated>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let plain = |it: &Repeated| Repeated {
        estimate: it.estimate,
        values: it.values.clone(),
        resampling: None,
    };
    to.collect_map(metrics.iter().map(|(metric, found)| (metric, plain(found))))
}

impl Entry {
    /// An entry with nothing measured yet.
    pub fn new(name: EntryId, kind: Kind) -> Self {
        Self {
            name,
            rank: 0,
            kind,
            dimension: 0,
            score: Estimate::of(&[]),
            behind: Estimate::of(&[]),
            is_like_noise: false,
            psi: None,
            role_score: None,
            accuracy: None,
            metrics: BTreeMap::new(),
            scorer: None,
            seconds: 0.0,
            command: None,
            recipe: None,
            scores: Vec::new(),
            probes: Vec::new(),
            dimensions: Vec::new(),
            input_features: Vec::new(),
            holds_features: false,
            blocks: Vec::new(),
            block_study: None,
            communities: Vec::new(),
            attributes: Vec::new(),
            roles: Vec::new(),
            projection: Vec::new(),
            map_vectors: None,
            notices: Vec::new(),
            vectors: None,
        }
    }

    /// Notes what was `found` for `metric`, over all seeds.
    pub fn record(&mut self, metric: Metric, found: Repeated) {
        self.metrics.insert(metric, found);
        [self.psi, self.role_score, self.accuracy] =
            [Metric::Psi, Metric::RoleScore, Metric::Accuracy].map(|metric| self.mean(metric));
    }

    /// Whether an embedding has to beat it by `metric`. The node features are no baseline for
    /// reading off those same features.
    pub fn is_baseline_for(&self, metric: Metric) -> bool {
        self.kind == Kind::Baseline
            && !(self.holds_features && metric.question().is_about_features())
    }

    /// The mean of `metric`, if it was measured.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.metrics.get(&metric).map(|repeated| repeated.estimate.mean)
    }
}
