//! CGE's global and local scores.

use nodelens_evaluate::cge::{self, CgeParams, CgeScores};
use nodelens_graph_core::{Dataset, Graph};
use nodelens_results::{Comparison, Entry, Metric};
use serde::Serialize;

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    graph: &'a Graph,
    scored: &'a [u32],
    communities: Option<&'a [u32]>,
}

impl Evaluation for CgeParams {
    type Inputs<'a> = Inputs<'a>;
    type Details = CgeScores;

    const ON_EVERY_SEED: bool = false;

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![Metric::Cge, Metric::CgeGlobal, Metric::CgeLocal]
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Inputs<'a>, Error> {
        let communities = all.communities.as_deref();
        Ok(Inputs { graph: &all.graph, scored: &all.scored.nodes, communities })
    }

    fn run(&self, inputs: Inputs, job: &Run) -> Result<Finding<CgeScores>, Error> {
        let (Inputs { graph, scored, communities }, vectors) = (inputs, job.scored_vectors()?);
        let cge = job.shared(|| {
            let is_whole = scored.len() == graph.node_count();
            let graph = if is_whole { graph.clone() } else { graph.induced(scored) };
            Ok(Self { seed: job.seed, ..self.clone() }.prepare(&graph, communities, job.monitor)?)
        })?;
        let scores = cge.score(&vectors, job.monitor)?;
        let (notices, graph_notices) = (scores.notices.clone(), cge.notices.clone());
        let CgeScores { global, local, .. } = scores;
        Ok(Finding { notices, graph_notices, ..Finding::new(scores) }
            .with(Metric::CgeGlobal, [global])
            .with(Metric::CgeLocal, [local]))
    }

    /// The combined figure is relative to the best entry, so it waits for them all.
    fn report(&self, found: Vec<(&mut Entry, CgeScores)>, _: &mut Comparison, _: &JobInputs) {
        let combined = cge::combined(found.iter().map(|(_, scores)| scores));
        for ((entry, _), figure) in found.into_iter().zip(combined) {
            entry.record(Metric::Cge, vec![figure]);
        }
    }
}
