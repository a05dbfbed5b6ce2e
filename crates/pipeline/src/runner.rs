//! Runs a plan on a dataset: prepares the inputs, runs the jobs, and assembles the comparison.

use std::sync::Mutex;

use nodelens_graph_core::{Dataset, Message, Monitor};
use nodelens_groups::{Groups, GroupsOptions};
use nodelens_motifs::ProfileSettings;
use nodelens_node_features::{FeatureSettings, Features, GraphStatistics};
use nodelens_results::{Comparison, GraphFacts, Tuning};

use crate::assembly::assemble;
use crate::cache::{Cache, graph_fingerprint};
use crate::error::Error;
use crate::executor::{Executor, Local};
use crate::job::{Job, Outcome, StepResult};
use crate::job_inputs::JobInputs;
use crate::map;
use crate::plan::Plan;
use crate::resolved_plan::ResolvedPlan;
use crate::second_round;
use crate::tuning::Tuner;
use crate::worker::Worker;

/// A lean comparison samples the sources of path features from this budget on.
const LEAN_FEATURE_BUDGET: f64 = 3.0;
/// The most communities that a comparison describes.
const LISTED: usize = 50;

/// Runs plans. The default runs them here, without a cache or a display of progress.
#[derive(Clone)]
pub struct Runner<'a> {
    /// Where results are recalled from and kept.
    pub cache: Cache,
    /// Receives progress, and can cancel.
    pub monitor: Monitor,
    /// Runs the jobs that the cache cannot answer.
    pub executor: &'a dyn Executor,
}

impl Default for Runner<'_> {
    fn default() -> Self {
        Self { cache: Cache::default(), monitor: Monitor::default(), executor: &Local }
    }
}

