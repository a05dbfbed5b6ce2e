//! Every feature against its definition, on random graphs of every kind.

use nodelens_graph_core::{Direction, EdgeList, Graph, Monitor, NodeIds, Rings, generators};
use nodelens_node_features::{Feature, FeatureSettings, compute};
use proptest::prelude::*;

use crate::{assert_close, column};

/// Closeness, harmonic, eccentricity, betweenness and load, one source at a time.
fn path_features(graph: &Graph) -> [(Feature, Vec<f64>); 5] {
    let n = graph.node_count();
    let [mut reached, mut total, mut harmonic, mut farthest, mut between, mut load] =
        std::array::from_fn(|_| vec![0.0; n]);
    let (mut rings, pairs) = (Rings::new(n), ((n.max(3) - 1) * (n.max(3) - 2)) as f64);
    for source in graph.nodes() {
        rings.search(graph.outgoing(), source, n);
        farthest[source as usize] = rings.iter().len() as f64 - 1.0;
        let before = |node: u32| -> Vec<usize> {
            let is_before =
                |&&other: &&u32| rings.hops(other).map(|hops| hops + 1) == rings.hops(node);
            graph
                .incoming()
                .neighbors(node)
                .iter()
                .filter(is_before)
                .map(|&it| it as usize)
                .collect()
        };
        let (mut paths, mut by_paths, mut evenly) = (vec![1.0; n], vec![0.0; n], vec![0.0; n]);
        for &node in &rings.reached()[1..] {
            let (at, hops) = (node as usize, f64::from(rings.hops(node).unwrap()));
            paths[at] = before(node).iter().map(|&other| paths[other]).sum();
            reached[at] += 1.0;
            total[at] += hops;
            harmonic[at] += 1.0 / hops;
        }
        for &node in rings.reached()[1..].iter().rev() {
            let (at, before) = (node as usize, before(node));
            for &other in &before {
                by_paths[other] += (1.0 + by_paths[at]) * paths[other] / paths[at];
                evenly[other] += (1.0 + evenly[at]) / before.len() as f64;
            }
            between[at] += by_paths[at] / pairs;
            load[at] += evenly[at] / pairs;
        }
    }
    let closeness = |(r, total): (&f64, f64)| r * r / (total * (n - 1) as f64).max(1.0);
    [
        (Feature::Closeness, reached.iter().zip(total).map(closeness).collect()),
        (Feature::Harmonic, harmonic),
        (Feature::Eccentricity, farthest),
        (Feature::Betweenness, between),
        (Feature::Load, load),
    ]
}

/// Checks each path feature both alone and with the others, which fills the lanes differently.
fn check_path_features(graph: &Graph) {
    let together = crate::all_features(graph);
    for (feature, expected) in path_features(graph) {
        let settings = FeatureSettings::from_list(feature.name()).unwrap();
        let alone = compute(graph, &settings, &Monitor::default()).unwrap();
        assert_close(feature, &column(&alone, feature), &expected, 1e-7);
        assert_close(feature, &column(&together, feature), &expected, 1e-7);
    }
}

fn sum(graph: &Graph, term: impl Fn(u32) -> f64) -> f64 {
    graph.nodes().map(term).sum()
}

fn weight(graph: &Graph, a: u32, b: u32) -> f64 {
    graph.outgoing().find_arc(a, b).map_or(0.0, |arc| graph.outgoing().weight(arc))
}

fn constraint(graph: &Graph, u: u32) -> f64 {
    let tie = |a, b| weight(graph, a, b) + weight(graph, b, a);
    let p = |a, b| if tie(a, b) > 0.0 { tie(a, b) / sum(graph, |x| tie(a, x)) } else { 0.0 };
    let term = |v| (p(u, v) + sum(graph, |x| p(u, x) * p(x, v))).powi(2);
    sum(graph, |v| if tie(u, v) > 0.0 { term(v) } else { 0.0 })
}

fn clustering(graph: &Graph, u: u32) -> f64 {
    let tie = |a, b| f64::from(graph.has_edge(a, b)) + f64::from(graph.has_edge(b, a));
    let (degree, mutual) = (sum(graph, |v| tie(u, v)), sum(graph, |v| f64::from(tie(u, v) == 2.0)));
    let closed = sum(graph, |v| sum(graph, |w| tie(u, v) * tie(v, w) * tie(w, u)));
    closed / (2.0 * (degree * (degree - 1.0) - 2.0 * mutual)).max(1.0)
}

