//! What holds for every score: no panic or NaN, the same bits on any threads, and checked input.

use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::communities::CommunityParams;
use nodelens_evaluate::links::{LinkParams, Scorer, SplitParams};
use nodelens_evaluate::probes::ProbeParams;
use nodelens_evaluate::psi::PsiParams;
use nodelens_evaluate::tasks::{Model, TaskParams};
use nodelens_evaluate::{Error, Scope, baselines, explain};
use nodelens_graph_core::{
    Cancelled, Direction, Graph, LabelValues, Labels, Monitor, NodeTable, generators,
};
use nodelens_numerics::parallel::with_threads;
use proptest::collection::vec;
use proptest::sample::select;

use crate::{noise, table};

/// Every score of `embedding`, printed.
fn all_scores(
    graph: &Graph,
    embedding: &NodeTable,
    monitor: &Monitor,
) -> Vec<Result<String, Error>> {
    let features = baselines::degree(graph);
    let classes =
        Labels::from_classes("c", &Vec::from_iter(graph.nodes().map(|v| (v % 3).to_string())));
    let numbers = Labels {
        values: LabelValues::Numbers(graph.nodes().map(f64::from).collect()),
        ..classes.clone()
    };
    let psi = |joint| {
        let samples =
            PsiParams { joint, ..Default::default() }.prepare(&features, None, monitor)?;
        let psi = samples.score(embedding, monitor)?;
        Ok(format!("{psi:?} {:?}", explain::dimensions(&features, embedding, &psi)?))
    };
    let probes = ProbeParams { repeats: Some(2), trees: 9, ..Default::default() }
        .prepare(&features, Scope::All);
    let cge = CgeParams { landmarks: 6, seed: 0 }.prepare(graph, None, monitor);
    let communities = CommunityParams::default().prepare(graph, None, monitor);
    let links = |scorer| {
        LinkParams::default().score(&SplitParams::default().random(graph)?, scorer, monitor)
    };
    let mut scores = vec![
        psi(false),
        psi(true),
        printed(probes.and_then(|probes| probes.score(embedding, monitor))),
        printed(cge.and_then(|cge| cge.score(embedding, monitor))),
        printed(ClusterParams::default().score(embedding, Some(&classes), monitor)),
        printed(links(Scorer::Cosine(embedding))),
        printed(links(Scorer::InnerProduct(embedding))),
        printed(communities.and_then(|probe| probe.score(embedding, monitor))),
        printed(links(Scorer::Learned(embedding))),
    ];
    for (model, standardize) in
        [(Model::Linear, true), (Model::Linear, false), (Model::Trees, false)]
    {
        let params = TaskParams { model, standardize, repeats: 2, trees: 9, ..Default::default() };
        scores.extend(
            [&classes, &numbers].map(|l| printed(params.score(embedding, l, Scope::All, monitor))),
        );
    }
    scores
}

fn printed(result: Result<impl std::fmt::Debug, Error>) -> Result<String, Error> {
    result.map(|scores| format!("{scores:?}"))
}

#[test]
fn scores_have_the_same_bits_on_any_number_of_threads() {
    let (graph, z) = (generators::preferential_attachment(1200, 3, 0).unwrap(), noise(1200, 20, 0));
    let embedding =
        table(1200, 20, |row, at| z[[row, at]] + (graph.degree(row as u32) as f64).ln());
    let on = |threads| {
        with_threads(threads, || all_scores(&graph, &embedding, &Monitor::default())).unwrap()
    };
    let scores = on(1);
    assert!(scores.iter().all(Result::is_ok) && scores == on(2) && scores == on(7));
}

#[test]
fn every_score_notices_cancellation() {
    let (graph, monitor) = (generators::karate_club(), Monitor::default());
    monitor.cancel();
    let scores = all_scores(&graph, &baselines::degree(&graph), &monitor);
    assert!(scores.iter().all(|score| *score == Err(Cancelled.into())));
}

#[test]
fn rows_in_another_order_are_refused() {
    let graph = generators::karate_club();
    let reversed = baselines::degree(&graph).select_rows(&Vec::from_iter(graph.nodes().rev()));
    let scores = all_scores(&graph, &reversed, &Monitor::default());
    // Clustering and the tasks see no graph to compare the ids with.
    let refused = scores.iter().filter(|score| matches!(score, Err(Error::RowOrder { .. })));
    assert_eq!(refused.count(), 8);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn tiny_graphs_and_extreme_values_give_finite_scores_or_an_error(
        nodes in 0..16usize,
        edges in vec((0..16u32, 0..16u32), 0..60),
        direction in select(&[Direction::Undirected, Direction::Directed][..]),
        columns in 1..4usize,
        values in vec(select(&[0.0, 0.0, 1.0, -2.5, 1e-310, 1e-30, 1e30, f64::MAX, f64::MIN][..]), 1..12),
    ) {
        let edges = edges.into_iter().filter(|&(a, b)| (a.max(b) as usize) < nodes);
        let graph = Graph::from_edges(nodes, edges, direction).unwrap();
        let embedding = table(nodes, columns, |row, at| values[(row * columns + at) % values.len()]);
        for score in all_scores(&graph, &embedding, &Monitor::default()).into_iter().flatten() {
            proptest::prop_assert!(!score.contains("NaN") && !score.contains("inf"), "{}", score);
        }
    }
}
