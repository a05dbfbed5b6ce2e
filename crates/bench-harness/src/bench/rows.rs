//! The tasks that are timed, each with the fastest peers known for it.

pub(super) struct Row {
    pub name: &'static str,
    pub graph: &'static str,
    pub task: Task,
    /// Each peer's name, and its task in `peer.py` followed by any settings.
    pub peers: &'static [(&'static str, &'static str)],
    pub target: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// The flags of `embed`, and those of the judge.
    Embed {
        flags: &'static str,
        judge: &'static str,
    },
    /// Any flags end with the one that names an output file.
    Command {
        command: &'static str,
        flags: &'static str,
    },
    Psi {
        dimension: usize,
    },
    Classify,
    Silhouette,
}

const fn embed(flags: &'static str) -> Task {
    Task::Embed { flags, judge: "" }
}

const fn command(command: &'static str, flags: &'static str) -> Task {
    Task::Command { command, flags }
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

const BLOG: &str = "blogcatalog";
const EUROPE: &str = "europe-airports";

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("deepwalk", BLOG, embed("-m deepwalk --dim 128 --set walks=10,length=80,window=10,negatives=5,epochs=1"), &[("gensim", "deepwalk")], 10.0),
    row("node2vec", BLOG, embed("-m node2vec --dim 128 --set walks=10,length=80,window=10,negatives=5,epochs=1,p=0.5,q=2"), &[("gensim", "node2vec"), ("fastnode2vec", "node2vec")], 10.0),
    row("deepwalk-tuned", BLOG, embed("-m deepwalk --dim 128 --set window=3,negatives=2"), &[("gensim", "deepwalk window=3 negatives=2")], 4.0),
    row("walks", BLOG, command("walks", "--set p=0.5,q=2 -o"), &[("fastnode2vec", "walks")], 10.0),
    row("uniform-walks", BLOG, command("walks", "-o"), &[("ensmallen", "walks p=1 q=1")], 2.0),
    row("line-first", BLOG, embed("-m line --set order=first"), &[("ensmallen", "line1")], 5.0),
    row("line-second", BLOG, embed("-m line --set order=second"), &[("ensmallen", "line2")], 5.0),
    row("prone", BLOG, embed("-m prone"), &[("nodevectors", "prone")], 5.0),
    row("spectral", BLOG, Task::Embed { flags: "-m spectral", judge: "--normalize" }, &[("scipy", "spectral")], 2.0),
    row("rolx", EUROPE, embed("-m rolx --dim 8"), &[("graphrole", "rolx")], 20.0),
    row("graphwave", EUROPE, embed("-m graphwave --dim 128"), &[("karateclub", "graphwave")], 20.0),
    row("role2vec", EUROPE, embed("-m role2vec --set labels=wl"), &[("karateclub", "role2vec")], 20.0),
    row("closeness", "ppi", command("features", "--features closeness -o"), &[("networkit", "closeness"), ("ensmallen", "closeness")], 10.0),
    row("harmonic", "ppi", command("features", "--features harmonic -o"), &[("ensmallen", "harmonic")], 10.0),
    row("eccentricity", "ppi", command("features", "--features eccentricity -o"), &[("networkit", "eccentricity"), ("igraph", "eccentricity")], 10.0),
    row("betweenness", "ppi", command("features", "--features betweenness -o"), &[("igraph", "betweenness"), ("rustworkx", "betweenness")], 3.0),
    row("triangles", "large", command("motifs", "--nodes"), &[("networkit", "triangles")], 3.0),
    row("edge-triangles", BLOG, command("motifs", "--edges"), &[("networkit", "edge-triangles")], 3.0),
    row("clustering", "large", command("features", "--features clustering -o"), &[("networkit", "clustering")], 3.0),
    row("orbits", BLOG, command("features", "--features orbits -o"), &[("pyfglt", "orbits")], 3.0),
    row("constraint", BLOG, command("features", "--features constraint -o"), &[("igraph", "constraint")], 20.0),
    row("pagerank", "large", command("features", "--features pagerank -o"), &[("networkit", "pagerank")], 2.0),
    row("eigenvector", "large", command("features", "--features eigenvector -o"), &[("scipy", "eigenvector"), ("networkit", "eigenvector")], 2.0),
    row("coreness", "large", command("features", "--features coreness -o"), &[("networkit", "core")], 2.0),
    row("psi-8", BLOG, Task::Psi { dimension: 8 }, &[], 5.0),
    row("psi-128", BLOG, Task::Psi { dimension: 128 }, &[], 5.0),
    row("silhouette", BLOG, Task::Silhouette, &[("scikit-learn", "silhouette")], 3.0),
    row("classify", BLOG, Task::Classify, &[("scikit-learn", "classify")], 3.0),
    row("read", "large", command("info", ""), &[("rustworkx", "load")], 2.0),
];
