use nodelens_evaluate::Scope;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::tasks::{Model, TaskMetrics, TaskParams, is_skewed};
use nodelens_graph_core::{Classes, LabelValues, Labels, Monitor, NodeSplit, NodeTable};

use crate::{assert_near, noise, table};

/// Micro-F1, or R².
fn headline(model: Model, table: &NodeTable, labels: &Labels, scope: Scope) -> f64 {
    let params = TaskParams { model, repeats: 3, trees: 30, ..Default::default() };
    match params.score(table, labels, scope, &Monitor::default()).unwrap().metrics {
        TaskMetrics::Classification { micro_f1, .. } => micro_f1.estimate.mean,
        TaskMetrics::Regression { r2, .. } => r2.estimate.mean,
    }
}

fn labels(nodes: usize, class: impl Fn(usize) -> bool) -> Labels {
    Labels::from_classes("class", &Vec::from_iter((0..nodes).map(|node| class(node).to_string())))
}

#[test]
fn only_trees_learn_an_exclusive_or() {
    let z = noise(1500, 3, 0);
    let points = table(1500, 3, |row, at| z[[row, at]] * [1e-9, 1e9, 1.0][at]);
    let side = labels(1500, |row| z[[row, 0]] + z[[row, 1]] > 0.0);
    let either = labels(1500, |row| z[[row, 0]] * z[[row, 1]] > 0.0);
    assert!(headline(Model::Linear, &points, &side, Scope::All) > 0.98);
    assert!(headline(Model::Linear, &points, &either, Scope::All) < 0.65);
    assert!(headline(Model::Trees, &points, &either, Scope::All) > 0.95);
}

#[test]
fn a_partly_labelled_graph_with_several_classes_to_a_node() {
    let z = noise(900, 4, 0);
    let nodes: Vec<u32> = (0..900).step_by(2).collect();
    let own = |&node: &u32| {
        let positive = (0..4).filter(|&at| z[[node as usize, at]] > 0.0).map(|at| at.to_string());
        positive.chain(["all".to_owned()]).collect::<Vec<_>>()
    };
    let values = LabelValues::Classes(Classes::from_names(&Vec::from_iter(nodes.iter().map(own))));
    let labels = Labels { name: "tags".into(), nodes, values };
    assert!(headline(Model::Linear, &table(900, 4, |r, c| z[[r, c]]), &labels, Scope::All) > 0.98);
}

#[test]
fn regression_explains_the_signal_and_not_the_noise() {
    let z = noise(3000, 3, 0);
    // The inputs hold four fifths of the variance.
    let numbers = (0..3000).map(|row| 1e6 + 2.0 * z[[row, 0]] + z[[row, 2]]).collect();
    let labels = Labels {
        name: "y".into(),
        nodes: (0..3000).collect(),
        values: LabelValues::Numbers(numbers),
    };
    for model in [Model::Linear, Model::Trees] {
        assert_near(
            headline(model, &table(3000, 2, |r, c| z[[r, c]]), &labels, Scope::All),
            0.8,
            0.02,
        );
    }
}

#[test]
fn reserved_labels_never_reach_the_model() {
    let points = table(300, 1, |row, _| (row % 2) as f64);
    let flipped_late = labels(300, |row| (row % 2 == 0) == (row < 100));
    let nodes = Vec::from_iter(0..300);
    let (search, reserved) = nodes.split_at(100);
    assert_eq!(headline(Model::Linear, &points, &flipped_late, Scope::Within(search)), 1.0);
    assert_eq!(headline(Model::Linear, &points, &flipped_late, Scope::Reserved(reserved)), 0.0);
}

#[test]
fn a_given_split_fits_on_its_training_nodes_alone() {
    // The many validation and test nodes follow the opposite rule to the few training nodes.
    let points = table(300, 1, |row, _| (row % 2) as f64);
    let flipped_late = labels(300, |row| (row % 2 == 0) == (row < 40));
    let [train, validation, test] = [0..40, 40..200, 200..300].map(Vec::from_iter);
    let split = NodeSplit { train, validation, test };
    assert_eq!(headline(Model::Linear, &points, &flipped_late, Scope::Given(&split)), 0.0);
}

#[test]
fn labels_that_cannot_be_scored_are_refused_without_a_table() {
    let refusal = |labels: &Labels| {
        TaskParams::default().check_labels(labels, 50, Scope::All).unwrap_err().to_string()
    };
    assert!(refusal(&labels(50, |_| true)).contains("all labelled nodes have the same"));
    assert!(refusal(&labels(2, |node| node == 0)).contains("each labelled node has its own"));
    let constant = Labels { values: LabelValues::Numbers(vec![4.0; 50]), ..labels(50, |_| true) };
    assert!(refusal(&constant).contains("labels that vary"));
}

#[test]
fn classes_are_skewed_by_a_majority_or_by_a_rare_one() {
    let skewed = |sizes: [usize; 3]| {
        let names =
            ["a", "b", "c"].into_iter().zip(sizes).flat_map(|(name, size)| vec![[name]; size]);
        is_skewed(&Classes::from_names(&Vec::from_iter(names)))
    };
    assert_eq!([[40, 35, 25], [60, 20, 20], [48, 48, 4]].map(skewed), [false, true, true]);
}

#[test]
fn clusters_recover_separate_classes() {
    let z = noise(400, 2, 0);
    let points = table(400, 2, |row, at| z[[row, at]] + 50.0 * (row % 2) as f64);
    let params = ClusterParams { silhouette_nodes: 100, ..Default::default() };
    let found =
        params.score(&points, Some(&labels(400, |row| row % 2 == 0)), &Monitor::default()).unwrap();
    assert_eq!(
        (found.clusters, found.silhouette_nodes, found.ari.unwrap().estimate.mean),
        (2, 100, 1.0)
    );
    // Two points of a square of side 2 lie 1.043 apart on average.
    assert_near(found.silhouette.estimate.mean, 1.0 - 1.043 / 50f64.hypot(50.0), 0.002);
}
