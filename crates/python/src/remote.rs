//! Hands a runner's jobs to a Python executor, and runs them at the other end.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use nodelens::graph::{Cancelled, Monitor};
use nodelens::pipeline::{self, Cache, Error, Executor, Job, Outcome, decode, encode};
use pyo3::prelude::*;

use crate::call::Call;
use crate::error::Fallible;

/// The position of a job in its batch, and its encoded outcome.
type Reply = (usize, Vec<u8>);

/// Encoded jobs, with what they read.
struct Batch {
    inputs: Vec<u8>,
    jobs: Vec<Vec<u8>>,
    replies: Sender<Reply>,
}

/// The runner's end: an executor that waits for a [`Relay`].
pub struct Remote(Sender<Batch>);

impl Executor for Remote {
    fn execute(
        &self,
        worker: &pipeline::Worker,
        jobs: &[Job],
        done: &(dyn Fn(usize, Outcome) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        if jobs.is_empty() {
            return Ok(());
        }
        let (replies, inbox) = mpsc::channel();
        let inputs = encode(worker.inputs());
        let batch = Batch { inputs, jobs: jobs.iter().map(encode).collect(), replies };
        self.0.send(batch).map_err(|_| Cancelled)?;
        jobs.iter().try_for_each(|_| {
            let (at, outcome) = inbox.recv().map_err(|_| Cancelled)?;
            done(at, decode(&outcome)?)
        })
    }
}

/// The calling thread's end, which speaks to a `nodelens._executors.Dispatcher`. Dropping it
/// cancels the [`Remote`].
pub struct Relay<'py> {
    dispatcher: Bound<'py, PyAny>,
    batches: Receiver<Batch>,
    replies: Option<Sender<Reply>>,
}

impl<'py> Relay<'py> {
    pub fn new(dispatcher: Bound<'py, PyAny>) -> (Self, Remote) {
        let (sender, batches) = mpsc::channel();
        (Self { dispatcher, batches, replies: None }, Remote(sender))
    }

    /// Passes on new jobs and finished ones.
    pub fn serve(&mut self) -> PyResult<()> {
        if let Ok(Batch { inputs, jobs, replies }) = self.batches.try_recv() {
            self.dispatcher.call_method1("submit", (inputs, jobs))?;
            self.replies = Some(replies);
        }
        if let Some(replies) = &self.replies {
            for reply in self.dispatcher.call_method0("finished")?.extract::<Vec<Reply>>()? {
                // A runner that has stopped reports why by itself.
                replies.send(reply).ok();
            }
        }
        Ok(())
    }
}

/// Runs the jobs of one graph, wherever an executor has sent them.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Worker {
    worker: Arc<pipeline::Worker>,
    monitor: Monitor,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(inputs: Vec<u8>, call: Call) -> Fallible<Self> {
        let (inputs, monitor) = (call.run(move |_| Ok(decode(&inputs)?))?, Monitor::default());
        let worker = pipeline::Worker::new(inputs, Cache::default(), monitor.clone());
        Ok(Self { worker: Arc::new(worker), monitor })
    }

    /// The encoded outcome of an encoded job.
    fn run(&self, job: &[u8], call: Call) -> Fallible<Vec<u8>> {
        let (worker, job): (_, Job) = (self.worker.clone(), decode(job)?);
        let outcome = call.run(move |_| Ok(encode(&worker.run(&job))));
        let outcome = outcome.inspect_err(|_| self.cancel())?;
        // A job that was cut short must not pass for one that failed.
        self.monitor.check().map_err(Error::from)?;
        Ok(outcome)
    }

    /// Stops the jobs that are running, and any later ones.
    fn cancel(&self) {
        self.monitor.cancel();
    }
}
