//! Fits a recommender, and asks it for links.

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_numerics::nearest::{Best, Scored};

use crate::evidence::{Ends, Evidence, Known, Scout};
use crate::features::{Family, Row};
use crate::folds::FOLDS;
use crate::learning::{Lesson, Material, Order};
use crate::quality::{Quality, Rule};
use crate::{Error, Reason};

/// The most links that can be asked for each source.
pub const MOST_LINKS: usize = 1000;

/// Settings of a recommender.
#[derive(Debug, Clone, PartialEq)]
pub struct RecommendParams {
    /// The links to recommend to each source.
    pub k: usize,
    /// Whether, in a two-sided graph, the sources are the nodes of the second side.
    pub from_second_side: bool,
    /// Seeds the hidden edges, the embedding and the ranker.
    pub seed: u64,
}

impl Default for RecommendParams {
    fn default() -> Self {
        Self { k: 10, from_second_side: false, seed: 0 }
    }
}

/// A pair of nodes, and what speaks for joining them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    /// The node that it is recommended to.
    pub source: u32,
    /// The node that is recommended.
    pub target: u32,
    /// Its place in the source's list, from 1. A pair that was asked about has 0.
    pub rank: u32,
    /// Higher is likelier. From the learned ranker it lies from 0 to 1, and is roughly the chance
    /// that the link appears if the graph grows by a tenth.
    pub score: f32,
    /// The plainest evidence for it.
    pub reason: Reason,
}

/// How good a recommender's links are likely to be, measured on edges that were hidden from it.
#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    /// The rule that ranks the links, if learning did not beat it.
    pub fallback: Option<Rule>,
    /// The quality of what ranks the links, unless no edge could be hidden.
    pub quality: Option<Quality>,
    /// The quality of the learned ranker, if there was enough to learn from.
    pub learned: Option<Quality>,
    /// The quality of each rule when it ranks all nodes or, on a large graph, the same candidates.
    pub baselines: Vec<(Rule, Quality)>,
    /// Whether the latest edges were hidden, and not random ones.
    pub is_by_time: bool,
}

/// Recommends links in the graph that it was fitted on.
pub struct Recommender<'a> {
    k: usize,
    ends: Ends<'a>,
    dataset: &'a Dataset,
    evidence: Evidence<'a>,
    order: Order,
    /// How good its links are likely to be.
    pub assessment: Assessment,
}

impl RecommendParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        if (1..=MOST_LINKS).contains(&self.k) { Ok(()) } else { Err(Error::LinkCount(self.k)) }
    }

    /// Measures what evidence is worth: for each of the sets `without`, it learns and tests a ranker
    /// that is not shown those families. All have the same hidden edges and candidates.
    pub fn ablate(
        &self,
        dataset: &Dataset,
        without: &[&[Family]],
        monitor: &Monitor,
    ) -> Result<Vec<Assessment>, Error> {
        let material = Material::gather(dataset, self, self.ends(dataset)?, monitor)?;
        without.iter().map(|without| Ok(material.learn(without, monitor)?.assessment)).collect()
    }

    /// Learns from the dataset's edges, with its sides, times and attributes.
    pub fn fit<'a>(
        &self,
        dataset: &'a Dataset,
        monitor: &Monitor,
    ) -> Result<Recommender<'a>, Error> {
        let ends = self.ends(dataset)?;
        let Lesson { order, assessment } =
            Material::gather(dataset, self, ends, monitor)?.learn(&[], monitor)?;
        let evidence = Evidence::new(&Known::all_of(dataset), ends, self.seed, monitor)?;
        Ok(Recommender { k: self.k, ends, dataset, evidence, order, assessment })
    }

    fn ends<'a>(
        &self,
        Dataset { graph, sides, times, .. }: &'a Dataset,
    ) -> Result<Ends<'a>, Error> {
        self.validate()?;
        if graph.edge_count() == 0 {
            return Err(Error::NoEdges);
        }
        let is_timed = |times: &Vec<f64>| {
            times.len() == graph.edge_count() && times.iter().all(|it| it.is_finite())
        };
        if !times.as_ref().is_none_or(is_timed) {
            return Err(Error::Inconsistent("one finite time for each edge"));
        }
        let sides = sides.as_ref().map(|sides| &sides.of_node[..]);
        let is_two_sided = |sides: &[u8]| {
            let crosses = |a: u32, b: u32| sides[a as usize] ^ sides[b as usize] == 1;
            sides.len() == graph.node_count()
                && sides.iter().all(|&side| side <= 1)
                && graph.edges().all(|edge| crosses(edge.source, edge.target))
        };
        if !sides.is_none_or(is_two_sided) {
            return Err(Error::Inconsistent(
                "a side for each node, and edges that join the two sides",
            ));
        }
        Ok(Ends { sides, source_side: self.from_second_side.into() })
    }
}

