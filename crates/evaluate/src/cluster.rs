//! k-means on an embedding, judged by its silhouette and against known classes.

use nodelens_graph_core::{Labels, Message, Monitor, NodeTable, message};
use nodelens_numerics::kmeans::{Clusters, KMeans};
use nodelens_numerics::random;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_at_least, check_columns, check_labels, check_range};
use crate::intervals::{Jackknife, Repeated, SHARE, TestSets};
use crate::metrics::{Agreement, Case};
use crate::scale::rows_of;
pub use crate::silhouette::silhouette;
use crate::silhouette::silhouettes;
use crate::splits::sample_nodes;

/// Every start runs this long on a sample of this size, and only the tightest goes on.
const TRIAL_NODES: usize = 50_000;
const TRIAL_ITERATIONS: usize = 6;

/// Settings for clustering.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterParams {
    /// The clusters. The default is the number of classes, or 2 without labels.
    pub clusters: Option<usize>,
    /// The starts of k-means, of which the tightest is kept.
    pub restarts: usize,
    /// The silhouette is exact up to this many nodes, and taken on a sample of them beyond.
    pub silhouette_nodes: usize,
    /// Seeds k-means and the sample.
    pub seed: u64,
}

impl Default for ClusterParams {
    fn default() -> Self {
        Self { clusters: None, restarts: 10, silhouette_nodes: 20_000, seed: 0 }
    }
}

/// A clustering, and how good it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClusterScores {
    /// The number of clusters found.
    pub clusters: usize,
    /// The cluster of each node.
    #[serde(skip)]
    pub of_node: Vec<u32>,
    /// The sum of squared distances from the nodes to their centres.
    pub inertia: f64,
    /// The mean silhouette, from −1 to 1.
    pub silhouette: Repeated,
    /// The nodes that the silhouette was taken on.
    pub silhouette_nodes: usize,
    /// The normalised mutual information with the classes, if there are labels.
    pub nmi: Option<Repeated>,
    /// The adjusted Rand index with the classes, if there are labels.
    pub ari: Option<Repeated>,
    /// What a user should know.
    pub notices: Vec<Message>,
}

impl ClusterParams {
    /// Rejects settings that no table could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("clusters", self.clusters.unwrap_or(2), 2, 1000)?;
        check_range("restarts", self.restarts, 1, 1000)?;
        check_at_least("silhouette_nodes", self.silhouette_nodes, 3)
    }

    /// Clusters the rows of `embedding` as they are. `labels` must give one class to a node.
    pub fn score(
        &self,
        embedding: &NodeTable,
        labels: Option<&Labels>,
        monitor: &Monitor,
    ) -> Result<ClusterScores, Error> {
        let (points, nodes) = (embedding.values(), embedding.ids().len());
        check_columns(embedding)?;
        let classes = labels.map(|labels| single_classes(labels, nodes)).transpose()?;
        let last_class = classes.iter().flatten().max().map_or(0, |&class| class as usize);
        let clusters = self.clusters.unwrap_or((last_class + 1).max(2));
        Self { clusters: Some(clusters), ..*self }.validate()?;

        let trial = rows_of(points, &sample_nodes(nodes, TRIAL_NODES, self.seed));
        let stage = monitor.stage("k-means", self.restarts);
        let runs = (0..self.restarts).into_par_iter().map(|restart| {
            let seed = random::derive(self.seed, &[restart as u64]);
            let found = KMeans { clusters, iterations: TRIAL_ITERATIONS, seed }
                .fit(trial.view(), monitor.flag());
            stage.advance(1).map(|()| found)
        });
        let tighter = |a: Clusters, b: Clusters| Ok(if b.inertia < a.inertia { b } else { a });
        let best = runs.try_reduce_with(tighter).expect("there are restarts")?;
        let best = KMeans { clusters, seed: self.seed, ..KMeans::default() }.resume(
            points,
            &best,
            monitor.flag(),
        );
        monitor.check()?;
        drop(stage);

        let mut notices = Vec::new();
        let found = best.centres.nrows();
        if found < clusters {
            notices.push(message!(
                "too few nodes have distinct vectors, so only {found} of the {clusters} \
                 clusters have members"
            ));
        }
        let sample = sample_nodes(nodes, self.silhouette_nodes, self.seed);
        if sample.len() < nodes {
            notices.push(
                format!(
                    "to save time, the silhouette is estimated from {} of the {nodes} \
                 nodes. Every node has a cluster",
                    sample.len()
                )
                .into(),
            );
        }
        let clusters_of =
            |nodes: &[u32]| Vec::from_iter(nodes.iter().map(|&v| best.of_point[v as usize]));
        let widths = silhouettes(rows_of(points, &sample).view(), &clusters_of(&sample), monitor)?;
        let silhouette = Jackknife::mean_of(sample.iter().copied().zip(widths));
        let agreement = labels.zip(classes).map(|(labels, classes)| {
            let case =
                |(&node, truth)| Case { node, truth, predicted: best.of_point[node as usize] };
            Agreement::of(&Vec::from_iter(labels.nodes.iter().zip(classes).map(case)))
        });
        let labelled = labels.map_or(0, |labels| labels.nodes.len());
        let on = |nodes, figure: Jackknife, bounds| {
            Repeated::of_splits(&[figure], TestSets::fixed(nodes), bounds)
        };
        Ok(ClusterScores {
            clusters: found,
            inertia: best.inertia.min(f64::MAX),
            of_node: best.of_point,
            silhouette: on(sample.len(), silhouette, -1.0..=1.0),
            silhouette_nodes: sample.len(),
            nmi: agreement.map(|it| on(labelled, it.nmi, SHARE)),
            ari: agreement.map(|it| on(labelled, it.ari, -1.0..=1.0)),
            notices,
        })
    }
}

fn single_classes(labels: &Labels, nodes: usize) -> Result<Vec<u32>, Error> {
    check_labels(labels, nodes)?;
    match labels.single_classes() {
        Some(classes) => Ok(classes.of_node.concat()),
        None => {
            let needs =
                format!("one class per node, which the labels {:?} do not give", labels.name);
            Err(Error::Unsuitable { task: "a comparison with clusters", needs })
        }
    }
}
