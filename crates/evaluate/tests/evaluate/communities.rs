use nodelens_evaluate::communities::CommunityParams;
use nodelens_graph_core::{Direction, Graph, Monitor, NodeTable, generators};

use crate::{assert_near, noise, table};

fn score(graph: &Graph, embedding: &NodeTable) -> f64 {
    let probe = CommunityParams::default().prepare(graph, None, &Monitor::default()).unwrap();
    probe.score(embedding, &Monitor::default()).unwrap().estimate.mean
}

#[test]
fn the_score_is_the_accuracy_beyond_a_constant_guess() {
    let edges = (0..400).flat_map(|a| (a / 50 * 50..a).map(move |b| (a, b)));
    let cliques = Graph::from_edges(400, edges, Direction::Undirected).unwrap();
    assert_eq!(score(&cliques, &table(400, 8, |row, at| f64::from(row / 50 == at))), 1.0);
    // Telling only pairs of cliques apart is right half of the time, and a guess an eighth.
    let by_pairs = table(400, 4, |row, at| f64::from(row / 100 == at));
    assert_near(score(&cliques, &by_pairs), (0.5 - 0.125) / 0.875, 0.01);
    let z = noise(400, 8, 0);
    assert!(score(&cliques, &table(400, 8, |row, at| z[[row, at]])) < 0.05);
}

#[test]
fn a_clique_has_no_communities_to_learn() {
    assert_eq!(score(&generators::complete(30), &table(30, 2, |row, at| (row + at) as f64)), 0.0);
}
