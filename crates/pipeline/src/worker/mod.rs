//! Runs one job at a time: embeds, then evaluates.

mod embed;
mod evaluate;
mod key;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use nodelens_evaluate::cge::Cge;
use nodelens_evaluate::probes::Probes;
use nodelens_evaluate::psi::PsiSamples;
use nodelens_graph_core::LinkSplit;
use nodelens_graph_core::Monitor;
use serde::Serialize;

use crate::cache::fingerprint;
use crate::job::{Evaluation, Finding};
use crate::{Cache, Error, Job, Outcome, Subject};
use key::Fingerprints;

/// Runs the jobs of one [`Subject`], and keeps what they share: samples, splits and communities.
#[derive(Debug)]
pub struct Worker {
    subject: Subject,
    cache: Cache,
    monitor: Monitor,
    /// The scored nodes that are not reserved.
    search: Vec<u32>,
    fingerprints: OnceLock<Fingerprints>,
    psi: Shared<PsiSamples>,
    probes: Shared<Probes>,
    cge: Shared<Cge>,
    splits: Shared<LinkSplit>,
}

/// Values that are prepared by the first job to need them.
#[derive(Debug)]
struct Shared<T>(Mutex<HashMap<u128, Arc<T>>>);

impl<T> Shared<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(
        &self,
        key: &impl Serialize,
        prepare: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let (key, mut values) =
            (fingerprint(key), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(value) = values.get(&key) {
            return Ok(value.clone());
        }
        Ok(values.entry(key).or_insert(Arc::new(prepare()?)).clone())
    }
}

impl Worker {
    /// A worker that keeps embeddings in `cache`.
    pub fn new(subject: Subject, cache: Cache, monitor: Monitor) -> Self {
        let is_free = |node: &u32| subject.reserved.binary_search(node).is_err();
        Self {
            search: (0..subject.scored.len() as u32).filter(is_free).collect(),
            subject,
            cache,
            monitor,
            fingerprints: OnceLock::new(),
            psi: Shared::new(),
            probes: Shared::new(),
            cge: Shared::new(),
            splits: Shared::new(),
        }
    }

    /// What the jobs read.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Runs `job` on the current thread pool. A failure is part of the outcome.
    ///
    /// Call it from ordinary threads, and not from several tasks of one pool: it takes locks.
    pub fn run(&self, job: &Job) -> Outcome {
        let mut embedded = None;
        let findings = job.evaluations.iter().map(|evaluation| {
            if let Evaluation::Links(links) = evaluation {
                return guarded(|| self.predict_links(job, links));
            }
            let embedded = embedded
                .get_or_insert_with(|| guarded(|| self.embed(job, &job.candidate.source, None)));
            let embedded = embedded.as_ref().map_err(String::clone)?;
            guarded(|| self.evaluate(evaluation, embedded, job.seed))
        });
        Outcome(findings.collect())
    }
}

/// Turns an error, or even a panic, into a message, so that the other jobs still finish.
fn guarded(work: impl FnOnce() -> Result<Finding, Error>) -> Result<Finding, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("it crashed, which is a fault in nodelens; please report it".into()),
    }
}