fn coreness(graph: &Graph) -> Vec<f64> {
    let mut cores = vec![0.0; graph.node_count()];
    let (mut left, mut core): (Vec<u32>, _) = (graph.nodes().collect(), 0);
    while !left.is_empty() {
        let rest = graph.induced(&left);
        let weakest = rest.nodes().min_by_key(|&node| rest.degree(node)).unwrap();
        core = core.max(rest.degree(weakest));
        cores[left.remove(weakest as usize) as usize] = core as f64;
    }
    cores
}

fn graphs() -> impl Strategy<Value = Graph> {
    (1..=24u32, any::<bool>(), any::<bool>()).prop_flat_map(|(nodes, directed, weighted)| {
        let direction = if directed { Direction::Directed } else { Direction::Undirected };
        let rows =
            proptest::collection::vec(([0..nodes, 0..nodes], 1.0..4.0), 0..=3 * nodes as usize);
        rows.prop_map(move |rows| {
            let (ends, weights) = rows.into_iter().unzip();
            let (ids, weights) = (NodeIds::numbered(nodes as usize), weighted.then_some(weights));
            EdgeList { ids, ends, weights, direction }.build().unwrap().graph
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        cases: 150,
        ..Default::default()
    })]

    #[test]
    fn path_features_equal_one_search_per_source(graph in graphs()) {
        check_path_features(&graph);
    }

    #[test]
    fn the_other_features_meet_their_definitions(graph in graphs()) {
        let (graph, n) = (&graph, graph.node_count() as f64);
        let settings = FeatureSettings { weighted: true, ..FeatureSettings::default() };
        let features = compute(graph, &settings, &Monitor::default()).unwrap();
        let check = |feature, expected: &dyn Fn(u32) -> f64| {
            let expected: Vec<f64> = graph.nodes().map(expected).collect();
            assert_close(feature, &column(&features, feature), &expected, 1e-7);
        };
        check(Feature::Constraint, &|node| constraint(graph, node));
        check(Feature::Clustering, &|node| clustering(graph, node));
        let cores = coreness(graph);
        check(Feature::Coreness, &|node| cores[node as usize]);

        let ranks = column(&features, Feature::Pagerank);
        let step = |a, b| match graph.outgoing().strength(a) {
            0.0 => 1.0 / n,
            total => weight(graph, a, b) / total,
        };
        check(Feature::Pagerank, &|b| 0.15 / n + 0.85 * sum(graph, |a| ranks[a as usize] * step(a, b)));

        // A vector without negative entries, which the matrix only stretches.
        let shared = |a, b| sum(graph, |x| weight(graph, a, x) * weight(graph, b, x));
        let matrices: [(_, &dyn Fn(u32, u32) -> f64); 2] =
            [(Feature::Eigenvector, &|a, b| weight(graph, a, b)), (Feature::Hub, &shared)];
        for (feature, matrix) in matrices {
            let inexact = features.approximate.iter().map(|it| it.feature);
            if inexact.chain(features.left_out.iter().map(|it| it.feature)).any(|it| it == feature) {
                prop_assert!(graph.edge_count() == 0 || graph.is_directed() && feature != Feature::Hub);
                continue;
            }
            let x = column(&features, feature);
            let product = |b| sum(graph, |a| x[a as usize] * matrix(a, b));
            let value = sum(graph, product) / x.iter().sum::<f64>();
            check(feature, &|node| product(node) / value);
        }
    }
}

#[test]
fn many_batches_and_blocks_give_the_same_paths() {
    // Sparse enough for trees, small components and one large one.
    let sparse = generators::erdos_renyi(1500, 1500, 1).unwrap();
    check_path_features(&sparse);
    let dense = generators::erdos_renyi(700, 3000, 2).unwrap();
    let arcs = dense
        .edges()
        .map(|e| if e.arc % 2 == 0 { (e.source, e.target) } else { (e.target, e.source) });
    check_path_features(&Graph::from_edges(700, arcs, Direction::Directed).unwrap());
    check_path_features(&generators::grid(6, 110));
}