impl Runner<'_> {
    /// Embeds, scores and ranks `dataset` as `plan` says.
    pub fn compare(&self, dataset: &Dataset, plan: &Plan) -> Result<Comparison, Error> {
        plan.validate()?;
        let resolved = ResolvedPlan::new(dataset, plan)?;
        let tuner = plan.tune.map(|budget| Tuner::new(&resolved, budget)).transpose()?;
        let mut inputs = JobInputs::new(dataset)?;
        if let Some(tuner) = &tuner {
            inputs.reserve(tuner.reserve(&inputs, plan.seed));
        }
        resolved.evaluations.iter().try_for_each(|evaluation| evaluation.check_inputs(&inputs))?;
        let mut notices = dataset.notices.clone();
        let graph_hash = graph_fingerprint(&dataset.graph);
        let computed = self.features(plan, &resolved, graph_hash, &mut notices)?;
        if let Some(computed) = &computed {
            inputs.add_features(&computed.table)?;
        }
        let groups = self.groups(dataset, plan, graph_hash, computed)?;
        if plan.evaluations.projection {
            inputs.mapped = map::choose_nodes(dataset, groups.as_ref(), &inputs, plan.seed);
        }
        let worker = Worker::new(inputs, self.cache.clone(), self.monitor.clone());

        let mut jobs =
            Vec::from_iter(resolved.candidates.iter().flat_map(|it| resolved.jobs_of(it)));
        let (mut outcomes, tuning) = match tuner {
            None => (self.execute(&worker, &jobs)?, None),
            Some(tuner) => {
                let (mut outcomes, winner, rounds) =
                    tuner.run(worker.inputs(), &jobs, |jobs| self.execute(&worker, jobs))?;
                if !resolved.candidates.contains(&winner) {
                    let further = resolved.jobs_of(&winner);
                    outcomes.extend(self.execute(&worker, &further)?);
                    jobs.extend(further);
                }
                let reserved_nodes = tuner.tested_nodes(worker.inputs());
                (outcomes, Some(Tuning { winner: resolved.id(&winner), reserved_nodes, rounds }))
            }
        };

        let comparison = Comparison {
            labels: dataset.labels.as_ref().map(|labels| labels.name.clone()),
            seeds: resolved.seeds.clone(),
            groups,
            tuning,
            left_out: resolved.defaults.left_out.clone(),
            notices,
            features: worker.inputs().features.clone(),
            ..Comparison::new(self.facts(&resolved, plan, graph_hash)?, resolved.ranked_by)
        };
        if resolved.resizes_leaders || resolved.defaults.is_lean {
            let first =
                assemble(comparison.clone(), &jobs, outcomes.clone(), &resolved, worker.inputs())?;
            let candidates = second_round::candidates(&resolved, &first);
            let further = Vec::from_iter(candidates.iter().flat_map(|it| resolved.jobs_of(it)));
            outcomes.extend(self.execute(&worker, &further)?);
            jobs.extend(further);
        }
        let mut comparison = assemble(comparison, &jobs, outcomes, &resolved, worker.inputs())?;
        map::draw(&mut comparison, dataset, worker.inputs(), (&self.cache, &self.monitor))?;
        Ok(comparison)
    }

    /// The computed features, if anything reads them.
    fn features(
        &self,
        plan: &Plan,
        resolved: &ResolvedPlan,
        graph_hash: u128,
        notices: &mut Vec<Message>,
    ) -> Result<Option<Features>, Error> {
        let dataset = resolved.dataset;
        let mut settings = FeatureSettings { seed: plan.seed, ..plan.features.clone() };
        if resolved.defaults.is_lean && settings.budget == FeatureSettings::default().budget {
            settings.budget = LEAN_FEATURE_BUDGET;
        }
        if let Some(table) = &dataset.feature_table {
            settings.features.retain(|feature| table.column(feature.name()).is_none());
        }
        if !resolved.needs_features() || (settings.features.is_empty() && !settings.orbits) {
            return Ok(None);
        }
        let features: Features = self.cache.get_or_compute(
            || (graph_hash, &settings),
            || Ok(nodelens_node_features::compute(&dataset.graph, &settings, &self.monitor)?),
        )?;
        notices.extend(features.notices.iter().cloned());
        Ok(Some(features))
    }

    /// The graph's groups, from such `features` as there are, if the plan asks for them.
    fn groups(
        &self,
        dataset: &Dataset,
        plan: &Plan,
        graph_hash: u128,
        features: Option<Features>,
    ) -> Result<Option<Groups>, Error> {
        if !plan.evaluations.groups {
            return Ok(None);
        }
        let options = GroupsOptions { listed: LISTED, seed: plan.seed, ..GroupsOptions::default() };
        let Dataset { sides, attributes, labels, names, .. } = dataset;
        let (groups, of_nodes) = self.cache.get_or_compute(
            || (graph_hash, &options, &features, sides, attributes, labels, names),
            || {
                let mut groups = options.describe(dataset, features.as_ref(), &self.monitor)?;
                let of_nodes = groups.of_nodes.take();
                Ok((groups, of_nodes))
            },
        )?;
        Ok(Some(Groups { of_nodes, ..groups }))
    }

    fn facts(
        &self,
        resolved: &ResolvedPlan,
        plan: &Plan,
        graph_hash: u128,
    ) -> Result<GraphFacts, Error> {
        let (dataset, graph) = (resolved.dataset, &resolved.dataset.graph);
        let profile = plan.evaluations.motifs.clone().map(|settings| ProfileSettings {
            seed: plan.seed,
            quick: settings.quick || resolved.defaults.is_lean,
            ..settings
        });
        let (statistics, motifs) = self.cache.get_or_compute(
            || (graph_hash, &profile, plan.evaluations.statistics),
            || {
                let motifs = profile
                    .as_ref()
                    .map(|settings| nodelens_motifs::profile(graph, settings, &self.monitor));
                let statistics =
                    plan.evaluations.statistics.then(|| GraphStatistics::of(graph, &self.monitor));
                Ok((statistics.transpose()?, motifs.transpose()?))
            },
        )?;
        let fingerprint = format!("{graph_hash:032x}");
        Ok(GraphFacts {
            name: dataset.name.clone(),
            summary: dataset.summary(),
            origin: dataset.origin.clone(),
            label_arguments: Vec::new(),
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            fingerprint,
            statistics,
            motifs,
        })
    }

    /// The outcome of every job: from the cache as far as it goes, and else from the executor.
    fn execute(&self, worker: &Worker, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        let recall = |job: &Job| -> Vec<Option<StepResult>> {
            job.steps.iter().map(|step| self.cache.get(|| worker.key(job, step)).map(Ok)).collect()
        };
        let findings = jobs.iter().map(|job| self.monitor.check().map(|()| recall(job)));
        let findings: Vec<_> = findings.collect::<Result<_, _>>()?;

        let mut open: Vec<usize> =
            (0..jobs.len()).filter(|&at| findings[at].iter().any(Option::is_none)).collect();
        // The longest jobs go first, so that none is left to run alone at the end.
        let mut costs = Vec::new();
        for alike in jobs.chunk_by(|a, b| a.candidate == b.candidate) {
            self.monitor.check()?;
            costs
                .resize(costs.len() + alike.len(), alike[0].candidate.cost(&worker.inputs().graph));
        }
        open.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
        let remainder = |&at: &usize| {
            let missing =
                jobs[at].steps.iter().zip(&findings[at]).filter(|(_, found)| found.is_none());
            Job { steps: missing.map(|(step, _)| step.clone()).collect(), ..jobs[at].clone() }
        };
        let remaining: Vec<Job> = open.iter().map(remainder).collect();

        let stage = self.monitor.stage("jobs", remaining.len());
        let findings = Mutex::new(findings);
        self.executor.execute(worker, &remaining, &|at, Outcome(found)| {
            for (step, finding) in remaining[at].steps.iter().zip(&found) {
                finding.iter().try_for_each(|finding| {
                    self.cache.put(|| worker.key(&remaining[at], step), finding)
                })?;
            }
            let mut findings = findings.lock().expect("filling slots cannot panic");
            let empty = findings[open[at]].iter_mut().filter(|slot| slot.is_none());
            empty.zip(found).for_each(|(slot, finding)| *slot = Some(finding));
            Ok(stage.advance(1)?)
        })?;
        self.monitor.check()?;

        let or_lost =
            |slot: Option<_>| slot.unwrap_or_else(|| Err("the executor did not run it".into()));
        let findings = findings.into_inner().expect("filling slots cannot panic");
        Ok(findings
            .into_iter()
            .map(|slots| Outcome(slots.into_iter().map(or_lost).collect()))
            .collect())
    }
}
