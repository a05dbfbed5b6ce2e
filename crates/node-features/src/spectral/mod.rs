//! The features that are leading eigenvectors: PageRank, eigenvector centrality and hub score.

mod lanczos;

use nodelens_graph_core::{Adjacency, Cancelled, Graph, Monitor, Stage};
use nodelens_numerics::simd;
use rayon::prelude::*;

use crate::column::{Accuracy, Column, Outcome};
use crate::{Feature, FeatureSettings};

/// The nodes that one task takes.
const CHUNK: usize = 2048;

/// A vector of unit length, and its estimated error if the iteration was cut short.
struct Leading {
    vector: Vec<f64>,
    error: Option<f64>,
}

pub(crate) fn pagerank(graph: &Graph, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
    const DAMPING: f64 = 0.85;
    const TOLERANCE: f64 = 1e-10;
    // Every step shrinks the change by the damping at least.
    let steps = (TOLERANCE / 2.0).log(DAMPING).ceil() as usize;
    let stage = monitor.stage("pagerank", steps);
    let nodes = graph.node_count() as f64;
    let share = |node| Some(graph.outgoing().strength(node)).filter(|&total| total > 0.0);
    let shares: Vec<f64> = graph.nodes().map(|node| share(node).map_or(0.0, f64::recip)).collect();
    let sinks: Vec<u32> = graph.nodes().filter(|&node| graph.neighbors(node).is_empty()).collect();
    let mut ranks = vec![1.0 / nodes; graph.node_count()];
    let mut sent: Vec<f64> = shares.iter().map(|share| share / nodes).collect();
    let mut next = sent.clone();
    for _ in 0..steps {
        let stranded: f64 = sinks.iter().map(|&sink| ranks[sink as usize]).sum();
        let teleported = (1.0 - DAMPING + DAMPING * stranded) / nodes;
        let chunks = ranks.par_chunks_mut(CHUNK).zip(next.par_chunks_mut(CHUNK)).enumerate();
        let changes = chunks.map(|(chunk, (ranks, next))| {
            let mut change = 0.0;
            for ((rank, next), node) in ranks.iter_mut().zip(next).zip(chunk * CHUNK..) {
                let new = teleported + DAMPING * gather(graph.incoming(), node, &sent);
                change += (new - *rank).abs();
                (*rank, *next) = (new, new * shares[node]);
            }
            change
        });
        let change: f64 = changes.collect::<Vec<f64>>().iter().sum();
        std::mem::swap(&mut sent, &mut next);
        stage.advance(1)?;
        if change < TOLERANCE {
            break;
        }
    }
    Ok(ranks)
}

