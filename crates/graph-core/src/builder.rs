//! From rows of edges, with their loops and repeats, to a [`Graph`].

use nodelens_numerics::{memory, parallel};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Adjacency, Direction, Error, Graph, IdInterner, NodeIds};

/// Collects edges between text ids, one at a time.
#[derive(Debug, Default)]
pub struct GraphBuilder {
    ids: IdInterner,
    ends: Vec<[u32; 2]>,
    weights: Option<Vec<f64>>,
    direction: Direction,
}

impl GraphBuilder {
    /// Starts an empty graph.
    pub fn new(direction: Direction) -> Self {
        Self { direction, ..Self::default() }
    }

    /// Adds a node, which stays even if no edge reaches it.
    pub fn add_node(&mut self, id: &str) {
        self.ids.intern(id);
    }

    /// Adds an edge, and its ends if they are new. Among weighted edges it weighs 1.
    pub fn add_edge(&mut self, source: &str, target: &str) {
        self.ends.push([self.ids.intern(source), self.ids.intern(target)]);
        self.weights.iter_mut().for_each(|weights| weights.push(1.0));
    }

    /// Adds an edge with a weight, which makes the graph weighted.
    pub fn add_weighted_edge(&mut self, source: &str, target: &str, weight: f64) {
        self.weights.get_or_insert_with(|| vec![1.0; self.ends.len()]).push(weight);
        self.ends.push([self.ids.intern(source), self.ids.intern(target)]);
    }

    /// Makes the graph, by the rules of [`EdgeList::build`].
    pub fn build(self) -> Result<Built, Error> {
        let Self { ids, ends, weights, direction } = self;
        EdgeList { ids: ids.finish(), ends, weights, direction }.build()
    }
}

/// Rows of edges between numbered nodes, as a file or an array holds them.
#[derive(Debug, Clone)]
pub struct EdgeList {
    /// The id of every node.
    pub ids: NodeIds,
    /// The source and target of each row, as indices into `ids`.
    pub ends: Vec<[u32; 2]>,
    /// The weight of each row.
    pub weights: Option<Vec<f64>>,
    /// Whether the rows have a direction.
    pub direction: Direction,
}

/// A graph, and what was done to the rows to make it simple.
#[derive(Debug, Clone)]
pub struct Built {
    /// The graph.
    pub graph: Graph,
    /// The rows that did not become an edge of their own.
    pub merges: Merges,
}

/// Counts of the rows that were dropped or merged.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Merges {
    /// Rows from a node to itself.
    pub loops: usize,
    /// Rows of weight 0.
    pub zero_weights: usize,
    /// Rows that repeat an earlier one or, if undirected, reverse it.
    pub repeats: usize,
    /// Whether a weighted, undirected graph listed its edges both ways, so that the weights of
    /// reversed rows were not added.
    pub listed_both_ways: bool,
}

impl EdgeList {
    /// Makes the graph, with its nodes sorted by id, so that the order of the rows changes nothing.
    ///
    /// Loops and rows of weight 0 are dropped, and their nodes stay. Repeated rows merge, and so do
    /// reversed ones if undirected. Their weights add, unless the rows simply list edges both
    /// ways: most edges have a reversed row, and it always has the same weight.
    pub fn build(mut self) -> Result<Built, Error> {
        self.validate()?;
        let order = self.ids.natural_order();
        if !order.is_sorted() {
            let mut new_index = vec![0; order.len()];
            order.iter().zip(0..).for_each(|(&node, index)| new_index[node as usize] = index);
            let ends = self.ends.as_flattened_mut().par_iter_mut().with_min_len(1 << 16);
            ends.for_each(|end| *end = new_index[*end as usize]);
            self.ids = self.ids.select(&order);
        }
        Ok(self.assemble())
    }

    /// Like [`build`](Self::build), but every node keeps its index.
    pub fn build_in_order(self) -> Result<Built, Error> {
        self.validate()?;
        Ok(self.assemble())
    }

