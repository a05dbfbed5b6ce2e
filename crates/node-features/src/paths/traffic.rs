//! Betweenness and load, by Brandes' algorithm in sixteen vector lanes.
//!
//! A lane is one source and one of the two features. They differ only in what a node offers to its
//! successors, who share their traffic in proportion: its number of shortest paths, or 1.
//!
//! The nodes of one level are written only after all are computed. Until then a node's neighbours
//! hold nothing but the level before it on the way out, and the level after it on the way back.
//! So both passes are plain sums over all neighbours, without a test of distances.

use std::array::from_fn;
use std::ops::AddAssign;

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::simd;

use super::layout::{Block, Layout};
use super::survey::{Search, Source, Surveyor, Tally, fill_columns};
use super::trees::Folded;
use crate::column::{Column, Outcome};
use crate::triads::ordered_pairs;
use crate::{Feature, FeatureSettings};

const FEATURES: [Feature; 2] = [Feature::Betweenness, Feature::Load];
const LANES: usize = 16;
const HALF: usize = LANES / 2;
/// Path counts on a grid outgrow any float, so a level that passes this is scaled down.
const LARGEST: f64 = 1e285;
const SHRINK: f64 = 1.0 / (1u64 << 32) as f64;

/// The two features, if either is wanted.
pub(crate) fn traffic(
    graph: &Graph,
    settings: &FeatureSettings,
    monitor: &Monitor,
) -> Result<Vec<(Feature, Outcome)>, Cancelled> {
    let halves = match FEATURES.map(|feature| settings.wants(feature)) {
        [false, false] => return Ok(Vec::new()),
        [true, false] => [Feature::Betweenness; 2],
        [false, true] => [Feature::Load; 2],
        [true, true] => FEATURES,
    };
    let Folded { weights, separated } = Folded::new(graph);
    let layout = Layout::new(graph, |node| weights[node as usize] > 0 && graph.degree(node) > 0);
    let surveyor = Surveyor::new("shortest paths", &layout, settings, monitor);
    let columns = fill_columns(&layout, [separated.clone(), separated], |block| {
        let weights = block.nodes.iter().map(|&node| weights[node as usize]).collect();
        surveyor.survey(&Traffic { block, halves, weights, symmetric: !graph.is_directed() }, 1)
    })?;
    let pairs = ordered_pairs(graph.node_count().max(3) - 1);
    let finish = |mut column: Column| {
        column.values.iter_mut().for_each(|value| *value /= pairs);
        let is_finite = column.values.iter().all(|value| value.is_finite());
        is_finite
            .then_some(column)
            .ok_or("the numbers of shortest paths span over 500 digits; use load")
    };
    Ok(FEATURES.into_iter().zip(columns.map(finish)).collect())
}

struct Traffic<'a> {
    block: Block<'a>,
    /// The feature in each half of the lanes.
    halves: [Feature; 2],
    weights: Vec<u32>,
    symmetric: bool,
}

/// The traffic through a node, in each half of the lanes.
#[derive(Clone, Copy, Default)]
struct Halves([f64; 2]);

impl AddAssign for Halves {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 = [self.0[0] + other.0[0], self.0[1] + other.0[1]];
    }
}

type Mask = u16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([f64; LANES]);

impl Row {
    #[inline(always)]
    fn new(lane: impl Fn(usize) -> f64) -> Self {
        let mut row = Self::default();
        (0..LANES).for_each(|at| row.0[at] = lane(at));
        row
    }

    /// This row in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    fn or(&self, mask: Mask, other: &Self) -> Self {
        Self::new(|at| if mask >> at & 1 == 1 { self.0[at] } else { other.0[at] })
    }

    #[inline(always)]
    fn min(&self, other: &Self) -> Self {
        Self::new(|at| if self.0[at] < other.0[at] { self.0[at] } else { other.0[at] })
    }

    #[inline(always)]
    fn lanes_above(&self, limit: f64) -> Mask {
        (0..LANES).fold(0, |mask, at| mask | Mask::from(self.0[at] > limit) << at)
    }
}

/// The sum of some rows, each limited to `cap`.
#[inline(always)]
fn capped_sum(rows: &[Row], nodes: impl Iterator<Item = usize>, cap: &Row) -> Row {
    let mut sum = Row::default();
    for node in nodes {
        let term = rows[node].min(cap);
        sum = Row::new(|at| sum.0[at] + term.0[at]);
    }
    sum
}

