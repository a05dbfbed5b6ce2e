//! Symmetry, huge path counts, slow convergence and degenerate input.

use std::f64::consts::PI;

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_node_features::{Feature, FeatureSettings, GraphStatistics, compute};

use crate::{all_features, assert_close, column, features};

#[test]
fn nodes_in_the_same_role_get_the_same_bits() {
    let ring = all_features(&generators::ring(301)).table;
    assert!((1..301).all(|node| ring.row(node) == ring.row(0)));

    let grid = all_features(&generators::grid(23, 40)).table;
    assert!((0..920).all(|node| grid.row(node) == grid.row(919 - node)));

    let club = generators::karate_club();
    let twice = club.edges().flat_map(|e| [(e.source, e.target), (67 - e.source, 67 - e.target)]);
    let mirrored = Graph::from_edges(68, twice.chain([(0, 67)]), Direction::Undirected).unwrap();
    let mirrored = all_features(&mirrored).table;
    assert!((0..68).all(|node| mirrored.row(node) == mirrored.row(67 - node)));
}

/// Node 5i forks into four, which meet again in node 5(i + 1). Each link has four times the paths.
fn forks(links: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..links).flat_map(|i| (1..5).flat_map(move |j| [(5 * i, 5 * i + j), (5 * i + j, 5 * i + 5)]))
}

#[test]
fn path_counts_may_outgrow_a_float() {
    let graph = Graph::from_edges(3001, forks(600), Direction::Directed).unwrap();
    let separated = |node: u32| {
        let (link, share) = (node / 5, if node.is_multiple_of(5) { 1.0 } else { 0.25 });
        let [before, after] =
            if share == 1.0 { [node, 3000 - node] } else { [5 * link + 1, 2996 - 5 * link] };
        share * f64::from(before * after) / (3000.0 * 2999.0)
    };
    let found = column(&features(&graph, "betweenness"), Feature::Betweenness);
    assert_close(Feature::Betweenness, &found, &Vec::from_iter(graph.nodes().map(separated)), 1e-9);
}

#[test]
fn path_counts_too_far_apart_leave_betweenness_out() {
    // At the same distance from node 0, one node has 4¹⁰⁰⁰ paths and another has one.
    let plain = (5001..7001).map(|node| (if node == 5001 { 0 } else { node - 1 }, node));
    let graph = Graph::from_edges(7001, forks(1000).chain(plain), Direction::Directed).unwrap();
    let found = features(&graph, "betweenness,load");
    assert_eq!(found.table.columns(), ["load"]);
    assert_eq!(found.left_out[0].feature, Feature::Betweenness);
}

#[test]
fn the_eigenvector_of_a_long_grid_is_a_product_of_sines() {
    let wave = |at: usize, len: usize| {
        let period = (len + 1) as f64;
        (2.0 / period).sqrt() * (PI * (at + 1) as f64 / period).sin()
    };
    let (graph, feature) = (generators::grid(10, 900), Feature::Eigenvector);
    let expected: Vec<f64> =
        (0..9000).map(|node| wave(node / 900, 10) * wave(node % 900, 900)).collect();
    assert_close(feature, &column(&features(&graph, "eigenvector"), feature), &expected, 1e-9);

    // An iteration that is cut short says so, and does not understate its error.
    let graph = generators::grid(130, 131);
    let settings =
        FeatureSettings { budget: 0.0, ..FeatureSettings::from_list("eigenvector").unwrap() };
    let found = compute(&graph, &settings, &Monitor::default()).unwrap();
    let expected =
        Vec::from_iter((0..130 * 131).map(|node| wave(node / 131, 130) * wave(node % 131, 131)));
    let error = crate::relative_error(&column(&found, feature), &expected);
    assert!(error <= found.approximate[0].relative_error);
}

#[test]
fn distances_on_a_wide_grid_add_up_along_its_axes() {
    let (rows, columns) = (30, 90);
    let found = features(&generators::grid(rows, columns), "closeness,eccentricity");
    let along = |at: usize, len: usize| (0..len).map(|other| other.abs_diff(at)).sum::<usize>();
    for node in 0..rows * columns {
        let (row, column) = (node / columns, node % columns);
        let total = columns * along(row, rows) + rows * along(column, columns);
        let farthest = row.max(rows - 1 - row) + column.max(columns - 1 - column);
        let expected = [(rows * columns - 1) as f64 / total as f64, farthest as f64];
        assert_close(Feature::Closeness, found.table.row(node as u32), &expected, 1e-12);
    }
}

#[test]
fn pagerank_meets_its_equations_on_a_graph_of_many_tasks() {
    let core = generators::preferential_attachment(20_000, 2, 0).unwrap();
    let pairs = (20_000..20_100).step_by(2).map(|node| (node, node + 1));
    let edges = core.edges().map(|edge| (edge.source, edge.target)).chain(pairs);
    // The last hundred nodes are isolated.
    let graph = Graph::from_edges(20_200, edges, Direction::Undirected).unwrap();
    let ranks = column(&features(&graph, "pagerank"), Feature::Pagerank);
    let jumps = (0.15 + 0.85 * ranks[20_100..].iter().sum::<f64>()) / 20_200.0;
    let sent = |&node: &u32| ranks[node as usize] / graph.degree(node) as f64;
    let step = |node| jumps + 0.85 * graph.neighbors(node).iter().map(sent).sum::<f64>();
    let change: f64 = graph.nodes().map(|node| (step(node) - ranks[node as usize]).abs()).sum();
    assert!(change < 2e-9, "{change}");
}

#[test]
fn a_huge_hub_is_folded_and_so_exact() {
    let found = features(&generators::star(200_000), "betweenness,load,constraint,hub");
    assert!(found.approximate.is_empty());
    let expected = [[1.0, 1.0, 1.0 / 199_999.0, 1.0], [0.0, 0.0, 1.0, 199_999f64.sqrt().recip()]];
    for (node, expected) in [0, 77].into_iter().zip(expected) {
        assert_close(Feature::Hub, found.table.row(node), &expected, 1e-9);
    }
}

#[test]
fn undefined_features_are_left_out_with_a_reason() {
    let acyclic =
        all_features(&Graph::from_edges(3, [(0, 1), (1, 2)], Direction::Directed).unwrap());
    assert_eq!(acyclic.table.columns().len(), 12);
    assert!(
        acyclic.notices[0].starts_with("eigenvector is left out: the graph has no directed cycle")
    );

    for nodes in 0..3 {
        let graph = Graph::from_edges(nodes, [], Direction::Undirected).unwrap();
        let found = features(&graph, "all,orbits");
        assert_eq!((found.table.values().dim(), found.left_out.len()), ((nodes, 26), 2));
        let statistics = GraphStatistics::of(&graph, &Monitor::default()).unwrap();
        assert_eq!((statistics.isolated_nodes, statistics.density), (nodes, 0.0));
    }
}

#[test]
fn extreme_weights_give_finite_features() {
    let settings = FeatureSettings { weighted: true, ..FeatureSettings::default() };
    let graph = generators::karate_club();
    for weights in [[f64::MAX; 2], [5e-324; 2], [f64::MAX, 5e-324]] {
        let weights = graph.outgoing().map_arcs(|a, b, _| weights[(a + b) as usize % 2]);
        let found = compute(&graph.with_weights(weights).unwrap(), &settings, &Monitor::default());
        let ranks = column(&found.unwrap(), Feature::Pagerank);
        assert!((ranks.iter().sum::<f64>() - 1.0).abs() < 1e-8);
    }
}
