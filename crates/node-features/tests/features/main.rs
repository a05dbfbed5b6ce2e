//! Features against published values, naive versions and formulas.

mod communities;
mod hard_graphs;
mod known_values;
mod naive;
mod real_graphs;
mod sampling;
mod settings;

use nodelens_graph_core::{Graph, Monitor};
use nodelens_node_features::{Feature, FeatureSettings, Features, compute};
use nodelens_numerics::simd;

fn all_features(graph: &Graph) -> Features {
    features(graph, "all")
}

fn column(features: &Features, feature: Feature) -> Vec<f64> {
    features.table.column(feature.name()).unwrap_or_else(|| panic!("no {feature}")).to_vec()
}

#[track_caller]
fn assert_close(feature: Feature, found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (node, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance,
            "{feature} of {node}: {found}, not {expected}"
        );
    }
}

fn features(graph: &Graph, list: &str) -> Features {
    compute(graph, &FeatureSettings::from_list(list).unwrap(), &Monitor::default()).unwrap()
}

fn relative_error(found: &[f64], expected: &[f64]) -> f64 {
    (simd::squared_distance(found, expected) / simd::dot(expected, expected)).sqrt()
}