impl Recommender<'_> {
    /// Every node that links can be recommended to.
    pub fn sources(&self) -> Vec<u32> {
        self.dataset.graph.nodes().filter(|&node| self.ends.is_source(node)).collect()
    }

    /// The best `k` new links of each of `sources`, best first. A source gets fewer only if there
    /// are no more, and the same links whichever others are asked for.
    pub fn recommend(&self, sources: &[u32], monitor: &Monitor) -> Result<Vec<Vec<Link>>, Error> {
        self.check_nodes(sources)?;
        if let Some(&other) = sources.iter().find(|&&node| !self.ends.is_source(node)) {
            return Err(Error::WrongSide(self.dataset.graph.ids().get(other).into()));
        }
        self.evidence.map("recommending", sources, monitor, |scout, &source| {
            let targets = scout.visit(source, self.k);
            let rows = scout.describe(&targets);
            let best = Best::of(
                self.k,
                (0..).zip(self.scores(scout, source, &targets, &rows, targets.len())),
            );
            let link = |(found, rank): (&Scored, u32)| {
                let (target, row) = (targets[found.item as usize], &rows[found.item as usize]);
                Link { source, target, rank, score: found.score, reason: scout.reason(target, row) }
            };
            best.iter().zip(1..).map(link).collect()
        })
    }

    /// Scores each of `pairs`. An existing edge, a loop or a pair on one side gets NaN.
    pub fn score(&self, pairs: &[[u32; 2]], monitor: &Monitor) -> Result<Vec<Link>, Error> {
        self.check_nodes(pairs.as_flattened())?;
        let unscored = |&[source, target]: &[u32; 2]| Link {
            source,
            target,
            rank: 0,
            score: f32::NAN,
            reason: Reason::Impossible,
        };
        let mut links = Vec::from_iter(pairs.iter().map(unscored));
        let mut open = Vec::new();
        for (at, &[a, b]) in pairs.iter().enumerate() {
            let [source, target] = if self.ends.is_source(a) { [a, b] } else { [b, a] };
            if self.evidence.linked(source).binary_search(&target).is_ok()
                && self.ends.is_source(source)
            {
                links[at].reason = Reason::Existing;
            } else if source != target && self.ends.is_source(source) && self.ends.is_target(target)
            {
                open.push(Asked { source, target, at });
            }
        }
        open.sort_by_key(|pair| pair.source);
        let by_source = open.chunk_by(|a, b| a.source == b.source);
        let batches = Vec::from_iter(by_source.flat_map(|pairs| pairs.chunks(MOST_LINKS)));
        let scored = self.evidence.map("scoring pairs", &batches, monitor, |scout, pairs| {
            let mut targets = scout.visit(pairs[0].source, self.k);
            let candidates = targets.len();
            targets.extend(pairs.iter().map(|pair| pair.target));
            let rows = scout.describe(&targets);
            let scores = self.scores(scout, pairs[0].source, &targets, &rows, candidates);
            Vec::from_iter(
                (candidates..rows.len())
                    .map(|at| (scores[at], scout.reason(targets[at], &rows[at]))),
            )
        })?;
        for (pair, (score, reason)) in open.iter().zip(scored.into_iter().flatten()) {
            links[pair.at] = Link { score, reason, ..links[pair.at] };
        }
        Ok(links)
    }

    fn scores(
        &self,
        scout: &Scout,
        source: u32,
        targets: &[u32],
        rows: &[Row],
        candidates: usize,
    ) -> Vec<f32> {
        if !self.evidence.has_edges(source) {
            return targets.iter().map(|&target| scout.score_without_edges(target)).collect();
        }
        let expected = self.evidence.linked(source).len().max(1) as f64 / FOLDS as f64;
        self.order.scores(rows, candidates, expected)
    }

    fn check_nodes(&self, named: &[u32]) -> Result<(), Error> {
        let nodes = self.dataset.graph.node_count();
        let unknown = named.iter().find(|&&node| node as usize >= nodes);
        unknown.map_or(Ok(()), |&node| Err(Error::UnknownNode { node, nodes }))
    }
}

/// A pair that could become an edge, with its position among those that were asked about.
struct Asked {
    source: u32,
    target: u32,
    at: usize,
}
