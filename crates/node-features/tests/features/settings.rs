//! Lists of features, notices, cancelling and statistics.

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_node_features::{Error, Feature, FeatureSettings, GraphStatistics, compute};

use crate::features;

#[test]
fn a_list_names_columns_in_order_and_once() {
    let found = features(&generators::ring(5), " hub, orbits,degree,hub,");
    assert_eq!(found.table.columns()[..3], ["hub", "degree", "orbit0"]);
    assert_eq!(found.table.columns().len(), 17);
    assert_eq!(FeatureSettings::from_list("all"), Ok(FeatureSettings::default()));
    assert!(!FeatureSettings::from_list("paper").unwrap().features.contains(&Feature::Clustering));
    assert!(Feature::ALL.iter().all(|&feature| feature.to_string().parse() == Ok(feature)));
}

#[test]
fn bad_settings_are_refused() {
    assert_eq!(FeatureSettings::from_list(","), Err(Error::NoFeatures));
    let message = FeatureSettings::from_list("degree,rank").unwrap_err().to_string();
    assert!(message.contains("\"rank\"") && message.contains("pagerank"));
    let settings = FeatureSettings { budget: -1.0, ..FeatureSettings::default() };
    assert_eq!(
        compute(&generators::ring(5), &settings, &Monitor::default()),
        Err(Error::Budget(-1.0))
    );
}

#[test]
fn weights_count_only_when_asked() {
    let graph = generators::path(3).with_weights(vec![2.0, 2.0, 6.0, 6.0]).unwrap();
    let settings = FeatureSettings::from_list("degree,harmonic").unwrap();
    let run = |weighted| {
        let found =
            compute(&graph, &FeatureSettings { weighted, ..settings.clone() }, &Monitor::default());
        found.map(|found| (found.table.row(1).to_vec(), found.notices.concat())).unwrap()
    };
    assert_eq!(run(true), (vec![4.0, 2.0], "these features ignore the weights: harmonic".into()));
    assert_eq!(run(false).0, [1.0, 2.0]);
}

#[test]
fn every_feature_can_be_cancelled() {
    let monitor = Monitor::default();
    monitor.cancel();
    for name in Feature::ALL.map(Feature::name).into_iter().chain(["orbits"]) {
        let found = compute(
            &generators::karate_club(),
            &FeatureSettings::from_list(name).unwrap(),
            &monitor,
        );
        assert!(matches!(found, Err(Error::Cancelled(_))), "{name}");
    }
}

#[test]
fn statistics_follow_direction() {
    let arcs = [(0, 1), (1, 0), (1, 2), (2, 0), (2, 3), (4, 3)];
    let of = |direction| {
        GraphStatistics::of(&Graph::from_edges(6, arcs, direction).unwrap(), &Monitor::default())
            .unwrap()
    };
    let found = of(Direction::Directed);
    assert_eq!((found.nodes, found.edges, found.arcs, found.triangles), (6, 5, Some(6), 1));
    assert_eq!((found.components, found.largest_component, found.isolated_nodes), (2, 5, 1));
    let degrees = &found.degrees;
    assert_eq!((degrees.min_degree, degrees.mean_degree, degrees.median_degree), (0, 2.0, 2.5));
    // Nodes 1 and 2 have two successors each, and one arc runs between such a pair.
    assert_eq!((found.density, found.global_clustering), (0.2, 0.25));
    assert!((found.mean_local_clustering - 2.0 / 9.0).abs() < 1e-12);

    let found = of(Direction::Undirected);
    assert_eq!((found.arcs, found.density, found.global_clustering), (None, 1.0 / 3.0, 0.5));
}
