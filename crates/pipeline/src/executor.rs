//! Where jobs run.

use std::sync::atomic::{AtomicUsize, Ordering};

use nodelens_numerics::parallel;

use crate::error::Error;
use crate::job::{Job, Outcome};
use crate::worker::Worker;

/// Up to this many edges, a single job keeps few threads busy, and takes little memory.
const SMALL_GRAPH_EDGES: usize = 500_000;

/// Runs jobs, here or elsewhere, in any order.
pub trait Executor: Sync {
    /// Runs every job, and passes its position and outcome to `done`, whose error ends the run.
    ///
    /// To run a job elsewhere, send the [`Worker::inputs`] there and make another worker of them.
    fn execute(
        &self,
        worker: &Worker,
        jobs: &[Job],
        done: &(dyn Fn(usize, Outcome) -> Result<(), Error> + Sync),
    ) -> Result<(), Error>;
}

/// Runs jobs in this process, on as many threads as the current rayon pool has.
///
/// On a small graph, several jobs run side by side. On a large one, each in turn gets all threads.
#[derive(Debug, Clone, Copy, Default)]
pub struct Local;

impl Executor for Local {
    fn execute(
        &self,
        worker: &Worker,
        jobs: &[Job],
        done: &(dyn Fn(usize, Outcome) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let next = AtomicUsize::new(0);
        let take_jobs = || loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(at) else { return Ok(()) };
            done(at, worker.run(job)).inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
        };
        let threads = rayon::current_num_threads();
        // With few jobs to a lane, the last one would leave most threads idle.
        let lanes = threads.min(jobs.len() / 3);
        if lanes < 2 || worker.inputs().graph.edge_count() > SMALL_GRAPH_EDGES {
            return take_jobs();
        }
        // Each lane has its own pool, so that no job's work is counted in another's time.
        std::thread::scope(|scope| {
            let start = |lane| {
                scope.spawn(move || parallel::with_threads((threads + lane) / lanes, take_jobs))
            };
            Vec::from_iter((0..lanes).map(start)).into_iter().try_for_each(|lane| {
                let result = lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                result.map_err(|error| Error::Executor(error.into()))?
            })
        })
    }
}
