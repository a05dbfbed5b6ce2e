//! One split, ready to judge any number of scorers on the same sources and pairs.

use nodelens_graph_core::{Graph, HeldOut, LinkSplit, Message, Monitor, NodeTable, Sides, message};
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::stats;
use rand::seq::SliceRandom;

use super::negatives::Matcher;
use super::pairs::{PairSet, best_threshold};
use super::ranking::{RankMetrics, Ranking};
use super::split::{keep_scorable_edges, unsuitable};
use super::{FittedScorer, LinkParams, LinkScores, Scorer, Similarity, Threshold};
use crate::Error;
use crate::intervals::{Jackknife, Repeated, SHARE, TestSets};
use crate::metrics::{Case, Confusion, OrderMetrics};

/// The default sources are as many as pass this many nodes and arcs in all, within these limits.
const RANKING_WORK: usize = 8_000_000_000;
const FEWEST_SOURCES: usize = 500;
const MOST_SOURCES: usize = 2000;
/// The learned scorer is a choice up to this many dimensions. Fitting it grows with their cube.
const MOST_LEARNED_DIMENSIONS: usize = 512;

/// The sources and pairs of a split.
#[derive(Debug, Clone)]
pub struct LinkTask {
    params: LinkParams,
    train: Graph,
    sides: Option<Sides>,
    validation: Held,
    test: Held,
    /// The test edges, each beside a non-edge that looks like it.
    matched: PairSet,
    /// The most pairs of a kind for a scorer that needs a whole row for each.
    costly_pairs: usize,
    /// What a user should know about the split.
    pub notices: Vec<Message>,
}

#[derive(Debug, Clone)]
struct Held {
    ranking: Ranking,
    pairs: PairSet,
}

impl LinkParams {
    /// Draws the sources and the matched non-edges of `split`.
    pub fn prepare(&self, split: &LinkSplit, sides: Option<&Sides>) -> Result<LinkTask, Error> {
        self.validate()?;
        let mut split = split.clone();
        keep_scorable_edges(&mut split, sides)?;
        let LinkSplit { train, validation, test, mut notices } = split;
        if test.edges.is_empty() || test.non_edges.is_empty() {
            return Err(unsuitable("a test edge and a test non-edge"));
        }
        let (tested, most) = (test.edges.len(), self.max_edges);
        if tested > most {
            notices.push(message!(
                "to save time, link AUC is estimated from {most} of the \
             {tested} test edges"
            ));
        }
        if validation.edges.is_empty() || validation.non_edges.is_empty() {
            let notice = "there are no validation pairs, so the threshold is the median score";
            notices.extend((self.threshold == Threshold::Validation).then(|| notice.into()));
        }
        let held_out = validation.edges.iter().chain(&test.edges).copied().collect();
        let matcher = Matcher::new(&train, held_out, sides);

        let affordable = RANKING_WORK / (train.node_count() + 2 * train.edge_count());
        let sources = self.sources.unwrap_or(affordable.clamp(FEWEST_SOURCES, MOST_SOURCES));
        let held = |set: HeldOut, sources: usize, rng: &mut Stream| {
            let ranking = Ranking::new(&train, sides, &set.edges, sources, rng);
            let [edges, non_edges] = [set.edges, set.non_edges]
                .map(|pairs| pairs.choose_multiple(rng, most).copied().collect());
            Held { ranking, pairs: PairSet { edges, non_edges, is_matched: false } }
        };
        let rng = &mut random::stream(self.seed, &[3]);
        let (validation, test) =
            (held(validation, sources.div_ceil(2), rng), held(test, sources, rng));
        let with_match = |&edge: &[u32; 2]| Some((edge, matcher.non_edge_like(edge, rng)?));
        let (edges, non_edges) = test.pairs.edges.iter().filter_map(with_match).unzip();
        let matched = PairSet { edges, non_edges, is_matched: true };
        let costly_pairs = if train.node_count() <= sources { most } else { sources.div_ceil(4) };
        let (params, sides) = (self.clone(), sides.cloned());
        Ok(LinkTask { params, train, sides, validation, test, matched, costly_pairs, notices })
    }
}

