use nodelens_evaluate::probes::{ProbeParams, ProbeScores};
use nodelens_evaluate::psi::PsiParams;
use nodelens_evaluate::{Scope, explain};
use nodelens_graph_core::{Monitor, NodeTable};

use crate::{assert_near, noise, table};

fn probe(features: &NodeTable, embedding: &NodeTable) -> ProbeScores {
    let probes = ProbeParams::default().prepare(features, Scope::All).unwrap();
    probes.score(embedding, &Monitor::default()).unwrap()
}

#[test]
fn probes_recover_the_share_of_variance_that_is_there() {
    let z = noise(2000, 3, 0);
    // A rotation of the first two columns. Uniform columns are their own ranks.
    let embedding = table(2000, 2, |row, at| z[[row, 0]] + [1.0, -1.0][at] * z[[row, 1]]);
    let features =
        table(2000, 3, |row, at| [z[[row, 0]].exp(), z[[row, 1]].abs(), z[[row, 2]]][at]);
    let found = probe(&features, &embedding);
    let expected = [[1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
    for (probe, [linear, trees]) in found.features.iter().zip(expected) {
        assert_near(probe.linear, linear, 0.01);
        assert_near(probe.trees, trees, 0.03);
    }
    assert_near(found.role_score.estimate.mean, 1.0 / 3.0, 0.01);
    assert_eq!(explain::unlearned([&found]), ["d3"]);
}

#[test]
fn wide_noise_wins_nothing() {
    let z = noise(130, 132, 0);
    let found = probe(&table(130, 4, |r, c| z[[r, c]]), &table(130, 128, |r, c| z[[r, c + 4]]));
    assert!(found.role_score.estimate.mean < 0.03);
}

#[test]
fn near_duplicate_features_count_once_and_constants_not_at_all() {
    let z = noise(500, 2, 0);
    let features = table(500, 4, |row, at| [z[[row, 0]], -z[[row, 0]].exp(), z[[row, 1]], 7.0][at]);
    let found = probe(&features, &table(500, 1, |row, _| z[[row, 0]]));
    assert_eq!(Vec::from_iter(found.features.iter().map(|probe| probe.weight)), [0.25, 0.25, 0.5]);
    assert_near(found.role_score.estimate.mean, 0.5, 0.01);
}

#[test]
fn a_feature_that_only_one_node_differs_in_is_not_called_unlearned() {
    let degrees_of_a_star = table(50, 1, |row, _| if row == 0 { 49.0 } else { 1.0 });
    assert!(explain::unlearned([&probe(&degrees_of_a_star, &degrees_of_a_star)]).is_empty());
}

#[test]
fn dimensions_are_matched_with_their_features() {
    let z = noise(400, 3, 0);
    let features = table(400, 2, |row, at| z[[row, at]]);
    let embedding = table(400, 3, |row, at| [z[[row, 2]], -z[[row, 1]], z[[row, 0]].powi(3)][at]);
    let samples = PsiParams::default().prepare(&features, None, &Monitor::default()).unwrap();
    let psi = samples.score(&embedding, &Monitor::default()).unwrap();
    let dimensions = explain::dimensions(&features, &embedding, &psi).unwrap();
    let carried =
        dimensions.iter().map(|d| Vec::from_iter(d.carries.iter().map(|c| &c.feature[..])));
    assert_eq!(carried.collect::<Vec<_>>(), [vec![], vec!["d2"], vec!["d1"]]);
    assert_near(dimensions[1].carries[0].correlation, -1.0, 1e-12);
}
