//! The facts of an embedding, and perhaps its vectors.

use std::sync::Arc;

use nodelens_graph_core::NodeTable;
use nodelens_results::{Comparison, Entry};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_context::Description;
use crate::job_inputs::{JobInputs, Phase};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Describe {
    pub keep_vectors: bool,
}

impl Evaluation for Describe {
    type Inputs<'a> = ();
    type Details = (Description, Option<Arc<NodeTable>>);

    const ON_EVERY_SEED: bool = false;

    fn inputs(&self, _: &JobInputs, _: Phase) -> Result<(), Error> {
        Ok(())
    }

    fn run(&self, (): (), job: &Run) -> Result<Finding<Self::Details>, Error> {
        let embedded = job.embedded()?;
        let vectors = self.keep_vectors.then(|| Arc::new(embedded.vectors.clone()));
        let notices = embedded.description.notices.clone();
        Ok(Finding { notices, ..Finding::new((embedded.description.clone(), vectors)) })
    }

    fn report(&self, found: Vec<(&mut Entry, Self::Details)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, (description, vectors)) in found {
            description.fill_in(entry);
            entry.vectors = vectors.map(Arc::unwrap_or_clone);
        }
    }
}

impl Description {
    pub(super) fn fill_in(self, entry: &mut Entry) {
        (entry.dimension, entry.seconds) = (self.dimension, self.seconds);
        (entry.roles, entry.blocks) = (self.roles, self.blocks);
    }
}
