//! Plain `compare` on the shapes that are hardest on its steps, beside an ordinary graph.

use std::fmt::Write;

use anyhow::Result;
use nodelens::numerics::random;
use nodelens::report::Table;

use super::Programs;

/// The edges to a node in the power-law graph that a shape is set against.
const EDGES_PER_NODE: usize = 10;

struct Shape {
    name: &'static str,
    nodes: usize,
    edges: Vec<(usize, usize)>,
}

fn shapes() -> [Shape; 5] {
    let all_pairs = |nodes| (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut rng = random::stream(0, &[]);
    let half = all_pairs(3000).filter(|_| random::unit(&mut rng) < 0.5).collect();
    let many = |edge: fn(usize) -> (usize, usize)| (0..50_000).map(edge).collect();
    [
        Shape { name: "clique", nodes: 1000, edges: all_pairs(1000).collect() },
        Shape { name: "half of all edges", nodes: 3000, edges: half },
        Shape { name: "path", nodes: 50_001, edges: many(|at| (at, at + 1)) },
        Shape { name: "star", nodes: 50_001, edges: many(|at| (0, at + 1)) },
        Shape { name: "disjoint pairs", nodes: 100_000, edges: many(|at| (2 * at, 2 * at + 1)) },
    ]
}

/// Times `compare` on each shape, and on a power-law graph with as many nodes plus edges.
pub fn measure(programs: &Programs, starting: impl Fn(&str, &str)) -> Result<Table> {
    let mut table =
        Table::new(["shape", "nodes", "edges", "seconds", "on a power-law graph", "ratio"]);
    let path = programs.scratch("shape.txt");
    let compare =
        || Ok::<_, anyhow::Error>(programs.nodelens("compare", &[&path], "", &[])?.seconds);
    for Shape { name, nodes, edges } in shapes() {
        starting("compare", name);
        let mut text = String::new();
        edges.iter().try_for_each(|(a, b)| writeln!(text, "{a} {b}"))?;
        std::fs::write(&path, text)?;
        let seconds = compare()?;

        let usual_nodes = (nodes + edges.len()) / (EDGES_PER_NODE + 1);
        let recipe =
            format!("power-law --nodes {usual_nodes} --edges {} -o", usual_nodes * EDGES_PER_NODE);
        programs.nodelens("generate", &[], &recipe, &[&path])?;
        let usual = compare()?;
        let figures = [seconds, usual, seconds / usual].map(|figure| format!("{figure:.1}"));
        table.push(
            [name.to_owned(), nodes.to_string(), edges.len().to_string()]
                .into_iter()
                .chain(figures),
        );
    }
    Ok(table)
}
