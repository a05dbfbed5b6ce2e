//! The motifs that a new edge would close, from one source to many targets.

use std::cmp::Reverse;

use nodelens_graph_core::Adjacency;

/// Cliques and diamonds are counted through so many of the source's neighbours: those of lowest
/// degree, which say most about it.
pub const ANCHORS: usize = u128::BITS as usize;

/// The number of ways in which a path of two edges can be weighted at once.
pub const WEIGHTINGS: usize = 4;

/// The paths of two edges from the source to one node.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub struct Wedges {
    /// Their number under each weighting. An edge to that node makes each a triangle.
    pub sums: [f32; WEIGHTINGS],
    /// A bit for each anchor that one of them passes.
    anchors: u128,
}

/// A common neighbour of the source and a target, which is an anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommonNeighbor {
    /// The node.
    pub node: u32,
    /// The arc to it from the source.
    pub arc: usize,
    /// The other common neighbours that it is joined to. Each such edge lies in one 4-clique that
    /// the new edge would close, and is seen from both its ends.
    pub cliques: u32,
    /// The source's other neighbours that it is joined to. Each makes a diamond with the new edge
    /// on its rim.
    pub diamonds: u32,
}

/// Counts what an edge from one source would close. Motifs need not be induced here.
///
/// It keeps a word per node, so make one per thread and [`start`](Self::start) it for each source.
///
/// ```
/// use nodelens_graph_core::generators::karate_club;
/// use nodelens_motifs::closing::Closing;
///
/// let graph = karate_club();
/// let mut closing = Closing::new(graph.outgoing(), usize::MAX);
/// closing.start(0, |_, _| [1.0; 4]);
/// // The two leaders are not friends, but have four friends in common.
/// assert_eq!(closing.wedges_to(33).sums[0], 4.0);
/// ```
#[derive(Debug, Clone)]
pub struct Closing<'a> {
    graph: &'a Adjacency,
    budget: usize,
    /// Each node's position in `ends` and `wedges`. Position 0 stands for all that were not reached.
    places: Vec<u32>,
    ends: Vec<u32>,
    wedges: Vec<Wedges>,
    used: usize,
    /// The arcs of the source that were followed, by increasing degree of their far end.
    followed: Vec<usize>,
    is_complete: bool,
}

impl<'a> Closing<'a> {
    /// Prepares for an undirected `graph`. Each source follows at most `budget` paths of two edges.
    pub fn new(graph: &'a Adjacency, budget: usize) -> Self {
        let (nodes, room) = (graph.node_count(), graph.node_count().min(budget) + 2);
        let (ends, wedges) = (vec![0; room], vec![Wedges::default(); room]);
        let (places, followed) = (vec![0; nodes], Vec::new());
        Self { graph, budget, places, ends, wedges, used: 1, followed, is_complete: false }
    }

    /// Follows the paths of two edges from `source`, each weighted by `weights` of its first arc and
    /// its middle node. If the budget runs out, those through the largest hubs are left out.
    #[inline(always)]
    pub fn start(&mut self, source: u32, weights: impl Fn(usize, u32) -> [f32; WEIGHTINGS]) {
        self.ends[1..self.used].iter().for_each(|&node| self.places[node as usize] = 0);
        self.wedges[..self.used].fill(Wedges::default());
        self.choose_arcs(source);
        let (places, ends, wedges) =
            (&mut self.places[..], &mut self.ends[..], &mut self.wedges[..]);
        let mut used = 1;
        for (rank, &arc) in self.followed.iter().enumerate() {
            let middle = self.graph.targets()[arc];
            let (weights, bit) = (weights(arc, middle), if rank < ANCHORS { 1 << rank } else { 0 });
            for &end in self.graph.neighbors(middle) {
                // Whether a node is new is unpredictable, so avoid branching on it.
                let known = places[end as usize] as usize;
                let place = std::hint::select_unpredictable(known == 0, used, known);
                (places[end as usize], ends[used]) = (place as u32, end);
                used += usize::from(known == 0);
                let Wedges { sums, anchors } = wedges[place];
                let sums = std::array::from_fn(|way| sums[way] + weights[way]);
                wedges[place] = Wedges { sums, anchors: anchors | bit };
            }
        }
        self.used = used;
        // A path back to the source closes nothing.
        wedges[places[source as usize] as usize] = Wedges::default();
    }

    fn choose_arcs(&mut self, source: u32) {
        let graph = self.graph;
        let degree = |arc: &usize| graph.degree(graph.targets()[*arc]);
        self.followed.clear();
        self.followed.extend(graph.arcs(source));
        // A leaf leads nowhere, and would only use up an anchor.
        self.followed.retain(|arc| degree(arc) > 1);
        self.followed.sort_unstable_by_key(|arc| (degree(arc), Reverse(*arc)));
        let mut left = Some(self.budget);
        self.followed.retain(|arc| {
            left = left.and_then(|left| left.checked_sub(degree(arc)));
            left.is_some()
        });
        self.is_complete = left.is_some() && self.followed.len() <= ANCHORS;
    }

