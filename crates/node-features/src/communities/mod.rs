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
/// A small graph gets several starts, which together cover about this many nodes and arcs.
const WORK_OF_STARTS: usize = 2_200_000;
/// The same for the searches of what those starts agree on.
const WORK_OF_SEARCHES: usize = 600_000;
const MOST_STARTS: usize = 5;

/// The community of each node, and the modularity.
type Division = (Vec<u32>, f64);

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
        let starts = (WORK_OF_STARTS / base.size()).clamp(1, MOST_STARTS);
        let draft =
            |start| self.improve(&base, base.singletons(), &mut self.stream(start), monitor);
        let mut drafts: Vec<_> =
            (0..starts).into_par_iter().map(draft).collect::<Result<_, _>>()?;
        if starts > 1 {
            drafts.extend(self.recombine(&base, &drafts, monitor)?);
        }
        let rng = &mut self.stream(drafts.len());
        let best = drafts.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are starts");
        let (of_node, modularity) = self.converge(&base, best, rng, monitor)?;
        let of_node = numbered_by_size(&of_node);
        let mut sizes = vec![0; of_node.iter().max().map_or(0, |&last| last as usize + 1)];
        of_node.iter().for_each(|&community| sizes[community as usize] += 1);
        Ok(Communities { of_node, sizes, modularity })
    }

    fn stream(&self, search: usize) -> Stream {
        random::stream(self.seed, &[search as u64])
    }

    /// Merges the nodes that all `drafts` keep together, and searches that small graph several
    /// times. That escapes the local optima which a single search ends in.
    fn recombine(
        &self,
        base: &Level,
        drafts: &[Division],
        monitor: &Monitor,
    ) -> Result<Vec<Division>, Cancelled> {
        let (core_of, cores) = common_parts(drafts);
        let merged = base.merged(&core_of, cores, monitor)?;
        let search = |number: usize| {
            let (rng, alone) = (&mut self.stream(drafts.len() + number), merged.singletons());
            let (of_core, modularity) = self.converge(&merged, (alone, f64::MIN), rng, monitor)?;
            Ok((core_of.iter().map(|&core| of_core[core as usize]).collect(), modularity))
        };
        let searches = (WORK_OF_SEARCHES / merged.size()).clamp(1, MOST_STARTS);
        (0..searches).into_par_iter().map(search).collect()
    }

    /// Improves a division until that gains next to nothing.
    fn converge(
        &self,
        base: &Level,
        (mut of_node, mut modularity): Division,
        rng: &mut Stream,
        monitor: &Monitor,
    ) -> Result<Division, Cancelled> {
        for _ in 0..MOST_ITERATIONS {
            let before = modularity;
            (of_node, modularity) = self.improve(base, of_node, rng, monitor)?;
            if modularity - before < TOLERANCE {
                break;
            }
        }
        Ok((of_node, modularity))
    }

    /// One iteration: moves nodes, merges those that hold together, and repeats that on the merged
    /// nodes. Returns the new community of each node, and the modularity.
    fn improve(
        &self,
        base: &Level,
        mut community: Vec<u32>,
        rng: &mut Stream,
        monitor: &Monitor,
    ) -> Result<Division, Cancelled> {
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

/// The sets of nodes that share a community in all `divisions`: that of each node, and how many.
fn common_parts(divisions: &[Division]) -> (Vec<u32>, usize) {
    let nodes = divisions[0].0.len();
    let communities = |node: u32| divisions.iter().map(move |it| it.0[node as usize]);
    let mut order = Vec::from_iter(0..nodes as u32);
    order.sort_unstable_by(|&a, &b| communities(a).cmp(communities(b)));
    let (mut part_of, mut parts) = (vec![0; nodes], 0);
    for part in order.chunk_by(|&a, &b| communities(a).eq(communities(b))) {
        part.iter().for_each(|&node| part_of[node as usize] = parts);
        parts += 1;
    }
    (part_of, parts as usize)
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
