//! Classification or regression, where a graph has labels.

use nodelens_evaluate::Scope;
use nodelens_evaluate::tasks::{TaskMetrics, TaskParams};
use nodelens_graph_core::{Dataset, LabelValues, Labels};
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

    fn metrics(&self, dataset: &Dataset) -> Vec<Metric> {
        match dataset.labels.as_ref().map(|labels| &labels.values) {
            None => Vec::new(),
            Some(LabelValues::Numbers(_)) => vec![R2, Rmse, Mae],
            Some(LabelValues::Classes(classes)) if classes.is_multi_label() => {
                vec![MicroF1, Accuracy, MacroF1, ClassAuc]
            }
            Some(LabelValues::Classes(_)) => vec![Accuracy, MicroF1, MacroF1, ClassAuc],
        }
    }

    fn applies(&self, dataset: &Dataset, source: &Source) -> bool {
        dataset.labels.is_some() && !source.is_link_rule()
    }

    fn inputs<'a>(&self, all: &'a JobInputs, phase: Phase) -> Result<Self::Inputs<'a>, Error> {
        let labels = all.labels.as_ref().ok_or_else(|| Error::plan("there are no labels"))?;
        Ok((labels, all.scope(phase)))
    }

    fn run(&self, (labels, scope): Self::Inputs<'_>, job: &Run) -> Result<Finding<()>, Error> {
        let params = Self { seed: job.seed, ..self.clone() };
        let scores = params.score(&*job.scored_vectors()?, labels, scope, job.monitor)?;
        let finding = Finding { graph_notices: scores.notices, ..Finding::new(()) };
        Ok(match scores.metrics {
            TaskMetrics::Classification { accuracy, micro_f1, macro_f1, auc } => finding
                .with(Accuracy, accuracy.values)
                .with(MicroF1, micro_f1.values)
                .with(MacroF1, macro_f1.values)
                .with(ClassAuc, auc.values),
            TaskMetrics::Regression { r2, rmse, mae } => {
                finding.with(R2, r2.values).with(Rmse, rmse.values).with(Mae, mae.values)
            }
        })
    }
}
