//! What to compare, and how.

use std::collections::HashMap;

use nodelens_node_features::FeatureSettings;
use nodelens_results::{Metric, parse_versioned};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::candidate::{Candidate, check_dimension};
use crate::error::Error;
use crate::evaluations::{AnyEvaluation, Evaluations};
use crate::grid::Grid;

/// Methods, seeds and evaluations. What is left out is picked from each graph's size.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The version of the plan format.
    pub format_version: u32,
    /// A plan file lists its graphs under this key. They are for whoever reads the file to load.
    #[doc(hidden)]
    #[serde(skip_serializing)]
    pub graphs: IgnoredAny,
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
            graphs: IgnoredAny,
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

impl Plan {
    /// The version of the plan format that this build writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// The usual work of tuning, as a multiple of a plan's own.
    pub const TUNING_BUDGET: f64 = 1.5;

    /// Reads a plan from JSON text.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Ok(parse_versioned(text, Self::FORMAT_VERSION)?)
    }

    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        self.evaluations.planned().iter().try_for_each(AnyEvaluation::check)?;
        if let Some(budget) = self.tune.filter(|budget| !(0.1..=1000.0).contains(budget)) {
            return Err(Error::plan(format!(
                "the budget for tuning must be from 0.1 to 1000, got {budget}"
            )));
        }
        self.dimensions.iter().try_for_each(|&dimension| check_dimension(dimension))?;
        self.listed_candidates().map(drop)
    }

    /// What [`methods`](Self::methods) stands for, before the plan's dimensions apply.
    pub(crate) fn listed_candidates(&self) -> Result<Option<Vec<Candidate>>, Error> {
        let Some(grids) = &self.methods else { return Ok(None) };
        let listed = grids.iter().map(Candidate::all_of).collect::<Result<Vec<_>, _>>()?.concat();
        let mut types = HashMap::new();
        for method in listed.iter().filter_map(Candidate::method) {
            if *types.entry(method.name()).or_insert(method.foreign_type()) != method.foreign_type()
            {
                return Err(Error::plan(format!(
                    "two different methods are called {}",
                    method.name()
                )));
            }
        }
        Ok(Some(listed))
    }
}
