//! The rows of `fixtures/exports/expected.tsv`, as far as reading goes, and other files of their
//! kinds.

use std::path::PathBuf;

use nodelens_graph_core::{Dataset, Graph, LabelValues, NodeIds};
use nodelens_graph_io::{
    Error, GraphFiles, Inputs, LoadedGraph, parse_labels, parse_table, read_graph,
};

use crate::{assert_refused, assert_says, fixture, graph, options, spell, told, worded};

fn export(name: &str) -> PathBuf {
    fixture("../exports").join(name)
}

fn read(name: &str, flags: &str) -> LoadedGraph {
    read_graph(export(name), &options(flags)).unwrap_or_else(|error| panic!("{error}"))
}

fn total_weight(graph: &Graph) -> f64 {
    graph.edges().map(|edge| edge.weight).sum()
}

#[test]
fn graphs_have_their_nodes_edges_and_sides() {
    for (file, flags, nodes, edges, is_two_sided) in [
        ("sif.sif", "", 14, 24, false),
        ("sif.sif", "format=edgelist", 14, 24, false),
        ("sif-multi.sif", "", 11, 16, false),
        ("triples.txt", "", 25, 50, false),
        ("neo4j-bulk.csv", "", 16, 30, true),
        ("neo4j-id-spaces.csv", "", 14, 24, true),
        ("apoc-all.csv", "", 9, 14, false),
        ("ratings-overlap.csv", "", 27, 60, true),
        ("ratings-overlap-noheader.data", "two_sided", 27, 60, true),
        ("ratings-colons.dat", "", 24, 40, true),
        ("spark.csv", "", 20, 40, false),
        ("node-link.json", "", 10, 16, false),
        ("labelled-pairs.csv", "", 30, 50, false),
        ("labelled-pairs.csv", "weights=none", 30, 100, false),
        ("float-ids.csv", "", 15, 30, false),
        ("r-sci.csv", "", 14, 25, false),
        ("one-space.tsv", "", 4, 5, false),
        ("string-web.tsv", "", 20, 45, false),
        ("biogrid.tab3.txt", "", 15, 28, false),
        ("gephi-mixed.csv", "directed", 4, 5, false),
        ("gephi-mixed.gml", "directed", 3, 3, false),
        ("snap-undirected.txt", "directed", 3, 4, false),
        ("twomode-matrix.net", "", 5, 4, true),
        ("out.ratings", "", 4, 4, true),
        ("out.multirate", "", 4, 3, true),
    ] {
        let loaded = read(file, flags);
        let found = (loaded.graph.node_count(), loaded.graph.edge_count(), loaded.sides.is_some());
        assert_eq!(found, (nodes, edges, is_two_sided), "{file}: {}", told(&loaded));
        assert!(!told(&loaded).contains("comment"), "{file}");
    }
    for (file, flags, nodes) in [
        ("ratings-overlap.csv", "one_sided", 15),
        ("float-ids.csv", "literal_ids", 23),
        ("excel-sci.csv", "literal_ids", 8),
    ] {
        assert_eq!(read(file, flags).graph.node_count(), nodes, "{file}");
    }
    assert!(read("bipartite-links.csv", "").sides.is_some());
    // A pipe has no extension.
    let piped = graph(std::fs::read(export("sif-multi.sif")).unwrap(), "").unwrap();
    assert_eq!(piped.graph, read("sif-multi.sif", "").graph);
}

