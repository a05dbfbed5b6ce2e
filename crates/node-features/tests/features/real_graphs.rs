//! Published graphs, read from the folder that `NODELENS_DATA` names.

use std::path::Path;

use nodelens_graph_core::{Graph, Monitor};
use nodelens_graph_io::{GraphOptions, read_graph};
use nodelens_node_features::{Feature, FeatureSettings, GraphStatistics, compute};
use nodelens_numerics::stats::{pearson, spearman};

use crate::sampling::path_features;
use crate::{all_features, column, features};

fn read(file: &str, directed: bool) -> Graph {
    let path = Path::new(&std::env::var("NODELENS_DATA").expect("NODELENS_DATA is set")).join(file);
    read_graph(&path, &GraphOptions { directed, ..Default::default() }).unwrap().graph
}

/// The expected values are Σ sin²(id) · feature, by networkx 3.6.1 and igraph 1.0.0.
#[test]
#[ignore = "needs NODELENS_DATA"]
fn features_equal_those_of_networkx_and_igraph() {
    #[rustfmt::skip]
    let graphs = [
        ("soc-wiki-Vote/soc-wiki-Vote.mtx", false, [
            3.120417763, 111.2384565, 0.481455016, 1.298882118, 7807.821545, 6.68134515,
            107544.4768, 1.289244382, 23.42317954, 189.0430788, 1553.587874, 3946.844864,
            67.55963603,
        ]),
        ("inf-openflights/inf-openflights.edges.gz", true, [
            10.44068277, 352.7675008, 0.5032831578, 1.544688327, 65448.61929, 9.865843934,
            1103838.6, 1.54514996, 53.90606589, 726.2455592, 16303.3036, 15168.11674, 640.5348745,
        ]),
        ("cora/edges.txt.gz", false, [
            1.915820359, 184.0779783, 0.495351853, 2.134041577, 15676.78766, 6.284098948,
            542153.1786, 2.134336265, 9.603698269, 687.4116254, 3127.084628, 16817.19264,
            326.570345,
        ]),
    ];
    for (file, directed, expected) in graphs {
        let graph = read(file, directed);
        let found = all_features(&graph);
        for (feature, expected) in Feature::ALL.into_iter().zip(expected) {
            let weights = graph.ids().iter().map(|id| id.parse::<f64>().unwrap().sin().powi(2));
            let sum: f64 = weights.zip(column(&found, feature)).map(|(a, b)| a * b).sum();
            assert!((sum / expected - 1.0).abs() < 1e-7, "{feature} of {file}: {sum}");
        }
    }
}

/// The expected values are Σ (id mod 97 + 1) · count, by pyfglt.
#[test]
#[ignore = "needs NODELENS_DATA"]
fn orbits_equal_those_of_pyfglt() {
    #[rustfmt::skip]
    let expected: [u64; 15] = [
        32781791, 16470949589, 8325743971, 826188384, 1814157400008, 1789343728794, 13746967309728,
        4871473493454, 54280183388, 508153079385, 1011356684650, 522771580187, 94842059378,
        95818611884, 12652288312,
    ];
    let table = features(&read("blogcatalog/edges.txt.gz", false), "orbits").table;
    for (counts, expected) in table.values().columns().into_iter().zip(expected) {
        let weights = table.ids().iter().map(|id| id.parse::<u64>().unwrap() % 97 + 1);
        assert_eq!(weights.zip(counts).map(|(a, &b)| a * b as u64).sum::<u64>(), expected);
    }
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn bitcoin_has_the_statistics_of_the_psi_paper() {
    let graph = read("bitcoin-otc/soc-sign-bitcoinotc.csv.gz", true);
    let found = GraphStatistics::of(&graph, &Monitor::default()).unwrap();
    assert_eq!(
        (found.degrees.max_degree, found.components, found.largest_component),
        (1298, 4, 5875)
    );
    assert!((found.global_clustering - 0.045).abs() < 5e-4);
    assert!((found.mean_local_clustering - 0.151).abs() < 5e-4);
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn samples_rank_nodes_as_exact_searches_do() {
    let graph = read("musae-github/musae_git_edges.csv.gz", false);
    let (exact, smallest) = (path_features(&graph, true), path_features(&graph, false));
    for feature in [Feature::Closeness, Feature::Harmonic] {
        assert!(spearman(&column(&smallest, feature), &column(&exact, feature)).unwrap() >= 0.99);
    }
    let settings =
        FeatureSettings { budget: 1.0, ..FeatureSettings::from_list("betweenness").unwrap() };
    let sampled = compute(&graph, &settings, &Monitor::default()).unwrap();
    assert!(sampled.approximate[0].sources < Some(1000));
    let [sampled, exact] = [sampled, exact].map(|found| column(&found, Feature::Betweenness));
    assert!(pearson(&sampled, &exact).unwrap() >= 0.98);
}
