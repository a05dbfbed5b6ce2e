//! Features against published values, naive versions and formulas.

mod known_values;
mod naive;

use nodelens_graph_core::{Graph, Monitor};
use nodelens_node_features::{Feature, FeatureSettings, Features, compute};

fn all_features(graph: &Graph) -> Features {
    compute(graph, &FeatureSettings::default(), &Monitor::default()).unwrap()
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
