//! Seeded community detection by the Louvain method (Blondel et al. 2008).

use std::collections::VecDeque;

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_numerics::random::{self, Stream};

/// A level ends after this many visits per node, even if some still move.
const VISITS: usize = 6;

/// One level: an undirected graph whose nodes are the communities of the level below.
trait Level {
    fn links(&self, node: u32) -> impl Iterator<Item = (u32, f64)>;
}

impl Level for Graph {
    fn links(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        self.edges_from(node).map(|edge| (edge.target, edge.weight))
    }
}

impl Level for Vec<Vec<(u32, f64)>> {
    fn links(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        self[node as usize].iter().copied()
    }
}

/// The community of each node, numbered from the largest. Past `most`, the smallest form one.
pub(super) fn detect(
    graph: &Graph,
    most: usize,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<u32>, Cancelled> {
    let (graph, rng) = (graph.undirected(), &mut random::stream(seed, &[0]));
    let mut of_node = move_nodes(&graph, graph.node_count(), rng, monitor)?;
    let mut level = merged(&graph, &of_node, monitor)?;
    loop {
        let of_part = move_nodes(&level, level.len(), rng, monitor)?;
        of_node.iter_mut().for_each(|part| *part = of_part[*part as usize]);
        level = merged(&level, &of_part, monitor)?;
        if level.len() == of_part.len() {
            return Ok(by_size(&of_node).iter().map(|&part| part.min(most as u32 - 1)).collect());
        }
    }
}

/// Renumbers parts from 0, largest first.
pub(super) fn by_size(part_of: &[u32]) -> Vec<u32> {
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

/// The members of each part, for parts that are numbered without gaps.
pub(super) fn members(part_of: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); part_of.iter().max().map_or(0, |&last| last as usize + 1)];
    part_of.iter().zip(0..).for_each(|(&part, item)| members[part as usize].push(item));
    members
}

/// Sums of weights by community, cleared in the time that it took to fill them.
struct Tally {
    weights: Vec<f64>,
    met: Vec<u32>,
}

impl Tally {
    fn new(communities: usize) -> Self {
        Self { weights: vec![0.0; communities], met: Vec::new() }
    }

    fn add(&mut self, community: u32, weight: f64) {
        if self.weights[community as usize] == 0.0 {
            self.met.push(community);
        }
        self.weights[community as usize] += weight;
    }

    fn drain(&mut self) -> impl Iterator<Item = (u32, f64)> {
        self.met.drain(..).map(|at| (at, std::mem::take(&mut self.weights[at as usize])))
    }
}

/// Moves each node to the neighbouring community that raises modularity most, and revisits the
/// neighbours of those that moved.
fn move_nodes(
    level: &impl Level,
    nodes: usize,
    rng: &mut Stream,
    monitor: &Monitor,
) -> Result<Vec<u32>, Cancelled> {
    let mut community: Vec<u32> = (0..nodes as u32).collect();
    let strengths: Vec<f64> =
        community.iter().map(|&v| level.links(v).map(|link| link.1).sum()).collect();
    let (total, mut volumes) = (strengths.iter().sum::<f64>(), strengths.clone());
    let (mut queue, mut is_queued) =
        (VecDeque::from(random::permutation(rng, nodes)), vec![true; nodes]);
    let mut tally = Tally::new(nodes);
    for _ in 0..VISITS * nodes {
        let Some(node) = queue.pop_front() else { break };
        monitor.check()?;
        is_queued[node as usize] = false;
        let (own, strength) = (community[node as usize], strengths[node as usize]);
        let others = || level.links(node).filter(|&(other, _)| other != node);
        others().for_each(|(other, weight)| tally.add(community[other as usize], weight));
        volumes[own as usize] -= strength;
        let gain = |to: u32, weight: f64| weight - strength / total * volumes[to as usize];
        let stay = (own, gain(own, tally.weights[own as usize]));
        let moves = tally.drain().map(|(to, weight)| (to, gain(to, weight)));
        let (best, _) = moves.fold(stay, |best, next| if next.1 > best.1 { next } else { best });
        volumes[best as usize] += strength;
        community[node as usize] = best;
        if best != own {
            for (other, _) in others().filter(|&(other, _)| community[other as usize] != best) {
                if !std::mem::replace(&mut is_queued[other as usize], true) {
                    queue.push_back(other);
                }
            }
        }
    }
    Ok(by_size(&community))
}

/// The level above, in which links inside a community become a loop.
fn merged(
    level: &impl Level,
    community: &[u32],
    monitor: &Monitor,
) -> Result<Vec<Vec<(u32, f64)>>, Cancelled> {
    let mut tally = Tally::new(community.len());
    let links = |members: Vec<u32>| {
        for node in members {
            monitor.check()?;
            level
                .links(node)
                .for_each(|(other, weight)| tally.add(community[other as usize], weight));
        }
        Ok(tally.drain().collect())
    };
    members(community).into_iter().map(links).collect()
}
