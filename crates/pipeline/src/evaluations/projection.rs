//! Keeps an embedding's vectors for the nodes of the map, until it is known whether it leads.

use nodelens_graph_core::Dataset;
use nodelens_layout::{Directions, Likeness};
use nodelens_results::{Comparison, Entry, Kind, MapVectors};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Projection {}

impl Evaluation for Projection {
    /// The nodes of the map.
    type Inputs<'a> = &'a [u32];
    type Details = MapVectors;

    const ON_EVERY_SEED: bool = false;

    fn applies(&self, _: &Dataset, source: &Source) -> bool {
        source.kind() != Kind::Baseline
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<&'a [u32], Error> {
        Ok(&all.mapped)
    }

    fn run(&self, nodes: &[u32], job: &Run) -> Result<Finding<MapVectors>, Error> {
        let likeness = match job.candidate.source.kind() {
            Kind::Structural | Kind::Joined => Likeness::Values,
            _ => Likeness::Angle,
        };
        let all = job.scored_vectors()?;
        let some = (nodes.len() < all.ids().len()).then(|| all.select_rows(nodes));
        let rows = some.as_ref().unwrap_or(&all).values();
        let Directions { columns, values } = Directions::of(rows, likeness, job.monitor)?;
        Ok(Finding::new(MapVectors { columns, values }))
    }

    fn report(&self, found: Vec<(&mut Entry, MapVectors)>, _: &mut Comparison, _: &JobInputs) {
        found.into_iter().for_each(|(entry, vectors)| entry.map_vectors = Some(vectors));
    }
}
