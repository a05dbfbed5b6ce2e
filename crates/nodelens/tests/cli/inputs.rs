//! The cases of `fixtures/inputs/expected.tsv` that go beyond reading a file.

use crate::{Desk, figure, items};

#[test]
fn awkward_graphs_compare_without_a_failure_or_a_nan() {
    for graph in [
        "star.txt",
        "tree.txt",
        "ring.txt",
        "disconnected.txt",
        "four-nodes.txt",
        "directed-sinks.txt --directed",
        "zero-weights.tsv",
        "mtx-symmetric-isolated.mtx",
        "csv-quoted-ids.csv",
    ] {
        let desk = Desk::new();
        let text = desk.text(&format!("compare F/inputs/{graph} --seeds 1 -o out"));
        assert!(!text.contains("NaN") && !desk.read("out/report.html").contains("NaN"), "{graph}");
        assert_eq!(text.contains("nothing to explain"), graph == "ring.txt", "{graph}: {text}");
        // Scoring reads the written embeddings back, and insists on a finite row for each node.
        desk.text(&format!(
            "score F/inputs/{graph} out/embeddings/deepwalk.csv out/embeddings/mo-rolx.csv"
        ));
    }
}

#[test]
fn a_dimension_is_refused_if_asked_for_and_shrunk_if_not() {
    let desk = Desk::new();
    let embed = "embed F/inputs/four-nodes.txt -o e.csv --method";
    assert_eq!(desk.json(&format!("{embed} node2vec --dim 16"))["dimension"], 16);
    desk.refuses(
        &format!("{embed} spectral --dim 16"),
        1,
        &["16 dimensions", "4 nodes", "largest possible is 3"],
    );
    let shrunk = desk.json(&format!("{embed} spectral"));
    assert!(shrunk["dimension"] == 3 && shrunk["notices"].to_string().contains("instead of 128"));
}

#[test]
fn the_header_flag_reaches_communities() {
    let desk = Desk::new();
    let rows = String::from_iter((0..34).map(|node| format!("{node},{}\n", node % 2)));
    desk.write("c.csv", &format!("0,group\n{rows}"));
    let cge = "evaluate cge F/karate.csv --methods prone --dim 2 --communities c.csv";
    desk.text(&format!("{cge} --table-header yes"));
    desk.refuses(&format!("{cge} --table-header no"), 1, &["c.csv, line 2", "line 1"]);
}

#[test]
fn triangles_ignore_loops() {
    assert_eq!(Desk::new().json("motifs F/inputs/self-loops.txt")["total"], 2);
}

#[test]
fn every_form_of_an_embedding_gets_the_same_score() {
    let desk = Desk::new();
    let line = |file: &str| {
        format!("score F/inputs/scored-graph.txt F/inputs/emb-{file} --features degree")
    };
    let clean = desk.json(&line("header.emb"))["scores"][0].take();
    assert!(figure(&clean["psi"]) < 1e-4 && figure(&clean["weights"][0]) > 0.99);
    for file in ["no-header.emb", "shuffled.emb", "pandas.csv", "extra-node.emb"] {
        let score = &desk.json(&line(file))["scores"][0];
        assert_eq!(
            [&score["psi"], &score["weights"]],
            [&clean["psi"], &clean["weights"]],
            "{file}"
        );
    }
    let constant = desk.json(&line("constant-column.emb"));
    assert_eq!(figure(&constant["scores"][0]["weights"][4]), 0.0);
    assert!(constant["notices"].to_string().contains("constant"));

    desk.refuses(&line("nan.emb"), 1, &["line 13", "12"]);
    desk.refuses(&line("missing-nodes.emb"), 1, &["3 of", "30", "--allow-missing"]);
    let overlap = desk.json(&line("missing-nodes.emb --allow-missing"));
    assert!(items(&overlap["scores"]).len() == 1 && figure(&overlap["scores"][0]["psi"]) < 1e-4);
}
