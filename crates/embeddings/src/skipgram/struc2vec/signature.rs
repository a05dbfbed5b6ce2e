//! A node's signature, the sorted degrees at each distance from it, and how far apart two are.

use nodelens_graph_core::{Cancelled, Graph, Monitor, Rings};
use rayon::prelude::*;

use crate::skipgram::TokenMap;

/// A ring with more entries than this is binned, which bounds the cost of comparing two.
const LONGEST_RING: usize = 64;
const BINS_PER_DOUBLING: f32 = 3.0;

/// So many nodes of one degree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    degree: u32,
    count: u32,
}

/// The rings around a node, starting with the node itself. Signatures sort by degree, then by the
/// sum of the neighbours' degrees and so on outwards, which puts similar ones side by side.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Signature {
    volumes: Vec<usize>,
    pub rings: Vec<Vec<Run>>,
}

/// The signatures of all nodes.
pub(super) struct Signatures {
    /// The different signatures, in increasing order.
    pub distinct: Vec<Signature>,
    /// Which of them each node has.
    pub classes: TokenMap,
    /// The nodes with a ring that was binned or left out.
    pub approximate: usize,
}

impl Signatures {
    pub(super) fn new(
        graph: &Graph,
        layers: usize,
        compress: bool,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let nodes = graph.node_count();
        let reader = Reader { graph, layers, compress, most_arcs: (100_000_000 / nodes).max(4096) };
        let stage = monitor.stage("reading rings", nodes);
        let read = |search: &mut Rings, node| {
            let (signature, exact) = reader.read(search, node);
            stage.advance(1).map(|()| (signature, node, exact))
        };
        let all = graph.nodes().into_par_iter().with_min_len(nodes / 256);
        let mut all: Vec<_> = all.map_init(|| Rings::new(nodes), read).collect::<Result<_, _>>()?;
        all.par_sort_unstable();

        let approximate = all.iter().filter(|(_, _, exact)| !exact).count();
        let (mut distinct, mut of_node) = (Vec::new(), vec![0; nodes]);
        for (signature, node, _) in all {
            if distinct.last() != Some(&signature) {
                distinct.push(signature);
            }
            of_node[node as usize] = distinct.len() as u32 - 1;
        }
        Ok(Self { classes: TokenMap { of_node, count: distinct.len() }, distinct, approximate })
    }
}

struct Reader<'a> {
    graph: &'a Graph,
    layers: usize,
    compress: bool,
    /// Beyond the neighbours, a ring is left out if finding it would scan more arcs than this.
    most_arcs: usize,
}

impl Reader<'_> {
    /// The signature of `node`, and whether it is exact.
    fn read(&self, search: &mut Rings, node: u32) -> (Signature, bool) {
        let mut signature = Signature { volumes: Vec::new(), rings: Vec::new() };
        let mut exact = true;
        for hop in 0..self.layers {
            if hop > 1 && signature.volumes.iter().sum::<usize>() > self.most_arcs {
                return (signature, false);
            }
            search.search(self.graph.outgoing(), node, hop);
            let Some(ring) = search.iter().nth(hop) else { break };
            let mut degrees: Vec<u32> = ring.iter().map(|&x| self.graph.degree(x) as u32).collect();
            degrees.sort_unstable();
            let mut runs = merge(&degrees, |a, b| self.compress && a == b);
            if runs.len() > LONGEST_RING {
                exact = false;
                let bin = |degree: u32| ((degree as f32).log2() * BINS_PER_DOUBLING) as u32;
                runs = merge(&degrees, |a, b| a == b || bin(a) == bin(b));
            }
            signature.volumes.push(degrees.iter().map(|&degree| degree as usize).sum());
            signature.rings.push(runs);
        }
        (signature, exact)
    }
}

/// Joins neighbouring degrees that belong `together` into runs of their median.
fn merge(degrees: &[u32], together: impl Fn(u32, u32) -> bool) -> Vec<Run> {
    let run = |run: &[u32]| Run { degree: run[run.len() / 2], count: run.len() as u32 };
    degrees.chunk_by(|&a, &b| together(a, b)).map(run).collect()
}

/// The distance between two rings by dynamic time warping. Matching two runs costs the ratio of
/// their degrees less 1, times the larger count.
pub(super) fn warp(left: &[Run], right: &[Run], row: &mut Vec<f32>) -> f32 {
    row.clear();
    row.resize(right.len(), f32::INFINITY);
    let smaller = |a: f32, b: f32| if a < b { a } else { b };
    let mut corner = 0.0;
    for a in left {
        let (mut diagonal, mut previous) = (corner, f32::INFINITY);
        for (b, cell) in right.iter().zip(row.iter_mut()) {
            let excess = a.degree.abs_diff(b.degree) as f32 / (a.degree.min(b.degree) as f32 + 0.5);
            previous =
                excess * a.count.max(b.count) as f32 + smaller(smaller(diagonal, *cell), previous);
            diagonal = std::mem::replace(cell, previous);
        }
        corner = f32::INFINITY;
    }
    row[right.len() - 1]
}

#[cfg(test)]
mod tests {
    use nodelens_graph_core::generators;
    use proptest::collection::vec;

    use super::*;

    /// The recurrence as it is printed.
    fn naive(left: &[Run], right: &[Run]) -> f64 {
        let (Some((a, left_rest)), Some((b, right_rest))) = (left.split_last(), right.split_last())
        else {
            return if left.len() == right.len() { 0.0 } else { f64::INFINITY };
        };
        let [low, high] = [a.degree.min(b.degree), a.degree.max(b.degree)].map(f64::from);
        let rest = naive(left_rest, right).min(naive(left, right_rest));
        ((high + 0.5) / (low + 0.5) - 1.0) * f64::from(a.count.max(b.count))
            + rest.min(naive(left_rest, right_rest))
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            ..Default::default()
        })]

        #[test]
        fn warping_follows_the_recurrence(rings in vec(vec((0..20u32, 1..5u32), 1..6), 2)) {
            let runs = |i: usize| Vec::from_iter(rings[i].iter().map(|&(degree, count)| Run { degree, count }));
            let distance = f64::from(warp(&runs(0), &runs(1), &mut Vec::new()));
            proptest::prop_assert!((distance - naive(&runs(0), &runs(1))).abs() < 1e-3);
        }
    }

    #[test]
    fn a_path_has_a_signature_for_each_distance_from_an_end() {
        let path = Signatures::new(&generators::path(9), 64, false, &Monitor::default()).unwrap();
        assert_eq!((path.distinct.len(), path.approximate), (5, 0));
        assert!(path.classes.of_node.iter().eq(path.classes.of_node.iter().rev()));
    }

    #[test]
    fn leaves_of_a_huge_hub_stop_at_the_hub() {
        let star =
            Signatures::new(&generators::star(20_000), 4, true, &Monitor::default()).unwrap();
        assert_eq!(star.distinct.len(), 2);
        assert!(star.approximate >= 19_999 && star.distinct[0].rings.len() == 2);
    }
}
