//! Communities, by the Leiden method (Traag, Waltman and van Eck 2019).
//!
//! ```
//! use nodelens_graph_core::{Monitor, generators};
//! use nodelens_node_features::communities::LeidenParams;
//!
//! let found = LeidenParams::default().fit(&generators::karate_club(), &Monitor::default())?;
//! assert_eq!(found.sizes, [12, 11, 6, 5]);
//! assert!((found.modularity - 0.4198).abs() < 1e-4);
//! # Ok::<(), nodelens_node_features::Error>(())
//! ```

mod level;
mod moves;

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::random::{self, Stream};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use level::Level;

/// An iteration that raises modularity by less than this is the last.
const TOLERANCE: f64 = 1e-4;
const MOST_ITERATIONS: usize = 12;
/// Levels shrink by a constant factor, so only a contrived graph has this many.
const MOST_LEVELS: usize = 40;
/// A small graph gets several starts, which together cover about this many arcs.
const ARCS_IN_ALL_STARTS: usize = 1_000_000;
const MOST_STARTS: usize = 4;

/// Settings for finding communities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeidenParams {
    /// Higher values give more and smaller communities. At 1, it is plain modularity that is raised.
    pub resolution: f64,
    /// Seeds the order in which nodes move.
    pub seed: u64,
}

impl Default for LeidenParams {
    fn default() -> Self {
        Self { resolution: 1.0, seed: 0 }
    }
}

/// A division of a graph's nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Communities {
    /// The community of each node, numbered from the largest.
    pub of_node: Vec<u32>,
    /// The number of nodes in each community.
    pub sizes: Vec<usize>,
    /// The modularity, at the resolution that was asked for.
    pub modularity: f64,
}

impl LeidenParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        let is_valid = self.resolution > 0.0 && self.resolution.is_finite();
        if is_valid { Ok(()) } else { Err(Error::Resolution(self.resolution)) }
    }

    /// Finds connected communities, in time about linear in the edges. It uses weights and ignores
    /// direction. A node without edges is a community of its own.
    pub fn fit(&self, graph: &Graph, monitor: &Monitor) -> Result<Communities, Error> {
        self.validate()?;
        let graph = graph.undirected();
        let base = Level::of(&graph);
        let starts = (ARCS_IN_ALL_STARTS / (1 + 2 * graph.edge_count())).clamp(1, MOST_STARTS);
        let found = (0..starts as u64)
            .into_par_iter()
            .map(|start| self.search(&base, &mut random::stream(self.seed, &[start]), monitor));
        let better =
            |a: Communities, b: Communities| Ok(if b.modularity > a.modularity { b } else { a });
        Ok(found.try_reduce_with(better).expect("there are starts")?)
    }

    fn search(
        &self,
        base: &Level,
        rng: &mut Stream,
        monitor: &Monitor,
    ) -> Result<Communities, Cancelled> {
        let (mut of_node, mut modularity) = (base.singletons(), f64::MIN);
        for _ in 0..MOST_ITERATIONS {
            let before = modularity;
            (of_node, modularity) = self.improve(base, of_node, rng, monitor)?;
            if modularity - before < TOLERANCE {
                break;
            }
        }
        let of_node = numbered_by_size(&of_node);
        let mut sizes = vec![0; of_node.iter().max().map_or(0, |&last| last as usize + 1)];
        of_node.iter().for_each(|&community| sizes[community as usize] += 1);
        Ok(Communities { of_node, sizes, modularity })
    }

    /// One iteration: moves nodes, merges those that hold together, and repeats that on the merged
    /// nodes. Returns the new community of each node, and the modularity.
    fn improve(
        &self,
        base: &Level,
        mut community: Vec<u32>,
        rng: &mut Stream,
        monitor: &Monitor,
    ) -> Result<(Vec<u32>, f64), Cancelled> {
        let (mut merged_into, mut top) = (base.singletons(), None);
        for _ in 0..MOST_LEVELS {
            let level = top.as_ref().unwrap_or(base);
            moves::move_nodes(level, &mut community, self.resolution, rng, monitor)?;
            let mut part = moves::refine(level, &community, self.resolution, rng, monitor)?;
            let parts = renumber(&mut part);
            if parts == level.node_count() {
                break;
            }
            let mut of_part = vec![0; parts];
            renumber(&mut community);
            part.iter().zip(&community).for_each(|(&part, &own)| of_part[part as usize] = own);
            merged_into.iter_mut().for_each(|node| *node = part[*node as usize]);
            (top, community) = (Some(level.merged(&part, parts, monitor)?), of_part);
        }
        Ok((merged_into, top.as_ref().unwrap_or(base).modularity(self.resolution)))
    }
}

/// Closes the gaps among numbers that are below `part_of.len()`, and returns how many there are.
fn renumber(part_of: &mut [u32]) -> usize {
    let (mut numbers, mut count) = (vec![None; part_of.len()], 0);
    for part in part_of {
        *part = *numbers[*part as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}

/// Renumbers the parts of any division from 0, largest first.
pub fn numbered_by_size(part_of: &[u32]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..part_of.len()).collect();
    order.sort_by_key(|&item| part_of[item]);
    let mut parts: Vec<&[usize]> = order.chunk_by(|&a, &b| part_of[a] == part_of[b]).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let mut numbers = vec![0; part_of.len()];
    for (part, number) in parts.into_iter().zip(0..) {
        part.iter().for_each(|&item| numbers[item] = number);
    }
    numbers
}
