//! Tables that cost nothing to make, and that an embedding must beat to be worth its while.

use ndarray::Array2;
use nodelens_graph_core::{Graph, NodeIds, NodeTable};
use nodelens_numerics::random;

/// Uniform noise in `dimensions` columns.
pub fn random(ids: &NodeIds, dimensions: usize, seed: u64) -> NodeTable {
    let mut rng = random::stream(seed, &[dimensions as u64, ids.len() as u64]);
    let noise = || 2.0 * random::unit(&mut rng) - 1.0;
    let values = Array2::from_shape_simple_fn((ids.len(), dimensions), noise);
    NodeTable::embedding(ids.clone(), values).expect("noise is finite")
}

/// The degree alone: as it is, which suits ψ, and as ln(1 + degree), which suits linear models.
pub fn degree(graph: &Graph) -> NodeTable {
    let degrees: Vec<f64> = graph.nodes().map(|node| graph.degree(node) as f64).collect();
    let logs = degrees.iter().map(|degree| degree.ln_1p()).collect();
    let columns = vec![("degree".to_owned(), degrees), ("log-degree".to_owned(), logs)];
    NodeTable::from_columns(graph.ids().clone(), columns).expect("degrees are finite")
}