struct Scratch {
    /// On the way out, what a node's predecessors offer in total. On the way back, minus the
    /// traffic that it passes back for each unit of an offer.
    rows: Vec<Row>,
    seen: Vec<Mask>,
    is_candidate: Vec<bool>,
    candidates: Vec<u32>,
    /// The nodes of all levels, each with the lanes that have it on that level.
    visits: Vec<(u32, Mask)>,
    /// Where each level starts in `visits`, and the lanes in which it was scaled down.
    levels: Vec<(usize, Mask)>,
    pending: Vec<Row>,
}

impl Traffic<'_> {
    fn feature(&self, lane: usize) -> Feature {
        self.halves[lane / HALF]
    }

    /// The most that a node offers, in each lane.
    fn offers(&self) -> Row {
        Row::new(|lane| if self.feature(lane) == Feature::Load { 1.0 } else { f64::INFINITY })
    }

    /// Finds the levels and the offers. Returns the steps that it took.
    #[inline(always)]
    fn go_out(
        &self,
        used: Mask,
        scratch: &mut Scratch,
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let Scratch { rows, seen, is_candidate, candidates, visits, levels, pending } = scratch;
        let (rows, seen, is_candidate) = (&mut rows[..], &mut seen[..], &mut is_candidate[..]);
        let (block, offers) = (self.block, self.offers());
        let (mut start, mut open_arcs, mut steps) = (0, block.incoming.arc_count(), 0);
        let mut too_large = 0;
        while start < visits.len() {
            levels.push((start, too_large));
            if too_large != 0 {
                shrink(pending, too_large);
            }
            let mut frontier_arcs = 0;
            for (&(node, lanes), row) in visits[start..].iter().zip(&*pending) {
                let node = node as usize;
                rows[node] = row.or(lanes, &rows[node]);
                seen[node] |= lanes;
                frontier_arcs += block.outgoing.of(node).len();
                if seen[node] == used {
                    open_arcs -= block.incoming.of(node).len();
                }
            }
            pending.clear();

            let mut count = 0;
            if 2 * frontier_arcs < open_arcs + rows.len() {
                for &(node, lanes) in &visits[start..] {
                    for target in block.outgoing.of(node as usize) {
                        let is_new = (lanes & !seen[target] != 0) & !is_candidate[target];
                        candidates[count] = target as u32;
                        is_candidate[target] |= is_new;
                        count += usize::from(is_new);
                    }
                }
                steps += frontier_arcs;
            } else {
                for (node, &lanes) in seen.iter().enumerate() {
                    candidates[count] = node as u32;
                    count += usize::from(lanes != used);
                }
            }

            (start, too_large) = (visits.len(), 0);
            for &node in &candidates[..count] {
                monitor.check()?;
                is_candidate[node as usize] = false;
                let predecessors = block.incoming.of(node as usize);
                steps += 16 + predecessors.len();
                let offered = capped_sum(rows, predecessors, &offers);
                let lanes = offered.lanes_above(0.0) & !seen[node as usize];
                if lanes != 0 {
                    too_large |= offered.lanes_above(LARGEST) & lanes;
                    visits.push((node, lanes));
                    pending.push(offered);
                }
            }
        }
        Ok(steps)
    }

    /// Passes the traffic back towards the sources. Returns the steps that it took.
    #[inline(always)]
    fn come_back(
        &self,
        source_weights: &Row,
        sampled: bool,
        scratch: &mut Scratch,
        sums: &mut [Halves],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let Scratch { rows, visits, levels, pending, .. } = scratch;
        let (rows, offers, zero) = (&mut rows[..], self.offers(), Row::default());
        let (mut end, mut shrunk, mut steps) = (visits.len(), 0, 0);
        for (hops, &(start, level_shrunk)) in levels.iter().enumerate().skip(1).rev() {
            // A sample overrates the neighbours of its sources. Where each path could be found
            // from either end, let a node count by how far along it lies (Geisberger et al., 2008).
            let by_position =
                |lane| sampled && self.symmetric && self.feature(lane) != Feature::Load;
            let hops = hops as f64;
            let unit = Row::new(|lane| if by_position(lane) { hops.recip() } else { 1.0 });
            let credit = Row::new(|lane| if by_position(lane) { 2.0 * hops } else { 1.0 });
            let credit = Row::new(|lane| credit.0[lane] * source_weights.0[lane]);
            let scale = Row([-SHRINK; LANES]).or(shrunk, &Row([-1.0; LANES]));
            for &(node, lanes) in &visits[start..end] {
                monitor.check()?;
                let (node, successors) = (node as usize, self.block.outgoing.of(node as usize));
                steps += 16 + successors.len();
                let (per_offer, offered) = (capped_sum(rows, successors, &zero), rows[node]);
                let offer = offered.min(&offers);
                let through =
                    Row::new(|at| offer.0[at] * per_offer.0[at] * scale.0[at]).or(lanes, &zero);
                let own = f64::from(self.weights[node]);
                pending.push(Row::new(|at| -(own * unit.0[at] + through.0[at]) / offered.0[at]));
                let credited = Row::new(|at| through.0[at] * credit.0[at]).0;
                sums[node] += Halves(from_fn(|half| {
                    let [a, b, c, d] =
                        from_fn(|at| credited[half * HALF + at] + credited[half * HALF + 4 + at]);
                    (a + c) + (b + d)
                }));
            }
            for (&(node, lanes), row) in visits[start..end].iter().zip(&*pending) {
                rows[node as usize] = row.or(lanes, &rows[node as usize]);
            }
            pending.clear();
            (end, shrunk) = (start, level_shrunk);
        }
        Ok(steps)
    }
}

