//! Values measured with networkx 3.6.1 and igraph 1.0.0.

use nodelens_graph_core::{Direction, Graph, generators};
use nodelens_node_features::Feature::{self, *};

use crate::{all_features, assert_close, column};

fn check<const N: usize>(graph: &Graph, nodes: [usize; N], expected: &[(Feature, [f64; N])]) {
    let features = all_features(graph);
    for (feature, values) in expected {
        let found = column(&features, *feature);
        assert_close(*feature, &nodes.map(|node| found[node]), values, 1e-6);
    }
}

#[test]
fn karate_club() {
    let expected = [
        (Degree, [0.484848, 0.030303, 0.515152]),
        (Closeness, [0.568966, 0.366667, 0.55]),
        (Pagerank, [0.096997, 0.009565, 0.100919]),
        (Load, [0.434683, 0.0, 0.298434]),
        (NeighborDegree, [4.3125, 16.0, 3.823529]),
        (Eigenvector, [0.355491, 0.052856, 0.373363]),
        (Harmonic, [23.166667, 13.5, 23.25]),
        (Betweenness, [0.437635, 0.0, 0.304075]),
        (Hub, [0.952132, 0.141566, 1.0]),
        (Constraint, [0.155423, 1.0, 0.156419]),
        (Coreness, [4.0, 1.0, 4.0]),
        (Eccentricity, [3.0, 4.0, 4.0]),
        (Clustering, [0.15, 0.0, 0.110294]),
    ];
    check(&generators::karate_club(), [0, 11, 33], &expected);
}

#[test]
fn a_disconnected_graph() {
    let edges = [(0, 1), (0, 2), (1, 2), (2, 3), (4, 5)];
    let expected = [
        (Closeness, [0.375, 0.375, 0.5, 0.3, 0.166667, 0.166667, 0.0]),
        (Pagerank, [0.159953, 0.159953, 0.238527, 0.091973, 0.162602, 0.162602, 0.024390]),
        (Eigenvector, [0.522721, 0.522721, 0.611628, 0.281845, 0.0, 0.0, 0.0]),
        (Constraint, [1.006944, 1.006944, 0.611111, 1.0, 1.0, 1.0, 0.0]),
        (Eccentricity, [2.0, 2.0, 1.0, 2.0, 1.0, 1.0, 0.0]),
    ];
    let graph = Graph::from_edges(7, edges, Direction::Undirected).unwrap();
    check(&graph, [0, 1, 2, 3, 4, 5, 6], &expected);
}

#[test]
fn a_directed_graph() {
    let arcs = [(0, 1), (1, 0), (1, 2), (2, 0), (2, 3), (4, 3)];
    let expected = [
        (Closeness, [0.4, 0.266667, 0.266667, 0.457143, 0.0, 0.0]),
        (Pagerank, [0.249444, 0.271633, 0.175049, 0.184665, 0.059605, 0.059605]),
        (Load, [0.05, 0.1, 0.1, 0.0, 0.0, 0.0]),
        (Betweenness, [0.05, 0.1, 0.1, 0.0, 0.0, 0.0]),
        (NeighborDegree, [2.0, 1.5, 0.5, 0.0, 0.0, 0.0]),
        (Eigenvector, [0.693443, 0.523464, 0.395152, 0.298291, 0.0, 0.0]),
        (Harmonic, [2.0, 1.5, 1.5, 2.833333, 0.0, 0.0]),
        (Hub, [0.0, 0.801938, 1.0, 0.0, 0.445042, 0.0]),
        (Constraint, [0.913580, 0.913580, 0.728395, 0.5, 1.0, 0.0]),
        (Coreness, [2.0, 2.0, 2.0, 1.0, 1.0, 0.0]),
        (Eccentricity, [3.0, 2.0, 2.0, 0.0, 1.0, 0.0]),
        (Clustering, [0.5, 0.5, 0.333333, 0.0, 0.0, 0.0]),
    ];
    let graph = Graph::from_edges(6, arcs, Direction::Directed).unwrap();
    check(&graph, [0, 1, 2, 3, 4, 5], &expected);
}
