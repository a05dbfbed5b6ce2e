//! The tasks that are timed, each with the peers that are the fastest on some graph.

pub(super) struct Row {
    pub name: &'static str,
    /// The graph that it runs on unless another is asked for.
    pub graph: &'static str,
    pub task: Task,
    /// Each peer's name, and its task in `peer.py` followed by any settings. A peer named
    /// [`OURSELVES`] is another method of ours.
    pub peers: &'static [(&'static str, &'static str)],
    pub target: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// A method with its settings, the dimension, and the flags of the judge.
    Embed {
        method: &'static str,
        dimension: usize,
        judge: &'static str,
    },
    /// Walks with these settings.
    Walks(&'static str),
    Feature(&'static str),
    NodeTriangles,
    EdgeTriangles,
    /// `checks` adds the held-out ψ, the chance level and the interval, which the peer lacks.
    Psi {
        dimension: usize,
        checks: bool,
    },
    Classify,
    Silhouette,
    Leiden,
    Read,
    /// Vectors as CSV.
    Write,
    Similar {
        exact: bool,
    },
}

const fn embed(method: &'static str) -> Task {
    Task::Embed { method, dimension: 128, judge: "" }
}

const fn row(
    name: &'static str,
    graph: &'static str,
    task: Task,
    peers: &'static [(&str, &str)],
    target: f64,
) -> Row {
    Row { name, graph, task, peers, target }
}

/// The name of a seeded power-law graph of the size of Twitch Gamers.
pub(super) const LARGE: &str = "large";
pub(super) const OURSELVES: &str = "nodelens";
const BLOG: &str = "blogcatalog";
const EUROPE: &str = "europe-airports";

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("deepwalk", BLOG, embed("deepwalk:walks=10:length=80:window=10:negatives=5:epochs=1"), &[("gensim", "deepwalk")], 10.0),
    row("node2vec", BLOG, embed("node2vec:walks=10:length=80:window=10:negatives=5:epochs=1:p=0.5:q=2"), &[("gensim", "node2vec"), ("fastnode2vec", "node2vec")], 10.0),
    row("deepwalk-tuned", BLOG, embed("deepwalk:window=3:negatives=2"), &[("gensim", "deepwalk window=3 negatives=2")], 4.0),
    row("walks", BLOG, Task::Walks("p=0.5,q=2"), &[("fastnode2vec", "walks"), ("ensmallen", "walks")], 10.0),
    row("uniform-walks", BLOG, Task::Walks("p=1,q=1"), &[("ensmallen", "walks p=1 q=1")], 2.0),
    row("line-first", BLOG, embed("line:order=first"), &[("ensmallen", "line1")], 5.0),
    row("line-second", BLOG, embed("line:order=second"), &[("ensmallen", "line2")], 5.0),
    row("prone", BLOG, embed("prone"), &[("nodevectors", "prone")], 5.0),
    row("spectral", BLOG, Task::Embed { method: "spectral", dimension: 128, judge: "--normalize" }, &[("scipy", "spectral")], 2.0),
    row("fastrp", LARGE, embed("fastrp"), &[("fastrp", "fastrp"), ("scipy", "fastrp")], 2.0),
    row("blend", LARGE, Task::Embed { method: "blend", dimension: 256, judge: "" }, &[(OURSELVES, "prone")], 0.25),
    row("rolx", EUROPE, Task::Embed { method: "rolx", dimension: 8, judge: "" }, &[("graphrole", "rolx")], 20.0),
    row("graphwave", EUROPE, embed("graphwave"), &[("karateclub", "graphwave")], 20.0),
    row("role2vec", EUROPE, embed("role2vec:labels=wl"), &[("karateclub", "role2vec")], 20.0),
    row("closeness", "ppi", Task::Feature("closeness"), &[("networkit", "closeness"), ("ensmallen", "closeness")], 10.0),
    row("harmonic", "ppi", Task::Feature("harmonic"), &[("ensmallen", "harmonic")], 10.0),
    row("eccentricity", "ppi", Task::Feature("eccentricity"), &[("networkit", "eccentricity"), ("igraph", "eccentricity")], 10.0),
    row("betweenness", "ppi", Task::Feature("betweenness"), &[("igraph", "betweenness"), ("rustworkx", "betweenness")], 3.0),
    row("triangles", LARGE, Task::NodeTriangles, &[("networkit", "triangles"), ("igraph", "triangles")], 3.0),
    row("edge-triangles", BLOG, Task::EdgeTriangles, &[("networkit", "edge-triangles")], 3.0),
    row("clustering", LARGE, Task::Feature("clustering"), &[("networkit", "clustering"), ("igraph", "clustering")], 3.0),
    row("orbits", BLOG, Task::Feature("orbits"), &[("pyfglt", "orbits")], 3.0),
    row("constraint", BLOG, Task::Feature("constraint"), &[("igraph", "constraint")], 20.0),
    row("pagerank", LARGE, Task::Feature("pagerank"), &[("networkit", "pagerank"), ("igraph", "pagerank")], 2.0),
    row("eigenvector", LARGE, Task::Feature("eigenvector"), &[("scipy", "eigenvector"), ("networkit", "eigenvector")], 2.0),
    row("coreness", LARGE, Task::Feature("coreness"), &[("networkit", "core"), ("igraph", "core")], 2.0),
    row("leiden", LARGE, Task::Leiden, &[("igraph", "leiden")], 2.0),
    row("psi-8", BLOG, Task::Psi { dimension: 8, checks: false }, &[], 5.0),
    row("psi-128", BLOG, Task::Psi { dimension: 128, checks: false }, &[], 5.0),
    row("psi-8-checked", BLOG, Task::Psi { dimension: 8, checks: true }, &[], 5.0),
    row("psi-128-checked", BLOG, Task::Psi { dimension: 128, checks: true }, &[], 5.0),
    row("silhouette", BLOG, Task::Silhouette, &[("scikit-learn", "silhouette")], 3.0),
    row("classify", BLOG, Task::Classify, &[("scikit-learn", "classify")], 3.0),
    row("read", LARGE, Task::Read, &[("rustworkx", "load"), ("scipy", "load"), ("polars", "number")], 2.0),
    row("write", LARGE, Task::Write, &[("polars", "write")], 2.0),
    row("similar", LARGE, Task::Similar { exact: false }, &[("faiss-cpu", "similar")], 2.0),
    row("similar-exact", LARGE, Task::Similar { exact: true }, &[("faiss-cpu", "similar-exact")], 2.0),
];
