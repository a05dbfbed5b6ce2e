//! Random graph models.

use nodelens_numerics::{parallel, random};
use rayon::prelude::*;

use super::{Labelled, require, undirected};
use crate::{Error, Graph};

/// Exactly `edges` edges, drawn uniformly from all pairs of nodes.
pub fn erdos_renyi(nodes: usize, edges: usize, seed: u64) -> Result<Graph, Error> {
    let pairs = nodes * nodes.saturating_sub(1) / 2;
    require(edges <= pairs, "edges", format_args!("at most {pairs} for {nodes} nodes"), edges)?;
    let ranks = random::distinct(&mut random::stream(seed, &[]), pairs, edges);
    Ok(undirected(
        nodes,
        ranks.into_iter().map(|rank| {
            let high = (8 * rank + 1).isqrt().div_ceil(2);
            (rank - high * (high - 1) / 2, high)
        }),
    ))
}

/// The Barabási-Albert model: each new node joins `links` earlier ones, chosen by their degree.
pub fn preferential_attachment(nodes: usize, links: usize, seed: u64) -> Result<Graph, Error> {
    require(
        (1..nodes).contains(&links),
        "links",
        format_args!("at least 1 and below {nodes}"),
        links,
    )?;
    let mut rng = random::stream(seed, &[]);
    let mut edges: Vec<(usize, usize)> = (1..=links).map(|leaf| (0, leaf)).collect();
    let mut chosen_by = vec![0; nodes];
    for node in links + 1..nodes {
        let earlier = edges.len();
        while edges.len() < earlier + links {
            let end = random::below(&mut rng, 2 * earlier);
            let other = <[usize; 2]>::from(edges[end / 2])[end % 2];
            if std::mem::replace(&mut chosen_by[other], node) != node {
                edges.push((other, node));
            }
        }
    }
    Ok(undirected(nodes, edges))
}

/// A Chung-Lu graph with heavy-tailed degrees and planted communities, like a social network.
#[derive(Debug, Clone, PartialEq)]
pub struct PowerLaw {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of edges drawn. Repeats merge, so somewhat fewer remain.
    pub edges: usize,
    /// The number of communities, which are of equal size.
    pub communities: usize,
    /// The exponent of the degree distribution, above 2.
    pub exponent: f64,
    /// The share of edges that are drawn within a community.
    pub inside: f64,
}

impl Default for PowerLaw {
    fn default() -> Self {
        Self { nodes: 1000, edges: 8000, communities: 8, exponent: 2.5, inside: 0.6 }
    }
}

impl PowerLaw {
    /// Draws a graph, labelled by community.
    pub fn generate(&self, seed: u64) -> Result<Labelled, Error> {
        let &Self { nodes, edges, communities, exponent, inside } = self;
        let rule = format_args!("from 1 to the number of nodes, {nodes}");
        require((1..=nodes).contains(&communities), "communities", rule, communities)?;
        require(exponent > 2.0, "exponent", "above 2", exponent)?;
        require((0.0..=1.0).contains(&inside), "inside", "from 0 to 1", inside)?;

        // Communities are runs of positions; shuffled ids hide them.
        let mut rng = random::stream(seed, &[0]);
        let (rank, id) =
            (random::permutation(&mut rng, nodes), random::permutation(&mut rng, nodes));
        let mut bounds = vec![0.0];
        for (position, &rank) in rank.iter().enumerate() {
            bounds.push(bounds[position] + (f64::from(rank) + 3.0).powf(-1.0 / (exponent - 1.0)));
        }
        let community = |position: usize| position * communities / nodes;
        let first = |community: usize| (community * nodes).div_ceil(communities);
        let draw = |rng: &mut random::Stream, low: usize, high: usize| {
            let point = bounds[low] + random::unit(rng) * (bounds[high] - bounds[low]);
            low + bounds[low + 1..high].partition_point(|&bound| bound <= point)
        };
        let drawn: Vec<Vec<(usize, usize)>> = parallel::chunks(edges, 1 << 16)
            .map(|chunk| {
                let mut rng = random::stream(seed, &[1, chunk.start as u64]);
                let edge = |_| {
                    let u = draw(&mut rng, 0, nodes);
                    let (low, high) = if random::unit(&mut rng) < inside {
                        (first(community(u)), first(community(u) + 1))
                    } else {
                        (0, nodes)
                    };
                    (id[u] as usize, id[draw(&mut rng, low, high)] as usize)
                };
                chunk.map(edge).collect()
            })
            .collect();
        let mut labels = vec![String::new(); nodes];
        (0..nodes).for_each(|at| labels[id[at] as usize] = format!("c{}", community(at)));
        Ok(Labelled { graph: undirected(nodes, drawn.into_iter().flatten()), labels })
    }
}