#[test]
fn doubts_are_named() {
    assert_says(&told(&read("ratings-overlap-noheader.data", "")), "--two-sided");
    assert_says(&told(&read("excel-dates.csv", "")), "spreadsheet|dates|1-Mar");
    assert_refused(read_graph(export("excel-sci.csv"), &options("")), "spreadsheet rounded");
    assert_refused(read_graph(export("no-target.csv"), &options("")), "weight|--target");
    assert_refused(graph("1,2,1\n2,3,0\n3,4,1\n4,1,1\n", ""), "--weights 3|--weights none");
    assert_refused(graph("A a\tB b\t1\nB b\tC c\t0\n", ""), "only 0 and 1");
    assert_refused(graph("a x p\nb x q\nc y r\n", ""), "--target 2|--target 3");
    assert_refused(graph("a,b,weight\n1,2,-3\n", ""), "line 2|--edge-attributes");
    assert_refused(
        graph(r#"{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 0}]}"#, ""),
        "link 1",
    );
}

#[test]
fn what_a_format_declares_is_followed() {
    for (file, expected) in [
        ("yed.graphml", "Ann-Bob"),
        ("latin1.graphml", "Zürich-b"),
        ("entities.gml", "B-Müller"),
        ("twomode-matrix.net", "a-x:1 a-z:1 b-y:1 b-z:1"),
        ("out.ratings", "L1-R1 L1-R2 L2-R1 L2-R2"),
        ("out.multirate", "L1-R1 L1-R2 L2-R2"),
        ("out.positive", "1-2:3 1-3:1 2-3:1"),
    ] {
        assert_eq!(spell(&read(file, "").graph), expected);
    }
}

#[test]
fn other_files_of_these_kinds() {
    let d3 = r#"{"nodes": [{"name": "a"}, {"name": "b"}], "edges": [{"source": 1, "target": 0, "value": 2}]}"#;
    for (text, flags, expected) in [
        (d3, "", "a-b:2"),
        ("a -> b\nb -> c\n", "", "a-b b-c"),
        ("likes a b\nlikes b c\nknows c a\n", "", "a-b a-c b-c"),
        (
            "gene,effect,partner\nG1,up,G2\nG2,down,G3\nG3,up,G4\nG4,up,G1\n",
            "directed",
            "G1>G2 G2>G3 G3>G4 G4>G1",
        ),
        ("1 rock 5\n2 jazz 7\n", "", "1-rock 2-jazz"),
        ("std::vec std::map\nstd::map std::io\n", "", "std::io-std::map std::map-std::vec"),
        ("customer_id,product_id\n1,1\n", "", "customer:1-product:1"),
        ("user_id,friend_id\n1,2\n2,3\n", "", "1-2 2-3"),
        ("a:START_ID(P),b:END_ID(P)\n1,2\n2,3\n", "", "1-2 2-3"),
        ("1.0,2.0\n2.0,3.0\n", "", "1-2 2-3"),
        ("7,8\n7.0,9\n", "", "7-8 9-7.0"),
        ("u,v,is_edge\n1,2,True\n2,3,False\n", "", "1-2 3"),
        ("u,v,label\n1,2,0\n2,3,1\n3,4,2\n", "", "1-2 2-3 3-4"),
        ("source,target,weight\na,b,\nb,c,2\n", "", "a-b:1 b-c:2"),
        (
            "source,target,cost\na,b,4\na,b,2\nb,c,0\nc,d,8\n",
            "weights=cost",
            "a-b:0.5 b-c:0.5 c-d:0.125",
        ),
        ("source,target,weight\na,b,4\n", "weight_kind=distance", "a-b:0.25"),
    ] {
        let read = graph(text, flags).map_or_else(|error| error.to_string(), |it| spell(&it.graph));
        assert_eq!(read, expected, "{text:?}");
    }
}

#[test]
fn distances_make_short_edges_strong() {
    let roads = read("distance.csv", "weights=distance_km").graph;
    let expected = format!("far-hub:{} far-mid:{} hub-near:1 mid-near:0.5", 1.0 / 99.0, 1.0 / 97.0);
    assert_eq!(spell(&roads), expected);
    assert_says(&told(&read("two-way.graphml", "weights=length")), "10,331 in all");
    let lengths = read("two-way.graphml", "weights=length weight_kind=strength").graph;
    assert_eq!(total_weight(&lengths).round(), 10_331.0);
}

#[test]
fn a_folder_is_one_table_or_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let read_with = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        read_graph(folder.path(), &options(""))
    };
    assert!(read_with("part-0.csv", "src,dst\n1,2").is_ok());
    assert_eq!(spell(&read_with("part-1.csv", "src,dst\n2,3\n").unwrap().graph), "1-2 2-3");
    assert_refused(read_with("part-1.csv", "src,dst\n2,3\n4\n"), "part-1.csv, line 3");
    assert_refused(read_with("part-1.csv", "dst,src\n2,3\n"), "part-1.csv|another order");
    assert_refused(read_with("labels.csv", "1,a\n"), "labels.csv|parts of one table");
}

