//! Looks around one source, at bounded cost, and gathers the targets worth describing.

use nodelens_motifs::closing::Closing;
use nodelens_numerics::nearest::{Best, Scored};
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd;

use super::regression::HubScores;
use super::tally::Tally;
use super::{Evidence, NodeFacts};

/// The first so many candidates are the best of each way to find them.
pub(crate) const HEAD: usize = 24;
/// The nodes that are most like the source, and vote for their own neighbours.
const PEERS: usize = 48;
/// PageRank as [`Scorer::PageRank`](nodelens_evaluate::links::Scorer::PageRank) takes it.
const DAMPING: f32 = 0.85;
const LONGEST_WALK: usize = 8;
const ARCS_PER_STEP: f32 = 4000.0;
/// The candidates that each of the main ways to find them gives.
const FEWEST_PER_LIST: usize = 40;

/// The ways in which a path of two edges is weighted.
pub(super) mod wedge {
    pub const COUNT: usize = 0;
    pub const BY_DEGREE: usize = 1;
    pub const BY_RARITY: usize = 2;
    pub const STRESSED: usize = 3;
}

/// What is read of every node within two steps.
#[derive(Debug, Clone, Copy)]
struct Reached {
    rarity: f32,
    scale: f32,
}

/// One thread's room for the surroundings of one source at a time.
pub(crate) struct Scout<'a> {
    pub(super) evidence: &'a Evidence<'a>,
    pub(super) source: u32,
    pub(super) candidate_count: usize,
    pub(super) closing: Closing<'a>,
    /// In the order of [`Closing::reached`].
    reached_facts: Vec<Reached>,
    /// By [`Closing::place`], what the paths of three edges through that node are worth.
    pub(super) cycle_values: Vec<[f32; 8]>,
    /// The nodes whose neighbours are most like the source's, and whose attributes are.
    pub(super) peers: Vec<Scored>,
    pub(super) attribute_peers: Vec<Scored>,
    pub(super) votes: Tally,
    pub(super) attribute_votes: Tally,
    /// PageRank from the walks of three steps, and from longer ones.
    pub(super) short_walks: Tally,
    pub(super) long_walks: Tally,
    pub(super) hub_scores: HubScores,
    /// The walks that are under way.
    walking: Vec<(u32, f32)>,
    arrived: Tally,
    /// The source, its neighbours and its candidates so far.
    taken: Tally,
}

impl<'a> Scout<'a> {
    pub(super) fn new(evidence: &'a Evidence<'a>) -> Self {
        let tally = || Tally::new(evidence.plain.node_count());
        Self {
            evidence,
            source: 0,
            candidate_count: 0,
            closing: Closing::new(evidence.plain.outgoing(), evidence.paths),
            reached_facts: Vec::new(),
            cycle_values: Vec::new(),
            peers: Vec::new(),
            attribute_peers: Vec::new(),
            votes: tally(),
            attribute_votes: tally(),
            short_walks: tally(),
            long_walks: tally(),
            hub_scores: HubScores::default(),
            walking: Vec::new(),
            arrived: tally(),
            taken: tally(),
        }
    }

    /// Moves to `source`, and returns its candidates for `k` links, the likeliest first. There are
    /// at least `k`, if it can link to so many.
    pub fn visit(&mut self, source: u32, k: usize) -> Vec<u32> {
        self.source = source;
        simd::vectorized(
            #[inline(always)]
            || {
                self.follow_wedges();
                self.vote();
                self.walk();
                self.evidence.regression.predict(source, &mut self.hub_scores);
                self.gather(k)
            },
        )
    }

    #[inline(always)]
    fn follow_wedges(&mut self) {
        let Evidence { nodes, edges, .. } = self.evidence;
        self.closing.start(self.source, |arc, middle| {
            let rarity = nodes[middle as usize].rarity;
            [1.0, rarity * rarity, rarity, rarity * edges.stress(arc)]
        });
        // Fetching in a loop of its own lets the reads from memory overlap.
        self.reached_facts.clear();
        self.reached_facts.extend(self.closing.reached().map(|(node, _)| {
            let NodeFacts { rarity, scale, .. } = nodes[node as usize];
            Reached { rarity, scale }
        }));
        let (own, mut peers) = (nodes[self.source as usize], Best::new(PEERS));
        self.cycle_values.resize(1 + self.reached_facts.len(), [0.0; 8]);
        let reached = self.closing.reached().zip(&self.reached_facts);
        for (((node, wedges), other), values) in reached.zip(&mut self.cycle_values[1..]) {
            let [count, by_degree, by_rarity, stressed] = wedges.sums;
            let likeness = by_rarity * own.scale * other.scale;
            let (squared, per_edge) = (likeness * likeness, other.rarity * other.rarity);
            *values = [
                count,
                by_rarity * other.rarity,
                by_degree * per_edge,
                squared,
                squared * squared,
                (count * per_edge) * (count * per_edge),
                1.0,
                stressed * other.rarity,
            ];
            peers.offer(node, likeness);
        }
        self.peers = peers.into_sorted();
    }

