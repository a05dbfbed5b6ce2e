//! Learns a ranker from hidden edges, tests it on others, and chooses between it and the rules.

use std::collections::HashSet;

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_numerics::nearest::Best;
use nodelens_numerics::random;
use rayon::prelude::*;

use crate::evidence::{Ends, Evidence, HEAD, Scout};
use crate::features::{Family, Row};
use crate::folds::{Folds, Hidden};
use crate::quality::{Hits, Quality, Rule};
use crate::ranker::{Example, Outcome, Ranker};
use crate::{Assessment, Error, RecommendParams};

/// Nothing is learned from fewer hidden edges among the candidates.
const FEWEST_EDGES: usize = 300;
/// As many folds are used as hold so many edges together, and as give so many examples.
const EDGES_OF_FOLDS: usize = 250_000;
const MOST_EXAMPLES: usize = 16_000;
const MOST_TESTED: usize = 2000;
/// Past so many arcs times tested sources, the baselines rank only the candidates.
const BASELINE_WORK: usize = 1_500_000_000;
/// Past the head of the candidates, one in so many that were not linked is learned from.
const THINNING: usize = 4;

/// What orders a source's candidates.
#[derive(Debug, Clone)]
pub(crate) enum Order {
    Learned(Ranker),
    Rule(Rule),
}

impl Order {
    /// A score for each of `rows`, of which the first so many are the source's `candidates`.
    /// `expected` is the number of links that it is likely to gain.
    pub fn scores(&self, rows: &[Row], candidates: usize, expected: f64) -> Vec<f32> {
        match self {
            Self::Rule(rule) => rows.iter().map(|row| rule.score(row)).collect(),
            Self::Learned(ranker) => {
                let chance = |share: &f64| (share * expected / (1.0 + share * expected)) as f32;
                ranker.shares(rows, candidates).iter().map(chance).collect()
            }
        }
    }
}

/// What came of learning.
pub(crate) struct Lesson {
    pub order: Order,
    pub assessment: Assessment,
}

/// A source to test on, with all its candidates.
struct Trial {
    hidden: Hidden,
    candidates: Vec<u32>,
    rows: Vec<Row>,
}

/// What the folds have given so far.
pub(crate) struct Material<'a> {
    params: &'a RecommendParams,
    ends: Ends<'a>,
    is_symmetric: bool,
    is_by_time: bool,
    examples: Vec<Example>,
    trials: Vec<Trial>,
    baselines: [Hits; Rule::ALL.len()],
    /// The edges of the trials, seen from their other end. Nothing is learned from them.
    tested: HashSet<[u32; 2]>,
}

impl<'a> Material<'a> {
    pub fn gather(
        dataset: &Dataset,
        params: &'a RecommendParams,
        ends: Ends<'a>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (folds, edges) = (Folds::new(dataset, params.seed), dataset.graph.edge_count());
        let is_symmetric = !dataset.graph.is_directed() && ends.sides.is_none();
        let mut material = Material {
            params,
            ends,
            is_symmetric,
            is_by_time: folds.is_by_time,
            examples: Vec::new(),
            trials: Vec::new(),
            baselines: Rule::ALL.map(|_| Hits::new(params.k, is_symmetric)),
            tested: HashSet::new(),
        };
        let count = (EDGES_OF_FOLDS / edges).clamp(1, folds.count());
        for fold in 0..count {
            let tested_share = match fold {
                _ if edges < FEWEST_EDGES => 1.0,
                // The latest edges say most about the next ones, so most of them are learned from.
                0 if count < 4 || folds.is_by_time => 0.25,
                0 => 1.0,
                _ => 0.0,
            };
            if material.examples.len() < MOST_EXAMPLES {
                material.add(&folds, fold, tested_share, monitor)?;
            }
        }
        Ok(material)
    }

    fn add(
        &mut self,
        folds: &Folds,
        fold: usize,
        tested_share: f64,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let RecommendParams { k, seed, .. } = *self.params;
        let (known, hidden) = folds.hide(fold, self.ends, seed);
        if hidden.is_empty() {
            return Ok(());
        }
        let evidence = Evidence::new(&known, self.ends, seed, monitor)?;
        let tested = ((hidden.len() as f64 * tested_share).ceil() as usize).min(MOST_TESTED);
        let (tested, others) = hidden.split_at(tested);

        self.trials.extend(evidence.map(
            "testing on hidden edges",
            tested,
            monitor,
            |scout, hidden| {
                let candidates = scout.visit(hidden.source, k);
                Trial { hidden: hidden.clone(), rows: scout.describe(&candidates), candidates }
            },
        )?);
        if (1..=BASELINE_WORK).contains(&(2 * known.graph.edge_count() * tested.len())) {
            for (rule, hits) in Rule::ALL.into_iter().zip(&mut self.baselines) {
                rule.test(&known.graph, self.ends, tested, hits, monitor)?;
            }
        }
        if self.is_symmetric {
            self.tested
                .extend(tested.iter().flat_map(|it| it.targets.iter().map(|&v| [v, it.source])));
        }

        let others = &others[..others.len().min(MOST_EXAMPLES - self.examples.len())];
        let examples =
            evidence.map("describing hidden edges", others, monitor, |scout, hidden| {
                self.example(scout, hidden, fold)
            })?;
        self.examples.extend(examples.into_iter().flatten());
        Ok(())
    }

