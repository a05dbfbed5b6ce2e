//! What we write reads back exactly, and so does what a naive writer makes of the other formats.

use std::path::PathBuf;

use ndarray::Array2;
use nodelens_graph_core::{
    Classes, Direction, Graph, GraphBuilder, LabelValues, Labels, NodeIds, NodeTable,
};
use nodelens_graph_io::{
    Content, Output, Outputs, read_graph, read_labels, read_pairs, read_table, read_table_alone,
};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::options;

/// Text made of everything that means something to a reader.
fn awkward() -> impl Strategy<Value = String> {
    let syntax = "[-+=@'\"#%`*<({}\\[,;|:. \t\r\n\u{0}\u{a0}\u{feff}0-2aé]{1,5}";
    let words = "source|target|id|node|weight|NA|Total|sep=;|graph|1e3|\\(0, 1\\)|[0-9]{1,2}";
    prop_oneof![3 => syntax, 1 => words]
}

fn ids(text: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<String>> {
    btree_set(text, 2..7).prop_map(Vec::from_iter).prop_shuffle()
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![
        (0..4).prop_map(f64::from),
        prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::ZERO
    ]
}

/// A graph with at least one edge.
fn graphs(ids: impl Strategy<Value = Vec<String>>) -> impl Strategy<Value = Graph> {
    let edges = vec((0..6_usize, 0..6_usize, 1e-3..1e3), 0..10);
    (ids, edges, any::<[bool; 2]>()).prop_map(|(ids, edges, [directed, weighted])| {
        let mut builder =
            GraphBuilder::new(if directed { Direction::Directed } else { Direction::Undirected });
        ids.iter().for_each(|id| builder.add_node(id));
        for (source, target, weight) in edges.into_iter().chain([(0, 1, 2.0)]) {
            builder.add_weighted_edge(&ids[source % ids.len()], &ids[target % ids.len()], weight);
        }
        let graph = builder.build().unwrap().graph;
        if weighted { graph } else { graph.unweighted() }
    })
}

fn direction(graph: &Graph) -> &'static str {
    if graph.is_directed() { "directed" } else { "" }
}

/// Runs `check` on an output with each of the extensions.
fn with_outputs(content: Content, extensions: &[&str], check: impl Fn(&Output, &PathBuf)) {
    let folder = tempfile::tempdir().unwrap();
    for extension in extensions {
        let path = folder.path().join("file").with_extension(extension);
        check(&Outputs::default().claim(&path, content).unwrap(), &path);
    }
}

/// A line for each node from its number and id, and one for each edge from its ends and weight.
fn lines(
    graph: &Graph,
    node: impl Fn(u32, &str) -> String,
    edge: impl Fn(u32, u32, Option<f64>) -> String,
) -> [String; 2] {
    let nodes = graph.nodes().map(|index| node(index + 1, graph.ids().get(index)) + "\n");
    let edges = graph
        .edges()
        .map(|e| edge(e.source + 1, e.target + 1, graph.is_weighted().then_some(e.weight)) + "\n");
    [nodes.collect(), edges.collect()]
}

fn around(before: &str, weight: Option<f64>, after: &str) -> String {
    weight.map_or_else(String::new, |weight| format!("{before}{weight}{after}"))
}

fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_alphanumeric() { c.to_string() } else { format!("&#{};", c as u32) })
        .collect()
}