    #[inline(always)]
    fn vote(&mut self) {
        let Evidence { links, profiles, paths, .. } = self.evidence;
        if let Some(profiles) = profiles {
            self.attribute_peers = profiles.peers(self.source, PEERS);
        }
        for (peers, votes) in
            [(&self.peers, &mut self.votes), (&self.attribute_peers, &mut self.attribute_votes)]
        {
            votes.clear();
            let mut left = paths / 2;
            for peer in peers {
                let neighbors = links.neighbors(peer.item);
                if let Some(rest) = left.checked_sub(neighbors.len()) {
                    votes.add(neighbors, peer.score * peer.score);
                    left = rest;
                }
            }
        }
    }

    /// Carries the walks of two steps on. A node passes its weight on only if each neighbour gets
    /// enough of it, which bounds the arcs of a step (Andersen, Chung and Lang, 2006).
    #[inline(always)]
    fn walk(&mut self) {
        let Evidence { plain, nodes, .. } = self.evidence;
        self.short_walks.clear();
        self.long_walks.clear();
        let least = nodes[self.source as usize].degree.max(1.0) / ARCS_PER_STEP;
        let is_enough = |weight: f32, rarity: f32| weight * rarity * rarity >= least;
        self.walking.clear();
        for ((node, wedges), other) in self.closing.reached().zip(&self.reached_facts) {
            if is_enough(wedges.sums[wedge::BY_DEGREE], other.rarity) {
                self.walking.push((node, wedges.sums[wedge::BY_DEGREE]));
            }
        }
        let returning =
            plain.neighbors(self.source).iter().map(|&v| nodes[v as usize].degree.recip());
        let (returned, own) = (returning.sum(), nodes[self.source as usize]);
        if returned > 0.0 && is_enough(returned, own.rarity) {
            self.walking.push((self.source, returned));
        }
        for steps in 3..=LONGEST_WALK {
            self.arrived.clear();
            for &(node, weight) in &self.walking {
                let share = DAMPING * weight / nodes[node as usize].degree;
                self.arrived.add(plain.neighbors(node), share);
            }
            let total = if steps == 3 { &mut self.short_walks } else { &mut self.long_walks };
            self.walking.clear();
            for (node, weight) in self.arrived.iter() {
                total.add(&[node], weight);
                if is_enough(weight, nodes[node as usize].rarity) {
                    self.walking.push((node, weight));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn pagerank(&self, node: u32) -> f32 {
        let two_steps = self.closing.wedges_to(node).sums[wedge::BY_DEGREE];
        two_steps + self.short_walks.get(node) + self.long_walks.get(node)
    }

    /// The `count` highest positive `scores` of targets that are still free.
    #[inline(always)]
    fn best(&self, count: usize, scores: impl Iterator<Item = (u32, f32)>) -> Vec<u32> {
        let mut best = Best::new(count);
        for (node, score) in scores {
            if score >= best.floor() && score > 0.0 && self.is_free(node) {
                best.offer(node, score);
            }
        }
        best.into_sorted().iter().map(|found| found.item).collect()
    }

    #[inline(always)]
    fn is_free(&self, node: u32) -> bool {
        self.evidence.nodes[node as usize].is_target && self.taken.get(node) == 0.0
    }

    #[inline(always)]
    fn gather(&mut self, k: usize) -> Vec<u32> {
        let Evidence { links, plain, popular, regression, edges, .. } = self.evidence;
        let (source, many) = (self.source, (2 * k).max(FEWEST_PER_LIST));
        let few = many / 4;
        self.taken.clear();
        self.taken.add(&[source], 1.0);
        self.taken.add(links.neighbors(source), 1.0);

        let by_wedges = |way: usize| self.closing.reached().map(move |(v, it)| (v, it.sums[way]));
        let walked = self.short_walks.iter().filter(|&(v, _)| self.long_walks.get(v) == 0.0);
        let walked = walked.chain(self.long_walks.iter()).map(|(v, _)| (v, self.pagerank(v)));
        let predicted =
            regression.hubs.iter().copied().zip(self.hub_scores.predicted.iter().copied());
        let scored = |peer: &Scored| (peer.item, peer.score);
        let followers = plain.neighbors(source).iter().map(|&v| (v, plain.degree(v) as f32));
        let free = |nodes: &[u32], count| {
            Vec::from_iter(nodes.iter().copied().filter(|&v| self.is_free(v)).take(count))
        };
        let lists = [
            self.best(many, predicted),
            self.best(many, by_wedges(wedge::BY_DEGREE)),
            self.best(many, self.votes.iter()),
            self.best(many, walked),
            self.best(few, self.peers.iter().map(scored)),
            self.best(many, followers),
            self.best(many / 2, by_wedges(wedge::STRESSED).take(edges.arcs.len())),
            self.best(many / 2, self.attribute_peers.iter().map(scored)),
            self.best(many / 2, self.attribute_votes.iter()),
            free(popular, k.max(few)),
            free(&edges.trending, many),
        ];
        let mut candidates = Vec::new();
        for rank in 0..many {
            for &node in lists.iter().filter_map(|list| list.get(rank)) {
                if self.is_free(node) {
                    self.taken.add(&[node], 1.0);
                    candidates.push(node);
                }
            }
        }
        self.candidate_count = candidates.len();
        candidates
    }

    /// Draws a target, unless it is a candidate or a neighbour already.
    pub fn random_target(&self, rng: &mut Stream) -> Option<u32> {
        let targets = &self.evidence.popular;
        Some(targets[random::below(rng, targets.len())]).filter(|&node| self.is_free(node))
    }
}