    fn example(&self, scout: &mut Scout, hidden: &Hidden, fold: usize) -> Option<Example> {
        let Hidden { source, targets: all } = hidden;
        let is_tested = |target: &u32| self.tested.contains(&[*source, *target]);
        let edges = all.iter().filter(|target| !is_tested(target)).count();
        if edges == 0 {
            return None;
        }
        let rng = &mut random::stream(self.params.seed, &[1, fold as u64, (*source).into()]);
        let candidates = scout.visit(*source, self.params.k);
        let (mut targets, mut outcomes) = (Vec::new(), Vec::new());
        for (place, target) in candidates.into_iter().enumerate() {
            let outcome = match all.binary_search(&target) {
                Ok(_) if is_tested(&target) => Outcome::Unlinked(0.0),
                Ok(_) => Outcome::Linked,
                Err(_) if place < HEAD => Outcome::Unlinked(1.0),
                Err(_) if random::below(rng, THINNING) == 0 => Outcome::Unlinked(THINNING as f32),
                Err(_) => continue,
            };
            targets.push(target);
            outcomes.push(outcome);
        }
        // One target at random shows what a pair is worth that nothing speaks for.
        if let Some(target) = scout.random_target(rng).filter(|it| all.binary_search(it).is_err()) {
            targets.push(target);
            outcomes.push(Outcome::Unlinked(1.0));
        }
        let missed = edges - outcomes.iter().filter(|it| matches!(it, Outcome::Linked)).count();
        // As in recall, a source with many edges counts no more than one with few.
        let weight = (all.len() as f32).powf(-0.75);
        Some(Example { rows: scout.describe(&targets), outcomes, missed, weight })
    }

    fn test(&self, order: &Order) -> Option<Quality> {
        let ranked = self.trials.par_iter().map(|Trial { candidates, rows, .. }| {
            Best::of(
                self.params.k,
                candidates.iter().copied().zip(order.scores(rows, rows.len(), 1.0)),
            )
        });
        let mut hits = Hits::new(self.params.k, self.is_symmetric);
        for (trial, ranked) in self.trials.iter().zip(Vec::from_par_iter(ranked)) {
            hits.add(&trial.hidden, &ranked);
        }
        hits.quality()
    }

    /// Fits a ranker that is not shown the families `without`, and keeps it unless a rule is better.
    pub fn learn(&self, without: &[Family], monitor: &Monitor) -> Result<Lesson, Error> {
        let Self { examples, is_by_time, .. } = self;
        let outcomes = examples.iter().flat_map(|example| &example.outcomes);
        let linked = outcomes.filter(|it| matches!(it, Outcome::Linked)).count();
        let ranker = (linked >= FEWEST_EDGES)
            .then(|| Ranker::fit(examples, without, self.params.seed, monitor));
        let learned = ranker.transpose()?.map(Order::Learned);
        let orders = Rule::ALL.map(Order::Rule).into_iter().chain(learned);
        let tested = Vec::from_iter(orders.map(|order| (self.test(&order), order)));
        let baselines = Rule::ALL.into_iter().zip(&self.baselines).zip(&tested);
        let baselines = baselines.filter_map(|((rule, of_all), (of_candidates, _))| {
            Some((rule, of_all.quality().or(*of_candidates)?))
        });
        let baselines = baselines.collect();
        let learned = tested.get(Rule::ALL.len()).and_then(|it| it.0);
        let recall =
            |it: &(Option<Quality>, Order)| it.0.map_or(0.0, |quality| quality.recall.mean);
        let best = tested
            .into_iter()
            .reduce(|best, it| if recall(&it) > recall(&best) { it } else { best });
        let (quality, order) = best.expect("there are rules");
        let fallback = if let Order::Rule(rule) = order { Some(rule) } else { None };
        Ok(Lesson {
            order,
            assessment: Assessment {
                fallback,
                quality,
                learned,
                baselines,
                is_by_time: *is_by_time,
            },
        })
    }
}
