//! k-means on an embedding, judged by its silhouette and against known classes.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use nodelens_graph_core::{Cancelled, LabelValues, Labels, Monitor, NodeTable};
use nodelens_numerics::kmeans::{Clusters, KMeans};
use nodelens_numerics::{dense, parallel, random, simd, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_labels, check_range, check_rows, check_setting};
use crate::metrics::Agreement;
use crate::scale::{centred, rows_of};

/// Distances are computed in tiles of this many rows and columns, which fit the cache.
const TILE: (usize, usize) = (128, 512);

/// Settings for clustering.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterParams {
    /// The clusters. The default is the number of classes, or 2 without labels.
    pub clusters: Option<usize>,
    /// The runs of k-means, of which the tightest is kept.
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
    pub silhouette: f64,
    /// The nodes that the silhouette was taken on.
    pub silhouette_nodes: usize,
    /// NMI and ARI on the labelled nodes, if there are labels.
    #[serde(flatten)]
    pub agreement: Option<Agreement>,
    /// What a user should know.
    pub notices: Vec<String>,
}

impl ClusterParams {
    /// Rejects settings that no table could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("clusters", self.clusters.unwrap_or(2), 2, 1000)?;
        check_range("restarts", self.restarts, 1, 1000)?;
        check_setting(
            self.silhouette_nodes >= 3,
            "silhouette_nodes",
            "at least 3",
            self.silhouette_nodes,
        )
    }

    /// Clusters the rows of `embedding` as they are. `labels` must give one class to a node.
    pub fn score(
        &self,
        embedding: &NodeTable,
        labels: Option<&Labels>,
        monitor: &Monitor,
    ) -> Result<ClusterScores, Error> {
        let (points, nodes) = (embedding.values(), embedding.ids().len());
        check_rows(embedding.ids(), embedding)?;
        let classes = labels.map(|labels| single_classes(labels, nodes)).transpose()?;
        let class_count = classes.as_ref().and_then(|classes| classes.iter().max());
        let clusters =
            self.clusters.unwrap_or(class_count.map_or(2, |&last| (last as usize + 1).max(2)));
        Self { clusters: Some(clusters), ..*self }.validate()?;

        let stage = monitor.stage("k-means", self.restarts);
        let runs = (0..self.restarts).into_par_iter().map(|restart| {
            let seed = random::derive(self.seed, &[restart as u64]);
            let found = KMeans { clusters, seed, ..KMeans::default() }.fit(points);
            stage.advance(1).map(|()| found)
        });
        let tighter = |a: Clusters, b: Clusters| Ok(if b.inertia < a.inertia { b } else { a });
        let best = runs.try_reduce_with(tighter).expect("there are restarts")?;
        drop(stage);

        let mut notices = Vec::new();
        let found = best.centres.nrows();
        if found < clusters {
            notices
                .push(format!("the embedding's rows fill only {found} of the {clusters} clusters"));
        }
        let sample =
            random::distinct(&mut random::stream(self.seed, &[]), nodes, self.silhouette_nodes);
        if sample.len() < nodes {
            notices
                .push(format!("the silhouette is taken on {} of the {nodes} nodes", sample.len()));
        }
        let sample: Vec<u32> = sample.into_iter().map(|node| node as u32).collect();
        let clusters_of =
            |nodes: &[u32]| Vec::from_iter(nodes.iter().map(|&v| best.of_point[v as usize]));
        let silhouette =
            silhouette(rows_of(points, &sample).view(), &clusters_of(&sample), monitor)?;
        let agreement = labels
            .zip(classes)
            .map(|(labels, classes)| Agreement::of(&classes, &clusters_of(&labels.nodes)));
        Ok(ClusterScores {
            clusters: found,
            inertia: best.inertia.min(f64::MAX),
            of_node: best.of_point,
            silhouette,
            silhouette_nodes: sample.len(),
            agreement,
            notices,
        })
    }
}

