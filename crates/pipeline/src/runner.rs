//! Runs a plan on a graph: prepares the subject, runs the jobs, and assembles the comparison.

use std::sync::Mutex;

use nodelens_graph_core::{Monitor, NodeTable};
use nodelens_motifs::ProfileSettings;
use nodelens_node_features::{FeatureSettings, GraphStatistics};

use crate::assembly::{assemble, rows};
use crate::cache::graph_fingerprint;
use crate::candidate::{Candidate, Source};
use crate::effort::Effort;
use crate::job::{Evaluation, Finding, Nodes};
use crate::tuning::Search;
use crate::{
    Cache, Comparison, Dataset, Error, Evaluations, Executor, GraphFacts, Job, Local, Outcome,
    Plan, Subject, Tuning, Worker, projection,
};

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
    /// Embeds, scores and ranks `dataset` as `plan` says. The plan's own graphs are not read.
    pub fn compare(&self, dataset: &Dataset, plan: &Plan) -> Result<Comparison, Error> {
        plan.validate()?;
        let effort = Effort::of(dataset, plan)?;
        let search = plan.tune.map(|budget| Search::new(plan, &effort, budget)).transpose()?;
        let mut notices = dataset.notices.clone();
        let graph_hash = graph_fingerprint(&dataset.graph);
        let features = self.features(dataset, plan, &effort, graph_hash, &mut notices)?;
        let mut subject = Subject::new(dataset, features)?;
        if search.is_some() {
            subject.reserved = Search::reserve(&subject, plan.seed);
        }
        let drawn =
            plan.evaluations.projection.then(|| projection::choose_nodes(&subject, plan.seed));
        let worker = Worker::new(subject, self.cache.clone(), self.monitor.clone());

        let jobs_of = |candidate: &Candidate| -> Vec<Job> {
            let job = |(turn, &seed): (usize, &u64)| Job {
                candidate: candidate.clone(),
                seed,
                evaluations: evaluations(
                    plan,
                    worker.subject(),
                    &candidate.source,
                    turn == 0,
                    drawn.as_ref(),
                ),
            };
            effort.seeds.iter().enumerate().map(job).collect()
        };
        let mut jobs: Vec<Job> = effort.candidates.iter().flat_map(jobs_of).collect();
        let (outcomes, tuning) = match search {
            None => (self.execute(&worker, &jobs)?, None),
            Some(search) => {
                let (mut outcomes, winner, rounds) =
                    search.run(&worker, &jobs, |jobs| self.execute(&worker, jobs))?;
                if !effort.candidates.contains(&winner) {
                    outcomes.extend(self.execute(&worker, &jobs_of(&winner))?);
                    jobs.extend(jobs_of(&winner));
                }
                let (winner, reserved_nodes) =
                    (winner.name(effort.usual_dimension), worker.subject().reserved.len());
                notices.push(format!(
                    "scores are tested on the {reserved_nodes} nodes that tuning never saw; their \
                     intervals leave out the luck of which nodes those are"
                ));
                (outcomes, Some(Tuning { winner, reserved_nodes, rounds }))
            }
        };

        let comparison = Comparison {
            graph: self.facts(dataset, plan, graph_hash)?,
            labels: dataset.labels.as_ref().map(|labels| labels.name.clone()),
            seeds: effort.seeds.clone(),
            ranked_by: effort.ranked_by,
            verdicts: Vec::new(),
            ranking: Vec::new(),
            link_baselines: Vec::new(),
            refinements: Vec::new(),
            unlearned_features: Vec::new(),
            sample: None,
            tuning,
            left_out: effort.left_out.clone(),
            failures: Vec::new(),
            notices,
            features: worker.subject().features.clone(),
        };
        let rows = rows(jobs, outcomes);
        let roles = rows.iter().find_map(|row| {
            Some((row.candidate.source.to_string(), row.finding.strongest_roles.as_deref()?))
        });
        let roles = roles.as_ref().map(|(method, roles)| (method.as_str(), *roles));
        let sample = drawn.map(|nodes| projection::colour(worker.subject(), &nodes, roles));
        assemble(Comparison { sample, ..comparison }, rows, &effort, dataset)
    }

    /// The computed features, if anything reads them.
    fn features(
        &self,
        dataset: &Dataset,
        plan: &Plan,
        effort: &Effort,
        graph_hash: u128,
        notices: &mut Vec<String>,
    ) -> Result<Option<NodeTable>, Error> {
        let Evaluations { psi, probes, .. } = &plan.evaluations;
        let are_input = effort.candidates.iter().any(|candidate| candidate.source.reads_features());
        let mut settings = FeatureSettings { seed: plan.seed, ..plan.features.clone() };
        if let Some(table) = &dataset.feature_table {
            settings.features.retain(|feature| table.column(feature.name()).is_none());
        }
        if !(psi.is_some() || probes.is_some() || are_input)
            || (settings.features.is_empty() && !settings.orbits)
        {
            return Ok(None);
        }
        let (table, found): (NodeTable, Vec<String>) = self.cache.get_or_compute(
            || (graph_hash, &settings),
            || {
                let features =
                    nodelens_node_features::compute(&dataset.graph, &settings, &self.monitor)?;
                Ok((features.table, features.notices))
            },
        )?;
        notices.extend(found);
        Ok(Some(table))
    }

    fn facts(&self, dataset: &Dataset, plan: &Plan, graph_hash: u128) -> Result<GraphFacts, Error> {
        let Dataset { name, graph, summary, .. } = dataset;
        let profile = plan
            .evaluations
            .motifs
            .clone()
            .map(|settings| ProfileSettings { seed: plan.seed, ..settings });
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
            name: name.clone(),
            summary: summary.clone(),
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            fingerprint,
            statistics,
            motifs,
        })
    }

    /// The outcome of every job: from the cache as far as it goes, and else from the executor.
    fn execute(&self, worker: &Worker, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        let key =
            |job: &Job, evaluation: &Evaluation| worker.key(job, &job.candidate.source, evaluation);
        let recall = |job: &Job| -> Vec<Option<Result<Finding, String>>> {
            job.evaluations
                .iter()
                .map(|evaluation| self.cache.get(|| key(job, evaluation)).map(Ok))
                .collect()
        };
        let findings: Vec<_> = jobs.iter().map(recall).collect();

        let mut open: Vec<usize> =
            (0..jobs.len()).filter(|&at| findings[at].iter().any(Option::is_none)).collect();
        // The longest jobs go first, so that none is left to run alone at the end.
        let costs: Vec<f64> =
            jobs.iter().map(|job| job.candidate.cost(&worker.subject().graph)).collect();
        open.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
        let remainder = |&at: &usize| {
            let missing =
                jobs[at].evaluations.iter().zip(&findings[at]).filter(|(_, found)| found.is_none());
            Job {
                evaluations: missing.map(|(evaluation, _)| evaluation.clone()).collect(),
                ..jobs[at].clone()
            }
        };
        let remaining: Vec<Job> = open.iter().map(remainder).collect();

        let stage = self.monitor.stage("jobs", remaining.len());
        let findings = Mutex::new(findings);
        self.executor.execute(worker, &remaining, &|at, Outcome(found)| {
            for (evaluation, finding) in remaining[at].evaluations.iter().zip(&found) {
                finding.iter().try_for_each(|finding| {
                    self.cache.put(|| key(&remaining[at], evaluation), finding)
                })?;
            }
            let mut findings = findings.lock().expect("filling slots cannot panic");
            let empty = findings[open[at]].iter_mut().filter(|slot| slot.is_none());
            empty.zip(found).for_each(|(slot, finding)| *slot = Some(finding));
            Ok(stage.advance(1)?)
        })?;
        self.monitor.check()?;

        let or_lost =
            |slot: Option<_>| slot.unwrap_or_else(|| Err("the executor did not run it".to_owned()));
        let findings = findings.into_inner().expect("filling slots cannot panic");
        Ok(findings
            .into_iter()
            .map(|slots| Outcome(slots.into_iter().map(or_lost).collect()))
            .collect())
    }
}

