//! Runs one job at a time: embeds, then evaluates.

use std::borrow::Cow;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use nodelens_embeddings::Request;
use nodelens_evaluate::cge::{Cge, CgeParams};
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::links::{LinkParams, LinkSplit, Scorer, SplitParams};
use nodelens_evaluate::probes::{ProbeParams, Probes};
use nodelens_evaluate::psi::{PsiParams, PsiSamples};
use nodelens_evaluate::tasks::{TaskMetrics, TaskParams};
use nodelens_evaluate::{Scope, baselines, explain};
use nodelens_graph_core::{Graph, Monitor, NodeTable};
use serde::Serialize;

use crate::cache::{fingerprint, graph_fingerprint};
use crate::candidate::Source;
use crate::job::{Description, Evaluation, Finding, Nodes};
use crate::{Cache, Error, Job, Links, Metric, Outcome, Subject, projection};

/// Runs the jobs of one [`Subject`], and keeps what they share: samples, splits and communities.
#[derive(Debug)]
pub struct Worker {
    subject: Subject,
    pub(crate) cache: Cache,
    monitor: Monitor,
    /// The scored nodes that are not reserved.
    search: Vec<u32>,
    fingerprints: OnceLock<Fingerprints>,
    psi: Shared<PsiSamples>,
    probes: Shared<Probes>,
    cge: Shared<Cge>,
    splits: Shared<LinkSplit>,
}

/// Hashes of the parts of a subject, so that a change to one part spoils only what read it.
#[derive(Debug)]
struct Fingerprints {
    graph: u128,
    scored: u128,
    features: u128,
    given: Vec<u128>,
    labels: u128,
    reserved: u128,
    /// Pairs, communities, times and the split.
    rest: u128,
}

/// Values that are prepared by the first job to need them.
#[derive(Debug)]
struct Shared<T>(Mutex<HashMap<u128, Arc<T>>>);

impl<T> Shared<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(
        &self,
        key: &impl Serialize,
        prepare: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let (key, mut values) =
            (fingerprint(key), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(value) = values.get(&key) {
            return Ok(value.clone());
        }
        Ok(values.entry(key).or_insert(Arc::new(prepare()?)).clone())
    }
}

impl Worker {
    /// A worker that keeps embeddings in `cache`.
    pub fn new(subject: Subject, cache: Cache, monitor: Monitor) -> Self {
        let is_free = |node: &u32| subject.reserved.binary_search(node).is_err();
        Self {
            search: (0..subject.scored.len() as u32).filter(is_free).collect(),
            subject,
            cache,
            monitor,
            fingerprints: OnceLock::new(),
            psi: Shared::new(),
            probes: Shared::new(),
            cge: Shared::new(),
            splits: Shared::new(),
        }
    }

    /// What the jobs read.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Runs `job` on the current thread pool. A failure is part of the outcome.
    ///
    /// Call it from ordinary threads, and not from several tasks of one pool: it takes locks.
    pub fn run(&self, job: &Job) -> Outcome {
        let mut embedded = None;
        let findings = job.evaluations.iter().map(|evaluation| {
            if let Evaluation::Links(links) = evaluation {
                return guarded(|| self.predict_links(job, links));
            }
            let embedded = embedded
                .get_or_insert_with(|| guarded(|| self.embed(job, &job.candidate.source, None)));
            let embedded = embedded.as_ref().map_err(String::clone)?;
            guarded(|| self.evaluate(evaluation, embedded, job.seed))
        });
        Outcome(findings.collect())
    }

    /// Names the result of `evaluation` on `source` by everything that it depends on.
    pub(crate) fn key(&self, job: &Job, source: &Source, evaluation: &Evaluation) -> u128 {
        let subject = &self.subject;
        let of = self.fingerprints.get_or_init(|| Fingerprints {
            graph: graph_fingerprint(&subject.graph),
            scored: fingerprint(&subject.scored),
            features: fingerprint(&subject.features),
            given: subject.given.iter().map(fingerprint).collect(),
            labels: fingerprint(&subject.labels),
            reserved: fingerprint(&subject.reserved),
            rest: fingerprint(&(
                &subject.pairs,
                &subject.communities,
                &subject.times,
                &subject.split,
            )),
        });
        let mut inputs = match evaluation {
            Evaluation::Vectors | Evaluation::Description => vec![],
            Evaluation::Psi(_) => vec![of.scored, of.features, of.rest],
            Evaluation::Probes(..) => vec![of.scored, of.features, of.reserved],
            Evaluation::Task(..) | Evaluation::Cluster(_) => {
                vec![of.scored, of.labels, of.reserved]
            }
            Evaluation::Cge(_) | Evaluation::Links(_) | Evaluation::Projection(_) => {
                vec![of.scored, of.rest]
            }
        };
        inputs.extend(source.reads_features().then_some(of.features));
        for ((name, _), &table) in subject.given.iter().zip(&of.given) {
            let is_read = source.any(&|part| {
                matches!(part, Source::Given(own) if own == name) || *part == Source::AllGiven
            });
            inputs.extend(is_read.then_some(table));
        }
        fingerprint(&(of.graph, inputs, source, job.candidate.dimension, job.seed, evaluation))
    }

