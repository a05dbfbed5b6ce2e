//! Runs one job at a time, and names its findings in the cache.

use std::panic::{AssertUnwindSafe, catch_unwind};

use nodelens_graph_core::Monitor;

use crate::cache::{Cache, fingerprint};
use crate::evaluations::Run;
use crate::job::{Job, Outcome, Step, StepResult};
use crate::job_context::{JobContext, Shared, SourceInputs};
use crate::job_inputs::JobInputs;

/// Runs the jobs of one graph, and keeps what they share: samples, splits and communities.
#[derive(Debug)]
pub struct Worker {
    inputs: JobInputs,
    cache: Cache,
    monitor: Monitor,
    shared: Shared,
}

impl Worker {
    /// A worker that keeps embeddings in `cache`.
    pub fn new(inputs: JobInputs, cache: Cache, monitor: Monitor) -> Self {
        Self { inputs, cache, monitor, shared: Shared::default() }
    }

    /// What the jobs read.
    pub fn inputs(&self) -> &JobInputs {
        &self.inputs
    }

    /// Runs `job` on the current thread pool. A failure is part of the outcome.
    ///
    /// Call it from ordinary threads, and not from several tasks of one pool: it takes locks.
    pub fn run(&self, job: &Job) -> Outcome {
        let Self { inputs, cache, monitor, shared } = self;
        let key = || self.vectors_key(job);
        let context = JobContext::new(&job.candidate, job.seed, inputs, monitor, cache, &key);
        let run = |step: &Step| -> StepResult {
            let run = Run { job: &context, shared, key: fingerprint(&(step, job.seed)) };
            // Even after a panic, the other jobs should finish.
            let found = catch_unwind(AssertUnwindSafe(|| {
                monitor.check()?;
                step.evaluation.run(inputs, step.phase, &run)
            }));
            let found =
                found.map_err(|_| "it crashed, which is a fault in nodelens; please report it")?;
            found.map_err(|error| error.message())
        };
        Outcome(job.steps.iter().map(run).collect())
    }

    /// Names the finding of `step` by everything that it depends on.
    pub(crate) fn key(&self, job: &Job, step: &Step) -> u128 {
        let read = self.once(step, || step.evaluation.fingerprint(&self.inputs, step.phase));
        fingerprint(&(self.vectors_key(job), &job.candidate.source, step, read))
    }

    /// Stands for what any part of the job's source is made from.
    fn vectors_key(&self, job: &Job) -> u128 {
        let inputs = SourceInputs::new(&job.candidate.source, &self.inputs);
        let read = self.once(&inputs.selection(), || fingerprint(&inputs));
        fingerprint(&(read, job.candidate.dimension, job.seed))
    }

    /// Inputs are large, so each selection of them is hashed once.
    fn once(&self, selection: &impl serde::Serialize, hash: impl FnOnce() -> u128) -> u128 {
        let hash = self.shared.get(fingerprint(&("hash", selection)), || Ok(hash()));
        *hash.expect("hashing cannot fail")
    }
}