/// Scales the `lanes` of a level down. A count that no longer fits turns into NaN, which shows.
#[cold]
fn shrink(level: &mut [Row], lanes: Mask) {
    for row in level {
        let fitted = |count: f64| if count < 1.0 / LARGEST { f64::NAN } else { count * SHRINK };
        *row = Row(row.0.map(fitted)).or(lanes, row);
    }
}

impl Search<2> for Traffic<'_> {
    type Sum = Halves;
    type Scratch = Scratch;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn weight(&self, node: usize) -> u32 {
        self.weights[node]
    }

    fn width(&self, _: bool) -> usize {
        if self.halves == FEATURES { HALF } else { LANES }
    }

    fn smallest_sample(&self) -> usize {
        128
    }

    fn scratch(&self) -> Scratch {
        let nodes = self.block.nodes.len();
        Scratch {
            rows: vec![Row::default(); nodes],
            seen: vec![0; nodes],
            is_candidate: vec![false; nodes],
            candidates: vec![0; nodes + 1],
            visits: Vec::new(),
            levels: Vec::new(),
            pending: Vec::new(),
        }
    }

    fn search(
        &self,
        batch: &[Source],
        sampled: bool,
        scratch: &mut Scratch,
        sums: &mut [Halves],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let (mut used, mut source_weights) = (0, Row::default());
        for lane in 0..LANES {
            if let Some(source) = batch.get(lane % self.width(sampled)) {
                used |= 1 << lane;
                source_weights.0[lane] = source.weight.into();
                scratch.visits.push((source.node as u32, 1 << lane));
                scratch.pending.push(Row([1.0; LANES]));
            }
        }
        let steps = simd::vectorized(
            #[inline(always)]
            || {
                let out = self.go_out(used, scratch, monitor)?;
                Ok(out + self.come_back(&source_weights, sampled, scratch, sums, monitor)?)
            },
        );
        scratch.levels.clear();
        for (node, _) in scratch.visits.drain(..) {
            if std::mem::take(&mut scratch.seen[node as usize]) != 0 {
                scratch.rows[node as usize] = Row::default();
            }
        }
        steps
    }

    fn estimate(&self, Tally { sources, sums, .. }: &Tally<Halves>) -> Vec<[f64; 2]> {
        let searched: u32 = sources.iter().map(|source| source.weight).sum();
        let scale = f64::from(self.weights.iter().sum::<u32>()) / f64::from(searched);
        let features =
            |&Halves([a, b]): &Halves| if self.halves == FEATURES { [a, b] } else { [a + b; 2] };
        sums.iter().map(|sum| features(sum).map(|traffic| scale * traffic)).collect()
    }
}
