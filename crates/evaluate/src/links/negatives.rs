//! The pairs that held-out edges are told from. No edge joins them, in either direction.

use std::collections::HashSet;

use nodelens_graph_core::{Components, Direction, Graph, Sides};
use nodelens_numerics::random::{self, Stream};
use rand::Rng;

use crate::non_edges::{Pairs, non_edges};

/// The draws for one matched pair. The later ones reach further in degree.
const ATTEMPTS: u32 = 20;

/// The side of `node`, which is 0 in a graph that has none.
pub(super) fn side_of(sides: Option<&Sides>, node: u32) -> u8 {
    sides.map_or(0, |sides| sides.of_node[node as usize])
}

/// Up to `count` random pairs of nodes that have edges in `train`, and are not `held_out`.
pub(super) fn uniform(
    train: &Graph,
    held_out: &[[u32; 2]],
    sides: Option<&Sides>,
    count: usize,
    rng: &mut Stream,
) -> Vec<[u32; 2]> {
    let edges = train.edges().map(|edge| (edge.source, edge.target));
    let edges = edges.chain(held_out.iter().map(|&[a, b]| (a, b)));
    let whole = match held_out {
        [] => train.undirected(),
        _ => Graph::from_edges(train.node_count(), edges, Direction::Undirected)
            .expect("the ends are nodes"),
    };
    let known = train.nodes().filter(|&node| train.degree(node) > 0);
    let (first, second): (Vec<u32>, Vec<u32>) = known.partition(|&node| side_of(sides, node) == 0);
    if sides.is_some() {
        return non_edges(&whole, Pairs::Between(&first, &second), count, rng);
    }
    let mut pairs = non_edges(&whole, Pairs::Among(&first), count, rng);
    if train.is_directed() {
        pairs.iter_mut().filter(|_| rng.r#gen()).for_each(|ends| ends.reverse());
    }
    pairs
}

/// Finds non-edges that look like given edges, as far as degrees and components show.
pub(super) struct Matcher<'a> {
    train: &'a Graph,
    held_out: HashSet<[u32; 2]>,
    /// The nodes that have edges, in the order of their profiles.
    sorted: Vec<u32>,
    profiles: Vec<Profile>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Profile {
    component: u32,
    side: u8,
    degree: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(train: &'a Graph, held_out: HashSet<[u32; 2]>, sides: Option<&Sides>) -> Self {
        let components = Components::of(train).of_node;
        let profile = |(node, component)| Profile {
            component,
            side: side_of(sides, node),
            degree: train.incoming().degree(node),
        };
        let profiles: Vec<Profile> = train.nodes().zip(components).map(profile).collect();
        let mut sorted: Vec<u32> = train.nodes().filter(|&node| train.degree(node) > 0).collect();
        sorted.sort_by_key(|&node| profiles[node as usize]);
        Self { train, held_out, sorted, profiles }
    }

    /// `edge` with one end replaced by a node of the same component and side, and of the same
    /// degree or nearly so. That end is the target, or else the one of lower degree.
    pub fn non_edge_like(&self, mut edge: [u32; 2], rng: &mut Stream) -> Option<[u32; 2]> {
        let train = self.train;
        if !train.is_directed() && train.degree(edge[0]) < train.degree(edge[1]) {
            edge.reverse();
        }
        let (kept, wanted) = (edge[0], self.profiles[edge[1] as usize]);
        let first_with = |degree| {
            let least = Profile { degree, ..wanted };
            self.sorted.partition_point(|&node| self.profiles[node as usize] < least)
        };
        let allowed = first_with(0)..first_with(usize::MAX);
        let equal = first_with(wanted.degree)..first_with(wanted.degree + 1);
        (0..ATTEMPTS).find_map(|attempt| {
            let reach = (1 << (attempt / 2)) / 4;
            let start = equal.start.saturating_sub(reach).max(allowed.start);
            let end = (equal.end + reach).min(allowed.end);
            let other = self.sorted[start + random::below(rng, end - start)];
            let is_edge =
                |[a, b]: [u32; 2]| train.has_edge(a, b) || self.held_out.contains(&[a, b]);
            let is_free = other != kept && !is_edge([kept, other]) && !is_edge([other, kept]);
            is_free.then_some([kept, other])
        })
    }
}
