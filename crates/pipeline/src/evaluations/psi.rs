//! ψ for each feature, and what each dimension carries.

use nodelens_evaluate::explain::{self, Dimension};
use nodelens_evaluate::psi::{PsiParams, PsiScore};
use nodelens_graph_core::{Dataset, NodeTable};
use nodelens_results::{Comparison, Entry, Kind, Metric};
use serde::Serialize;

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

/// A lean comparison samples so many pairs, on a graph where the default would be more.
const LEAN_PAIRS: usize = 20_000;
const LEAN_NODES: usize = 750;

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    features: &'a NodeTable,
    pairs: Option<&'a [[u32; 2]]>,
}

impl Evaluation for PsiParams {
    type Inputs<'a> = Inputs<'a>;
    type Details = (Vec<PsiScore>, Vec<Dimension>);

    const ON_EVERY_SEED: bool = false;
    const NEEDS_FEATURES: bool = true;

    fn check(&self) -> Result<(), Error> {
        Ok(self.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        [Metric::Psi].into_iter().chain(self.checks.then_some(Metric::PsiHeldOut)).collect()
    }

    /// The checks take three more fits. They are kept where ψ is what explains an embedding.
    fn lean(&self, dataset: &Dataset, source: &Source) -> Self {
        let is_explained = matches!(source.kind(), Kind::Structural | Kind::Given);
        let pairs = (dataset.graph.node_count() >= LEAN_NODES).then_some(LEAN_PAIRS);
        Self { checks: self.checks && is_explained, pairs: self.pairs.or(pairs), ..self.clone() }
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Inputs<'a>, Error> {
        Ok(Inputs { features: all.features()?, pairs: all.pairs.as_deref() })
    }

    fn run(
        &self,
        Inputs { features, pairs }: Inputs,
        job: &Run,
    ) -> Result<Finding<Self::Details>, Error> {
        let vectors = job.scored_vectors()?;
        let params = Self { seed: job.seed, ..self.clone() };
        let samples = job.shared(|| Ok(params.prepare(features, pairs, job.monitor)?))?;
        let psi = samples.score(&vectors, job.monitor)?;
        let finding = Finding::new(explain::dimensions(features, &vectors, &psi)?)
            .with_value(Metric::Psi, psi.mean())
            .with_value(Metric::PsiHeldOut, psi.mean_of(|score| score.psi_held_out))
            .with_value(Metric::PsiChance, psi.mean_of(|score| score.psi_chance));
        let finding =
            Finding { notices: psi.notices, graph_notices: samples.notices.clone(), ..finding };
        Ok(finding.map(|dimensions| (psi.scores, dimensions)))
    }

    fn report(&self, found: Vec<(&mut Entry, Self::Details)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, details) in found {
            (entry.scores, entry.dimensions) = details;
        }
    }
}