    fn validate(&self) -> Result<(), Error> {
        let nodes = self.ids.len();
        if let Some(node) = self
            .ends
            .par_chunks(1 << 16)
            .filter_map(|rows| rows.as_flattened().iter().copied().max())
            .max()
            .filter(|&end| end as usize >= nodes)
        {
            return Err(Error::UnknownNode { node, nodes });
        }
        let Some(weights) = &self.weights else { return Ok(()) };
        if weights.len() != self.ends.len() {
            return Err(Error::WeightCount { weights: weights.len(), edges: self.ends.len() });
        }
        match weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            None => Ok(()),
            Some(row) => {
                let [from, to] = self.ends[row].map(|end| self.ids.get(end).to_owned());
                Err(Error::Weight { from, to, weight: weights[row] })
            }
        }
    }

    /// Builds from rows that are known to be valid.
    pub(crate) fn assemble(self) -> Built {
        let Self { ids, mut ends, weights, direction } = self;
        let (nodes, rows) = (ids.len(), ends.len());
        let loops =
            ends.par_chunks(1 << 16).map(|rows| rows.iter().filter(|[u, v]| u == v).count()).sum();
        let mut merges = Merges { loops, ..Merges::default() };
        let adjacency = match weights {
            None => {
                if loops > 0 {
                    ends.retain(|[source, target]| source != target);
                }
                unweighted_adjacency(nodes, &ends, direction)
            }
            Some(weights) => {
                let is_edge = |&([source, target], weight): &Row| source != target && weight > 0.0;
                let kept: Vec<Row> = ends.into_iter().zip(weights).filter(is_edge).collect();
                merges.zero_weights = rows - loops - kept.len();
                let merged;
                (merged, merges.listed_both_ways) = merge_weights(kept, direction);
                weighted_adjacency(nodes, &merged, direction)
            }
        };
        let graph = Graph::new(ids, adjacency, direction);
        merges.repeats = rows - loops - merges.zero_weights - graph.edge_count();
        Built { graph, merges }
    }
}

type Row = ([u32; 2], f64);

/// Groups values by source, in the order of the rows: a counting sort. `arcs` gives a row's source
/// and value, and those of its reverse.
///
/// Writing each value straight to its place would miss the cache every time. So a batch of rows is
/// first dealt into ranges of sources, and each range is then written by one thread.
fn scatter<R: Sync, T: Copy + Default + Send + Sync>(
    nodes: usize,
    rows: &[R],
    arcs: impl Fn(&R) -> [(u32, T); 2] + Sync,
    direction: Direction,
) -> (Vec<usize>, Vec<T>) {
    const CHUNK: usize = 1 << 14;
    let ways = if direction == Direction::Directed { 1 } else { 2 };
    let count = |part: std::ops::Range<usize>| {
        let mut counts = vec![0; nodes + 1];
        for row in &rows[part] {
            arcs(row)[..ways].iter().for_each(|&(source, _)| counts[source as usize + 1] += 1);
        }
        counts
    };
    let part = CHUNK.max(8 * nodes).max(rows.len().div_ceil(8));
    let mut offsets = parallel::reduce(0..rows.len(), part, &count, &parallel::add_vectors);
    (0..nodes).for_each(|node| offsets[node + 1] += offsets[node]);

    let shift = (nodes / 128).max(256).ilog2();
    let starts = offsets[..nodes].iter().step_by(1 << shift).chain([&offsets[nodes]]);
    let bounds: Vec<usize> = starts.copied().collect();
    let (mut next, mut values) = (offsets.clone(), memory::filled(T::default(), offsets[nodes]));
    let mut ranges = parallel::split_rows(&mut values, &bounds);
    let mut dealt = Vec::new();
    for batch in rows.chunks(nodes.clamp(16 * CHUNK, 128 * CHUNK)) {
        dealt.resize(batch.len().div_ceil(CHUNK), vec![Vec::new(); ranges.len()]);
        batch.par_chunks(CHUNK).zip(&mut dealt).for_each(|(chunk, piles)| {
            piles.iter_mut().for_each(Vec::clear);
            for row in chunk {
                arcs(row)[..ways].iter().for_each(|&arc| piles[arc.0 as usize >> shift].push(arc));
            }
        });
        let ranges = ranges.par_iter_mut().zip(next.par_chunks_mut(1 << shift)).enumerate();
        ranges.for_each(|(range, (values, next))| {
            for &(source, value) in dealt.iter().flat_map(|piles| &piles[range]) {
                let slot = &mut next[source as usize - (range << shift)];
                values[*slot - bounds[range]] = value;
                *slot += 1;
            }
        });
    }
    (offsets, values)
}