fn labelled(edges: &str, labels: &str, flags: &str) -> Result<Dataset, Error> {
    let inputs = Inputs { labels: Some(export(labels)), ..Inputs::default() };
    GraphFiles::new(export(edges), options(""), inputs, &options(flags)).load()
}

#[test]
fn labels_join_and_markers_are_no_class() {
    for (edges, labels, flags, nodes, classes) in [
        ("float-labels.edges.csv", "float-labels.labels.csv", "", 40, 2),
        ("igraph-names.graphml", "igraph-names.labels.csv", "", 30, 2),
        ("igraph-names.gml", "igraph-names.labels.csv", "", 30, 2),
        ("minus-one.edges.csv", "minus-one.labels.csv", "missing_label=-1", 92, 2),
        ("minus-one.edges.csv", "minus-one.labels.csv", "missing_label=none", 160, 3),
        ("unknown-label.edges.csv", "unknown-label.labels.csv", "", 65, 2),
        ("ogb.edge.csv.gz", "ogb.node-label.csv.gz", "", 90, 3),
        ("memberships.edges.csv", "memberships.labels.csv", "label_kind=multi-label", 90, 3),
        ("cora.cites", "cora.content", "", 75, 3),
    ] {
        let found = labelled(edges, labels, flags).unwrap().labels.unwrap();
        let LabelValues::Classes(values) = found.values else { panic!("{labels}") };
        assert_eq!((found.nodes.len(), values.names.len()), (nodes, classes), "{labels}");
    }
    assert_refused(
        labelled("minus-one.edges.csv", "minus-one.labels.csv", ""),
        "--missing-label -1",
    );
    assert_refused(
        labelled("memberships.edges.csv", "memberships.labels.csv", ""),
        "--label-kind multi-label",
    );

    let nodes = NodeIds::numbered(4);
    for (labels, expected) in [
        ("-1 0 1 2", "0 1 2"),
        ("-1 1 1 -1", "-1 1"),
        ("-2 -1 0 1", "-1 -2 0 1"),
        ("a b Unlabelled ?", "a b"),
        ("1.0 2.0 NaN 1.0", "1 2"),
    ] {
        let read =
            parse_labels(labels.replace(' ', "\n").as_bytes(), "input", &nodes, &options(""));
        assert_eq!(read.unwrap().labels.single_classes().unwrap().names.join(" "), expected);
    }
}

#[test]
fn cora_has_words_as_attributes_and_its_class_is_left_out() {
    let inputs = Inputs { attributes: vec![export("cora.content")], ..Inputs::default() };
    let dataset =
        GraphFiles::new(export("cora.cites"), options(""), inputs, &options("")).load().unwrap();
    assert_eq!(dataset.attributes.unwrap().dense.len(), 30);
    assert_says(&worded(&dataset.notices), "look like labels (32)");
}

#[test]
fn vectors_are_read_from_one_cell_and_from_any_array() {
    let embedding = |edges: &str, file: &str| {
        let inputs = Inputs { embeddings: vec![export(file)], ..Inputs::default() };
        let files = GraphFiles::new(export(edges), options(""), inputs, &options(""));
        files.load().unwrap().embeddings.remove(0).1
    };
    let in_cells = embedding("vector-cell.edges.csv", "vector-cell.csv");
    assert_eq!(in_cells.row(0), [-0.57432, 0.43266, 0.02807, 2.71422]);
    assert_eq!(embedding("float16.edges.csv", "float16.npy").values().dim(), (4, 2));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("x.ids.txt"), "a\n").unwrap();
    for (kind, bytes) in [
        ("<f2", &[0x00, 0x3c, 0x00, 0xc0][..]),
        (">f4", &[0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0]),
        (">i2", &[0, 1, 0xff, 0xfe]),
        ("|i1", &[1, 0xfe]),
    ] {
        let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': (1, 2), }}");
        let file =
            [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), bytes].concat();
        let read = parse_table(&file[..], folder.path().join("x.npy"), None, &options(""));
        assert_eq!(read.unwrap().table.row(0), [1.0, -2.0], "{kind}");
    }
}
