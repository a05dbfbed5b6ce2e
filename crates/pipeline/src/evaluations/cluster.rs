//! k-means, scored by silhouette and against any classes.

use nodelens_evaluate::cluster::ClusterParams;
use nodelens_graph_core::{Dataset, Labels};
use nodelens_results::Metric::{self, Ari, Nmi, Silhouette};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};

impl Evaluation for ClusterParams {
    type Inputs<'a> = Option<&'a Labels>;
    type Details = ();

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, dataset: &Dataset) -> Vec<Metric> {
        match dataset.labels.as_ref().and_then(Labels::single_classes) {
            Some(_) => vec![Nmi, Ari, Silhouette],
            None => vec![Silhouette],
        }
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Option<&'a Labels>, Error> {
        Ok(all.single_classes().map(|(labels, _)| labels))
    }

    fn run(&self, classes: Option<&Labels>, job: &Run) -> Result<Finding<()>, Error> {
        let params = Self { seed: job.seed, ..self.clone() };
        let scores = params.score(&*job.scored_vectors()?, classes, job.monitor)?;
        Ok(Finding { notices: scores.notices, ..Finding::new(()) }
            .with(Silhouette, scores.silhouette)
            .with(Nmi, scores.nmi)
            .with(Ari, scores.ari))
    }
}
