//! struc2vec's layered graph, whose nodes are the distinct signatures, and the walk on it.
//!
//! In layer k, a signature moves to another in proportion to exp(−f), where f adds up the
//! distances between their rings 0 to k.

use std::f64::consts::E;

use nodelens_graph_core::Monitor;
use nodelens_numerics::random::{self, Stream};
use rand::RngCore;
use rayon::prelude::*;

use super::signature::{Signatures, warp};
use crate::walks::{GROUP, WalkBatch, Walker};
use crate::{Error, alias};

/// The chance that a walk moves within its layer, rather than trying to change layer.
const STAY: f64 = 0.3;
const MOST_MOVES: usize = 1 << 29;

/// One signature in one layer.
struct Stop {
    moves: Box<[alias::Column]>,
    /// The chance that a change of layer leads up.
    up: f64,
}

/// For each signature, its stops from layer 0 upwards. Each has at least one.
pub(super) struct Layers(Vec<Vec<Stop>>);

impl Layers {
    pub(super) fn new(
        signatures: &Signatures,
        candidates: usize,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let comparisons = Comparisons::new(signatures, candidates, monitor)?;
        let mut members = vec![0; comparisons.count];
        signatures.classes.of_node.iter().for_each(|&class| members[class as usize] += 1);
        // A signature that several nodes share is also compared with itself.
        let moves = |class: usize, layer: usize| {
            let twin = members[class] > 1 && layer < signatures.distinct[class].rings.len();
            comparisons.of(class, layer).chain(twin.then_some((class as u32, 0.0)))
        };
        let mean_chances: Vec<f64> = (0..comparisons.layers)
            .into_par_iter()
            .map(|layer| {
                let counts = (0..comparisons.count).map(|class| moves(class, layer).count());
                let (stops, all) = counts.fold((0, 0), |sums, n| (sums.0 + n.min(1), sums.1 + n));
                stops as f64 / all as f64
            })
            .collect();

        let stop = |class, layer| {
            let (ends, distances): (Vec<u32>, Vec<f32>) = moves(class, layer).unzip();
            // Measuring from the nearest keeps the weights from all underflowing.
            let nearest = distances.iter().copied().reduce(f32::min)?;
            let weights: Vec<f64> =
                distances.iter().map(|f| f64::from((nearest - f).exp())).collect();
            let mut moves = vec![alias::Column::default(); ends.len()].into_boxed_slice();
            alias::fill(&mut moves, |index| weights[index], |index| ends[index]);
            let mean = mean_chances[layer] * weights.iter().sum::<f64>();
            let pull = (weights.iter().filter(|&&weight| weight > mean).count() as f64 + E).ln();
            Some(Stop { moves, up: pull / (pull + 1.0) })
        };
        let stops = (0..comparisons.count).into_par_iter().map(|class| {
            monitor.check()?;
            Ok((0..comparisons.layers).map_while(|layer| stop(class, layer)).collect())
        });
        stops.collect::<Result<_, Error>>().map(Self)
    }
}

impl Walker for Layers {
    fn complete(&self, batch: &mut WalkBatch, rng: &mut Stream) {
        let mut layers = [0usize; GROUP];
        let mut changing = [0; GROUP + 1];
        let walks = batch.iter().len();
        for _ in 1..batch.length() {
            // Each loop is over walks and has no branch to mispredict, so their reads overlap.
            changing.iter_mut().enumerate().for_each(|(walk, slot)| *slot = walk);
            let mut count = walks;
            while count > 0 {
                for index in 0..std::mem::take(&mut count) {
                    let walk = changing[index];
                    let (stops, layer) = (&self.0[batch.last(walk) as usize], layers[walk]);
                    let draw = (random::unit(rng) - STAY) / (1.0 - STAY);
                    let (changes, up) = (draw >= 0.0, draw < stops[layer].up);
                    let raised = layer + usize::from(changes & up);
                    layers[walk] = raised.saturating_sub(usize::from(!up)).min(stops.len() - 1);
                    changing[count] = walk;
                    count += usize::from(changes);
                }
            }
            for (walk, &layer) in layers[..walks].iter().enumerate() {
                let moves = &self.0[batch.last(walk) as usize][layer].moves;
                batch.push(walk, alias::draw(moves, rng.next_u64()));
            }
        }
    }
}

/// The distances between signatures that lie certain gaps apart in the sorted order.
struct Comparisons {
    count: usize,
    gaps: Vec<usize>,
    layers: usize,
    /// By the earlier signature, then the gap, then the layer. Infinite where a ring is missing.
    distances: Vec<f32>,
}

impl Comparisons {
    fn new(signatures: &Signatures, candidates: usize, monitor: &Monitor) -> Result<Self, Error> {
        let (all, count) = (&signatures.distinct, signatures.distinct.len());
        let layers = all.iter().map(|signature| signature.rings.len()).max().unwrap_or(1);
        let gaps = gaps(count, candidates);
        if 2 * count * gaps.len() * layers > MOST_MOVES {
            return Err(Error::Refused(format!(
                "comparing {count} nodes with {candidates} others in {layers} layers would take too \
                 much memory; lower `candidates` or `layers`"
            )));
        }
        let mut distances = vec![f32::INFINITY; count * gaps.len() * layers];
        let stage = monitor.stage("comparing rings", count);
        let rows = distances.par_chunks_mut(gaps.len() * layers).enumerate();
        rows.try_for_each_init(Vec::new, |scratch, (class, row)| {
            for (gap, distances) in gaps.iter().zip(row.chunks_mut(layers)) {
                let Some(other) = all.get(class + gap) else { break };
                let mut sum = 0.0;
                for ((a, b), distance) in all[class].rings.iter().zip(&other.rings).zip(distances) {
                    sum += warp(a, b, scratch);
                    *distance = sum;
                }
            }
            stage.advance(1)
        })?;
        Ok(Self { count, gaps, layers, distances })
    }

    /// The signatures that `class` was compared with in `layer`, and their distances.
    fn of(&self, class: usize, layer: usize) -> impl Iterator<Item = (u32, f32)> {
        let both_sides = self.gaps.iter().enumerate().flat_map(move |(index, gap)| {
            let distance = |first: usize| {
                self.distances[(first * self.gaps.len() + index) * self.layers + layer]
            };
            let below = class.checked_sub(*gap).map(|other| (other as u32, distance(other)));
            below.into_iter().chain([((class + gap) as u32, distance(class))])
        });
        both_sides.filter(|(_, distance)| distance.is_finite())
    }
}

/// How far to look on each side among `count` sorted signatures: everywhere if the `candidates`
/// suffice, and else at gaps that grow geometrically from 1.
fn gaps(count: usize, candidates: usize) -> Vec<usize> {
    if candidates + 1 >= count {
        return (1..count.max(2)).collect();
    }
    let per_side = candidates / 2;
    let growth = (count as f64 * 0.25).powf(1.0 / per_side as f64);
    let mut last = 0;
    let gap = |index| {
        last = (growth.powi(index as i32) as usize).max(last + 1);
        last
    };
    (0..per_side).map(gap).collect()
}
