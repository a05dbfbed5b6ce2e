//! The two steps of Leiden that move nodes: between communities, and then within them.

use std::collections::VecDeque;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::random::{self, Stream};

use super::level::{Level, WeightSums};

/// Moving ends after this many visits per node, even if some still move.
const VISITS: usize = 8;
/// Nodes are shuffled in at most this many runs, which a large graph reads in the order of memory.
const RUNS: usize = 1 << 15;
/// How many visits early a node's neighbours are prefetched.
const AHEAD: usize = 2;

fn random_order(nodes: usize, rng: &mut Stream) -> Vec<u32> {
    let length = nodes.div_ceil(RUNS).max(1);
    let runs = random::permutation(rng, nodes.div_ceil(length)).into_iter();
    let run = |run: u32| run * length as u32..nodes.min((run as usize + 1) * length) as u32;
    runs.flat_map(run).collect()
}

/// The community with the highest gain: `stay`, unless one in `sums` is better.
#[inline(always)]
fn best_move(stay: (u32, f64), sums: &mut WeightSums, gain: impl Fn(u32, f64) -> f64) -> u32 {
    let moves = sums.drain().map(|(to, weight)| (to, gain(to, weight)));
    moves.fold(stay, |best, next| if next.1 > best.1 { next } else { best }).0
}

/// Moves each node to the community that raises modularity most, which may be an empty one, and
/// revisits the neighbours of those that moved.
pub(super) fn move_nodes(
    level: &Level,
    community: &mut [u32],
    resolution: f64,
    rng: &mut Stream,
    monitor: &Monitor,
) -> Result<(), Cancelled> {
    let nodes = level.node_count();
    let (mut volumes, mut sizes) = (vec![0.0; nodes], vec![0u32; nodes]);
    for (&own, strength) in community.iter().zip(&level.strengths) {
        volumes[own as usize] += strength;
        sizes[own as usize] += 1;
    }
    let mut empty: Vec<u32> = (0..nodes as u32).filter(|&at| sizes[at as usize] == 0).collect();
    let (mut queue, mut is_queued) = (VecDeque::from(random_order(nodes, rng)), vec![true; nodes]);
    let mut sums = WeightSums::new(nodes);
    for _ in 0..VISITS * nodes {
        let Some(node) = queue.pop_front() else { break };
        monitor.check()?;
        queue.get(AHEAD).inspect(|&&later| level.prefetch_neighbors(later, community));
        is_queued[node as usize] = false;
        let (own, strength) = (community[node as usize], level.strengths[node as usize]);
        level.for_each_edge(node, |other, weight| sums.add(community[other as usize], weight));
        volumes[own as usize] -= strength;
        let price = resolution * strength / level.volume;
        let gain = |to: u32, weight: f64| weight - price * volumes[to as usize];
        let mut stay = (own, gain(own, sums.of(own)));
        if stay.1 < 0.0 && sizes[own as usize] > 1 {
            stay = (*empty.last().expect("some nodes share a community"), 0.0);
        }
        let best = best_move(stay, &mut sums, gain);
        volumes[best as usize] += strength;
        if best == own {
            continue;
        }
        community[node as usize] = best;
        empty.pop_if(|last| *last == best);
        sizes[best as usize] += 1;
        sizes[own as usize] -= 1;
        empty.extend((sizes[own as usize] == 0).then_some(own));
        level.for_each_edge(node, |other, _| {
            if !is_queued[other as usize] && community[other as usize] != best {
                is_queued[other as usize] = true;
                queue.push_back(other);
            }
        });
    }
    Ok(())
}

/// Divides each community into connected parts: a node that is still alone joins the part of a
/// neighbour in its community, if that raises modularity. A part is named after one of its nodes.
pub(super) fn refine(
    level: &Level,
    community: &[u32],
    resolution: f64,
    rng: &mut Stream,
    monitor: &Monitor,
) -> Result<Vec<u32>, Cancelled> {
    #[derive(Clone, Copy)]
    struct Place {
        community: u32,
        part: u32,
    }

    let nodes = level.node_count();
    let alone = community.iter().zip(0..).map(|(&community, part)| Place { community, part });
    let mut places: Vec<Place> = alone.collect();
    let (mut volumes, mut was_joined) = (level.strengths.clone(), vec![false; nodes]);
    let (order, mut sums) = (random_order(nodes, rng), WeightSums::new(nodes));
    for (at, &node) in order.iter().enumerate() {
        monitor.check()?;
        order.get(at + AHEAD).inspect(|&&later| level.prefetch_neighbors(later, &places));
        if was_joined[node as usize] {
            continue;
        }
        let (own, strength) = (community[node as usize], level.strengths[node as usize]);
        level.for_each_edge(node, |other, weight| {
            let Place { community, part } = places[other as usize];
            if community == own {
                sums.add(part, weight);
            }
        });
        let price = resolution * strength / level.volume;
        let best = best_move((node, 0.0), &mut sums, |to, sum| sum - price * volumes[to as usize]);
        if best != node {
            places[node as usize].part = best;
            volumes[best as usize] += strength;
            was_joined[best as usize] = true;
        }
    }
    Ok(places.into_iter().map(|place| place.part).collect())
}
