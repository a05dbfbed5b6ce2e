use std::collections::BTreeSet;

use ndarray::Array2;
use nodelens_evaluate::links::{LinkParams, Scorer, Similarity, SplitParams, Threshold};
use nodelens_graph_core::{
    Components, Direction, Graph, HeldOut, LinkSplit, Monitor, Sides, generators,
};

use crate::{assert_near, noise, table};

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
        SplitParams::default().split(&graph, None, Some(&times.collect::<Vec<_>>())).unwrap()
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
    assert_near(score(&split, Scorer::AdamicAdar).unwrap().threshold, 0.5 / 2f64.ln(), 1e-6);
    assert_near(score(&split, Scorer::DegreeProduct).unwrap().threshold, 1.5, 0.0);
    split.test.edges.push([1, 0]);
    assert!(score(&split, Scorer::AdamicAdar).is_err());
}

#[test]
fn an_arc_and_its_reverse_leave_together() {
    let edges = generators::erdos_renyi(200, 900, 0).unwrap();
    let arcs = edges.edges().flat_map(|it| [(it.source, it.target), (it.target, it.source)]);
    let graph = Graph::from_edges(200, arcs, Direction::Directed).unwrap();
    let LinkSplit { train, test, .. } = SplitParams::default().random(&graph).unwrap();
    assert_eq!(test.edges.len(), 2 * 135);
    assert!(test.edges.iter().all(|&[a, b]| !train.has_edge(b, a)));
}

#[test]
fn pairs_and_candidates_join_the_two_sides() {
    // Even nodes are users, and odd ones items.
    let random = generators::erdos_renyi(200, 2400, 0).unwrap();
    let graph = random.filter_edges(|edge| (edge.source + edge.target) % 2 == 1);
    let of_node = graph.nodes().map(|node| (node % 2) as u8).collect();
    let sides = Sides { names: Default::default(), prefixes: Default::default(), of_node };
    let split = SplitParams::default().split(&graph, Some(&sides), None).unwrap();
    let mut pairs = split.test.edges.iter().chain(&split.test.non_edges);
    assert!(pairs.all(|&[user, item]| user % 2 == 0 && item % 2 == 1));

    // Common neighbours score every item 0, so each of about 90 candidates is as likely.
    let task = LinkParams::default().prepare(&split, Some(&sides)).unwrap();
    let scores = task.score(Scorer::AdamicAdar, &Monitor::default()).unwrap();
    assert_near(scores.recall_at_10.estimate.mean, 10.0 / 90.0, 0.005);
    assert_eq!([scores.auc.estimate.mean, scores.matched_auc.estimate.mean], [0.5; 2]);
}

#[test]
fn knowing_components_or_degrees_is_chance_against_matched_pairs() {
    let within = |edge: &nodelens_graph_core::Edge| edge.source / 20 == edge.target / 20;
    let components = generators::erdos_renyi(600, 40_000, 0).unwrap().filter_edges(within);
    let of_component = table(600, 30, |row, at| f64::from(row / 20 == at));
    let hubs = generators::preferential_attachment(2000, 3, 0).unwrap();
    for (graph, scorer) in
        [(components, Scorer::Cosine(&of_component)), (hubs, Scorer::DegreeProduct)]
    {
        let split = SplitParams::default().random(&graph).unwrap();
        let scores = LinkParams::default().score(&split, scorer, &Monitor::default()).unwrap();
        assert!(scores.auc > 0.6, "{scores:?}");
        assert_near(scores.matched_auc, 0.5, 0.01);
    }
}

#[test]
fn an_embedding_of_popularity_is_not_judged_by_its_cosine() {
    let split =
        SplitParams::default().random(&generators::preferential_attachment(1500, 4, 0).unwrap());
    let task = LinkParams::default().prepare(&split.unwrap(), None).unwrap();
    let degrees = table(1500, 1, |row, _| task.train().degree(row as u32) as f64);
    let (similarity, scores) = task.score_embedding(&degrees, &Monitor::default()).unwrap();
    assert_ne!(similarity, Similarity::Cosine);
    assert!(scores.recall_at_10.estimate.low > 5.0 * 10.0 / 1500.0);
}

#[test]
fn an_embedding_of_sources_and_targets_is_judged_by_its_halves() {
    // Node a leads to the five nodes around a + 60, and has their place as its first half.
    let arcs = (0..200).flat_map(|a| (58..=62).map(move |step| (a, (a + step) % 200)));
    let split =
        SplitParams::default().random(&Graph::from_edges(200, arcs, Direction::Directed).unwrap());
    let task = LinkParams::default().prepare(&split.unwrap(), None).unwrap();
    let halves = table(200, 4, |row, at| {
        let angle = (row + if at < 2 { 60 } else { 0 }) as f64 / 200.0 * std::f64::consts::TAU;
        if at % 2 == 0 { angle.cos() } else { angle.sin() }
    });
    let (similarity, scores) = task.score_embedding(&halves, &Monitor::default()).unwrap();
    assert_eq!(similarity, Similarity::SourceTarget);
    assert_near(scores.recall_at_10.estimate.mean, 1.0, 1e-9);
}

