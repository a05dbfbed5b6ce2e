//! Defines an embedding method outside nodelens, and has it ranked among the built-in ones.
//!
//!     cargo run --release --example own_method

use ndarray::Array2;
use nodelens::embeddings::{
    About, Context, Cost, Embedder, Error, Family, Node2Vec, Operation, Trained, Walks, settings,
};
use nodelens::graph::Graph;
use nodelens::graph::generators::RoleGraph;
use nodelens::{CompareOptions, Dataset, Runner};

settings! {
    /// A node's degree, its neighbours' mean degree, the mean of that, and so on.
    pub struct DegreeEchoes {
        /// The power that degrees are raised to.
        power: f64 = 0.5, in 0.1..=2, try ["0.25", "1"];
    }
}

impl Embedder for DegreeEchoes {
    fn about(&self) -> About {
        About::new("echoes", Family::Structural, "the degrees around a node, ring by ring")
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        Operation::new("echoes: add a neighbour", 4.0) * (graph.edge_count() * dimension) as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let dimension = context.dimension(16, "further echoes are all alike")?;
        let mut vectors = Array2::zeros((graph.node_count(), dimension));
        let mut echo =
            Vec::from_iter(graph.nodes().map(|it| (graph.degree(it) as f64).powf(self.power)));
        for mut column in vectors.columns_mut() {
            context.request.monitor.check()?;
            column.assign(&ndarray::aview1(&echo));
            let mean_around = |node| {
                let sum: f64 =
                    graph.neighbors(node).iter().map(|&other| echo[other as usize]).sum();
                sum / graph.degree(node).max(1) as f64
            };
            echo = graph.nodes().map(mean_around).collect();
        }
        Ok(vectors.into())
    }
}

fn rank() -> Result<nodelens::results::Comparison, Box<dyn std::error::Error>> {
    let dataset = Dataset::new("roles", RoleGraph::with_copies(10).generate(0)?.graph);
    let node2vec = Node2Vec { walks: Walks { q: 4.0, ..Walks::default() }, ..Node2Vec::default() };
    let methods = vec![DegreeEchoes { power: 1.0 }.into(), node2vec.into()];
    let options = CompareOptions { methods: Some(methods), ..CompareOptions::default() };
    Ok(nodelens::compare(&dataset, &options, &Runner::default())?.comparisons.remove(0))
}

#[allow(clippy::print_stdout, reason = "this is a program")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", nodelens::report::terminal(&rank()?));
    Ok(())
}

#[test]
fn a_method_from_outside_is_ranked() {
    let comparison = rank().unwrap();
    let winner = comparison.winner().unwrap();
    assert!(winner.name == "echoes:power=1" && winner.recipe.is_none());
    assert!(comparison.entry("node2vec:p=1:q=4").unwrap().recipe.is_some());
}
