//! The datasets that the experiments and benchmarks use.

use super::{File, Labels, Origin, Source};

const BITCOIN: &str = "Kumar et al., ICDM 2016 and WSDM 2018";
const MUSAE: &str = "Rozemberczki, Allen and Sarkar, J. Complex Networks 2021";
const NETWORK_REPOSITORY: &str = "Rossi and Ahmed, Network Repository, AAAI 2015";
const STRUC2VEC: &str = "Ribeiro, Saverese and Figueiredo, KDD 2017";

const REV2: &str = "the ground truth at https://cs.stanford.edu/~srijan/rev2/";
const TWITCH_GAMERS: &str = "https://snap.stanford.edu/data/twitch_gamers.zip";
const GITHUB: &str = "https://snap.stanford.edu/data/git_web_ml.zip";
const FACEBOOK_PAGES: &str = "https://snap.stanford.edu/data/facebook_large.zip";

const fn at(name: &'static str, url: &'static str) -> File<'static> {
    File { name, origin: Origin::Url(url), sha256: None }
}

const fn by_hand(name: &'static str, advice: &'static str) -> File<'static> {
    File { name, origin: Origin::Manual(advice), sha256: None }
}

const fn graph(
    name: &'static str,
    credit: &'static str,
    [nodes, edges]: [usize; 2],
    graph: File<'static>,
) -> Source<'static> {
    Source { name, credit, nodes, edges, graph, labels: None }
}

impl Source<'static> {
    const fn labelled(self, file: File<'static>, columns: Option<[&'static str; 2]>) -> Self {
        Self { labels: Some(Labels { file, columns }), ..self }
    }
}

macro_rules! bitcoin {
    ($market:literal, $size:expr) => {{
        let url = concat!("https://snap.stanford.edu/data/soc-sign-bitcoin", $market, ".csv.gz");
        let edges = at(concat!("soc-sign-bitcoin", $market, ".csv"), url);
        graph(concat!("bitcoin-", $market), BITCOIN, $size, edges)
            .labelled(by_hand(concat!($market, "_gt.csv"), REV2), None)
    }};
}

macro_rules! twitch {
    ($name:literal, $language:literal, $size:expr) => {{
        let url = "https://snap.stanford.edu/data/twitch.zip";
        let target = at(concat!("musae_", $language, "_target.csv"), url);
        graph($name, MUSAE, $size, at(concat!("musae_", $language, "_edges.csv"), url))
            .labelled(target, Some(["new_id", "mature"]))
    }};
}

macro_rules! network_repository {
    ($group:literal, $name:literal, $extension:literal, $size:expr) => {{
        let url = concat!("https://nrvis.com/download/data/", $group, "/", $name, ".zip");
        graph($name, NETWORK_REPOSITORY, $size, at(concat!($name, $extension), url))
    }};
}

macro_rules! airports {
    (@file $($part:literal),+) => {
        at(
            concat!($($part),+),
            concat!("https://raw.githubusercontent.com/leoribeiro/struc2vec/master/graph/", $($part),+),
        )
    };
    ($name:literal, $size:expr) => {
        graph($name, STRUC2VEC, $size, airports!(@file $name, ".edgelist"))
            .labelled(airports!(@file "labels-", $name, ".txt"), None)
    };
}

macro_rules! matlab {
    ($name:literal, $credit:literal, $size:expr, $url:literal) => {{
        let edges = concat!($url, " (write the matrix `network` as rows of `u v`)");
        let labels = concat!($url, " (write the matrix `group` as rows of `node class class…`)");
        graph($name, $credit, $size, by_hand("edges.txt", edges))
            .labelled(by_hand("labels.txt", labels), None)
    }};
}

/// Every known dataset.
pub const CATALOG: &[Source] = &[
    bitcoin!("otc", [5881, 21_492]),
    bitcoin!("alpha", [3783, 14_124]),
    graph(
        "twitch-gamers",
        "Rozemberczki and Sarkar, arXiv 2101.03091",
        [168_114, 6_797_557],
        File {
            sha256: Some("606a1e9d624aaa08be25d6387a5cd920ab1489cdc61c4c1ec9c7c079b59265ea"),
            ..at("large_twitch_edges.csv", TWITCH_GAMERS)
        },
    )
    .labelled(
        File {
            sha256: Some("c23c31a1c9f2fb384062753f0671fb74e1eea60f5538ba89cf908e61e746c154"),
            ..at("large_twitch_features.csv", TWITCH_GAMERS)
        },
        Some(["numeric_id", "mature"]),
    ),
    twitch!("twitch-de", "DE", [9498, 153_138]),
    twitch!("twitch-engb", "ENGB", [7126, 35_324]),
    twitch!("twitch-fr", "FR", [6549, 112_666]),
    twitch!("twitch-ptbr", "PTBR", [1912, 31_299]),
    network_repository!("soc", "soc-wiki-Vote", ".mtx", [889, 2914]),
    network_repository!("tech", "tech-routers-rf", ".mtx", [2113, 6632]),
    network_repository!("rt", "rt-twitter-copen", ".mtx", [761, 1029]),
    network_repository!("soc", "soc-hamsterster", ".edges", [2426, 16_630]),
    network_repository!("inf", "inf-openflights", ".edges", [2939, 15_677]),
    graph(
        "ego-facebook",
        "McAuley and Leskovec, NIPS 2012; Kunegis, KONECT, 2013",
        [2888, 2981],
        by_hand("out.ego-facebook", "the archive at http://konect.cc/networks/ego-facebook/"),
    ),
    airports!("brazil-airports", [131, 1003]),
    airports!("europe-airports", [399, 5993]),
    matlab!(
        "blogcatalog",
        "Tang and Liu, KDD 2009",
        [10_312, 333_983],
        "http://leitang.net/code/social-dimension/data/blogcatalog.mat"
    ),
    matlab!(
        "ppi",
        "Grover and Leskovec, KDD 2016; BioGRID",
        [3890, 37_845],
        "https://snap.stanford.edu/node2vec/Homo_sapiens.mat"
    ),
    graph(
        "cora",
        "Sen et al., AI Magazine 2008, as numbered by OpenNE",
        [2708, 5278],
        at(
            "edges.txt",
            "https://raw.githubusercontent.com/thunlp/OpenNE/master/data/cora/cora_edgelist.txt",
        ),
    )
    .labelled(
        at(
            "labels.txt",
            "https://raw.githubusercontent.com/thunlp/OpenNE/master/data/cora/cora_labels.txt",
        ),
        None,
    ),
    graph("musae-github", MUSAE, [37_700, 289_003], at("musae_git_edges.csv", GITHUB))
        .labelled(at("musae_git_target.csv", GITHUB), Some(["id", "ml_target"])),
    graph(
        "musae-facebook",
        MUSAE,
        [22_470, 170_823],
        at("musae_facebook_edges.csv", FACEBOOK_PAGES),
    )
    .labelled(at("musae_facebook_target.csv", FACEBOOK_PAGES), Some(["id", "page_type"])),
];
