//! Counts what lies exactly two hops from every node.
//!
//! The searches from 512 nodes run together, one to a bit, so a hub that many of them pass through
//! is read once. Past a budget, the nodes with the largest rings look only at a sample of the graph.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use ndarray::{Array2, ArrayViewMut1};
use nodelens_graph_core::{Cancelled, Graph, Stage};
use nodelens_numerics::{random, simd};
use rayon::prelude::*;

use super::masks::{BATCH, Mask, Tally, look_ahead};
use crate::{Context, Cost, Error, Operation, colours};

const STEP: Operation = Operation::new("rings: one step of a batch", 3.0);

settings! {
    /// How much work goes into the nodes two hops away.
    pub struct RingBudget {
        /// Billions of steps for exact counts two hops away. Past that, large rings are sampled.
        effort: f64 = 1.5, in 0.0001..=1e9;
    }
}

/// What to count in each ring.
pub(super) struct Census<'a> {
    /// The class of every node. The ring's nodes are counted by class, one column each.
    pub classes: &'a [u8],
    /// Whether a last column counts the edges within the ring.
    pub edges: bool,
}

/// The part of the graph that second rings are looked for in.
struct Visible {
    share: f64,
    /// For each node, its neighbours that are in the sample.
    neighbors: Lists,
    /// Each edge within the sample, at its later end.
    earlier: Lists,
}

impl Visible {
    fn new(graph: &Graph, share: f64, seed: u64) -> Self {
        let mut rng = random::stream(seed, &[]);
        let chosen: Vec<_> = graph.nodes().map(|_| random::unit(&mut rng) < share).collect();
        let has = |node: u32| chosen[node as usize];
        let (neighbors, earlier) = rayon::join(
            || Lists::new(graph, |_, far| has(far)),
            || Lists::new(graph, |node, far| far < node && has(node) && has(far)),
        );
        Self { share, neighbors, earlier }
    }
}

/// Some of each node's neighbours.
struct Lists {
    offsets: Vec<usize>,
    nodes: Vec<u32>,
}

impl Lists {
    fn new(graph: &Graph, keep: impl Fn(u32, u32) -> bool) -> Self {
        let mut lists = Self { offsets: vec![0], nodes: Vec::new() };
        for node in graph.nodes() {
            lists.nodes.extend(graph.neighbors(node).iter().filter(|&&far| keep(node, far)));
            lists.offsets.push(lists.nodes.len());
        }
        lists
    }

    #[inline(always)]
    fn of(&self, node: u32) -> Range<usize> {
        self.offsets[node as usize]..self.offsets[node as usize + 1]
    }
}

impl RingBudget {
    /// The steps that the exact rings of all nodes take, roughly.
    fn steps(graph: &Graph, edges: bool) -> f64 {
        let (nodes, mut last_batch) = (graph.node_count(), vec![u32::MAX; graph.node_count()]);
        let mut pushes = vec![0; nodes.div_ceil(BATCH)];
        for (batch, source) in graph.nodes().map(|node| (node / BATCH as u32, node)) {
            for &middle in graph.neighbors(source) {
                let is_new = std::mem::replace(&mut last_batch[middle as usize], batch) != batch;
                pushes[batch as usize] += usize::from(is_new) * graph.degree(middle);
            }
        }
        let whole_scan = (2 * nodes + usize::from(edges) * graph.edge_count()) as f64;
        let steps = |&pushes: &usize| pushes as f64 * (1.0 + whole_scan / (pushes + nodes) as f64);
        pushes.iter().map(steps).sum()
    }

    /// Roughly the seconds of one core that [`count`](Self::count) takes.
    pub(super) fn cost(&self, graph: &Graph, edges: bool) -> Cost {
        STEP * Self::steps(graph, edges).min(1e9 * self.effort)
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
        let steps = Self::steps(graph, census.edges);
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

        let share = (0.5 * budget / steps).max(0.005);
        let estimated: Vec<_> = sampled.iter().map(|&(node, _)| node as usize).collect();
        census.take(graph, &Visible::new(graph, share, request.seed), &mut sampled, &stage)?;
        context.notice(format!(
            "to save time, what lies two hops from {} nodes was estimated from {:.1}% of the \
             graph. Every node has a vector; raise `effort` for exact counts",
            estimated.len(),
            100.0 * share
        ));
        // Nodes that look alike share one estimate, so that chance does not tell them apart.
        let colours = colours::rounds(graph).nth(3).expect("the rounds never end");
        let mut firsts = HashMap::new();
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
            for &middle in graph.neighbors(source) {
                middles.extend((masks[middle as usize] == Mask::default()).then_some(middle));
                masks[middle as usize] =
                    masks[middle as usize].combine(&Mask::of(search), |a, b| a | b);
            }
        }
        middles.sort_unstable();
        let middles: Vec<_> =
            middles.iter().map(|&at| (at, std::mem::take(&mut masks[at as usize]))).collect();

        let Visible { neighbors, earlier, share } = visible;
        let mut reached = vec![0u64; masks.len().div_ceil(64)];
        for (middle, searches) in &middles {
            for at in neighbors.of(*middle) {
                look_ahead(masks, &neighbors.nodes, at);
                let far = neighbors.nodes[at];
                reached[far as usize / 64] |= 1 << (far % 64);
                masks[far as usize] = masks[far as usize].combine(searches, |a, b| a | b);
            }
        }
        for (middle, searches) in &middles {
            masks[*middle as usize] = masks[*middle as usize].combine(searches, |a, b| a & !b);
        }
        for (search, &source) in sources.iter().enumerate() {
            masks[source as usize] =
                masks[source as usize].combine(&Mask::of(search), |a, b| a & !b);
        }

        let (mut by_class, mut edges) = (vec![Vec::new(); classes], Tally::new());
        for (word, mut bits) in reached.into_iter().enumerate() {
            while bits != 0 {
                let node = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                by_class[usize::from(self.classes[node])].push(node as u32);
                if self.edges {
                    edges.add(masks, &earlier.nodes, earlier.of(node as u32), masks[node]);
                }
            }
        }
        let mut columns = Vec::new();
        for nodes in &by_class {
            let mut tally = Tally::new();
            tally.add(masks, nodes, 0..nodes.len(), Mask::ALL);
            columns.push(tally.totals().map(|count| count as f64 / share));
            nodes.iter().for_each(|&node| masks[node as usize] = Mask::default());
        }
        columns
            .extend(self.edges.then(|| edges.totals().map(|count| count as f64 / share.powi(2))));
        columns
    }
}

/// For each node, the sum of its neighbours' degrees.
pub(super) fn wedges(graph: &Graph) -> Vec<usize> {
    let around = |node| graph.neighbors(node).iter().map(|&far| graph.degree(far)).sum();
    graph.nodes().into_par_iter().map(around).collect()
}