    /// Whether all paths were followed and all pass an anchor, so that no count leaves any out.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The nodes that were reached, each with its wedges. The source may be among them, with none.
    #[inline(always)]
    pub fn reached(&self) -> impl ExactSizeIterator<Item = (u32, &Wedges)> {
        self.ends[1..self.used].iter().copied().zip(&self.wedges[1..self.used])
    }

    /// The paths of two edges to `target`: the triangles that an edge to it would close.
    #[inline(always)]
    pub fn wedges_to(&self, target: u32) -> &Wedges {
        &self.wedges[self.place(target)]
    }

    /// 1 more than the position of `node` among the [`reached`](Self::reached), or 0.
    #[inline(always)]
    pub fn place(&self, node: u32) -> usize {
        self.places[node as usize] as usize
    }

    /// The anchors that are also neighbours of `target`, by increasing degree.
    #[inline(always)]
    pub fn common_neighbors(&self, target: u32) -> impl Iterator<Item = CommonNeighbor> {
        let common = self.wedges_to(target).anchors;
        let mut left = common;
        (0..common.count_ones()).map(move |_| {
            let arc = self.followed[left.trailing_zeros() as usize];
            left &= left - 1;
            let node = self.graph.targets()[arc];
            let joined = self.wedges_to(node).anchors;
            let [cliques, diamonds] =
                [(joined & common).count_ones(), (joined & !common).count_ones()];
            CommonNeighbor { node, arc, cliques, diamonds }
        })
    }

    /// Sums over the paths of three edges to `target`, which an edge to it would make 4-cycles.
    ///
    /// `values` has, by [`place`](Self::place), what the paths are worth whose last inner node that
    /// is, and so starts with zeros. Past `most` neighbours of the target, the sum is estimated from
    /// evenly spaced ones.
    #[inline(always)]
    pub fn cycles<const N: usize>(
        &self,
        target: u32,
        values: &[[f32; N]],
        most: usize,
    ) -> Cycles<N> {
        let neighbors = self.graph.neighbors(target);
        let stride = neighbors.len().div_ceil(most).max(1);
        let mut cycles = Cycles { sums: [0.0; N], peaks: [0.0; N] };
        for &node in neighbors.iter().step_by(stride) {
            let value = values[self.place(node)];
            for (way, value) in value.into_iter().enumerate() {
                cycles.sums[way] += value;
                cycles.peaks[way] =
                    if value > cycles.peaks[way] { value } else { cycles.peaks[way] };
            }
        }
        let scale = neighbors.len() as f32 / neighbors.len().div_ceil(stride).max(1) as f32;
        Cycles { sums: cycles.sums.map(|sum| sum * scale), ..cycles }
    }
}

/// The 4-cycles that an edge would close, valued in `N` ways.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cycles<const N: usize> {
    /// Their total value.
    pub sums: [f32; N],
    /// The most that those through one neighbour of the target are worth.
    pub peaks: [f32; N],
}

#[cfg(test)]
mod tests {
    use nodelens_graph_core::{Direction, Graph, generators};

    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            ..Default::default()
        })]

        #[test]
        fn counts_agree_with_trying_all_nodes(
            edges in proptest::collection::vec((0..10u32, 0..10u32), 0..45),
        ) {
            let graph = Graph::from_edges(10, edges, Direction::Undirected).unwrap();
            let mut closing = Closing::new(graph.outgoing(), usize::MAX);
            let has = |a, b| graph.has_edge(a, b);
            let count = |holds: &dyn Fn(u32, u32) -> bool| (0..100).filter(|i| holds(i / 10, i % 10)).count() as u32;
            for u in graph.nodes() {
                closing.start(u, |_, _| [1.0; WEIGHTINGS]);
                let wedges = closing.reached().map(|(_, wedges)| [wedges.sums[0]]);
                let values = Vec::from_iter(std::iter::once([0.0]).chain(wedges));
                for v in graph.nodes().filter(|&v| v != u && !has(u, v)) {
                    let is_common = |w| has(u, w) && has(w, v);
                    let expected = [
                        count(&|a, b| a == b && is_common(a)),
                        count(&|a, b| has(u, a) && has(a, b) && has(b, v)),
                        count(&|a, b| is_common(a) && is_common(b) && has(a, b)),
                        count(&|a, b| is_common(a) && has(u, b) && !has(b, v) && has(a, b)),
                    ];
                    let found = [
                        closing.wedges_to(v).sums[0] as u32,
                        closing.cycles(v, &values, usize::MAX).sums[0] as u32,
                        closing.common_neighbors(v).map(|common| common.cliques).sum(),
                        closing.common_neighbors(v).map(|common| common.diamonds).sum(),
                    ];
                    proptest::prop_assert_eq!(found, expected);
                }
            }
        }
    }

    #[test]
    fn a_hub_past_the_budget_is_not_followed() {
        let star = generators::star(100);
        let leaf = star.nodes().find(|&node| star.degree(node) == 1).unwrap();
        let reached = [98, 99].map(|budget| {
            let mut closing = Closing::new(star.outgoing(), budget);
            closing.start(leaf, |_, _| [1.0; WEIGHTINGS]);
            closing.reached().len()
        });
        assert_eq!(reached, [0, 99]);
    }
}
