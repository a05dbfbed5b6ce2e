//! Synthetic graphs: regular shapes, random models, and the ψ paper's graph of known roles.
//!
//! All are undirected and unweighted, with the ids `0`, `1`, ….

mod random;
mod roles;
mod shapes;

pub use random::{PowerLaw, erdos_renyi, preferential_attachment};
pub use roles::{Joining, RoleGraph};
pub use shapes::{barbell, complete, grid, karate_club, path, ring, star, tree};

use crate::{Direction, Error, Graph};

/// A graph whose nodes have known classes.
#[derive(Debug, Clone)]
pub struct Labelled {
    /// The graph.
    pub graph: Graph,
    /// The class of each node.
    pub labels: Vec<String>,
}

fn undirected(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let edges = edges.into_iter().map(|(u, v)| (u as u32, v as u32));
    Graph::from_edges(nodes, edges, Direction::Undirected)
        .expect("generators name only their own nodes")
}

fn require(
    holds: bool,
    name: &'static str,
    rule: impl ToString,
    value: impl ToString,
) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::Setting { name, rule: rule.to_string(), value: value.to_string() })
    }
}
