use nodelens_evaluate::psi::{PsiParams, PsiScore, Scaler};
use nodelens_graph_core::{Monitor, NodeTable, generators};
use nodelens_numerics::stats;

use crate::{assert_near, noise, table};

fn score(
    params: &PsiParams,
    features: &NodeTable,
    embedding: &NodeTable,
    pairs: Option<&[[u32; 2]]>,
) -> PsiScore {
    let samples = params.prepare(features, pairs, &Monitor::default()).unwrap();
    samples.score(embedding, &Monitor::default()).unwrap().scores.remove(0)
}

fn degrees(nodes: usize) -> NodeTable {
    let graph = generators::preferential_attachment(nodes, 3, 0).unwrap();
    table(nodes, 1, |node, _| graph.degree(node as u32) as f64)
}

#[test]
fn degree_is_found_among_noise_and_constants() {
    let (degree, noise) = (degrees(1500), noise(1500, 8, 0));
    let embedding = table(1500, 9, |row, at| match at {
        3 => degree.row(row as u32)[0],
        8 => 5.0,
        _ => noise[[row, at]],
    });
    for scaler in [Scaler::Standard, Scaler::MinMax, Scaler::Rank] {
        let found = score(&PsiParams { scaler, ..Default::default() }, &degree, &embedding, None);
        assert!(
            found.psi < 1e-4 && found.weights[3] > 0.99 && found.weights[8] == 0.0,
            "{found:?}"
        );
        assert!(found.psi_held_out.unwrap() < 1e-3 && found.psi_chance.unwrap() > 0.95);
        assert!(found.psi_before > 0.1 && found.r > 0.0);
    }
}

#[test]
fn ranks_undo_a_logarithm() {
    let degree = degrees(500);
    let logs = table(500, 1, |row, _| degree.row(row as u32)[0].ln());
    let psi = |scaler| score(&PsiParams { scaler, ..Default::default() }, &degree, &logs, None).psi;
    assert!(psi(Scaler::Standard) > 0.1 && psi(Scaler::Rank) < 1e-6);
}

#[test]
fn held_out_nodes_expose_wide_noise() {
    let noise = noise(130, 128, 0);
    let found =
        score(&PsiParams::default(), &degrees(130), &table(130, 128, |r, c| noise[[r, c]]), None);
    assert!(found.psi < 0.9 && found.psi_held_out.unwrap() > 0.95, "{found:?}");
    assert_near(found.psi_chance.unwrap(), found.psi, 0.1);
    let [low, high] = found.psi_interval.unwrap();
    assert!(low < found.psi && found.psi < high);
}

#[test]
fn joint_features_on_given_pairs_match_the_definition_and_a_grid_search() {
    let z = noise(200, 4, 1);
    let features = table(200, 2, |row, at| z[[row, at]].powi(3) * (1 + 9 * at) as f64);
    let embedding = table(200, 3, |row, at| z[[row, at]].exp() + 0.3 * z[[row, 3]]);
    let pairs: Vec<[u32; 2]> = (0..200).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    for scaler in [Scaler::Standard, Scaler::MinMax] {
        let distances = |table: &NodeTable, weights: &[f64]| -> Vec<f64> {
            let unit = |column: ndarray::ArrayView1<f64>| match scaler {
                Scaler::MinMax => {
                    column.fold(f64::MIN, |a, &b| a.max(b))
                        - column.fold(f64::MAX, |a, &b| a.min(b))
                }
                _ => column.std(0.0),
            };
            let units: Vec<f64> = table.values().columns().into_iter().map(unit).collect();
            let term = |[a, b]: [u32; 2], at: usize| {
                weights[at] * ((table.row(a)[at] - table.row(b)[at]) / units[at]).powi(2)
            };
            pairs
                .iter()
                .map(|&ends| (0..units.len()).map(|at| term(ends, at)).sum::<f64>().sqrt())
                .collect()
        };
        let targets = distances(&features, &[1.0; 2]);
        let psi = |weights: &[f64]| {
            1.0 - stats::pearson(&targets, &distances(&embedding, weights)).unwrap().powi(2)
        };
        let params = PsiParams { scaler, joint: true, ..Default::default() };
        let found = score(&params, &features, &embedding, Some(&pairs));
        assert_eq!((found.feature.as_str(), found.psi_interval), ("d1+d2", None));
        assert_near(found.psi_before, psi(&[1.0; 3]), 1e-6);
        assert_near(found.psi, psi(&found.weights), 1e-6);
        for (a, b) in (0..=10).flat_map(|a| (0..=10 - a).map(move |b| (f64::from(a), f64::from(b))))
        {
            assert!(found.psi < psi(&[a, b, 10.0 - a - b]) + 1e-4);
        }
    }
}

#[test]
fn a_constant_feature_is_undefined_and_counts_in_no_mean() {
    let features = table(40, 2, |row, at| (row * at) as f64);
    let samples = PsiParams::default().prepare(&features, None, &Monitor::default()).unwrap();
    let found = samples.score(&features, &Monitor::default()).unwrap();
    assert!(samples.notices[0].contains("d1") && !found.scores[0].defined);
    assert!(found.scores[0].psi == 1.0 && found.mean() < 1e-6);
}
