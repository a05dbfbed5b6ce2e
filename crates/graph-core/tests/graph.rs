//! The graph against naive models and petgraph's own graph type.

use std::collections::BTreeMap;

use ndarray::array;
use nodelens_graph_core::generators::{self, Joining, PowerLaw, RoleGraph};
use nodelens_graph_core::*;
use petgraph::algo;
use proptest::prelude::*;

fn build(rows: &[(u32, u32, u8)], weighted: bool, direction: Direction) -> Built {
    let mut builder = GraphBuilder::new(direction);
    for (u, v, weight) in rows {
        match weighted {
            true => builder.add_weighted_edge(&u.to_string(), &v.to_string(), f64::from(*weight)),
            false => builder.add_edge(&u.to_string(), &v.to_string()),
        }
    }
    builder.build().unwrap()
}

fn rows() -> impl Strategy<Value = Vec<(u32, u32, u8)>> {
    prop::collection::vec((0..14u32, 0..14u32, 0..4u8), 1..40)
}

fn direction() -> impl Strategy<Value = Direction> {
    prop::sample::select(vec![Direction::Undirected, Direction::Directed])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(0),
        ..ProptestConfig::default()
    })]

    #[test]
    fn rows_merge_as_in_a_map(rows in rows(), weighted: bool, direction in direction()) {
        let Built { graph, merges } = build(&rows, weighted, direction);
        let mut expected = BTreeMap::new();
        for &(u, v, weight) in rows.iter().filter(|row| row.0 != row.1 && (!weighted || row.2 > 0)) {
            let ends = if direction == Direction::Directed { (u, v) } else { (u.min(v), u.max(v)) };
            let total = expected.entry(ends).or_insert(0.0);
            *total = if weighted { *total + f64::from(weight) } else { 1.0 };
        }
        let number = |node| graph.ids().get(node).parse::<u32>().unwrap();
        let scale = if merges.listed_both_ways { 2.0 } else { 1.0 };
        let edges = graph.edges().map(|e| ((number(e.source), number(e.target)), scale * e.weight));
        prop_assert_eq!(Vec::from_iter(edges), Vec::from_iter(expected));
        prop_assert_eq!(graph.edge_count() + merges.loops + merges.zero_weights + merges.repeats, rows.len());
        for edge in graph.edges() {
            let back = graph.incoming().find_arc(edge.target, edge.source).unwrap();
            prop_assert_eq!(graph.incoming().weight(back), edge.weight);
        }
    }

    #[test]
    fn row_order_changes_nothing(mut rows in rows(), direction in direction()) {
        let graph = build(&rows, true, direction).graph;
        rows.reverse();
        prop_assert_eq!(build(&rows, true, direction).graph, graph);
    }

    #[test]
    fn petgraph_round_trip_and_algorithms(rows in rows()) {
        let graph = build(&rows, true, Direction::Directed).graph;
        prop_assume!(graph.edge_count() > 0);
        let copy = graph.to_petgraph::<petgraph::Directed>();
        prop_assert_eq!(&Graph::from_petgraph(&copy, |&weight| Some(weight)).unwrap().graph, &graph);
        prop_assert_eq!(Components::of(&graph).count(), algo::connected_components(&copy));
        prop_assert_eq!(algo::kosaraju_scc(&graph).len(), algo::tarjan_scc(&copy).len());

        let mut rings = Rings::new(graph.node_count());
        for source in graph.nodes() {
            rings.search(graph.outgoing(), source, 2);
            let hops = algo::dijkstra(&copy, source.into(), None, |_| 1u32);
            for node in graph.nodes() {
                prop_assert_eq!(rings.hops(node), hops.get(&petgraph::graph::NodeIndex::<u32>::from(node)).copied().filter(|&hops| hops <= 2));
            }
            prop_assert!(rings.iter().zip(0..).all(|(ring, hop)| ring.iter().all(|&v| rings.hops(v) == Some(hop))));
        }
    }

    #[test]
    fn reversing_the_nodes_twice_restores_the_graph(rows in rows(), direction in direction()) {
        let graph = build(&rows, true, direction).graph;
        let reversed = Vec::from_iter(graph.nodes().rev());
        prop_assert_eq!(graph.induced(&reversed).induced(&reversed), graph);
    }
}

#[test]
fn edges_listed_both_ways_keep_their_weight() {
    let weights = |rows: &[_]| {
        Vec::from_iter(build(rows, true, Direction::Undirected).graph.edges().map(|e| e.weight))
    };
    assert_eq!(weights(&[(0, 1, 3), (1, 0, 3), (1, 2, 5), (2, 1, 5)]), [3.0, 5.0]);
    assert_eq!(weights(&[(0, 1, 3), (1, 0, 3), (1, 2, 5)]), [6.0, 5.0]);
}

#[test]
fn a_negative_weight_names_its_edge() {
    let mut builder = GraphBuilder::default();
    builder.add_weighted_edge("a", "b", -2.0);
    assert!(builder.build().unwrap_err().to_string().contains(r#""a" to "b" weighs -2"#));
}

#[test]
fn tables_join_by_id() {
    let table = |ids: [&str; 2], values| NodeTable::embedding(NodeIds::new(ids).unwrap(), values);
    let left = table(["a", "b"], array![[1.0], [2.0]]).unwrap();
    let joined = left.join(&table(["b", "a"], array![[20.0], [10.0]]).unwrap()).unwrap();
    assert_eq!(joined.values(), array![[1.0, 10.0], [2.0, 20.0]]);
    assert!(left.join(&table(["a", "c"], array![[0.0], [0.0]]).unwrap()).is_err());
    assert!(table(["a", "b"], array![[0.0], [f64::NAN]]).is_err());
}

#[test]
fn generators_have_the_sizes_of_their_formulas() {
    let size = |graph: Graph| (graph.node_count(), graph.edge_count());
    assert_eq!(size(generators::grid(3, 4)), (12, 17));
    assert_eq!(size(generators::barbell(10, 10)), (30, 101));
    assert_eq!(size(generators::karate_club()), (34, 78));
    assert_eq!(generators::erdos_renyi(9, 36, 0).unwrap(), generators::complete(9));
    assert_eq!(size(generators::preferential_attachment(50, 3, 0).unwrap()), (50, 3 * 47));
    let planted = PowerLaw { inside: 1.0, ..PowerLaw::default() }.generate(0).unwrap();
    let label = |node: u32| &planted.labels[node as usize];
    assert!(planted.graph.edges().all(|edge| label(edge.source) == label(edge.target)));
}

#[test]
fn the_role_graph_matches_the_paper() {
    for (joining, added) in
        [(Joining::UntilCovered, 15_000..40_000), (Joining::OnePartner, 4_985..5_001)]
    {
        let generators::Labelled { graph, labels } =
            RoleGraph { joining, ..RoleGraph::default() }.generate(1).unwrap();
        assert_eq!(graph.node_count(), 7600);
        assert!(added.contains(&(graph.edge_count() - 10_000)));
        for node in graph.nodes() {
            match labels[node as usize].as_str() {
                "w0" | "s0" | "ds0" | "w1" => assert_eq!(graph.degree(node), 5),
                "s1" => assert_eq!(graph.degree(node), 3),
                _ => assert!(joining == Joining::OnePartner || graph.degree(node) >= 2),
            }
        }
    }
}
