//! Brandes' algorithm in vector lanes.
//!
//! A lane is one source and one of two features. Betweenness and load differ only in what a node
//! offers to its successors, who share their traffic in proportion: its number of shortest paths,
//! or 1.
//!
//! The nodes of one level are written only after all their sums are taken. Until then a node's neighbours
//! hold nothing but the level before it on the way out, and the level after it on the way back.
//! So both passes are plain sums over all neighbours, without a test of distances. A level *pulls*
//! these sums, unless the level that it depends on is much smaller and can *push* them.

use std::ops::{AddAssign, RangeInclusive};

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;

use super::lanes::{Mask, add, capped_sum, half_sums, lanes_above, max, min, select};
use super::layout::Block;
use super::lines::{Lines, from_fn};
use super::source_sampling::{PathSearch, Source, SourceSums};
use crate::Feature;

pub(super) const BOTH: [Feature; 2] = [Feature::Betweenness, Feature::Load];
/// Path counts on a grid outgrow any float, so a level that passes this is scaled down.
const LARGEST: f64 = 1e285;
const SHRINK: f64 = 1.0 / (1u64 << 32) as f64;
/// The cost of pushing along an arc, in pulls.
const PUSH: usize = 2;

pub(super) struct Brandes<'a, const LANES: usize> {
    pub block: Block<'a>,
    /// The feature in each half of the lanes.
    pub halves: [Feature; 2],
    /// The number of nodes that each node stands for.
    pub weights: &'a [u32],
    /// A sample overrates the neighbours of its sources. Where each path could be found from
    /// either end, betweenness can count a node by how far along it lies (Geisberger et al., 2008).
    pub by_position: bool,
}

/// The traffic through a node, in each half of the lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Halves([f64; 2]);

impl AddAssign for Halves {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 = add(&self.0, &other.0);
    }
}

pub(super) struct Scratch<const LANES: usize> {
    /// On the way out, what a node's predecessors offer in total. On the way back, minus the
    /// traffic that it passes back for each unit of an offer.
    rows: Lines<f64, LANES>,
    seen: Vec<Mask>,
    /// The nodes of all levels, each with the lanes that have it on that level.
    visits: Vec<(u32, Mask)>,
    levels: Vec<Level>,
    /// The new rows of the level at hand, after a spare one that takes what is pushed in vain.
    /// Whoever reads one leaves it zero.
    pending: Lines<f64, LANES>,
    /// The row of each node in `pending`, during a push.
    slots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Level {
    /// Where it starts among the visits.
    start: usize,
    shrunk: Mask,
    outgoing_arcs: usize,
    incoming_arcs: usize,
}

impl<const LANES: usize> Brandes<'_, LANES> {
    fn is_load(&self, lane: usize) -> bool {
        self.halves[lane / (LANES / 2)] == Feature::Load
    }

    /// The most that a node offers, in each lane.
    fn offers(&self) -> [f64; LANES] {
        from_fn(|lane| if self.is_load(lane) { 1.0 } else { f64::INFINITY })
    }

