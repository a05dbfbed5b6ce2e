//! CGE's global and local scores.

use nodelens_evaluate::cge::{self, CgeParams, CgeScores};
use nodelens_evaluate::intervals::Repeated;
use nodelens_graph_core::Dataset;
use nodelens_results::{Comparison, Entry, Metric};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{CommunityInputs, JobInputs, Phase};

impl Evaluation for CgeParams {
    type Inputs<'a> = CommunityInputs<'a>;
    type Details = CgeScores;

    const ON_EVERY_SEED: bool = false;

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![Metric::Cge, Metric::CgeGlobal, Metric::CgeLocal]
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<CommunityInputs<'a>, Error> {
        Ok(all.for_communities())
    }

    fn run(&self, inputs: CommunityInputs, job: &Run) -> Result<Finding<CgeScores>, Error> {
        let vectors = job.scored_vectors()?;
        let params = Self { seed: job.seed, ..self.clone() };
        let cge =
            job.shared(|| Ok(params.prepare(&inputs.graph(), inputs.given, job.monitor)?))?;
        let scores = cge.score(&vectors, job.monitor)?;
        let (notices, graph_notices) = (scores.notices.clone(), cge.notices.clone());
        let CgeScores { global, local, .. } = scores;
        Ok(Finding { notices, graph_notices, ..Finding::new(scores) }
            .with_value(Metric::CgeGlobal, global)
            .with_value(Metric::CgeLocal, local))
    }

    /// The combined figure is relative to the best entry, so it waits for them all.
    fn report(&self, found: Vec<(&mut Entry, CgeScores)>, _: &mut Comparison, _: &JobInputs) {
        let combined = cge::combined(found.iter().map(|(_, scores)| scores));
        for ((entry, _), figure) in found.into_iter().zip(combined) {
            entry.record(Metric::Cge, Repeated::new(vec![figure], Metric::Cge.bounds()));
        }
    }
}