impl LinkTask {
    /// The graph that an embedding may see.
    pub fn train(&self) -> &Graph {
        &self.train
    }

    /// Scores the test edges.
    pub fn score(&self, scorer: Scorer, monitor: &Monitor) -> Result<LinkScores<Repeated>, Error> {
        self.score_fitted(&self.fit(scorer, monitor)?, monitor)
    }

    /// Scores the test edges by the similarity that ranks the validation edges best, and names it.
    /// Without validation edges that is the cosine.
    pub fn score_embedding(
        &self,
        embedding: &NodeTable,
        monitor: &Monitor,
    ) -> Result<(Similarity, LinkScores<Repeated>), Error> {
        let can_choose = self.validation.ranking.source_count() > 0;
        let is_choice = |similarity: &Similarity| match similarity {
            Similarity::Cosine => true,
            Similarity::InnerProduct => can_choose,
            Similarity::SourceTarget => {
                can_choose
                    && self.train.is_directed()
                    && embedding.columns().len().is_multiple_of(2)
            }
            Similarity::Learned => {
                can_choose && embedding.columns().len() <= MOST_LEARNED_DIMENSIONS
            }
        };
        let mut best: Option<(f64, Similarity, FittedScorer)> = None;
        for similarity in Similarity::ALL.into_iter().filter(is_choice) {
            let fitted = self.fit(similarity.of(embedding), monitor)?;
            // A few validation edges often tie on recall, which their ranks then decide.
            let RankMetrics { recall, mrr } = self.validation.ranking.measure(&fitted, monitor)?;
            let merit = recall.value + mrr.value;
            if best.as_ref().is_none_or(|best| merit > best.0) {
                best = Some((merit, similarity, fitted));
            }
        }
        let (_, similarity, fitted) = best.expect("the cosine is always a choice");
        Ok((similarity, self.score_fitted(&fitted, monitor)?))
    }

    fn fit(&self, scorer: Scorer, monitor: &Monitor) -> Result<FittedScorer, Error> {
        scorer.fit(&self.train, self.sides.as_ref(), self.params.seed, monitor)
    }

    fn score_fitted(
        &self,
        scorer: &FittedScorer,
        monitor: &Monitor,
    ) -> Result<LinkScores<Repeated>, Error> {
        let most = if scorer.needs_rows() { self.costly_pairs } else { usize::MAX };
        let RankMetrics { recall, mrr } = self.test.ranking.measure(scorer, monitor)?;
        let cases = self.test.pairs.cases(scorer, most, monitor)?;
        let matched = self.matched.cases(scorer, most, monitor)?;
        let fitted = match self.params.threshold {
            Threshold::Validation => {
                best_threshold(self.validation.pairs.cases(scorer, most, monitor)?)
            }
            Threshold::Median => None,
        };
        let threshold = fitted.unwrap_or_else(|| {
            let mut sorted: Vec<f64> = cases.iter().map(|case| case.predicted).collect();
            sorted.sort_unstable_by(f64::total_cmp);
            stats::quantile(&sorted, 0.5)
        });
        let call = |&Case { node, truth, predicted }: &Case<bool, f64>| Case {
            node,
            truth,
            predicted: predicted > threshold,
        };
        let calls: Confusion = cases.iter().map(call).collect();

        let on = |tested: usize, figure: Jackknife| {
            Repeated::of_splits(
                &[figure],
                TestSets { overlap: !self.params.is_only_split, ..TestSets::fixed(tested) },
                SHARE,
            )
        };
        let auc = |cases: &[Case<bool, f64>]| {
            let order = OrderMetrics::of(cases.iter().copied());
            on(cases.len(), order.map_or(Jackknife::constant(0.5), |order| order.auc))
        };
        let sources = self.test.ranking.source_count();
        Ok(LinkScores {
            recall_at_10: on(sources, recall),
            mrr: on(sources, mrr),
            auc: auc(&cases),
            matched_auc: auc(&matched),
            accuracy: on(cases.len(), calls.accuracy()),
            precision: on(cases.len(), calls.precision()),
            recall: on(cases.len(), calls.recall()),
            specificity: on(cases.len(), calls.specificity()),
            f1: on(cases.len(), calls.f1()),
            threshold,
        })
    }
}
