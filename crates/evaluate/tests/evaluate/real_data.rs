//! Tests on the public data sets in the folder that `NODELENS_DATA` names.

use std::fs::File;
use std::io::read_to_string;
use std::path::PathBuf;

use nodelens_evaluate::baselines;
use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::psi::PsiParams;
use nodelens_graph_core::{Direction, Graph, Monitor};
use nodelens_numerics::stats;

use crate::{assert_near, table};

/// The numbers on each line of a file.
fn rows(name: &str) -> Vec<Vec<f64>> {
    let folder = PathBuf::from(std::env::var_os("NODELENS_DATA").expect("NODELENS_DATA is set"));
    let file = File::open(folder.join(name)).unwrap();
    let text = if name.ends_with(".gz") {
        read_to_string(flate2::read::GzDecoder::new(file))
    } else {
        read_to_string(file)
    };
    let numbers = |line: &str| line.split_whitespace().map(|cell| cell.parse().unwrap()).collect();
    text.unwrap().lines().map(numbers).collect()
}

#[test]
#[ignore = "reads NODELENS_DATA"]
fn landmarks_give_the_published_cge_scores() {
    // The edges count nodes from 1, and the embedding from 0.
    let edges = rows("cge-10k/10k.edgelist.gz")
        .into_iter()
        .map(|row| (row[0] as u32 - 1, row[1] as u32 - 1));
    let graph = Graph::from_edges(10_000, edges, Direction::Undirected).unwrap();
    let communities = Vec::from_iter(rows("cge-10k/10k.ecg").iter().map(|row| row[0] as u32));
    let mut vectors = rows("cge-10k/10k.embedding.gz");
    vectors.sort_by_key(|row| row[0] as u32);
    let embedding = table(10_000, 32, |row, at| vectors[row][at + 1]);

    let params = CgeParams { landmarks: 200, ..Default::default() };
    let cge = params.prepare(&graph, Some(&communities), &Monitor::default()).unwrap();
    let found = cge.score(&embedding, &Monitor::default()).unwrap();
    assert_near(found.global, 0.002961243353776198, 1e-12);
    assert_near(found.local, 0.0017, 0.0008);
    assert_eq!((found.global_alpha, found.landmarks), (6.25, Some(256)));
}

#[test]
#[ignore = "reads NODELENS_DATA"]
fn wide_noise_does_not_learn_the_degrees_of_airports() {
    let edges = rows("brazil-airports/brazil-airports.edgelist");
    let edges = edges.iter().map(|row| (row[0] as u32, row[1] as u32));
    let graph = Graph::from_edges(131, edges, Direction::Undirected).unwrap();
    let degree = baselines::degree(&graph).select_columns(&[0]);
    let held_out = |seed| {
        let params = PsiParams { seed, ..Default::default() };
        let samples = params.prepare(&degree, None, &Monitor::default()).unwrap();
        let found = samples.score(&baselines::random(graph.ids(), 128, seed), &Monitor::default());
        found.unwrap().scores[0].psi_held_out.unwrap()
    };
    let mean = stats::mean(&Vec::from_iter((0..5).map(held_out)));
    assert!(mean >= 0.9, "{mean}");
}
