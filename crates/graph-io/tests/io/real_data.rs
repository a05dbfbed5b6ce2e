//! Public graphs and their labels, in the folder that `NODELENS_DATA` names.

use std::path::PathBuf;

use nodelens_graph_core::{Graph, LabelValues};
use nodelens_graph_io::{read_graph, read_labels, read_table, read_table_alone};

use crate::{assert_refused, options};

fn data(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("NODELENS_DATA").expect("NODELENS_DATA is not set")).join(file)
}

fn graph(file: &str) -> Graph {
    read_graph(data(file), &options("")).unwrap().graph
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn graphs_load_without_a_flag() {
    for (file, nodes, edges, loops) in [
        ("bitcoin-otc/soc-sign-bitcoinotc.csv.gz", 5881, 21_492, 0),
        ("bitcoin-alpha/soc-sign-bitcoinalpha.csv.gz", 3783, 14_124, 0),
        ("twitch-de/musae_DE_edges.csv.gz", 9498, 153_138, 0),
        ("twitch-engb/musae_ENGB_edges.csv.gz", 7126, 35_324, 0),
        ("twitch-fr/musae_FR_edges.csv.gz", 6549, 112_666, 0),
        ("twitch-ptbr/musae_PTBR_edges.csv.gz", 1912, 31_299, 0),
        ("soc-wiki-Vote/soc-wiki-Vote.mtx", 889, 2914, 0),
        ("tech-routers-rf/tech-routers-rf.mtx", 2113, 6632, 0),
        ("rt-twitter-copen/rt-twitter-copen.mtx", 761, 1029, 0),
        ("ego-facebook/out.ego-facebook", 2888, 2981, 0),
        ("soc-hamsterster/soc-hamsterster.edges", 2426, 16_630, 0),
        ("inf-openflights/inf-openflights.edges.gz", 2939, 15_677, 0),
        ("brazil-airports/brazil-airports.edgelist", 131, 1003, 71),
        ("europe-airports/europe-airports.edgelist", 399, 5993, 2),
        ("barbell/barbell.edgelist", 30, 101, 0),
        ("karate-mirrored/karate-mirrored.edgelist", 68, 155, 0),
        ("blogcatalog/edges.txt.gz", 10_312, 333_983, 0),
        ("ppi/edges.txt.gz", 3890, 37_845, 894),
        ("wikipedia-pos/edges.txt.gz", 4777, 92_295, 222),
        ("cora/edges.txt.gz", 2708, 5278, 0),
        ("cora/cora.cites", 2708, 5278, 0),
        ("musae-github/musae_git_edges.csv.gz", 37_700, 289_003, 0),
        ("musae-facebook/musae_facebook_edges.csv.gz", 22_470, 170_823, 179),
        ("facebook100-cornell5/edges.txt.gz", 18_660, 790_777, 0),
        ("cnr-2000/edges.txt.gz", 325_557, 2_738_969, 87_442),
    ] {
        let loaded = read_graph(data(file), &options("")).unwrap();
        let counts = (loaded.graph.node_count(), loaded.graph.edge_count(), loaded.merges.loops);
        assert_eq!((counts, loaded.notices), ((nodes, edges, loops), vec![]), "{file}");
    }
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn labels_load_with_their_quirks() {
    let mature = "id_column=new_id label_column=mature";
    // No classes stands for numbers.
    for (folder, edges, labels, flags, nodes, classes) in [
        ("bitcoin-otc", "soc-sign-bitcoinotc.csv.gz", "otc_gt.csv", "", 316, 2),
        ("bitcoin-alpha", "soc-sign-bitcoinalpha.csv.gz", "alpha_gt.csv", "", 237, 2),
        ("twitch-de", "musae_DE_edges.csv.gz", "musae_DE_target.csv.gz", mature, 9498, 2),
        ("twitch-engb", "musae_ENGB_edges.csv.gz", "musae_ENGB_target.csv.gz", mature, 7126, 2),
        ("twitch-fr", "musae_FR_edges.csv.gz", "musae_FR_target.csv.gz", mature, 6549, 2),
        ("twitch-ptbr", "musae_PTBR_edges.csv.gz", "musae_PTBR_target.csv", mature, 1912, 2),
        (
            "twitch-de",
            "musae_DE_edges.csv.gz",
            "musae_DE_target.csv.gz",
            "id_column=new_id label_column=days",
            9498,
            0,
        ),
        ("brazil-airports", "brazil-airports.edgelist", "labels-brazil-airports.txt", "", 131, 4),
        ("europe-airports", "europe-airports.edgelist", "labels-europe-airports.txt", "", 399, 4),
        ("blogcatalog", "edges.txt.gz", "labels.txt.gz", "", 10_312, 39),
        ("ppi", "edges.txt.gz", "labels.txt.gz", "", 3890, 50),
        ("wikipedia-pos", "edges.txt.gz", "labels.txt.gz", "", 4777, 40),
        ("cora", "edges.txt.gz", "labels.txt.gz", "", 2708, 7),
        (
            "musae-github",
            "musae_git_edges.csv.gz",
            "musae_git_target.csv.gz",
            "label_column=ml_target",
            37_700,
            2,
        ),
        (
            "musae-facebook",
            "musae_facebook_edges.csv.gz",
            "musae_facebook_target.csv.gz",
            "label_column=page_type",
            22_470,
            4,
        ),
        (
            "facebook100-cornell5",
            "edges.txt.gz",
            "attributes.csv.gz",
            "label_column=gender",
            18_660,
            3,
        ),
        ("cge-10k", "10k.edgelist.gz", "10k.ecg", "id_column=row-number", 10_000, 64),
    ] {
        let graph = graph(&format!("{folder}/{edges}"));
        let labels =
            read_labels(data(folder).join(labels), graph.ids(), &options(flags)).unwrap().labels;
        let found = match labels.values {
            LabelValues::Classes(classes) => classes.names.len(),
            LabelValues::Numbers(_) => 0,
        };
        assert_eq!((labels.nodes.len(), found), (nodes, classes), "{folder}");
    }
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn files_that_do_not_fit_their_graph_are_refused() {
    let twitch = graph("twitch-fr/musae_FR_edges.csv.gz");
    let labels = |flags| {
        read_labels(data("twitch-fr/musae_FR_target.csv.gz"), twitch.ids(), &options(flags))
    };
    assert_refused(labels("label_column=mature"), "--id-column new_id");
    assert_refused(labels("id_column=new_id"), "--label-column");
    assert_refused(labels("id_column=new_id label_column=views"), "node 3754");

    let cora = graph("cora/cora.cites");
    assert_refused(
        read_labels(data("cora/labels.txt.gz"), cora.ids(), &options("")),
        "not in the graph",
    );

    let (cge, embedding) = (graph("cge-10k/10k.edgelist.gz"), data("cge-10k/10k.embedding.gz"));
    assert_refused(read_table(&embedding, cge.ids(), &options("")), "off by one");
    assert_eq!(read_table_alone(&embedding, &options("")).unwrap().table.ids().len(), 10_000);
}
