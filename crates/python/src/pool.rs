//! Keeps a pool of threads between calls, since starting one takes longer than a small call.

use std::sync::{Mutex, MutexGuard};

use rayon::ThreadPool;

use crate::error::{Failure, Fallible};

struct Idle {
    pool: ThreadPool,
    /// As it was asked for, so 0 for one per core.
    threads: usize,
    process: u32,
}

/// Call this only with the interpreter's lock, so that no fork happens while it is locked.
fn idle() -> MutexGuard<'static, Option<Idle>> {
    static IDLE: Mutex<Option<Idle>> = Mutex::new(None);
    IDLE.lock().expect("swapping pools does not panic")
}

/// Lends a pool that nothing else uses. After an error it may still be busy, so it is not kept.
pub fn lend<T>(threads: usize, work: impl FnOnce(&ThreadPool) -> Fallible<T>) -> Fallible<T> {
    let process = std::process::id();
    // The threads of a parent process are not here, and so cannot even be told to stop.
    std::mem::forget(idle().take_if(|idle| idle.process != process));
    let kept = idle().take_if(|idle| idle.threads == threads);
    // Without a handler, a panic in spawned work would abort the interpreter.
    let start = || nodelens::numerics::parallel::pool(threads).panic_handler(drop).build();
    let pool = kept.map_or_else(start, |idle| Ok(idle.pool)).map_err(Failure::value)?;
    let result = work(&pool)?;
    *idle() = Some(Idle { pool, threads, process });
    Ok(result)
}
