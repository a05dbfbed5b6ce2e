//! The role block: measures of a node's surroundings, and their means over its neighbours.

use ndarray::Array2;
use nodelens_graph_core::{Graph, Monitor};
use nodelens_node_features::{Feature, FeatureSettings};
use nodelens_numerics::stats;
use rayon::prelude::*;

use crate::projection::Projector;
use crate::propagation::Propagation;
use crate::roles::triangle_cost;
use crate::weights::{Weights, product_cost};
use crate::{Context, Cost, Error, Operation, vectors};

const EDGE: Operation = Operation::new("blend: an edge's part in the role features", 120.0);

/// The measures themselves, and so many rounds of means over the neighbours.
const GENERATIONS: usize = 3;
/// Walks of this length stand in for eigenvector centrality, which may take long to converge.
const WALK_LENGTH: usize = 6;

/// The standardised features that tell nodes apart, the simplest first.
pub(super) fn features(
    graph: &Graph,
    context: &Context,
    projector: &mut Projector,
) -> Result<Array2<f32>, Error> {
    let (monitor, undirected) = (&context.request.monitor, graph.undirected());
    let mut measures = shape(&undirected.unweighted(), monitor)?;
    measures.splice(1..1, beyond_shape(graph, context));
    let measures = Array2::from_shape_fn((graph.node_count(), measures.len()), |(node, at)| {
        measures[at][node] as f32
    });
    let mut generations = vec![projector.standardize(measures.view())?];
    let walk = Propagation::mean(&Weights::of(&undirected), monitor);
    for last in 0..GENERATIONS {
        generations.push(projector.standardize(walk.step(generations[last].view())?.view())?);
    }
    Ok(vectors::side_by_side(&Vec::from_iter(generations.iter().map(Array2::view))))
}

pub(super) fn degree_spread(graph: &Graph) -> f64 {
    let degrees = graph.nodes().map(|node| graph.degree(node)).filter(|&degree| degree > 0);
    stats::standard_deviation(&Vec::from_iter(degrees.map(|degree| (degree as f64).ln_1p())))
}

pub(super) fn cost(graph: &Graph) -> Cost {
    triangle_cost(graph)
        + EDGE * graph.edge_count() as f64
        + product_cost(graph, 1) * GENERATIONS as f64
}

fn per_node(graph: &Graph, value: impl Fn(usize) -> f64 + Sync + Send) -> Vec<f64> {
    (0..graph.node_count()).into_par_iter().with_min_len(512).map(value).collect()
}

/// Measures of a plain graph, on a logarithmic scale. None depends on the graph's size, so they
/// keep their meaning as it grows.
fn shape(graph: &Graph, monitor: &Monitor) -> Result<Vec<Vec<f64>>, Error> {
    let nodes = graph.node_count() as f64;
    let features = vec![Feature::Coreness, Feature::Pagerank];
    let known = nodelens_node_features::compute(
        graph,
        &FeatureSettings { features, ..FeatureSettings::default() },
        monitor,
    )?
    .table;
    let [coreness, pagerank] = [0, 1].map(|column| known.values().column(column).to_vec());
    let triangles = crate::roles::closing_edges(graph, monitor)?;
    let degree = per_node(graph, |node| graph.degree(node as u32) as f64);
    let neighbor_degrees =
        |node: usize| graph.neighbors(node as u32).iter().map(|&far| degree[far as usize]);
    let around = per_node(graph, |node| neighbor_degrees(node).sum());
    let mut walks = per_node(graph, |_| 1.0);
    for _ in 0..WALK_LENGTH {
        monitor.check()?;
        let unit = stats::mean(&walks);
        let further = |node: usize| {
            graph.neighbors(node as u32).iter().map(|&far| walks[far as usize]).sum::<f64>()
        };
        walks = per_node(graph, |node| (walks[node] + further(node)) / unit);
    }
    let mean_walks = stats::mean(&walks);

    let pairs = |node: usize| (degree[node] * (degree[node] - 1.0) / 2.0).max(1.0);
    Ok(vec![
        per_node(graph, |node| degree[node].ln_1p()),
        per_node(graph, |node| (0.02 + triangles[node] / pairs(node)).ln()),
        per_node(graph, |node| (around[node] / degree[node].max(1.0)).ln_1p()),
        per_node(graph, |node| (around[node] - degree[node] - 2.0 * triangles[node]).ln_1p()),
        per_node(graph, |node| (nodes * pagerank[node]).ln()),
        per_node(graph, |node| (nodes * pagerank[node] / degree[node].max(1.0)).ln()),
        per_node(graph, |node| coreness[node].ln_1p()),
        per_node(graph, |node| triangles[node].ln_1p()),
        per_node(graph, |node| (0.05 + walks[node] / mean_walks).ln()),
        per_node(graph, |node| neighbor_degrees(node).fold(0.0, f64::max).ln_1p()),
        per_node(graph, |node| neighbor_degrees(node).reduce(f64::min).unwrap_or(0.0).ln_1p()),
    ])
}

/// Measures of what the graph has beside plain edges: sides, direction, weights and motifs.
fn beyond_shape(graph: &Graph, context: &Context) -> Vec<Vec<f64>> {
    let mut measures = Vec::new();
    if let Some(sides) = &context.request.sides {
        measures.push(per_node(graph, |node| sides.of_node[node].into()));
    }
    let ways = [graph.outgoing(), graph.incoming()];
    let ways = &ways[..if graph.is_directed() { 2 } else { 1 }];
    if graph.is_directed() {
        let mutual = |node: u32| {
            graph.neighbors(node).iter().filter(|&&far| graph.has_edge(far, node)).count()
        };
        measures.extend(
            ways.iter()
                .map(|arcs| per_node(graph, |node| (arcs.degree(node as u32) as f64).ln_1p())),
        );
        measures.push(per_node(graph, |node| {
            mutual(node as u32) as f64 / graph.degree(node as u32).max(1) as f64
        }));
    }
    if graph.is_weighted() || context.motif_degrees.is_some() {
        for arcs in ways {
            let strengths = Weights::of_arcs(arcs).strengths;
            let mean_weight =
                |node: usize| strengths[node] / arcs.degree(node as u32).max(1) as f64;
            measures.push(per_node(graph, |node| (0.05 + mean_weight(node)).ln()));
        }
    }
    if let Some(counts) = &context.motif_degrees {
        measures.push(per_node(graph, |node| (counts[node] as f64).ln_1p()));
    }
    measures
}