    /// The vectors of `source`, on the whole graph or on the `training` part of it.
    fn embed(
        &self,
        job: &Job,
        source: &Source,
        training: Option<&Graph>,
    ) -> Result<Finding, Error> {
        let subject = &self.subject;
        let (graph, dimension) = (training.unwrap_or(&subject.graph), job.candidate.dimension);
        let mut finding = Finding::default();
        let mut description = Description::default();
        let table = match source {
            Source::Method(method) => {
                let train = || {
                    let monitor = self.monitor.clone();
                    let request = Request {
                        dimension,
                        may_shrink: true,
                        seed: job.seed,
                        monitor,
                        keep_model: false,
                    };
                    let started = Instant::now();
                    let embedding = method.embed(graph, &request)?;
                    let (seconds, dimension) =
                        (started.elapsed().as_secs_f64(), embedding.table.columns().len());
                    Ok(Finding {
                        description: Some(Description {
                            dimension,
                            roles: embedding.roles,
                            seconds,
                        }),
                        vectors: Some(embedding.table),
                        notices: embedding.notices,
                        ..Finding::default()
                    })
                };
                let key = || {
                    self.key(job, source, &Evaluation::Vectors)
                        ^ training.map_or(0, graph_fingerprint)
                };
                return self.cache.get_or_compute(key, train);
            }
            Source::Joined(parts) => {
                let mut tables = Vec::new();
                for part in parts {
                    let part = self.embed(job, part, training)?;
                    description.seconds += part.description.unwrap_or_default().seconds;
                    finding.notices.extend(part.notices);
                    tables.extend(part.vectors);
                }
                subject.join(&tables)?
            }
            Source::Given(name) => {
                subject.given.iter().find(|given| given.0 == *name).map(|given| given.1.clone())
            }
            Source::AllGiven => subject.join(subject.given.iter().map(|(_, table)| table))?,
            Source::Features => subject.features.clone(),
            Source::Random => {
                Some(baselines::random(graph.ids(), dimension.unwrap_or(1), job.seed))
            }
            Source::Degree => Some(baselines::degree(graph)),
            Source::AdamicAdar | Source::DegreeProduct => return Ok(finding),
        };
        let mut table =
            table.ok_or_else(|| Error::Plan(format!("there is no table for {source}")))?;
        if matches!(source, Source::Joined(_) | Source::AllGiven) {
            // The parts' column names repeat.
            table = NodeTable::embedding(table.ids().clone(), table.into_values())?;
        }
        description.dimension = table.columns().len();
        Ok(Finding { vectors: Some(table), description: Some(description), ..finding })
    }