/// What one job finds out. The details of an embedding are taken on its `first` seed alone.
fn evaluations(
    plan: &Plan,
    subject: &Subject,
    source: &Source,
    first: bool,
    drawn: Option<&Vec<u32>>,
) -> Vec<Evaluation> {
    let Evaluations { psi, probes, cge, task, cluster, links, .. } = plan.evaluations.clone();
    let nodes = if subject.reserved.is_empty() { Nodes::All } else { Nodes::Reserved };
    let mut list = Vec::new();
    if !source.is_link_rule() {
        list.extend(probes.map(|params| Evaluation::Probes(params, nodes)));
        list.extend(
            task.filter(|_| subject.labels.is_some()).map(|params| Evaluation::Task(params, nodes)),
        );
        list.extend(cluster.map(Evaluation::Cluster));
        if first {
            list.extend(psi.map(Evaluation::Psi));
            list.extend(cge.map(Evaluation::Cge));
            list.extend(drawn.cloned().map(Evaluation::Projection));
            list.extend(plan.keeps(source).then_some(Evaluation::Vectors));
            // Link prediction alone never embeds the whole graph.
            if !list.is_empty() {
                list.insert(0, Evaluation::Description);
            }
        }
    }
    list.extend(links.map(Evaluation::Links));
    list
}
