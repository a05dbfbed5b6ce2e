//! Probes for each feature, and the role score.

use nodelens_evaluate::probes::{ProbeParams, ProbeScores};
use nodelens_evaluate::{Scope, explain};
use nodelens_graph_core::{Dataset, NodeTable};
use nodelens_results::{Comparison, Entry, Kind, Metric};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

impl Evaluation for ProbeParams {
    type Inputs<'a> = (&'a NodeTable, Scope<'a>);
    type Details = ProbeScores;

    const CAN_TUNE: bool = true;
    const NEEDS_FEATURES: bool = true;

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![Metric::RoleScore]
    }

    fn lean(&self, _: &Dataset, _: &Source) -> Self {
        Self { repeats: self.repeats.or(Some(3)), ..self.clone() }
    }

    fn inputs<'a>(&self, all: &'a JobInputs, phase: Phase) -> Result<Self::Inputs<'a>, Error> {
        Ok((all.features()?, all.scope(phase)))
    }

    fn run(
        &self,
        (features, scope): Self::Inputs<'_>,
        job: &Run,
    ) -> Result<Finding<ProbeScores>, Error> {
        let vectors = job.scored_vectors()?;
        let params = Self { seed: job.seed, ..self.clone() };
        let probes = job.shared(|| Ok(params.prepare(features, scope)?))?;
        let scores = probes.score(&vectors, job.monitor)?;
        let role_score = scores.role_score.clone();
        let finding = Finding::new(scores).with(Metric::RoleScore, role_score);
        Ok(Finding { graph_notices: probes.notices.clone(), ..finding })
    }

    fn report(
        &self,
        found: Vec<(&mut Entry, ProbeScores)>,
        comparison: &mut Comparison,
        _: &JobInputs,
    ) {
        let has_to_learn = |entry: &Entry| entry.kind != Kind::Baseline && !entry.holds_features;
        let learners = found.iter().filter(|(entry, _)| has_to_learn(entry));
        comparison.unlearned_features = explain::unlearned(learners.map(|(_, scores)| scores));
        for (entry, scores) in found {
            entry.probes = scores.features;
        }
    }
}
