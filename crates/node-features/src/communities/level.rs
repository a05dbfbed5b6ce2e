//! The graph that Leiden works on, whose nodes are groups of the nodes of the level below.

use std::borrow::Cow;

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

/// Parts to a parallel task.
const TASK: usize = 1024;
/// The smallest weight, as a share of the largest. It keeps every sum above 0.
const LEAST_WEIGHT: f64 = 1e-30;

/// An undirected graph. Edges inside a node are not listed, but count in its strength.
pub(super) struct Level<'a> {
    offsets: Cow<'a, [usize]>,
    targets: Cow<'a, [u32]>,
    /// One per arc, unless all are 1.
    weights: Option<Vec<f32>>,
    pub strengths: Vec<f64>,
    /// The sum of the strengths, and never 0.
    pub volume: f64,
}

impl<'a> Level<'a> {
    pub fn of(undirected: &'a Graph) -> Self {
        let arcs = undirected.outgoing();
        let weights = arcs.weights().map(|weights| {
            let largest = weights.iter().copied().fold(0.0, f64::max);
            weights.iter().map(|weight| (weight / largest).max(LEAST_WEIGHT) as f32).collect()
        });
        let (offsets, targets) = (arcs.offsets().into(), arcs.targets().into());
        let mut level = Self { offsets, targets, weights, strengths: Vec::new(), volume: 0.0 };
        level.strengths = undirected.nodes().map(|node| level.weight_leaving(node)).collect();
        level.volume = level.strengths.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        level
    }

    pub fn node_count(&self) -> usize {
        self.strengths.len()
    }

    /// The work of one pass over it, which is never 0.
    pub fn size(&self) -> usize {
        self.offsets.len() + self.targets.len()
    }

    /// The division that leaves each node alone.
    pub fn singletons(&self) -> Vec<u32> {
        (0..self.node_count() as u32).collect()
    }

    /// Calls `visit` with each neighbour of `node`, and the weight of the edge.
    #[inline(always)]
    pub fn for_each_edge(&self, node: u32, mut visit: impl FnMut(u32, f32)) {
        let arcs = self.offsets[node as usize]..self.offsets[node as usize + 1];
        let targets = self.targets[arcs.clone()].iter();
        match &self.weights {
            Some(all) => targets.zip(&all[arcs]).for_each(|(&to, &weight)| visit(to, weight)),
            None => targets.for_each(|&to| visit(to, 1.0)),
        }
    }

    /// Starts to load the `values` of the neighbours of `node`, which is soon to be visited.
    #[inline(always)]
    pub fn prefetch_neighbors<T>(&self, node: u32, values: &[T]) {
        self.for_each_edge(node, |other, _| simd::prefetch(values, other as usize));
    }

    fn weight_leaving(&self, node: u32) -> f64 {
        let mut sum = 0.0;
        self.for_each_edge(node, |_, weight| sum += f64::from(weight));
        sum
    }

    /// The modularity of the division whose communities are the nodes of this level.
    pub fn modularity(&self, resolution: f64) -> f64 {
        let term = |(&strength, node): (&f64, u32)| {
            let inside = strength - self.weight_leaving(node);
            inside / self.volume - resolution * (strength / self.volume).powi(2)
        };
        self.strengths.iter().zip(0..).map(term).sum()
    }

    /// The level above, with a node for each of the `parts`.
    pub fn merged(
        &self,
        part_of: &[u32],
        parts: usize,
        monitor: &Monitor,
    ) -> Result<Level<'a>, Cancelled> {
        let mut members = self.singletons();
        members.par_sort_unstable_by_key(|&node| (part_of[node as usize], node));
        let same_part = |&a: &u32, &b: &u32| part_of[a as usize] == part_of[b as usize];
        let members: Vec<&[u32]> = members.chunk_by(same_part).collect();

        let merge = |sums: &mut WeightSums, task: std::ops::Range<usize>| {
            let mut rows = Rows::default();
            for part in task {
                for &node in members[part] {
                    monitor.check()?;
                    self.for_each_edge(node, |to, weight| sums.add(part_of[to as usize], weight));
                }
                let before = rows.targets.len();
                for (other, weight) in sums.drain().filter(|&(other, _)| other as usize != part) {
                    rows.targets.push(other);
                    rows.weights.push(weight as f32);
                }
                rows.degrees.push(rows.targets.len() - before);
            }
            Ok(rows)
        };
        let tasks = parallel::chunks(parts, TASK).map_init(|| WeightSums::new(parts), merge);
        let tasks: Vec<Rows> = tasks.collect::<Result<_, Cancelled>>()?;

        let (mut offsets, mut targets, mut weights) = (vec![0], Vec::new(), Vec::new());
        for rows in tasks {
            rows.degrees
                .iter()
                .for_each(|degree| offsets.push(offsets[offsets.len() - 1] + degree));
            targets.extend(rows.targets);
            weights.extend(rows.weights);
        }
        let strength = |nodes: &&[u32]| nodes.iter().map(|&v| self.strengths[v as usize]).sum();
        Ok(Level {
            offsets: offsets.into(),
            targets: targets.into(),
            weights: Some(weights),
            strengths: members.iter().map(strength).collect(),
            volume: self.volume,
        })
    }
}

/// The edges of some consecutive nodes.
#[derive(Default)]
struct Rows {
    degrees: Vec<usize>,
    targets: Vec<u32>,
    weights: Vec<f32>,
}

/// Sums of weights by community, cleared in the time that it took to fill them.
pub(super) struct WeightSums {
    weights: Vec<f64>,
    /// The first `count` are the communities with a weight.
    met: Vec<u32>,
    count: usize,
}

impl WeightSums {
    pub fn new(communities: usize) -> Self {
        Self { weights: vec![0.0; communities], met: vec![0; communities + 1], count: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, community: u32, weight: f32) {
        // Whether it is new is unpredictable, so avoid branching on it.
        let sum = &mut self.weights[community as usize];
        self.met[self.count] = community;
        self.count += usize::from(*sum == 0.0);
        *sum += f64::from(weight);
    }

    pub fn of(&self, community: u32) -> f64 {
        self.weights[community as usize]
    }

    /// Each community with its sum. All of them must be taken.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f64)> {
        let met = self.met[..std::mem::take(&mut self.count)].iter();
        met.map(|&at| (at, std::mem::take(&mut self.weights[at as usize])))
    }
}
