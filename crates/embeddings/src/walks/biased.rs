//! node2vec's second-order walk, by rejection, in memory linear in the edges.
//!
//! At `here`, having come from `before`, a neighbour's weight is multiplied by 1/p if it is
//! `before`, by 1 if `before` leads to it (it is *near*), and by 1/q otherwise (it is *far*).

use std::hint::select_unpredictable;
use std::ops::Range;

use nodelens_graph_core::Graph;
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd;
use rand::RngCore;
use rayon::prelude::*;

use super::{GROUP, Steps, WalkBatch, Walker};

/// The rejections after which a step is worked out exactly instead.
const TRIALS: usize = 24;

/// Walks along the edges of a graph.
pub(crate) struct GraphWalker<'a> {
    graph: &'a Graph,
    steps: Steps<'a>,
    /// The factors of a step back, to a near node and to a far one. The larger of the last two is 1.
    back: f64,
    near: f64,
    far: f64,
    /// Each node's largest weight, and its strength in that unit, which cannot overflow.
    /// Empty unless the walk is weighted and biased.
    strengths: Vec<[f64; 2]>,
}

/// A walk that is looking for its next node.
#[derive(Clone, Copy, Default)]
struct Trial {
    before: u32,
    here: u32,
    candidate: u32,
    /// The weight of the step back that sticks out above 1, where all other steps together weigh 1.
    excess: f64,
}

/// A list of walks that grows without a branch, since no outcome can be predicted.
#[derive(Clone)]
struct List {
    walks: [u8; 2 * GROUP],
    len: usize,
}

impl List {
    const EMPTY: Self = Self { walks: [0; 2 * GROUP], len: 0 };

    #[inline(always)]
    fn push_if(&mut self, wanted: bool, walk: usize) {
        self.walks[self.len % (2 * GROUP)] = walk as u8;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.walks[..self.len].iter().map(|&walk| usize::from(walk) % GROUP)
    }
}

impl<'a> GraphWalker<'a> {
    pub(crate) fn new(graph: &'a Graph, p: f64, q: f64) -> Self {
        let (arcs, unit) = (graph.outgoing(), q.min(1.0));
        let mut strengths = Vec::new();
        if let Some(weights) = arcs.weights().filter(|_| (p, q) != (1.0, 1.0)) {
            strengths.par_extend(graph.nodes().into_par_iter().map(|node| {
                let weights = &weights[arcs.arcs(node)];
                let largest = weights.iter().copied().fold(0.0, f64::max);
                [largest, weights.iter().map(|weight| weight / largest).sum()]
            }));
        }
        let steps = Steps::new(arcs);
        Self { graph, steps, back: unit / p, near: unit, far: unit / q, strengths }
    }

    /// The chance that an unbiased step from `node` takes `arc`.
    #[inline(always)]
    fn share(&self, node: u32, arc: usize) -> f64 {
        match self.strengths.get(node as usize) {
            Some([largest, strength]) => self.steps.arcs.weight(arc) / largest / strength,
            None => 1.0 / self.steps.arcs.degree(node) as f64,
        }
    }

    /// The chance that an unbiased step from `here` leads back.
    #[inline(always)]
    fn share_back(&self, before: u32, here: u32) -> f64 {
        if !self.graph.is_directed() && self.strengths.is_empty() {
            return 1.0 / self.steps.arcs.degree(here) as f64;
        }
        self.steps.arcs.find_arc(here, before).map_or(0.0, |arc| self.share(here, arc))
    }

    /// Whether `before` leads to `node`. Searches the shorter of the two lists that would show it.
    #[inline(always)]
    fn is_near(&self, before: u32, node: u32) -> bool {
        const WINDOW: usize = 16;
        let (out, into) = (self.graph.outgoing(), self.graph.incoming());
        let ways = [(out, before, node), (into, node, before)];
        let (arcs, from, wanted) = ways[usize::from(out.degree(before) > into.degree(node))];
        let (targets, Range { mut start, end }) = (arcs.targets(), arcs.arcs(from));
        let mut len = end - start;
        while len > WINDOW {
            let middle = start + len / 2;
            start = select_unpredictable(targets[middle] <= wanted, middle, start);
            len -= len / 2;
        }
        // Comparing a whole window at once spares short lists a loop of unpredictable length.
        match targets[start..].first_chunk::<WINDOW>() {
            Some(window) => {
                let is_hit = |at: usize| (window[at] == wanted) & ((at as u32) < len as u32);
                (0..WINDOW).fold(0, |hits, at| hits | u32::from(is_hit(at))) != 0
            }
            None => targets[start..end].contains(&wanted),
        }
    }

    fn complete_unbiased(&self, batch: &mut WalkBatch, steps: usize, rng: &mut Stream) {
        let mut moving: Vec<_> = (0..batch.iter().len()).map(|i| (i, batch.last(i))).collect();
        for _ in 0..steps {
            let mut kept = 0;
            for index in 0..moving.len() {
                let (walk, here) = moving[index];
                if let Some(next) = self.steps.draw(here, rng.next_u64()) {
                    moving[kept] = (walk, next);
                    kept += 1;
                }
            }
            moving.truncate(kept);
            moving.iter().for_each(|&(walk, next)| batch.push(walk, next));
        }
    }

