//! The modularity that chance gives: that of random graphs with the same degrees.
//!
//! Even a random graph can be cut so that many edges stay inside the parts, the more so the
//! sparser it is. That figure depends on the mix of degrees and hardly on the size, so a large
//! graph is stood in for by a smaller one with the same mix.

use foldhash::HashSet;
use nodelens_graph_core::{Direction, EdgeList, Graph, Monitor, NodeIds, Sides};
use nodelens_node_features::communities::LeidenParams;
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::stats;
use nodelens_results::groups::Structure;
use rayon::prelude::*;

use crate::Error;

/// The edges of all random graphs together, unless the graph is too dense to shrink so far.
const EDGES: usize = 40_000;
const MOST_GRAPHS: usize = 20;
/// A smaller graph keeps at least this many nodes for each edge of the average node.
const NODES_PER_DEGREE: f64 = 10.0;
/// The swaps that are tried to mend a loop or a repeated edge, before it is dropped.
const REPAIRS: usize = 30;
/// How much of the way from chance to a modularity of 1 makes a structure weak, and clear.
const WEAK: f64 = 0.03;
const CLEAR: f64 = 0.15;

/// The modularity of the communities of random graphs.
pub(crate) struct Chance {
    pub modularity: f64,
    deviation: f64,
}

impl Chance {
    /// Searches random graphs like the undirected `graph`, just as that was searched.
    pub fn of(
        graph: &Graph,
        sides: Option<&Sides>,
        leiden: LeidenParams,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let stubs = stubs(graph, sides);
        let graphs = (EDGES / graph.edge_count().max(1)).clamp(1, MOST_GRAPHS);
        let search = |number: usize| {
            let random =
                draw(&stubs, graph, &mut random::stream(leiden.seed, &[1, number as u64]))?;
            Ok(leiden.fit(&random, monitor)?.modularity)
        };
        let found: Vec<f64> =
            (0..graphs).into_par_iter().map(search).collect::<Result<_, Error>>()?;
        Ok(Self { modularity: stats::mean(&found), deviation: stats::standard_deviation(&found) })
    }

    pub fn judge(&self, modularity: f64) -> Structure {
        let (gap, room) = (modularity - self.modularity, 1.0 - self.modularity);
        if gap <= (3.0 * self.deviation).max(WEAK * room) {
            Structure::None
        } else if gap < CLEAR * room {
            Structure::Weak
        } else {
            Structure::Clear
        }
    }
}

/// The nodes of the random graph, each once for every edge that it is to have, side by side.
fn stubs(graph: &Graph, sides: Option<&Sides>) -> Vec<Vec<u32>> {
    let mut nodes = Vec::from_iter(graph.nodes().filter(|&node| graph.degree(node) > 0));
    nodes.sort_by_key(|&node| std::cmp::Reverse(graph.degree(node)));
    let (count, edges) = (nodes.len() as f64, graph.edge_count() as f64);
    let share = (EDGES as f64 / edges).max(NODES_PER_DEGREE * 2.0 * edges / count.powi(2)).min(1.0);
    let mut stubs = vec![Vec::new(); if sides.is_some() { 2 } else { 1 }];
    let (mut owed, mut kept) = ([0.0; 2], 0);
    for node in nodes {
        let side = sides.map_or(0, |sides| usize::from(sides.of_node[node as usize]));
        // Every so many nodes, one is kept with its degree. A hub that would not fit shrinks.
        let degree = graph.degree(node) as f64;
        let size = degree.min(share * count / 4.0).max(share * degree).floor().max(1.0);
        owed[side] += share * degree;
        if owed[side] >= size {
            owed[side] -= size;
            stubs[side].extend(std::iter::repeat_n(kept, size as usize));
            kept += 1;
        }
    }
    stubs
}

/// Pairs the `stubs` at random, across any sides. Weights are drawn from those of `graph`.
fn draw(stubs: &[Vec<u32>], graph: &Graph, rng: &mut Stream) -> Result<Graph, Error> {
    let mut shuffled = |stubs: &[u32]| {
        Vec::from_iter(random::permutation(rng, stubs.len()).iter().map(|&at| stubs[at as usize]))
    };
    let pairs: Vec<[u32; 2]> = match stubs {
        [first, second] => {
            shuffled(first).into_iter().zip(shuffled(second)).map(Into::into).collect()
        }
        _ => shuffled(&stubs[0]).as_chunks().0.to_vec(),
    };
    let key = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut present = HashSet::default();
    let (mut ends, faulty): (Vec<_>, Vec<_>) =
        pairs.into_iter().partition(|&[a, b]| a != b && present.insert(key([a, b])));
    for [a, b] in faulty {
        for _ in 0..REPAIRS.min(2 * ends.len()) {
            let at = random::below(rng, ends.len());
            let [c, d] = ends[at];
            let new = [[a, d], [c, b]];
            let is_free = |&[u, v]: &[u32; 2]| u != v && !present.contains(&key([u, v]));
            if new.iter().all(is_free) {
                present.remove(&key([c, d]));
                present.extend(new.map(key));
                ends[at] = new[0];
                ends.push(new[1]);
                break;
            }
        }
    }
    let weights = graph
        .outgoing()
        .weights()
        .map(|all| (0..ends.len()).map(|_| all[random::below(rng, all.len())]).collect());
    let nodes = stubs.iter().flatten().max().map_or(0, |&last| last as usize + 1);
    let (ids, direction) = (NodeIds::numbered(nodes), Direction::Undirected);
    Ok(EdgeList { ids, ends, weights, direction }.build_in_order()?.graph)
}

#[cfg(test)]
mod tests {
    use nodelens_graph_core::generators;

    use super::*;

    fn degrees(graph: &Graph) -> Vec<usize> {
        let mut degrees = Vec::from_iter(graph.nodes().map(|node| graph.degree(node)));
        degrees.sort_unstable();
        degrees
    }

    #[test]
    fn a_small_graph_keeps_every_degree() {
        let graph = generators::preferential_attachment(500, 3, 0).unwrap();
        let random = draw(&stubs(&graph, None), &graph, &mut random::stream(0, &[])).unwrap();
        assert_eq!(degrees(&random), degrees(&graph));
    }

    #[test]
    fn a_smaller_stand_in_gives_the_modularity_of_the_full_size() {
        // Preferential attachment makes no communities, so this is a random graph already.
        let graph = generators::preferential_attachment(30_000, 5, 0).unwrap();
        let (leiden, monitor) = (LeidenParams::default(), Monitor::default());
        assert!(stubs(&graph, None)[0].len().abs_diff(2 * EDGES) < 100);
        let chance = Chance::of(&graph, None, leiden, &monitor).unwrap();
        let modularity = leiden.fit(&graph, &monitor).unwrap().modularity;
        assert!((chance.modularity - modularity).abs() < 0.015, "{}", chance.modularity);
    }

    #[test]
    fn edges_keep_to_two_sides() {
        let stubs = [[0, 0, 0, 1, 1, 2].to_vec(), [3, 3, 4, 4, 5, 6].to_vec()];
        for seed in 0..20 {
            let random =
                draw(&stubs, &generators::ring(3), &mut random::stream(seed, &[])).unwrap();
            assert!(random.edges().all(|edge| edge.source < 3 && edge.target >= 3));
        }
    }
}
