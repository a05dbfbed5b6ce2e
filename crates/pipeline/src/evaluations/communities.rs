//! The community score.

use nodelens_evaluate::communities::CommunityParams;
use nodelens_graph_core::Dataset;
use nodelens_results::Metric;

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{CommunityInputs, JobInputs, Phase};

impl Evaluation for CommunityParams {
    type Inputs<'a> = CommunityInputs<'a>;
    type Details = ();

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![Metric::CommunityScore]
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<CommunityInputs<'a>, Error> {
        Ok(all.for_communities())
    }

    fn run(&self, inputs: CommunityInputs, job: &Run) -> Result<Finding<()>, Error> {
        let vectors = job.scored_vectors()?;
        let params = Self { seed: job.seed, ..self.clone() };
        let probe =
            job.shared(|| Ok(params.prepare(&inputs.graph(), inputs.given, job.monitor)?))?;
        let finding = Finding { graph_notices: probe.notices.clone(), ..Finding::new(()) };
        Ok(finding.with(Metric::CommunityScore, probe.score(&vectors, job.monitor)?))
    }
}
