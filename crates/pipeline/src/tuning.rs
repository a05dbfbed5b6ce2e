//! Successive halving over methods, dimensions and settings.
//!
//! The plan's own candidates are the first round. The best of them spawn variants that change one
//! thing each, and then one that joins all the changes that helped. From there on, every round
//! drops the worse half and gives the rest one more seed; the best default stays to the end,
//! and wins unless another is clearly better.
//! Work is counted by estimated cost, so the search is the same on any machine, and it never
//! looks at the reserved nodes.

use nodelens_evaluate::intervals::Repeated;
use nodelens_graph_core::{Graph, LabelValues};
use nodelens_numerics::{random, stats};
use nodelens_results::{Kind, Metric, Question, Rule, Trial};

use crate::candidate::{Candidate, distinct};
use crate::error::Error;
use crate::evaluations::AnyEvaluation;
use crate::job::{Job, Outcome, Step};
use crate::job_inputs::{JobInputs, Phase};
use crate::resolved_plan::ResolvedPlan;
use crate::source::Source;

/// The share of nodes that is kept from the search, to score its winner on.
const RESERVED: f64 = 0.25;
/// How many of the plan's candidates spawn variants.
const PARENTS: usize = 3;
/// The share of the budget that goes to variants. The rest tells the best ones apart.
const EXPLORATION: f64 = 0.55;
const DIMENSIONS: [usize; 6] = [128, 64, 32, 16, 8, 4];

/// A candidate, with its score on each seed so far.
struct Contender {
    candidate: Candidate,
    scores: Vec<Repeated>,
}

impl Contender {
    fn merit(&self, seeds: usize) -> f64 {
        stats::mean(&Vec::from_iter(self.scores.iter().take(seeds).map(|it| it.estimate.mean)))
    }

    fn pooled(&self, seeds: usize, metric: Metric) -> Option<Repeated> {
        Repeated::pooled(self.scores.iter().take(seeds).cloned(), metric.bounds())
    }
}

pub(crate) struct Tuner<'a> {
    plan: &'a ResolvedPlan<'a>,
    objective: Step,
    /// As a multiple of the work of the plan's own jobs.
    budget: f64,
}

type Rounds = Vec<Vec<Trial>>;

impl<'a> Tuner<'a> {
    pub fn new(plan: &'a ResolvedPlan, budget: f64) -> Result<Self, Error> {
        let metric = plan.ranked_by;
        let measures =
            |it: &&AnyEvaluation| it.can_tune() && it.metrics(plan.dataset).contains(&metric);
        let evaluation =
            plan.evaluations.iter().find(measures).filter(|_| metric.higher_is_better());
        let evaluation = evaluation.cloned().ok_or_else(|| {
            Error::plan(format!(
                "tuning goes by role_score, accuracy, micro_f1, macro_f1, auc, average_precision or r2, not by {metric}"
            ))
        })?;
        let objective = Step { evaluation, phase: Phase::Search };
        if !plan.candidates.iter().any(|candidate| candidate.method().is_some()) {
            return Err(Error::plan("there is no method to tune"));
        }
        Ok(Self { plan, objective, budget })
    }

    fn goes_by_labels(&self) -> bool {
        self.plan.ranked_by.question() == Question::Labels
    }

    /// Chooses the nodes to keep from the search: the test nodes of the user's split, or else the
    /// same share of the unlabelled nodes and of those with each label.
    pub fn reserve(&self, inputs: &JobInputs, seed: u64) -> Vec<u32> {
        if let Some(split) = inputs.node_split.as_ref().filter(|_| self.goes_by_labels()) {
            return split.test.clone();
        }
        let mut order =
            random::permutation(&mut random::stream(seed, &[1]), inputs.scored.nodes.len());
        if let Some(labels) = &inputs.labels {
            let position = |node: &u32| labels.nodes.binary_search(node).ok();
            match &labels.values {
                LabelValues::Classes(it) => {
                    order.sort_by_cached_key(|node| Some(&it.of_node[position(node)?]))
                }
                LabelValues::Numbers(numbers) => {
                    let ranks = stats::ranks(numbers);
                    order.sort_by_cached_key(|node| Some(ranks[position(node)?] as usize));
                }
            }
        }
        // The second of each four, so that the smallest number is not always among them.
        let mut reserved =
            Vec::from_iter(order.into_iter().skip(1).step_by((1.0 / RESERVED) as usize));
        reserved.sort_unstable();
        reserved
    }

