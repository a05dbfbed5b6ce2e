//! Sampled path features against exact ones.

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_node_features::{Feature, FeatureSettings, Features, compute};
use nodelens_numerics::parallel::with_threads;

use crate::{column, relative_error};

const PATH_FEATURES: &str = "closeness,harmonic,eccentricity,betweenness,load";

/// The path features, with no budget at all.
pub fn path_features(graph: &Graph, exact: bool) -> Features {
    let settings = FeatureSettings::from_list(PATH_FEATURES).unwrap();
    compute(graph, &FeatureSettings { budget: 0.0, exact, ..settings }, &Monitor::default())
        .unwrap()
}

/// A small world with trees, and ten triangles apart from it.
fn small_world(direction: Direction) -> Graph {
    let core = generators::preferential_attachment(2500, 3, 0).unwrap();
    let turned = core
        .edges()
        .map(|e| if e.arc % 2 == 0 { (e.source, e.target) } else { (e.target, e.source) });
    let trees = (2500..3000).map(|node| (node, node * node % 2600));
    let triangles = (3000..3030).map(|node| (node, node - node % 3 + (node + 1) % 3));
    Graph::from_edges(3030, turned.chain(trees).chain(triangles), direction).unwrap()
}

#[test]
fn the_stated_error_is_close_to_the_true_one() {
    for graph in [
        small_world(Direction::Undirected),
        small_world(Direction::Directed),
        generators::grid(12, 120),
    ] {
        let (exact, sampled) = (path_features(&graph, true), path_features(&graph, false));
        assert!(exact.approximate.is_empty() && sampled.approximate.len() == 5);
        for estimate in &sampled.approximate {
            let feature = estimate.feature;
            let error = relative_error(&column(&sampled, feature), &column(&exact, feature));
            assert!(error <= 3.0 * estimate.relative_error, "{estimate:?} is off by {error}");
            assert!(
                error < if feature == Feature::Eccentricity { 0.01 } else { 0.4 },
                "{estimate:?} is off by {error}"
            );
        }
    }
}

#[test]
fn dead_ends_do_not_crowd_out_the_few_sources_that_matter() {
    let arcs = (2..100_000).map(|leaf| (1, leaf)).chain([(0, 1)]);
    let graph = Graph::from_edges(100_000, arcs, Direction::Directed).unwrap();
    let found = crate::features(&graph, "betweenness");
    assert!(found.approximate.is_empty());
    assert!((found.table.row(1)[0] * 99_999.0 - 1.0).abs() < 1e-12);
}

#[test]
fn small_components_stay_exact() {
    let graph = small_world(Direction::Undirected);
    let (exact, sampled) = (path_features(&graph, true), path_features(&graph, false));
    assert!((3000..3030).all(|node| exact.table.row(node) == sampled.table.row(node)));
}

#[test]
fn threads_change_nothing() {
    let graph = small_world(Direction::Directed);
    for budget in [0.05, 30.0] {
        let settings = FeatureSettings { budget, orbits: true, ..FeatureSettings::default() };
        let run =
            |threads| with_threads(threads, || compute(&graph, &settings, &Monitor::default()));
        let one = run(1).unwrap().unwrap();
        assert_eq!(one.approximate.is_empty(), budget == 30.0);
        assert!([2, 7].into_iter().all(|threads| run(threads).unwrap().unwrap() == one));
    }
}