    /// Finds the levels and the offers. Returns the steps that it took.
    #[inline(always)]
    fn go_out(
        &self,
        used: Mask,
        scratch: &mut Scratch<LANES>,
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let Scratch { rows, seen, visits, levels, pending, slots } = scratch;
        let (rows, pending, seen, slots) =
            (rows.rows(), pending.rows(), &mut seen[..], &mut slots[..]);
        let (block, offers, zero) = (self.block, self.offers(), [0.0; LANES]);
        let (mut start, mut open_arcs, mut steps) = (0, block.incoming.arc_count(), 0);
        while start < visits.len() {
            let end = visits.len();
            let mut level = Level { start, shrunk: 0, outgoing_arcs: 0, incoming_arcs: 0 };
            let mut largest = zero;
            for (&(node, lanes), row) in visits[start..].iter().zip(&mut pending[1..]) {
                let (node, row) =
                    (node as usize, select(lanes, &std::mem::replace(row, zero), &zero));
                (rows[node], largest) = (add(&rows[node], &row), max(&largest, &row));
                (seen[node], slots[node]) = (seen[node] | lanes, 0);
                level.outgoing_arcs += block.outgoing.of(node).len();
                level.incoming_arcs += block.incoming.of(node).len();
                open_arcs -= if seen[node] == used { block.incoming.of(node).len() } else { 0 };
            }
            level.shrunk = lanes_above(&largest, LARGEST);
            if level.shrunk != 0 {
                shrink(rows, &visits[start..], level.shrunk);
            }
            levels.push(level);

            let (push_steps, pull_steps) = (PUSH * level.outgoing_arcs, open_arcs + rows.len());
            steps += push_steps.min(pull_steps) + (4 + LANES) * (end - start);
            if push_steps < pull_steps {
                // New visits count from 1, as the pending rows do, and close up afterwards.
                visits.resize(end + 1 + rows.len().min(level.outgoing_arcs), (0, 0));
                let ((from, to), mut found) = (visits.split_at_mut(end), 0);
                for &(node, lanes) in &from[start..] {
                    monitor.check()?;
                    let offer = select(lanes, &min(&rows[node as usize], &offers), &zero);
                    for target in block.outgoing.of(node as usize) {
                        let (new, slot) = (lanes & !seen[target], slots[target] as usize);
                        let is_first = (new != 0) & (slot == 0);
                        found += usize::from(is_first);
                        let slot = std::hint::select_unpredictable(is_first, found, slot);
                        slots[target] = slot as u32;
                        to[slot] = (target as u32, to[slot].1 | new);
                        pending[slot] = add(&pending[slot], &offer);
                    }
                }
                to.copy_within(1..=found, 0);
                visits.truncate(end + found);
            } else {
                for node in (0..rows.len()).filter(|&node| seen[node] != used) {
                    monitor.check()?;
                    let offered = capped_sum(rows, block.incoming.of(node), &offers);
                    let lanes = lanes_above(&offered, 0.0) & !seen[node];
                    if lanes != 0 {
                        visits.push((node as u32, lanes));
                        pending[visits.len() - end] = offered;
                    }
                }
            }
            start = end;
        }
        Ok(steps)
    }

    /// Passes the traffic back towards the sources. Returns the steps that it took.
    #[inline(always)]
    fn come_back(
        &self,
        source_weights: &[f64; LANES],
        scratch: &mut Scratch<LANES>,
        sums: &mut [Halves],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let Scratch { rows, visits, levels, pending, slots, .. } = scratch;
        let (rows, pending, slots) = (rows.rows(), pending.rows(), &mut slots[..]);
        let (block, offers, zero) = (self.block, self.offers(), [0.0; LANES]);
        let mut after =
            Level { start: visits.len(), shrunk: 0, outgoing_arcs: 0, incoming_arcs: 0 };
        let (mut later_visits, mut steps): (&[(u32, Mask)], _) = (&[], 0);
        for (hops, &level) in levels.iter().enumerate().skip(1).rev() {
            let visits = &visits[level.start..after.start];
            let (push_steps, pull_steps) =
                (PUSH * after.incoming_arcs + visits.len(), level.outgoing_arcs);
            steps += push_steps.min(pull_steps) + (4 + LANES) * visits.len();
            if push_steps < pull_steps {
                visits.iter().zip(1..).for_each(|(&(node, _), slot)| slots[node as usize] = slot);
                for &(node, lanes) in later_visits {
                    monitor.check()?;
                    let passed = select(lanes, &rows[node as usize], &zero);
                    for other in block.incoming.of(node as usize) {
                        let sum = &mut pending[slots[other] as usize];
                        *sum = add(sum, &passed);
                    }
                }
                visits.iter().for_each(|&(node, _)| slots[node as usize] = 0);
            } else {
                for (&(node, _), sum) in visits.iter().zip(&mut pending[1..]) {
                    monitor.check()?;
                    *sum = capped_sum(rows, block.outgoing.of(node as usize), &zero);
                }
            }

            let (hops, by_position) = (hops as f64, |lane| self.by_position && !self.is_load(lane));
            let unit: [f64; LANES] =
                from_fn(|lane| if by_position(lane) { hops.recip() } else { 1.0 });
            let credit: [f64; LANES] = from_fn(|lane| {
                source_weights[lane] * if by_position(lane) { 2.0 * hops } else { 1.0 }
            });
            let scale = select(after.shrunk, &[-SHRINK; LANES], &[-1.0; LANES]);
            for (&(node, lanes), new) in visits.iter().zip(&mut pending[1..]) {
                let (node, per_offer) = (node as usize, *new);
                let (offered, offer) = (rows[node], min(&rows[node], &offers));
                let through =
                    select(lanes, &from_fn(|at| offer[at] * scale[at] * per_offer[at]), &zero);
                let own = f64::from(self.weights[node]);
                let passed = from_fn(|at| -(own * unit[at] + through[at]) / offered[at]);
                rows[node] = select(lanes, &passed, &offered);
                *new = from_fn(|at| through[at] * credit[at]);
            }
            // In a loop of its own, this does not keep the one above from using whole vectors.
            for (&(node, _), credited) in visits.iter().zip(&mut pending[1..]) {
                sums[node as usize] += Halves(half_sums(credited));
                *credited = zero;
            }
            (after, later_visits) = (level, visits);
        }
        Ok(steps)
    }
}

