use ndarray::Array2;
use nodelens_evaluate::cge::{CgeParams, combined};
use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_numerics::dense;

use crate::{assert_near, noise, table};

#[test]
fn the_karate_club_gives_the_published_scores() {
    let graph = generators::karate_club();
    let communities =
        "0000111020100022102020233323322322".bytes().map(u32::from).collect::<Vec<_>>();
    let normalised = Array2::from_shape_fn((34, 34), |(a, b)| {
        let (a, b) = (a as u32, b as u32);
        f64::from(graph.has_edge(a, b)) / ((graph.degree(a) * graph.degree(b)) as f64).sqrt()
    });
    let vectors = dense::symmetric_eigen(normalised.view()).unwrap().vectors;
    let cge =
        CgeParams::default().prepare(&graph, Some(&communities), &Monitor::default()).unwrap();
    let found =
        cge.score(&table(34, 2, |row, at| vectors[[row, at + 1]]), &Monitor::default()).unwrap();
    assert_near(found.global, 0.008543633514461194, 1e-12);
    assert_near(found.local, 0.0304, 0.0034 + found.local_error);
    assert_eq!((found.global_alpha, found.landmarks), (2.25, None));
}

#[test]
fn planted_communities_are_detected_and_their_embedding_wins() {
    let z = noise(600, 6, 0);
    // Six groups of 100, in a ring.
    let inside =
        (0..600).flat_map(|a| [1, 7, 18, 31, 45].map(|step| (a, a / 100 * 100 + (a + step) % 100)));
    let edges = inside.chain((0..600).step_by(5).map(|a| (a, (a + 100) % 600)));
    let good = table(600, 6, |row, at| f64::from(row / 100 == at) + 0.1 * z[[row, at]]);
    let bad = table(600, 6, |row, at| z[[row, at]]);
    for direction in [Direction::Undirected, Direction::Directed] {
        let graph = Graph::from_edges(600, edges.clone(), direction).unwrap();
        let [exact, rough] = [600, 100].map(|landmarks| {
            let cge = CgeParams { landmarks, seed: 0 }
                .prepare(&graph, None, &Monitor::default())
                .unwrap();
            assert_eq!(cge.communities(), 6);
            [&good, &bad].map(|embedding| cge.score(embedding, &Monitor::default()).unwrap())
        });
        for [good, bad] in [&exact, &rough] {
            // A sixth of the non-edges lie within a group, and noise can only guess.
            assert!(good.local < 1.0 / 6.0 && bad.local > 0.4 && bad.global > 5.0 * good.global);
            assert_eq!(combined([good, bad])[0], 1.0);
        }
        assert_eq!(rough[0].landmarks, Some(100));
        assert_near(rough[0].global, exact[0].global, 0.01);
    }
}

#[test]
fn a_directed_weighted_graph_agrees_with_a_numpy_version() {
    let arcs = (0..30)
        .flat_map(|a| [(a + 1) % 30, (a * 7 + 3) % 30, a / 10 * 10 + a * a % 10].map(|b| (a, b)));
    let graph = Graph::from_edges(30, arcs, Direction::Directed).unwrap();
    let weights = graph.edges().map(|edge| f64::from(1 + (edge.source + 2 * edge.target) % 3));
    let graph = graph.with_weights(weights.collect()).unwrap();
    let communities = Vec::from_iter(graph.nodes().map(|node| node / 10));
    let cge =
        CgeParams::default().prepare(&graph, Some(&communities), &Monitor::default()).unwrap();
    let embedding = table(30, 2, |i, at| [i + i * i % 7, i * 5 % 11][at] as f64);
    let found = cge.score(&embedding, &Monitor::default()).unwrap();
    assert_near(found.global, 0.017678642682293664, 1e-12);
    assert_eq!(found.global_alpha, 10.0);
}