    /// Each stage of a trial is a loop over all walks, so that their memory reads overlap.
    #[inline(always)]
    fn complete_biased(&self, batch: &mut WalkBatch, rng: &mut Stream) {
        self.complete_unbiased(batch, 1, rng);
        let (mut trials, mut levels) = ([Trial::default(); GROUP], [0.0; GROUP]);
        let mut moving = List::EMPTY;
        for (walk, nodes) in batch.iter().enumerate() {
            if let &[here, candidate] = nodes {
                trials[walk] = Trial { here, candidate, ..Trial::default() };
                moving.push_if(true, walk);
            }
        }
        let surely = self.near.min(self.far);
        for _ in 2..batch.length() {
            let mut open = List::EMPTY;
            for walk in moving.iter() {
                let Trial { here: before, candidate: here, .. } = trials[walk];
                let excess = match self.back > 1.0 {
                    true => (self.back - 1.0) * self.share_back(before, here),
                    false => 0.0,
                };
                trials[walk] = Trial { before, here, candidate: before, excess };
                open.push_if(self.steps.arcs.degree(here) > 0, walk);
            }
            moving = open.clone();
            for _ in 0..TRIALS {
                if open.len == 0 {
                    break;
                }
                for walk in open.iter() {
                    let trial = &mut trials[walk];
                    // The candidate is taken if its factor is above this.
                    levels[walk] = random::unit(rng) * (1.0 + trial.excess);
                    let candidate = self.steps.draw(trial.here, rng.next_u64());
                    trial.candidate = candidate.unwrap_or(trial.before);
                }
                let (mut again, mut unsure) = (List::EMPTY, List::EMPTY);
                for walk in open.iter() {
                    let (trial, level) = (&mut trials[walk], levels[walk]);
                    // Levels above 1 belong to the excess, and mean a step back.
                    let jumps = level >= 1.0;
                    trial.candidate = select_unpredictable(jumps, trial.before, trial.candidate);
                    let back = trial.candidate == trial.before;
                    again.push_if(back & !jumps & (level >= self.back), walk);
                    unsure.push_if(!back & (level >= surely), walk);
                }
                for walk in unsure.iter() {
                    let near = self.is_near(trials[walk].before, trials[walk].candidate);
                    again.push_if(near != (self.near > self.far), walk);
                }
                open = again;
            }
            for walk in open.iter() {
                trials[walk].candidate =
                    self.exact_step(trials[walk].before, trials[walk].here, rng);
            }
            moving.iter().for_each(|walk| batch.push(walk, trials[walk].candidate));
        }
    }

    /// Draws a step from its exact distribution. The work follows the smaller of the two degrees,
    /// so a hub costs little.
    #[cold]
    fn exact_step(&self, before: u32, here: u32, rng: &mut Stream) -> u32 {
        let arcs = self.steps.arcs;
        let near: Vec<usize> = if arcs.degree(before) < arcs.degree(here) {
            arcs.neighbors(before).iter().filter_map(|&node| arcs.find_arc(here, node)).collect()
        } else {
            arcs.arcs(here).filter(|&arc| self.is_near(before, arcs.targets()[arc])).collect()
        };
        let total = |among: &[usize]| among.iter().map(|&arc| self.share(here, arc)).sum::<f64>();
        let choose = |among: &[usize], rng: &mut Stream| {
            let mut left = random::unit(rng) * total(among);
            let chosen = among.iter().find(|&&arc| {
                left -= self.share(here, arc);
                left < 0.0
            });
            chosen.or(among.last()).map_or(before, |&arc| arcs.targets()[arc])
        };

        let (back_share, near_share) = (self.share_back(before, here), total(&near));
        let any_far = near.len() + usize::from(back_share > 0.0) < arcs.degree(here);
        let far_share = if any_far { (1.0 - back_share - near_share).max(0.0) } else { 0.0 };
        let (back, near_or_back) =
            (back_share * self.back, back_share * self.back + near_share * self.near);
        let level = random::unit(rng) * (near_or_back + far_share * self.far);
        if level < back {
            return before;
        }
        if level < near_or_back || !any_far {
            return choose(&near, rng);
        }
        let is_far = |node: u32| node != before && !self.is_near(before, node);
        let mut draws = (0..TRIALS).filter_map(|_| self.steps.draw(here, rng.next_u64()));
        draws.find(|&node| is_far(node)).unwrap_or_else(|| {
            choose(&Vec::from_iter(arcs.arcs(here).filter(|&arc| is_far(arcs.targets()[arc]))), rng)
        })
    }
}

impl Walker for GraphWalker<'_> {
    fn complete(&self, batch: &mut WalkBatch, rng: &mut Stream) {
        if [self.back, self.near, self.far] == [1.0; 3] {
            self.complete_unbiased(batch, batch.length() - 1, rng);
        } else {
            simd::vectorized(
                #[inline(always)]
                || self.complete_biased(batch, rng),
            );
        }
    }
}

#[cfg(test)]
#[test]
fn nearness_is_an_edge_in_lists_of_any_length() {
    let dense = nodelens_graph_core::generators::preferential_attachment(150, 12, 0).unwrap();
    let arcs = dense.edges().map(|edge| (edge.source, edge.target));
    let directed = Graph::from_edges(150, arcs, nodelens_graph_core::Direction::Directed).unwrap();
    for graph in [&dense, &directed] {
        let walker = GraphWalker::new(graph, 1.0, 2.0);
        let mut pairs = graph.nodes().flat_map(|a| graph.nodes().map(move |b| (a, b)));
        assert!(pairs.all(|(a, b)| walker.is_near(a, b) == graph.has_edge(a, b)));
    }
}
