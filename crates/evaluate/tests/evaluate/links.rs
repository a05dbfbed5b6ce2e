use std::collections::BTreeSet;

use nodelens_evaluate::links::{LinkParams, Scorer, SplitParams, Threshold};
use nodelens_graph_core::{Components, Direction, Graph, HeldOut, LinkSplit, Monitor, generators};

use crate::{assert_near, table};

/// A circle of 200 nodes, each linked to the next five.
fn circle(direction: Direction) -> Graph {
    let edges = (0..200).flat_map(|a| (1..=5).map(move |step| (a, (a + step) % 200)));
    Graph::from_edges(200, edges, direction).unwrap()
}

#[test]
fn a_random_split_partitions_the_edges_and_keeps_components() {
    for graph in [circle(Direction::Directed), generators::erdos_renyi(300, 500, 0).unwrap()] {
        let LinkSplit { train, validation, test, .. } =
            SplitParams::default().random(&graph).unwrap();
        assert_eq!(Components::of(&train).of_node, Components::of(&graph).of_node);
        assert_eq!(test.edges.len(), graph.edge_count() * 15 / 100);
        let held = BTreeSet::from_iter([validation.edges, test.edges].concat());
        assert_eq!(held.len() + train.edge_count(), graph.edge_count());
        assert!(held.iter().all(|&[a, b]| graph.has_edge(a, b) && !train.has_edge(a, b)));
        let absent = BTreeSet::from_iter([validation.non_edges, test.non_edges].concat());
        assert!(absent.len() == held.len() && absent.iter().all(|&[a, b]| !graph.has_edge(a, b)));
    }
    assert!(SplitParams::default().random(&generators::tree(20)).is_err());
}

#[test]
fn changing_later_edges_cannot_change_the_training_graph() {
    let past = circle(Direction::Undirected);
    let split_with = |reach: u32| {
        let future = (0..200).map(|a| (a, (a + reach) % 200));
        let edges = past.edges().map(|edge| (edge.source, edge.target)).chain(future);
        let graph = Graph::from_edges(200, edges, Direction::Undirected).unwrap();
        let times = graph.edges().map(|edge| f64::from(!past.has_edge(edge.source, edge.target)));
        SplitParams::default().by_time(&graph, &times.collect::<Vec<_>>()).unwrap()
    };
    let (one, other) = (split_with(9), split_with(31));
    assert!(one.train == past && other.train == past && one.test != other.test);
}

#[test]
fn geometry_predicts_links_and_equal_degrees_do_not() {
    let angle = |row: usize| row as f64 / 200.0 * std::f64::consts::TAU;
    let embedding = table(200, 2, |row, at| [angle(row).cos(), angle(row).sin()][at]);
    for direction in [Direction::Undirected, Direction::Directed] {
        let split = SplitParams::default().random(&circle(direction)).unwrap();
        let score =
            |scorer| LinkParams::default().score(&split, scorer, &Monitor::default()).unwrap();
        for scorer in [Scorer::Cosine(&embedding), Scorer::Learned(&embedding), Scorer::AdamicAdar]
        {
            assert!(score(scorer).auc > 0.95 && score(scorer).accuracy > 0.9, "{scorer:?}");
        }
        assert!(score(Scorer::DegreeProduct).auc < 0.55);
    }
}

#[test]
fn an_imported_split_is_scored_by_the_formulas_and_checked_for_leaks() {
    let test = HeldOut { edges: vec![[0, 2]], non_edges: vec![[0, 3]] };
    let mut split = LinkSplit {
        train: generators::path(4),
        validation: HeldOut::default(),
        test,
        notices: vec![],
    };
    let params = LinkParams { threshold: Threshold::Median, ..Default::default() };
    let score = |split: &LinkSplit, scorer| params.score(split, scorer, &Monitor::default());
    assert_near(score(&split, Scorer::AdamicAdar).unwrap().threshold, 0.5 / 2f64.ln(), 1e-12);
    assert_near(score(&split, Scorer::DegreeProduct).unwrap().threshold, 1.5, 0.0);
    split.test.edges.push([1, 0]);
    assert!(score(&split, Scorer::AdamicAdar).is_err());
}
