//! The features that are leading eigenvectors: PageRank, eigenvector centrality and hub score.

mod lanczos;
mod pagerank;
mod product;

use nodelens_graph_core::{Cancelled, Graph, Monitor, Stage};
use nodelens_numerics::simd;

use crate::column::{Accuracy, Column, Outcome};
use crate::{Feature, FeatureSettings};
pub(crate) use pagerank::pagerank;
use product::Matrix;

/// A vector of unit length, and its estimated error if the iteration was cut short.
struct Leading {
    vector: Vec<f64>,
    error: Option<f64>,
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
            let matrix = Matrix::new(graph.outgoing());
            column(lanczos::leading(nodes, steps, |x, y| matrix.multiply(x, y), &stage)?)
        } else if feature == Feature::Hub {
            let [forth, back] = [graph.incoming(), graph.outgoing()].map(Matrix::new);
            let mut authorities = vec![0.0; nodes];
            let product = |x: &[f64], y: &mut [f64]| {
                forth.multiply(x, &mut authorities);
                back.multiply(&authorities, y);
                simd::dot(&authorities, &authorities)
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
    let matrix = Matrix::new(graph.incoming());
    for step in 0..steps {
        matrix.multiply(&vector, &mut next);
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
