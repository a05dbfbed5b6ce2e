//! Where jobs run.

use std::sync::atomic::{AtomicUsize, Ordering};

use nodelens_graph_core::{Graph, limits};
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
/// On a small graph, as many jobs run side by side as the memory allows. On a large one, each in
/// turn gets all threads.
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
        let lanes = lanes(threads, jobs, &worker.inputs().graph, limits::memory_left());
        if lanes < 2 {
            return take_jobs();
        }
        // Each lane has its own pool, so that no job's work is counted in another's time.
        std::thread::scope(|scope| {
            let start = |lane| {
                let run = move || parallel::with_threads((threads + lane) / lanes, take_jobs);
                std::thread::Builder::new().spawn_scoped(scope, run)
            };
            let started = Vec::from_iter((0..lanes).map(start));
            started.into_iter().flatten().try_for_each(|lane| {
                let result = lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                result.unwrap_or(Ok(()))
            })
        })?;
        // Jobs are left only if the system refused the threads of every lane.
        take_jobs()
    }
}

/// How many `jobs` to run at once, with so many bytes of `memory`.
fn lanes(threads: usize, jobs: &[Job], graph: &Graph, memory: f64) -> usize {
    if graph.edge_count() > SMALL_GRAPH_EDGES {
        return 1;
    }
    let largest = jobs.iter().map(|job| job.candidate.job_bytes(graph)).fold(1.0, f64::max);
    // Half of the memory is left for the findings. With few jobs to a lane, the last one would
    // leave most threads idle.
    threads.min((memory / 2.0 / largest) as usize).min(jobs.len() / 3).max(1)
}

#[cfg(test)]
#[test]
fn fewer_jobs_run_at_once_when_memory_is_short() {
    let graph = nodelens_graph_core::generators::ring(100);
    let job = Job { candidate: crate::source::Source::Degree.into(), seed: 0, steps: Vec::new() };
    let (bytes, jobs) = (job.candidate.job_bytes(&graph), vec![job; 100]);
    let found = [f64::INFINITY, 6.5 * bytes, bytes].map(|memory| lanes(8, &jobs, &graph, memory));
    assert_eq!(found, [8, 3, 1]);
}
