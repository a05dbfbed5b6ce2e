//! Classification or regression, where a graph has labels.

use nodelens_evaluate::tasks::{TaskMetrics, TaskParams, is_skewed};
use nodelens_evaluate::{Scope, leaks};
use nodelens_graph_core::{Dataset, LabelValues, Labels, NodeTable};
use nodelens_results::Kind;
use nodelens_results::Metric::{self, *};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

impl Evaluation for TaskParams {
    type Inputs<'a> = (&'a Labels, Scope<'a>);
    type Details = ();

    const CAN_TUNE: bool = true;

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn check_inputs(&self, all: &JobInputs) -> Result<(), Error> {
        let Some(labels) = &all.labels else { return Ok(()) };
        self.check_labels(labels, all.scored.nodes.len(), all.task_scope(Phase::Report))?;
        let given =
            all.given.iter().map(|(name, table)| (format!("the embedding {name:?}"), table));
        let features = all.features.iter().map(|table| ("the feature table".to_owned(), table));
        for (name, table) in given.chain(features) {
            leaks::check_table(&all.scored.rows_of(table), &name, labels)?;
        }
        if let Some(attributes) = &all.attributes {
            let nodes = labels.nodes.iter().map(|&at| all.scored.nodes[at as usize]).collect();
            let in_graph = Labels { nodes, ..labels.clone() };
            leaks::check_attributes(attributes, all.graph.node_count(), &in_graph)?;
        }
        Ok(())
    }

    fn metrics(&self, dataset: &Dataset) -> Vec<Metric> {
        match dataset.labels.as_ref().map(|labels| &labels.values) {
            None => Vec::new(),
            Some(LabelValues::Numbers(_)) => vec![R2, Rmse, Mae],
            Some(LabelValues::Classes(classes)) => {
                let mut metrics = vec![Accuracy, MicroF1, MacroF1, ClassAuc, AveragePrecision];
                if classes.names.len() == 2 || is_skewed(classes) {
                    metrics.rotate_right(2);
                } else if classes.is_multi_label() {
                    metrics.swap(0, 1);
                }
                metrics
            }
        }
    }

    fn baselines(&self, dataset: &Dataset) -> Vec<Source> {
        let attributes = dataset.attributes.as_ref().map(|_| Source::attributes());
        let baselines = [Source::Features].into_iter().chain(attributes);
        baselines.filter(|_| dataset.labels.is_some()).collect()
    }

    fn applies(&self, dataset: &Dataset, source: &Source) -> bool {
        dataset.labels.is_some() && !source.is_link_rule()
    }

    fn inputs<'a>(&self, all: &'a JobInputs, phase: Phase) -> Result<Self::Inputs<'a>, Error> {
        let labels = all.labels.as_ref().ok_or_else(|| Error::plan("there are no labels"))?;
        Ok((labels, all.task_scope(phase)))
    }

    fn run(&self, inputs: Self::Inputs<'_>, job: &Run) -> Result<Finding<()>, Error> {
        score(self, &*job.scored_vectors()?, inputs, job)
    }
}

/// Takes the task on `vectors`, which are the job's or some of their columns.
pub(super) fn score(
    task: &TaskParams,
    vectors: &NodeTable,
    (labels, scope): (&Labels, Scope),
    job: &Run,
) -> Result<Finding<()>, Error> {
    // The lengths of a blend's columns say how much each should count.
    let standardize = task.standardize && job.candidate.source.kind() != Kind::Blend;
    let params = TaskParams { seed: job.seed, standardize, ..task.clone() };
    let scores = params.score(vectors, labels, scope, job.monitor)?;
    let finding = Finding { graph_notices: scores.notices, ..Finding::new(()) };
    Ok(match scores.metrics {
        TaskMetrics::Classification { accuracy, micro_f1, macro_f1, auc, average_precision } => {
            finding
                .with(Accuracy, accuracy)
                .with(MicroF1, micro_f1)
                .with(MacroF1, macro_f1)
                .with(ClassAuc, auc)
                .with(AveragePrecision, average_precision)
        }
        TaskMetrics::Regression { r2, rmse, mae } => {
            finding.with(R2, r2).with(Rmse, rmse).with(Mae, mae)
        }
    })
}
