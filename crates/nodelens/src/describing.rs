//! The statistics of a graph, and the features of its nodes.

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_node_features::{FeatureSettings, Features, GraphStatistics};
use serde::{Deserialize, Serialize};

use crate::Error;

/// What kind of graph it is, and its statistics.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GraphInfo {
    /// Its components, degrees and clustering.
    #[serde(flatten)]
    pub statistics: GraphStatistics,
    /// Whether edges have a direction.
    pub directed: bool,
    /// Whether edges have weights.
    pub weighted: bool,
    /// The sum of the weights, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_weight: Option<f64>,
}

/// Describes the graph as a whole.
pub fn info(dataset: &Dataset, monitor: &Monitor) -> Result<GraphInfo, Error> {
    let graph = &dataset.graph;
    Ok(GraphInfo {
        statistics: GraphStatistics::of(graph, monitor)?,
        directed: graph.is_directed(),
        weighted: graph.is_weighted(),
        total_weight: graph.is_weighted().then(|| graph.edges().map(|edge| edge.weight).sum()),
    })
}

/// Which node features to compute.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeatureOptions {
    /// Features, or the groups `all`, `paper` and `orbits`. The default is all.
    pub names: Option<Vec<String>>,
    /// Whether to search from every node, where a large graph would have its sources sampled.
    pub exact: bool,
    /// Whether features read edge weights as strengths.
    pub weighted: bool,
}

impl FeatureOptions {
    /// The settings that these stand for.
    pub fn settings(&self, seed: u64) -> Result<FeatureSettings, Error> {
        let chosen = match self.names.as_deref() {
            None => FeatureSettings::default(),
            Some([]) => FeatureSettings { features: Vec::new(), ..FeatureSettings::default() },
            Some(names) => FeatureSettings::from_list(&names.join(",")).map_err(Error::usage)?,
        };
        Ok(FeatureSettings { exact: self.exact, weighted: self.weighted, seed, ..chosen })
    }
}

/// Computes node features.
pub fn features(
    dataset: &Dataset,
    options: &FeatureOptions,
    seed: u64,
    monitor: &Monitor,
) -> Result<Features, Error> {
    Ok(nodelens_node_features::compute(&dataset.graph, &options.settings(seed)?, monitor)?)
}
