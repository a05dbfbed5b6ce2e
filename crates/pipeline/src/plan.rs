//! What to compare, and how: the contents of a plan file.

use std::path::Path;

use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::links::{SplitParams, Threshold};
use nodelens_evaluate::probes::ProbeParams;
use nodelens_evaluate::psi::PsiParams;
use nodelens_evaluate::tasks::TaskParams;
use nodelens_graph_core::{Graph, LinkSplit};
use nodelens_motifs::ProfileSettings;
use nodelens_node_features::FeatureSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::candidate::{Source, check_dimension};
use crate::effort::Effort;
use crate::{Dataset, Error, GraphFiles, Kind, Metric};

/// The most jobs in a plan, for one graph.
pub(crate) const MAX_JOBS: usize = 100_000;

/// Graphs, methods, seeds and evaluations. What is left out is picked from each graph's size.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The version of the plan format.
    pub format_version: u32,
    /// The graphs, each of which gets its own comparison.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub graphs: Vec<GraphFiles>,
    /// What to embed with. An empty list scores only the embeddings that came with the graph.
    pub methods: Option<Vec<Grid>>,
    /// Every method runs at each of these dimensions, or as near below as it can.
    pub dimensions: Vec<usize>,
    /// Seeds whatever is done once per graph, and is the first of the default `seeds`.
    pub seed: u64,
    /// Every method runs once with each of these. They replace the evaluations' own seeds.
    pub seeds: Vec<u64>,
    /// The node features that ψ and the probes look for.
    pub features: FeatureSettings,
    /// What to measure.
    pub evaluations: Evaluations,
    /// Whether to add the baselines.
    pub baselines: bool,
    /// What to rank by. The default is the task if there are labels, and else the role score.
    pub rank_by: Option<Metric>,
    /// Searches for a better dimension and settings, with this many times the plan's own work.
    pub tune: Option<f64>,
    /// Whether to keep each embedding of the first seed.
    pub keep_embeddings: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            format_version: Self::FORMAT_VERSION,
            graphs: Vec::new(),
            methods: None,
            dimensions: Vec::new(),
            seed: 0,
            seeds: Vec::new(),
            features: FeatureSettings::default(),
            evaluations: Evaluations::standard(),
            baselines: true,
            rank_by: None,
            tune: None,
            keep_embeddings: false,
        }
    }
}

/// A method, alone or with lists of values whose combinations all run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected a method such as "rolx", or {"method": "node2vec", "grid": {"p": [0.5, 2]}}"#
)]
pub enum Grid {
    /// A method with its settings, such as `node2vec:p=0.5`. It may also be `features`, `given`,
    /// a concatenation such as `rolx+lsme`, or any of these at a dimension: `deepwalk@64`.
    One(String),
    /// Every combination of some settings.
    Product {
        /// The method.
        method: String,
        /// The values of each setting.
        grid: Map<String, Value>,
    },
}

/// The measurements to take. The default takes none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evaluations {
    /// ψ for each feature, and what each dimension carries. Taken on the first seed.
    pub psi: Option<PsiParams>,
    /// Probes for each feature, and the role score.
    pub probes: Option<ProbeParams>,
    /// CGE's global and local scores. Taken on the first seed.
    pub cge: Option<CgeParams>,
    /// Classification or regression, where a graph has labels.
    pub task: Option<TaskParams>,
    /// k-means, scored by silhouette and against any classes.
    pub cluster: Option<ClusterParams>,
    /// Link prediction.
    pub links: Option<Links>,
    /// The graph's components, degrees and clustering.
    pub statistics: bool,
    /// The graph's motif profile.
    pub motifs: Option<ProfileSettings>,
    /// A two-dimensional picture of each embedding.
    pub projection: bool,
}

/// Settings for link prediction. The split is by time where a graph has times.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    /// How many edges are held out.
    pub split: SplitParams,
    /// Whether pairs are scored by a model that is fitted on the training edges, not by cosine.
    pub learned: bool,
    /// How scores are cut into edges and non-edges.
    pub threshold: Threshold,
}

impl Links {
    /// Holds edges out of `graph`: the latest if there are `times`, and else random ones.
    pub fn split(&self, graph: &Graph, times: Option<&[f64]>) -> Result<LinkSplit, Error> {
        Ok(times
            .map_or_else(|| self.split.random(graph), |times| self.split.by_time(graph, times))?)
    }
}

impl Evaluations {
    /// What `compare` measures, and a plan that names no evaluations.
    pub fn standard() -> Self {
        Self {
            psi: Some(PsiParams::default()),
            probes: Some(ProbeParams::default()),
            cge: Some(CgeParams::default()),
            task: Some(TaskParams::default()),
            motifs: Some(ProfileSettings::default()),
            statistics: true,
            projection: true,
            ..Self::default()
        }
    }
}

impl Plan {
    /// The version of the plan format that this build writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// The usual work of tuning, as a multiple of a plan's own.
    pub const TUNING_BUDGET: f64 = 1.5;

    /// A plan that only takes ψ, of the embeddings that come with a graph.
    pub fn scoring(psi: PsiParams) -> Self {
        let evaluations = Evaluations { psi: Some(psi), ..Evaluations::default() };
        Self { methods: Some(Vec::new()), evaluations, baselines: false, ..Self::default() }
    }

    /// The entries that will hold their vectors, apart from one that tuning may add.
    pub fn kept_embeddings(&self, dataset: &Dataset) -> Result<Vec<String>, Error> {
        let effort = Effort::of(dataset, self)?;
        let kept = effort.candidates.iter().filter(|candidate| self.keeps(&candidate.source));
        Ok(kept.map(|candidate| candidate.name(effort.usual_dimension)).collect())
    }

    pub(crate) fn keeps(&self, source: &Source) -> bool {
        self.keep_embeddings && !matches!(source.kind(), Kind::Given | Kind::Baseline)
    }

    /// Reads a plan from JSON text.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        parse_versioned(text, Self::FORMAT_VERSION)
    }

    /// Reads a plan file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(Error::at(path))?;
        let mut plan = Self::from_json(&text).map_err(Error::at(path))?;
        let folder = path.parent().unwrap_or(path);
        for file in plan.graphs.iter_mut().flat_map(GraphFiles::paths_mut) {
            *file = folder.join(&*file);
        }
        Ok(plan)
    }

    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        let Evaluations { psi, probes, cge, task, cluster, links, .. } = &self.evaluations;
        psi.iter().try_for_each(PsiParams::validate)?;
        probes.iter().try_for_each(ProbeParams::validate)?;
        cge.iter().try_for_each(CgeParams::validate)?;
        task.iter().try_for_each(TaskParams::validate)?;
        cluster.iter().try_for_each(ClusterParams::validate)?;
        links.iter().try_for_each(|links| links.split.validate())?;
        if let Some(budget) = self.tune.filter(|budget| !(0.1..=1000.0).contains(budget)) {
            return Err(Error::Plan(format!(
                "the budget for tuning must be from 0.1 to 1000, got {budget}"
            )));
        }
        self.dimensions.iter().try_for_each(|&dimension| check_dimension(dimension))?;
        self.methods.iter().flatten().try_for_each(|grid| grid.expand().map(drop))
    }
}

/// Reads a JSON document, unless its `format_version` is past the `known` one.
pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        format_version: Option<u32>,
    }

    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str::<Versioned>(text)?.format_version {
        Some(found) if found > known => Err(Error::NewerFormat { found, known }),
        _ => Ok(serde_json::from_str(text)?),
    }
}
