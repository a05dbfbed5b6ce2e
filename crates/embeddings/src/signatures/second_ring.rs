//! Counts what lies exactly two hops from every node.
//!
//! The searches from 512 nodes run together, one to a bit, so a hub that many of them pass through
//! is read once. Past a budget, the nodes with the largest rings look only at a sample of the graph.

use foldhash::{HashMap, HashMapExt};
use ndarray::{Array2, ArrayViewMut1};
use nodelens_graph_core::{Cancelled, Graph, Stage};
use nodelens_numerics::{random, simd};
use rayon::prelude::*;

use crate::{Context, Error};

const WORDS: usize = 8;
const BATCH: usize = 64 * WORDS;
/// What one step of a batch takes.
const STEP_SECONDS: f64 = 1.5e-9;

settings! {
    /// How much work goes into the nodes two hops away.
    pub struct RingBudget {
        /// Billions of steps for exact counts two hops away. Past that, large rings are sampled.
        effort: f64 = 5.0, in 0.0001..=1e9;
    }
}

/// What to count in each ring.
pub(super) struct Census<'a> {
    /// The class of every node. The ring's nodes are counted by class, one column each.
    pub classes: &'a [u8],
    /// Whether a last column counts the edges within the ring.
    pub edges: bool,
}

/// One bit for each search of a batch.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
struct Mask([u64; WORDS]);

impl Mask {
    #[inline(always)]
    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

/// Counts, for each bit, the masks that have it.
struct Tally {
    /// `bytes[shift][word]` holds eight counters, for the bits `shift`, `shift + 8`, … of `word`.
    bytes: [Mask; 8],
    room: usize,
    totals: [u64; BATCH],
}

impl Tally {
    fn new() -> Self {
        Self { bytes: Default::default(), room: 255, totals: [0; BATCH] }
    }

    /// Adds the masks of `nodes`, keeping only the bits that `filter` has too.
    #[inline(always)]
    fn add(&mut self, masks: &[Mask], nodes: &[u32], filter: Mask) {
        for nodes in nodes.chunks(128) {
            if nodes.len() > self.room {
                self.flush();
            }
            self.room -= nodes.len();
            let mut bytes = self.bytes;
            for &node in nodes {
                let mask = masks[node as usize].combine(&filter, |a, b| a & b);
                for (shift, sum) in bytes.iter_mut().enumerate() {
                    *sum = sum
                        .combine(&mask, |sum, bits| sum + (bits >> shift & 0x0101_0101_0101_0101));
                }
            }
            self.bytes = bytes;
        }
    }

    #[inline(always)]
    fn flush(&mut self) -> &[u64; BATCH] {
        for (totals, bytes) in self.totals.chunks_mut(64).zip(std::mem::take(&mut self.bytes)) {
            let bytes: [u8; 64] = bytemuck::cast(bytes.0.map(u64::to_le));
            totals.iter_mut().zip(bytes).for_each(|(total, byte)| *total += u64::from(byte));
        }
        self.room = 255;
        &self.totals
    }

    /// The word and the bit that are counted in `totals[search]`.
    fn bit_of(search: usize) -> (usize, u64) {
        (search % 64 / 8, 1 << (search % 8 * 8 + search / 64))
    }
}

/// The part of the graph that second rings are looked for in.
struct Visible {
    /// For each node, its neighbours that are in the sample.
    lists: Vec<Vec<u32>>,
    share: f64,
}

impl Visible {
    fn new(graph: &Graph, share: f64, seed: u64) -> Self {
        let mut rng = random::stream(seed, &[]);
        let chosen: Vec<_> = graph.nodes().map(|_| random::unit(&mut rng) < share).collect();
        let list = |node| {
            graph.neighbors(node).iter().copied().filter(|&far| chosen[far as usize]).collect()
        };
        Self { lists: graph.nodes().into_par_iter().map(list).collect(), share }
    }
}

impl RingBudget {
    /// The steps that the exact rings of all nodes take, roughly.
    fn steps(graph: &Graph, wedges: &[usize], edges: bool) -> f64 {
        let (nodes, arcs) = (graph.node_count() as f64, 2.0 * graph.edge_count() as f64);
        let batch = |wedges: &[usize]| {
            let wedges = wedges.iter().sum::<usize>() as f64;
            let share = |count: f64| count / (count + 4.0 * arcs);
            let scanned = if edges { 0.7 * arcs * wedges / (wedges + nodes) } else { 0.0 };
            0.7 * arcs * share(wedges) + scanned + 4.0 * nodes * wedges / (wedges + nodes)
        };
        wedges.chunks(BATCH).map(batch).sum()
    }

    /// Roughly the seconds of one core that [`count`](Self::count) takes.
    pub(super) fn cost(&self, graph: &Graph, edges: bool) -> f64 {
        STEP_SECONDS * Self::steps(graph, &wedges(graph), edges).min(1e9 * self.effort)
    }

