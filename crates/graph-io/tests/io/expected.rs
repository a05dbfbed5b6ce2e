//! The rows of `fixtures/inputs/expected.tsv`, as far as reading goes.

use nodelens_graph_io::{TableOptions, read_graph, read_table};

use crate::{assert_refused, assert_says, fixture, options, told};

/// What the refusal of a file must say.
fn refusal(file: &str) -> &'static str {
    match file {
        "mtx-truncated.mtx" => "17 entries are declared|12 were found",
        "signed-ratings-time.csv" => "line 4|negative weight -10|--weights none",
        "neighbours.adjlist" => "line 3|3 fields where line 2 has 5|--format adjlist",
        "comments-only.txt" => "comments-only.txt|no edges",
        "csv-empty-target.csv" => "line 4|target is empty",
        "emb-missing-nodes.emb" => "3 of 30 nodes|9, 19, 30|--allow-missing",
        "emb-nan.emb" => "line 13|node 12|not finite",
        _ => panic!("{file} should not be refused"),
    }
}

#[test]
fn every_row_holds() {
    let rows = std::fs::read_to_string(fixture("expected.tsv")).unwrap();
    let scored = read_graph(fixture("scored-graph.txt"), &options("")).unwrap().graph;
    let embedding = |file| read_table(fixture(file), scored.ids(), &TableOptions::default());
    let clean = embedding("emb-header.emb").unwrap().table;
    assert_eq!(clean.row(0), [0.25, -0.0441, -1.466, -1.1982]);
    for row in rows.lines().skip(1) {
        let [file, kind, flags, nodes, edges, note] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}");
        };
        let flags = match flags {
            "ignore weights" => "weights=none",
            "use column 3 as the weight" => "weights=3",
            "force the edge list format" => "format=edgelist",
            "directed" => "directed",
            // This refusal comes from the method.
            "spectral, 16 dimensions" => continue,
            _ => "",
        };
        match (kind, nodes.starts_with("refuse")) {
            ("graph", true) => {
                assert_refused(read_graph(fixture(file), &options(flags)), refusal(file))
            }
            ("graph", false) => {
                let graph = read_graph(fixture(file), &options(flags)).unwrap().graph.undirected();
                let counts =
                    [graph.node_count(), graph.edge_count()].map(|count| count.to_string());
                assert_eq!(counts, [nodes, edges], "{file}");
            }
            (_, true) => assert_refused(embedding(file), refusal(file)),
            (_, false) => {
                let table = embedding(file).unwrap().table;
                assert!(note.starts_with(&format!("dim={};", table.columns().len())), "{file}");
                assert_eq!(table.select_columns(&[0, 1, 2, 3]), clean, "{file}");
            }
        }
    }
    assert_says(&embedding("emb-extra-node.emb").unwrap().notices[0], "dropped 1 row|(0)");
}

#[test]
fn the_user_hears_what_the_notes_ask_for() {
    for (file, facts) in [
        ("timestamps-col3.edges", "unweighted|--weights 3"),
        ("mtx-size-in-comment.mtx", "size line is commented out"),
        ("csv-title-above-header.csv", "skipped 1 title row"),
        ("zero-weights.tsv", "dropped 2 rows of weight 0|1 isolated node"),
        ("duplicates-reciprocal.txt", "merged 9 repeated or reversed rows"),
        ("self-loops.txt", "dropped 4 self-loops"),
        ("ids-zero-padded.csv", "look alike"),
        ("out.konect-weight-time", "declares arcs|--directed"),
    ] {
        let loaded = read_graph(fixture(file), &options("")).unwrap();
        assert_says(&told(&loaded), facts);
    }
}

#[test]
fn ids_and_weights_are_those_of_the_file() {
    for (file, source, target, weight) in [
        ("csv-semicolon-decimal-comma.csv", "A1", "A2", 2.77),
        ("csv-quoted-ids.csv", "Mill Lane, West", "The \"Old\" Pier", 1.0),
        ("gephi-edges.csv", "10", "11", 6.0),
        ("pandas-index.csv", "100", "102", 1.592),
        ("networkx-dicts.edgelist", "0", "3", 6.0),
        ("networkx-dicts.edgelist", "3", "4", 1.0),
        ("ids-huge.txt", "9007199254740993", "18446744073709551616", 1.0),
        ("ids-spaces-unicode.tsv", "C#", "東京 駅", 1.0),
        ("out.konect-bipartite", "L1", "R1", 1.0),
        ("plant.graphml", "n0", "n1", 1.0),
        ("plant.graphml", "n1", "n2", 1.5 + 9.5),
        ("depots.gml", "0", "1", 4.0 + 4.0),
        ("ferries.net", "Pier A", "Pier G", 2.0),
    ] {
        let graph = read_graph(fixture(file), &options("")).unwrap().graph;
        let [source, target] = [source, target].map(|id| graph.ids().index_of(id).expect(id));
        let arc = graph.outgoing().find_arc(source, target).expect(file);
        assert_eq!(graph.outgoing().weight(arc), weight, "{file}");
    }
}
