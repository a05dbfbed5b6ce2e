//! Runs work on other threads, while the calling one shows progress and listens for Ctrl-C.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use nodelens::graph::{Monitor, Observer};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::Fallible;
use crate::pool;

/// How often the calling thread takes the interpreter's lock. A result does not wait for this.
const TICK: Duration = Duration::from_millis(50);

/// The surroundings of one call: `nodelens._call.Call`.
#[derive(FromPyObject)]
pub struct Call<'py> {
    pub threads: usize,
    /// Takes each [`Stage`] under way.
    show: Bound<'py, PyAny>,
}

/// The stages under way, oldest first.
#[derive(Clone, Default)]
struct Stages(Arc<Mutex<BTreeMap<u64, Stage>>>);

/// The name, the steps made and the total.
type Stage = (String, u64, u64);

impl Stages {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Stage>> {
        self.0.lock().expect("counting does not panic")
    }
}

impl Observer for Stages {
    fn started(&self, stage: u64, name: &str, total: u64) {
        self.lock().insert(stage, (name.to_owned(), 0, total));
    }

    fn advanced(&self, stage: u64, steps: u64) {
        self.lock().entry(stage).and_modify(|(_, made, _)| *made += steps);
    }

    fn finished(&self, stage: u64) {
        self.lock().remove(&stage);
    }
}

impl<'py> Call<'py> {
    pub fn py(&self) -> Python<'py> {
        self.show.py()
    }

    /// Runs `work` without the interpreter's lock.
    ///
    /// An exception, such as that of Ctrl-C, cancels the work and comes back at once. The work owns
    /// its data and never calls Python, so it can wind down alone.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Monitor) -> Fallible<T> + Send + 'static,
    ) -> Fallible<T> {
        self.run_serving(|| Ok(()), work)
    }

    /// Like [`run`](Self::run), and calls `serve` on this thread at every tick.
    pub fn run_serving<T: Send + 'static>(
        &self,
        mut serve: impl FnMut() -> PyResult<()>,
        work: impl FnOnce(Monitor) -> Fallible<T> + Send + 'static,
    ) -> Fallible<T> {
        let stages = Stages::default();
        let monitor = Monitor::new(stages.clone());
        let mut tick = || {
            self.py().check_signals()?;
            serve()?;
            let stages = Vec::from_iter(stages.lock().values().cloned());
            self.show.call1((stages,)).map(drop)
        };
        pool::lend(self.threads, |pool| {
            let (sender, mut receiver) = mpsc::channel();
            let handle = monitor.clone();
            pool.spawn(move || drop(sender.send(work(handle))));
            loop {
                let receiver = &mut receiver;
                match self.py().detach(move || receiver.recv_timeout(TICK)) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => tick().inspect_err(|_| monitor.cancel())?,
                    Err(RecvTimeoutError::Disconnected) => {
                        let message = "it crashed, which is a fault in nodelens; please report it";
                        return Err(PyRuntimeError::new_err(message).into());
                    }
                }
            }
        })
    }
}