    /// Takes the census of every node's second ring, in an undirected graph.
    pub(super) fn count(
        &self,
        graph: &Graph,
        census: &Census,
        context: &mut Context,
    ) -> Result<Array2<f64>, Error> {
        let (request, wedges) = (context.request, wedges(graph));
        let mut counts = Array2::zeros((graph.node_count(), census.columns()));
        let stage = request.monitor.stage("counting two hops away", graph.node_count());
        let budget = 1e9 * self.effort;
        let steps = Self::steps(graph, &wedges, census.edges);
        // A small ring would slip through the sample, and costs little.
        let small =
            if steps <= budget { f64::INFINITY } else { 0.01 * budget / wedges.len() as f64 };
        let (mut exact, mut sampled) = (Vec::new(), Vec::new());
        for (row, node) in counts.rows_mut().into_iter().zip(0..) {
            let part =
                if wedges[node as usize] as f64 <= small { &mut exact } else { &mut sampled };
            part.push((node, row));
        }
        census.take(graph, &Visible::new(graph, 1.0, 0), &mut exact, &stage)?;
        if sampled.is_empty() {
            return Ok(counts);
        }

        let share = (budget / steps).max(0.005);
        let estimated: Vec<_> = sampled.iter().map(|&(node, _)| node as usize).collect();
        census.take(graph, &Visible::new(graph, share, request.seed), &mut sampled, &stage)?;
        context.notice(format!(
            "for {} nodes, what lies two hops away is estimated from {:.1}% of the graph's nodes; \
             raise `effort` for exact counts",
            estimated.len(),
            100.0 * share
        ));
        // Nodes that look alike share one estimate, so that chance does not tell them apart.
        let (colours, mut firsts) = (colours(graph), HashMap::new());
        for node in estimated {
            let first = counts.row(*firsts.entry(colours[node]).or_insert(node)).to_owned();
            counts.row_mut(node).assign(&first);
        }
        Ok(counts)
    }
}

impl Census<'_> {
    fn class_count(&self) -> usize {
        self.classes.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    fn columns(&self) -> usize {
        self.class_count() + usize::from(self.edges)
    }

    /// Fills in the row of each of the `sources`.
    fn take(
        &self,
        graph: &Graph,
        visible: &Visible,
        sources: &mut [(u32, ArrayViewMut1<f64>)],
        stage: &Stage,
    ) -> Result<(), Cancelled> {
        let (masks, classes) = (|| vec![Mask::default(); graph.node_count()], self.class_count());
        // Clearing the masks for a new task costs as much as a few batches.
        let batches =
            sources.par_chunks_mut(BATCH).with_min_len(1 + graph.node_count() / BATCH / 32);
        batches.try_for_each_init(masks, |masks, batch| {
            let nodes: Vec<_> = batch.iter().map(|&(node, _)| node).collect();
            let counts = simd::vectorized(
                #[inline(always)]
                || self.batch(graph, visible, &nodes, classes, masks),
            );
            for (search, (_, row)) in batch.iter_mut().enumerate() {
                row.iter_mut().zip(&counts).for_each(|(cell, column)| *cell = column[search]);
            }
            stage.advance(nodes.len())
        })
    }

    /// The columns for one batch. `masks` is empty before and after.
    #[inline(always)]
    fn batch(
        &self,
        graph: &Graph,
        visible: &Visible,
        sources: &[u32],
        classes: usize,
        masks: &mut [Mask],
    ) -> Vec<[f64; BATCH]> {
        let mut middles = Vec::new();
        for (search, &source) in sources.iter().enumerate() {
            let (word, bit) = Tally::bit_of(search);
            for &middle in graph.neighbors(source) {
                middles.extend((masks[middle as usize] == Mask::default()).then_some(middle));
                masks[middle as usize].0[word] |= bit;
            }
        }
        let middles: Vec<_> =
            middles.iter().map(|&at| (at, std::mem::take(&mut masks[at as usize]))).collect();

        let mut reached = vec![0u64; masks.len().div_ceil(64)];
        for (middle, searches) in &middles {
            for &far in &visible.lists[*middle as usize] {
                reached[far as usize / 64] |= 1 << (far % 64);
                masks[far as usize] = masks[far as usize].combine(searches, |a, b| a | b);
            }
        }
        for (middle, searches) in &middles {
            masks[*middle as usize] = masks[*middle as usize].combine(searches, |a, b| a & !b);
        }
        for (search, &source) in sources.iter().enumerate() {
            let (word, bit) = Tally::bit_of(search);
            masks[source as usize].0[word] &= !bit;
        }

        let (mut by_class, mut edges) = (vec![Vec::new(); classes], Tally::new());
        for (word, mut bits) in reached.into_iter().enumerate() {
            while bits != 0 {
                let node = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                by_class[usize::from(self.classes[node])].push(node as u32);
                if self.edges {
                    let list = &visible.lists[node];
                    edges.add(
                        masks,
                        &list[..list.partition_point(|&far| (far as usize) < node)],
                        masks[node],
                    );
                }
            }
        }
        let mut columns = Vec::new();
        for nodes in &by_class {
            let mut tally = Tally::new();
            tally.add(masks, nodes, Mask([u64::MAX; WORDS]));
            columns.push(tally.flush().map(|count| count as f64 / visible.share));
            nodes.iter().for_each(|&node| masks[node as usize] = Mask::default());
        }
        columns.extend(
            self.edges.then(|| edges.flush().map(|count| count as f64 / visible.share.powi(2))),
        );
        columns
    }
}

/// For each node, the sum of its neighbours' degrees.
pub(super) fn wedges(graph: &Graph) -> Vec<usize> {
    let around = |node| graph.neighbors(node).iter().map(|&far| graph.degree(far)).sum();
    graph.nodes().into_par_iter().map(around).collect()
}

/// Hashes that are equal for nodes whose surroundings unfold to the same tree of depth 4.
fn colours(graph: &Graph) -> Vec<u64> {
    (0..4).fold(vec![0; graph.node_count()], |colours, _| {
        let around = |node: u32| {
            let neighbors =
                graph.neighbors(node).iter().map(|&far| random::mix(colours[far as usize]));
            neighbors.fold(colours[node as usize], u64::wrapping_add)
        };
        graph.nodes().into_par_iter().map(around).collect()
    })
}