#[test]
fn rules_equal_their_matrix_formulas() {
    let graph = generators::karate_club();
    let edges =
        Array2::from_shape_fn((34, 34), |(a, b)| f64::from(graph.has_edge(a as u32, b as u32)));
    let step = |from: &Array2<f64>, factor: fn(f64) -> f64| {
        let factors = edges.sum_axis(ndarray::Axis(0)).mapv(factor);
        ndarray::linalg::Dot::dot(&(from * &factors), &edges)
    };
    let (mut walks, mut pagerank) = (edges.clone(), Array2::zeros((34, 34)));
    for steps in 0..7 {
        walks = step(&walks, f64::recip);
        pagerank = pagerank + &walks * 0.85f64.powi(steps);
    }
    let root = |degree: f64| degree.powf(-0.5);
    let pairs = Vec::from_iter((0..34 * 34).map(|at| [at / 34, at % 34]));
    for (scorer, expected) in [
        (Scorer::AdamicAdar, step(&edges, |degree| degree.max(2.0).ln().recip())),
        (Scorer::ResourceAllocation, step(&edges, f64::recip)),
        (Scorer::PathsOfThree, step(&step(&edges, root), root)),
        (Scorer::PageRank, pagerank),
    ] {
        let fitted = scorer.fit(&graph, None, 0, &Monitor::default()).unwrap();
        let found = fitted.pairs(&pairs, &Monitor::default()).unwrap();
        // A single pair takes another way than many.
        let alone = fitted.pairs(&[[1, 33]], &Monitor::default()).unwrap();
        assert_near(alone[0], expected[[1, 33]], 1e-4);
        found
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found, expected, 1e-4));
    }
}

#[test]
fn recall_and_mrr_equal_those_of_sorting_all_pair_scores() {
    let (z, monitor) = (noise(200, 6, 0), Monitor::default());
    let embedding =
        table(200, 6, |row, at| z[[row, at]] + 3.0 * (row as f64 / 30.0 + at as f64).cos());
    for direction in [Direction::Undirected, Direction::Directed] {
        let split = SplitParams::default().random(&circle(direction)).unwrap();
        let LinkSplit { train, test, .. } = &split;
        let is_held = |a, b| {
            test.edges.contains(&[a, b]) || !train.is_directed() && test.edges.contains(&[b, a])
        };
        for scorer in Similarity::ALL.map(|similarity| similarity.of(&embedding)) {
            let fitted = scorer.fit(train, None, 0, &monitor).unwrap();
            let [mut sources, mut recall, mut mrr] = [0.0; 3];
            for a in train.nodes().filter(|&a| train.nodes().any(|b| is_held(a, b))) {
                let is_candidate =
                    |&b: &u32| a != b && !train.has_edge(a, b) && !train.has_edge(b, a);
                let pairs = Vec::from_iter(train.nodes().filter(is_candidate).map(|b| [a, b]));
                let mut ranked =
                    Vec::from_iter(fitted.pairs(&pairs, &monitor).unwrap().into_iter().zip(pairs));
                ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
                let hits =
                    Vec::from_iter((0..ranked.len()).filter(|&at| is_held(a, ranked[at].1[1])));
                recall += hits.partition_point(|&at| at < 10) as f64 / hits.len().min(10) as f64;
                mrr += 1.0 / (hits[0] + 1) as f64;
                sources += 1.0;
            }
            let scores = LinkParams::default().score(&split, scorer, &monitor).unwrap();
            assert_near(scores.recall_at_10, recall / sources, 1e-9);
            assert_near(scores.mrr, mrr / sources, 1e-6);
        }
    }
}

#[test]
fn a_split_without_non_edges_gets_them_drawn() {
    let graph = circle(Direction::Undirected);
    let mut split = SplitParams::default().random(&graph).unwrap();
    (split.test.non_edges, split.validation.non_edges) = Default::default();
    let LinkSplit { test, .. } =
        SplitParams::default().with_non_edges(split.clone(), None).unwrap();
    assert!(test.edges == split.test.edges && test.non_edges.len() == test.edges.len());
    assert!(test.non_edges.iter().all(|&[a, b]| !graph.has_edge(a, b)));
}