#[track_caller]
fn assert_reads_as(text: String, flags: &str, graph: &Graph) {
    let read = crate::graph(&text, &format!("{flags} {}", direction(graph)));
    assert_eq!(read.unwrap().graph, *graph, "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edge_lists(graph in graphs(ids(awkward()))) {
        with_outputs(Content::Edges, &["csv", "tsv", "txt", "parquet"], |output, path| {
            output.write_graph(&graph).unwrap();
            assert_eq!(read_graph(path, &options(direction(&graph))).unwrap().graph, graph, "{path:?}");
            let pairs = [[1, 0], [0, 1], [1, 0]];
            output.edge_writer(&graph, None).write_pairs(&pairs).unwrap();
            assert_eq!(read_pairs(path, graph.ids(), Default::default()).unwrap(), pairs, "{path:?}");
        });
    }

    #[test]
    fn tables(ids in ids(awkward()), names in vec(awkward(), 1..4), values in vec(number(), 18)) {
        let ids = NodeIds::new(ids).unwrap();
        let values = Array2::from_shape_fn((ids.len(), names.len()), |(row, at)| values[3 * row + at]);
        let table = NodeTable::new(ids.clone(), names, values).unwrap();
        with_outputs(Content::Table, &["csv", "tsv", "json", "emb", "npy", "parquet"], |output, path| {
            output.write_table(&table).unwrap();
            let keeps_names = !["emb", "npy"].iter().any(|end| path.extension().unwrap() == *end);
            let expected = if keeps_names { table.clone() } else { NodeTable::embedding(ids.clone(), table.values().to_owned()).unwrap() };
            assert_eq!(read_table(path, &ids, &options("")).unwrap().table, expected, "{path:?}");
            assert_eq!(read_table_alone(path, &options("")).unwrap().table, expected, "{path:?}");
        });
    }

    #[test]
    fn labels(ids in ids(awkward()), name in awkward(), classes in vec(vec(awkward(), 1..3), 2), numbers in vec(number(), 2)) {
        let ids = NodeIds::new(ids).unwrap();
        let classes = LabelValues::Classes(Classes::from_names(&classes));
        for (values, kind) in [(classes, "kind=classes missing_label=none"), (LabelValues::Numbers(numbers), "kind=numbers")] {
            let labels = Labels { name: name.clone(), nodes: vec![0, ids.len() as u32 - 1], values };
            with_outputs(Content::Labels, &["csv", "tsv", "txt", "parquet"], |output, path| {
                output.write_labels(&ids, &labels).unwrap();
                assert_eq!(read_labels(path, &ids, &options(kind)).unwrap().labels, labels, "{path:?}");
            });
        }
    }

    #[test]
    fn gml_and_graphml(graph in graphs(ids("[ -~é\n]{1,4}"))) {
        let [nodes, edges] = lines(
            &graph,
            |number, id| format!("node [ id {number} label \"{}\" ]", escaped(id)),
            |source, target, weight| format!("edge [ source {source} target {target} {}]", around("weight ", weight, "")),
        );
        assert_reads_as(format!("graph [ directed {} {nodes} {edges} ]", u8::from(graph.is_directed())), "", &graph);

        let id = |number: u32| escaped(graph.ids().get(number - 1));
        let [nodes, edges] = lines(
            &graph,
            |number, _| format!("<node id='{}'/>", id(number)),
            |source, target, weight| {
                let data = around("<data key='k'>", weight, "</data>");
                format!("<edge source='{}' target='{}'>{data}</edge>", id(source), id(target))
            },
        );
        let (key, default) = ("<key id='k' for='edge' attr.name='weight'/>", direction(&graph));
        assert_reads_as(format!("<graphml>{key}<graph edgedefault='{default}'>{edges}{nodes}</graph></graphml>"), "", &graph);
    }

    #[test]
    fn pajek(graph in graphs(ids("[ -!#-~é]{1,4}"))) {
        let edge = |source, target, weight| format!("{source} {target}{}", around(" ", weight, ""));
        let [nodes, edges] = lines(&graph, |number, id| format!("{number} \"{id}\" 0.5 0.5"), edge);
        let section = if graph.is_directed() { "*Arcs" } else { "*Edges" };
        assert_reads_as(format!("*Vertices {}\n{nodes}{section}\n{edges}", graph.node_count()), "", &graph);
    }

    #[test]
    fn numbered_formats(graph in graphs((2..7).prop_map(|last: i32| (1..=last).map(|id| id.to_string()).collect()))) {
        let edge = |source, target, weight| format!("{source} {target}{}", around(" ", weight, ""));
        let [loops, edges] = lines(&graph, |number, _| edge(number, number, None), edge);
        let (nodes, entries) = (graph.node_count(), graph.edge_count());
        let [field, weights] = if graph.is_weighted() { ["real", "posweighted"] } else { ["pattern", "unweighted"] };
        let [symmetry, structure] = if graph.is_directed() { ["general", "asym"] } else { ["symmetric", "sym"] };
        let banner = format!("%%MatrixMarket matrix coordinate {field} {symmetry}");
        assert_reads_as(format!("{banner}\n{nodes} {nodes} {entries}\n{edges}"), "", &graph);
        assert_reads_as(format!("% {structure} {weights}\n{loops}{edges}"), "", &graph);

        let neighbors = |number: u32| String::from_iter(graph.neighbors(number - 1).iter().map(|node| format!(" {}", node + 1)));
        let [rows, _] = lines(&graph, |number, id| id.to_owned() + &neighbors(number), edge);
        assert_reads_as(rows, "format=adjlist", &graph.unweighted());
    }
}
