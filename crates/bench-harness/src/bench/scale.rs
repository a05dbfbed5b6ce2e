//! The same commands on a graph ten times as large, and on the two hardest shapes.

use std::path::Path;

use anyhow::Result;
use nodelens::io::read_graph;
use nodelens::report::Table;

use super::trial::median;
use super::{Programs, Timing};

/// Each graph's name, and how `nodelens generate` makes it. The last two have the nodes of `large`.
const GENERATED: [(&str, &str); 3] = [
    ("huge", "power-law --nodes 2000000 --edges 79000000 --communities 4700 --inside 0.4"),
    ("grid", "grid --rows 410 --columns 410"),
    ("star", "star --nodes 168114"),
];

/// What is timed. ψ scores the vectors and features that come before it.
const STEPS: [&str; 8] =
    ["read", "triangles", "edge-triangles", "features", "deepwalk", "prone", "rolx", "psi"];

/// Times every step on every graph, and tells `starting` of each.
pub fn measure(programs: &Programs, starting: impl Fn(&str, &str)) -> Result<Table> {
    let mut graphs = vec![("large", programs.large_graph()?)];
    for (name, recipe) in GENERATED {
        let path = programs.scratch(&format!("{name}.txt"));
        if !path.exists() {
            programs.nodelens("generate", &[], &format!("{recipe} -o"), &[&path])?;
        }
        graphs.push((name, path));
    }
    let mut columns = Vec::new();
    for (name, graph) in &graphs {
        let time = |step| {
            starting(step, name);
            median(|| run(step, graph, programs))
        };
        columns.push(STEPS.into_iter().map(time).collect::<Result<Vec<_>>>()?);
    }
    let edges = |at: usize| {
        read_graph(&graphs[at].1, &Default::default()).map(|read| read.graph.edge_count() as f64)
    };
    let growth = edges(1)? / edges(0)?;

    let mut table = Table::new([
        "task",
        "large s",
        "huge s",
        "time per edge, huge / large",
        "huge GB",
        "grid s",
        "star s",
    ]);
    for (at, step) in STEPS.into_iter().enumerate() {
        let [large, huge, grid, star] = [0, 1, 2, 3].map(|graph| &columns[graph][at]);
        let seconds = |timing: &Timing| format!("{:.3}", timing.seconds);
        table.push([
            step.to_owned(),
            seconds(large),
            seconds(huge),
            format!("{:.2}", huge.seconds / large.seconds / growth),
            huge.megabytes.map_or("–".into(), |size| format!("{:.1}", size / 1024.0)),
            seconds(grid),
            seconds(star),
        ]);
    }
    Ok(table)
}

fn run(step: &str, graph: &Path, programs: &Programs) -> Result<Timing> {
    let [vectors, features, counts] =
        ["vectors.npy", "features.csv", "counts.csv"].map(|name| programs.scratch(name));
    match step {
        "read" => programs.nodelens("info", &[graph], "", &[]),
        "triangles" => programs.nodelens("motifs", &[graph], "--nodes", &[&counts]),
        "edge-triangles" => programs.nodelens("motifs", &[graph], "--edges", &[&counts]),
        "features" => programs.nodelens("features", &[graph], "-o", &[&features]),
        "psi" => programs.nodelens("score", &[graph, &vectors], "--feature-table", &[&features]),
        method => programs.nodelens("embed", &[graph], &format!("-m {method} -o"), &[&vectors]),
    }
}