    fn scope(&self, nodes: Nodes) -> Scope<'_> {
        match nodes {
            Nodes::All => Scope::All,
            Nodes::Search => Scope::Within(&self.search),
            Nodes::Reserved => Scope::Reserved(&self.subject.reserved),
        }
    }

    fn evaluate(
        &self,
        evaluation: &Evaluation,
        embedded: &Finding,
        seed: u64,
    ) -> Result<Finding, Error> {
        let Self { subject, monitor, .. } = self;
        monitor.check()?;
        let vectors = embedded
            .vectors
            .as_ref()
            .ok_or_else(|| Error::Plan("this scores only links".into()))?;
        let table = &*subject.scored_rows(vectors);
        let mut finding = Finding::default();
        let mut record = |metric: Metric, values: &[f64]| {
            finding.metrics.extend((!values.is_empty()).then(|| (metric, values.to_vec())));
        };
        match evaluation {
            Evaluation::Vectors => return Ok(embedded.clone()),
            Evaluation::Description | Evaluation::Links(_) => {
                finding.description = embedded.description.clone();
                finding.notices = embedded.notices.clone();
            }
            Evaluation::Psi(params) => {
                let (params, features) =
                    (PsiParams { seed, ..params.clone() }, subject.features()?);
                let prepare = || Ok(params.prepare(features, subject.pairs.as_deref(), monitor)?);
                let samples = self.psi.get(&params, prepare)?;
                let psi = samples.score(table, monitor)?;
                record(Metric::Psi, &[psi.mean()]);
                record(Metric::PsiHeldOut, psi.mean_of(|score| score.psi_held_out).as_slice());
                record(Metric::PsiChance, psi.mean_of(|score| score.psi_chance).as_slice());
                let dimensions = explain::dimensions(features, table, &psi)?;
                finding.psi = Some((psi.scores, dimensions));
                (finding.notices, finding.graph_notices) = (psi.notices, samples.notices.clone());
            }
            Evaluation::Probes(params, nodes) => {
                let params = ProbeParams { seed, ..params.clone() };
                let prepare = || Ok(params.prepare(subject.features()?, self.scope(*nodes))?);
                let probes = self.probes.get(&(&params, nodes), prepare)?;
                let scores = probes.score(table, monitor)?;
                record(Metric::RoleScore, &scores.role_score.values);
                (finding.probes, finding.graph_notices) = (Some(scores), probes.notices.clone());
            }
            Evaluation::Task(params, nodes) => {
                let labels = subject
                    .labels
                    .as_ref()
                    .ok_or_else(|| Error::Plan("there are no labels".into()))?;
                let scores = TaskParams { seed, ..params.clone() }.score(
                    table,
                    labels,
                    self.scope(*nodes),
                    monitor,
                )?;
                match &scores.metrics {
                    TaskMetrics::Classification { accuracy, micro_f1, macro_f1, auc } => {
                        record(Metric::Accuracy, &accuracy.values);
                        record(Metric::MicroF1, &micro_f1.values);
                        record(Metric::MacroF1, &macro_f1.values);
                        record(Metric::ClassAuc, &auc.values);
                    }
                    TaskMetrics::Regression { r2, rmse, mae } => {
                        record(Metric::R2, &r2.values);
                        record(Metric::Rmse, &rmse.values);
                        record(Metric::Mae, &mae.values);
                    }
                }
                finding.graph_notices = scores.notices;
            }
            Evaluation::Cge(params) => {
                let params = CgeParams { seed, ..params.clone() };
                let cge = self.cge.get(&params, || {
                    let graph = if subject.is_whole() {
                        subject.graph.clone()
                    } else {
                        subject.graph.induced(&subject.scored)
                    };
                    Ok(params.prepare(&graph, subject.communities.as_deref(), monitor)?)
                })?;
                let scores = cge.score(table, monitor)?;
                record(Metric::CgeGlobal, &[scores.global]);
                record(Metric::CgeLocal, &[scores.local]);
                (finding.notices, finding.graph_notices) =
                    (scores.notices.clone(), cge.notices.clone());
                finding.cge = Some(scores);
            }
            Evaluation::Cluster(params) => {
                let labels = subject.single_classes().map(|(labels, _)| labels);
                let scores =
                    ClusterParams { seed, ..params.clone() }.score(table, labels, monitor)?;
                record(Metric::Silhouette, &[scores.silhouette]);
                record(Metric::Nmi, scores.agreement.map(|agreement| agreement.nmi).as_slice());
                record(Metric::Ari, scores.agreement.map(|agreement| agreement.ari).as_slice());
                finding.notices = scores.notices;
            }
            Evaluation::Projection(nodes) => {
                let rows = table.select_rows(nodes).into_values();
                finding.projection = Some(projection::project(rows.view())?);
                if embedded.description.as_ref().is_some_and(|found| !found.roles.is_empty()) {
                    let strongest = |row: ndarray::ArrayView1<f64>| {
                        (0..row.len()).rev().max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0)
                    };
                    finding.strongest_roles =
                        Some(rows.rows().into_iter().map(strongest).collect());
                }
            }
        }
        Ok(finding)
    }

    /// Embeds the training graph alone, so that neither motifs nor walks see a held-out edge.
    fn predict_links(&self, job: &Job, links: &Links) -> Result<Finding, Error> {
        let (subject, source) = (&self.subject, &job.candidate.source);
        if source.reads_features() || (source.reads_given() && subject.split.is_none()) {
            return Err(Error::Plan(
                "it may have seen the held-out edges; write a split with `evaluate links --export-split DIR`, \
                 embed its train.csv, and pass --split DIR"
                    .into(),
            ));
        }
        let params = SplitParams { seed: job.seed, ..links.split.clone() };
        let split = self.splits.get(&params, || match &subject.split {
            Some(split) => Ok(split.clone()),
            None => Links { split: params.clone(), ..links.clone() }
                .split(&subject.graph, subject.times.as_deref()),
        })?;

        let mut finding = self.embed(job, source, Some(&split.train))?;
        let table = finding.vectors.take();
        let table = table.as_ref().map(|table| subject.scored_rows(table));
        let scorer = match table.as_ref().map(Cow::as_ref) {
            Some(table) if links.learned => Scorer::Learned(table),
            Some(table) => Scorer::Cosine(table),
            None if *source == Source::AdamicAdar => Scorer::AdamicAdar,
            None => Scorer::DegreeProduct,
        };
        let scores = LinkParams { threshold: links.threshold, seed: job.seed }.score(
            &split,
            scorer,
            &self.monitor,
        )?;
        let figures = [
            (Metric::LinkAuc, scores.auc),
            (Metric::LinkAccuracy, scores.accuracy),
            (Metric::LinkPrecision, scores.precision),
            (Metric::LinkRecall, scores.recall),
            (Metric::LinkSpecificity, scores.specificity),
            (Metric::LinkF1, scores.f1),
        ];
        finding.metrics =
            figures.into_iter().map(|(metric, value)| (metric, vec![value])).collect();
        finding.graph_notices = [split.notices.clone(), scores.notices].concat();
        Ok(finding)
    }
}

/// Turns an error, or even a panic, into a message, so that the other jobs still finish.
fn guarded(work: impl FnOnce() -> Result<Finding, Error>) -> Result<Finding, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("it crashed, which is a fault in nodelens; please report it".into()),
    }
}