    /// The reserved nodes that the ranking's scores are tested on.
    pub fn tested_nodes(&self, inputs: &JobInputs) -> usize {
        let labels = inputs.labels.as_ref().filter(|_| self.goes_by_labels());
        let is_tested = |node: &&u32| labels.is_none_or(|it| it.nodes.binary_search(node).is_ok());
        inputs.reserved().iter().filter(is_tested).count()
    }

    /// Runs the plan's `jobs` and the search. Returns their outcomes, the winner and the rounds.
    pub fn run(
        &self,
        inputs: &JobInputs,
        jobs: &[Job],
        execute: impl Fn(&[Job]) -> Result<Vec<Outcome>, Error>,
    ) -> Result<(Vec<Outcome>, Candidate, Rounds), Error> {
        let graph = &inputs.graph;
        let (outcomes, mut field) = self.first_round(jobs, &execute)?;
        let plan_cost: f64 =
            jobs.iter().map(|job| cost(&job.candidate, graph, job.steps.len())).sum();
        let mut left = self.budget * plan_cost;
        let mut rounds = vec![self.standings(&mut field, self.plan.seeds.len())];
        field.truncate(PARENTS);
        let incumbent = field.first().map(|best| best.candidate.clone());
        let is_incumbent = |contender: &Contender| Some(&contender.candidate) == incumbent.as_ref();

        let parents: Vec<Candidate> = field.iter().map(|parent| parent.candidate.clone()).collect();
        let mut allowance = EXPLORATION * left;
        let affordable = variants(&parents, graph).into_iter().filter(|variant| {
            let price = cost(variant, graph, 1);
            let fits = price <= allowance && !self.plan.candidates.contains(variant);
            allowance -= if fits { price } else { 0.0 };
            fits
        });
        field.extend(affordable.map(|candidate| Contender { candidate, scores: Vec::new() }));
        left -= self.score_on(&mut field, 1, graph, &execute)?;
        let joined: Vec<_> =
            parents.iter().filter_map(|parent| join_improvements(parent, &field)).collect();
        for candidate in joined {
            let pending = field
                .iter()
                .filter(|new| new.scores.is_empty())
                .map(|new| cost(&new.candidate, graph, 1));
            let fits = 2.0 * (pending.sum::<f64>() + cost(&candidate, graph, 1)) <= left;
            if fits && field.iter().all(|known| known.candidate != candidate) {
                field.push(Contender { candidate, scores: Vec::new() });
            }
        }

        let rule = Rule { metric: self.plan.ranked_by, entries: field.len() };
        let mut seeds = 0;
        loop {
            seeds += 1;
            left -= self.score_on(&mut field, seeds, graph, &execute)?;
            rounds.push(self.standings(&mut field, seeds));
            let mut spare = left;
            let fit = field.iter().take_while(|contender| {
                spare -= if contender.scores.len() > seeds {
                    0.0
                } else {
                    cost(&contender.candidate, graph, 1)
                };
                spare >= 0.0
            });
            // A round may take half of what is left, so that later ones still have some.
            let next = fit.count().div_ceil(2).min(field.len() / 2);
            if next < 2 {
                break;
            }
            let dropped = field.split_off(next);
            field.extend(dropped.into_iter().filter(is_incumbent));
        }
        let holds = |held: &Contender| {
            let scores = field[0].pooled(seeds, rule.metric).zip(held.pooled(seeds, rule.metric));
            is_incumbent(held) && scores.is_some_and(|(best, held)| !rule.beats(&best, &held))
        };
        let place = field.iter().position(holds).unwrap_or(0);
        let winner = field.into_iter().nth(place).ok_or_else(|| {
            Error::NothingScored(
                "no method could be scored on the nodes that tuning may use".into(),
            )
        })?;
        Ok((outcomes, winner.candidate, rounds))
    }

    /// Scores the plan's methods for the search while their vectors are at hand anyway.
    fn first_round(
        &self,
        jobs: &[Job],
        execute: &impl Fn(&[Job]) -> Result<Vec<Outcome>, Error>,
    ) -> Result<(Vec<Outcome>, Vec<Contender>), Error> {
        let mut jobs = jobs.to_vec();
        let takes_part = |job: &Job| {
            job.candidate.method().is_some() && job.candidate.source.kind() != Kind::Baseline
        };
        jobs.iter_mut()
            .filter(|job| takes_part(job))
            .for_each(|job| job.steps.push(self.objective.clone()));
        let mut outcomes = execute(&jobs)?;
        let scores = jobs.iter().zip(&mut outcomes).filter(|(job, _)| takes_part(job));
        let scores: Vec<_> =
            scores.map(|(job, outcome)| (&job.candidate, self.take_score(outcome))).collect();
        let field = scores.chunk_by(|a, b| a.0 == b.0).filter_map(|runs| {
            let scores = runs.iter().map(|run| run.1.clone()).collect::<Option<_>>()?;
            Some(Contender { candidate: runs[0].0.clone(), scores })
        });
        Ok((outcomes, field.collect()))
    }

