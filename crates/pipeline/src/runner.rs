//! Runs a plan on a graph: prepares the subject, runs the jobs, and assembles the comparison.

use std::sync::Mutex;

use nodelens_evaluate::{cge, explain};
use nodelens_graph_core::{Monitor, NodeTable};
use nodelens_motifs::ProfileSettings;
use nodelens_node_features::{FeatureSettings, GraphStatistics};

use crate::cache::graph_fingerprint;
use crate::candidate::{Candidate, Source};
use crate::effort::Effort;
use crate::job::{Evaluation, Finding, Nodes, extend_distinct};
use crate::tuning::{self, Search};
use crate::{
    Cache, Comparison, Dataset, Error, Evaluations, Executor, GraphFacts, Job, Kind, Local, Metric,
    Omission, Outcome, Plan, Subject, Tuning, Worker, projection, ranking,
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

/// All that was found out about one candidate.
struct Row {
    candidate: Candidate,
    finding: Finding,
    problems: Vec<String>,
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

/// Merges the outcomes of each candidate's jobs, which stand next to each other.
fn rows(jobs: Vec<Job>, outcomes: Vec<Outcome>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (Job { candidate, .. }, Outcome(findings)) in jobs.into_iter().zip(outcomes) {
        let fresh = Row { candidate, finding: Finding::default(), problems: Vec::new() };
        let mut row = rows.pop_if(|last| last.candidate == fresh.candidate).unwrap_or(fresh);
        for finding in findings {
            match finding {
                Ok(finding) => row.finding.absorb(finding),
                Err(problem) => extend_distinct(&mut row.problems, [problem]),
            }
        }
        rows.push(row);
    }
    rows
}

/// Fills in the ranking and all that follows from it.
fn assemble(
    mut comparison: Comparison,
    mut rows: Vec<Row>,
    effort: &Effort,
    dataset: &Dataset,
) -> Result<Comparison, Error> {
    let combined = cge::combined(rows.iter().filter_map(|row| row.finding.cge.as_ref()));
    for (row, figure) in rows.iter_mut().filter(|row| row.finding.cge.is_some()).zip(combined) {
        row.finding.metrics.insert(Metric::Cge, vec![figure]);
    }
    let embeddings = rows.iter().filter(|row| row.candidate.source.kind() != Kind::Baseline);
    comparison.unlearned_features =
        explain::unlearned(embeddings.filter_map(|row| row.finding.probes.as_ref()));

    // A figure that some seeds failed to give cannot be paired with the others'.
    let metric = effort.ranked_by;
    let repeats = |row: &Row| row.finding.metrics.get(&metric).map_or(0, Vec::len);
    let all_repeats = rows.iter().map(repeats).max().unwrap_or(0).max(1);
    let mut ranked = Vec::new();
    let names = names(&rows, effort.usual_dimension);
    for (row, name) in rows.iter_mut().zip(names) {
        let is_ranked = repeats(row) == all_repeats;
        let mut finding = std::mem::take(&mut row.finding);
        extend_distinct(&mut comparison.notices, std::mem::take(&mut finding.graph_notices));
        finding.notices.extend(
            row.problems.iter().map(|problem| format!("not every evaluation ran: {problem}")),
        );
        let entry =
            ranking::entry(name, &row.candidate, finding, &dataset.arguments, effort.seeds[0]);
        if is_ranked {
            ranked.push((&row.candidate, entry));
        } else if row.candidate.source.is_link_rule() && row.problems.is_empty() {
            comparison.link_baselines.push(entry);
        } else {
            let reason = row
                .problems
                .first()
                .cloned()
                .unwrap_or_else(|| format!("it has no {}", metric.label()));
            comparison.failures.push(Omission { name: entry.name, reason });
        }
    }
    // Every split tests on the same reserved nodes, so their luck shows in no interval.
    let luck = comparison.tuning.as_ref().map_or(0.0, |tuning| tuning::luck(tuning.reserved_nodes));
    let margin = |of: Metric| of.margin().max(if of == metric { luck } else { 0.0 });
    comparison.refinements = ranking::contrasts(&ranked);
    comparison.ranking =
        ranking::sort(ranked.into_iter().map(|(_, entry)| entry).collect(), metric, margin(metric));
    comparison.link_baselines =
        ranking::sort(comparison.link_baselines, Metric::LinkAuc, margin(Metric::LinkAuc));
    if let (None, Some(failure)) = (comparison.winner(), comparison.failures.first()) {
        return Err(Error::NothingScored(format!("{}: {}", failure.name, failure.reason)));
    }

    let mut questions = vec![metric];
    extend_distinct(&mut questions, [Metric::RoleScore, Metric::Cge, Metric::LinkAuc]);
    let verdict = |metric| {
        ranking::verdict(
            comparison.ranking.iter().chain(&comparison.link_baselines),
            metric,
            margin(metric),
        )
    };
    comparison.verdicts = questions.into_iter().filter_map(verdict).collect();
    Ok(comparison)
}

/// A name for each row. A given embedding that is called like a method says that it was given.
fn names(rows: &[Row], usual_dimension: Option<usize>) -> Vec<String> {
    let plain: Vec<String> = rows.iter().map(|row| row.candidate.name(usual_dimension)).collect();
    let distinct = |(row, name): (&Row, &String)| match row.candidate.source {
        Source::Given(_) if plain.iter().filter(|&other| other == name).count() > 1 => {
            format!("{name} (given)")
        }
        _ => name.clone(),
    };
    rows.iter().zip(&plain).map(distinct).collect()
}