fn unweighted_adjacency(nodes: usize, ends: &[[u32; 2]], direction: Direction) -> Adjacency {
    let (mut offsets, mut targets) = scatter(nodes, ends, |&[u, v]| [(u, v), (v, u)], direction);
    let lists = parallel::split_rows(&mut targets, &offsets).into_par_iter().with_min_len(256);
    let degrees: Vec<usize> = lists.map(sort_distinct).collect();
    let mut end = 0;
    for (node, degree) in degrees.into_iter().enumerate() {
        let start = std::mem::replace(&mut offsets[node], end);
        if start != end {
            targets.copy_within(start..start + degree, end);
        }
        end += degree;
    }
    offsets[nodes] = end;
    targets.truncate(end);
    targets.shrink_to_fit();
    Adjacency::new(offsets, targets, None)
}

/// Moves the distinct values to the front, in order, and returns their number.
fn sort_distinct(list: &mut [u32]) -> usize {
    if list.is_sorted_by(|a, b| a < b) {
        return list.len();
    }
    list.sort_unstable();
    let mut last = 0;
    for next in 1..list.len() {
        last += usize::from(list[next] != list[last]);
        list[last] = list[next];
    }
    last + 1
}

/// One sorted row per edge, and whether the rows listed the edges both ways.
fn merge_weights(mut rows: Vec<Row>, direction: Direction) -> (Vec<Row>, bool) {
    let undirected = direction == Direction::Undirected;
    let edge = |&([u, v], _): &Row| if undirected && v < u { [v, u] } else { [u, v] };
    // Sorting by weight too fixes the order of addition.
    rows.par_sort_unstable_by_key(|row| (edge(row), row.1.to_bits()));
    let (mut added, mut once) = (Vec::with_capacity(rows.len()), Vec::new());
    let (mut all_mirror, mut mirrored, mut are_symmetric) = (undirected, 0, undirected);
    for repeats in rows.chunk_by(|a, b| edge(a) == edge(b)) {
        let ends = edge(&repeats[0]);
        let total = |weights: &mut dyn Iterator<Item = f64>| weights.sum::<f64>().min(f64::MAX);
        added.push((ends, total(&mut repeats.iter().map(|row| row.1))));
        if all_mirror || are_symmetric {
            let way = |is_forward: bool| {
                repeats.iter().filter(move |row| (row.0 == ends) == is_forward).map(|row| row.1)
            };
            let [forward, backward] = [true, false].map(|is_forward| total(&mut way(is_forward)));
            // Both ways are sorted by weight, so one pass finds the lighter among the heavier.
            let (mut lighter, mut heavier) = (way(forward < backward), way(forward >= backward));
            all_mirror &= lighter.all(|weight| heavier.any(|other| other == weight));
            are_symmetric &= forward == backward;
            mirrored += usize::from(forward > 0.0 && backward > 0.0);
            once.push((ends, forward.max(backward)));
        }
    }
    // Among equal weights, such as counts of 1, a reverse with the same weight is no sign.
    let vary = rows.iter().any(|row| row.1 != rows[0].1);
    let both_ways =
        mirrored > 0 && (are_symmetric || (all_mirror && vary && 2 * mirrored > once.len()));
    (if both_ways { once } else { added }, both_ways)
}

/// `rows` are sorted and distinct, so every list comes out sorted.
fn weighted_adjacency(nodes: usize, rows: &[Row], direction: Direction) -> Adjacency {
    let both_ways = |&([u, v], weight): &Row| [(u, (v, weight)), (v, (u, weight))];
    let (offsets, arcs) = scatter(nodes, rows, both_ways, direction);
    let (targets, weights) = arcs.into_iter().unzip();
    Adjacency::new(offsets, targets, Some(weights))
}

#[cfg(test)]
#[test]
fn scattering_many_batches_equals_a_stable_sort() {
    let (nodes, rows) = (1000, Vec::from_iter(0..600_000_u32));
    let source = |&row: &u32| row.wrapping_mul(2_654_435_761) % nodes;
    let (offsets, values) =
        scatter(nodes as usize, &rows, |row| [(source(row), *row); 2], Direction::Directed);
    let mut sorted = rows.clone();
    sorted.sort_by_key(source);
    assert!(values == sorted);
    assert!(
        (0..=nodes)
            .all(|node| offsets[node as usize] == sorted.partition_point(|row| source(row) < node))
    );
}