    fn take_score(&self, outcome: &mut Outcome) -> Option<Repeated> {
        outcome.0.pop()?.ok()?.metrics.remove(&self.plan.ranked_by)
    }

    /// Gives everyone a score on seed number `seeds`, drops who fails, and returns the work done.
    fn score_on(
        &self,
        field: &mut Vec<Contender>,
        seeds: usize,
        graph: &Graph,
        execute: &impl Fn(&[Job]) -> Result<Vec<Outcome>, Error>,
    ) -> Result<f64, Error> {
        let seed = self
            .plan
            .seeds
            .get(seeds - 1)
            .copied()
            .unwrap_or(random::derive(self.plan.seeds[0], &[seeds as u64]));
        let due: Vec<_> =
            field.iter_mut().filter(|contender| contender.scores.len() < seeds).collect();
        let job = |due: &&mut Contender| Job {
            candidate: due.candidate.clone(),
            seed,
            steps: vec![self.objective.clone()],
        };
        let jobs: Vec<Job> = due.iter().map(job).collect();
        for (contender, mut outcome) in due.into_iter().zip(execute(&jobs)?) {
            contender.scores.extend(self.take_score(&mut outcome));
        }
        field.retain(|contender| contender.scores.len() >= seeds);
        Ok(jobs.iter().map(|job| cost(&job.candidate, graph, 1)).sum())
    }

    /// Sorts the field by its first `seeds` scores, which everyone has, so that they are paired.
    fn standings(&self, field: &mut [Contender], seeds: usize) -> Vec<Trial> {
        field.sort_by(|a, b| b.merit(seeds).total_cmp(&a.merit(seeds)));
        let trial = |contender: &Contender| Trial {
            name: self.plan.id(&contender.candidate),
            score: contender.merit(seeds),
        };
        field.iter().map(trial).collect()
    }
}

/// A rough cost of embedding and of some evaluations, in seconds of one core.
fn cost(candidate: &Candidate, graph: &Graph, evaluations: usize) -> f64 {
    let cells = graph.node_count().min(20_000) * (32 + candidate.likely_dimension());
    candidate.cost(graph) + evaluations as f64 * (0.01 + 5e-7 * cells as f64)
}

/// The candidates that differ from a parent in one thing. The parents take turns, best first.
fn variants(parents: &[Candidate], graph: &Graph) -> Vec<Candidate> {
    let of_parent = |parent: &Candidate| -> Vec<Candidate> {
        let Some(method) = parent.method() else { return Vec::new() };
        let own = parent.dimension.unwrap_or(8);
        let is_near = |&dimension: &usize| {
            (own / 2..=own * 4).contains(&dimension) && dimension < graph.node_count() / 2
        };
        let resized = DIMENSIONS
            .into_iter()
            .filter(is_near)
            .map(|size| Candidate { dimension: Some(size), ..parent.clone() });
        let changed = method.settings().into_iter().flat_map(|setting| {
            setting
                .candidates
                .iter()
                .filter_map(move |value| method.clone().with(setting.name, value).ok())
        });
        let changed = changed.chain(method.clone().refined().ok());
        resized
            .chain(
                changed
                    .map(|method| Candidate { source: Source::Method(method), ..parent.clone() }),
            )
            .collect()
    };
    let lists: Vec<_> = parents.iter().map(of_parent).collect();
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    distinct((0..longest).flat_map(|at| lists.iter().filter_map(move |list| list.get(at).cloned())))
}

/// `parent` with the best value of everything whose change improved it.
fn join_improvements(parent: &Candidate, field: &[Contender]) -> Option<Candidate> {
    let (own, mut dimension) = (parent.method()?, parent.dimension);
    let bar = field.iter().find(|contender| contender.candidate == *parent)?.merit(1);
    let mut better: Vec<_> = field.iter().filter(|contender| contender.merit(1) > bar).collect();
    better.sort_by(|a, b| a.merit(1).total_cmp(&b.merit(1)));
    let mut method = own.clone();
    for Contender { candidate, .. } in better {
        let Some(variant) = candidate.method().filter(|variant| variant.name() == own.name())
        else {
            continue;
        };
        if candidate.dimension != parent.dimension {
            dimension = candidate.dimension;
        }
        for setting in variant.settings().iter().filter(|setting| !own.settings().contains(setting))
        {
            method = method.with(setting.name, &setting.value).ok()?;
        }
    }
    Some(Candidate { source: Source::Method(method), dimension })
}