/// Scales the `lanes` of a level down. A count that no longer fits turns into NaN, which shows.
#[cold]
fn shrink<const LANES: usize>(rows: &mut [[f64; LANES]], level: &[(u32, Mask)], lanes: Mask) {
    let fitted = |count: f64| if count < 1.0 / LARGEST { f64::NAN } else { count * SHRINK };
    for &(node, visited) in level {
        let row = &mut rows[node as usize];
        *row = select(lanes & visited, &row.map(fitted), row);
    }
}

impl<const LANES: usize> PathSearch<2> for Brandes<'_, LANES> {
    type Sum = Halves;
    type Scratch = Scratch<LANES>;

    fn block(&self) -> Block<'_> {
        self.block
    }

    fn weight(&self, node: usize) -> u32 {
        if self.block.outgoing.of(node).len() > 0 { self.weights[node] } else { 0 }
    }

    fn width(&self) -> usize {
        if self.halves == BOTH { LANES / 2 } else { LANES }
    }

    fn sample_sizes(&self) -> RangeInclusive<usize> {
        128..=8192
    }

    fn scratch(&self) -> Self::Scratch {
        let nodes = self.block.nodes.len();
        Scratch {
            rows: Lines::zeros(nodes),
            seen: vec![0; nodes],
            visits: Vec::new(),
            levels: Vec::new(),
            pending: Lines::zeros(1 + nodes.max(LANES)),
            slots: vec![0; nodes],
        }
    }

    fn search(
        &self,
        batch: &[Source],
        scratch: &mut Self::Scratch,
        sums: &mut [Halves],
        monitor: &Monitor,
    ) -> Result<usize, Cancelled> {
        let (mut used, mut source_weights) = (0, [0.0; LANES]);
        for (lane, weight) in source_weights.iter_mut().enumerate() {
            if let Some(source) = batch.get(lane % self.width()) {
                (used, *weight) = (used | 1 << lane, source.weight.into());
                scratch.visits.push((source.node as u32, 1 << lane));
            }
        }
        scratch.pending.rows()[..=scratch.visits.len()].fill([1.0; LANES]);
        let steps = simd::vectorized(
            #[inline(always)]
            || {
                let out = self.go_out(used, scratch, monitor)?;
                Ok(out + self.come_back(&source_weights, scratch, sums, monitor)?)
            },
        );
        let rows = scratch.rows.rows();
        if 4 * scratch.visits.len() > rows.len() {
            rows.fill([0.0; LANES]);
        } else {
            scratch.visits.iter().for_each(|&(node, _)| rows[node as usize] = [0.0; LANES]);
        }
        scratch.seen.fill(0);
        scratch.visits.clear();
        scratch.levels.clear();
        steps
    }

    fn estimate(&self, SourceSums { sources, sums, .. }: &SourceSums<Halves>) -> Vec<[f64; 2]> {
        let searched: u32 = sources.iter().map(|source| source.weight).sum();
        let all: u32 = (0..sums.len()).map(|node| self.weight(node)).sum();
        let scale = f64::from(all) / f64::from(searched.max(1));
        let features =
            |&Halves([a, b]): &Halves| if self.halves == BOTH { [a, b] } else { [a + b; 2] };
        sums.iter().map(|sum| features(sum).map(|traffic| scale * traffic)).collect()
    }
}
