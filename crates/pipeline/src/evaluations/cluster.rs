//! k-means, scored by silhouette and against any classes.

use nodelens_evaluate::cluster::ClusterParams;
use nodelens_graph_core::{Dataset, Labels, NodeTable};
use nodelens_node_features::communities::numbered_by_size;
use nodelens_results::Metric::{self, Ari, Nmi, Silhouette};
use nodelens_results::{Comparison, Entry};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_inputs::{JobInputs, Phase};

impl Evaluation for ClusterParams {
    type Inputs<'a> = Option<&'a Labels>;
    /// The cluster of each scored node.
    type Details = Vec<u32>;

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

    fn run(&self, classes: Option<&Labels>, job: &Run) -> Result<Finding<Vec<u32>>, Error> {
        let params = Self { seed: job.seed, ..self.clone() };
        let scores = params.score(&*job.scored_vectors()?, classes, job.monitor)?;
        Ok(Finding { notices: scores.notices, ..Finding::new(scores.of_node) }
            .with(Silhouette, scores.silhouette)
            .with(Nmi, scores.nmi)
            .with(Ari, scores.ari))
    }

    fn report(&self, found: Vec<(&mut Entry, Vec<u32>)>, to: &mut Comparison, all: &JobInputs) {
        let column = |(entry, of_node): (&mut Entry, Vec<u32>)| {
            let numbers = numbered_by_size(&of_node).into_iter().map(|it| f64::from(it + 1));
            (entry.name.to_string(), numbers.collect())
        };
        let columns = found.into_iter().map(column).collect();
        let table = NodeTable::from_columns(all.scored.ids.clone(), columns);
        to.clusters = Some(table.expect("every scored node has a cluster"));
    }
}