fn single_classes(labels: &Labels, nodes: usize) -> Result<Vec<u32>, Error> {
    check_labels(labels, nodes)?;
    match &labels.values {
        LabelValues::Classes(classes) if !classes.is_multi_label() => Ok(classes.of_node.concat()),
        _ => {
            let needs =
                format!("one class per node, which the labels {:?} do not give", labels.name);
            Err(Error::Unsuitable { task: "a comparison with clusters", needs })
        }
    }
}

/// The exact mean Euclidean silhouette of `points`, in `O(n²d)` time and `O(nd)` memory.
///
/// A point that is alone in its cluster counts as 0, and so does every point of a single cluster.
pub fn silhouette(
    points: ArrayView2<f64>,
    cluster_of: &[u32],
    monitor: &Monitor,
) -> Result<f64, Error> {
    if points.nrows() != cluster_of.len() {
        return Err(Error::RowCount { rows: points.nrows(), nodes: cluster_of.len() });
    }
    let mut order: Vec<u32> = (0..cluster_of.len() as u32).collect();
    order.sort_by_key(|&point| cluster_of[point as usize]);
    let mut clusters: Vec<Range<usize>> = Vec::new();
    for members in order.chunk_by(|&a, &b| cluster_of[a as usize] == cluster_of[b as usize]) {
        let start = clusters.last().map_or(0, |last| last.end);
        clusters.push(start..start + members.len());
    }
    if clusters.len() < 2 {
        return Ok(0.0);
    }
    let points = centred(rows_of(points.as_standard_layout().view(), &order));
    let norms: Vec<f64> = points.rows().into_iter().map(|row| row.dot(&row)).collect();
    let stage = monitor.stage("silhouette", order.len());
    let tasks = parallel::chunks(order.len(), TILE.0).map(|rows| {
        let sums = distance_sums(points.view(), &norms, rows.clone(), &clusters);
        stage.advance(rows.len())?;
        let widths = rows.zip(sums.chunks(clusters.len())).map(|(point, sums)| {
            let (mut own, mut nearest) = (None, f64::INFINITY);
            for (members, sum) in clusters.iter().zip(sums) {
                if !members.contains(&point) {
                    nearest = nearest.min(sum / members.len() as f64);
                } else if members.len() > 1 {
                    own = Some(sum / (members.len() - 1) as f64);
                }
            }
            own.map_or(0.0, |own| (nearest - own) / nearest.max(own).max(f64::MIN_POSITIVE))
        });
        Ok(widths.collect())
    });
    Ok(stats::mean(&tasks.collect::<Result<Vec<Vec<f64>>, Cancelled>>()?.concat()))
}

/// For each of `rows`, its summed distance to the points of each cluster.
fn distance_sums(
    points: ArrayView2<f64>,
    norms: &[f64],
    rows: Range<usize>,
    clusters: &[Range<usize>],
) -> Vec<f64> {
    let mut sums = vec![0.0; rows.len() * clusters.len()];
    let mut tile = Array2::zeros((0, 0));
    for start in (0..norms.len()).step_by(TILE.1) {
        let end = norms.len().min(start + TILE.1);
        if tile.ncols() != end - start {
            tile = Array2::zeros((rows.len(), end - start));
        }
        let (ours, theirs) = (points.slice(s![rows.clone(), ..]), points.slice(s![start..end, ..]));
        dense::product_into(tile.view_mut(), ours, theirs.t());
        let met = clusters.partition_point(|c| c.end <= start)
            ..clusters.partition_point(|c| c.start < end);
        let products = tile.as_slice_mut().expect("rows are contiguous").chunks_mut(end - start);
        for ((row, own), sums) in
            products.zip(&norms[rows.clone()]).zip(sums.chunks_mut(clusters.len()))
        {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (cell, other) in row.iter_mut().zip(&norms[start..end]) {
                        let square = own + other - 2.0 * *cell;
                        // Equal points leave only rounding, which the root would magnify.
                        *cell = if square > 1e-14 * own { square.sqrt() } else { 0.0 };
                    }
                },
            );
            for (members, sum) in clusters[met.clone()].iter().zip(&mut sums[met.clone()]) {
                let part = members.start.max(start) - start..members.end.min(end) - start;
                *sum += ndarray::aview1(&row[part]).sum();
            }
        }
    }
    sums
}
