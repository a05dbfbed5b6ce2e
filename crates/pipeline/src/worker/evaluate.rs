//! Takes one evaluation of a job's vectors.

use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::links::{LinkParams, Scorer, SplitParams};
use nodelens_evaluate::probes::ProbeParams;
use nodelens_evaluate::psi::PsiParams;
use nodelens_evaluate::tasks::{TaskMetrics, TaskParams};
use nodelens_evaluate::{Scope, explain};

use super::Worker;
use crate::candidate::Source;
use crate::job::{Evaluation, Finding, Nodes};
use crate::{Error, Job, Links, Metric, projection};

impl Worker {
    fn scope(&self, nodes: Nodes) -> Scope<'_> {
        match nodes {
            Nodes::All => Scope::All,
            Nodes::Search => Scope::Within(&self.search),
            Nodes::Reserved => Scope::Reserved(&self.subject.reserved),
        }
    }

    /// Any evaluation but link prediction, on the `embedded` whole graph.
    pub(super) fn evaluate(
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
            Evaluation::Links(_) => unreachable!("link prediction embeds a graph of its own"),
            Evaluation::Description => {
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
                (finding.notices, finding.graph_notices) =
                    (texts(&psi.notices), texts(&samples.notices));
            }
            Evaluation::Probes(params, nodes) => {
                let params = ProbeParams { seed, ..params.clone() };
                let prepare = || Ok(params.prepare(subject.features()?, self.scope(*nodes))?);
                let probes = self.probes.get(&(&params, nodes), prepare)?;
                let scores = probes.score(table, monitor)?;
                record(Metric::RoleScore, &scores.role_score.values);
                (finding.probes, finding.graph_notices) = (Some(scores), texts(&probes.notices));
            }
            Evaluation::Task(params, nodes) => {
                let labels = subject
                    .labels
                    .as_ref()
                    .ok_or_else(|| Error::Plan("there are no labels".into()))?;
                let params = TaskParams { seed, ..params.clone() };
                let scores = params.score(table, labels, self.scope(*nodes), monitor)?;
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
                finding.graph_notices = texts(&scores.notices);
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
                    (texts(&scores.notices), texts(&cge.notices));
                finding.cge = Some(scores);
            }
            Evaluation::Cluster(params) => {
                let labels = subject.single_classes().map(|(labels, _)| labels);
                let scores =
                    ClusterParams { seed, ..params.clone() }.score(table, labels, monitor)?;
                record(Metric::Silhouette, &[scores.silhouette]);
                record(Metric::Nmi, scores.agreement.map(|agreement| agreement.nmi).as_slice());
                record(Metric::Ari, scores.agreement.map(|agreement| agreement.ari).as_slice());
                finding.notices = texts(&scores.notices);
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
    pub(super) fn predict_links(&self, job: &Job, links: &Links) -> Result<Finding, Error> {
        let (subject, source) = (&self.subject, &job.candidate.source);
        if source.reads_features() || (source.reads_given() && subject.split.is_none()) {
            return Err(Error::Plan(
                "it may have seen the held-out edges; write a split with \
                 `evaluate links --export-split DIR`, embed its train.csv, and pass --split DIR"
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
        let scorer = match table.as_deref() {
            Some(table) if links.learned => Scorer::Learned(table),
            Some(table) => Scorer::Cosine(table),
            None if *source == Source::AdamicAdar => Scorer::AdamicAdar,
            None => Scorer::DegreeProduct,
        };
        let params = LinkParams { threshold: links.threshold, seed: job.seed };
        let scores = params.score(&split, scorer, &self.monitor)?;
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
        finding.graph_notices = [texts(&split.notices), texts(&scores.notices)].concat();
        Ok(finding)
    }
}

fn texts(notices: &[nodelens_graph_core::Message]) -> Vec<String> {
    notices.iter().map(ToString::to_string).collect()
}
