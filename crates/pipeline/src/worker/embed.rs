//! Makes the vectors of a job.

use std::time::Instant;

use nodelens_embeddings::{Method, Request};
use nodelens_evaluate::baselines;
use nodelens_graph_core::{Graph, NodeTable};

use super::Worker;
use crate::cache::graph_fingerprint;
use crate::candidate::Source;
use crate::job::{Description, Evaluation, Finding};
use crate::{Error, Job};

impl Worker {
    /// The vectors of `source`, on the whole graph or on the `training` part of it.
    pub(super) fn embed(
        &self,
        job: &Job,
        source: &Source,
        training: Option<&Graph>,
    ) -> Result<Finding, Error> {
        let subject = &self.subject;
        let (graph, dimension) = (training.unwrap_or(&subject.graph), job.candidate.dimension);
        let mut finding = Finding::default();
        let mut description = Description::default();
        let table = match source {
            Source::Method(method) => {
                let key = || {
                    self.key(job, source, &Evaluation::Vectors)
                        ^ training.map_or(0, graph_fingerprint)
                };
                return self.cache.get_or_compute(key, || self.train(job, method, graph));
            }
            Source::Joined(parts) => {
                let mut tables = Vec::new();
                for part in parts {
                    let part = self.embed(job, part, training)?;
                    description.seconds += part.description.unwrap_or_default().seconds;
                    finding.notices.extend(part.notices);
                    tables.extend(part.vectors);
                }
                subject.join(&tables)?
            }
            Source::Given(name) => {
                subject.given.iter().find(|given| given.0 == *name).map(|given| given.1.clone())
            }
            Source::AllGiven => subject.join(subject.given.iter().map(|(_, table)| table))?,
            Source::Features => subject.features.clone(),
            Source::Random => {
                Some(baselines::random(graph.ids(), dimension.unwrap_or(1), job.seed))
            }
            Source::Degree => Some(baselines::degree(graph)),
            Source::AdamicAdar | Source::DegreeProduct => return Ok(finding),
        };
        let mut table =
            table.ok_or_else(|| Error::Plan(format!("there is no table for {source}")))?;
        if matches!(source, Source::Joined(_) | Source::AllGiven) {
            // The parts' column names repeat.
            table = NodeTable::embedding(table.ids().clone(), table.into_values())?;
        }
        description.dimension = table.columns().len();
        Ok(Finding { vectors: Some(table), description: Some(description), ..finding })
    }

    fn train(&self, job: &Job, method: &Method, graph: &Graph) -> Result<Finding, Error> {
        let request = Request {
            dimension: job.candidate.dimension,
            may_shrink: true,
            seed: job.seed,
            monitor: self.monitor.clone(),
            ..Request::default()
        };
        let started = Instant::now();
        let embedding = method.embed(graph, &request)?;
        let description = Description {
            dimension: embedding.table.columns().len(),
            roles: embedding.roles,
            seconds: started.elapsed().as_secs_f64(),
        };
        Ok(Finding {
            description: Some(description),
            vectors: Some(embedding.table),
            notices: embedding.notices.iter().map(ToString::to_string).collect(),
            ..Finding::default()
        })
    }
}
