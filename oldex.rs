#![allow(unused)]
fn bench_harness0() { (|| {
let wiki = nodelens_bench_harness::datasets::named("soc-wiki-Vote")?;
assert_eq!((wiki.nodes, wiki.edges), (889, 2914));
Ok::<(), anyhow::Error>(())
})().unwrap(); println!("ok bench_harness0"); }
fn embeddings0() { (|| {
use nodelens_embeddings::{DeepWalk, Embedder, Method, Request};
use nodelens_graph_core::generators::karate_club;

let graph = karate_club();
let embedding = DeepWalk::default().embed(&graph, &Request::with_dimension(8))?;
assert_eq!(embedding.table.values().dim(), (34, 8));

let method: Method = "mo-node2vec:p=0.5:motif=cycle4".parse()?;
let refined = method.embed(&graph, &Request::with_dimension(8))?;
assert_ne!(refined.table, embedding.table);
Ok::<(), nodelens_embeddings::Error>(())
})().unwrap(); println!("ok embeddings0"); }
fn evaluate0() { (|| {
use nodelens_evaluate::psi::PsiParams;
use nodelens_graph_core::{Monitor, NodeTable, generators};

let graph = generators::karate_club();
let degree: Vec<f64> = graph.nodes().map(|node| graph.degree(node) as f64).collect();
let parity = graph.nodes().map(|node| f64::from(node % 2)).collect();
let table = |columns| NodeTable::from_columns(graph.ids().clone(), columns);
let features = table(vec![("degree".into(), degree.clone())])?;
let embedding = table(vec![("d1".into(), parity), ("d2".into(), degree)])?;

let monitor = Monitor::default();
let samples = PsiParams::default().prepare(&features, None, &monitor)?;
let score = &samples.score(&embedding, &monitor)?.scores[0];
assert!(score.psi < 1e-4 && score.weights[1] > 0.99);
Ok::<(), Box<dyn std::error::Error>>(())
})().unwrap(); println!("ok evaluate0"); }
fn graph_core0() { (|| {
use nodelens_graph_core::{Direction, GraphBuilder};

let mut builder = GraphBuilder::new(Direction::Undirected);
builder.add_edge("ada", "bo");
builder.add_edge("bo", "cy");
builder.add_edge("cy", "bo");
let built = builder.build()?;
assert_eq!((built.graph.edge_count(), built.merges.repeats), (2, 1));

// petgraph's algorithms run on the graph as it is.
let graph = built.graph;
let [ada, cy] = ["ada", "cy"].map(|id| graph.ids().index_of(id).unwrap());
let hops = petgraph::algo::dijkstra(&graph, ada, None, |_| 1);
assert_eq!(hops[&cy], 2);
Ok::<(), nodelens_graph_core::Error>(())
})().unwrap(); println!("ok graph_core0"); }
fn graph_io0() { (|| {
use nodelens_graph_io::{Content, GraphOptions, Outputs, read_graph};

let folder = tempfile::tempdir()?;
let input = folder.path().join("pipes.csv");
std::fs::write(&input, "Spring survey;;\nFrom;To;Weight\nboiler;tank;2,5\ntank;pump;1\n")?;

// Outputs are checked before the work starts.
let mut outputs = Outputs::new([&input]);
assert!(outputs.claim(&input, Content::Edges).is_err());
let output = outputs.claim(folder.path().join("clean.tsv"), Content::Edges)?;

let loaded = read_graph(&input, &GraphOptions::default())?;
assert!(loaded.summary.starts_with("3 nodes, 2 edges, undirected, weighted"));
output.write_graph(&loaded.graph)?;
assert_eq!(read_graph(output.path(), &GraphOptions::default())?.graph, loaded.graph);
Ok::<(), Box<dyn std::error::Error>>(())
})().unwrap(); println!("ok graph_io0"); }
fn motifs0() { (|| {
use nodelens_graph_core::{Monitor, generators};
use nodelens_motifs::{Motif, Refinement, count};

let graph = generators::karate_club();
let triangles = count(&graph, Motif::Triangle, &Monitor::default())?;
assert_eq!((triangles.total, triangles.per_node[0]), (45, 18));

// Members 0 and 1 have seven friends in common.
let refined = triangles.refine(&graph, Refinement::Weights)?;
assert_eq!(refined.outgoing().weight(0), 1.0 + 7.0 / 3.0);
Ok::<(), nodelens_motifs::Error>(())
})().unwrap(); println!("ok motifs0"); }
fn node_features0() { (|| {
use nodelens_graph_core::{Monitor, generators};
use nodelens_node_features::{FeatureSettings, compute};

let settings = FeatureSettings::from_list("coreness,betweenness")?;
let features = compute(&generators::karate_club(), &settings, &Monitor::default())?;
let instructor = features.table.row(0);
assert_eq!(instructor[0], 4.0);
assert!((instructor[1] - 0.437635).abs() < 1e-6);
assert!(features.approximate.is_empty());
Ok::<(), nodelens_node_features::Error>(())
})().unwrap(); println!("ok node_features0"); }
fn nodelens0() { (|| {
use nodelens::graph::generators::karate_club;
use nodelens::pipeline::{Dataset, Plan, Runner};

let plan = Plan::from_json(r#"{"methods": ["deepwalk", "refex"]}"#)?;
let comparison = Runner::default().compare(&Dataset::new("karate", karate_club()), &plan)?;
println!("{}", nodelens::report::terminal(&comparison));
assert_eq!(comparison.winner().unwrap().name, "refex");
Ok::<(), Box<dyn std::error::Error>>(())
})().unwrap(); println!("ok nodelens0"); }
fn numerics0() { (|| {
use nodelens_numerics::{parallel, random};
use rand::Rng;
use rayon::prelude::*;

let darts = 100_000;
let hits = parallel::sum((0..darts).into_par_iter().map(|dart| {
    let mut rng = random::stream(7, &[dart as u64]);
    f64::from(f64::hypot(rng.r#gen(), rng.r#gen()) < 1.0)
}));
assert!((4.0 * hits / darts as f64 - std::f64::consts::PI).abs() < 0.03);
Ok::<(),()>(())
})().unwrap(); println!("ok numerics0"); }
fn pipeline0() { (|| {
use nodelens_graph_core::generators::RoleGraph;
use nodelens_pipeline::{Dataset, Plan, Runner};

let dataset = Dataset::new("roles", RoleGraph::with_copies(5).generate(0)?.graph);
let plan = Plan::from_json(r#"{"methods": ["deepwalk", "refex"], "seeds": [0]}"#)?;
let comparison = Runner::default().compare(&dataset, &plan)?;
assert_eq!(comparison.winner().unwrap().name, "refex");
Ok::<(), Box<dyn std::error::Error>>(())
})().unwrap(); println!("ok pipeline0"); }
fn report0() { (|| {
use nodelens_pipeline::{Dataset, Plan, Results, Runner};
use nodelens_graph_core::generators::RoleGraph;

let dataset = Dataset::new("roles", RoleGraph::with_copies(5).generate(0)?.graph);
let plan = Plan::from_json(r#"{"methods": ["refex"], "seeds": [0]}"#)?;
let comparison = Runner::default().compare(&dataset, &plan)?;
assert!(nodelens_report::terminal(&comparison).contains("Best for roles: refex"));

let page = nodelens_report::html(&Results::new(plan, vec![comparison]))?;
assert!(page.contains("<svg"));
Ok::<(), Box<dyn std::error::Error>>(())
})().unwrap(); println!("ok report0"); }
fn main(){bench_harness0();embeddings0();evaluate0();graph_core0();graph_io0();motifs0();node_features0();nodelens0();numerics0();pipeline0();report0();}