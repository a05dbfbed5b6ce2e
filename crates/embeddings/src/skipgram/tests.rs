use nodelens_graph_core::{Direction, Graph, NodeTable, generators};
use nodelens_numerics::{random, simd};

use crate::{Error, Method, Model, Request};

const GROUPS: u32 = 6;

/// 600 nodes. Most edges stay within a group, which is a node's remainder by [`GROUPS`].
fn planted_groups() -> Graph {
    let mut rng = random::stream(1, &[]);
    let edges = (0..3600).map(|edge| {
        let (source, drawn) = (edge % 600, random::below(&mut rng, 600) as u32);
        (source, if edge < 3000 { drawn - drawn % GROUPS + source % GROUPS } else { drawn })
    });
    Graph::from_edges(600, edges, Direction::Undirected).unwrap()
}

/// The share of `nodes` whose nearest neighbour among `known` is of their own group.
fn accuracy(table: &NodeTable, nodes: &[u32], known: &[u32]) -> f64 {
    let is_right = |&&node: &&u32| {
        let distance = |other: u32| simd::squared_distance(table.row(node), table.row(other));
        let others = known.iter().filter(|&&other| other != node);
        let nearest = others.min_by(|&&a, &&b| distance(a).total_cmp(&distance(b))).unwrap();
        nearest % GROUPS == node % GROUPS
    };
    nodes.iter().filter(is_right).count() as f64 / nodes.len() as f64
}

fn embed(method: &str, graph: &Graph, dimension: usize) -> Result<NodeTable, Error> {
    Ok(method.parse::<Method>()?.embed(graph, &Request::with_dimension(dimension))?.table)
}

fn train(method: &str, graph: &Graph) -> (NodeTable, Model) {
    let method: Method = method.parse().unwrap();
    let request = Request { keep_model: true, ..Request::with_dimension(16) };
    let embedding = method.embed(graph, &request).unwrap();
    (embedding.table, Model::new(method, embedding.learned.unwrap()))
}

#[test]
fn proximity_methods_find_planted_groups() {
    let graph = planted_groups();
    let nodes = Vec::from_iter(graph.nodes());
    let walks = ["deepwalk", "deepwalk:negatives=12:window=3", "node2vec:p=0.5:q=2:negatives=1"];
    let methods = walks.into_iter().chain(["line", "line:order=first", "line:order=second"]);
    let found = methods.map(|method| {
        let at = |dimension| accuracy(&embed(method, &graph, dimension).unwrap(), &nodes, &nodes);
        (method, at(9).min(at(40)))
    });
    // Five edges in six are drawn within a group, so following one at random does about as well.
    let found = Vec::from_iter(found);
    assert!(found.iter().all(|&(_, accuracy)| accuracy > 5.0 / 6.0), "{found:?}");
}

#[test]
fn new_nodes_are_folded_in_by_id_and_old_vectors_stay() {
    let graph = planted_groups();
    let (new, old): (Vec<u32>, Vec<u32>) = graph.nodes().rev().partition(|node| node % 11 == 0);
    let proximity = ["deepwalk", "node2vec:q=2", "line"];
    for method in proximity.into_iter().chain(["struc2vec", "role2vec", "role2vec:labels=wl"]) {
        let (before, model) = train(method, &graph.induced(&old));
        let model = Model::from_bytes(&model.to_bytes()).unwrap();
        let after = model.apply(&graph, &Request::default()).unwrap().table;
        assert_eq!(after.select_rows(&old), before, "{method}");
        assert!(new.iter().all(|&node| after.row(node).iter().any(|&x| x != 0.0)), "{method}");
        assert!(!proximity.contains(&method) || accuracy(&after, &new, &old) > 0.9, "{method}");
    }
}

#[test]
fn a_damaged_or_foreign_model_is_an_error() {
    let club = generators::karate_club();
    let (_, model) = train("deepwalk", &club.induced(&[0, 1, 2, 3]));
    let damages = [
        ("/learned/skipgram/dimension", "0"),
        ("/learned/skipgram/dimension", "8"),
        ("/learned/skipgram/dimension", "18446744073709551615"),
        ("/learned/skipgram/ids", r#"["1"]"#),
        ("/learned/skipgram/ids", r#"["a", "b", "c", "d"]"#),
        ("/learned/skipgram/spaces", "[]"),
        ("/learned/skipgram/spaces/0/contexts", "[]"),
        ("/learned/skipgram/spaces/0/contexts/0", "[1]"),
        ("/learned/skipgram/spaces/0/inputs/5", "1e30"),
        ("/method", r#""line""#),
        ("/method", r#""role2vec:labels=wl""#),
    ];
    for (pointer, value) in damages {
        let mut document = serde_json::to_value(&model).unwrap();
        *document.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
        let applied = Model::from_bytes(document.to_string().as_bytes())
            .and_then(|model| model.apply(&club, &Request::default()));
        assert!(matches!(applied, Err(Error::Model(_))), "{pointer} = {value}");
    }
}

#[test]
fn nodes_in_symmetric_places_share_a_structural_vector() {
    let barbell = generators::barbell(10, 10);
    let inside = Vec::from_iter(barbell.nodes().filter(|&node| barbell.degree(node) == 9));
    let on_bar = barbell.nodes().find(|&node| barbell.degree(node) == 2).unwrap();
    for method in ["struc2vec", "struc2vec:compress=true:layers=2:candidates=2", "role2vec"] {
        let table = embed(method, &barbell, 4).unwrap();
        assert!(inside.iter().all(|&node| table.row(node) == table.row(inside[0])), "{method}");
        assert_ne!(table.row(on_bar), table.row(inside[0]), "{method}");
    }
}

#[test]
fn the_smallest_graphs_and_dimensions_work() {
    let arc = Graph::from_edges(3, [(0, 1)], Direction::Directed).unwrap();
    let short = ["deepwalk:walks=1:length=2", "line:samples=1", "line:order=second"];
    for method in short.into_iter().chain(["struc2vec", "role2vec", "role2vec:labels=wl"]) {
        for graph in [&generators::path(2), &arc] {
            assert_eq!(embed(method, graph, 1).unwrap().columns().len(), 1, "{method}");
        }
    }
}

#[test]
fn a_hub_does_not_make_training_diverge() {
    for method in ["line", "line:rate=0.1", "deepwalk:rate=0.1:walks=1", "role2vec:rate=1"] {
        for leaves in [40, 3000] {
            let table = embed(method, &generators::star(leaves), 16).unwrap();
            assert!(table.values().iter().all(|value| value.abs() < 10.0), "{method}, {leaves}");
        }
    }
}

#[test]
fn the_leaves_of_a_large_star_stay_small_in_first_order_line() {
    let line = crate::Line { order: crate::LineOrder::First, ..crate::Line::default() };
    let request = Request { seed: 3, ..Request::with_dimension(8) };
    let table = crate::Embedder::embed(&line, &generators::star(20_000), &request).unwrap().table;
    assert!(table.values().iter().all(|value| value.abs() < 10.0));
}

#[test]
fn a_rate_that_diverges_is_named() {
    let result = embed("deepwalk:walks=2:rate=1:negatives=100", &generators::star(3000), 16);
    assert!(matches!(result, Err(Error::Setting { name: "rate", .. })));
}
