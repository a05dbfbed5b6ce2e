//! Progress reports out of a long computation, and requests to stop going in.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The computation was stopped by [`Monitor::cancel`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Shows progress. It is called from worker threads, and stages may overlap.
pub trait Observer: Send + Sync {
    /// Stage number `stage` begins, with `total` steps to go.
    fn started(&self, stage: u64, name: &str, total: u64);
    /// The stage got `steps` further.
    fn advanced(&self, stage: u64, steps: u64);
    /// The stage is over, whether or not it made all its steps.
    fn finished(&self, stage: u64);
}

/// A handle on a running computation. The default one shows nothing. Clones share their state.
#[derive(Clone, Default)]
pub struct Monitor {
    observer: Option<Arc<dyn Observer>>,
    cancelled: Arc<AtomicBool>,
}

impl Monitor {
    /// A monitor that reports to `observer`.
    pub fn new(observer: impl Observer + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), cancelled: Arc::default() }
    }

    /// Asks the computation to stop at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails once [`cancel`](Self::cancel) was called.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// What [`cancel`](Self::cancel) sets, for a kernel that knows no monitor.
    pub fn flag(&self) -> &AtomicBool {
        &self.cancelled
    }

    /// Begins a stage of `total` steps, which ends when the result is dropped.
    pub fn stage(&self, name: &str, total: usize) -> Stage<'_> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Relaxed);
        self.observer.iter().for_each(|observer| observer.started(number, name, total as u64));
        Stage { monitor: self, number }
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Monitor").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}

/// One step-counted part of a computation.
#[derive(Debug)]
pub struct Stage<'a> {
    monitor: &'a Monitor,
    number: u64,
}

impl Stage<'_> {
    /// Reports `steps` more steps, and fails if the computation should stop.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        let observers = self.monitor.observer.iter();
        observers.for_each(|observer| observer.advanced(self.number, steps as u64));
        self.monitor.check()
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.monitor.observer.iter().for_each(|observer| observer.finished(self.number));
    }
}