/// Eigenvector centrality and hub score, if wanted. Without direction they are the same vector.
pub(crate) fn eigenvectors(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Vec<(Feature, Outcome)>, Cancelled> {
    let wanted = [Feature::Eigenvector, Feature::Hub].into_iter().filter(|&it| settings.wants(it));
    if graph.edge_count() == 0 {
        return Ok(wanted.map(|feature| (feature, Err("the graph has no edges"))).collect());
    }
    let cost = graph.outgoing().targets().len() + 4 * graph.node_count();
    let budget = if settings.exact { f64::INFINITY } else { settings.steps() };
    let steps = (budget / cost as f64).clamp(300.0, 200_000.0) as usize;
    let (nodes, mut outcomes, mut shared) = (graph.node_count(), Vec::new(), None);
    for feature in wanted {
        let stage = monitor.stage(feature.name(), steps);
        let mut found = if let Some(column) = shared.take() {
            column
        } else if !graph.is_directed() {
            let product = |x: &[f64], y: &mut [f64]| multiply(graph.outgoing(), x, y);
            column(lanczos::leading(nodes, steps, product, &stage)?)
        } else if feature == Feature::Hub {
            let mut authorities = vec![0.0; nodes];
            let product = |x: &[f64], y: &mut [f64]| {
                multiply(graph.incoming(), x, &mut authorities);
                multiply(graph.outgoing(), &authorities, y);
            };
            column(lanczos::leading(nodes, steps / 2, product, &stage)?)
        } else if petgraph::algo::toposort(graph, None).is_ok() {
            Err("the graph has no directed cycle, so all its eigenvalues are 0")
        } else {
            column(power_iteration(graph, steps, &stage)?)
        };
        shared = (!graph.is_directed()).then(|| found.clone());
        if let (Feature::Hub, Ok(Column { values, .. })) = (feature, &mut found) {
            let largest = values.iter().copied().fold(0.0, f64::max);
            values.iter_mut().for_each(|value| *value /= largest);
        }
        outcomes.push((feature, found));
    }
    Ok(outcomes)
}

fn column(Leading { mut vector, error }: Leading) -> Outcome {
    if error.is_some_and(|error| error > 0.1) {
        return Err("the largest eigenvalues are too close to tell apart within the budget");
    }
    // What is left outside the dominant component is the solver's noise.
    vector.iter_mut().filter(|value| **value < 2e-10).for_each(|value| *value = 0.0);
    let accuracy = error.map(|relative_error| Accuracy { sources: None, relative_error });
    Ok(Column { values: vector, accuracy })
}

/// Repeats x ← (cI + Aᵀ)x. The shift c keeps the walk round a cycle from oscillating.
fn power_iteration(graph: &Graph, steps: usize, stage: &Stage) -> Result<Leading, Cancelled> {
    let mut vector = vec![(graph.node_count() as f64).sqrt().recip(); graph.node_count()];
    let (mut next, mut halfway) = (vector.clone(), vector.clone());
    for step in 0..steps {
        multiply(graph.incoming(), &vector, &mut next);
        // A share of the eigenvalue's estimate suits weights of any scale.
        let shift = 0.25 * simd::dot(&next, &next).sqrt();
        simd::add_scaled(&mut next, shift, &vector);
        normalize(&mut next);
        std::mem::swap(&mut vector, &mut next);
        stage.advance(1)?;
        if simd::squared_distance(&vector, &next).sqrt() < 1e-13 {
            return Ok(Leading { vector, error: None });
        }
        if step == steps / 2 {
            halfway.clone_from(&vector);
        }
    }
    // At its slowest the error falls as 1 / steps, and then this is what remains of it.
    let error = Some(simd::squared_distance(&vector, &halfway).sqrt());
    Ok(Leading { vector, error })
}

/// Scales `vector` to unit length, unless it has none.
fn normalize(vector: &mut [f64]) {
    let scale = simd::dot(vector, vector).sqrt().max(f64::MIN_POSITIVE).recip();
    vector.iter_mut().for_each(|value| *value *= scale);
}

fn multiply(arcs: &Adjacency, vector: &[f64], product: &mut [f64]) {
    product.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, sums)| {
        sums.iter_mut()
            .zip(chunk * CHUNK..)
            .for_each(|(sum, node)| *sum = gather(arcs, node, vector));
    });
}

/// The weighted sum of `values` over the neighbours of `node`.
#[inline(always)]
fn gather(arcs: &Adjacency, node: usize, values: &[f64]) -> f64 {
    let (neighbors, value) = (arcs.neighbors(node as u32), |&other: &u32| values[other as usize]);
    if let Some(weights) = arcs.weights() {
        let weights = &weights[arcs.arcs(node as u32)];
        return neighbors.iter().zip(weights).map(|(other, weight)| weight * value(other)).sum();
    }
    // Adding four values to each other first shortens the chain of dependent additions.
    let (fours, rest) = neighbors.as_chunks();
    let mut sum = 0.0;
    for [a, b, c, d] in fours {
        sum += (value(a) + value(b)) + (value(c) + value(d));
    }
    rest.iter().fold(sum, |sum, other| sum + value(other))
}
